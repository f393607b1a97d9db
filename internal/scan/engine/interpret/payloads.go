package interpret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// kinds gives the JSON kind and format of the types that the languages and their usual libraries have.
var kinds = func() map[string]facts.Element {
	all := map[string]facts.Element{}
	for names, element := range map[string]facts.Element{
		"string String char Character CharSequence URI URL Ulid LocalDate LocalTime":                      {Kind: "string"},
		"int long short byte Integer Long Short Byte BigInteger":                                          {Kind: "integer"},
		"float double Float Double BigDecimal":                                                            {Kind: "number"},
		"bool boolean Boolean":                                                                            {Kind: "boolean"},
		"UUID Uuid UuidV4 UuidV7 UuidInterface":                                                           {Kind: "string", Format: "uuid"},
		"DateTime DateTimeImmutable DateTimeInterface Instant OffsetDateTime ZonedDateTime LocalDateTime": {Kind: "string", Format: "date-time"},
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = element
		}
	}
	return all
}()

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
		if f.Annotation("JsonIgnore", "Ignore", "Transient") != nil {
			continue
		}
		element, ref := m.shape(f.Type, 0)
		if f.Annotation(converting...) != nil && element.Kind != "string" {
			element, ref = facts.Element{Kind: "any"}, ""
		}
		t.Fields = append(t.Fields, facts.TypeField{
			Name: f.Name, JSON: m.wireName(f), Type: spell(f.Type), Kind: element.Kind, Format: element.Format, Element: element.Element, Ref: ref,
			Doc: withoutTags(f.Doc), Nullable: f.Type.Nullable || f.Annotation("Nullable") != nil, Optional: f.Promoted && f.Value != nil,
		})
	}
	m.Types[id] = t
	return id
}

func (m *Machine) encodesItself(class *ir.Class) bool {
	return class == nil || m.Inherits(class, "JsonSerializable") || m.Method(class, "__serialize") != nil || class.Annotation("JsonSerialize") != nil
}

func (m *Machine) shape(t ir.Type, depth int) (element facts.Element, ref string) {
	class := m.ClassOf(t)
	switch name := t.Short(); {
	case class != nil && class.Kind == ir.Enum:
		if slices.ContainsFunc(class.Fields, func(f *ir.Field) bool { return f.Case && f.Value != nil && f.Value.Op == ir.Number }) {
			return facts.Element{Kind: "integer"}, ""
		}
		return facts.Element{Kind: "string"}, ""
	case class != nil && class.Instantiable() && m.standsForValue(class):
		return facts.Element{Kind: "any"}, m.describe(class)
	case class != nil && class.Instantiable():
		return facts.Element{Kind: "object"}, m.describe(class)
	case class != nil || depth > 4:
	case kinds[name].Kind != "":
		return kinds[name], ""
	case name == "Optional":
		return m.shape(t.Element(), depth+1)
	case name == "array" && t.Element().Name == "byte":
		return facts.Element{Kind: "string", Format: "byte"}, ""
	case collectionType.MatchString(name) && (m.Language == ir.Java || len(t.Args) > 0): // a bare PHP array may be a list or a map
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

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	typeTag   = regexp.MustCompile(`@var\s+\S+(, \S+)?\s*(\$\w+\s*)?`)
)

func withoutTags(doc string) string { return strings.TrimSpace(typeTag.ReplaceAllString(doc, "")) }

func (m *Machine) wireName(f *ir.Field) string {
	if name, ok := Fixed(m.Evaluate(f.Class, f.Annotation("JsonProperty", "SerializedName").Arg(0, "value", "serializedName"))); ok && name != "" {
		return name
	}
	if strategy, _ := Fixed(m.Evaluate(f.Class, f.Class.Annotation("JsonNaming").Arg(0, "value"))); strings.Contains(strategy, "SnakeCase") {
		return strings.ToLower(wordStart.ReplaceAllString(f.Name, "${1}_$2"))
	}
	return f.Name
}
