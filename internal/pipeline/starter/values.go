package starter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// wantedValue is a run-time name whose value would make the result surer.
type wantedValue struct {
	name     string
	services []string
	// deliveries counts those that are unknown or conditional for want of it, and calls the client calls with a name that is not known at all.
	deliveries, calls int
}

// values asks for the names that would settle the most, and reports whether it wrote a services: block for them.
func (s *starter) values(c *catalog.Catalog) (hasServices bool) {
	const shown = 8
	wanted := wantedValues(c)
	wanted = wanted[:min(len(wanted), shown)]
	if len(wanted) > 0 {
		s.line("\n# These names are known only at run time. Give their values; the first of each list settles the most.")
	}
	var shared []*wantedValue
	var services []string
	ownOf := map[string][]*wantedValue{}
	for _, w := range wanted {
		// A name of which all else is unknown, such as Queue, may well mean something else in each service.
		if len(w.services) > 1 && w.calls == 0 {
			shared = append(shared, w)
			continue
		}
		for _, service := range w.services[:min(len(w.services), shown)] {
			if ownOf[service] = append(ownOf[service], w); len(ownOf[service]) == 1 {
				services = append(services, service)
			}
		}
	}
	s.valueLines("# ", shared)
	if services != nil {
		s.line("# services:")
	}
	for _, service := range services {
		s.line("#   %q:", service)
		s.valueLines("#     ", ownOf[service])
	}
	return services != nil
}

func (s *starter) valueLines(indent string, wanted []*wantedValue) {
	if len(wanted) > 0 {
		s.line("%svalues:", indent)
	}
	for _, w := range wanted {
		var gains []string
		if w.deliveries > 0 {
			gains = append(gains, prose.Count(w.deliveries, "delivery"))
		}
		if w.calls > 0 {
			gains = append(gains, prose.Count(w.calls, "unresolved name"))
		}
		s.line("%s  %q: VALUE  # %s", indent, w.name, strings.Join(gains, ", "))
	}
}

// wantedValues gives them with the most useful first.
func wantedValues(c *catalog.Catalog) []*wantedValue {
	byName := map[string]*wantedValue{}
	want := func(name string, services ...string) *wantedValue {
		w := cmp.Or(byName[name], &wantedValue{name: name})
		byName[name], w.services = w, slices.Compact(slices.Sorted(slices.Values(append(w.services, services...))))
		return w
	}
	for _, u := range c.Unresolved {
		if u.Value != "" && !u.FromMessage && u.Part != "library" {
			want(u.Value, u.Service).calls++
		}
	}
	for _, e := range c.Events {
		for _, d := range e.Deliveries {
			if d.Presumed || d.Verdict != facts.Unknown && !d.Conditional {
				continue
			}
			for _, name := range holesOf(e.Key) {
				want(name, append(e.PublisherNames(), d.Service)...).deliveries++
			}
			for _, name := range holesOf(d.Queue + " " + e.Exchange) {
				if byName[name] != nil {
					byName[name].deliveries++
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *wantedValue) int {
		return cmp.Or(cmp.Compare(b.deliveries, a.deliveries), cmp.Compare(b.calls, a.calls), cmp.Compare(a.name, b.name))
	})
}

func holesOf(name string) (holes []string) {
	for _, part := range facts.Written(name).Parts() {
		if part.Hole && !slices.Contains(holes, part.Text) {
			holes = append(holes, part.Text)
		}
	}
	return holes
}
