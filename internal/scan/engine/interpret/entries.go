package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// EnterRest follows each method that can matter, that has not run yet, and that the container may call.
// Callers go first, so that a wrapper is seen with their arguments rather than on its own.
func (m *Machine) EnterRest(callable func(*ir.Method) bool) {
	var waiting []*ir.Method
	for _, class := range m.Scopes {
		for _, method := range class.Methods {
			if m.Graph.relevant[method] && method.Body != nil && method.Name != ir.Constructor && callable(method) {
				waiting = append(waiting, method)
			}
		}
	}
	isWaiting := map[*ir.Method]bool{}
	for _, method := range waiting {
		isWaiting[method] = true
	}
	// A caller comes before what it calls, as far as names tell; where they form a cycle, fewer parameters go first.
	slices.SortStableFunc(waiting, func(a, b *ir.Method) int { return len(a.Params) - len(b.Params) })
	visited := map[string]bool{}
	var follow func(*ir.Method)
	follow = func(method *ir.Method) {
		if !isWaiting[method] {
			return
		}
		isWaiting[method] = false
		if name := m.Graph.calledAs(method); !visited[name] {
			visited[name] = true
			for _, caller := range m.Graph.callers[name] {
				follow(caller)
			}
		}
		if !m.entered[method] {
			m.enterAlone(method)
		}
	}
	for _, method := range waiting {
		if len(m.Graph.callers[m.Graph.calledAs(method)]) == 0 || len(method.Annotations) > 0 && !annotated(method, lexicon.Wrapping) {
			follow(method)
		}
	}
	for _, method := range waiting {
		follow(method)
	}
}

// enterAlone follows a method whose caller is the framework, or is not in sight.
func (m *Machine) enterAlone(method *ir.Method) {
	owners := []*ir.Class{method.Class}
	if !method.Class.Instantiable() && !method.Static {
		owners = slices.DeleteFunc(slices.Clone(m.Subtypes(method.Class.Name)), func(c *ir.Class) bool {
			return !slices.Contains(m.Methods(c, method.Name)[:1], method)
		})
	}
	for _, owner := range owners {
		m.Enter(owner, method.At, func() {
			c := &Call{Name: method.Name, Receiver: &Static{ir.Type{Name: owner.Name}}}
			if !method.Static && m.container.Manages(owner) {
				c.Receiver = m.Instance(owner)
			} else if made := m.container.Made(owner); !method.Static && made != nil {
				c.Receiver = made
			} else if !method.Static {
				c.Receiver = m.placeholder(owner, m.Unknown("this", "the object is made at run time"), false)
			}
			for _, param := range method.Params {
				c.Args = append(c.Args, m.outsideArgument(owner, method, param))
			}
			m.Run(method, c)
		})
	}
}

func (m *Machine) outsideArgument(owner *ir.Class, method *ir.Method, param *ir.Field) Value {
	if v := m.container.Inject(owner, param); v != nil {
		return v
	}
	calledByOthers := slices.ContainsFunc(m.Graph.callers[m.Graph.calledAs(method)], func(caller *ir.Method) bool {
		return (caller.Class != method.Class || method.Class.Kind == ir.Module && caller != method) && m.Graph.mayCall(caller, method)
	})
	// No caller has passed a lambda, or the method would have run.
	declared := m.ClassOf(param.Type)
	impossible := declared != nil && !declared.Instantiable() && m.Modules[declared.File] == m.Modules[method.Class.File] && len(m.Subtypes(declared.Name)) == 0
	return &Unknown{
		Name: param.Name, Type: param.Type, external: len(param.Annotations) > 0, unused: !calledByFramework(method) && (!calledByOthers || impossible),
		Lost: facts.Step{At: param.At, What: param.Name + " is a parameter of " + method.Name + ", whose caller is not in sight"},
	}
}

func annotated(method *ir.Method, with *lexicon.List) bool {
	return slices.ContainsFunc(method.Annotations, func(a *ir.Annotation) bool { return with.Has(a.Type.Short()) })
}

func calledByFramework(method *ir.Method) bool {
	return method == method.Class.File.Script || method.Name == ir.CallOperator || slices.ContainsFunc(method.Annotations, func(a *ir.Annotation) bool {
		return !lexicon.Wrapping.Has(a.Type.Short())
	})
}

// Unused reports whether a value comes from a parameter of a method that nothing calls.
func Unused(v Value) bool {
	switch v := v.(type) {
	case *Unknown:
		return v.unused
	case *Object:
		return Unused(v.Fields[underlyingField])
	}
	return false
}

// UnusedIn reports whether any of the names has such a value in it.
func UnusedIn(names ...*Text) bool {
	return slices.ContainsFunc(names, func(name *Text) bool {
		return slices.ContainsFunc(name.Pieces, func(p Piece) bool { return p.Hole != nil && p.Hole.unused })
	})
}

// RunForOneCaller runs a method that has other callers out of sight, so it is still to be followed on its own.
func (m *Machine) RunForOneCaller(method *ir.Method, c *Call) {
	entered := m.entered[method]
	m.Run(method, c)
	m.entered[method] = entered
}

// Entered reports whether a method has been followed.
func (m *Machine) Entered(method *ir.Method) bool { return m.entered[method] }

// Made reports whether a call has been made, within a method that may lead to the framework.
func (m *Machine) Made(call *ir.Node) bool { return m.made[call] }

// maxRounds allows for a key that passes through three stores.
const maxRounds = 8

// Repeat runs the whole program until the objects that it reads back are those that it makes.
// Only the last round's findings remain. A bound on the whole is reported at the given place.
func (m *Machine) Repeat(at facts.Position, round func()) {
	m.pools.wanted = map[*ir.Class]bool{}
	summary := ""
	for range maxRounds {
		m.Findings = Findings{Types: m.Types, Modules: m.Modules, Roles: map[*ir.Field]Role{}, Settings: map[string]bool{}}
		m.instances, m.statics, m.entered = map[*ir.Class]*Object{}, map[*ir.Class]*Object{}, map[*ir.Method]bool{}
		m.effort = effort{followed: map[followedCall]bool{}, abandoned: map[*ir.Method]int{}}
		m.pools.last, m.pools.filling = m.pools.filling, map[*ir.Class][]*Object{}
		m.pools.lastRows, m.pools.rows, m.world = m.pools.rows, nil, newWorld()
		start := m.steps
		m.sending = newSending()
		round()
		m.settleSends()
		next := m.pools.summary()
		if m.pools.overflowed {
			m.Report(bounds.Rows.Reached(at))
		}
		if next == summary {
			return
		} else if 2*m.steps-start > programSteps { // another round that ran out of steps would replace these findings with fewer
			m.Report(bounds.Steps.Reached(at))
			return
		}
		summary = next
	}
	m.Report(bounds.Rounds.Reached(at))
}
