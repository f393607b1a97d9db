package php

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// This file says how json_encode, serialize and the usual serializers write an object.

var (
	// reshaping names the attributes by which a class or a field is written under names that its fields do not show.
	reshaping      = []string{"SerializedPath", "DiscriminatorMap"}
	magicMethods   = []string{"__unserialize", "__wakeup", "__get", "__set"}
	propertyMethod = regexp.MustCompile(`^(get|is|set|has|can)([A-Z])(.*)`)
)

func (m *runtime) Scalar(t ir.Type) facts.Element {
	switch t.Short() {
	case "string", "Ulid", "URI", "URL", "LocalDate", "LocalTime":
		return facts.Element{Kind: "string"}
	case "int", "BigInteger":
		return facts.Element{Kind: "integer"}
	case "float", "double", "BigDecimal":
		return facts.Element{Kind: "number"}
	case "bool", "boolean":
		return facts.Element{Kind: "boolean"}
	case "UUID", "Uuid", "UuidV4", "UuidV7", "UuidInterface":
		return facts.Element{Kind: "string", Format: "uuid"}
	case "DateTime", "DateTimeImmutable", "DateTimeInterface", "Instant", "ZonedDateTime", "LocalDateTime":
		return facts.Element{Kind: "string", Format: "date-time"}
	}
	return facts.Element{}
}

// IsCollection needs the type of the elements, as a bare array may be a list or a map.
func (m *runtime) IsCollection(t ir.Type) bool {
	return len(t.Args) > 0 && t.Name != "iterable" && lexicon.Collection.Has(t.Short())
}

func (m *runtime) WireName(f *ir.Field) string {
	name, _ := interpret.Fixed(m.Evaluate(f.Class, f.Annotation("SerializedName").Arg(0, "value", "serializedName")))
	return cmp.Or(name, f.Name)
}

func (m *runtime) Omits(f *ir.Field) bool { return f.Annotation("Ignore") != nil }

func (m *runtime) EncodesItself(class *ir.Class) bool {
	return m.Inherits(class, "JsonSerializable") || m.Method(class, "__serialize") != nil
}

func (m *runtime) StandsForValue(class *ir.Class) bool { return m.EncodesItself(class) }

func (m *runtime) Reshapes(class *ir.Class) bool {
	return slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool {
		return above.Annotation(reshaping...) != nil ||
			slices.ContainsFunc(above.Fields, func(f *ir.Field) bool { return f.Annotation(reshaping...) != nil }) ||
			slices.ContainsFunc(above.Methods, func(method *ir.Method) bool { return m.addsProperty(class, method) })
	})
}

// addsProperty reports whether serializers take a method, or one of its parameters, for a property that no field stands for.
func (m *runtime) addsProperty(class *ir.Class, method *ir.Method) bool {
	if m.RenamesThrough(class, method, reshaping, []string{"SerializedName"}) || slices.Contains(magicMethods, method.Name) {
		return true
	}
	match := propertyMethod.FindStringSubmatch(method.Name)
	return match != nil && !method.Static && method.Public && method.Annotation("Ignore") == nil &&
		m.Field(class, strings.ToLower(match[2])+match[3]) == nil
}
