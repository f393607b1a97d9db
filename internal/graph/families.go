package graph

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// family is the constants of one file whose keys start with one word, such as order.placed and order.paid.
type family struct{ file, word string }

func familyOf(c facts.Constant) family {
	word, _, _ := strings.Cut(c.Value, ".")
	return family{c.At.File, word}
}

// families holds the exchange of each published event of each family.
type families map[family][]topology.Ref

func familiesOf(constants []facts.Constant, byKey map[string][]*event) families {
	all := families{}
	for _, c := range constants {
		for _, e := range byKey[c.Value] {
			if len(e.Publishers) > 0 && !e.Unplaced && !e.Assumed && !e.failed {
				all[familyOf(c)] = append(all[familyOf(c)], topology.Ref{Vhost: e.Vhost, Name: e.Exchange})
			}
		}
	}
	return all
}

// exchangeOf gives the exchange of a constant that nothing publishes yet, if several of its family are published and all to that one.
func (all families) exchangeOf(c facts.Constant) (exchange topology.Ref, sure bool) {
	siblings := all[familyOf(c)]
	if len(siblings) < 2 || len(union(nil, siblings)) > 1 {
		return exchange, false
	}
	return siblings[0], siblings[0].Name != ""
}
