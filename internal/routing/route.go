package routing

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// Message is what routing needs to know of a message.
type Message struct {
	Exchange topology.Ref
	Key      facts.Name
	// AnyKey stands for every key at once.
	AnyKey  bool
	Headers map[string]any
	// PartialHeaders is set where the message may have others.
	PartialHeaders bool
}

// keys gives the key, and those that the CC and BCC headers add.
func (m Message) keys() []string {
	keys := []string{m.Key.Text}
	for _, name := range []string{"CC", "BCC"} {
		added, _ := m.Headers[name].([]any)
		for _, key := range added {
			if key, ok := key.(string); ok {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Hop is one step of a message. With neither a binding nor a shovel, it is the
// default exchange's, or the step to an alternate exchange.
type Hop struct {
	From, To           topology.Ref
	FromQueue, ToQueue bool
	Binding            *Binding
	Shovel             *topology.Link
	Alternate          bool
	// previous holds the hops that lead to From.
	previous *visit
}

// Arrival is a message reaching a queue.
type Arrival struct {
	Queue *Queue
	// Message differs from the one that was sent where a shovel published it anew.
	Message Message
	// Hops holds every hop on any way there, from the first exchange on.
	Hops []*Hop
	// Conditional is set where that depends on something known only at run time.
	Conditional bool
	// Shard is set where the message is sure to reach an exchange that gives it to one of its queues, of which this is one.
	Shard *Exchange
}

// DeadEnd is an exchange at which no binding matched and no alternate took the message.
type DeadEnd struct {
	*Exchange
	Message Message
}

// Route is everywhere that a message goes.
type Route struct {
	Arrivals []*Arrival
	DeadEnds []DeadEnd
	// Hops holds every hop, also those that lead nowhere.
	Hops []*Hop
}

// visit is a message's stay at an exchange or a queue.
type visit struct {
	message  Message
	exchange *Exchange
	queue    *Queue
	answer   Answer
	inbound  []*Hop
	// expanded is the answer with which the visit's own hops were last followed.
	expanded Answer
	outbound []edge
}

type edge struct {
	to     *visit
	answer Answer
}

type visitKey struct {
	place   topology.Ref
	isQueue bool
	// sentTo and key tell apart the copies that shovels publish.
	sentTo topology.Ref
	key    string
}

type router struct {
	*Network
	Route
	visits map[visitKey]*visit
	queued []*visit
	work   []*visit
}

// Publish routes a message that a client sends. An internal exchange refuses it.
func (n *Network) Publish(m Message) Route {
	if e := n.Exchange(m.Exchange); e != nil && e.Internal {
		return Route{}
	}
	return n.Route(m)
}

// Route routes a message from its exchange on.
func (n *Network) Route(m Message) Route {
	r := router{Network: n, visits: map[visitKey]*visit{}}
	if start := r.visitOf(m, m.Exchange, false); start != nil {
		start.answer, r.work = Yes, []*visit{start}
	}
	for len(r.work) > 0 {
		v := r.work[0]
		if r.work = r.work[1:]; v.expanded == v.answer {
			continue
		}
		if v.expanded == No {
			r.expand(v)
		}
		v.expanded = v.answer
		for _, e := range v.outbound {
			e.to.answer = max(e.to.answer, min(v.answer, e.answer))
			r.work = append(r.work, e.to)
		}
	}
	for _, v := range r.queued {
		r.Arrivals = append(r.Arrivals, &Arrival{Queue: v.queue, Message: v.message, Hops: v.ways(), Conditional: v.answer != Yes})
		if from := v.inbound[0].previous; from.exchange != nil && from.exchange.Shards() && from.answer == Yes {
			r.Arrivals[len(r.Arrivals)-1].Shard = from.exchange
		}
	}
	slices.SortStableFunc(r.Arrivals, func(a, b *Arrival) int {
		return cmp.Or(cmp.Compare(a.Queue.Vhost, b.Queue.Vhost), cmp.Compare(a.Queue.Name, b.Queue.Name))
	})
	return r.Route
}

func (r *router) visitOf(m Message, place topology.Ref, isQueue bool) *visit {
	key := visitKey{place, isQueue, m.Exchange, m.Key.Text}
	if r.visits[key] != nil {
		return r.visits[key]
	}
	v := &visit{message: m}
	if isQueue {
		v.queue = r.Queue(place)
	} else {
		v.exchange = r.Exchange(place)
	}
	if v.queue == nil && v.exchange == nil {
		return nil
	}
	if r.visits[key] = v; isQueue {
		r.queued = append(r.queued, v)
	}
	return v
}

func (r *router) follow(from *visit, hop *Hop, m Message, answer Answer) {
	if to := r.visitOf(m, hop.To, hop.ToQueue); to != nil {
		hop.previous = from
		r.Hops, to.inbound, from.outbound = append(r.Hops, hop), append(to.inbound, hop), append(from.outbound, edge{to, answer})
	}
}

func (r *router) expand(v *visit) {
	if v.queue != nil {
		for _, shovel := range v.queue.Shovels {
			r.shovel(v, v.queue.Ref, shovel, Yes)
		}
		return
	}
	e, m := v.exchange, v.message
	if e.Name == "" {
		r.routeByName(v)
		return
	}
	best := No
	for _, found := range e.matches(m) {
		best = max(best, found.answer)
		r.follow(v, &Hop{From: e.Ref, To: found.binding.Target(), ToQueue: found.binding.To == topology.ToQueue, Binding: found.binding}, m, found.answer)
	}
	for _, shovel := range e.shovels {
		own := Binding{Binding: topology.Binding{Key: facts.Literal(*cmp.Or(shovel.From.Key, new("")))}}
		if answer := e.admits(&own, m); answer != No {
			best = max(best, answer)
			r.shovel(v, e.Ref, shovel, answer)
		}
	}
	alternate := r.alternateOf(e)
	if target := (topology.Ref{Vhost: e.Vhost, Name: alternate}); best != Yes && alternate != "" && r.Exchange(target) != nil {
		r.follow(v, &Hop{From: e.Ref, To: target, Alternate: true}, m, Yes-best)
	} else if best == No {
		r.DeadEnds = append(r.DeadEnds, DeadEnd{e, m})
	}
}

// alternateOf gives "" for none. As an alternate, the default exchange routes
// nothing by name, but passes the message to any alternate that a policy gives it.
func (n *Network) alternateOf(e *Exchange) string {
	name, set := e.Settings.Text(AlternateExchange)
	if set && name == "" {
		name, _ = n.effective(n.policies[e.Vhost], "exchange", "", nil).Text(AlternateExchange)
	}
	return name
}

func (r *router) routeByName(v *visit) {
	from, m := v.exchange.Ref, v.message
	for _, name := range m.keys() {
		r.follow(v, &Hop{From: from, To: topology.Ref{Vhost: from.Vhost, Name: name}, ToQueue: true}, m, Yes)
	}
	for i := 0; m.Key.Template && i < len(r.Queues); i++ {
		if q := r.Queues[i]; q.Vhost == from.Vhost && q.Name != m.Key.Text && SameName(m.Key, facts.Literal(q.Name)) != No {
			r.follow(v, &Hop{From: from, To: q.Ref, ToQueue: true}, m, Maybe)
		}
	}
	if len(v.outbound) == 0 {
		r.DeadEnds = append(r.DeadEnds, DeadEnd{v.exchange, m})
	}
}

// ways gives the hops that lead to v, each after those that lead to it.
func (v *visit) ways() (hops []*Hop) {
	seen := map[*visit]bool{}
	var collect func(*visit)
	collect = func(v *visit) {
		seen[v] = true
		for _, hop := range v.inbound {
			if !seen[hop.previous] {
				collect(hop.previous)
			}
			hops = append(hops, hop)
		}
	}
	collect(v)
	return hops
}

// DeadLetter gives the message as a queue republishes it on rejection or expiry.
// It reports false if the queue drops it instead.
func (q *Queue) DeadLetter(m Message) (Message, bool) {
	exchange, ok := q.Settings.Text(DeadLetterExchange)
	m.Exchange = topology.Ref{Vhost: q.Vhost, Name: exchange}
	if key, replaced := q.Settings.Text(DeadLetterKey); replaced {
		m.Key, m.AnyKey = facts.Literal(key), false
		if m.Headers["CC"] != nil || m.Headers["BCC"] != nil {
			m.Headers = maps.Clone(m.Headers)
			delete(m.Headers, "CC")
			delete(m.Headers, "BCC")
		}
	}
	return m, ok
}
