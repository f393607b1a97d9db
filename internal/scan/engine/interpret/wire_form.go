package interpret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

var (
	// reshaping names the annotations by which a class or a field is written under names that its fields do not show.
	reshaping = []string{
		"JsonTypeInfo", "JsonUnwrapped", "JsonAnyGetter", "JsonAnySetter", "JsonAlias", "JsonAppend", "JsonRootName", "JSONField", "JSONType", "SerializedPath", "DiscriminatorMap",
	}
	// converting names those that hand a value to other code.
	converting = []string{"JsonSerialize", "JsonDeserialize", "JsonAdapter"}
	naming     = []string{"JsonProperty", "JsonGetter", "JsonSetter", "SerializedName"}

	propertyMethod = regexp.MustCompile(`^(get|is|set|has|can)([A-Z])(.*)`)
	prefixedFlag   = regexp.MustCompile(`^is[A-Z]`)
	codecClass     = regexp.MustCompile(`^((Json|Std|Value)(Des|S)erializer|TypeAdapter)$`)
)

// hidesFields reports whether an object may have fields on the wire that its class does not list.
func (m *Machine) hidesFields(class *ir.Class) bool {
	return m.Renames || m.encodesItself(class) || m.hasOwnCodec(class) || len(m.Subtypes(class.Name)) > 1 ||
		slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool {
			strategy, _ := Fixed(m.Evaluate(above, above.Annotation("JsonNaming").Arg(0, "value")))
			return above.Parent.Name != "" && m.ClassOf(above.Parent) == nil ||
				above.Annotation(reshaping...) != nil || above.Annotation(converting...) != nil ||
				above.Annotation("JsonNaming") != nil && (!strings.Contains(strategy, "SnakeCase") || len(m.Lineage(class)) > 1) ||
				slices.ContainsFunc(above.Fields, m.changesName) ||
				slices.ContainsFunc(above.Methods, func(method *ir.Method) bool { return m.addsProperty(class, method) })
		})
}

func (m *Machine) changesName(f *ir.Field) bool {
	// Lombok's getter for isPaid is isPaid(), which Jackson writes as "paid".
	return f.Annotation(reshaping...) != nil || f.Type.Name == "boolean" && !f.Static && f.Class.Kind != ir.Record && prefixedFlag.MatchString(f.Name)
}

// addsProperty reports whether serializers take a method, or one of its parameters, for a property that no field stands for.
func (m *Machine) addsProperty(class *ir.Class, method *ir.Method) bool {
	renamed := func(p *ir.Field) bool {
		f := m.Field(class, p.Name)
		return p.Annotation(reshaping...) != nil || p.Annotation(naming...) != nil && (f == nil || m.wireName(f) != m.wireName(p))
	}
	if method.Annotation(reshaping...) != nil || method.Annotation(naming...) != nil || slices.ContainsFunc(method.Params, renamed) ||
		slices.Contains([]string{"__unserialize", "__wakeup", "__get", "__set"}, method.Name) {
		return true
	}
	match := propertyMethod.FindStringSubmatch(method.Name)
	if match == nil || method.Static || !method.Public || method.Annotation("JsonIgnore", "Ignore") != nil || m.Language == ir.Java && (match[1] == "has" || match[1] == "can") {
		return false
	}
	return m.Field(class, strings.ToLower(match[2])+match[3]) == nil
}

func (m *Machine) hasOwnCodec(class *ir.Class) bool {
	if m.index.coded == nil {
		m.index.coded = map[*ir.Class]bool{}
		for _, c := range m.Classes {
			for _, super := range c.Supers {
				if codecClass.MatchString(super.Short()) {
					m.index.coded[m.ClassOf(super.Element())] = true
				}
			}
		}
	}
	return m.index.coded[class]
}

// standsForValue reports whether an object may be written as something other than an object, as an ID's wrapper is.
func (m *Machine) standsForValue(class *ir.Class) bool {
	return m.encodesItself(class) || m.hasOwnCodec(class) || class.Annotation(converting...) != nil ||
		slices.ContainsFunc(m.InstanceFields(class), func(f *ir.Field) bool { return f.Annotation("JsonValue") != nil }) ||
		slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool {
			return slices.ContainsFunc(above.Methods, func(method *ir.Method) bool {
				return method.Annotation("JsonValue") != nil || method.Annotation("JsonCreator") != nil && len(method.Params) == 1 && len(method.Params[0].Annotations) == 0
			})
		})
}
