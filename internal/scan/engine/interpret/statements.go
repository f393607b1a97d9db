package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// execute runs a statement. It reports false for a node that is an expression.
func (m *Machine) execute(n *ir.Node) bool {
	switch f := m.frame; n.Op {
	case ir.Block:
		if n.Text == ir.Stub {
			m.Refuse("it is a stub")
		}
		for i, entry := 0, m.path; i < len(n.Kids) && !m.halted(); i++ {
			m.statement(n.Kids[i])
			if m.simplifyPath(entry); n == f.method.Body && m.atTopLevel() {
				m.path = entry // a module that seems to fail may do so only on what the scan takes its settings to be
			}
		}
	case ir.Declare:
		m.declare(n.Text, m.refine(m.eval(n.Kids[0]), *n.Type))
		m.frame.variables[n.Text].declared = n.Type
		m.Do(dispatch.Classify)
	case ir.If:
		m.branch(n)
	case ir.Loop:
		m.loop(n)
	case ir.Each:
		m.forEach(n)
	case ir.Return:
		f.returned = m.leave(n.Kids[0], &f.returned)
	case ir.Result:
		if i := m.innermost(false); i != nil {
			i.results = m.leave(n.Kids[0], &i.results)
		}
	case ir.Throw:
		m.throw(n.Kids[0])
	case ir.Labelled:
		f.label = n.Text
		m.eval(n.Kids[0])
	case ir.Break, ir.Continue:
		m.jump(n)
	default:
		return false
	}
	return true
}

// yield adds to a generator. It gives the element, as a library that runs generators as coroutines sends that back.
func (m *Machine) yield(element *ir.Node) Value {
	f := m.frame
	if f.yielded == nil {
		f.yielded = &List{}
	}
	if m.addElement(f.yielded, element, m.path); !m.traits.EntriesAreMembers || len(f.yielded.Entries) == 0 {
		return Null{}
	}
	return f.yielded.Entries[len(f.yielded.Entries)-1].Value
}

func (m *Machine) jump(n *ir.Node) {
	target := m.innermost(true)
	if all := m.frame.jumps; n.Text != "" {
		i := slices.IndexFunc(all, func(j *jumps) bool { return j.label == n.Text })
		if i < 0 { // running on loses nothing that follows the block
			m.Lose("a jump out of a labelled block is not followed")
			return
		}
		target = all[i]
	} else if (n.Op == ir.Break || target == nil) && len(all) > 0 {
		target = all[len(all)-1]
	}
	if target != nil && target.loop && n.Op == ir.Continue {
		target.continued = m.space.Or(target.continued, m.path)
	} else if target != nil {
		target.broke = m.space.Or(target.broke, m.path)
	}
	m.path = logic.False
}

// leave ends the path with a value, and gives the values so far with that one.
func (m *Machine) leave(n *ir.Node, values *[]Alternative) []Alternative {
	v := m.eval(n)
	if n != nil && n.Op != ir.Null {
		m.Do(dispatch.Classify)
	}
	path := m.path
	m.path = logic.False
	return append(*values, Alternative{path, v})
}

// resume continues the paths that left with a value, and the one that ran to the end.
func (m *Machine) resume(entry *logic.Cond, left []Alternative) Value {
	left = append(left, Alternative{m.path, Null{}})
	paths := make([]*logic.Cond, len(left))
	for i, a := range left {
		if paths[i] = a.When; a.When != logic.False {
			left[i].When = m.space.Within(a.When, entry)
		}
	}
	if m.path = m.space.AnyOf(paths); m.frame.widened && m.Language.Dynamic {
		if v := m.withoutConditions(left); v != nil {
			return v
		}
	}
	return m.tidy(m.choose(left))
}

func (m *Machine) innermost(loop bool) *jumps {
	for _, j := range slices.Backward(m.frame.jumps) {
		if j.loop == loop {
			return j
		}
	}
	return nil
}

func (m *Machine) jumping(loop bool, run func(*jumps)) *jumps {
	f, j := m.frame, &jumps{loop: loop, label: m.frame.label, entry: m.path, broke: logic.False, continued: logic.False}
	f.jumps, f.label = append(f.jumps, j), ""
	run(j)
	f.jumps, m.path = f.jumps[:len(f.jumps)-1], m.space.Or(m.path, j.broke)
	return j
}

func (m *Machine) iterate(j *jumps, body *ir.Node) {
	m.eval(body)
	m.path, j.continued = m.space.Or(m.path, j.continued), logic.False
	m.simplifyPath(j.entry)
}

// loop unrolls while the condition is sure to hold. What remains runs once, with the variables that it changes unknown.
func (m *Machine) loop(n *ir.Node) {
	condition, body, update := n.Kids[0], n.Kids[1], n.Kids[2]
	m.jumping(true, func(j *jumps) {
		for i := 0; condition != nil && i < MaxIterations && !m.halted(); i++ {
			holds := m.truth(m.eval(condition))
			if !m.space.Overlap(m.path, holds) {
				return
			} else if !m.space.Implies(m.path, holds) {
				break
			}
			m.iterate(j, body)
			m.eval(update)
		}
		n.Walk(func(inner *ir.Node) {
			if inner.Op == ir.Assign && inner.Kids[0].Op == ir.Name && inner.Kids[1].Op == ir.Binary && m.frame.lookup(inner.Kids[0].Text) != nil {
				m.assign(inner.Kids[0], m.derived(inner.Kids[0].Text, "it changes in a loop", m.eval(inner.Kids[0])))
			}
		})
		m.under(m.space.Maybe(), func() { m.iterate(j, body) })
	})
}

func (m *Machine) forEach(n *ir.Node) {
	list := m.present(m.eval(n.Kids[0]))
	if o, isObject := list.(*Object); isObject && o.Stream != nil {
		o.Stream(m.loopBody(n))
		return
	} else if isObject {
		list = m.derived("element", "it comes from an iterator", o)
	}
	m.jumping(true, func(j *jumps) {
		m.Elements(list, func(key, element Value) {
			if n.Kids[1] != nil {
				m.bindLoopVariable(n.Kids[1], key)
			}
			m.bindLoopVariable(n.Kids[2], element)
			m.iterate(j, n.Kids[3])
		})
	})
}

func (m *Machine) bindLoopVariable(target *ir.Node, v Value) {
	switch target.Op {
	case ir.Declare:
		m.declare(target.Text, m.refine(v, *target.Type))
	case ir.Name:
		m.declare(target.Text, v)
	default:
		m.assign(target, v)
	}
}
