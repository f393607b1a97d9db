package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

// typos pairs each binding that lets in no known event with the events that it was
// probably meant for. One slip would otherwise be reported by four rules.
type typos struct {
	idle    []*catalog.Binding
	meant   map[*catalog.Binding][]*catalog.Event
	missing map[*catalog.Event][]*catalog.Binding
	// loose marks the bindings that differ from their events by a whole word, which is less sure than a misspelling.
	loose map[*catalog.Binding]bool
	// eventsWith holds those that are published with each payload type.
	eventsWith map[string][]*catalog.Event
}

// searchBudget counts the keys that a search for near misses has compared.
type searchBudget int

// allows bounds a search that would otherwise cost one long list times another. Later findings get no suggestion.
func (e *searchBudget) allows(comparisons int) bool {
	const most = 200_000
	if *e >= most {
		return false
	}
	*e += searchBudget(comparisons)
	return true
}

func (s *system) findTypos() {
	s.meant, s.missing, s.loose = map[*catalog.Binding][]*catalog.Event{}, map[*catalog.Event][]*catalog.Binding{}, map[*catalog.Binding]bool{}
	known, byKey := map[catalog.Ref][]*catalog.Event{}, map[string][]*catalog.Event{}
	s.eventsWith = map[string][]*catalog.Event{}
	for _, e := range s.Events {
		for _, p := range e.Publishers {
			for _, id := range p.Payloads {
				s.eventsWith[id] = slices.Compact(append(s.eventsWith[id], e))
			}
		}
		if e.Known() && !e.AnyKey && !e.Unplaced {
			known[exchangeOf(e)], byKey[e.Name().Shape()] = append(known[exchangeOf(e)], e), append(byKey[e.Name().Shape()], e)
		}
	}
	var search searchBudget
	for _, b := range s.Bindings {
		if !s.isIdle(b) {
			continue
		}
		s.idle = append(s.idle, b)
		key := b.Name().Shape()
		if !search.allows(len(byKey[key]) + len(known[sourceOf(b)])) {
			continue
		}
		// The same key on another exchange, where nothing takes it.
		elsewhere := slices.DeleteFunc(slices.Clone(byKey[key]), func(e *catalog.Event) bool { return e.Vhost != b.Vhost || e.Unrouted == nil })
		receivers := consumersOf(s.target(b))
		candidates := slices.DeleteFunc(append(elsewhere, known[sourceOf(b)]...), func(e *catalog.Event) bool {
			// A service that takes device.register and sends device.registered has made no slip.
			return len(e.Publishers) > 0 && slices.Equal(e.PublisherNames(), receivers) ||
				slices.ContainsFunc(e.Deliveries, func(d *catalog.Delivery) bool { return d.Queue == b.Destination })
		})
		s.meant[b] = slices.DeleteFunc(slices.Clone(candidates), func(e *catalog.Event) bool {
			// With its consumer out of sight, a shorter pattern is likely for events that are too.
			return key != e.Name().Shape() && !topic.Misspells(key, e.Name().Shape()) && (len(receivers) == 0 || !topic.StopsShort(key, e.Name().Shape()))
		})
		if len(s.meant[b]) == 0 && len(receivers) > 0 {
			s.meant[b], s.loose[b] = s.differingByAWord(b, candidates), true
		}
		for _, e := range s.meant[b] {
			s.missing[e] = append(s.missing[e], b)
		}
	}
}

// differingByAWord gives the one published event that is nearest to a binding, or none.
func (s *system) differingByAWord(b *catalog.Binding, candidates []*catalog.Event) (nearest []*catalog.Event) {
	least, decoded := topic.Unrelated, []string(nil)
	for _, r := range s.ReceiptsAt[catalog.Ref{Vhost: b.Vhost, Name: b.Destination}] {
		if slices.Contains(b.LetsIn, r.Event.EventRef) && r.Verdict == facts.Handled && len(r.Decodes) == 1 {
			decoded = append(decoded, r.Decodes...)
		}
	}
	fitsHandler := func(p catalog.Publisher) bool {
		return len(p.Payloads) == 1 && slices.Contains(decoded, p.Payloads[0]) && len(s.eventsWith[p.Payloads[0]]) == 1
	}
	for _, e := range candidates {
		// Any two events of one family differ by a word, so that counts only beside one that is lost, or that alone has the handler's payload.
		difference := topic.Differ(b.Name().Shape(), e.Name().Shape())
		if len(e.Publishers) == 0 || difference == topic.OtherWord && e.Unrouted == nil &&
			!slices.ContainsFunc(e.Publishers, fitsHandler) {
			continue
		}
		if difference < least || difference == least && nearest != nil && e.Unrouted != nil && nearest[0].Unrouted == nil {
			least, nearest = difference, []*catalog.Event{e}
		}
	}
	return nearest
}

func (s *system) isIdle(b *catalog.Binding) bool {
	e, q := s.Exchange[sourceOf(b)], s.target(b)
	if !routesByKey(e, b) || b.FailurePath || b.Name().Unresolved() || e.DeadLetter || q != nil && (q.Role != "" || q.Instances > 0) {
		return false
	}
	return !slices.ContainsFunc(b.LetsIn, func(ref catalog.EventRef) bool { return s.event[ref].Known() || ref.AnyKey })
}

// meantQueues pairs what is sent to a queue that does not exist, or that nothing consumes, with a consumed one that gets nothing.
func (s *system) meantQueues() map[*catalog.Event]*catalog.Queue {
	starved := slices.DeleteFunc(slices.Clone(s.Queues), func(q *catalog.Queue) bool {
		return len(q.Consumers) == 0 || !working(q) || q.Template || len(s.BindingsToQueue[queueRef(q)])+len(s.ReceiptsAt[queueRef(q)]) > 0
	})
	meant, search := map[*catalog.Event]*catalog.Queue{}, searchBudget(0)
	for _, e := range s.Events {
		lost := e.Unrouted != nil || len(e.Deliveries) == 1 && e.Deliveries[0].Presumed
		if e.Exchange != "" || !lost || e.Template || len(e.Publishers) == 0 || !search.allows(len(starved)) {
			continue
		}
		for _, q := range starved {
			near := topic.Misspells(q.Name, e.Key) || topic.Differ(q.Name, e.Key) <= topic.ExtraWord
			if q.Vhost == e.Vhost && !slices.Equal(e.PublisherNames(), consumersOf(q)) && near {
				meant[e] = q
			}
		}
	}
	return meant
}
