package interpret

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// This file finds the ways in which code says that it cannot deal with a message.
// What a catch block says is of a failure, and not of the kind of message.

func (m *Machine) noteComplaint(d dispatch.Unseen, logs bool) {
	if m.recording() {
		m.recorder.Report(m.ordinary(), d, logs, m.Here)
	}
}

// Refuse records that the messages on the current path are rejected, or meet a stub.
func (m *Machine) Refuse(how string) {
	if m.recording() {
		m.recorder.Complain(m.ordinary(), dispatch.Refusal, func() facts.Step { return facts.Step{At: m.Here(), What: how} })
	}
}

// noteThrown records an exception. thrown is the code that makes it, and may be nil.
func (m *Machine) noteThrown(t ir.Type, thrown *ir.Node) {
	if m.recording() {
		m.recorder.Fail(m.ordinary(), append(wordsIn(thrown), t.Short()), m.Here)
	}
}

// noteAssumed takes a condition that is about to be branched on. If what the scan takes the program's state to be
// decides it, a failure that follows may be the scan's own.
func (m *Machine) noteAssumed(holds *logic.Cond) {
	if m.recording() && !holds.ReadsMessage() && (!m.space.Overlap(m.path, holds) || m.space.Implies(m.path, holds)) {
		m.recorder.Assume(m.path)
	}
}

func wordsIn(code *ir.Node) (words []string) {
	code.Walk(func(n *ir.Node) {
		if n.Text != "" {
			words = append(words, n.Text)
		}
	})
	return words
}

// troubleIn says which side of a condition is for a bad, old or redelivered message, by the words in it.
func troubleIn(n *ir.Node) (whenTrue, whenFalse bool) {
	switch {
	case n.Op == ir.Not:
		whenFalse, whenTrue = troubleIn(n.Kids[0])
	case n.Op == ir.Binary && (n.Text == "&&" || n.Text == "||"):
		a, notA := troubleIn(n.Kids[0])
		b, notB := troubleIn(n.Kids[1])
		if whenTrue, whenFalse = a || b, notA && notB; n.Text == "||" {
			whenTrue, whenFalse = a && b, notA || notB
		}
	case n.Op == ir.Binary && (n.Text == "==" || n.Text == "<" || n.Text == "<="): // attempts < limit
		whenFalse, whenTrue = dispatch.TroubleIn(wordsIn(n))
	default:
		whenTrue, whenFalse = dispatch.TroubleIn(wordsIn(n))
	}
	return whenTrue, whenFalse
}
