package payload

import (
	"bytes"
	"encoding/json"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Example makes up an indented message that fits the type's Schema.
func Example(types map[string]catalog.Type, id string) json.RawMessage {
	e := exampler{model: newModel(types), within: map[string]bool{}}
	e.spare = maxValues - e.object(id).least
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(e.fields(id))
	return bytes.TrimSpace(text.Bytes())
}

type exampler struct {
	*model
	within map[string]bool
	// spare is how many more values may be spent on what the schema does not require.
	spare int
}

func (e *exampler) fields(id string) Members[any] {
	e.within[id] = true
	defer delete(e.within, id)
	members := Members[any]{}
	for _, f := range e.object(id).fields {
		if shape := shapeOf(f.TypeField); f.required || e.affords(shape, f.Ref) {
			members = append(members, Member[any]{f.JSON, e.value(shape, f.TypeField)})
		}
	}
	return members
}

// affords pays for a value that could be left out, unless it would repeat an enclosing type.
func (e *exampler) affords(shape facts.Element, ref string) bool {
	cost := 1
	if e.isStruct(shape, ref) {
		if cost = e.object(ref).least; e.within[ref] {
			return false
		}
	}
	if cost > e.spare {
		return false
	}
	e.spare -= cost
	return true
}

func (e *exampler) value(shape facts.Element, f facts.TypeField) any {
	filled := shape.Element != nil && e.affords(*shape.Element, f.Ref)
	switch {
	case shape.Kind == "array" && filled:
		return []any{e.value(*shape.Element, f)}
	case shape.Kind == "array":
		return []any{}
	case filled:
		return Members[any]{{sampleKey(f), e.value(*shape.Element, f)}}
	case e.isStruct(shape, f.Ref):
		return e.fields(f.Ref)
	}
	return sample(shape, f)
}
