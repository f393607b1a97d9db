package interpret

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// dynamicMember reads what only a dynamic language has as a member. It gives nil where the usual rules hold.
func (m *Machine) dynamicMember(receiver Value, name string) Value {
	if !m.Language.Dynamic {
		return nil
	} else if v := m.language.Attribute(receiver, name); v != nil {
		return v
	}
	switch r := receiver.(type) {
	case *List:
		if !m.traits.EntriesAreMembers && r.Entry(name).Value == nil {
			return nil
		}
		v := m.tidy(m.lookup(r, Literal(name), dispatch.Lookup))
		if u, unknown := v.(*Unknown); unknown && u.Name == "element" {
			u.Name = name
		}
		if r.shared {
			v = m.readShared(v, place{name: name}, ir.Type{})
		}
		return m.Each(v, func(v Value) Value { return m.throughGetter(v, r) })
	case *Object:
		return m.objectMember(r, name)
	case *Static:
		return m.classMember(r, name)
	case *Unknown:
		if v := m.rowMember(r, name); v != nil {
			return v
		} else if v := m.attached[name]; v != nil && !r.FromMessage {
			return v
		}
	}
	return nil
}

func (m *Machine) throughGetter(v, this Value) Value {
	if f, ok := v.(*Closure); ok && f.method != nil && f.method.Getter {
		return m.Invoke(f, &Call{this: this})
	}
	return v
}

func (m *Machine) objectMember(o *Object, name string) Value {
	f, method := m.Field(o.Class, name), m.Method(o.Class, name)
	switch v := o.Fields[name]; {
	case v == nil && o.Members != nil:
		return o.Members(name)
	case v == nil && method != nil:
		return m.methodValue(o, method)
	case v == nil && f != nil && f.Static:
		return m.staticField(o.Class, name)
	case v == nil && f == nil && o.Class != nil && !o.Placeholder:
		u := m.Unknown(name, ir.ShortName(o.Class.Name)+"."+name+" is set at run time")
		u.Injected, u.vacant = o.Managed, true
		return u
	case o.Managed && f != nil:
		return m.refine(m.readShared(m.field(o, name), place{name: name}, f.Type), f.Type)
	case o.Managed:
		return m.readShared(m.field(o, name), place{name: name}, ir.Type{})
	}
	return m.field(o, name)
}

func (m *Machine) methodValue(receiver Value, method *ir.Method) Value {
	if method.Getter && method.Body != nil {
		return m.Run(method, &Call{Receiver: receiver, Name: method.Name})
	} else if method.Getter {
		return m.refine(m.Unknown(method.Name, method.Name+" has no body"), method.Returns)
	}
	return Reference(receiver, method.Name)
}

func (m *Machine) classMember(s *Static, name string) Value {
	class := m.ClassOf(s.Type)
	f, method := m.Field(class, name), m.Method(class, name)
	switch {
	case class == nil:
		if v := m.attached[name]; v != nil && lexicon.Globals.Has(s.Type.Short()) {
			return v
		}
		return m.outside(m.file(), ir.Dotted(s.Type.Name, name))
	case class.Kind == ir.Module:
		return m.moduleMember(class.File, name)
	case f != nil && f.Static:
		return m.staticField(class, name)
	case m.staticsOf(class).Fields[name] != nil:
		return m.usedHere(m.readShared(m.staticsOf(class).Fields[name], place{name: name}, ir.Type{}))
	case f != nil && f.Value != nil:
		return m.usedHere(m.Evaluate(f.Class, f.Value))
	case method != nil:
		return m.methodValue(s, method)
	case m.Class(class.Name+"."+name) != nil:
		return &Static{ir.Type{Name: class.Name + "." + name}}
	}
	u := m.Unknown(name, ir.ShortName(class.Name)+"."+name+" is set at run time")
	u.Injected, u.vacant, u.stored = true, true, mentionsOutbox(ir.ShortName(class.Name))
	return u
}

// setDynamicMember reports false where the usual rules hold.
func (m *Machine) setDynamicMember(receiver Value, name string, v Value) bool {
	class := m.ClassOf(TypeOf(receiver))
	switch r := receiver.(type) {
	case *List:
		m.Put(r, WrittenLike(Literal(name), v), v)
	case *Object:
		if m.Store(r, name, v); r.Managed || isLoaded(r) {
			m.noteStore(!r.Managed, v)
		}
	case *Static:
		if class == nil {
			m.Attach(name, v)
		} else if m.Load(class.File); class.Kind == ir.Module && m.modules[class.File].variables[name] != nil {
			m.storeVariable(m.modules[class.File].variables[name], v)
		} else if f := m.Field(class, name); f != nil && f.Static {
			return false
		} else {
			m.Store(m.staticsOf(class), name, v)
		}
	case *Unknown:
		m.Attach(name, v)
		if lexicon.Hook.Has(name) {
			m.Later(v)
		}
		return false
	default:
		return false
	}
	return true
}

// Attach takes what the code stores on an object without source, such as a web framework's. Reading a field of that name gives it back.
func (m *Machine) Attach(name string, v Value) {
	switch v := m.present(v).(type) {
	case *Object:
		if m.keep(v); v.Managed || v.Model != nil {
			m.attached[name] = v
		}
	case *List:
		if slices.ContainsFunc(m.functionsIn(v, 0), m.leadsOn) {
			m.attached[name] = v
		}
	case *Closure:
		if m.leadsOn(v) {
			m.attached[name] = v
		}
	}
}

// Attached gives what Attach has kept under a name, or nil.
func (m *Machine) Attached(name string) Value { return m.attached[name] }

// dynamicIndex takes "o[name]" for a member. It gives nil where the usual rules hold.
func (m *Machine) dynamicIndex(container, key Value) Value {
	if !m.Language.Dynamic {
		return nil
	}
	switch c := container.(type) {
	case *List:
		if back, counted := key.(Number); counted && back < 0 {
			return m.Index(c, Number(len(c.Entries))+back)
		} else if c.shared && c.fillers != nil && !m.namesEntry(key) {
			return m.anyEntry(c, key)
		}
	case *Object, *Static:
		return m.MemberNamed(c, key)
	case *Unknown:
		if name, fixed := Fixed(key); fixed && TypeOf(key).Name != "" {
			return m.Member(c, name)
		} else if place, counted := key.(Number); counted && selectedColumn(c.statement, int(place)) != "" {
			return m.Member(c, selectedColumn(c.statement, int(place)))
		}
	}
	return nil
}

// MemberNamed reads a member whose name is computed. With "handle_" and a part of the message, it is a look-up among the methods.
func (m *Machine) MemberNamed(receiver, name Value) Value {
	return m.Every([]Value{receiver, name}, func(v []Value) Value {
		if fixed, known := Fixed(v[1]); known {
			return m.Member(v[0], fixed)
		}
		table, pieces := m.Table(v[0]), m.Text(v[1]).Pieces
		last := pieces[len(pieces)-1].Hole
		if table == nil || last == nil || last.part == nil || len(pieces) > 2 || len(pieces) == 2 && pieces[0].Hole != nil {
			return m.derived("member", "its name is known only at run time", v...)
		}
		for _, class := range slices.Backward(m.Lineage(m.ClassOf(TypeOf(v[0])))) {
			for _, method := range class.Methods {
				table.Add(Entry{Key: Literal(method.Name), Value: Reference(v[0], method.Name), At: method.At})
			}
		}
		named := &List{}
		for _, e := range table.Entries {
			whole, _ := Fixed(e.Key)
			if rest, prefixed := strings.CutPrefix(whole, pieces[0].Text); prefixed {
				named.Add(Entry{Key: Literal(rest), Value: e.Value, At: e.At})
			}
		}
		return m.Index(named, last.part)
	})
}

// inUse narrows the classes that a value may have to those of which the program has made an object, or a container would.
// A library has many more than any one program uses. The parameter of a function that nothing calls has none.
// Nor has a dependency whose field is read: each class has other names, and only one is meant.
func (m *Machine) inUse(classes []*ir.Class, u *Unknown, member string) []*ir.Class {
	if u.Injected && slices.ContainsFunc(classes, func(c *ir.Class) bool { return m.Field(c, member) != nil }) {
		return nil
	}
	made := slices.DeleteFunc(slices.Clone(classes), func(c *ir.Class) bool { return !m.constructed[c] || u.unused && !m.container.Manages(c) })
	if len(made) == 0 && u.Injected {
		return slices.DeleteFunc(classes, func(c *ir.Class) bool { return !m.container.Manages(c) || lexicon.TestDouble.Has(ir.ShortName(c.Name)) })
	}
	return made
}

// guess gives the classes that a value of no known type may have, by a method that is called on it and that leads to the broker.
// A name of one word is too common to go by, unless the value is named after the class too.
func (m *Machine) guess(u *Unknown, member string) (classes []*ir.Class) {
	if u.FromMessage || u.Library != "" && !u.external {
		return nil
	}
	for _, method := range m.Graph.methodsNamed[member] {
		words := lexicon.Words(ir.ShortName(method.Class.Name))
		alike := slices.ContainsFunc(lexicon.Words(u.Name), func(word string) bool { return slices.Contains(words, word) && !lexicon.Decoration.Has(word) })
		if m.Graph.relevant[method] && (alike || len(lexicon.Words(member)) > 1 && len(m.Graph.methodsNamed[member]) == 1) {
			classes = append(classes, slices.DeleteFunc(slices.Clone(m.Subtypes(method.Class.Name)), func(c *ir.Class) bool { return !m.HasInstance(c) })...)
		}
	}
	return classes
}
