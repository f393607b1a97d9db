package payload

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// maxValues is about the most values that an example holds. Structs that nest by value can
// multiply without end, so one that would need more is not required, and the example leaves it out.
const maxValues = 300

// model holds what the schema and the example must agree on.
type model struct {
	types   map[string]catalog.Type
	objects map[string]*object
}

type object struct {
	fields []field
	// least counts the values in the smallest message.
	least int
}

type field struct {
	facts.TypeField
	required bool
}

func newModel(types map[string]catalog.Type) *model { return &model{types, map[string]*object{}} }

func (m *model) object(id string) *object {
	if o := m.objects[id]; o != nil {
		return o
	}
	t, o := m.types[id], &object{least: maxValues + 1} // so a type cannot require itself
	m.objects[id] = o
	least, seen := 1, map[string]bool{}
	for _, f := range t.Fields {
		if f.JSON = cmp.Or(f.JSON, f.Name); seen[f.JSON] {
			continue
		}
		seen[f.JSON] = true
		// A type that encodes itself need not write its fields.
		required, size := !f.Optional && (!t.Open || f.Kind != "any"), 1
		if required && m.isStruct(shapeOf(f), f.Ref) {
			size = m.object(f.Ref).least
			required = least+size <= maxValues
		}
		if o.fields = append(o.fields, field{f, required}); required {
			least += size
		}
	}
	o.least = least
	return o
}

func (m *model) isStruct(shape facts.Element, ref string) bool {
	_, known := m.types[ref]
	return known && shape.Kind == "object" && shape.Element == nil
}

func shapeOf(f facts.TypeField) facts.Element {
	return facts.Element{Kind: f.Kind, Format: f.Format, Element: f.Element}
}
