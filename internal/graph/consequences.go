package graph

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// send is a publish that a consumer can make for one message.
type send struct {
	// id is that of a facts.Publish of the consumer's service.
	id    string
	maybe bool
}

// sends gives what the consumer can publish for a message. Where a test cannot be decided within a branch that
// the message is sure to take, it is the handler's own logic, and what lies behind it can happen.
func (x *dispatchIndex) sends(m message, verdict facts.Verdict) (all []send) {
	for _, hint := range x.Hints {
		if m.unpublished && hint.Key == m.key.Text {
			m.carries, m.unpublished = []facts.Carried{hint.Carried}, false
		}
	}
	for _, s := range x.Sends {
		answer := m.evaluate(s.When, &doubts{})
		for i := 0; answer != routing.No && i < len(s.Publishes); i++ {
			all = append(all, send{s.Publishes[i], answer == routing.Maybe && (verdict != facts.Handled || m.unpublished || m.anyKey)})
		}
	}
	return all
}

type publishID struct{ service, id string }

// consequencesOfPublishes gives the events, or their types, that each publish has turned out to send.
func (g *Graph) consequencesOfPublishes() map[publishID][]catalog.Consequence {
	sent := map[publishID][]catalog.Consequence{}
	for _, e := range g.sortedEvents() {
		for _, v := range e.variants {
			ref := e.EventRef
			ref.Type = e.typeOf(v)
			for _, p := range v.sent {
				id := publishID{p.service, p.ID}
				sent[id] = append(sent[id], catalog.Consequence{EventRef: ref, At: p.place()})
			}
		}
	}
	return sent
}

// typeOf gives the name of the type that a variant is of, or "".
func (e *event) typeOf(v variant) string {
	if i := slices.IndexFunc(v.carries, func(c facts.Carried) bool { return c.Part() == e.TypedBy }); i >= 0 {
		return v.carries[i].Value
	}
	return ""
}

// describeConsequences gives each delivery what its handler publishes. All events must have been found.
func (g *Graph) describeConsequences() {
	sent := g.consequencesOfPublishes()
	for _, e := range g.sortedEvents() {
		variantsOf := map[string][]int{}
		for i, v := range e.variants {
			if i >= len(e.byVariant) { // it was added after the event had been routed
				break
			}
			variantsOf[""] = append(variantsOf[""], i)
			if name := e.typeOf(v); name != "" {
				variantsOf[name] = append(variantsOf[name], i)
			}
		}
		for _, part := range append(e.TypesAsEvents(), e.Event) {
			for _, d := range part.Deliveries {
				d.Publishes = e.consequences(d, variantsOf[part.Type], sent, len(part.Types) > 0)
			}
		}
		e.byVariant = nil
	}
}

// consequences joins what one service publishes for some of an event's variants. If those are of several types, it is left to
// the types to say which leads where.
func (e *event) consequences(d *catalog.Delivery, variants []int, sent map[publishID][]catalog.Consequence, typed bool) (all []catalog.Consequence) {
	type key struct {
		event catalog.EventRef
		at    catalog.At
	}
	// sure holds the variants that are known to lead to each.
	sure := map[key][]int{}
	for _, i := range variants {
		for _, other := range e.byVariant[i] {
			if other.Vhost != d.Vhost || other.Queue != d.Queue || other.Service != d.Service {
				continue
			}
			for _, s := range other.sends {
				for _, c := range sent[publishID{d.Service, s.id}] {
					k := key{c.EventRef, c.At}
					if _, listed := sure[k]; !listed {
						all, sure[k] = append(all, c), nil
					}
					if !s.maybe {
						sure[k] = union(sure[k], []int{i})
					}
				}
			}
		}
	}
	for i, c := range all {
		leading := sure[key{c.EventRef, c.At}]
		for j := 0; !typed && len(leading) < len(variants) && j < len(leading); j++ {
			for _, p := range e.variants[leading[j]].sent {
				all[i].OnlyFrom = union(all[i].OnlyFrom, []catalog.At{p.place()})
			}
		}
		all[i].Maybe = len(leading) < len(variants) && all[i].OnlyFrom == nil
	}
	// Of the lines that publish one event the surest comes first, and one that is in doubt adds nothing to it.
	doubt := func(c catalog.Consequence) int { return 2*int(routing.AnswerOf(c.Maybe)) + min(len(c.OnlyFrom), 1) }
	slices.SortFunc(all, func(a, b catalog.Consequence) int {
		return cmp.Or(compareEvents(a.EventRef, b.EventRef), cmp.Compare(a.Type, b.Type), doubt(a)-doubt(b), a.At.Compare(b.At))
	})
	return slices.CompactFunc(all, func(a, b catalog.Consequence) bool { return a.EventRef == b.EventRef && (a.Maybe || b.Maybe) })
}
