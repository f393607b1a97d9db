package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// withoutLoneDefaults makes one event of a key whose setting has a default in some services and none in others:
//
//	event.{OrgName}.sim.added    event.acme.sim.added, by the default of OrgName
//
// A deployment gives them all one value, so the template is what they have in common. The facts are not changed in place.
func withoutLoneDefaults(services []facts.Service) []facts.Service {
	open := map[string][]opening{}
	for _, s := range services {
		eachKey(&s, func(key *facts.Name, _ []string) {
			if parts := key.Parts(); len(parts) > 2 && parts[1].Hole && strings.HasSuffix(parts[0].Text, ".") && strings.HasPrefix(parts[2].Text, ".") {
				setting := plainSetting(parts[1].Text)
				open[setting] = union(open[setting], []opening{{parts[0].Text, "{" + parts[1].Text + "}"}})
			}
		})
	}
	services = slices.Clone(services)
	for i := range services {
		generalize(&services[i], open)
	}
	return services
}

// opening is the fixed start of a template, and the hole that follows it.
type opening struct{ start, hole string }

// plainSetting gives ORG_NAME, org-name and config.OrgName one spelling.
func plainSetting(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name[strings.LastIndex(name, ".")+1:]))
}

func eachKey(s *facts.Service, visit func(key *facts.Name, defaults []string)) {
	for i := range s.Publishes {
		visit(&s.Publishes[i].Key, s.Publishes[i].Defaults)
	}
	for i := range s.Bindings {
		visit(&s.Bindings[i].Key, s.Bindings[i].Defaults)
	}
}

// generalize puts the hole back in the keys of a service that rest on its default, and in the tests of those keys.
func generalize(s *facts.Service, open map[string][]opening) {
	general := map[string]string{}
	eachKey(s, func(key *facts.Name, defaults []string) {
		for _, setting := range defaults {
			for _, o := range open[plainSetting(setting)] {
				rest, starts := strings.CutPrefix(key.Text, o.start)
				if word, _, more := strings.Cut(rest, "."); starts && more && !strings.Contains(word, "{") {
					general[o.start+word+"."] = o.start + o.hole + "."
				}
			}
		}
	})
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
