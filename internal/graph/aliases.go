package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// describe takes the event's constant and its description from the first constant that has one.
func (e *event) describe(c *facts.Constant) {
	if c == nil {
		return
	}
	doc := c.Doc
	if groupHeading.MatchString(doc) && !strings.Contains(doc, c.Name) && catalog.Deprecation(doc) == "" {
		doc = ""
	}
	if e.Aliases = union(e.Aliases, []catalog.Constant{*constant(c)}); e.Constant == nil || e.Doc == "" && doc != "" {
		e.Constant, e.Doc = constant(c), doc
	}
}

// groupHeading matches a comment that is about all the constants below it: "Trip events (trip.event.*)", or "--- Orders ---".
var groupHeading = regexp.MustCompile(`(?i)^(?:[-=#*/~]{2,}.*|(?:[\w/-]+ ){0,3}` +
	`(?:events|commands|keys|types|topics|routes|messages|constants|notifications|requests|names)(?: ?[(:].*| (?:for|of|from|about) .*|\.)?)$`)

func constant(c *facts.Constant) *catalog.Constant {
	if c == nil {
		return nil
	}
	return &catalog.Constant{Name: c.Name, At: catalog.At(c.At)}
}

// describeAliases gives each event and type the constants that its publishes and bindings have used for it.
func (g *Graph) describeAliases() {
	byShape := map[string][]catalog.Constant{}
	for _, s := range g.facts.Services {
		for _, b := range s.Bindings {
			byShape[b.Key.Shape()] = union(byShape[b.Key.Shape()], aliasesFor(b.Key.Text, b.Aliases))
		}
	}
	for _, e := range g.sortedEvents() {
		ofType := map[string][]catalog.Constant{}
		for _, v := range e.variants {
			for _, p := range v.sent {
				e.Aliases = union(e.Aliases, aliasesFor(p.Key.Text, p.Aliases))
				if name := e.typeOf(v); name != "" {
					ofType[name] = union(ofType[name], aliasesFor(name, p.Aliases))
				}
			}
		}
		for i, t := range e.Types {
			e.Types[i].Aliases = sortedConstants(ofType[t.Name])
		}
		isMain := func(c catalog.Constant) bool { return e.Constant != nil && c == *e.Constant }
		e.Aliases = sortedConstants(slices.DeleteFunc(union(e.Aliases, byShape[e.key.Shape()]), isMain))
	}
}

func aliasesFor(value string, all []facts.Constant) (aliases []catalog.Constant) {
	for _, c := range all {
		if c.Value == value {
			aliases = append(aliases, *constant(&c))
		}
	}
	return aliases
}

func sortedConstants(all []catalog.Constant) []catalog.Constant {
	return slices.SortedFunc(slices.Values(all), func(a, b catalog.Constant) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.At.Compare(b.At)) })
}
