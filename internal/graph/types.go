package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// describeTypes gives an event its types, where the key alone does not say what a message is.
func (g *Graph) describeTypes(e *event) {
	part, variantsOf := g.typePart(e)
	e.SendsUnseenTypes = len(slices.Concat(slices.Collect(maps.Values(variantsOf))...)) < len(e.variants)
	if keyless := e.AnyKey || e.Key == ""; len(variantsOf) == 0 || len(variantsOf) == 1 && !keyless {
		return
	}
	e.TypedBy = part.Part()
	for _, name := range slices.Sorted(maps.Keys(variantsOf)) {
		var all []delivery
		for _, i := range variantsOf[name] {
			all = append(all, e.byVariant[i]...)
		}
		t := catalog.MessageType{Name: name, Deliveries: joinVariants(all)}
		for _, i := range variantsOf[name] {
			for _, p := range e.variants[i].sent {
				t.Publishers = withPublisher(t.Publishers, p)
			}
		}
		sortPublishers(t.Publishers)
		e.Types = append(e.Types, t)
	}
}

// typePart gives the part of a message that tells an event's types apart, and the variants that have each of its values.
// Of several such parts it takes one that a consumer selects on, and then the one with the most values.
func (g *Graph) typePart(e *event) (best facts.Carried, variantsOf map[string][]int) {
	byPart := map[facts.Carried]map[string][]int{}
	var parts []facts.Carried
	for i, v := range e.variants {
		for _, c := range v.carries {
			part := facts.Carried{Field: c.Field, Path: c.Path}
			if !namesType(c) || c.Field == facts.FieldBus {
				continue
			} else if byPart[part] == nil {
				byPart[part], parts = map[string][]int{}, append(parts, part)
			}
			byPart[part][c.Value] = append(byPart[part][c.Value], i)
		}
	}
	if parts == nil {
		return best, nil
	}
	rank := func(part facts.Carried) int {
		if g.tested[partOf(part.Field, part.Path)] && len(byPart[part]) > 1 {
			return 1
		}
		return 0
	}
	best = slices.MaxFunc(parts, func(a, b facts.Carried) int { return cmp.Or(rank(a)-rank(b), len(byPart[a])-len(byPart[b])) })
	return best, byPart[best]
}
