package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// nearestShown is how many near misses a dead end lists.
const nearestShown = 3

// Explain says where one message goes and why. The message has exactly these headers.
func (g *Graph) Explain(exchange, key string, headers map[string]any) (*catalog.Route, error) {
	r := &catalog.Route{Version: catalog.Version, Exchange: exchange, Key: key, Headers: headers, Queues: []string{}, Arrivals: []catalog.Arrival{}}
	if err := g.chooseVhost(r); err != nil {
		return nil, err
	}
	m := routing.Message{Exchange: topology.Ref{Vhost: r.Vhost, Name: exchange}, Key: facts.Literal(key), Headers: headers}
	r.Refused = g.refusal(m.Exchange)
	route, variants, of := g.network.Publish(m), g.variantsOf(m), g.instanceOf(m)
	for _, a := range route.Arrivals {
		if r.Arrivals = append(r.Arrivals, g.explainArrival(route, a, variants, of)); a.Conditional {
			r.MaybeQueues = append(r.MaybeQueues, a.Queue.Name)
		} else {
			r.Queues = append(r.Queues, a.Queue.Name)
		}
	}
	r.Queues, r.MaybeQueues = sortedSet(r.Queues), sortedSet(r.MaybeQueues)
	visited := []*routing.Exchange{}
	for _, hop := range route.Hops {
		if hop.Shovel != nil && hop.Shovel.To.Host != "" {
			r.Leaves = append(r.Leaves, g.hops([]*routing.Hop{hop})...)
		}
		if !hop.FromQueue {
			visited = append(visited, g.network.Exchange(hop.From))
		}
	}
	for _, end := range route.DeadEnds {
		r.DeadEnds, visited = append(r.DeadEnds, explainDeadEnd(end)), append(visited, end.Exchange)
	}
	r.Caveats = append(r.Caveats, g.caveats(visited)...)
	return r, nil
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// chooseVhost takes the vhost that holds the exchange or, for the default exchange, the queue.
func (g *Graph) chooseVhost(r *catalog.Route) error {
	var holders, all []string
	for _, e := range g.Catalog.Exchanges {
		if all = append(all, e.Vhost); e.Name == r.Exchange && e.Name != "" {
			holders = append(holders, e.Vhost)
		}
	}
	for _, q := range g.Catalog.Queues {
		if all = append(all, q.Vhost); r.Exchange == "" && q.Name == r.Key {
			holders = append(holders, q.Vhost)
		}
	}
	if all = sortedSet(all); holders == nil && len(all) == 1 {
		holders = all
	}
	switch r.Vhost = cmp.Or(g.opts.Vhost, topology.DefaultVhost); {
	case g.opts.Vhost != "" || holders == nil:
	case len(holders) == 1:
		r.Vhost = holders[0]
	case slices.Contains(holders, r.Vhost):
		r.Caveats = append(r.Caveats, catalog.Note{Message: fmt.Sprintf("this is for vhost %q; pass --vhost to choose among %q", r.Vhost, holders)})
	default:
		return fmt.Errorf("%s is in several vhosts: pass --vhost one of %q", cmp.Or(r.Exchange, r.Key), holders)
	}
	return nil
}

func (g *Graph) refusal(ref topology.Ref) string {
	if e := g.network.Exchange(ref); e != nil && e.Internal {
		return "the exchange is internal, so only other exchanges can send to it"
	} else if e != nil {
		return ""
	}
	var names []string
	for _, e := range g.Catalog.Exchanges {
		if e.Vhost == ref.Vhost && e.Name != "" {
			names = append(names, e.Name)
		}
	}
	if nearest, edits := spelling.Nearest(ref.Name, names); edits >= 0 {
		return fmt.Sprintf("there is no such exchange; the nearest is %q", nearest)
	}
	return "there is no such exchange"
}

// variantsOf gives what travels with the key: what its publishers send, under the given headers.
func (g *Graph) variantsOf(m routing.Message) (variants []variant) {
	var given []facts.Carried
	for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
		given = append(given, facts.Carried{Field: facts.FieldHeader, Path: name, Value: fmt.Sprint(m.Headers[name])})
	}
	if e := g.events[catalog.EventRef{Vhost: m.Exchange.Vhost, Exchange: m.Exchange.Name, Key: m.Key.Text}]; e != nil {
		for _, v := range e.variants {
			v.carries = slices.Concat(given, v.carries)
			variants = append(variants, v)
		}
	}
	if variants == nil {
		return []variant{{carries: given}}
	}
	return variants
}

// explainArrival takes the event that the key is an instance of, or nil.
func (g *Graph) explainArrival(route routing.Route, a *routing.Arrival, variants []variant, of *event) catalog.Arrival {
	explained := catalog.Arrival{
		Vhost: a.Queue.Vhost, Queue: a.Queue.Name, Role: g.failure.roles[a.Queue], Conditional: a.Conditional,
		State: g.stateOf(a), Via: g.hops(a.Hops), OnRejection: g.followRejection(a),
	}
	explained.Recovery, explained.Kept = g.describeQueue(a.Queue).Recovery()
	for _, d := range g.verdictsAt(route, a, variants) {
		// Where the key alone shows too little, the event that it is an instance of may show more.
		if of != nil && (d.Verdict == facts.Unknown || d.Verdict == facts.CatchAll) {
			same := func(r catalog.Receipt) bool {
				return r.QueueRef() == catalog.Ref(a.Queue.Ref) && r.Service == d.Service
			}
			if i := slices.IndexFunc(of.Receipts(), same); i >= 0 {
				d = of.Deliveries[i]
			}
		}
		explained.Verdicts = append(explained.Verdicts, catalog.RouteVerdict{
			Service: d.Service, Verdict: string(d.Verdict), At: d.At, Reason: d.Reason, Presumed: d.Presumed,
		})
	}
	return explained
}

func (g *Graph) verdictsAt(route routing.Route, a *routing.Arrival, variants []variant) []*catalog.Delivery {
	var all []delivery
	for i := 0; i < len(variants) && g.failure.roles[a.Queue] == ""; i++ {
		all = append(all, g.deliveries(a, variants[i], g.sureToArrive(route, a, variants[i]))...)
	}
	return joinVariants(all)
}

// instanceOf gives the event whose template a key fills with real values, unless the key is an event itself.
func (g *Graph) instanceOf(m routing.Message) *event {
	ref := catalog.EventRef{Vhost: m.Exchange.Vhost, Exchange: m.Exchange.Name, Key: m.Key.Text}
	for i := 0; g.events[ref] == nil && i < len(g.listed); i++ {
		if e := g.listed[i]; e.Template && !e.Unplaced && e.Vhost == ref.Vhost && e.Exchange == ref.Exchange && !e.key.Unresolved() &&
			routing.SameName(e.key, m.Key) != routing.No {
			return e
		}
	}
	return nil
}

// VerdictsForKey gives the verdicts that Explain would for an event's key, with no headers.
func (g *Graph) VerdictsForKey(e *catalog.Event) (all []catalog.Receipt) {
	m := routing.Message{Exchange: topology.Ref{Vhost: e.Vhost, Name: e.Exchange}, Key: facts.Literal(e.Key)}
	route, variants := g.network.Publish(m), g.variantsOf(m)
	for _, a := range route.Arrivals {
		for _, d := range g.verdictsAt(route, a, variants) {
			d.Vhost = a.Queue.Vhost
			all = append(all, catalog.Receipt{Event: e, Delivery: d})
		}
	}
	return all
}

// OnRejection follows a delivery that its consumer rejects. Only a site shows that, so it is worked out on demand.
func (g *Graph) OnRejection(r catalog.Receipt) []catalog.DeadLettering {
	m := routing.Message{Key: r.Event.Name(), AnyKey: r.Event.AnyKey, PartialHeaders: true}
	return g.followRejection(&routing.Arrival{Queue: g.network.Queue(topology.Ref(r.QueueRef())), Message: m})
}

// followRejection goes on through the queues of the failure path, each once.
func (g *Graph) followRejection(start *routing.Arrival) (steps []catalog.DeadLettering) {
	seen := map[*routing.Queue]bool{start.Queue: true}
	for work := []*routing.Arrival{start}; len(work) > 0; work = work[1:] {
		q := work[0].Queue
		m, ok := q.DeadLetter(work[0].Message)
		if !ok {
			continue
		}
		step := catalog.DeadLettering{From: q.Name, Exchange: m.Exchange.Name, Key: m.Key.Text, Queues: []string{}}
		step.Settings = slices.DeleteFunc(settings(q.Settings, q.Origins), func(s catalog.Setting) bool {
			return !slices.Contains([]string{routing.DeadLetterExchange, routing.DeadLetterKey, routing.DeliveryLimit, routing.MessageTTL}, s.Name)
		})
		for _, a := range g.network.Route(m).Arrivals {
			if step.Queues = append(step.Queues, a.Queue.Name); !seen[a.Queue] && g.failure.roles[a.Queue] != "" {
				seen[a.Queue], work = true, append(work, a)
			}
		}
		steps = append(steps, step)
	}
	return steps
}

func explainDeadEnd(end routing.DeadEnd) catalog.DeadEnd {
	explained := catalog.DeadEnd{Exchange: end.Name, Key: end.Message.Key.Text, Nearest: []catalog.NearMiss{}}
	for _, miss := range end.Nearest(end.Message, nearestShown) {
		b := miss.Binding
		explained.Nearest = append(explained.Nearest, catalog.NearMiss{
			Destination: b.Destination, Key: b.Key.Text, At: firstPlace(b.Origins), Difference: miss.Difference,
		})
	}
	return explained
}

func (g *Graph) caveats(visited []*routing.Exchange) (caveats []catalog.Note) {
	seen := map[*routing.Exchange]bool{}
	for _, e := range visited {
		if !seen[e] && e.Type == "" && len(e.Bindings) > 0 {
			caveats = append(caveats, catalog.Note{Message: fmt.Sprintf("no source gives the type of %s; it is taken for a %s exchange", e.Name, e.Kind())})
		}
		seen[e] = true
	}
	for _, p := range g.Catalog.Problems {
		if p.Kind != catalog.InSource {
			caveats = append(caveats, p.Note)
		}
	}
	return caveats
}
