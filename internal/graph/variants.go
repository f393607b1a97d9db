package graph

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// A variant is what travels with a key at one publish site: a type, headers and fields. Each is judged on its own.

type messagePart struct {
	field facts.Field
	path  string
}

func partOf(field facts.Field, path string) messagePart {
	return messagePart{field, strings.ToLower(path)}
}

// testedParts gives the headers and fields by which any consumer selects.
func testedParts(services []facts.Service) map[messagePart]bool {
	tested := map[messagePart]bool{}
	for _, s := range services {
		for _, c := range s.Consumers {
			for _, b := range c.Dispatch.Branches {
				b.When.Tests(func(test facts.Condition) { tested[partOf(test.Subject.Field, test.Subject.Path)] = true })
			}
		}
	}
	return tested
}

// maxVariants bounds those of one publish. A field that would pass it is left unseen, which makes no gap.
const maxVariants = 256

// withTestedFields gives a publish once for each way of filling those of its fields that some consumer selects on.
func (g *Graph) withTestedFields(p facts.Publish) []facts.Publish {
	all := []facts.Publish{p}
	for fields := p.Fields; len(fields) > 0; {
		part, n := partOf(fields[0].Field, fields[0].Path), 1
		for n < len(fields) && partOf(fields[n].Field, fields[n].Path) == part {
			n++
		}
		if g.tested[part] && len(all)*n <= maxVariants {
			var more []facts.Publish
			for _, variant := range all {
				for _, value := range fields[:n] {
					more = append(more, variant)
					more[len(more)-1].Carries = append(slices.Clip(variant.Carries), value)
				}
			}
			all = more
		}
		fields = fields[n:]
	}
	return all
}

func (g *Graph) publishesOf(s facts.Service) (publishes []facts.Publish) {
	for _, p := range s.Publishes {
		publishes = append(publishes, g.withTestedFields(p)...)
	}
	return append(publishes, g.declaredPublishes(s)...)
}
