// Package topology holds exchanges, queues, bindings and policies as plain
// records, whichever source they came from.
package topology

import (
	"cmp"
	"time"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// DefaultVhost is the vhost of anything that names none.
const DefaultVhost = "/"

// Topology is what one or more sources hold. It may repeat an item.
type Topology struct {
	Vhosts    []Vhost
	Exchanges []Exchange
	Queues    []Queue
	Bindings  []Binding
	Policies  []Policy
	Links     []Link
	// ReadAt is when a live broker was read; it is zero if none was.
	ReadAt  time.Time
	Numbers Numbers `json:"-"`
	// Version is RabbitMQ's, where a source tells it.
	Version string
	// Unseen says what a source holds that could not be read from it.
	Unseen []facts.Problem
}

// Add appends another source's items.
func (t *Topology) Add(other Topology) {
	t.Vhosts = append(t.Vhosts, other.Vhosts...)
	t.Exchanges = append(t.Exchanges, other.Exchanges...)
	t.Queues = append(t.Queues, other.Queues...)
	t.Bindings = append(t.Bindings, other.Bindings...)
	t.Policies = append(t.Policies, other.Policies...)
	t.Links = append(t.Links, other.Links...)
	t.Unseen = append(t.Unseen, other.Unseen...)
	t.Version = cmp.Or(t.Version, other.Version)
	if !other.ReadAt.IsZero() {
		t.ReadAt, t.Numbers = other.ReadAt, other.Numbers
	}
}

// Source is the kind of place that an item came from.
type Source string

// The sources.
const (
	FromBroker Source = "broker"
	FromFile   Source = "file"
	FromCode   Source = "code"
	// FromTraffic is for a binding that only a recorded delivery shows.
	FromTraffic Source = "traffic"
)

// Origin is one place that holds an item.
type Origin struct {
	Source Source
	// Service is set for code.
	Service string
	// Evidence has only a position for a file, and nothing for the broker.
	facts.Evidence
}

// Ref names an exchange or a queue.
type Ref struct{ Vhost, Name string }

// Vhost is a virtual host.
type Vhost struct{ Name, DefaultQueueType string }

// Exchange is an exchange. Type is empty where no source gives it.
type Exchange struct {
	Ref
	Type       string
	Durable    *bool
	AutoDelete bool
	Internal   bool
	Arguments  facts.Arguments
	// Whole is set where the source shows every flag and argument.
	Whole   bool
	Origins []Origin
}

// Queue is a queue. Type is empty where only its arguments may give it.
type Queue struct {
	Ref
	Type       string
	Durable    *bool
	AutoDelete bool
	Exclusive  bool
	Arguments  facts.Arguments
	// Whole is set where the source shows every flag and argument.
	Whole bool
	// Member is the name of one of the queues that this one stands for, which policies are matched against.
	Member  string
	Origins []Origin
}

// DestinationType says what a binding leads to.
type DestinationType string

// The destination types. ToEither is for a source that cannot tell.
const (
	ToQueue    DestinationType = "queue"
	ToExchange DestinationType = "exchange"
	ToEither   DestinationType = ""
)

// Binding leads from an exchange to a queue or another exchange.
type Binding struct {
	Vhost, Exchange, Destination string
	To                           DestinationType
	Key                          facts.Name
	Arguments                    facts.Arguments
	Origins                      []Origin
}

// Source gives the exchange that the binding leads from.
func (b *Binding) Source() Ref { return Ref{b.Vhost, b.Exchange} }

// Target gives the queue or exchange that the binding leads to.
func (b *Binding) Target() Ref { return Ref{b.Vhost, b.Destination} }

// Policy is a policy or an operator policy.
type Policy struct {
	Ref
	Pattern, ApplyTo string
	Priority         int
	Definition       facts.Arguments
	Operator         bool
	Origins          []Origin
}

// Link is a shovel or a federation upstream.
type Link struct {
	Ref
	// Kind is "shovel" or "federation".
	Kind     string
	From, To End
	Origins  []Origin
}

// End is one end of a link. It holds no credentials.
type End struct {
	// Host is empty for this broker.
	Host, Vhost     string
	Queue, Exchange string
	// Key is nil where a shovel keeps the message's own.
	Key *string
}
