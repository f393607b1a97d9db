package topology

import "time"

// Numbers are what a live broker counted when it was read. One that it did not give is nil. A rate is per second.
type Numbers struct {
	Queues    map[Ref]*QueueNumbers
	Exchanges map[Ref]*ExchangeNumbers
	Vhosts    map[string]*VhostNumbers
}

// QueueNumbers are those of a queue, or the sums over a family of them.
type QueueNumbers struct {
	Ready     *int64 `json:"ready,omitempty"`
	Unacked   *int64 `json:"unacked,omitempty"`
	Consumers *int64 `json:"consumers,omitempty"`
	// GrowthRate is how fast Ready changes.
	GrowthRate    *float64 `json:"growthRate,omitempty"`
	PublishRate   *float64 `json:"publishRate,omitempty"`
	AckRate       *float64 `json:"ackRate,omitempty"`
	RedeliverRate *float64 `json:"redeliverRate,omitempty"`
	// IdleSeconds is how long nothing has used it, which only a classic queue tells.
	IdleSeconds *int64 `json:"idleSeconds,omitempty"`
}

// Idle gives how long the queue is known to have been idle.
func (n *QueueNumbers) Idle() time.Duration {
	if n == nil || n.IdleSeconds == nil {
		return 0
	}
	return time.Duration(*n.IdleSeconds) * time.Second
}

// With gives the numbers of two queues together, which are idle only while both are. The first may be nil.
func (n *QueueNumbers) With(other *QueueNumbers) *QueueNumbers {
	if n == nil {
		return other
	}
	both := &QueueNumbers{
		Ready: Sum(n.Ready, other.Ready), Unacked: Sum(n.Unacked, other.Unacked), Consumers: Sum(n.Consumers, other.Consumers),
		GrowthRate: Sum(n.GrowthRate, other.GrowthRate), PublishRate: Sum(n.PublishRate, other.PublishRate),
		AckRate: Sum(n.AckRate, other.AckRate), RedeliverRate: Sum(n.RedeliverRate, other.RedeliverRate),
	}
	if n.IdleSeconds != nil && other.IdleSeconds != nil {
		both.IdleSeconds = new(min(*n.IdleSeconds, *other.IdleSeconds))
	}
	return both
}

// Sum adds the numbers that are known.
func Sum[N int64 | float64](a, b *N) *N {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(*a + *b)
}

// Positive is false for a number that is not known.
func Positive[N int64 | float64](n *N) bool { return n != nil && *n > 0 }

// ExchangeNumbers count only what clients publish straight to an exchange.
type ExchangeNumbers struct {
	PublishInRate  *float64 `json:"publishInRate,omitempty"`
	PublishOutRate *float64 `json:"publishOutRate,omitempty"`
	// Unroutable is given only by a broker with detailed rates, and only for the channels that are open.
	Unroutable
}

// VhostNumbers count from the broker's start.
type VhostNumbers struct {
	PublishRate *float64 `json:"publishRate,omitempty"`
	AckRate     *float64 `json:"ackRate,omitempty"`
	Unroutable
}

// Unroutable counts the messages that reached no queue: those that were lost, and those that went back to their publisher.
type Unroutable struct {
	Dropped      *int64   `json:"dropped,omitempty"`
	DroppedRate  *float64 `json:"droppedRate,omitempty"`
	Returned     *int64   `json:"returned,omitempty"`
	ReturnedRate *float64 `json:"returnedRate,omitempty"`
}
