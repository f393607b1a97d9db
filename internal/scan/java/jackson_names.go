package java

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

var (
	wordStart       = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	leadingCapitals = regexp.MustCompile(`^[A-Z]+`)
)

func (m *runtime) WireName(f *ir.Field) string {
	getter := getterOf(f)
	if name := m.textOf(f.Class, f.Annotation("JsonProperty", "SerializedName").Arg(0, "value", "serializedName")); name != "" {
		return name
	} else if getter != nil && getter.Annotation(naming...).Arg(0, "value") != nil {
		return m.textOf(f.Class, getter.Annotation(naming...).Arg(0, "value"))
	}
	name := f.Name
	if getter != nil && getter.Name != f.Name {
		name = propertyOf(getter.Name)
	} else if getter == nil && hasLombokGetter(f) {
		name = propertyOf(lombokGetter(f))
	}
	return m.byStrategy(f.Class, name)
}

// getterOf gives the getter or the accessor that the source has for a field, or nil.
func getterOf(f *ir.Field) *ir.Method {
	for _, method := range f.Class.Methods {
		named := method.Name == f.Name && (f.Class.Kind == ir.Record || isFlagWithPrefix(f)) ||
			strings.EqualFold(method.Name, "get"+f.Name) || strings.EqualFold(method.Name, "is"+f.Name)
		if named && len(method.Params) == 0 && !method.Static {
			return method
		}
	}
	return nil
}

func isFlagWithPrefix(f *ir.Field) bool {
	return f.Type.Name == "boolean" && !f.Static && f.Class.Kind != ir.Record && prefixedFlag.MatchString(f.Name)
}

func hasLombokGetter(f *ir.Field) bool {
	return f.Class.Kind != ir.Record && f.Class.Annotation("Accessors") == nil &&
		(f.Annotation("Getter") != nil || f.Class.Annotation("Data", "Getter", "Value") != nil)
}

func lombokGetter(f *ir.Field) string {
	if isFlagWithPrefix(f) {
		return f.Name
	}
	return "get" + upperFirst(f.Name)
}

func upperFirst(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// propertyOf gives Jackson's name for a getter's property. It lowers all the capitals at the start, so getXAxis gives xaxis.
func propertyOf(getter string) string {
	name, isGet := strings.CutPrefix(getter, "get")
	if !isGet {
		name = strings.TrimPrefix(getter, "is")
	}
	return leadingCapitals.ReplaceAllStringFunc(name, strings.ToLower)
}

// byStrategy applies the @JsonNaming of a class, or of the nearest above it.
func (m *runtime) byStrategy(class *ir.Class, name string) string {
	for _, above := range m.Lineage(class) {
		separated := func(by string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "${1}"+by+"${2}")) }
		switch strategy := m.textOf(above, above.Annotation("JsonNaming").Arg(0, "value")); {
		case strings.Contains(strategy, "UpperSnakeCase"):
			return strings.ToUpper(separated("_"))
		case strings.Contains(strategy, "SnakeCase"):
			return separated("_")
		case strings.Contains(strategy, "KebabCase"):
			return separated("-")
		case strings.Contains(strategy, "LowerDotCase"):
			return separated(".")
		case strings.Contains(strategy, "LowerCase"):
			return strings.ToLower(name)
		case strings.Contains(strategy, "UpperCamelCase"):
			return upperFirst(name)
		}
	}
	return name
}

func (m *runtime) Omits(f *ir.Field) bool {
	getter := getterOf(f)
	return f.Annotation("JsonIgnore", "Ignore", "Transient") != nil || getter != nil && getter.Annotation("JsonIgnore") != nil ||
		slices.ContainsFunc(f.Class.Annotation("JsonIgnoreProperties").Arg(0, "value").Items(), func(n *ir.Node) bool { return m.textOf(f.Class, n) == f.Name })
}

// ComputedFields gives a field for each getter that has none, since Jackson writes those too.
func (m *runtime) ComputedFields(class *ir.Class) (fields []*ir.Field) {
	var getters []*ir.Method
	for _, f := range m.InstanceFields(class) {
		getters = append(getters, getterOf(f))
	}
	for _, method := range class.Methods {
		isGetter := method.Public && propertyMethod.MatchString(method.Name) && !strings.HasPrefix(method.Name, "set")
		if len(method.Params) == 0 && !method.Static && !slices.Contains(getters, method) && (isGetter || method.Annotation(naming...) != nil) {
			f := &ir.Field{Declaration: method.Declaration, Type: method.Returns, Class: class}
			if isGetter {
				f.Name = propertyOf(method.Name)
			}
			fields = append(fields, f)
		}
	}
	return fields
}
