package java

import (
	"cmp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *runtime) Holder(name string) interpret.Value {
	return m.enclosing(name, func(c *ir.Class) bool { return m.Field(c, name) != nil })
}

// Callee takes a method that no class in sight has for an inherited one.
func (m *runtime) Callee(name string) interpret.Value {
	if receiver := m.enclosing(name, func(c *ir.Class) bool { return m.Method(c, name) != nil }); receiver != nil {
		return receiver
	}
	return m.This()
}

// enclosing finds a member in the classes around the running code, and then in its static imports.
func (m *runtime) enclosing(name string, has func(*ir.Class) bool) interpret.Value {

	scope := m.Scope()
	for c := scope; c != nil; c = c.Outer {
		if !has(c) {
			continue
		}
		if this := m.ThisOf(c); this != nil {
			return this
		}
		return &interpret.Static{Type: ir.Type{Name: c.Name}}
	}
	for _, imported := range scope.File.Statics {
		class, member := imported[:max(strings.LastIndex(imported, "."), 0)], ir.ShortName(imported)
		if member == name || member == "*" && has(m.Class(class)) {
			return &interpret.Static{Type: ir.Type{Name: class}}
		}
	}
	return nil
}

// Global takes a name for a class or a package, unless it is spelt as a constant is.
func (m *runtime) Global(name string) interpret.Value {
	t := ir.Type{Name: cmp.Or(m.Scope().File.Imports[name], name), Scope: m.Scope()}
	if m.ClassOf(t) != nil || strings.ToUpper(name) != name || name == "UUID" {
		return &interpret.Static{Type: t}
	}
	return nil
}

// Nested reads java.util.List and Outer.Inner.
func (m *runtime) Nested(t ir.Type, name string) interpret.Value {
	inner := ir.Type{Name: m.NameOf(t) + "." + name}
	isPackage := !ir.IsCapitalized(t.Short())
	if m.ClassOf(inner) != nil || isPackage || ir.IsCapitalized(name) && strings.ToUpper(name) != name {
		return &interpret.Static{Type: inner}
	} else if t.Name == "Boolean" {
		return interpret.BoolOf(name == "TRUE")
	}
	return nil
}

func (m *runtime) Label(subject interpret.Value, label *ir.Node) *logic.Cond {
	switch {
	case label.Op == ir.Binary && label.Text == "&&": // case Paid p when p.total() > 0
		return m.Conditions().And(m.Matches(subject, label.Kids[0]), m.Truth(m.Eval(label.Kids[1])))
	case label.Op == ir.Name: // case PAID, which names an enum's case without its class
		return m.Condition(subject, func(v interpret.Value) *logic.Cond {
			t := interpret.TypeOf(v)
			if class := m.ClassOf(t); class != nil && m.Field(class, label.Text) != nil {
				return m.Equal(v, m.StaticField(class, label.Text))
			} else if t.Name != "" && t.Name != "String" && class == nil {
				return m.Equal(v, interpret.Literal(label.Text))
			}
			return m.Equal(v, m.Eval(label))
		})
	}
	return nil
}
