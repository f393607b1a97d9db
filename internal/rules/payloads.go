package rules

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// reading is a type that a handler decodes, and the type that was sent in its place.
type reading struct{ decoded, sent catalog.Type }

// readings pairs each decoded type with the sent type that is most like it, so that an
// envelope meets an envelope and what it wraps meets what was wrapped. A handler may try
// several types in turn, so one that is left over says nothing.
func (s *system) readings(decodes, payloads []string) (pairs []reading) {
	decoded, sent := s.structs(decodes), s.structs(payloads)
	lone := len(decoded) == 1 && len(sent) == 1
	for len(decoded) > 0 && len(sent) > 0 {
		bestDecoded, bestSent, best := 0, 0, 0.0
		for i, d := range decoded {
			for j, p := range sent {
				if score := likeness(d, p); score > best {
					bestDecoded, bestSent, best = i, j, score
				}
			}
		}
		if best == 0 && !lone {
			break
		}
		pairs = append(pairs, reading{decoded[bestDecoded], sent[bestSent]})
		decoded, sent = slices.Delete(decoded, bestDecoded, bestDecoded+1), slices.Delete(sent, bestSent, bestSent+1)
	}
	return pairs
}

func (s *system) structs(ids []string) (types []catalog.Type) {
	for _, id := range ids {
		if t := s.Type[id]; len(t.Fields) > 0 {
			types = append(types, t)
		}
	}
	return types
}

// likeness is the share of two types' fields that they have in common; above 1 for the same type.
func likeness(a, b catalog.Type) float64 {
	if a.ID == b.ID {
		return 2
	}
	common := 0
	for _, f := range a.Fields {
		if _, ok := fieldOf(b, f.JSON); ok {
			common++
		}
	}
	return float64(common) / float64(len(a.Fields)+len(b.Fields)-common)
}

// fieldOf matches a name in any letter case, as encoding/json does.
func fieldOf(t catalog.Type, name string) (facts.TypeField, bool) {
	if i := slices.IndexFunc(t.Fields, func(f facts.TypeField) bool { return strings.EqualFold(f.JSON, name) }); i >= 0 {
		return t.Fields[i], true
	}
	return facts.TypeField{}, false
}

// processes reports whether the service surely gets the event and works on it.
func processes(d *catalog.Delivery) bool {
	return !d.Conditional && (d.Verdict == facts.Handled || d.Verdict == facts.CatchAll)
}
