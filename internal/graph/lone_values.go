package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// withoutLoneValues makes one event of a key whose setting has a value in some services and none in others:
//
//	event.{OrgName}.sim.added    event.acme.sim.added, by the default of OrgName
//
// A deployment gives them all one value, so the template is what they have in common. Where two services
// are seen to have different values, the keys stay apart. The facts are not changed in place.
func withoutLoneValues(services []facts.Service) []facts.Service {
	open := openings(services)
	values := map[opening][]string{}
	for _, s := range services {
		for o, words := range valuesOf(s, open) {
			values[o] = union(values[o], words)
		}
	}
	services = slices.Clone(services)
	for i, s := range services {
		general := map[string]string{}
		for o, words := range valuesOf(s, open) {
			if len(values[o]) == 1 {
				general[o.start+words[0]+"."] = o.start + o.hole + "."
			}
		}
		generalize(&services[i], general)
	}
	return services
}

// opening is the fixed start of a template, and the hole that follows it as a whole word.
type opening struct{ start, hole string }

// openings gives those of all keys, by the setting that their hole is named after. The first spelling of a hole stands for the others.
func openings(services []facts.Service) map[string][]opening {
	open := map[string][]opening{}
	for _, s := range services {
		eachKey(&s, func(key *facts.Name, _ []string) {
			parts := key.Parts()
			if len(parts) < 3 || !parts[1].Hole || !strings.HasSuffix(parts[0].Text, ".") || !strings.HasPrefix(parts[2].Text, ".") {
				return
			}
			setting := plainSetting(parts[1].Text)
			if !slices.ContainsFunc(open[setting], func(o opening) bool { return o.start == parts[0].Text }) {
				open[setting] = append(open[setting], opening{parts[0].Text, "{" + parts[1].Text + "}"})
			}
		})
	}
	return open
}

// valuesOf gives the words that a service's settings put where others have a hole.
func valuesOf(s facts.Service, open map[string][]opening) map[opening][]string {
	values := map[opening][]string{}
	eachKey(&s, func(key *facts.Name, settings []string) {
		for _, setting := range settings {
			for _, o := range open[plainSetting(setting)] {
				rest, starts := strings.CutPrefix(key.Text, o.start)
				if word, _, more := strings.Cut(rest, "."); starts && more && !strings.ContainsAny(word, "{*#") {
					values[o] = union(values[o], []string{word})
				}
			}
		}
	})
	return values
}

// plainSetting gives ORG_NAME, org-name and config.OrgName one spelling.
func plainSetting(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name[strings.LastIndex(name, ".")+1:]))
}

func eachKey(s *facts.Service, visit func(key *facts.Name, settings []string)) {
	for i := range s.Publishes {
		visit(&s.Publishes[i].Key, s.Publishes[i].Settings)
	}
	for i := range s.Bindings {
		visit(&s.Bindings[i].Key, s.Bindings[i].Settings)
	}
}

// generalize replaces the starts of a service's keys, also in the tests of those keys.
func generalize(s *facts.Service, general map[string]string) {
	if len(general) == 0 {
		return
	}
	starts := slices.Sorted(maps.Keys(general))
	rewrite := func(key *facts.Name, _ []string) {
		for _, start := range starts {
			if rest, found := strings.CutPrefix(key.Text, start); found {
				*key = facts.Name{Text: general[start] + rest, Template: true}
			}
		}
	}
	s.Publishes, s.Bindings, s.Consumers = slices.Clone(s.Publishes), slices.Clone(s.Bindings), slices.Clone(s.Consumers)
	eachKey(s, rewrite)
	for i := range s.Consumers {
		d := &s.Consumers[i].Dispatch
		d.Branches = slices.Clone(d.Branches)
		for j := range d.Branches {
			d.Branches[j].When = withKeys(d.Branches[j].When, rewrite)
		}
	}
}

func withKeys(c facts.Condition, rewrite func(*facts.Name, []string)) facts.Condition {
	c.Of, c.Values = slices.Clone(c.Of), slices.Clone(c.Values)
	for i := range c.Of {
		c.Of[i] = withKeys(c.Of[i], rewrite)
	}
	for i := 0; i < len(c.Values) && c.Subject.Field == facts.FieldKey && c.Op == facts.OpEquals; i++ {
		rewrite(&c.Values[i], nil)
	}
	return c
}
