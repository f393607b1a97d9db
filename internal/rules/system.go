package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// system is a catalogue with what several rules work out from it.
type system struct {
	*catalog.Index
	Settings
	evidence
	typos
	breaks diff.Breaks
	event  map[catalog.EventRef]*catalog.Event
}

func newSystem(c *catalog.Catalog, settings Settings) *system {
	s := &system{Index: catalog.NewIndex(c), Settings: settings, event: make(map[catalog.EventRef]*catalog.Event, len(c.Events))}
	for _, e := range c.Events {
		s.event[e.EventRef] = e
	}
	s.weighEvidence()
	if s.findTypos(); s.Base != nil {
		s.breaks = diff.FindBreaks(s.Base.Catalog, c, s.Base.Evidence)
	}
	return s
}

func queueRef(q *catalog.Queue) catalog.Ref { return catalog.Ref{Vhost: q.Vhost, Name: q.Name} }

func exchangeOf(e *catalog.Event) catalog.Ref { return catalog.Ref{Vhost: e.Vhost, Name: e.Exchange} }

func sourceOf(b *catalog.Binding) catalog.Ref { return catalog.Ref{Vhost: b.Vhost, Name: b.Exchange} }

// target gives the queue that a binding leads to, or nil if it leads to an exchange.
func (s *system) target(b *catalog.Binding) *catalog.Queue {
	if b.DestinationType != "queue" {
		return nil
	}
	return s.Queue[catalog.Ref{Vhost: b.Vhost, Name: b.Destination}]
}

// routesByKey takes a binding's key for a sign of the type, where that is not known.
func routesByKey(e *catalog.Exchange, b *catalog.Binding) bool {
	return e.Type == "topic" || e.Type == "direct" || e.Type == "" && b.Key != ""
}

func consumersOf(q *catalog.Queue) (names []string) {
	for i := 0; q != nil && i < len(q.Consumers); i++ {
		names = append(names, q.Consumers[i].Service)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// about gives a finding on a queue. It belongs to the first consumer, and involves the other users.
func about(q *catalog.Queue) finding {
	f := catalog.Finding{
		At: q.Origins.Place(), Subject: catalog.Subject{Vhost: q.Vhost, Queue: q.Name}, Involves: append(consumersOf(q), q.Origins.Services()...),
	}
	if len(q.Consumers) > 0 {
		if f.Service = f.Involves[0]; f.At.IsZero() {
			f.At = q.Consumers[0].At
		}
	}
	return finding{Finding: f}
}

func (s *system) aboutBinding(b *catalog.Binding) finding {
	f := finding{Finding: catalog.Finding{Subject: catalog.Subject{Vhost: b.Vhost, Detail: b.Destination}}}
	if q := s.target(b); q != nil {
		f = about(q)
	}
	if at := b.Origins.Place(); !at.IsZero() {
		f.At = at
	}
	f.Exchange, f.Key, f.Involves = b.Exchange, b.Key, append(f.Involves, b.Origins.Services()...)
	return f
}

// aboutEvent gives a finding at an event's first publisher, else at its constant.
func aboutEvent(e *catalog.Event) finding {
	f := catalog.Finding{Subject: catalog.Subject{Vhost: e.Vhost, Exchange: e.Exchange, Key: e.Key}, Involves: e.PublisherNames()}
	if len(e.Publishers) > 0 {
		f.At, f.Service = e.Publishers[0].KeyAt(), e.Publishers[0].Service
	} else if e.Constant != nil {
		f.At = e.Constant.At
	}
	return finding{Finding: f}
}

// aboutDelivery gives a finding at the handler, which involves the publishers.
func aboutDelivery(r catalog.Receipt) finding {
	return finding{Finding: catalog.Finding{
		At: r.At, Involves: r.Event.PublisherNames(),
		Subject: catalog.Subject{Service: r.Service, Vhost: r.QueueRef().Vhost, Exchange: r.Event.Exchange, Queue: r.Queue, Key: r.Event.Key},
	}}
}

func (f *finding) note(at catalog.At, message string) {
	f.Related = append(f.Related, catalog.Note{At: at, Message: message})
}

// grouped keeps values under keys, in the order in which the keys first came.
type grouped[K comparable, V any] struct {
	keys   []K
	values map[K][]V
}

func (g *grouped[K, V]) add(key K, value V) {
	if g.values == nil {
		g.values = map[K][]V{}
	}
	if g.values[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.values[key] = append(g.values[key], value)
}

func (g *grouped[K, V]) all(yield func(K, []V) bool) {
	for _, key := range g.keys {
		if !yield(key, g.values[key]) {
			return
		}
	}
}

// perService gives each service's first consumer of a queue that passes a test.
func perService(q *catalog.Queue, test func(catalog.Consumer) bool) (found []catalog.Consumer) {
	for _, c := range q.Consumers {
		if test(c) && (len(found) == 0 || found[len(found)-1].Service != c.Service) {
			found = append(found, c)
		}
	}
	return found
}

func aboutConsumer(q *catalog.Queue, c catalog.Consumer) finding {
	return finding{Finding: catalog.Finding{At: c.At, Subject: catalog.Subject{Service: c.Service, Vhost: q.Vhost, Queue: q.Name}}}
}
