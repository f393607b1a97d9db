package routing

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// merger joins two declarations of one item.
type merger struct {
	*Network
	item          string
	first, second []topology.Origin
}

func (m merger) conflict(what string, first, second any) {
	// The code's declarations are judged by what the broker would do with them.
	if len(m.first) == 0 || len(m.second) == 0 || m.second[0].Source == topology.FromCode {
		return
	}
	c := Conflict{
		Message: fmt.Sprintf("the sources disagree on the %s of %s", what, m.item),
		Places: []facts.Step{
			describeOrigin(m.second[0], fmt.Sprint("has ", second)), describeOrigin(m.first[0], fmt.Sprint("has ", first, ", which is used")),
		},
	}
	if !slices.ContainsFunc(m.Conflicts[max(0, len(m.Conflicts)-maxRepeatsChecked):], func(known Conflict) bool { return reflect.DeepEqual(known, c) }) {
		m.Conflicts = append(m.Conflicts, c)
	}
}

const maxRepeatsChecked = 256

func describeOrigin(o topology.Origin, what string) facts.Step {
	if o.Source == topology.FromBroker {
		return facts.Step{What: "the broker " + what}
	}
	return facts.Step{At: o.At, What: "this " + what}
}

func (m merger) text(what string, known *string, added string) {
	if *known == "" {
		*known = added
	} else if added != "" && added != *known {
		m.conflict(what, *known, added)
	}
}

func (m merger) common(durable **bool, addedDurable *bool, arguments *facts.Arguments, added facts.Arguments) {
	if *durable == nil {
		*durable = addedDurable
	} else if addedDurable != nil && *addedDurable != **durable {
		m.conflict("durability", fmt.Sprint("durable=", **durable), fmt.Sprint("durable=", *addedDurable))
	}
	for _, name := range sortedKeys(added) {
		if *arguments == nil {
			*arguments = facts.Arguments{}
		}
		if known, ok := (*arguments)[name]; !ok {
			(*arguments)[name] = added[name]
		} else if !reflect.DeepEqual(known, added[name]) {
			m.conflict("argument "+name, known, added[name])
		}
	}
}
