package interpret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// typeID tells apart the classes of one name that two applications may have.
func (m *Machine) typeID(class *ir.Class) string {
	return m.Modules[class.File] + "/" + strings.ReplaceAll(class.Name, `\`, ".")
}

// describe adds a class to the payload types, and gives its ID.
func (m *Machine) describe(class *ir.Class) string {
	id := m.typeID(class)
	if _, known := m.Types[id]; known {
		return id
	}
	t := facts.Type{ID: id, Name: ir.ShortName(class.Name), Doc: class.Doc, At: class.At, Fields: []facts.TypeField{}, Open: m.hidesFields(class)}
	m.Types[id] = t // a type may hold itself
	for _, f := range m.InstanceFields(class) {
		if m.language.Omits(f) {
			continue
		}
		element, ref := m.shape(f.Type, 0)
		if m.language.Converts(f) && element.Kind != "string" {
			element, ref = facts.Element{Kind: "any"}, ""
		}
		t.Fields = append(t.Fields, facts.TypeField{
			Name: f.Name, JSON: m.language.WireName(f), Type: spell(f.Type), Kind: element.Kind, Format: element.Format, Element: element.Element, Ref: ref,
			Doc: withoutTags(f.Doc), Nullable: f.Type.Nullable || f.Annotation("Nullable") != nil, Optional: f.Promoted && f.Value != nil,
		})
	}
	m.Types[id] = t
	return id
}

func (m *Machine) shape(t ir.Type, depth int) (element facts.Element, ref string) {
	class := m.ClassOf(t)
	switch scalar := m.language.Scalar(t); {
	case class != nil && class.Kind == ir.Enum:
		if slices.ContainsFunc(class.Fields, func(f *ir.Field) bool { return f.Case && f.Value != nil && f.Value.Op == ir.Number }) {
			return facts.Element{Kind: "integer"}, ""
		}
		return facts.Element{Kind: "string"}, ""
	case class != nil && class.Instantiable() && m.language.StandsForValue(class):
		return facts.Element{Kind: "any"}, m.describe(class)
	case class != nil && class.Instantiable():
		return facts.Element{Kind: "object"}, m.describe(class)
	case class != nil || depth > 4:
	case scalar.Kind != "":
		return scalar, ""
	case m.language.IsOptional(t):
		return m.shape(t.Element(), depth+1)
	case m.language.IsCollection(t):
		inner, ref := m.shape(t.Element(), depth+1)
		if len(t.Args) == 2 {
			return facts.Element{Kind: "object", Element: &inner}, ref
		}
		return facts.Element{Kind: "array", Element: &inner}, ref
	}
	return facts.Element{Kind: "any"}, ""
}

func spell(t ir.Type) string {
	var parts []string
	for _, member := range slices.Concat(t.Union, t.Args) {
		parts = append(parts, spell(member))
	}
	switch {
	case t.Union != nil:
		return strings.Join(parts, "|")
	case t.Name == "array" && len(parts) == 1:
		return parts[0] + "[]"
	case parts != nil:
		return t.Short() + "<" + strings.Join(parts, ", ") + ">"
	case t.Nullable:
		return "?" + t.Short()
	case t.Name == "":
		return "mixed"
	}
	return t.Short()
}

var typeTag = regexp.MustCompile(`@var\s+\S+(, \S+)?\s*(\$\w+\s*)?`)

func withoutTags(doc string) string { return strings.TrimSpace(typeTag.ReplaceAllString(doc, "")) }

// hidesFields reports whether an object may have fields on the wire that its class does not list.
func (m *Machine) hidesFields(class *ir.Class) bool {
	extendsUnread := func(above *ir.Class) bool { return above.Parent.Name != "" && m.ClassOf(above.Parent) == nil }
	return m.Renames || m.language.EncodesItself(class) || len(m.Subtypes(class.Name)) > 1 ||
		slices.ContainsFunc(m.Lineage(class), extendsUnread) || m.language.Reshapes(class)
}
