package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// exception is one that a consumer is seen to throw for some messages and not for others.
type exception struct {
	// when is on the message alone: joining the other tests of many handlers doubles the cost for each.
	when *logic.Cond
	// names holds its class and those above it, without their packages.
	names []string
}

// Fail ends the current path.
func (m *Machine) Fail() { m.path = logic.False }

func (m *Machine) throw(n *ir.Node) {
	thrown := m.eval(n)
	if n.Op != ir.Name || m.caught == nil {
		m.raise(TypeOf(thrown))
		return
	}
	for _, e := range m.caught { // throw e
		m.thrown = append(m.thrown, exception{m.space.And(e.when, m.space.Project(m.path)), e.names})
	}
	m.Fail()
}

// raise ends the current path with an exception. One that the message has no part in is like any failure of a library.
func (m *Machine) raise(t ir.Type) {
	if m.trying > 0 && m.recorder != nil && t.Name != "" && m.path.ReadsMessage() {
		names := []string{t.Name}
		if class := m.ClassOf(t); class != nil {
			names = m.Ancestry(class)
		}
		for i, name := range names {
			names[i] = ir.ShortName(name)
		}
		m.thrown = append(m.thrown, exception{m.space.Project(m.ordinary()), names})
	}
	m.Fail()
}

func (m *Machine) takes(catch *ir.Node, e exception) bool {
	return slices.ContainsFunc(catch.Type.Union, func(t ir.Type) bool {
		return m.language.Catches(t.Short(), e.names)
	})
}

// try runs each catch block for a failure, which is possible from the start, and for the exceptions that are seen to reach it.
func (m *Machine) try(n *ir.Node) {
	entry, catches := m.path, n.Kids[2:]
	rescues := make([]*rescue, len(catches))
	for i, catch := range catches {
		rescues[i] = m.expect(n.Kids[0], catch)
	}
	start := m.path
	earlier, effects, tests := len(m.thrown), m.effects, m.tests
	m.trying++
	m.eval(n.Kids[0])
	m.trying--
	thrown, works := slices.Clone(m.thrown[earlier:]), m.effects > effects
	m.thrown = m.thrown[:earlier]
	after := []*logic.Cond{m.path}
	for _, r := range rescues {
		var caught []exception
		thrown = slices.DeleteFunc(thrown, func(e exception) bool {
			if !m.takes(r.catch, e) {
				return false
			}
			caught, r.thrown = append(caught, e), m.space.Or(r.thrown, e.when)
			return true
		})
		if r.thrown != logic.False {
			r.thrown = m.space.And(m.space.And(start, m.space.Maybe()), r.thrown)
		}
		r.failure = r.failure || works && takesAny(r.catch, lexicon.BroadException)
		m.runCatch(r, caught)
		after, r.aside = append(after, m.path), m.tests == tests
	}
	if m.trying > 0 {
		m.thrown = append(m.thrown, thrown...)
	}
	m.finally(n.Kids[1], entry, m.space.AnyOf(after))
}

func (m *Machine) runCatch(r *rescue, caught []exception) {
	outer, outerCaught := m.rescuing, m.caught
	if m.caught = caught; slices.Contains(m.rescues, r) {
		m.rescuing = r
	}
	m.path = m.space.Or(r.entry, r.thrown)
	m.catching++
	m.eval(r.catch)
	m.catching--
	m.rescuing, m.caught = outer, outerCaught
	m.dismiss(r)
}

// finally runs a block for all that entered the statement, and goes on with what had reached its end.
func (m *Machine) finally(block *ir.Node, entry, after *logic.Cond) {
	if m.path = after; block == nil || len(block.Kids) == 0 {
		return
	}
	m.path = entry
	m.finishing++
	m.eval(block)
	m.finishing--
	if m.path == entry {
		m.path = after
	} else {
		m.path = m.space.And(after, m.path)
	}
}
