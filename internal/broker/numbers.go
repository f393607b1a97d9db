package broker

import (
	"cmp"
	"net/url"
	"time"

	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// The columns that are asked for. A broker then spares itself the rest, and 4.x gives idle_since only if it is named.
const (
	commonColumns   = "name,vhost,type,durable,auto_delete,arguments,message_stats,"
	exchangeColumns = commonColumns + "internal"
	queueColumns    = commonColumns + "exclusive,consumers,messages_ready,messages_ready_details,messages_unacknowledged,idle_since"
)

// rate is nil where the broker gives none.
type rate struct {
	Rate *float64 `json:"rate"`
}

// messageStats holds the counters that queues, exchanges, channels and vhosts have.
type messageStats struct {
	Publish        rate   `json:"publish_details"`
	Ack            rate   `json:"ack_details"`
	Redeliver      rate   `json:"redeliver_details"`
	PublishIn      *int64 `json:"publish_in"`
	PublishInRate  rate   `json:"publish_in_details"`
	PublishOutRate rate   `json:"publish_out_details"`
	Dropped        *int64 `json:"drop_unroutable"`
	DroppedRate    rate   `json:"drop_unroutable_details"`
	Returned       *int64 `json:"return_unroutable"`
	ReturnedRate   rate   `json:"return_unroutable_details"`
}

// counted is an entry of a live broker's list. rabbit-hole's records would turn a missing number into 0.
type counted struct {
	item
	Stats     messageStats `json:"message_stats"`
	Consumers *int64       `json:"consumers"`
	Ready     *int64       `json:"messages_ready"`
	Growth    rate         `json:"messages_ready_details"`
	Unacked   *int64       `json:"messages_unacknowledged"`
	IdleSince string       `json:"idle_since"`
}

// unlessEmpty gives nil for a record of which no number is known.
func unlessEmpty[T comparable](numbers T) *T {
	if numbers == *new(T) {
		return nil
	}
	return &numbers
}

func (q counted) queueNumbers(now time.Time) *topology.QueueNumbers {
	n := topology.QueueNumbers{
		Ready: q.Ready, Unacked: q.Unacked, Consumers: q.Consumers, GrowthRate: q.Growth.Rate,
		PublishRate: q.Stats.Publish.Rate, AckRate: q.Stats.Ack.Rate, RedeliverRate: q.Stats.Redeliver.Rate,
	}
	for _, layout := range []string{time.RFC3339, time.DateTime} { // before 3.10 it is in UTC, and does not say so
		if since, err := time.Parse(layout, q.IdleSince); err == nil {
			n.IdleSeconds = new(int64(max(now.Sub(since).Seconds(), 0)))
		}
	}
	return unlessEmpty(n)
}

func (m messageStats) vhostNumbers() *topology.VhostNumbers {
	return unlessEmpty(topology.VhostNumbers{PublishRate: m.Publish.Rate, AckRate: m.Ack.Rate, Unroutable: m.addedTo(topology.Unroutable{})})
}

func (m messageStats) addedTo(u topology.Unroutable) topology.Unroutable {
	return topology.Unroutable{
		Dropped: topology.Sum(u.Dropped, m.Dropped), DroppedRate: topology.Sum(u.DroppedRate, m.DroppedRate.Rate),
		Returned: topology.Sum(u.Returned, m.Returned), ReturnedRate: topology.Sum(u.ReturnedRate, m.ReturnedRate.Rate),
	}
}

// maxDetailed bounds the exchanges that are asked about one by one.
const maxDetailed = 200

// exchangeNumbers asks which channels publish to an exchange only where that can show unroutable messages.
func (s *session) exchangeNumbers(e counted) *topology.ExchangeNumbers {
	n := topology.ExchangeNumbers{PublishInRate: e.Stats.PublishInRate.Rate, PublishOutRate: e.Stats.PublishOutRate.Rate}
	if s.hasDetailedRates && topology.Positive(e.Stats.PublishIn) && s.detailed < maxDetailed {
		s.detailed++
		var details struct {
			Incoming []struct{ Stats messageStats }
		}
		name := cmp.Or(*e.Name, "amq.default")
		_ = s.get("exchanges/"+url.PathEscape(s.vhost)+"/"+url.PathEscape(name), &details) // the counts then stay unknown
		for _, channel := range details.Incoming {
			n.Unroutable = channel.Stats.addedTo(n.Unroutable)
		}
	}
	return unlessEmpty(n)
}
