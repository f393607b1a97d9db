package java

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// This file says how Jackson, Gson and Fastjson write an object.

var (
	// reshaping names the annotations by which a class or a field is written under names that its fields do not show.
	reshaping = []string{
		"JsonTypeInfo", "JsonUnwrapped", "JsonAnyGetter", "JsonAnySetter", "JsonAlias",
		"JsonAppend", "JsonRootName", "JSONField", "JSONType",
	}
	// converting names those that hand a value to other code.
	converting = []string{"JsonSerialize", "JsonDeserialize", "JsonAdapter"}
	naming     = []string{"JsonProperty", "JsonGetter", "JsonSetter", "SerializedName"}

	propertyMethod = regexp.MustCompile(`^(get|is|set)([A-Z])(.*)`)
	prefixedFlag   = regexp.MustCompile(`^is[A-Z]`)
	codecClass     = regexp.MustCompile(`^((Json|Std|Value)(Des|S)erializer|TypeAdapter)$`)
)

func (m *runtime) changesName(f *ir.Field) bool {
	// Jackson names a property after its getter and Gson after its field, and which of them writes a class is not known.
	return f.Annotation(reshaping...) != nil || isFlagWithPrefix(f) || hasLombokGetter(f) && !f.Static && propertyOf(lombokGetter(f)) != f.Name
}

func (m *runtime) hasOwnCodec(class *ir.Class) bool {
	if m.coded == nil {
		m.coded = map[*ir.Class]bool{}
		for _, c := range m.Classes {
			for _, super := range c.Supers {
				if codecClass.MatchString(super.Short()) {
					m.coded[m.ClassOf(super.Element())] = true
				}
			}
		}
	}
	return m.coded[class]
}

// StandsForValue reports whether an object may be written as something other than an object, as an ID's wrapper is.
func (m *runtime) StandsForValue(class *ir.Class) bool {
	return m.EncodesItself(class) || m.hasOwnCodec(class) || class.Annotation(converting...) != nil ||
		slices.ContainsFunc(m.InstanceFields(class), func(f *ir.Field) bool { return f.Annotation("JsonValue") != nil }) ||
		slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool {
			return slices.ContainsFunc(above.Methods, func(method *ir.Method) bool {
				return method.Annotation("JsonValue") != nil ||
					method.Annotation("JsonCreator") != nil && len(method.Params) == 1 && len(method.Params[0].Annotations) == 0
			})
		})
}

func (m *runtime) Converts(f *ir.Field) bool { return f.Annotation(converting...) != nil }

func (m *runtime) EncodesItself(class *ir.Class) bool {
	return m.Inherits(class, "JsonSerializable") || class.Annotation("JsonSerialize") != nil
}

func (m *runtime) RespellsCase(f *ir.Field) bool {
	return f.Annotation("JsonProperty", "SerializedName") != nil ||
		slices.ContainsFunc(f.Class.Methods, func(method *ir.Method) bool { return method.Annotation("JsonValue", "JsonCreator") != nil }) ||
		slices.ContainsFunc(f.Class.Fields, func(field *ir.Field) bool { return field.Annotation("JsonValue") != nil })
}

func (m *runtime) Reshapes(class *ir.Class) bool {
	return m.hasOwnCodec(class) || slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool {
		strategy, _ := interpret.Fixed(m.Evaluate(above, above.Annotation("JsonNaming").Arg(0, "value")))
		return above.Annotation(reshaping...) != nil || above.Annotation(converting...) != nil ||
			above.Annotation("JsonNaming") != nil && (!strings.Contains(strategy, "SnakeCase") || len(m.Lineage(class)) > 1) ||
			slices.ContainsFunc(above.Fields, m.changesName) ||
			slices.ContainsFunc(above.Methods, func(method *ir.Method) bool { return m.addsProperty(class, method) })
	})
}

// addsProperty reports whether serializers take a method, or one of its parameters, for a property that no field stands for.
func (m *runtime) addsProperty(class *ir.Class, method *ir.Method) bool {
	if m.RenamesThrough(class, method, reshaping, naming) {
		return true
	}
	match := propertyMethod.FindStringSubmatch(method.Name)
	return match != nil && !method.Static && method.Public && method.Annotation("JsonIgnore", "Ignore") == nil &&
		m.Field(class, strings.ToLower(match[2])+match[3]) == nil
}

func (m *runtime) IsCollection(t ir.Type) bool { return isCollection(t.Short()) }

func (m *runtime) IsOptional(t ir.Type) bool { return t.Short() == "Optional" }

func (m *runtime) Scalar(t ir.Type) facts.Element {
	switch t.Short() {
	case "String", "char", "Character", "CharSequence", "URI", "URL", "Ulid", "LocalDate", "LocalTime":
		return facts.Element{Kind: "string"}
	case "int", "long", "short", "byte", "Integer", "Long", "Short", "Byte", "BigInteger":
		return facts.Element{Kind: "integer"}
	case "float", "double", "Float", "Double", "BigDecimal":
		return facts.Element{Kind: "number"}
	case "boolean", "Boolean":
		return facts.Element{Kind: "boolean"}
	case "UUID", "Uuid":
		return facts.Element{Kind: "string", Format: "uuid"}
	case "DateTime", "Instant", "OffsetDateTime", "ZonedDateTime", "LocalDateTime":
		return facts.Element{Kind: "string", Format: "date-time"}
	case "array":
		if t.Element().Name == "byte" {
			return facts.Element{Kind: "string", Format: "byte"}
		}
	}
	return facts.Element{}
}

// TypeTag reads @JsonTypeInfo, where it puts a class's name or its alias in a property.
func (m *runtime) TypeTag(class *ir.Class) (field, value string) {
	for _, base := range m.Lineage(class) {
		info := base.Annotation("JsonTypeInfo")
		if info == nil {
			continue
		}
		use, include := info.Arg(-1, "use"), info.Arg(-1, "include")
		if use == nil || include != nil && include.Text != "PROPERTY" || info.Arg(-1, "defaultImpl") != nil {
			return "", ""
		}
		switch property := m.textOf(base, info.Arg(-1, "property")); use.Text {
		case "CLASS":
			return cmp.Or(property, "@class"), binaryName(class)
		case "NAME":
			return cmp.Or(property, "@type"), cmp.Or(m.typeName(base, class), strings.TrimPrefix(binaryName(class), class.File.Package+"."))
		case "SIMPLE_NAME":
			return cmp.Or(property, "@type"), cmp.Or(m.typeName(base, class), ir.ShortName(class.Name))
		}
	}
	return "", ""
}

// typeName gives the name that @JsonSubTypes on a base, or @JsonTypeName, gives a class.
func (m *runtime) typeName(base, class *ir.Class) string {
	for _, n := range base.Annotation("JsonSubTypes").Arg(0, "value").Items() {
		if listed := base.File.Nested(n); m.textOf(base, listed.Arg(0, "value")) == class.Name && listed.Arg(-1, "name") != nil {
			return m.textOf(base, listed.Arg(-1, "name"))
		}
	}
	return m.textOf(class, class.Annotation("JsonTypeName").Arg(0, "value"))
}

func (m *runtime) textOf(in *ir.Class, n *ir.Node) string {
	text, _ := interpret.Fixed(m.Evaluate(in, n))
	return text
}

func binaryName(class *ir.Class) string {
	if class.Outer == nil {
		return class.Name
	}
	return binaryName(class.Outer) + "$" + ir.ShortName(class.Name)
}
