package graph

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// routeNewEvents routes each event once, however often it is called. It leaves one delivery for each queue and service.
func (g *Graph) routeNewEvents() {
	g.links.services, g.links.constants = g.facts.Services, g.facts.Constants
	for _, e := range g.sortedEvents() {
		if e.routed || e.Unplaced {
			continue
		}
		e.routed = true
		if len(e.variants) == 0 {
			e.variants = []variant{{seen: e.Traffic != nil}}
		}
		e.byVariant = make([][]delivery, len(e.variants))
		for i, v := range e.variants {
			e.byVariant[i] = g.routeVariant(e, v)
		}
		e.Deliveries = joinVariants(slices.Concat(e.byVariant...))
		g.describeTypes(e)
	}
}

// delivery is that of one variant of an event.
type delivery struct {
	*catalog.Delivery
	// byData is set for a gap where the message is passed over in silence for a field that is not named as a type is.
	byData bool
	sends  []send
}

// joinVariants gives one delivery for each queue and service. Where several types travel under one key, it shows the worst.
func joinVariants(all []delivery) []*catalog.Delivery {
	place := func(a, b delivery) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Service, b.Service))
	}
	slices.SortStableFunc(all, place)
	joined := []*catalog.Delivery{}
	for len(all) > 0 {
		n := 1
		for n < len(all) && place(all[0], all[n]) == 0 {
			n++
		}
		// A consumer that takes an event with some data and not with other is doing its job.
		takesSome := slices.ContainsFunc(all[:n], func(d delivery) bool { return d.Verdict != facts.Unhandled })
		var worst *catalog.Delivery
		for _, d := range all[:n] {
			if !d.byData || !takesSome {
				worst = worse(worst, d.Delivery)
			}
		}
		joined, all = append(joined, worst), all[n:]
	}
	return joined
}

// worse gives a copy of the delivery with the worse verdict, with what the other shows added. a may be nil.
func worse(a, b *catalog.Delivery) *catalog.Delivery {
	joined := *b
	if a == nil {
		return &joined
	}
	// What a filter keeps out says nothing against the handler of the rest.
	if filtered(b) || !filtered(a) && badness[b.Verdict] <= badness[a.Verdict] {
		joined = *a
	}
	joined.Decodes, joined.Reads = union(slices.Clip(a.Decodes), b.Decodes), union(slices.Clip(a.Reads), b.Reads)
	if joined.AlsoAt = nil; a.Verdict == facts.Handled && b.Verdict == facts.Handled {
		handlers := slices.SortedFunc(slices.Values(union(append([]catalog.At{a.At}, a.AlsoAt...), []catalog.At{b.At})), catalog.At.Compare)
		joined.At, joined.AlsoAt = handlers[0], handlers[1:]
	} else if joined.Verdict == facts.Handled {
		joined.AlsoAt = a.AlsoAt
	}
	joined.Undecodable = union(slices.Clip(a.Undecodable), b.Undecodable)
	joined.Missed, joined.Filtered = joinMisses(a.Missed, b.Missed), joinMisses(a.Filtered, b.Filtered)
	return &joined
}

func filtered(d *catalog.Delivery) bool {
	return d.Verdict == facts.Ignored && d.Reason == filterReason
}

const filterReason = "a filter passes it over, and no binding of a fanout could keep it out"

// joinMisses goes by their reasons, as a baseline does.
func joinMisses(known, added []catalog.Miss) []catalog.Miss {
	for _, miss := range added {
		if !slices.ContainsFunc(known, func(other catalog.Miss) bool { return other.Reason == miss.Reason }) {
			known = append(slices.Clip(known), miss)
		}
	}
	return known
}

// badness orders the verdicts. Wherever several may apply to one delivery, the highest is the one that is shown.
var badness = map[facts.Verdict]int{facts.Handled: 0, facts.Ignored: 1, facts.CatchAll: 2, facts.Unknown: 3, facts.Unhandled: 4}

func (g *Graph) routeVariant(e *event, v variant) (all []delivery) {
	m := v.message(e)
	if exchange := g.network.Exchange(m.Exchange); len(v.sent) > 0 && exchange != nil && exchange.Internal {
		e.Unrouted = &catalog.Unrouted{DeadEnd: catalog.DeadEnd{Exchange: e.Exchange, Key: e.Key, Nearest: []catalog.NearMiss{}}, Internal: true}
		return nil
	}
	route := g.network.Route(m)
	if e.Published() && e.Unrouted == nil {
		e.Unrouted = g.unrouted(m, route)
	}
	for _, hop := range route.Hops {
		if hop.Binding == nil {
			continue
		}
		if b := g.bindings[hop.Binding.Index]; len(b.LetsIn) == 0 || b.LetsIn[len(b.LetsIn)-1] != e.EventRef {
			b.LetsIn = append(b.LetsIn, e.EventRef)
		}
	}
	for _, a := range route.Arrivals {
		if g.failure.roles[a.Queue] != "" || e.failed && !g.consumed(a.Queue) {
			e.FailurePath = union(e.FailurePath, []string{a.Queue.Name})
			continue
		}
		for _, d := range g.deliveries(a, v, g.sureToArrive(route, a, v)) {
			if a.Queue.Vhost != e.Vhost {
				d.Vhost = a.Queue.Vhost
			}
			if d.Verdict == facts.Unhandled && e.Assumed && g.unknownExchanges[e.Exchange] {
				d.Verdict, d.Reason, d.Missed = facts.Unknown, "it has no handler, but the name of the exchange is not known", nil
			} else if d.Verdict == facts.Unhandled {
				d.Doubt = doubtAbout(e, a)
			}
			all = append(all, d)
		}
	}
	return all
}

// sureToArrive also holds for one of several shards, if the message is lost whichever of them it is given to.
func (g *Graph) sureToArrive(route routing.Route, at *routing.Arrival, v variant) bool {
	if at.Shard == nil {
		return !at.Conditional
	}
	exchange, losing := at.Shard, 0
	for _, a := range route.Arrivals {
		m := message{exchange: a.Message.Exchange.Name, key: a.Message.Key, anyKey: a.Message.AnyKey, carries: v.carries}
		if consumers := g.consumers[a.Queue.Ref]; a.Shard == exchange && len(consumers) > 0 && judgeAll(consumers, m).Verdict == facts.Unhandled {
			losing++
		}
	}
	return losing == len(exchange.Bindings)
}

// deliveries gives one for each service that consumes the queue. // Sure is set where a missing handler is certain to lose the message.
func (g *Graph) deliveries(a *routing.Arrival, v variant, sure bool) (deliveries []delivery) {
	base := catalog.Delivery{Queue: a.Queue.Name, Conditional: a.Conditional, Via: g.hops(a.Hops), State: g.stateOf(a)}
	consumers := g.consumers[a.Queue.Ref]
	if len(consumers) == 0 && len(a.Queue.Shovels) == 0 {
		base.Service, base.Presumed = presumedOwner(a.Queue.Name), true
		base.Verdict, base.Reason = facts.Unknown, "no scanned service consumes the queue"
		return []delivery{{Delivery: &base}}
	}
	m := message{exchange: a.Message.Exchange.Name, key: a.Message.Key, anyKey: a.Message.AnyKey, carries: v.carries,
		unpublished: len(v.sent)+len(v.carries) == 0 && !v.seen, links: &g.links}
	for consumers := range byService(consumers) {
		d := base
		d.Service = consumers[0].service
		outcome := judgeAll(consumers, m)
		silent := outcome.Verdict == facts.Unhandled && outcome.Silent
		if silent && g.comesByFanout(a) {
			d.Filtered = []catalog.Miss{{Reason: outcome.Reason, Carries: outcome.tested}}
			outcome.Verdict, outcome.Reason = facts.Ignored, filterReason
		}
		if outcome.Verdict == facts.Unhandled && !sure {
			outcome.Verdict, outcome.Reason = facts.Unknown, "it has no handler, but whether it arrives is known only at run time"
		}
		outcome.Outcome = g.corrected(outcome.Outcome, d.Service, a.Queue.Name, m)
		// No directive can make a handler see what is never decoded.
		if d.Undecodable = g.undecodable(consumers, v.sent); outcome.Verdict == facts.Ignored && outcome.Reason != filterReason {
			d.Undecodable = nil
		} else if sure && allFail(v.sent, d.Undecodable) {
			outcome = judgement{Outcome: facts.Outcome{Verdict: facts.Unhandled, At: cmp.Or(outcome.At, consumers[0].At), Reason: d.Undecodable[0].Why}}
		}
		d.Verdict, d.At, d.Reason, d.Stub = outcome.Verdict, catalog.At(outcome.At), outcome.Reason, outcome.Stub
		if !filtered(&d) {
			d.Filtered = nil
		}
		d.Decider = catalog.Note{At: catalog.At(outcome.Decider.At), Message: outcome.Decider.What}
		if d.Verdict == facts.Unhandled && d.Reason != "" {
			d.Missed = []catalog.Miss{{Reason: d.Reason, Carries: outcome.tested}}
		}
		d.SelectsOnUnseen = d.Verdict == facts.CatchAll && outcome.selectsOnUnseen
		var sends []send
		for _, c := range consumers {
			sends = append(sends, c.dispatch.sends(m, d.Verdict)...)
			d.Decodes, d.Reads = union(d.Decodes, c.dispatch.decodes(m)), union(d.Reads, c.dispatch.reads(m))
		}
		byData := silent && d.Verdict == facts.Unhandled && len(outcome.tested) > 0 && !slices.ContainsFunc(outcome.tested, namesType)
		deliveries = append(deliveries, delivery{&d, byData, sends})
	}
	return deliveries
}

// byService gives the consumers of each service. It rests on their being next to each other.
func byService(all []consumer) iter.Seq[[]consumer] {
	return func(yield func([]consumer) bool) {
		for len(all) > 0 {
			n := 1
			for n < len(all) && all[n].service == all[0].service {
				n++
			}
			if !yield(all[:n]) {
				return
			}
			all = all[n:]
		}
	}
}

func namesType(c facts.Carried) bool {
	return c.Field != facts.FieldBody && c.Field != facts.FieldHeader || lexicon.Discriminator.Has(c.Path) || lexicon.Payload.Has(c.Path)
}

// comesByFanout reports whether a fanout exchange puts the message in the queue, so that no key could keep it out.
func (g *Graph) comesByFanout(a *routing.Arrival) bool {
	return slices.ContainsFunc(a.Hops, func(h *routing.Hop) bool {
		return h.Binding != nil && h.ToQueue && h.To == a.Queue.Ref && g.network.Exchange(h.From).Kind() == "fanout"
	})
}

// judgeAll judges the consumers that one service has on one queue. They may be
// alternatives of which only one runs, so a gap in just some is not proven. There is at least one.
func judgeAll(consumers []consumer, m message) judgement {
	best := consumers[0].dispatch.judge(m)
	worst := best
	for _, c := range consumers[1:] {
		if outcome := c.dispatch.judge(m); badness[outcome.Verdict] > badness[worst.Verdict] {
			worst = outcome
		} else if badness[outcome.Verdict] < badness[best.Verdict] {
			best = outcome
		}
	}
	if worst.Verdict == facts.Unhandled && best.Verdict != facts.Unhandled {
		worst.Verdict, worst.Reason = facts.Unknown, "the service consumes the queue more than once, and this consumer has no handler for it"
	}
	return worst
}

func doubtAbout(e *event, a *routing.Arrival) string {
	if e.Assumed {
		return "nothing shows that it is published to " + e.Exchange + "; that is assumed from the binding"
	}
	for _, hop := range a.Hops {
		if hop.Binding != nil && !slices.ContainsFunc(hop.Binding.Origins, func(o topology.Origin) bool { return o.Inferred == "" }) &&
			len(hop.Binding.Origins) > 0 {
			return "the binding is inferred: it is " + hop.Binding.Origins[0].Inferred
		}
	}
	return ""
}

func presumedOwner(queue string) string {
	if prefix, _, dotted := strings.Cut(queue, "."); dotted && prefix != "amq" && !strings.ContainsAny(prefix, "({") {
		return prefix
	}
	return ""
}

func (g *Graph) hops(hops []*routing.Hop) []catalog.Hop {
	converted := make([]catalog.Hop, len(hops))
	for i, h := range hops {
		hop := catalog.Hop{
			Kind: catalog.ByName, From: h.From.Name, To: h.To.Name, FromVhost: h.From.Vhost, ToVhost: h.To.Vhost, FromQueue: h.FromQueue, ToQueue: h.ToQueue,
		}
		switch {
		case h.Binding != nil:
			hop.Kind, hop.Key, hop.At, hop.Binding = catalog.ByBinding, h.Binding.Key.Text, firstPlace(h.Binding.Origins), g.bindings[h.Binding.Index]
		case h.Alternate:
			hop.Kind = catalog.ByAlternate
		case h.Shovel != nil:
			hop.Kind, hop.Key, hop.At = catalog.ByShovel, h.Shovel.Name, firstPlace(h.Shovel.Origins)
			hop.To = cmp.Or(h.Shovel.To.Host, hop.To)
		}
		converted[i] = hop
	}
	return converted
}

// firstPlace is catalog.Origins.Place, without the cost of converting each origin.
func firstPlace(origins []topology.Origin) (at catalog.At) {
	for _, o := range origins {
		if o.Source == topology.FromCode {
			return catalog.At(o.At)
		}
		at = cmp.Or(at, catalog.At(o.At))
	}
	return at
}

// stateOf gives the best state of any way to the queue; a way is as good as its worst hop.
func (g *Graph) stateOf(a *routing.Arrival) catalog.State {
	if !g.live {
		return ""
	}
	order := []catalog.State{"", catalog.Pending, catalog.Stale, catalog.Live}
	type place struct {
		topology.Ref
		queue bool
	}
	best := map[place]int{{Ref: a.Hops[0].From}: len(order) - 1}
	for _, hop := range a.Hops {
		state := catalog.Live
		if hop.Binding != nil {
			state = g.bindings[hop.Binding.Index].State
		} else if hop.ToQueue && !hasSource(a.Queue.Origins, topology.FromBroker) {
			state = catalog.Pending
		}
		from, to := best[place{hop.From, hop.FromQueue}], place{hop.To, hop.ToQueue}
		best[to] = max(best[to], min(from, slices.Index(order, state)))
	}
	return cmp.Or(order[best[place{a.Queue.Ref, true}]], catalog.Live)
}

func hasSource(origins []topology.Origin, source topology.Source) bool {
	return slices.ContainsFunc(origins, func(o topology.Origin) bool { return o.Source == source })
}
