package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *Machine) allocate(class *ir.Class) *Object {
	o := m.NewObject(class.Name, nil)
	if o.Class = class; class.Outer != nil && !class.Static {
		o.captured = m.frame
	}
	if m.Language.Dynamic {
		m.constructed[class] = true
	}
	if m.Language.Dynamic && !m.Consuming() {
		m.keep(o)
	}
	return o
}

// initialize runs the fields' initializers.
func (m *Machine) initialize(o *Object) {
	caller := m.frame
	for _, f := range m.InstanceFields(o.Class) {
		if f.Value != nil && !f.Promoted && caller.depth <= maxCallDepth && (!o.Managed || f.Value.Op != ir.Null) {
			m.frame = &frame{
				method: &ir.Method{Class: f.Class}, this: o, static: o.Class, caller: caller, captured: o.captured, depth: caller.depth + 1, at: f.At,
			}
			o.Fields[f.Name] = m.refine(m.language.Copy(m.eval(f.Value)), f.Type)
		}
	}
	m.frame = caller
}

func (m *Machine) construct(t ir.Type, c *Call) Value {
	c.Name = ir.Constructor
	class := m.ClassOf(t)
	if class == nil {
		return m.library(c.On(&Static{t}), nil)
	}
	return m.language.Construct(class, c)
}

// constructNamed is "new $class".
func (m *Machine) constructNamed(name Value, c *Call) Value {
	if t := m.namedType(name); t.Name != "" {
		return m.construct(t, c)
	} else if m.Language.Dynamic {
		m.Doubt(name)
		return m.unseen(&Call{Receiver: name, Name: ir.Constructor, Args: c.Args}, nil)
	} else if r, ok := name.(*Received); ok {
		return &Received{Subject: facts.Subject{Field: facts.FieldBody}, ClassIn: &r.Subject}
	}
	return m.derived("message", "its class is chosen at run time", name)
}

// Instance gives the object that the container makes of a class. There is one in each round,
// and it is known before it is set up, which ends a cycle of dependencies.
func (m *Machine) Instance(class *ir.Class) *Object {
	if o := m.instances[class]; o != nil {
		return o
	} else if m.Language.Dynamic {
		return m.constructInstance(class)
	}
	o := &Object{Class: class, Type: ir.Type{Name: class.Name}, Fields: map[string]Value{}, At: class.At, Managed: true, born: logic.True}
	m.instances[class] = o
	if !m.Isolated(class, func() { m.assemble(o) }) && !m.spent && slices.ContainsFunc(m.container.Setup(class), m.Graph.Relevant) {
		m.Report(bounds.Steps.Reached(class.At))
	}
	for _, f := range m.InstanceFields(class) {
		if l := AsList(o.Fields[f.Name]); l != nil {
			l.shared = true
			l.Open = m.register(o, f) || l.Open
		} else if f.Value != nil && !f.Final && !f.Promoted && m.changesElsewhere(f, m.entered) {
			delete(o.Fields, f.Name)
		}
	}
	return o
}

// assemble does what a container does: it constructs, injects, and calls the methods that ask for it.
func (m *Machine) assemble(o *Object) {
	m.initialize(o)
	for _, f := range m.InstanceFields(o.Class) {
		if f.Value != nil && m.container.Replaces(o.Class, f) {
			delete(o.Fields, f.Name)
		}
	}
	for _, method := range m.container.Setup(o.Class) {
		if m.path = logic.True; method.Body != nil {
			m.run(method, o, o.Class, m.Injected(o.Class, method), nil)
		}
	}
}

// Injected gives a call of a method with the arguments that the container would pass.
func (m *Machine) Injected(owner *ir.Class, method *ir.Method) *Call {
	c := &Call{Name: method.Name}
	for _, param := range method.Params {
		v := m.container.Argument(owner, method, param)
		if v == nil && param.Value != nil && m.ClassOf(param.Type) == nil && param.Value.Op != ir.Null {
			v = m.Evaluate(method.Class, param.Value)
		} else if v == nil {
			v = m.dependency(param)
		}
		c.Args = append(c.Args, v)
	}
	return c
}

// dependency is what the container chooses by type. It is looked into only when it is used.
func (m *Machine) dependency(f *ir.Field) *Unknown {
	return &Unknown{
		Name: f.Name, Type: f.Type, Injected: true, vacant: true, Lost: facts.Step{At: f.At, What: f.Name + " is set by the container or at run time"},
	}
}

// underlyingField is the field in which a placeholder keeps the unknown value that it stands for.
const underlyingField = "\x00from"

// Expand gives the objects that an unknown value can be, or the value itself. Member is what is about to be used of it, if anything.
func (m *Machine) Expand(u *Unknown, member string) Value {
	if u.expanded != nil {
		return u.expanded
	}
	var classes []*ir.Class
	for _, t := range u.Type.Members() {
		if class := m.ClassOf(t); class != nil && class.Kind != ir.Enum {
			classes = append(classes, m.likely(m.Subtypes(class.Name))...)
		}
	}
	if guesser, ok := m.framework.(Guesser); ok && (u.Type.Name == "" || m.traits.holdsAnything(u.Type)) && u.Type.Union == nil && member != "" && !u.Selects {
		classes = m.likely(guesser.ClassesWith(member))
	}
	if m.Language.Dynamic && classes == nil {
		classes = m.guess(u, member)
	} else if m.Language.Dynamic && len(classes) > 1 {
		classes = m.inUse(classes, u, member)
	}
	// What the key has chosen must not be replaced by all that it could have chosen.
	if len(classes) == 0 || len(classes) > MaxIterations || u.Selects && len(classes) > 1 {
		return u
	}
	var objects []Value
	for _, class := range classes {
		if pooled := m.pools.objects(class); len(pooled) > 0 && !u.external && !u.FromMessage {
			objects = append(objects, pooled...)
		} else if m.container.Manages(class) {
			objects = append(objects, m.Instance(class))
		} else {
			objects = append(objects, m.placeholder(class, u, len(classes) > 1))
		}
	}
	u.expanded = m.oneOf(objects)
	return u.expanded
}

// likely leaves out the classes that nothing makes, unless that is all of them.
func (m *Machine) likely(classes []*ir.Class) []*ir.Class {
	made := slices.DeleteFunc(slices.Clone(classes), func(c *ir.Class) bool {
		_, constructed := m.Graph.constructions[c]
		return !constructed && !m.container.Manages(c)
	})
	if len(made) == 0 {
		return classes
	}
	return made
}

func (m *Machine) placeholder(class *ir.Class, u *Unknown, oneOfMany bool) *Object {
	o := m.NewObject(class.Name, map[string]Value{underlyingField: u})
	o.Class, o.Placeholder = class, true
	if at, made := m.Graph.constructions[class]; made && (oneOfMany || m.ClassOf(u.Type) != class) {
		o.origin = origin{at: at}
	}
	return o
}

// className evaluates "$x::class", "X.class" and "x.getClass()".
func (m *Machine) className(v Value) Value {
	return m.Each(v, func(v Value) Value {
		switch v := v.(type) {
		case *Received:
			if v.ClassIn != nil && m.Tests.spellings[classPart{v.ClassIn.Field, v.ClassIn.Path}] != nil {
				return m.eachClass(v)
			} else if v.ClassIn != nil {
				return &Received{Subject: *v.ClassIn}
			}
		case *Unknown:
			if expanded := m.Expand(v, ""); expanded != Value(v) {
				return m.className(expanded)
			}
			return m.partOf(v, "class")
		}
		if TypeOf(v).Name == "" {
			return m.derived("class", "its class is known only at run time", v)
		}
		name := Literal(m.NameOf(TypeOf(v)))
		if name.origin = originOf(v); name.origin.at.IsZero() {
			name.origin = m.here()
		}
		return name
	})
}

// IsNamed gives the condition under which an event goes by a name: the given one, or if that is absent its class's.
func (m *Machine) IsNamed(event, given Value, name string) *logic.Cond {
	if Absent(given) {
		given = m.className(event)
	}
	return m.equal(given, Literal(name))
}

// Underlying gives the unknown value that an object stands for, or any other value as it is.
func Underlying(v Value) Value {
	if o, ok := v.(*Object); ok && o.Placeholder {
		return o.Fields[underlyingField]
	}
	return v
}

// Adopt makes an object that code has constructed one of the container's.
func (m *Machine) Adopt(o *Object) { o.Managed = true }

// HasInstance reports whether the container's object of a class has been made.
func (m *Machine) HasInstance(class *ir.Class) bool { return m.instances[class] != nil }
