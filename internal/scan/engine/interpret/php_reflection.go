package interpret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// exactClass gives the class of an object, or the one that a text names. It gives nil for any other value.
func (m *Machine) exactClass(v Value) *ir.Class {
	if o, isObject := v.(*Object); isObject {
		return o.Class
	}
	return m.ClassOf(m.namedType(v))
}

// askClass models the functions that ask what a class has. It gives nil where the answer is not known.
func (m *Machine) askClass(function string, subject, operand Value) Value {
	if u, unknown := subject.(*Unknown); unknown && m.Expand(u, "") != subject {
		return m.Each(m.Expand(u, ""), func(one Value) Value {
			return cmp.Or[Value](m.askClass(function, one, operand), Bool{m.space.Maybe()})
		})
	}
	class := m.exactClass(subject)
	name, named := Fixed(operand)
	if function == "constant" || function == "defined" {
		whole, _ := Fixed(subject)
		whole, name, named = strings.Cut(whole, "::")
		if class = m.Class(whole); named && function == "constant" {
			return m.ClassConstant(whole, name)
		}
	} else if _, isName := subject.(*Text); named && !isName && strings.HasPrefix(function, "is_") {
		return Bool{m.InstanceOf(subject, ir.Type{Name: name})}
	}
	if class == nil || !named {
		return nil
	}
	has := m.Field(class, name) != nil
	if function == "method_exists" {
		has = m.Method(class, name) != nil
	} else if strings.HasPrefix(function, "is_") {
		has = slices.Contains(m.Subtypes(name), class)
	}
	if !has && len(m.Ancestry(class)) > len(m.Lineage(class)) { // an ancestor without source may have it
		return nil
	}
	return BoolOf(has)
}

const reflected = "\x00class"

// reflect models as much of reflection as reads a key from a class. It gives nil for any other call.
func (m *Machine) reflect(c *Call) Value {
	if kind := c.Class(); kind != "ReflectionClass" && kind != "ReflectionObject" && kind != "ReflectionAttribute" {
		return nil
	} else if c.Name == ir.Constructor {
		name := c.arg(0)
		if r, received := name.(*Received); received && r.ClassIn != nil {
			name = m.eachClass(r)
		} else if formOf(name) != "string" {
			name = m.className(name)
		}
		return m.Each(name, func(name Value) Value { return m.NewObject(kind, map[string]Value{reflected: name}) })
	}
	o, _ := c.Receiver.(*Object)
	if o == nil {
		return nil
	}
	name := o.Fields[reflected]
	class := m.exactClass(name)
	switch {
	case c.Name == "newInstance" && o.Fields["instance"] != nil:
		return o.Fields["instance"]
	case c.Name == "getName" && name != nil:
		return name
	case class == nil:
	case c.Name == "getShortName":
		return m.withText(name, ir.ShortName(class.Name))
	case c.Name == "getAttributes" && len(c.Args) == 1 && m.exactClass(c.Args[0]) != nil:
		return m.attributes(class, m.exactClass(c.Args[0]), originOf(name))
	}
	return m.derived(c.Name, "it is the result of reflection", name)
}

// attributes gives a class's attributes of one kind. What they hold is fixed where the class is named.
func (m *Machine) attributes(class, kind *ir.Class, from origin) *List {
	found := &List{}
	for _, a := range class.Annotations {
		if m.ClassOf(a.Type) != kind {
			continue
		}
		instance := m.Evaluate(class, &ir.Node{Op: ir.New, Type: &a.Type, Kids: append([]*ir.Node{nil}, a.Args...), Line: int32(a.At.Line)})
		if o, ok := instance.(*Object); ok {
			for name, v := range o.Fields {
				if text, isText := v.(*Text); isText {
					moved := *text
					moved.origin, o.Fields[name] = from, &moved
				}
			}
		}
		found.add(Entry{Value: m.NewObject("ReflectionAttribute", map[string]Value{"instance": instance})})
	}
	return found
}
