package interpret

import (
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// agenda holds the functions that libraries will call once the top-level code has run: routes, timers and hooks.
type agenda struct {
	waiting []*turn
	running *turn
	// turns counts how often each function has been put on it.
	turns map[*ir.Method]int
}

type turn struct {
	// It has a function, or else resumes a call that was put off.
	function *Closure
	resume   func()
	// early is set for a part of start-up, and cause is the turn that has asked for this one.
	early bool
	cause *turn
}

// maxTurns is above the number of routers that a program makes from one function.
const maxTurns = 64

// methodOf gives the code that a function runs, or nil.
func (m *Machine) methodOf(f *Closure) *ir.Method {
	if f.method != nil {
		return f.method
	}
	return m.Method(m.ClassOf(TypeOf(f.receiver)), f.name)
}

// lacksObject holds for a method as its decorator is given it: on its class, with no object yet.
func (m *Machine) lacksObject(f *Closure) bool {
	_, onClass := f.receiver.(*Static)
	return onClass && f.method == nil && m.traits.EntriesAreMembers && m.methodOf(f) != nil && !m.methodOf(f).Static
}

// leadsOn reports whether a function may lead to the framework: by its own code or, if it wraps another, by that one's.
func (m *Machine) leadsOn(f *Closure) bool { return m.leadsOnWithin(f, 0) }

func (m *Machine) leadsOnWithin(f *Closure, depth int) bool {
	if m.Graph.relevant[m.methodOf(f)] {
		return true
	}
	const maxWrappers = 3
	for around := f.captured; around != nil && around.method != around.method.Class.File.Script && depth < maxWrappers; around = around.captured {
		for _, param := range around.method.Params {
			if slot := around.variables[param.Name]; slot != nil {
				if wrapped, ok := slot.value.(*Closure); ok && m.leadsOnWithin(wrapped, depth+1) {
					return true
				}
			}
		}
	}
	return false
}

// functionsIn gives a function, or those in a table of them.
func (m *Machine) functionsIn(v Value, depth int) (all []*Closure) {
	switch v := v.(type) {
	case *Closure:
		return []*Closure{v}
	case *Choice:
		for _, a := range v.Alternatives {
			all = append(all, m.functionsIn(a.Value, depth)...)
		}
	case *List:
		for i := 0; i < len(v.Entries) && depth < 3; i++ {
			all = append(all, m.functionsIn(v.Entries[i].Value, depth+1)...)
		}
	}
	return all
}

// Later has a function called once the running code has ended. The words are those of the code that asks for it.
func (m *Machine) Later(function Value, words ...string) {
	for _, f := range m.functionsIn(function, 0) {
		method, again := m.methodOf(f), false
		for t := m.running; t != nil && t.function != nil; t = t.cause {
			again = again || m.methodOf(t.function) == method && t.function.captured == f.captured || t.cause != nil && m.methodOf(t.function) == method
		}
		// A wrapper's code runs once for each function that it wraps.
		if !m.leadsOn(f) || again || m.lacksObject(f) || m.turns[method] >= maxTurns && m.Graph.relevant[method] {
			continue
		}
		m.turns[method]++
		early := slices.ContainsFunc(append(words, method.Name), lexicon.Starting.Has) && !slices.ContainsFunc(words, lexicon.Request.Has)
		m.waiting = append(m.waiting, &turn{function: f, early: early, cause: m.running})
	}
}

// RunLater runs all that Later has put off, start-up first.
func (m *Machine) RunLater() {
	for len(m.waiting) > 0 {
		next := max(0, slices.IndexFunc(m.waiting, func(t *turn) bool { return t.early }))
		m.running = m.waiting[next]
		m.waiting = slices.Delete(m.waiting, next, next+1)
		if m.running.function == nil {
			m.running.resume()
		} else {
			m.enterFunction(m.running.function, false)
		}
	}
	m.running = nil
}

// enterFunction follows a function whose caller has no source. With unused, what its parameters give is no fact.
func (m *Machine) enterFunction(f *Closure, unused bool) {
	method := m.methodOf(f)
	m.Enter(method.Class, method.At, func() {
		c := &Call{}
		for _, param := range method.Params {
			var v Value = &Unknown{Name: param.Name, Type: param.Type, external: true, unused: unused}
			if injected := m.container.Argument(method.Class, method, param); injected != nil {
				v = injected
			} else if param.Value != nil && param.Value.Op != ir.Null && param.Value.Op != ir.Boolean && param.Value.Op != ir.Number {
				v = nil
			} else {
				v.(*Unknown).Lost.At, v.(*Unknown).Lost.What = param.At, param.Name+" is a parameter of "+methodName(method)+", whose caller is not in sight"
			}
			c.Args = append(c.Args, v)
		}
		m.Invoke(f, c)
	})
}

// passFunctions takes the functions that a call without source is given to run: later if it registers them, and else now.
// It gives nil where the call is still to be judged.
func (m *Machine) passFunctions(c *Call, result *Unknown) Value {
	var functions []*Closure
	var words []string
	others := 0
	for _, arg := range slices.Concat(c.Args, valuesByName(c.Named)) {
		_, direct := arg.(*Closure)
		if text, fixed := Fixed(arg); fixed {
			words = append(words, text)
		}
		if !direct {
			others++
		}
		if direct || !m.Consuming() {
			functions = append(functions, m.functionsIn(arg, 0)...)
		}
	}
	if len(functions) == 0 || m.Consuming() && c.Name == ir.Constructor {
		return nil
	}
	if !m.Consuming() && (m.atTopLevel() || c.Name == ir.Constructor || lexicon.Scheduling.Has(c.Name)) {
		for _, f := range functions {
			m.Later(f, append(words, c.Name)...)
		}
		if len(functions) == 1 && others == 0 && c.Name != ir.Constructor && !lexicon.Scheduling.Has(c.Name) { // asyncHandler(f)
			return functions[0]
		}
		return nil
	}
	if receiver, _ := c.Receiver.(*Unknown); others > 0 {
		m.judge(c, receiver)
	}
	var made Value = result
	for _, f := range functions {
		if answer := m.runPassed(f, c, result); isObject(m.Present(answer)) && !m.Consuming() { // retry(connect)
			made = m.Present(answer)
		}
	}
	return made
}

func (m *Machine) runPassed(f *Closure, c *Call, result *Unknown) (answer Value) {
	method := m.methodOf(f)
	if !m.Consuming() && !m.leadsOn(f) || m.lacksObject(f) {
		return nil
	}
	args := []Value{m.element(c.Receiver)}
	for i := 1; method != nil && i < len(method.Params); i++ {
		args = append(args, m.element(c.Receiver))
	}
	m.under(m.space.Maybe(), func() {
		answer = m.Apply(f, args...)
		if _, isTest := answer.(Bool); isTest {
			result.Selects = result.Selects || m.mayDecide(answer)
		}
	})
	return answer
}

func valuesByName(named map[string]Value) (values []Value) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		values = append(values, named[name])
	}
	return values
}

// EnterLive is EnterRest for a dynamic language, in which a function that nothing calls is dead. It follows those that
// can matter and have not run, if a framework calls them or a call of their name was lost. Own tells the program's files from its libraries'.
func (m *Machine) EnterLive(own func(*ir.File) bool) {
	tried := map[*ir.Method]bool{}
	for _, sure := range []bool{true, false, false} {
		for _, method := range m.Graph.functions {
			if m.RunLater(); !m.Graph.relevant[method] || m.entered[method] || tried[method] || method.Body == nil || method.Name == ir.Constructor {
				continue
			}
			byFramework := m.isEntryPoint(method, own(method.Class.File))
			passedOver := own(method.Class.File) && slices.ContainsFunc(m.Graph.calls[method.Name], func(c callIn) bool {
				return m.entered[c.method] && !m.made[c.node] && m.Graph.mayCall(c.method, method) || !m.Graph.relevant[c.method] && own(c.method.Class.File)
			})
			if !byFramework && (sure || !m.missed[method.Name] && !passedOver && m.abandoned[method] == 0) {
				continue
			}
			tried[method] = true
			for _, f := range m.valuesOf(method, byFramework) {
				m.enterFunction(f, !byFramework && !m.missed[method.Name])
			}
		}
	}
	m.RunLater()
}

// isEntryPoint reports whether a library calls a function by its decorator, its class or a convention.
func (m *Machine) isEntryPoint(method *ir.Method, own bool) bool {
	class := method.Class
	switch {
	case m.Graph.parents[method] != nil:
		exported := class.File.Exports[ir.DefaultExport].Name == method.Name && !m.Graph.imported[class.File]
		return own && m.Graph.parents[method] == class.File.Script && (exported || lexicon.Conventional.Has(method.Name))
	case !own && !m.HasInstance(class) || !m.container.Manages(class):
		return false
	case slices.ContainsFunc(method.Annotations, func(a *ir.Annotation) bool { return !lexicon.Wrapping.Has(a.Type.Short()) }):
		return true
	}
	extendsUnread := slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool {
		return m.libraryOf(above.Parent) != "" && !lexicon.EmptyBase.Has(above.Parent.Short())
	})
	return own && extendsUnread && method.Public && (len(m.Graph.calls[method.Name]) == 0 || lexicon.Conventional.Has(method.Name))
}

// valuesOf gives a function as something that can be called. With makes, a method's object is made if there is none.
func (m *Machine) valuesOf(method *ir.Method, makes bool) (all []*Closure) {
	switch {
	case m.closures[method] != nil:
		return []*Closure{m.closures[method]}
	case m.Graph.parents[method] != nil || method.Class.Kind == ir.Module:
		return nil
	case method.Static:
		return []*Closure{Reference(&Static{ir.Type{Name: method.Class.Name}}, method.Name)}
	}
	for _, class := range m.Subtypes(method.Class.Name) {
		if m.Method(class, method.Name) == method && (m.HasInstance(class) || makes && len(m.Subtypes(class.Name)) == 1) {
			all = append(all, Reference(m.Instance(class), method.Name))
		}
	}
	return all
}
