package graph

import (
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

func (e *event) markEndOfLife(retired retirements) {
	if e.current {
		e.Deprecated = ""
	} else if !e.Contract {
		e.Deprecated = catalog.Deprecation(e.Doc)
	}
	if !e.AnyKey {
		e.Retired = retired.reasonFor(e.key)
	}
}

// retirements keeps plain keys apart from patterns, so that a long list costs little.
type retirements struct {
	byKey    map[string]string
	patterns []config.Retirement
}

func indexRetirements(all []config.Retirement) retirements {
	x := retirements{byKey: map[string]string{}}
	for _, r := range all {
		if x.byKey[r.Key] = r.Reason; facts.Literal(r.Key).IsPattern() {
			x.patterns = append(x.patterns, r)
		}
	}
	return x
}

func (x retirements) reasonFor(key facts.Name) string {
	reason := x.byKey[key.Text]
	for i := 0; reason == "" && i < len(x.patterns); i++ {
		if routing.MatchTopic(facts.Literal(x.patterns[i].Key), key) == routing.Yes {
			reason = x.patterns[i].Reason
		}
	}
	return reason
}

// IsRetired reports whether the configuration lists a key, which need no longer be an event's.
func (g *Graph) IsRetired(key facts.Name) bool { return g.retired.reasonFor(key) != "" }
