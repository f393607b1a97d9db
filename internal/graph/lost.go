package graph

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// maxCompared bounds the search for nearest bindings, which would otherwise cost
// unrouted events times bindings. Later events get no suggestion.
const maxCompared = 20_000

// unrouted gives nil unless a message reaches no queue, or only what an alternate exchange collects.
func (g *Graph) unrouted(m routing.Message, route routing.Route) *catalog.Unrouted {
	end, alternate := routing.DeadEnd{Exchange: g.network.Exchange(m.Exchange), Message: m}, ""
	if len(route.DeadEnds) > 0 {
		end = route.DeadEnds[0]
	}
	if end.Exchange == nil || leavesByShovel(route) {
		return nil
	}
	for _, a := range route.Arrivals {
		i := slices.IndexFunc(a.Hops, func(h *routing.Hop) bool { return h.Alternate && g.failure.exchanges[h.To] })
		if i < 0 || a.Conditional {
			return nil
		}
		end.Exchange, alternate = g.network.Exchange(a.Hops[i].From), a.Hops[i].To.Name
	}
	lost := &catalog.Unrouted{DeadEnd: catalog.DeadEnd{Exchange: end.Name, Key: m.Key.Text, Nearest: []catalog.NearMiss{}}, Alternate: alternate}
	if g.compared < maxCompared {
		g.compared, lost.DeadEnd = g.compared+len(end.Bindings), explainDeadEnd(end)
	}
	return lost
}

func leavesByShovel(route routing.Route) bool {
	return slices.ContainsFunc(route.Hops, func(h *routing.Hop) bool { return h.Shovel != nil })
}

// lostDeadLetters gives the keys under which what a queue rejects reaches no other.
func (g *Graph) lostDeadLetters(q *routing.Queue) (keys []string) {
	if !g.failure.losesMessages[q] {
		return nil
	}
	var messages []routing.Message
	for _, b := range q.Bindings {
		for _, ref := range g.bindings[b.Index].LetsIn {
			messages = append(messages, routing.Message{Key: g.events[ref].key, AnyKey: ref.AnyKey})
		}
		if len(g.bindings[b.Index].LetsIn) == 0 {
			messages = append(messages, typicalMessage(g.network, b))
		}
	}
	if len(q.Bindings) == 0 {
		// Dead letters keep their key when they pass through a queue, so only work sent by name has the queue's.
		messages = []routing.Message{{Key: facts.Name{Text: q.Name, Template: g.templates[q.Name]}, AnyKey: g.failure.roles[q] != ""}}
	}
	for _, m := range messages {
		m, _ = q.DeadLetter(m)
		m.PartialHeaders = true
		if route := g.network.Route(m); len(route.Arrivals) == 0 && !leavesByShovel(route) && (!m.AnyKey || m.Exchange.Name != "") {
			keys = append(keys, m.Key.Text)
		}
	}
	return sortedSet(keys)
}
