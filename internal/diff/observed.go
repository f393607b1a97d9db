package diff

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// withoutUnseen gives the base without what only its traffic shows and the head lacks. That another recording has missed something is no change.
func withoutUnseen(base, head *catalog.Catalog) *catalog.Catalog {
	if base.Traffic == nil {
		return base
	}
	kept, now := *base, catalog.NewIndex(head)
	// unsure marks the queues whose bindings only traffic shows. Such a queue has no others.
	observed, unsure := map[string]bool{}, map[catalog.Ref]bool{}
	kept.Services = without(base.Services, func(s *catalog.Service) bool {
		observed[s.Name] = s.Observed
		return s.Observed && !slices.ContainsFunc(head.Services, func(other *catalog.Service) bool { return other.Name == s.Name })
	})
	kept.Bindings = without(base.Bindings, func(b *catalog.Binding) bool {
		queue := catalog.Ref{Vhost: b.Vhost, Name: b.Destination}
		unsure[queue] = unsure[queue] || b.Origins.Has(catalog.FromTraffic)
		return b.Origins.Has(catalog.FromTraffic)
	})
	kept.Queues = without(base.Queues, func(q *catalog.Queue) bool {
		ref := catalog.Ref{Vhost: q.Vhost, Name: q.Name}
		return unsure[ref] && q.Origins == nil && now.Queue[ref] == nil &&
			!slices.ContainsFunc(q.Consumers, func(c catalog.Consumer) bool { return !observed[c.Service] })
	})
	kept.Exchanges = without(base.Exchanges, func(e *catalog.Exchange) bool {
		return e.Origins == nil && now.Exchange[catalog.Ref{Vhost: e.Vhost, Name: e.Name}] == nil
	})
	events := map[catalog.EventRef]catalog.Event{}
	for _, e := range head.Events {
		events[e.EventRef] = *e
	}
	kept.Events = nil
	for _, was := range base.Events {
		e := *was
		is, isThere := events[e.EventRef]
		e.Publishers = without(e.Publishers, func(p catalog.Publisher) bool { return p.Observed && !slices.Contains(is.PublisherNames(), p.Service) })
		e.Deliveries = without(e.Deliveries, func(d *catalog.Delivery) bool {
			return (observed[d.Service] || unsure[catalog.Receipt{Event: was, Delivery: d}.QueueRef()]) &&
				!slices.ContainsFunc(is.Deliveries, func(other *catalog.Delivery) bool { return other.Queue == d.Queue && other.Service == d.Service })
		})
		if isThere || !e.Observed {
			kept.Events = append(kept.Events, &e)
		}
	}
	return &kept
}

func without[T any](all []T, goes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), goes)
}
