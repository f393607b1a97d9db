package php

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// exactClass gives the class of an object, or the one that a text names. It gives nil for any other value.
func (m *runtime) exactClass(v interpret.Value) *ir.Class {
	if o, isObject := v.(*interpret.Object); isObject {
		return o.Class
	}
	return m.ClassOf(m.NamedType(v))
}

// askClass models the functions that ask what a class has. It gives nil where the answer is not known.
func (m *runtime) askClass(function string, subject, operand interpret.Value) interpret.Value {
	if u, unknown := subject.(*interpret.Unknown); unknown && m.Expand(u, "") != subject {
		return m.Each(m.Expand(u, ""), func(one interpret.Value) interpret.Value {
			return cmp.Or[interpret.Value](m.askClass(function, one, operand), interpret.Bool{When: m.Conditions().Maybe()})
		})
	}
	class := m.exactClass(subject)
	name, named := interpret.Fixed(operand)
	if function == "constant" || function == "defined" {
		whole, _ := interpret.Fixed(subject)
		whole, name, named = strings.Cut(whole, "::")
		if class = m.Class(whole); named && function == "constant" {
			return m.ClassConstant(whole, name)
		}
	} else if _, isName := subject.(*interpret.Text); named && !isName && strings.HasPrefix(function, "is_") {
		return interpret.Bool{When: m.InstanceOf(subject, ir.Type{Name: name})}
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
	return interpret.BoolOf(has)
}

const reflected = "\x00class"

// reflect models as much of reflection as reads a key from a class. It gives nil for any other call.
func (m *runtime) reflect(c *interpret.Call) interpret.Value {
	if kind := c.Class(); kind != "ReflectionClass" && kind != "ReflectionObject" && kind != "ReflectionAttribute" {
		return nil
	} else if c.Name == ir.Constructor {
		name := c.At(0)
		if r, received := name.(*interpret.Received); received && r.ClassIn != nil {
			name = m.EachClass(r)
		} else if formOf(name) != "string" {
			name = m.ClassName(name)
		}
		return m.Each(name, func(name interpret.Value) interpret.Value {
			return m.NewObject(kind, map[string]interpret.Value{reflected: name})
		})
	}
	o, _ := c.Receiver.(*interpret.Object)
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
		return m.WithText(name, ir.ShortName(class.Name))
	case c.Name == "getAttributes" && len(c.Args) == 1 && m.exactClass(c.Args[0]) != nil:
		return m.attributes(class, m.exactClass(c.Args[0]), name)
	}
	return m.Derived(c.Name, "it is the result of reflection", name)
}

// attributes gives a class's attributes of one kind. What they hold is fixed where the class is named.
func (m *runtime) attributes(class, kind *ir.Class, namedBy interpret.Value) *interpret.List {
	found := &interpret.List{}
	for _, a := range class.Annotations {
		if m.ClassOf(a.Type) != kind {
			continue
		}
		instance := m.Evaluate(class, &ir.Node{Op: ir.New, Type: &a.Type, Kids: append([]*ir.Node{nil}, a.Args...), Line: int32(a.At.Line)})
		if o, ok := instance.(*interpret.Object); ok {
			for name, v := range o.Fields {
				if text, isText := v.(*interpret.Text); isText {
					o.Fields[name] = interpret.WrittenLike(text, namedBy)
				}
			}
		}
		found.Add(interpret.Entry{Value: m.NewObject("ReflectionAttribute", map[string]interpret.Value{"instance": instance})})
	}
	return found
}
