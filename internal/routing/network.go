// Package routing routes messages through a topology as RabbitMQ does.
package routing

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// Network is a topology with each item once, indexed for routing.
type Network struct {
	Exchanges []*Exchange
	Queues    []*Queue
	Bindings  []*Binding
	Links     []topology.Link
	Policies  []*Policy
	// Conflicts are the disagreements between sources, and policies that cannot be applied.
	Conflicts []Conflict

	exchanges map[topology.Ref]*Exchange
	queues    map[topology.Ref]*Queue
	// policies holds those of each vhost, the highest priority first.
	policies map[string][]*Policy
}

// Exchange is an exchange with its bindings. It has no origins if it is only mentioned.
type Exchange struct {
	topology.Exchange
	Settings Settings
	Bindings []*Binding

	index *bindingIndex
	// likelyType is what the bindings suggest, where no source gives the type.
	likelyType string
	// shovels drain the exchange through a queue of their own.
	shovels []*topology.Link
}

// Queue is a queue with the bindings that lead to it.
type Queue struct {
	topology.Queue
	Settings Settings
	Bindings []*Binding
	Shovels  []*topology.Link
}

// Binding is a binding, and its place in Network.Bindings.
type Binding struct {
	topology.Binding
	Index int
}

// Conflict is a statement about an item, with the places that bear on it.
type Conflict struct {
	Message string
	Places  []facts.Step
}

var predeclared = map[string]string{
	"": "direct", "amq.direct": "direct", "amq.fanout": "fanout", "amq.topic": "topic", "amq.headers": "headers", "amq.match": "headers",
	"amq.rabbitmq.trace": "topic", "amq.rabbitmq.log": "topic", "amq.rabbitmq.event": "topic",
}

// Predeclared reports whether every broker has an exchange of that name.
func Predeclared(name string) bool { return predeclared[name] != "" }

// New merges a topology. Where sources disagree the first wins, as on import.
func New(t topology.Topology) *Network {
	n := &Network{exchanges: map[topology.Ref]*Exchange{}, queues: map[topology.Ref]*Queue{}}
	for _, e := range t.Exchanges {
		n.addExchange(e)
	}
	for _, q := range t.Queues {
		n.addQueue(q)
	}
	n.addBindings(t.Bindings)
	n.addLinks(t.Links)
	n.attachShovels()
	n.applyPolicies(t)
	for _, e := range n.Exchanges {
		if e.Type == "" {
			e.likelyType = likelyType(e.Bindings)
		}
	}
	return n
}

// Exchange gives an exchange, or nil.
func (n *Network) Exchange(ref topology.Ref) *Exchange {
	if n.exchanges[ref] == nil && Predeclared(ref.Name) {
		return n.Mention(ref)
	}
	return n.exchanges[ref]
}

// Queue gives a queue, or nil.
func (n *Network) Queue(ref topology.Ref) *Queue { return n.queues[ref] }

// Mention gives an exchange, adding it if no source declares it.
func (n *Network) Mention(ref topology.Ref) *Exchange {
	if n.exchanges[ref] == nil {
		e := &Exchange{Exchange: topology.Exchange{Ref: ref, Type: predeclared[ref.Name], Internal: strings.HasPrefix(ref.Name, "amq.rabbitmq.")}}
		n.exchanges[ref], n.Exchanges = e, append(n.Exchanges, e)
		n.settleExchange(e) // a policy also applies to an exchange that is first met while routing
	}
	return n.exchanges[ref]
}

func (n *Network) mentionQueue(ref topology.Ref) *Queue {
	if n.queues[ref] == nil {
		n.queues[ref] = &Queue{Queue: topology.Queue{Ref: ref}}
		n.Queues = append(n.Queues, n.queues[ref])
	}
	return n.queues[ref]
}

func (n *Network) addExchange(e topology.Exchange) {
	known := n.Mention(e.Ref)
	m := merger{n, "exchange " + e.Name, known.Origins, e.Origins}
	m.text("type", &known.Type, e.Type)
	m.common(&known.Durable, e.Durable, &known.Arguments, e.Arguments)
	known.Internal, known.AutoDelete = known.Internal || e.Internal, known.AutoDelete || e.AutoDelete
	known.Whole = known.Whole || e.Whole
	known.Origins = addOrigins(known.Origins, e.Origins)
}

func (n *Network) addQueue(q topology.Queue) {
	known := n.mentionQueue(q.Ref)
	m := merger{n, "queue " + q.Name, known.Origins, q.Origins}
	m.text("type", &known.Type, q.Type)
	m.common(&known.Durable, q.Durable, &known.Arguments, q.Arguments)
	known.Exclusive, known.AutoDelete = known.Exclusive || q.Exclusive, known.AutoDelete || q.AutoDelete
	known.Whole, known.Member = known.Whole || q.Whole, cmp.Or(known.Member, q.Member)
	known.Origins = addOrigins(known.Origins, q.Origins)
}

func addOrigins(known, added []topology.Origin) []topology.Origin {
	for _, o := range added {
		// Repeats come from one source, so they are near the end.
		const nearEnd = 16
		if !slices.ContainsFunc(known[max(0, len(known)-nearEnd):], func(k topology.Origin) bool {
			return k.Source == o.Source && k.Service == o.Service && k.At == o.At
		}) {
			known = append(known, o)
		}
	}
	return known
}

func (n *Network) addBindings(bindings []topology.Binding) {
	for _, b := range bindings {
		if b.Exchange != "" {
			n.Mention(b.Source())
		} else { // the default exchange's bindings only say that a queue exists
			n.mentionQueue(b.Target())
		}
	}
	type identity struct {
		source                      topology.Ref
		to                          topology.DestinationType
		destination, key, arguments string
	}
	known := map[identity]*Binding{}
	for _, b := range bindings {
		if b.Exchange == "" {
			continue
		}
		if b.To == topology.ToEither {
			if b.To = topology.ToQueue; n.exchanges[b.Target()] != nil && n.queues[b.Target()] == nil {
				b.To = topology.ToExchange
			}
		}
		id := identity{source: b.Source(), to: b.To, destination: b.Destination, key: b.Key.Shape()}
		if len(b.Arguments) > 0 {
			arguments, _ := json.Marshal(b.Arguments) // they came from JSON or its like
			id.arguments = string(arguments)
		}
		if known[id] != nil {
			known[id].Origins = addOrigins(known[id].Origins, b.Origins)
			continue
		}
		added := &Binding{b, len(n.Bindings)}
		known[id], n.Bindings = added, append(n.Bindings, added)
		source := n.Mention(b.Source())
		if source.Bindings = append(source.Bindings, added); b.To == topology.ToExchange {
			n.Mention(b.Target())
		} else {
			q := n.mentionQueue(b.Target())
			q.Bindings = append(q.Bindings, added)
		}
	}
}
