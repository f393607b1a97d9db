package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Call is a call or a construction, with its arguments evaluated.
type Call struct {
	// Receiver is nil for a function, and a Static for a construction.
	Receiver Value
	// Name is ir.Constructor for a construction.
	Name string
	Args []Value
	// Named holds the arguments that are passed by name.
	Named map[string]Value
	// this is the object on which a function is called that is one of its entries.
	this Value
	// assigned has a place for what the callee stores in each argument. Copies of the call share it.
	assigned []Value
}

// Arg gives an argument by its name or its place, or nil.
func (c *Call) Arg(place int, name string) Value {
	if v := c.Named[name]; v != nil {
		return v
	} else if place >= 0 && place < len(c.Args) {
		return c.Args[place]
	}
	return nil
}

// At gives an argument, or null.
func (c *Call) At(place int) Value {
	if place < len(c.Args) {
		return c.Args[place]
	}
	return Null{}
}

// Class gives the short name of the receiver's type.
func (c *Call) Class() string { return TypeOf(c.Receiver).Short() }

// On gives the same call on another receiver.
func (c Call) On(receiver Value) *Call {
	c.Receiver = receiver
	return &c
}

func (m *Machine) arguments(name string, nodes []*ir.Node) *Call {
	c := &Call{Name: name}
	for _, n := range nodes {
		switch n.Op {
		case ir.Named:
			if c.Named == nil {
				c.Named = map[string]Value{}
			}
			c.Named[n.Text] = m.eval(n.Kids[0])
		case ir.Spread:
			if n.Text == ir.ByName {
				m.spreadByName(c, m.eval(n.Kids[0]))
				continue
			}
			m.Elements(m.eval(n.Kids[0]), func(_, element Value) { c.Args = append(c.Args, element) })
		default:
			c.Args = append(c.Args, m.eval(n))
		}
	}
	return c
}

func (m *Machine) call(n *ir.Node) Value {
	target := n.Kids[0]
	receiver := m.eval(target)
	if n.Op == ir.Dynamic {
		return m.sendNamed(receiver, m.eval(n.Kids[1]), m.arguments("", n.Kids[2:]))
	}
	c := m.arguments(n.Text, n.Kids[1:])
	if m.traits.References {
		c.assigned = make([]Value, len(c.Args))
		defer m.passBack(c, n.Kids[1:])
	}
	class := m.frame.method.Class
	if m.frame.acting = n; !m.halted() && m.Graph.relevant[m.frame.outermost().method] {
		m.made[n] = true
	}
	switch {
	case m.halted():
		return m.Unknown("value", "the code is too large to follow")
	case n.Op == ir.Invoke && m.Language.Dynamic:
		return m.Invoke(receiver, c)
	case n.Op == ir.Invoke:
		return m.Apply(receiver, c.Args...)
	case n.Op == ir.New && n.Type != nil:
		return m.construct(m.lateBound(*n.Type), c)
	case n.Op == ir.New:
		return m.Each(receiver, func(name Value) Value { return m.constructNamed(name, c) })
	case target == nil:
		if function := m.function(n); function != nil {
			return m.callFunction(function, c)
		}
		receiver = m.language.Callee(n.Text)
	case target.Op == ir.Super:
		return m.sendAs(class.Parent, c.On(receiver))
	case target.Op == ir.This && n.Text == ir.Constructor:
		return m.sendAs(ir.Type{Name: class.Name}, c.On(receiver))
	case target.Op == ir.TypeName && m.frame.this != nil && slices.Contains(m.Lineage(m.frame.static), m.ClassOf(TypeOf(receiver))): // self::helper()
		return m.sendAs(TypeOf(receiver), c.On(m.frame.this))
	case target.Op == ir.TypeName && target.Type.Name == class.Name: // self:: keeps the class of the call
		return m.sendAs(*target.Type, c.On(m.this()))
	}
	return m.sendToEach(m.language.Receiver(m.present(receiver), c.Name), c)
}

// ArgumentName gives the variable, field or function by which the source spells an argument of the call that is being made, or "".
func (m *Machine) ArgumentName(index int) string {
	if call := m.frame.acting; call != nil && index+1 < len(call.Kids) {
		return call.Kids[index+1].Text
	}
	return ""
}

// sendToEach makes a call on each object that its receiver may be.
func (m *Machine) sendToEach(receiver Value, c *Call) Value {
	if several, ok := receiver.(*Choice); ok && !several.Alternatives[0].When.ReadsMessage() {
		m.guessed++
		defer func() { m.guessed-- }()
	}
	return m.Each(receiver, func(one Value) Value { return m.send(c.On(one)) })
}

// function gives the function with source that a call without a receiver means, or nil.
func (m *Machine) function(call *ir.Node) *ir.Method {
	if call.Type == nil {
		return nil
	}
	for _, name := range call.Type.Members() {
		if function := m.Function(name.Name); function != nil {
			return function
		}
	}
	return nil
}

// callFunction runs a function. A global one that the standard library or the framework has too is taken for a polyfill.
func (m *Machine) callFunction(function *ir.Method, c *Call) Value {
	if m.Function(function.Name) == function {
		if v := m.modelled(c); v != nil {
			return v
		}
	}
	return m.Run(function, c)
}

// sendAs calls the method that one class has, whatever overrides it.
func (m *Machine) sendAs(t ir.Type, c *Call) Value {
	class := m.ClassOf(t)
	if method := m.overload(class, c); method != nil && method.Body != nil {
		return m.Run(method, c)
	} else if class != nil && c.Name != ir.Constructor {
		return m.implicit(class, nil, c)
	} else if c.Name == ir.Constructor {
		return Null{}
	}
	return m.library(c.On(&Unknown{Name: "parent", Type: t}), nil)
}

// sendNamed calls a method whose name is computed.
func (m *Machine) sendNamed(receiver, name Value, c *Call) Value {
	return m.Every([]Value{receiver, name}, func(v []Value) Value {
		call := c.On(v[0])
		if text, ok := Fixed(v[1]); ok {
			call.Name = text
			return m.send(call)
		}
		m.Doubt(v[1])
		m.Do(dispatch.Work)
		return m.derived("value", "the method is chosen at run time", v...)
	})
}

// Send calls a method.
func (m *Machine) Send(receiver Value, name string, args ...Value) Value {
	return m.Each(receiver, func(one Value) Value { return m.send(&Call{Receiver: one, Name: name, Args: args}) })
}

func (m *Machine) send(c *Call) Value {
	if v := m.sendDynamic(c); v != nil {
		return v
	}
	var expanded Value
	switch r := c.Receiver.(type) {
	case Null:
		return r
	case *Closure:
		if !m.Language.Dynamic {
			return m.Apply(r, c.Args...)
		}
	case *Text:
		if class := m.ClassOf(m.namedType(r)); class != nil && m.traits.TextNamesClass { // $class::create()
			expanded = &Static{ir.Type{Name: class.Name}}
		}
	case *Unknown:
		expanded = m.Expand(r, c.Name)
	case *Received:
		expanded = m.expandReceived(r, c.Name)
	}
	if expanded != nil && expanded != c.Receiver {
		return m.sendToEach(expanded, c)
	}
	class := m.ClassOf(TypeOf(c.Receiver))
	if class == nil {
		return m.library(c, nil)
	}
	method := m.overload(class, c)
	if _, unknown := c.Receiver.(*Unknown); method == nil || method.Body == nil || unknown && class.Kind == ir.Enum {
		return m.implicit(class, method, c)
	}
	return m.Run(method, c)
}

// Apply calls a closure, or anything else that can be called.
func (m *Machine) Apply(callee Value, args ...Value) Value {
	if m.Language.Dynamic {
		return m.Invoke(callee, &Call{Args: args})
	}
	return m.Each(callee, func(callee Value) Value {
		c := &Call{Receiver: callee, Name: ir.CallOperator, Args: args}
		switch f := callee.(type) {
		case *Closure:
			return m.applyClosure(f, c)
		case *Text: // 'App\emit'
			if function := m.Function(m.namedType(f).Name); function != nil {
				return m.callFunction(function, &Call{Name: function.Name, Args: args})
			}
		case *List: // [$this, 'method']
			if len(f.Entries) == 2 {
				return m.sendNamed(f.Entries[0].Value, f.Entries[1].Value, c)
			}
		case *Object:
			if m.traits.ObjectsAreFunctions && f.Class != nil && len(f.Class.Methods) > 0 {
				c.Name = f.Class.Methods[0].Name
			}
		}
		return m.send(c)
	})
}

func (m *Machine) applyClosure(f *Closure, c *Call) Value {
	if f.method != nil {
		return m.run(f.method, f.captured.this, f.captured.static, c, f.captured)
	}
	static, isStatic := f.receiver.(*Static)
	if isStatic && f.name == ir.Constructor {
		return m.construct(static.Type, c)
	}
	if isStatic && len(c.Args) > 0 && m.language.TakesReceiver(static.Type, f.name) {
		return m.Send(m.refine(c.Args[0], static.Type), f.name, c.Args[1:]...)
	}
	return m.Send(f.receiver, f.name, c.Args...)
}
