package graph

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

type event struct {
	*catalog.Event
	key facts.Name
	// variants holds what travels with the key at each publish site.
	variants []variant
	// byVariant holds the deliveries of each, once it is routed.
	byVariant [][]delivery
	// failed is set while all that is published under the key has failed elsewhere.
	failed, routed bool
	// current is set where a constant of the contracts that is not deprecated has the key.
	current bool
}

func (g *Graph) event(ref catalog.EventRef, key facts.Name) *event {
	if key.Template {
		key.Text = g.names.shared(key)
	}
	if ref.Key = key.Text; g.events[ref] == nil {
		g.events[ref] = &event{key: key, Event: &catalog.Event{
			EventRef: ref, Template: key.Template, Publishers: []catalog.Publisher{}, Deliveries: []*catalog.Delivery{},
		}}
		g.listed, g.unsorted = append(g.listed, g.events[ref]), true
	}
	return g.events[ref]
}

func (g *Graph) eventOn(exchange topology.Ref, key facts.Name) *event {
	return g.event(catalog.EventRef{Vhost: exchange.Vhost, Exchange: exchange.Name}, key)
}

func ignoresKeys(e *routing.Exchange) bool {
	return e != nil && (e.Kind() == "fanout" || e.Kind() == "headers")
}

// findEvents takes the sources of events from the surest to the least sure, and
// routes as it goes: a binding that a known event already takes adds no new one.
func (g *Graph) findEvents() {
	g.tested, g.sharedFolders = testedParts(g.facts.Services), sharedFolders(g.facts.Services)
	unplaced := g.addPublishedEvents()
	if g.opts.Traffic != nil {
		unplaced = g.addObservedEvents(unplaced)
	}
	g.routeNewEvents()
	// The empty key is what a binding gets when nobody gives it one, so it names no event where others are seen to be sent.
	published := map[topology.Ref]bool{}
	for ref := range g.events {
		published[topology.Ref{Vhost: ref.Vhost, Name: ref.Exchange}] = true
	}
	taken := func(b *routing.Binding) bool {
		return slices.ContainsFunc(g.bindings[b.Index].LetsIn, func(ref catalog.EventRef) bool {
			e := g.events[ref]
			return e.key.Shape() == b.Key.Shape() || e.addsKey(b.Key)
		})
	}
	for _, to := range []topology.DestinationType{topology.ToExchange, topology.ToQueue} {
		for _, b := range g.network.Bindings {
			if b.To == to && g.namesEvent(b) && !taken(b) && (b.Key.Text != "" || !published[b.Source()]) {
				g.eventOn(b.Source(), b.Key)
			}
		}
		if to == topology.ToQueue {
			g.addUnplaced(unplaced)
		}
		g.routeNewEvents()
	}
	g.addContracts()
	g.routeNewEvents()
	if g.addAnyKeyEvents(); g.opts.Traffic != nil {
		g.countTraffic()
	}
	g.describeEvents()
}

// addsKey reports whether the event is also routed by a key, which its CC or BCC header holds.
func (e *event) addsKey(key facts.Name) bool {
	return slices.ContainsFunc(e.variants, func(v variant) bool { return v.headers != nil && slices.Contains(v.headers.Keys, key.Text) })
}

func (g *Graph) namesEvent(b *routing.Binding) bool {
	e := g.network.Exchange(b.Source())
	exact := e.Kind() == "direct" || e.Kind() == "topic" && !b.Key.IsPattern()
	return exact && !b.Key.Unresolved() && !g.failure.bindings[b] && !g.failure.exchanges[e.Ref] && !isTransientGroup(b.Destination)
}

// publish is a publish and the service that makes it.
type publish struct {
	service string
	facts.Publish
}

// addPublishedEvents gives back the publishes whose exchange is not known.
func (g *Graph) addPublishedEvents() (unplaced []publish) {
	delays := slices.Contains(slices.Collect(maps.Values(g.failure.roles)), catalog.Delay)
	for _, s := range g.facts.Services {
		for _, p := range g.publishesOf(s) {
			ref := topology.Ref{Vhost: g.vhostOf[s.Name], Name: g.names.exchange(s.Name, p.Exchange)}
			switch exchange := g.network.Exchange(ref); {
			case p.Key.Unresolved() && ignoresKeys(exchange) && !p.Failed:
				g.event(catalog.EventRef{Vhost: ref.Vhost, Exchange: ref.Name, AnyKey: true}, facts.Name{}).add(publish{s.Name, p})
			case p.Key.Unresolved(), p.Key.Text == "" && p.Exchange.Unresolved() && (exchange == nil || len(exchange.Bindings) == 0):
			case p.Exchange.Unresolved() && (exchange == nil || len(exchange.Bindings) == 0):
				unplaced = append(unplaced, publish{s.Name, p})
			default:
				if g.eventOn(ref, p.Key).add(publish{s.Name, p}); delays && !p.Failed {
					g.addDelayed(ref, publish{s.Name, p})
				}
			}
		}
	}
	return unplaced
}

func (e *event) add(p publish) {
	e.describe(p.Constant)
	e.failed = p.Failed && (e.failed || len(e.Publishers) == 0)
	i := slices.IndexFunc(e.variants, func(known variant) bool {
		return slices.Equal(known.carries, p.Carries) && reflect.DeepEqual(known.headers, p.Headers)
	})
	if i < 0 {
		i, e.variants = len(e.variants), append(e.variants, variant{carries: p.Carries, headers: p.Headers})
	}
	e.Publishers, e.variants[i].sent = withPublisher(e.Publishers, p), append(e.variants[i].sent, p)
}

// withPublisher keeps one for each service and place that fixes the key. It cites the service's own calls where that is in shared code.
func withPublisher(all []catalog.Publisher, p publish) []catalog.Publisher {
	i := slices.IndexFunc(all, func(known catalog.Publisher) bool {
		return known.Service == p.service && known.KeyAt() == catalog.At(p.At)
	})
	if i < 0 {
		i, all = len(all), append(all, catalog.Publisher{
			Service: p.service, Evidence: evidence(p.Evidence), Sending: p.Sending, Failed: p.Failed, Constant: constant(p.Constant),
		})
	}
	if known := &all[i]; !p.From.IsZero() {
		calls := []catalog.At{p.place()}
		if !known.Through.IsZero() {
			calls = slices.Concat(calls, known.AlsoAt, []catalog.At{known.At})
		}
		slices.SortFunc(calls, catalog.At.Compare)
		calls = slices.Compact(calls)
		known.Through, known.At, known.AlsoAt = catalog.At(p.At), calls[0], calls[1:]
	}
	all[i].Payloads, all[i].Carries = union(all[i].Payloads, p.Payloads), union(all[i].Carries, p.Carries)
	return all
}

// place gives the line that a publish is cited by.
func (p publish) place() catalog.At { return catalog.At(cmp.Or(p.From, p.At)) }

func sortPublishers(all []catalog.Publisher) {
	slices.SortStableFunc(all, func(a, b catalog.Publisher) int { return cmp.Or(cmp.Compare(a.Service, b.Service), a.At.Compare(b.At)) })
}

func union[T comparable](known, added []T) []T {
	for _, item := range added {
		if !slices.Contains(known, item) {
			known = append(known, item)
		}
	}
	return known
}

func (g *Graph) eventsByKey() map[string][]*event {
	byKey := map[string][]*event{}
	for _, e := range g.sortedEvents() {
		byKey[e.key.Shape()] = append(byKey[e.key.Shape()], e)
	}
	return byKey
}

func (g *Graph) addUnplaced(publishes []publish) {
	byKey := g.eventsByKey()
	for _, p := range publishes {
		events := byKey[p.Key.Shape()]
		if events == nil {
			// A queue that takes everything, and that nothing in sight consumes, is a safety net and says nothing of where a publish goes.
			events = g.place(p.Key, func(b *routing.Binding) bool { return b.Key.Text != "#" || len(g.consumers[b.Target()]) > 0 })
		}
		for _, e := range events {
			e.add(p)
		}
	}
}

func (g *Graph) addContracts() {
	byKey := g.eventsByKey()
	families := familiesOf(g.facts.Constants, byKey)
	for _, c := range g.facts.Constants {
		if byKey[c.Value] == nil {
			if exchange, sure := families.exchangeOf(c); sure && g.opts.Exchange == "" && g.contractsExchange() == "" {
				byKey[c.Value] = []*event{g.eventOn(exchange, facts.Literal(c.Value))}
			} else {
				byKey[c.Value] = g.place(facts.Literal(c.Value), func(*routing.Binding) bool { return true })
			}
			for _, e := range byKey[c.Value] {
				e.Unused = true // until it is routed somewhere
			}
		}
		for _, e := range byKey[c.Value] {
			e.describe(&c)
			e.Contract = true
			// An old name may be deprecated while the key lives on under a new one.
			if notice := catalog.Deprecation(c.Doc); notice == "" {
				e.current = true
			} else {
				e.Deprecated = notice
			}
		}
	}
	for _, s := range g.facts.Services {
		for _, b := range s.Bindings {
			for _, e := range byKey[b.Key.Shape()] {
				e.describe(b.Constant)
			}
		}
	}
}

// place gives the events for a key that nothing ties to an exchange. Telling says which bindings suggest one.
func (g *Graph) place(key facts.Name, telling func(*routing.Binding) bool) (placed []*event) {
	name := cmp.Or(g.opts.Exchange, g.contractsExchange())
	for _, e := range g.network.Exchanges {
		if name != "" && e.Name == name && g.hasCodeOrIsAlone(e) {
			placed = append(placed, g.eventOn(e.Ref, key))
		}
	}
	vhost := cmp.Or(g.opts.Vhost, topology.DefaultVhost)
	if placed != nil {
		return placed
	} else if g.opts.Exchange != "" {
		return []*event{g.eventOn(topology.Ref{Vhost: vhost, Name: name}, key)}
	}
	for _, e := range g.network.Exchanges {
		if (e.Kind() == "topic" || e.Kind() == "direct") && !g.failure.exchanges[e.Ref] &&
			slices.ContainsFunc(e.Admitting(key), func(b *routing.Binding) bool { return !g.failure.bindings[b] && telling(b) }) {
			assumed := g.eventOn(e.Ref, key)
			assumed.Assumed, placed = true, append(placed, assumed)
		}
	}
	if placed == nil && name != "" {
		return []*event{g.eventOn(topology.Ref{Vhost: vhost, Name: name}, key)}
	} else if placed == nil {
		return []*event{g.event(catalog.EventRef{Vhost: vhost, Unplaced: true}, key)}
	}
	return placed
}

// contractsExchange gives the contracts' one exchange, dead-letter exchanges aside, or "".
func (g *Graph) contractsExchange() string {
	if g.onlyExchange == nil {
		names := map[string]bool{}
		for _, c := range g.facts.ExchangeConstants {
			names[c.Value] = true
		}
		for ref := range g.failure.exchanges {
			delete(names, ref.Name)
		}
		if g.onlyExchange = new(""); len(names) == 1 {
			g.onlyExchange = &slices.Collect(maps.Keys(names))[0]
		}
	}
	return *g.onlyExchange
}

// hasCodeOrIsAlone keeps the contracts out of a vhost that merely has an exchange of the same name.
func (g *Graph) hasCodeOrIsAlone(e *routing.Exchange) bool {
	if g.codeVhosts == nil {
		g.codeVhosts = map[string]bool{}
		for _, vhost := range g.vhostOf {
			g.codeVhosts[vhost] = true
		}
	}
	return len(g.codeVhosts) == 0 || g.codeVhosts[e.Vhost]
}

func (g *Graph) addAnyKeyEvents() {
	fedByExchange := map[topology.Ref]bool{}
	for _, b := range g.network.Bindings {
		fedByExchange[b.Target()] = fedByExchange[b.Target()] || b.To == topology.ToExchange
	}
	known := map[topology.Ref]bool{}
	for _, e := range g.events {
		known[topology.Ref{Vhost: e.Vhost, Name: e.Exchange}] = true
	}
	for _, downstream := range []bool{false, true} {
		for _, e := range g.network.Exchanges {
			used := slices.ContainsFunc(e.Bindings, func(b *routing.Binding) bool { return len(g.bindings[b.Index].LetsIn) > 0 })
			if ignoresKeys(e) && len(e.Bindings) > 0 && fedByExchange[e.Ref] == downstream && !used &&
				!known[e.Ref] && !e.Internal && !g.failure.exchanges[e.Ref] {
				g.event(catalog.EventRef{Vhost: e.Vhost, Exchange: e.Name, AnyKey: true}, facts.Name{})
			}
		}
		g.routeNewEvents()
	}
}

func compareEvents(a, b catalog.EventRef) int {
	return cmp.Or(
		cmp.Compare(routing.AnswerOf(a.Unplaced), routing.AnswerOf(b.Unplaced)), cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Exchange, b.Exchange),
		cmp.Compare(a.Key, b.Key), cmp.Compare(routing.AnswerOf(a.AnyKey), routing.AnswerOf(b.AnyKey)),
	)
}

func (g *Graph) sortedEvents() []*event {
	if g.unsorted {
		slices.SortFunc(g.listed, func(a, b *event) int { return compareEvents(a.EventRef, b.EventRef) })
		g.unsorted = false
	}
	return g.listed
}

func (g *Graph) describeEvents() {
	c := g.Catalog
	c.Events = []*catalog.Event{}
	g.retired = indexRetirements(g.opts.Retired)
	g.describeConsequences()
	g.describeAliases()
	for _, e := range g.sortedEvents() {
		e.Unused = e.Unused && len(e.Deliveries) == 0
		sortPublishers(e.Publishers)
		for _, d := range e.Deliveries {
			c.Summary.Count(e.Event, d)
		}
		e.markEndOfLife(g.retired)
		c.Events = append(c.Events, e.Event)
	}
}
