package interpret

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

var accessor = regexp.MustCompile(`^(get|is|set|with)([A-Z])(.*)`)

// Property splits an accessor's name, such as getOrderId, into "get" and "orderId". Any other is given whole.
func Property(method string) (verb, name string) {
	if match := accessor.FindStringSubmatch(method); match != nil {
		return match[1], strings.ToLower(match[2]) + match[3]
	}
	return "", method
}

// generated calls a method that a class has but its source lacks: those of enums and
// records, what Lombok writes, and what it inherits from a library. Declared may be nil.
func (m *Machine) generated(class *ir.Class, declared *ir.Method, c *Call) Value {
	if v := m.enumMethod(class, c); v != nil {
		return v
	}
	verb, name := Property(c.Name)
	if m.Field(class, c.Name) != nil {
		name = c.Name
	}
	o, isObject := c.Receiver.(*Object)
	switch hasField := m.Field(class, name) != nil && m.Language == ir.Java; {
	case hasField && len(c.Args) == 0:
		return m.Member(c.Receiver, name)
	case hasField && verb == "with" && isObject:
		copied := m.allocate(class)
		copied.Fields = maps.Clone(o.Fields)
		copied.Fields[name] = c.Args[0]
		return copied
	case hasField && len(c.Args) == 1:
		m.setMember(c.Receiver, name, c.Args[0])
		return c.Receiver
	case m.Language == ir.Java && (c.Name == "builder" || c.Name == "toBuilder"):
		builder := m.NewObject("Builder", nil)
		if builder.builds = class; isObject {
			maps.Copy(builder.Fields, o.Fields)
		}
		return builder
	}
	return m.library(c, declared)
}

// build calls a method of one of Lombok's builders.
func (m *Machine) build(builder *Object, c *Call) Value {
	if c.Name != "build" {
		m.Store(builder, c.Name, c.arg(0))
		return builder
	}
	o := m.allocate(builder.builds)
	m.initialize(o)
	maps.Copy(o.Fields, builder.Fields)
	m.pools.add(m, o)
	return o
}

// fillGenerated does what the constructor of a record, or one that Lombok writes, does.
func (m *Machine) fillGenerated(o *Object, class *ir.Class, args []Value) {
	fields := slices.DeleteFunc(slices.Clone(class.Fields), func(f *ir.Field) bool { return f.Static || f.Final && f.Value != nil })
	if len(fields) != len(args) {
		fields = slices.DeleteFunc(fields, func(f *ir.Field) bool { return !f.Final && f.Annotation("NonNull") == nil })
	}
	for i := 0; len(fields) == len(args) && i < len(args); i++ {
		o.Fields[fields[i].Name] = m.refine(args[i], fields[i].Type)
	}
}

func (m *Machine) enumCase(f *ir.Field) Value {
	var o *Object
	if m.Language == ir.Java {
		o, _ = m.eval(f.Value).(*Object)
	}
	if o == nil {
		o = m.allocate(f.Class)
	}
	if m.Language == ir.PHP {
		if o.Fields["name"] = Literal(f.Name); f.Value != nil {
			o.Fields["value"] = m.eval(f.Value)
		}
	}
	for name, v := range o.Fields {
		o.Fields[name] = named(v, f)
	}
	o.Case = f
	return o
}

func (m *Machine) cases(class *ir.Class) (cases []Value) {
	for _, f := range class.Fields {
		if f.Case {
			cases = append(cases, m.staticField(class, f.Name))
		}
	}
	return cases
}

// enumMethod gives nil for a method that not every enum has.
func (m *Machine) enumMethod(class *ir.Class, c *Call) Value {
	o, _ := c.Receiver.(*Object)
	if class.Kind != ir.Enum && (o == nil || o.Case == nil) {
		return nil
	}
	switch c.Name {
	case "values", "cases":
		return ListOf(m.cases(class)...)
	case "name", "toString":
		if o != nil && o.Case != nil {
			return &Text{Pieces: []Piece{{Text: o.Case.Name}}, Constant: o.Case, origin: o.origin}
		} else if r, received := c.Receiver.(*Received); received {
			return &Received{Subject: r.Subject}
		}
	case "valueOf", "from", "tryFrom":
		if u, unknown := c.arg(0).(*Unknown); unknown {
			return m.refine(u, ir.Type{Name: class.Name})
		}
		table := &List{}
		for _, v := range m.cases(class) {
			if o, ok := v.(*Object); ok && m.Language == ir.Java {
				table.Entries = append(table.Entries, Entry{Key: Literal(o.Case.Name), Value: o})
			} else {
				table.Entries = append(table.Entries, Entry{Key: m.wire(v), Value: v})
			}
		}
		return m.orElse(m.lookup(table, c.arg(0), dispatch.If), func() Value {
			if c.Name != "tryFrom" {
				m.raise(ir.Type{Name: map[string]string{"valueOf": "IllegalArgumentException", "from": "ValueError"}[c.Name]})
			}
			return Null{}
		})
	}
	return nil
}
