package interpret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// schemas describes the classes of payloads, from their declarations alone.
type schemas struct {
	program *ir.Program
	form    WireForm
	// found and renames are the machine's Findings and Renames, which change as it runs.
	found   *Findings
	renames *bool
}

// typeID tells apart the classes of one name that two applications may have.
func (s schemas) typeID(class *ir.Class) string {
	return s.found.Modules[class.File] + "/" + strings.ReplaceAll(class.Name, `\`, ".")
}

// describe adds a class to the payload types, and gives its ID.
func (s schemas) describe(class *ir.Class) string {
	id := s.typeID(class)
	if _, known := s.found.Types[id]; known {
		return id
	}
	t := facts.Type{ID: id, Name: ir.ShortName(class.Name), Doc: class.Doc, At: class.At, Fields: []facts.TypeField{}, Open: s.hidesFields(class)}
	s.found.Types[id] = t // a type may hold itself
	for _, f := range slices.Concat(s.program.InstanceFields(class), s.form.ComputedFields(class)) {
		if s.form.Omits(f) {
			continue
		}
		element, ref := s.shape(f.Type, 0)
		if s.form.Converts(f) && element.Kind != "string" {
			element, ref = facts.Element{Kind: "any"}, ""
		}
		t.Fields = append(t.Fields, facts.TypeField{
			Name: f.Name, JSON: s.form.WireName(f), Type: spell(f.Type), Kind: element.Kind, Format: element.Format, Element: element.Element, Ref: ref,
			Doc: withoutTags(f.Doc), Nullable: f.Type.Nullable || f.Annotation("Nullable") != nil, Optional: f.Optional || f.Promoted && f.Value != nil,
		})
	}
	s.found.Types[id] = t
	return id
}

func (s schemas) shape(t ir.Type, depth int) (element facts.Element, ref string) {
	class := s.program.ClassOf(t)
	switch scalar := s.form.Scalar(t); {
	case class != nil && class.Kind == ir.Enum:
		if slices.ContainsFunc(class.Fields, func(f *ir.Field) bool {
			return f.Static && f.Value != nil && f.Value.Op == ir.Number && (f.Case || s.program.Language.Dynamic)
		}) {
			return facts.Element{Kind: "integer"}, ""
		}
		return facts.Element{Kind: "string"}, ""
	case class != nil && class.Instantiable() && s.form.StandsForValue(class):
		return facts.Element{Kind: "any"}, s.describe(class)
	case class != nil && class.Instantiable():
		return facts.Element{Kind: "object"}, s.describe(class)
	case class != nil || depth > 4:
	case scalar.Kind != "":
		return scalar, ""
	case s.form.IsOptional(t):
		return s.shape(t.Element(), depth+1)
	case s.form.IsCollection(t):
		inner, ref := s.shape(t.Element(), depth+1)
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
func (s schemas) hidesFields(class *ir.Class) bool {
	extendsUnread := func(above *ir.Class) bool {
		return above.Parent.Name != "" && s.program.ClassOf(above.Parent) == nil && !lexicon.EmptyBase.Has(above.Parent.Short())
	}
	return *s.renames || s.form.EncodesItself(class) || len(s.program.Subtypes(class.Name)) > 1 ||
		slices.ContainsFunc(s.program.Lineage(class), extendsUnread) || s.form.Reshapes(class)
}
