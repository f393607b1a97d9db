package interpret

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Invoke calls a function, a class or anything else that a dynamic language can call.
func (m *Machine) Invoke(callee Value, given *Call) Value {
	return m.Each(m.present(callee), func(callee Value) Value {
		c := *given
		switch f := callee.(type) {
		case nil, Null:
			return Null{}
		case *Closure:
			return m.invokeClosure(f, &c)
		case *Static:
			return m.invokeNamed(f, &c)
		case *Unknown:
			c.Name = cmp.Or(c.Name, f.Name)
			if !f.Selects && f.Library == "" && !f.external {
				m.missed[f.Name] = true
			}
			return m.library(c.On(f), nil)
		}
		c.Name = ir.CallOperator
		return m.send(c.On(callee))
	})
}

func (m *Machine) invokeClosure(f *Closure, c *Call) Value {
	if f.given != nil {
		c.Args, c.Named = slices.Concat(f.given.Args, c.Args), maps.Clone(c.Named)
		for name, v := range f.given.Named {
			if c.Named == nil {
				c.Named = map[string]Value{}
			}
			c.Named[name] = cmp.Or(c.Named[name], v)
		}
	}
	if m.lacksObject(f) {
		f = Reference(m.Instance(m.ClassOf(TypeOf(f.receiver))), f.name)
	}
	if f.method == nil {
		c.Name, c.this = f.name, nil
		return m.sendToEach(f.receiver, c)
	}
	this := f.captured.this
	if f.method.TakesThis {
		this = cmp.Or(f.receiver, c.this)
	}
	if c.Receiver, c.Name = nil, f.method.Name; f.method.Name == "" {
		return m.run(f.method, this, f.captured.static, c, f.captured)
	}
	return m.runWithin(f.method, c, this, f.captured)
}

// invokeNamed calls a class, or a library's function.
func (m *Machine) invokeNamed(f *Static, c *Call) Value {
	name := f.Type.Short()
	if class := m.ClassOf(f.Type); class != nil && class.Kind == ir.Module {
		return m.Unknown(name, "a module is called")
	} else if class != nil || ir.IsCapitalized(name) && !m.traits.EntriesAreMembers {
		return m.construct(f.Type, c)
	}
	module, isMember := strings.CutSuffix(f.Type.Name, "."+name)
	if c.Name, c.Receiver = path.Base(name), (&Static{ir.Type{Name: module}}); isMember && module == ir.Builtins {
		c.Receiver = nil
	}
	return m.library(c, nil)
}

// Bound gives a function whose "this" is fixed.
func (c *Closure) Bound(this Value) *Closure {
	if _, ofClass := c.receiver.(*Static); c.method == nil && ofClass && isObject(this) {
		return Reference(this, c.name)
	} else if c.method == nil {
		return c
	}
	return &Closure{method: c.method, captured: c.captured, receiver: this}
}

// Partial gives a function that has some of its arguments already. Any other value is given as it is.
func (m *Machine) Partial(function Value, given *Call) Value {
	return m.Each(function, func(function Value) Value {
		if f, ok := function.(*Closure); ok && f.given == nil {
			return &Closure{method: f.method, captured: f.captured, receiver: f.receiver, name: f.name, given: given}
		}
		return function
	})
}

// ParamsOf gives the parameters of a function, or nil for any other value.
func (m *Machine) ParamsOf(v Value) []*ir.Field {
	if f, ok := v.(*Closure); ok && m.methodOf(f) != nil {
		return m.methodOf(f).Params
	}
	return nil
}

// ResultOf gives the type that a function declares for its result.
func (m *Machine) ResultOf(v Value) ir.Type {
	if f, ok := v.(*Closure); ok && m.methodOf(f) != nil {
		return m.methodOf(f).Returns
	}
	return ir.Type{}
}

// HasRun reports whether a value is a function that has been followed.
func (m *Machine) HasRun(v Value) bool {
	f, ok := v.(*Closure)
	return ok && m.entered[m.methodOf(f)]
}

// PlaceOfFunction gives where a function is written, or the current place for any other value.
func (m *Machine) PlaceOfFunction(v Value) facts.Position {
	if f, ok := v.(*Closure); ok && m.methodOf(f) != nil {
		return m.methodOf(f).At
	}
	return m.Here()
}

// sendDynamic calls a member that holds a function. It gives nil where the usual rules hold.
func (m *Machine) sendDynamic(c *Call) Value {
	if !m.Language.Dynamic {
		return nil
	}
	class, held := m.ClassOf(TypeOf(c.Receiver)), false
	f, method := m.Field(class, c.Name), m.Method(class, c.Name)
	switch r := c.Receiver.(type) {
	case *List:
		held = m.traits.EntriesAreMembers && r.Entry(c.Name).Value != nil
	case *Object:
		bound, _ := r.Fields[c.Name].(*Closure) // this.on = this.on.bind(this)
		held = class != nil && (r.Fields[c.Name] != nil || f != nil && method == nil) && (bound == nil || bound.receiver != c.Receiver || bound.name != c.Name)
	case *Static:
		if method != nil && !method.Static && len(c.Args) > 0 && !m.traits.EntriesAreMembers { // Base.start(self)
			return m.Run(method, &Call{Receiver: c.Args[0], Name: c.Name, Args: c.Args[1:], Named: c.Named})
		}
		held = class == nil && c.Name != ir.Constructor || class != nil && (class.Kind == ir.Module || f != nil || m.Class(class.Name+"."+c.Name) != nil)
	case *Unknown:
		_, held = m.attached[c.Name].(*Closure)
	}
	if !held && (method == nil || !method.Getter) {
		return nil
	}
	called := *c
	called.this = c.Receiver
	return m.Invoke(m.Member(c.Receiver, c.Name), &called)
}

// otherKeywords is the name under which a call has the named arguments that cannot be listed.
const otherKeywords = "\x00others"

// OtherKeywords gives the map that a call takes further named arguments from, or nil.
func (c *Call) OtherKeywords() Value { return c.Named[otherKeywords] }

func (m *Machine) spreadByName(c *Call, from Value) {
	if c.Named == nil {
		c.Named = map[string]Value{}
	}
	from = m.Present(from)
	l := AsList(from)
	for _, e := range l.All() {
		if name, fixed := Fixed(e.Key); fixed {
			c.Named[name] = m.Index(l, e.Key)
		}
	}
	if l != nil && l.Rest != nil {
		c.Named[otherKeywords] = l.Rest
	} else if !Absent(from) && (l == nil || l.Open) {
		c.Named[otherKeywords] = from
	}
}

// Keywords gives a call's named arguments as a map.
func (m *Machine) Keywords(c *Call) *List {
	l := m.Merged(c.Named[otherKeywords])
	for _, name := range slices.Sorted(maps.Keys(c.Named)) {
		if name != otherKeywords {
			l.Add(Entry{Key: Literal(name), Value: c.Named[name], At: m.frame.at})
		}
	}
	return l
}

// keywords gives those that no parameter of the running function takes.
func (m *Machine) keywords(c *Call) *List {
	l := m.Keywords(c)
	l.Entries = slices.DeleteFunc(l.Entries, func(e Entry) bool {
		name, _ := Fixed(e.Key)
		return slices.ContainsFunc(m.frame.method.Params, func(p *ir.Field) bool { return p.Name == name })
	})
	return l
}

// decorate gives what a decorator makes of a function or a class. One without source is taken to leave it as it is, and to see that it is called.
func (m *Machine) decorate(n *ir.Node) Value {
	decorator, decorated := m.eval(n.Kids[0]), m.eval(n.Kids[1])
	return m.Each(decorator, func(decorator Value) Value {
		switch d := decorator.(type) {
		case *Closure, *Object:
			switch result := m.Present(m.Apply(d, decorated)).(type) {
			case *Closure, *Static, *Object:
				return result
			}
		default:
			if words := wordsIn(n.Kids[0]); !slices.ContainsFunc(words, lexicon.Wrapping.Has) {
				m.Later(decorated, words...)
			}
		}
		return decorated
	})
}

// unseenDynamic adds to unseen what functions as values make possible. It gives nil where the call is still to be judged.
func (m *Machine) unseenDynamic(c *Call, result *Unknown) Value {
	switch r := c.Receiver.(type) {
	case *Static:
		result.Library = r.Type.Name
	case *Unknown:
		if result.Library = cmp.Or(r.Library, m.libraryOf(r.Type)); result.Library == "" && !r.FromMessage {
			m.missed[c.Name] = true
		}
	}
	if m.noteRow(c, result); len(c.Args) > 0 && lexicon.Resolving.Has(c.Name) {
		if class := m.ClassOf(TypeOf(c.Args[0])); class != nil && m.container.Manages(class) && !isObject(c.Args[0]) {
			return m.Instance(class)
		}
	}
	return m.passFunctions(c, result)
}

// libraryOf gives the import that a declared type comes from, or "".
func (m *Machine) libraryOf(t ir.Type) string {
	if name := m.NameOf(t); name != t.Name && m.ClassOf(t) == nil || t.Scope == nil && strings.Contains(name, ".") && m.ClassOf(t) == nil {
		return name
	}
	return ""
}

// LibraryOf gives the import that a value comes from, or "".
func (m *Machine) LibraryOf(v Value) string {
	if u, unknown := v.(*Unknown); unknown && u.Library != "" {
		return u.Library
	} else if s, static := v.(*Static); static && m.ClassOf(s.Type) == nil {
		return s.Type.Name
	}
	return m.libraryOf(TypeOf(v))
}
