package java

import (
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// addLombokModifiers gives the members of a class the modifiers that Lombok lets the source leave out.
func addLombokModifiers(c *ir.Class) {
	makeFinal := c.Annotation("FieldDefaults").Arg(-1, "makeFinal")
	final := makeFinal != nil && makeFinal.Text == "true" || c.Annotation("Value") != nil
	static := c.Annotation("UtilityClass") != nil
	for _, f := range c.Fields {
		f.Final = f.Final || final && !f.Static && f.Annotation("NonFinal") == nil
		f.Static = f.Static || static
	}
	for _, method := range c.Methods {
		method.Static = method.Static || static
	}
}

// accessor calls an accessor that a record has or that Lombok writes, or starts a builder. It gives nil for any other method.
func (m *runtime) accessor(class *ir.Class, c *interpret.Call) interpret.Value {
	verb, name := interpret.Property(c.Name)
	if m.Field(class, c.Name) != nil {
		name = c.Name
	}
	o, isObject := c.Receiver.(*interpret.Object)
	switch hasField := m.Field(class, name) != nil; {
	case hasField && len(c.Args) == 0:
		return m.Member(c.Receiver, name)
	case hasField && verb == "with" && isObject:
		copied := m.Allocate(class)
		copied.Fields = maps.Clone(o.Fields)
		copied.Fields[name] = c.Args[0]
		return copied
	case hasField && len(c.Args) == 1:
		m.SetMember(c.Receiver, name, c.Args[0])
		return c.Receiver
	case c.Name == "builder" || c.Name == "toBuilder":
		builder := m.NewObject("Builder", nil)
		builder.Model = func(c *interpret.Call) interpret.Value { return m.build(builder, class, c) }
		if isObject {
			maps.Copy(builder.Fields, o.Fields)
		}
		return builder
	}
	return nil
}

// ChangedFromOutside holds for a field that Lombok gives a setter, and for a collection that other classes fill.
func (m *runtime) ChangedFromOutside(f *ir.Field) bool {
	hasSetter := !f.Static && f.Class.Annotation("Data", "Setter", "Builder", "AllArgsConstructor") != nil || f.Annotation("Setter") != nil
	return hasSetter && !f.Final || m.FilledFromOutside(f.Name)
}

// build calls a method of one of Lombok's builders.
func (m *runtime) build(builder *interpret.Object, class *ir.Class, c *interpret.Call) interpret.Value {
	if c.Name != "build" {
		m.Store(builder, c.Name, c.At(0))
		return builder
	}
	o := m.Allocate(class)
	m.Initialize(o)
	maps.Copy(o.Fields, builder.Fields)
	m.Made(o)
	return o
}

// fillGenerated does what the constructor of a record, or one that Lombok writes, does.
func (m *runtime) fillGenerated(o *interpret.Object, class *ir.Class, args []interpret.Value) {
	fields := slices.DeleteFunc(slices.Clone(class.Fields), func(f *ir.Field) bool { return f.Static || f.Final && f.Value != nil })
	if len(fields) != len(args) {
		fields = slices.DeleteFunc(fields, func(f *ir.Field) bool { return !f.Final && f.Annotation("NonNull") == nil })
	}
	for i := 0; len(fields) == len(args) && i < len(args); i++ {
		o.Fields[fields[i].Name] = m.Refine(args[i], fields[i].Type)
	}
}
