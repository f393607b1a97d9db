// Package payload describes a payload type as a JSON Schema, and makes up a message that fits it.
//
// Where a bound is reached the schema says less; it never says what is false.
package payload

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// maxDefinitions bounds one schema. The types furthest from the root become plain objects.
const maxDefinitions = 200

// Schema describes the type with that ID, and under definitions those that it refers to.
// That of an unknown type allows anything.
func Schema(types map[string]catalog.Type, id string) *Node {
	names, taken, pending := map[string]string{}, map[string]bool{}, []string(nil)
	d := NewDescriber(types, func(to string) string {
		switch {
		case to == id:
			return "#"
		case names[to] != "":
		case len(names) == maxDefinitions:
			return ""
		default:
			names[to], pending = unique(definitionName(types[to]), taken), append(pending, to)
		}
		return "#/definitions/" + names[to]
	})
	root := d.Describe(id)
	root.Dialect = "http://json-schema.org/draft-07/schema#"
	for i := 0; i < len(pending); i++ { // describing one may add more
		root.Definitions = append(root.Definitions, Member[*Node]{names[pending[i]], d.Describe(pending[i])})
	}
	return root
}

var needsEscape = regexp.MustCompile(`[^\w.-]+`)

func definitionName(t catalog.Type) string {
	return cmp.Or(strings.Trim(needsEscape.ReplaceAllString(t.Name, "_"), "_"), "type")
}

func unique(base string, taken map[string]bool) string {
	name := base
	for n := 2; taken[name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

// Describer describes types one at a time, for a document that keeps them in a place of its own.
type Describer struct {
	*model
	refer func(id string) string
}

// NewDescriber takes the function that gives the $ref of a type, or "" to leave it undescribed.
func NewDescriber(types map[string]catalog.Type, refer func(id string) string) Describer {
	return Describer{newModel(types), refer}
}

// Describe gives the schema of one type.
func (d Describer) Describe(id string) *Node {
	t, known := d.types[id]
	n := &Node{Title: t.Name, Description: t.Doc}
	if !known || len(t.Fields) == 0 { // with no field in sight it may not be an object
		return n
	}
	n.Type = Kinds{"object"}
	for _, f := range d.object(id).fields {
		property := d.value(shapeOf(f.TypeField), f.Ref)
		switch {
		case !f.Nullable:
		case property.Ref != "":
			property = &Node{AnyOf: []*Node{property, {Type: Kinds{"null"}}}}
		case property.Type != nil:
			property.Type = append(property.Type, "null")
		}
		if property.Ref != "" && f.Doc != "" {
			property = &Node{AllOf: []*Node{property}}
		}
		property.Description = f.Doc
		if f.JSON == "$ref" { // parsers take a property of that name for a reference
			n.ByPattern = Members[*Node]{{`^\$ref$`, property}}
		} else {
			n.Properties = append(n.Properties, Member[*Node]{f.JSON, property})
		}
		if f.required {
			n.Required = append(n.Required, f.JSON)
		}
	}
	return n
}

func (d Describer) value(shape facts.Element, ref string) *Node {
	if !slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object"}, shape.Kind) {
		return &Node{}
	}
	n := &Node{Type: Kinds{shape.Kind}}
	switch {
	case shape.Format == "byte":
		n.Encoding = "base64"
	case shape.Element != nil && shape.Kind == "array":
		n.Items = d.value(*shape.Element, ref)
	case shape.Element != nil:
		n.Values = d.value(*shape.Element, ref)
	case d.isStruct(shape, ref):
		if to := d.refer(ref); to != "" {
			return &Node{Ref: to}
		}
	default:
		n.Format = shape.Format
	}
	return n
}
