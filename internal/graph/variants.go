package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// A variant is what travels with a key at one publish site: a type, headers and fields. Each is judged on its own.

type variant struct {
	carries []facts.Carried
	// headers is nil where they are not in sight.
	headers *facts.Headers
	// sent holds the publishes that send it.
	sent []publish
	// seen is set where none is in sight, but traffic shows that one exists.
	seen bool
}

// message gives what routing needs of a variant of an event.
func (v variant) message(e *event) routing.Message {
	m := routing.Message{Exchange: topology.Ref{Vhost: e.Vhost, Name: e.Exchange}, Key: e.key, AnyKey: e.AnyKey, PartialHeaders: v.headers == nil ||
		!v.headers.All}
	set := func(name string, value any) {
		if m.Headers == nil {
			m.Headers = map[string]any{}
		}
		m.Headers[name] = value
	}
	for i := 0; v.headers != nil && i < len(v.headers.Names); i++ {
		set(v.headers.Names[i], routing.RunTimeValue{})
	}
	for _, c := range v.carries {
		if c.Field == facts.FieldHeader && m.Headers[c.Path] == nil {
			set(c.Path, routing.Untyped(c.Value))
		} else if c.Field == facts.FieldHeader {
			set(c.Path, c.Value)
		}
	}
	if v.headers != nil {
		for name, value := range v.headers.Typed {
			set(name, value)
		}
		var keys []any
		for _, key := range v.headers.Keys {
			keys = append(keys, key)
		}
		if keys != nil {
			set("CC", keys)
		}
	}
	return m
}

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
		if !g.sharedFolders[path.Dir(p.At.File)] {
			p.From = facts.Position{}
		}
		publishes = append(publishes, g.withTestedFields(p)...)
	}
	return append(publishes, g.declaredPublishes(s)...)
}

// sharedFolders gives those in which the publishes of several services are fixed. A scanner sees one service, and can only suspect that.
func sharedFolders(services []facts.Service) map[string]bool {
	user, shared := map[string]string{}, map[string]bool{}
	for _, s := range services {
		for _, p := range s.Publishes {
			places := []facts.Position{p.At}
			for _, step := range p.Trace {
				places = append(places, step.At)
			}
			for _, at := range places {
				folder := path.Dir(at.File)
				user[folder] = cmp.Or(user[folder], s.Name)
				shared[folder] = shared[folder] || user[folder] != s.Name
			}
		}
	}
	return shared
}
