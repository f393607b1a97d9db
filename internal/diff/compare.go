package diff

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Compare says what changes from one catalogue to the next, and which of that breaks something.
func Compare(before, after *catalog.Catalog) *Diff {
	d := Changes(before, after)
	d.Breaking = slices.DeleteFunc(FindBreaks(before, after, Evidence{}).All, func(b Break) bool { return b.Doubtful })
	return d
}

// Changes is Compare without Breaking.
func Changes(before, after *catalog.Catalog) *Diff {
	before = withoutUnseen(before, after)
	d := &Diff{Version: Version, Events: []Event{}, Services: names(serviceNames(before), serviceNames(after))}
	types := newTypePairs(before.Types, after.Types)
	vhosts := map[string]bool{}
	was, is := eventsOf(before), eventsOf(after)
	alignTypes(was, is)
	wasKeys, isKeys := placedKeys(was), placedKeys(is)
	for id, e := range joined(was, is, compareEventIDs) {
		vhosts[id.Vhost] = true
		// A constant that gains or loses its exchange shows as the event on that exchange.
		if id.Unplaced && (e.new == nil && isKeys[id.Key] || e.old == nil && wasKeys[id.Key]) {
			continue
		}
		if changed, differs := compareEvent(e, types); differs {
			d.add(changed)
		}
	}
	slices.SortStableFunc(d.Events, func(a, b Event) int { return cmp.Compare(a.urgency(), b.urgency()) })
	d.Payloads, d.Topology, d.SeveralVhosts = types.changed(), compareTopology(before, after), len(vhosts) > 1
	return d
}

func (d *Diff) add(e Event) {
	d.Events = append(d.Events, e)
	switch e.Change {
	case Added:
		d.Summary.Added++
	case Removed:
		d.Summary.Removed++
	default:
		d.Summary.Changed++
	}
	for _, delivery := range e.Deliveries {
		if delivery.NewlyUnhandled() {
			d.Summary.NewlyUnhandled++
		}
	}
}

// sides holds a thing as it was and as it is. One may be nil.
type sides[T any] struct{ old, new *T }

func (s sides[T]) change() Change {
	switch {
	case s.old == nil:
		return Added
	case s.new == nil:
		return Removed
	}
	return Changed
}

func (s sides[T]) latest() *T { return cmp.Or(s.new, s.old) }

// joined gives what either map holds, in the order of the keys.
func joined[K comparable, T any](before, after map[K]*T, order func(a, b K) int) iter.Seq2[K, sides[T]] {
	return func(yield func(K, sides[T]) bool) {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		slices.SortFunc(keys, order)
		for _, key := range slices.Compact(keys) {
			if !yield(key, sides[T]{before[key], after[key]}) {
				return
			}
		}
	}
}

// eventsOf keys the events by shape, since renaming the variable that fills a template changes no message.
func eventsOf(c *catalog.Catalog) map[catalog.EventRef]*catalog.Event {
	events := map[catalog.EventRef]*catalog.Event{}
	for _, e := range c.EventsAndTypes() {
		id := e.EventRef
		id.Key = facts.Name{Text: e.Key, Template: e.Template}.Shape()
		if events[id] == nil {
			events[id] = &catalog.Event{EventRef: e.EventRef, TypedBy: e.TypedBy}
		}
		events[id].Publishers = append(events[id].Publishers, e.Publishers...)
		events[id].Deliveries = append(events[id].Deliveries, e.Deliveries...)
		events[id].FailurePath = append(events[id].FailurePath, e.FailurePath...)
	}
	return events
}

// alignTypes has each change shown once: by type where both sides list an event's types, and otherwise by the event.
// A side lists none for a key with one type, or if an earlier release wrote it.
func alignTypes(was, is map[catalog.EventRef]*catalog.Event) {
	for _, pair := range [][2]map[catalog.EventRef]*catalog.Event{{was, is}, {is, was}} {
		for id := range pair[0] {
			whole := pair[1][id.Whole()]
			if id.Type != "" && whole != nil && whole.TypedBy == "" && slices.ContainsFunc(whole.Publishers, func(p catalog.Publisher) bool {
				return slices.ContainsFunc(p.Carries, func(c facts.Carried) bool { return c.Value == id.Type })
			}) {
				delete(pair[0], id)
			}
		}
	}
	for id, e := range is {
		if old := was[id]; id.Type == "" && e.TypedBy != "" && (old == nil || old.TypedBy != "") {
			delete(was, id)
			delete(is, id)
		}
	}
}

func placedKeys(events map[catalog.EventRef]*catalog.Event) map[string]bool {
	keys := map[string]bool{}
	for id := range events {
		keys[id.Key] = keys[id.Key] || !id.Unplaced
	}
	return keys
}

func compareEventIDs(a, b catalog.EventRef) int {
	return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Exchange, b.Exchange), cmp.Compare(a.Key, b.Key),
		falseFirst(a.AnyKey, b.AnyKey), falseFirst(a.Unplaced, b.Unplaced), cmp.Compare(a.Type, b.Type))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func compareEvent(s sides[catalog.Event], types *typePairs) (e Event, differs bool) {
	e = Event{Change: s.change(), EventRef: s.latest().EventRef}
	was, is := cmp.Or(s.old, &catalog.Event{}), cmp.Or(s.new, &catalog.Event{})
	wasBy, wasSent := sentBy(was)
	isBy, isSent := sentBy(is)
	e.Publishers = names(wasBy, isBy)
	if len(is.Publishers) > 0 { // that the payload goes with the last publisher is no news
		e.Payloads = types.match(wasSent, isSent, e.EventRef, "")
	}
	e.Deliveries = compareDeliveries(was, is, types)
	if e.Change == Added {
		e.Unpublished, e.Unreceived = len(is.Publishers) == 0, len(is.Deliveries)+len(s.new.FailurePath) == 0 && !e.Unplaced
	}
	return e, e.Change != Changed || len(e.Publishers)+len(e.Payloads)+len(e.Deliveries) > 0
}

func (e Event) urgency() int {
	if len(e.Deliveries) > 0 && e.Deliveries[0].urgency() < routine {
		return e.Deliveries[0].urgency()
	}
	return routine + slices.Index([]Change{Added, Removed, Changed}, e.Change)
}

func sentBy(e *catalog.Event) (services, payloads []string) {
	for _, p := range e.Publishers {
		services, payloads = append(services, p.Service), append(payloads, p.Payloads...)
	}
	return services, payloads
}

func serviceNames(c *catalog.Catalog) (names []string) {
	for _, s := range c.Services {
		names = append(names, s.Name)
	}
	return names
}

// names gives those that only one list holds.
func names(before, after []string) []Named {
	changed := []Named{}
	for name, s := range joined(setOf(before), setOf(after), cmp.Compare) {
		if s.change() != Changed {
			changed = append(changed, Named{s.change(), name})
		}
	}
	return changed
}

func setOf(names []string) map[string]*string {
	set := map[string]*string{}
	for _, name := range names {
		set[name] = &name
	}
	return set
}
