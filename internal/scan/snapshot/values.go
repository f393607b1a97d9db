package snapshot

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// maxInstances is the scanner's own limit on the combinations in one expression.
const maxInstances = 4096

// GiveValues fills the run-time parts of a service's names, as its scan would have. A value
// that is to beat a default in the code needs the code, so that is an error.
func GiveValues(s *facts.Service, values map[string][]string) error {
	if len(values) == 0 {
		return nil
	}
	g := &giver{values: values}
	s.Publishes = give(g, s.Publishes, func(p *facts.Publish) (facts.Evidence, []*facts.Name) {
		return p.Evidence, []*facts.Name{&p.Exchange, &p.Key}
	})
	s.Exchanges = give(g, s.Exchanges, func(e *facts.Exchange) (facts.Evidence, []*facts.Name) { return e.Evidence, []*facts.Name{&e.Name} })
	s.Queues = give(g, s.Queues, func(q *facts.Queue) (facts.Evidence, []*facts.Name) { return q.Evidence, []*facts.Name{&q.Name} })
	s.Bindings = give(g, s.Bindings, func(b *facts.Binding) (facts.Evidence, []*facts.Name) {
		return b.Evidence, []*facts.Name{&b.Exchange, &b.Destination, &b.Key}
	})
	each(&s.Consumers, func(c *facts.Condition) {
		c.Values = give(g, c.Values, func(n *facts.Name) (facts.Evidence, []*facts.Name) { return facts.Evidence{}, []*facts.Name{n} })
	})
	s.Consumers = give(g, s.Consumers, func(c *facts.Consumer) (facts.Evidence, []*facts.Name) { return c.Evidence, []*facts.Name{&c.Queue} })
	s.Unresolved = slices.DeleteFunc(s.Unresolved, func(u facts.Unresolved) bool { return u.Part != "library" && len(values[u.Value]) > 0 })
	return g.err
}

type giver struct {
	values map[string][]string
	err    error
}

// give makes a fact for each combination of values. A part has one value in all the names of a fact.
func give[T any](g *giver, all []T, parts func(*T) (facts.Evidence, []*facts.Name)) (filled []T) {
	for _, fact := range all {
		evidence, names := parts(&fact)
		g.checkDefaults(evidence, names)
		instances := []T{fact}
		for _, hole := range g.holes(names) {
			if len(instances)*len(g.values[hole]) > maxInstances {
				g.err = fmt.Errorf("%s: the values make more than %d combinations", evidence.At, maxInstances)
				return all
			}
			var next []T
			for _, instance := range instances {
				for _, value := range g.values[hole] {
					next = append(next, instance)
					_, names := parts(&next[len(next)-1])
					fill(names, hole, value)
				}
			}
			instances = next
		}
		filled = append(filled, instances...)
	}
	return filled
}

func (g *giver) checkDefaults(e facts.Evidence, names []*facts.Name) {
	for _, setting := range e.Defaults {
		given := g.values[setting]
		if agrees := len(given) == 1 && slices.ContainsFunc(names, func(n *facts.Name) bool { return n.Text == given[0] }); len(given) > 0 && !agrees {
			g.err = fmt.Errorf("%s rests on the default of %s", e.At, setting)
		}
	}
}

// holes gives those that have a value.
func (g *giver) holes(names []*facts.Name) (holes []string) {
	for _, name := range names {
		for _, p := range name.Parts() {
			if p.Hole && len(g.values[p.Text]) > 0 && !slices.Contains(holes, p.Text) {
				holes = append(holes, p.Text)
			}
		}
	}
	return holes
}

func fill(names []*facts.Name, hole, value string) {
	for _, name := range names {
		parts := name.Parts()
		for i, p := range parts {
			if p.Hole && p.Text == hole {
				parts[i] = facts.Part{Text: value}
			}
		}
		*name = facts.NameOf(parts...)
	}
}
