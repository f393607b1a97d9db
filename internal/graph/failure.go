package graph

import (
	"regexp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// failurePath is the part of a topology that only rejected, expired and unrouted
// messages use, recognised by its place. Nothing on it is judged, so in doubt a
// queue counts as ordinary.
type failurePath struct {
	roles     map[*routing.Queue]catalog.Role
	bindings  map[*routing.Binding]bool
	exchanges map[topology.Ref]bool
	// next holds where each queue's dead letters can arrive.
	next map[*routing.Queue][]*routing.Arrival
	// losesMessages holds the queues with dead letters that may arrive nowhere.
	losesMessages map[*routing.Queue]bool
}

type failureFinder struct {
	failurePath
	network  *routing.Network
	consumed func(*routing.Queue) bool
	// published holds the exchanges to which the code publishes anything but failed messages.
	published map[topology.Ref]bool
	// getsPublishes holds the queues that those messages reach.
	getsPublishes map[*routing.Queue]bool
	// waiting holds the delay and retry queues.
	waiting map[*routing.Queue]bool
	// declared holds the queues to which a framework sends failed messages.
	declared map[*routing.Queue]bool
	// alternates holds the alternate exchanges that only collect.
	alternates []*routing.Exchange
}

func (g *Graph) findFailurePath() failurePath {
	f := &failureFinder{
		failurePath: failurePath{
			roles: map[*routing.Queue]catalog.Role{}, bindings: map[*routing.Binding]bool{},
			exchanges: map[topology.Ref]bool{}, next: map[*routing.Queue][]*routing.Arrival{}, losesMessages: map[*routing.Queue]bool{},
		},
		network: g.network, consumed: g.consumed, published: map[topology.Ref]bool{}, getsPublishes: map[*routing.Queue]bool{},
		waiting: map[*routing.Queue]bool{},
	}
	routed := map[address]bool{}
	for _, s := range g.facts.Services {
		for _, p := range s.Publishes {
			if !p.Failed {
				f.notePublish(topology.Ref{Vhost: g.vhostOf[s.Name], Name: g.names.exchange(s.Name, p.Exchange)}, p.Key, routed)
			}
		}
	}
	for _, q := range f.network.Queues {
		f.next[q] = f.deadLetterArrivals(q)
	}
	f.findWaitingQueues()
	f.markDeadLetterExchanges()
	f.findAlternateExchanges()
	f.markBindings()
	g.markFailureTransports(f)
	f.markQueues()
	return f.failurePath
}

type address struct {
	exchange topology.Ref
	key      facts.Name
}

// notePublish takes an ordinary publish. One to a place that is named for dead letters is dead-lettering by hand.
func (f *failureFinder) notePublish(exchange topology.Ref, key facts.Name, routed map[address]bool) {
	if f.published[exchange] = true; routed[address{exchange, key}] || key.Unresolved() || lexicon.NamesDeadLetters(exchange.Name) {
		return
	}
	routed[address{exchange, key}] = true
	for _, a := range f.network.Route(routing.Message{Exchange: exchange, Key: key, PartialHeaders: true}).Arrivals {
		collected := slices.ContainsFunc(a.Hops, func(h *routing.Hop) bool { return h.Alternate })
		f.getsPublishes[a.Queue] = f.getsPublishes[a.Queue] || !a.Conditional && !collected && !lexicon.NamesDeadLetters(a.Queue.Name)
	}
}

func deadLetterExchange(q *routing.Queue) (topology.Ref, bool) {
	name, ok := q.Settings.Text(routing.DeadLetterExchange)
	return topology.Ref{Vhost: q.Vhost, Name: name}, ok
}

var wildcard = regexp.MustCompile(`[*#]`)

// typicalMessage stands for those that take a binding.
func typicalMessage(n *routing.Network, b *routing.Binding) routing.Message {
	key := b.Key
	if key.IsPattern() {
		key = facts.Name{Text: wildcard.ReplaceAllString(key.Text, "{any}"), Template: true}
	}
	return routing.Message{Key: key, AnyKey: ignoresKeys(n.Exchange(b.Source()))}
}

// deadLetterArrivals tries the keys that a queue's own bindings suggest.
func (f *failureFinder) deadLetterArrivals(q *routing.Queue) (arrivals []*routing.Arrival) {
	if _, ok := deadLetterExchange(q); !ok {
		return nil
	}
	messages := []routing.Message{{Key: facts.Literal(q.Name)}}
	if _, fixed := q.Settings[routing.DeadLetterKey]; !fixed && len(q.Bindings) > 0 {
		messages = nil
		for _, b := range q.Bindings {
			messages = append(messages, typicalMessage(f.network, b))
		}
	}
	for _, m := range messages {
		m, _ = q.DeadLetter(m)
		m.PartialHeaders = true
		reached := f.network.Route(m).Arrivals
		f.losesMessages[q] = f.losesMessages[q] || !slices.ContainsFunc(reached, func(a *routing.Arrival) bool { return !a.Conditional })
		arrivals = append(arrivals, reached...)
	}
	return arrivals
}

// findWaitingQueues finds those that nothing consumes, and that pass expired messages on to be worked on.
func (f *failureFinder) findWaitingQueues() {
	type edge struct{ from, to *routing.Queue }
	leads, getsRejected := map[edge]bool{}, map[*routing.Queue]bool{}
	for q, arrivals := range f.next {
		for _, a := range arrivals {
			leads[edge{q, a.Queue}] = true
			getsRejected[a.Queue] = getsRejected[a.Queue] || a.Queue != q && f.consumed(q)
		}
	}
	for _, q := range f.network.Queues {
		if _, deadLetters := deadLetterExchange(q); !deadLetters || f.consumed(q) {
			continue
		}
		ttl, expires := q.Settings[routing.MessageTTL].Value.(float64)
		feedsWork := slices.ContainsFunc(f.next[q], func(a *routing.Arrival) bool {
			if a.Queue == q || f.consumed(a.Queue) {
				return a.Queue != q && (leads[edge{a.Queue, q}] || !getsRejected[a.Queue])
			}
			other, alsoExpires := a.Queue.Settings[routing.MessageTTL].Value.(float64)
			return leads[edge{a.Queue, q}] && (!alsoExpires || other > ttl)
		})
		feedsParking := slices.ContainsFunc(f.next[q], func(a *routing.Arrival) bool { return a.Queue != q && getsRejected[a.Queue] })
		f.waiting[q] = expires && feedsWork || lexicon.WaitingQueue.Has(q.Name) && (feedsWork || !feedsParking)
	}
}

func (f *failureFinder) markDeadLetterExchanges() {
	for _, e := range f.network.Exchanges {
		if lexicon.NamesDeadLetters(e.Name) {
			f.exchanges[e.Ref] = true
		}
	}
	// An exchange that only the queues that it feeds dead-letter to is their ordinary one.
	for _, q := range f.network.Queues {
		if ref, ok := deadLetterExchange(q); ok && !f.waiting[q] && !f.fedOnlyBy(q, ref) && ref.Name != "" && f.network.Exchange(ref) != nil {
			f.exchanges[ref] = true
		}
	}
	for _, q := range f.network.Queues { // a retry returns to an ordinary exchange
		if ref, _ := deadLetterExchange(q); f.waiting[q] && !slices.ContainsFunc(q.Bindings, func(b *routing.Binding) bool { return b.Source() == ref }) {
			delete(f.exchanges, ref)
		}
	}
	for ref := range f.exchanges {
		if slices.ContainsFunc(f.network.Exchange(ref).Bindings, f.carriesOrdinaryTraffic) {
			delete(f.exchanges, ref)
		}
	}
}

func (f *failureFinder) fedOnlyBy(q *routing.Queue, exchange topology.Ref) bool {
	return len(q.Bindings) > 0 && !slices.ContainsFunc(q.Bindings, func(b *routing.Binding) bool { return b.Source() != exchange })
}

// carriesOrdinaryTraffic looks at a binding of a dead-letter exchange: does it lead to a consumer
// that gets what the code publishes, or whose only supply it is and that has dead letters of its own?
func (f *failureFinder) carriesOrdinaryTraffic(b *routing.Binding) bool {
	q := f.network.Queue(b.Target())
	if b.To != topology.ToQueue || !f.consumed(q) {
		return false
	}
	_, deadLetters := deadLetterExchange(q)
	return f.published[b.Source()] || deadLetters && f.fedOnlyBy(q, b.Source())
}

// findAlternateExchanges takes those that only collect: one that selects by key is doing ordinary routing.
func (f *failureFinder) findAlternateExchanges() {
	named := map[topology.Ref]bool{}
	for _, e := range f.network.Exchanges {
		if name, _ := e.Settings.Text(routing.AlternateExchange); name != "" && name != e.Name {
			named[topology.Ref{Vhost: e.Vhost, Name: name}] = true
		}
	}
	for _, e := range f.network.Exchanges {
		selects := e.Kind() != "fanout" && slices.ContainsFunc(e.Bindings, func(b *routing.Binding) bool { return b.Key.Text != "#" })
		if named[e.Ref] && !selects && !f.exchanges[e.Ref] && !f.published[e.Ref] {
			f.alternates = append(f.alternates, e)
		}
	}
}

func (f *failureFinder) markBindings() {
	for ref := range f.exchanges {
		for _, b := range f.network.Exchange(ref).Bindings {
			f.bindings[b] = true
		}
	}
	for _, e := range f.alternates {
		for _, b := range e.Bindings { // a consumer behind it gets events as they were published
			f.bindings[b] = b.To == topology.ToQueue && !f.consumed(f.network.Queue(b.Target()))
		}
	}
	for _, q := range f.network.Queues {
		for _, b := range q.Bindings {
			f.bindings[b] = f.bindings[b] || f.waiting[q]
		}
		for _, a := range f.next[q] {
			for _, hop := range a.Hops {
				if hop.Binding != nil && (f.exchanges[a.Message.Exchange] || f.isForDeadLetterKey(hop.Binding, q, a)) {
					f.bindings[hop.Binding] = true
				}
			}
		}
	}
	for _, e := range f.alternates {
		f.exchanges[e.Ref] = true
	}
}

// isForDeadLetterKey reports whether, on an ordinary exchange, a binding is there for q's
// dead-letter key. It is not if a waiting queue sends a message on under an event's own key.
func (f *failureFinder) isForDeadLetterKey(b *routing.Binding, q *routing.Queue, a *routing.Arrival) bool {
	if _, fixed := q.Settings[routing.DeadLetterKey]; !fixed || b.Key != a.Message.Key {
		return false
	}
	keepsKey := slices.ContainsFunc(q.Bindings, func(in *routing.Binding) bool { return in.Key == b.Key })
	return !keepsKey && (!f.waiting[q] || len(a.Queue.Bindings) > 1)
}

func (f *failureFinder) markQueues() {
	getsDeadLetters, getsWork := map[*routing.Queue]bool{}, map[*routing.Queue]bool{}
	for q, arrivals := range f.next {
		for _, a := range arrivals {
			if f.waiting[q] && !f.waiting[a.Queue] {
				getsWork[a.Queue] = getsWork[a.Queue] || !f.exchanges[a.Message.Exchange] || f.consumed(a.Queue)
			} else if a.Queue != q {
				getsDeadLetters[a.Queue] = true
			}
		}
	}
	for _, q := range f.network.Queues {
		ordinary := getsWork[q] || f.getsPublishes[q] && !f.declared[q] ||
			slices.ContainsFunc(q.Bindings, func(b *routing.Binding) bool { return !f.bindings[b] })
		switch {
		case f.waiting[q] && getsDeadLetters[q]:
			f.roles[q] = catalog.Retry
		case f.waiting[q]:
			f.roles[q] = catalog.Delay
		case ordinary || len(q.Bindings) == 0 && !f.declared[q] && !getsDeadLetters[q] && (f.consumed(q) || !lexicon.NamesDeadLetters(q.Name)):
		case f.consumed(q):
			f.roles[q] = catalog.DeadLetter
		default:
			f.roles[q] = catalog.Parking
		}
	}
}

// markFailureTransports adds the queues that a framework fills with failed messages, unless ordinary ones reach them too.
func (g *Graph) markFailureTransports(f *failureFinder) {
	f.declared = map[*routing.Queue]bool{}
	for _, s := range g.facts.Services {
		for _, declared := range s.Queues {
			q := f.network.Queue(topology.Ref{Vhost: g.vhostOf[s.Name], Name: g.names.queue(s.Name, declared.Name)})
			if !declared.Failures || q == nil {
				continue
			}
			f.declared[q] = true
			for _, b := range q.Bindings {
				exchange := f.network.Exchange(b.Source())
				alone := !slices.ContainsFunc(exchange.Bindings, func(other *routing.Binding) bool { return other.Target() != b.Target() })
				if !f.published[b.Source()] && alone {
					f.exchanges[b.Source()] = true
				}
				f.bindings[b] = f.bindings[b] || f.exchanges[b.Source()] || !ignoresKeys(exchange) && !b.Key.IsPattern()
			}
		}
	}
}
