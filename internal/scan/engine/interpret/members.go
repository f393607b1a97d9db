package interpret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// name evaluates a variable or anything else that stands without a receiver.
func (m *Machine) name(name string) Value {
	if m.Language.Dynamic {
		return m.variable(name)
	} else if slot := m.frame.lookup(name); slot != nil {
		for _, typed := range slices.Backward(slot.tested) {
			if typed.Value != slot.value && m.space.Implies(m.path, typed.When) {
				return m.Narrow(typed.Value)
			}
		}
		return m.Narrow(slot.value)
	} else if holder := m.language.Holder(name); holder != nil {
		return m.Member(holder, name)
	}
	if v := m.language.Global(name); v != nil {
		return v
	}
	return m.Unknown(name, name+" is declared in code that was not read")
}

// Member reads a field or a constant.
func (m *Machine) Member(receiver Value, name string) Value {
	if c, several := receiver.(*Choice); several && m.Language.Dynamic && !c.Alternatives[0].When.ReadsMessage() {
		// Code that looks for a payload in several places does not need it in any one.
		defer func(before *logic.Cond) { m.byContent = before }(m.byContent)
		m.byContent = logic.True
	}
	return m.Each(receiver, func(receiver Value) Value {
		if v := m.dynamicMember(receiver, name); v != nil {
			return v
		}
		class := m.ClassOf(TypeOf(receiver))
		if f := m.Field(class, name); f != nil && f.Static {
			if r, received := receiver.(*Received); received {
				return cmp.Or(m.constantByClass(r, name), m.staticField(class, name))
			}
			if u, unknown := receiver.(*Unknown); !unknown || !m.traits.LateStatics || u.expanded != nil && class.Instantiable() {
				return m.staticField(class, name)
			}
		}
		switch r := receiver.(type) {
		case Null:
			return r
		case *Object:
			return m.field(r, name)
		case *Received:
			if v := m.constantByClass(r, name); v != nil {
				return v
			}
			return m.receivedField(r, name)
		case *Static:
			return m.staticMember(r.Type, name)
		case *Text: // $class::KEY
			if named := m.namedType(r); named.Name != "" {
				return m.Member(&Static{named}, name)
			}
		case *List:
			if name == "length" {
				return m.size(r)
			}
		case *Unknown:
			if expanded := m.Expand(r, name); expanded != receiver {
				return m.Member(expanded, name)
			}
			return m.partOf(r, name)
		}
		return m.derived(name, name+" is a field of something that is known only at run time", receiver)
	})
}

// partOf is a field, or the result of a getter, of an unknown value.
func (m *Machine) partOf(u *Unknown, name string) *Unknown {
	part := m.derived(name, "", u)
	part.Lost, part.fieldOf, part.Injected, part.Library = u.Lost, u.fieldOf, u.Injected, u.Library
	if name == "value" || name == "name" && m.ClassOf(u.Type) != nil {
		part.Name = u.Name
	}
	return part
}

func (m *Machine) staticMember(t ir.Type, name string) Value {
	if v := m.framework.Constant(t.Short(), name); v != nil {
		return v
	}
	if v := m.language.Nested(t, name); v != nil {
		return v
	}
	full := strings.TrimPrefix(t.Short()+"."+name, ".")
	return m.Unknown(full, full+" is declared in code that was not read")
}

func (m *Machine) field(o *Object, name string) Value {
	v := o.Fields[name]
	if v == nil {
		v = m.unsetField(o, name)
		o.Fields[name] = v
	}
	switch text, isText := v.(*Text); {
	case o.Managed:
		return m.usedHere(m.Narrow(v))
	case o.Case != nil && isText:
		used := *text
		used.origin = o.origin
		return &used
	}
	return m.Narrow(v)
}

func (m *Machine) unsetField(o *Object, name string) (v Value) {
	f := m.Field(o.Class, name)
	if f == nil {
		u := m.Unknown(name, name+" is a field of a class that was not read")
		u.Injected = o.Managed
		return u
	}
	if o.Managed || o.Placeholder {
		if v = m.container.Inject(o.Class, f); v != nil {
			return v
		}
	}
	if o.Managed {
		return m.dependency(f)
	}
	if f.Value != nil && !f.Promoted && (f.Final || !isFilledByLibrary(f) && !m.changesElsewhere(f, nil)) {
		return m.Evaluate(f.Class, f.Value)
	}
	u := m.Unknown(name, ir.ShortName(o.Class.Name)+"."+name+" is set at run time")
	u.Type = f.Type
	if source, ok := o.Fields[underlyingField].(*Unknown); ok {
		u.Selects, u.FromMessage, u.share, u.loaded = source.Selects && lexicon.Discriminator.Has(name), source.FromMessage, source.share, source.loaded
		u.external, u.unused, u.fieldOf = source.external, source.unused || m.pools.hasNoRows(o.Class), o.Class
	}
	return u
}

// isFilledByLibrary holds for a field that an ORM or a serializer is likely to set: it is mapped by an annotation, or starts as null.
func isFilledByLibrary(f *ir.Field) bool { return len(f.Annotations) > 0 || f.Value.Op == ir.Null }

func (m *Machine) setMember(receiver Value, name string, v Value) {
	m.Each(receiver, func(receiver Value) Value {
		class := m.ClassOf(TypeOf(receiver))
		if m.Language.Dynamic && m.setDynamicMember(receiver, name, v) {
			return nil
		} else if f := m.Field(class, name); f != nil && f.Static {
			m.Store(m.staticsOf(f.Class), name, v)
			m.noteStore(false, v)
			return nil
		}
		switch r := receiver.(type) {
		case *Object:
			if m.Store(r, name, v); r.Managed || isLoaded(r) {
				m.noteStore(!r.Managed, v)
			}
		case *Received:
			if field, ok := m.payloadField(r, m.Field(class, name)); ok {
				m.recorder.Optional(field)
			}
		case *Unknown:
			if expanded := m.Expand(r, name); expanded != receiver {
				m.setMember(expanded, name, v)
			} else if r.loaded || r.Injected {
				m.noteStore(r.loaded, v)
			}
		}
		return nil
	})
}

// staticsOf gives the holder of a class's static fields, which are evaluated as they are needed.
func (m *Machine) staticsOf(c *ir.Class) *Object {
	holder := m.statics[c]
	if holder == nil {
		holder = &Object{Fields: map[string]Value{}, born: logic.True, Managed: m.Language.Dynamic}
		if m.statics[c] = holder; c.Initializer != nil {
			m.Isolated(c, func() { m.run(c.Initializer, nil, c, &Call{}, nil) })
		}
	}
	return holder
}

func (m *Machine) staticField(class *ir.Class, name string) Value {
	f := m.Field(class, name)
	holder := m.staticsOf(f.Class)
	if holder.Fields[name] == nil {
		u := m.Unknown(name, ConstantName(f)+" is set at run time")
		u.Type, u.Injected, u.vacant, holder.Fields[name] = f.Type, true, true, u // also ends a cycle
		if f.Case {
			m.Isolated(f.Class, func() { holder.Fields[name] = m.enumCase(f) })
		} else if f.Value != nil && f.Value.Op != ir.Null {
			holder.Fields[name] = m.refine(named(m.Evaluate(f.Class, f.Value), f), f.Type)
		}
		if m.Language.Dynamic {
			return m.staticField(class, name)
		} else if l := AsList(holder.Fields[name]); l != nil {
			l.shared, l.Open = true, l.Open || m.changesElsewhere(f, nil)
		} else if !f.Final && m.changesElsewhere(f, nil) {
			holder.Fields[name] = u
		}
	}
	return m.usedHere(m.readShared(holder.Fields[name], place{name: name}, f.Type))
}

// named notes the constant that holds a text, unless it only repeats another.
func named(v Value, f *ir.Field) Value {
	if text, ok := v.(*Text); ok && text.Constant == nil && f.Final && (!text.Setting || !f.Class.File.Language.Dynamic) {
		copied := *text
		copied.Constant = f
		return &copied
	}
	return v
}

// changesElsewhere reports whether another class, or a method of its own other than those that have run, may change the field or what it holds.
func (m *Machine) changesElsewhere(f *ir.Field, ran map[*ir.Method]bool) bool {
	return m.language.ChangedFromOutside(f) || f.Public && m.Graph.assignedFromOutside[f.Name] ||
		slices.ContainsFunc(m.changers(f), func(method *ir.Method) bool { return !ran[method] })
}

// changers gives the methods of a field's class that assign to it, or add to it.
func (m *Machine) changers(f *ir.Field) (methods []*ir.Method) {
	names := func(n *ir.Node) bool {
		for n != nil && n.Op == ir.Index {
			n = n.Kids[0]
		}
		return n != nil && n.Text == f.Name && (n.Op == ir.Member || n.Op == ir.Name && m.traits.BareFields)
	}
	for _, method := range f.Class.Methods {
		changes := false
		method.Body.Walk(func(n *ir.Node) { changes = changes || (n.Op == ir.Assign || fills(n)) && names(n.Kids[0]) })
		if changes {
			methods = append(methods, method)
		}
	}
	return methods
}
