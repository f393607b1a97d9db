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
		m.noteThrown(TypeOf(thrown), n)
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
// It gives the value of the try block.
func (m *Machine) try(n *ir.Node) Value {
	entry, catches := m.path, n.Kids[2:]
	blocks := make([]*catchBlock, len(catches))
	for i, catch := range catches {
		blocks[i] = m.expect(n.Kids[0], catch)
	}
	start := m.path
	earlier, effects, tests := len(m.thrown), m.effects, m.tests
	m.trying++
	result := m.eval(n.Kids[0])
	m.trying--
	thrown, works := slices.Clone(m.thrown[earlier:]), m.effects > effects
	m.thrown = m.thrown[:earlier]
	after := []*logic.Cond{m.path}
	for _, r := range blocks {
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
		after, r.withoutTest = append(after, m.path), m.tests == tests
	}
	if m.trying > 0 {
		m.thrown = append(m.thrown, thrown...)
	}
	m.finally(n.Kids[1], entry, m.space.AnyOf(after))
	return result
}

func (m *Machine) runCatch(r *catchBlock, caught []exception) {
	outer, outerCaught := m.failures.running, m.caught
	if m.caught = caught; slices.Contains(m.failures.blocks, r) {
		m.failures.running = r
	}
	m.path = m.space.Or(r.entry, r.thrown)
	m.catching++
	m.eval(r.catch)
	m.catching--
	m.failures.running, m.caught = outer, outerCaught
	m.failures.forget(r)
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

// expect splits off the path on which a try block fails into a catch block.
// The block's variable is new, so the two paths exclude each other, and ordinary can take it out again.
func (m *Machine) expect(body, catch *ir.Node) *catchBlock {
	s, none := m.space, logic.False
	r := &catchBlock{catch: catch, at: m.position(catch), fails: s.Maybe(), thrown: none, open: none, worked: none, named: none, reached: none}
	// What a serializer makes in a catch block goes on to the handlers like any message.
	if m.recording() && !m.preparing && !m.recorder.Worked(m.path) && m.ordinary() != none {
		if m.failures.blocks, r.failure = append(m.failures.blocks, r), givesUp(catch); !r.failure && fallible(body) {
			r.open = s.Project(m.path)
		}
	}
	r.entry, m.path = s.And(m.path, r.fails), s.Without(m.path, r.fails)
	return r
}

// ordinary gives the part of the current path on which nothing has failed.
func (m *Machine) ordinary() *logic.Cond { return m.failures.ordinary(m.path) }

// unwinding is what the running entry point has to do with exceptions.
type unwinding struct {
	// trying, catching and finishing count the try, catch and finally blocks that it is in.
	trying, catching, finishing int
	// thrown holds what no catch block has taken yet, and caught what the running one took.
	thrown, caught []exception
	// effects counts the consumer's calls and work.
	effects  int
	failures failures
}
