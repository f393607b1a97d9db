// Package wire compares payload types as a decoder sees them: by the names of their fields in JSON, and by their numbers in protobuf.
package wire

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Reading is a type that a handler decodes, and the type that was sent in its place.
type Reading struct{ Decoded, Sent catalog.Type }

// Readings pairs each decoded type with the sent type that is most like it, so that an
// envelope meets an envelope and what it wraps meets what was wrapped. A handler may try
// several types in turn, so one that is left over says nothing.
func Readings(types map[string]catalog.Type, decodes, payloads []string) (pairs []Reading) {
	decoded, sent := Structs(types, decodes), Structs(types, payloads)
	lone := len(decoded) == 1 && len(sent) == 1
	for len(decoded) > 0 && len(sent) > 0 {
		bestDecoded, bestSent, best := 0, 0, 0.0
		for i, d := range decoded {
			for j, p := range sent {
				if score := Likeness(d, p); score > best {
					bestDecoded, bestSent, best = i, j, score
				}
			}
		}
		if best == 0 && !lone {
			break
		}
		pairs = append(pairs, Reading{decoded[bestDecoded], sent[bestSent]})
		decoded, sent = slices.Delete(decoded, bestDecoded, bestDecoded+1), slices.Delete(sent, bestSent, bestSent+1)
	}
	return pairs
}

// Structs gives those of the types with these IDs whose fields are known.
func Structs(types map[string]catalog.Type, ids []string) (found []catalog.Type) {
	for _, id := range ids {
		if t := types[id]; len(t.Fields) > 0 {
			found = append(found, t)
		}
	}
	return found
}

// Likeness is the share of two types' names of fields that they have in common; above 1 for the same type.
func Likeness(a, b catalog.Type) float64 {
	if a.ID == b.ID {
		return 2
	}
	common := 0
	for _, f := range a.Fields {
		if _, ok := Counterpart(b, facts.TypeField{JSON: f.JSON}); ok {
			common++
		}
	}
	return float64(common) / float64(len(a.Fields)+len(b.Fields)-common)
}

// Counterpart gives the field of a type that is the same on the wire as another type's.
func Counterpart(t catalog.Type, field facts.TypeField) (facts.TypeField, bool) {
	if i := slices.IndexFunc(t.Fields, func(f facts.TypeField) bool { return Same(f, field) }); i >= 0 {
		return t.Fields[i], true
	}
	return facts.TypeField{}, false
}

// Same matches a name in any letter case, as encoding/json does.
func Same(a, b facts.TypeField) bool {
	if a.Number != 0 && b.Number != 0 {
		return a.Number == b.Number
	}
	return strings.EqualFold(a.JSON, b.JSON)
}

// IsProtobuf reports whether a type's fields have numbers.
func IsProtobuf(t catalog.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f facts.TypeField) bool { return f.Number != 0 })
}

// Decodes reports whether what one field sends can be read as another. A number in JSON may well be whole.
func Decodes(sent, wanted facts.TypeField) bool {
	if sent.Kind == "any" || wanted.Kind == "any" {
		return true
	}
	if sent.Number != 0 && wanted.Number != 0 {
		return protobufEncoding(sent) == protobufEncoding(wanted)
	}
	if sent.Element != nil && wanted.Element != nil && sent.Kind == wanted.Kind {
		return Decodes(elementOf(sent), elementOf(wanted))
	}
	numeric := func(kind string) bool { return kind == "integer" || kind == "number" }
	return sent.Kind == wanted.Kind || numeric(sent.Kind) && numeric(wanted.Kind)
}

func elementOf(f facts.TypeField) facts.TypeField {
	return facts.TypeField{Kind: f.Element.Kind, Element: f.Element.Element}
}

// protobufEncoding is the wire type, except that text and messages are told apart: one does not parse as the other.
func protobufEncoding(f facts.TypeField) string {
	switch f.Kind {
	case "boolean":
		return "integer"
	case "number":
		return strings.TrimPrefix(f.Type, "*")
	}
	return f.Kind
}

// OtherMessage reports whether two protobuf types are different messages, and not two copies of one.
func OtherMessage(r Reading) bool {
	name := func(t catalog.Type) string { return t.Name[strings.LastIndex(t.Name, ".")+1:] }
	return IsProtobuf(r.Decoded) && IsProtobuf(r.Sent) && name(r.Decoded) != name(r.Sent)
}
