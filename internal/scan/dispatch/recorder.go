// Package dispatch turns a walk through a consumer's code into a
// facts.Dispatch. A scanner reports each test of the message and each thing
// that the code does, with the condition under which it happens; this package
// decides what counts as handling, the same way for every language.
//
// A test selects the messages for which it behaves differently than it does
// for a key that the code has never heard of. The rest miss it. A miss undoes
// what only led up to the test: an enclosing selection, a call into the
// dispatcher, a look-up in a database.
//
// The miss decides. A message that no branch takes is unhandled if it is sure to meet a
// complaint (complaints.go), a catch-all if it meets work that is more than book-keeping
// (effects.go), and otherwise unhandled in silence.
package dispatch

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Act is how much something that the code does says about handling.
type Act int

const (
	// Classify is setting a local variable or returning a value. It counts
	// for a selected message unless a later test misses that message.
	Classify Act = iota
	// Observe is logging or counting. It counts only in a branch of its own, and
	// not for a prefix or a pattern where other branches do more.
	Observe
	// Call is calling the project's own function, or counting in its memory. It counts for a
	// selected message unless a test within it misses that message.
	Call
	// Change is changing the service's state, or book-keeping. It is work for the messages
	// that have it to themselves, and nothing before or after a test that they miss.
	Change
	// Prepare is work that counts for any message, unless a test follows it
	// and misses: then it was validation.
	Prepare
	// Work counts unless it is only for exceptional messages.
	Work
)

// Form is the kind of code that makes a test.
type Form int

// The forms of a test.
const (
	If Form = iota
	Switch
	// Lookup is a look-up in a table of data, which a later test may take further.
	Lookup
	// Registry is a look-up in a table of handlers.
	Registry
)

// Case is one way out of a test.
type Case struct {
	// Taken and Skipped may overlap where the test is not fully known.
	Taken, Skipped *logic.Cond
	At             facts.Position
	// Family is set for a handler of a class and all below it. Beside handlers that work, it must do more than log.
	Family bool
}

// Recorder collects what one consumer does with one symbolic message.
type Recorder struct {
	space      *logic.Space
	selections []*selection
	index      selectionIndex
	marks      []*mark
	markOf     map[markKey]*mark
	// work holds the messages that meet Work, and ownWork those that meet any effect because the code names them.
	work, ownWork union
	// assumed and declined hold those whose failure may be the scan's own, or is meant to let them pass.
	assumed, declined union
	// undecided holds those that meet a choice which could not be followed.
	undecided union
	// promoted holds the fields that select, and is true for those whose values are spelt as events are.
	promoted   map[envelopeField]bool
	effects    []effect
	recorded   map[effect]bool
	complaints []complaint
	unresolved []doubt
	decodes    []decode
	reads      reads
	sending    sending
	judged     []judged
	tests      []test
	// bare is set by a test that shows the consumer to select, whatever follows it.
	bare bool
}

type selection struct {
	cond, missed, undone *logic.Cond
	// siblings holds what the whole test selects, and test is its index.
	siblings *logic.Cond
	test     int
	at       facts.Position
	form     Form
	marks    []*mark
	// incidental is set for a test within a branch that has named the key, and that says no more of which event it is.
	incidental bool
	family     bool
}

// mark is an act, the messages that reach it, and those it still counts for.
type mark struct {
	markKey
	live *logic.Cond
	// offered is how many selections have been checked against the mark.
	offered int
	named   bool
}

type markKey struct {
	act   Act
	reach *logic.Cond
}

// test is a branching on the message. Of the messages that reach it, some hit a case, and the rest have missed.
type test struct {
	path, reach, hit, missed *logic.Cond
	selections               []*selection
	at                       facts.Position
	form                     Form
	// dispatches is false for a test that is more likely business logic.
	dispatches bool
}

type doubt struct {
	cond *logic.Cond
	why  facts.Step
}

type decode struct {
	cond   *logic.Cond
	typeID string
}

// NewRecorder returns a recorder for conditions of the space.
func NewRecorder(space *logic.Space) *Recorder {
	return &Recorder{
		space: space, markOf: map[markKey]*mark{}, recorded: map[effect]bool{}, promoted: map[envelopeField]bool{},
		reads:   reads{covered: map[PayloadField]*logic.Cond{}, optional: map[PayloadField]bool{}},
		sending: sending{under: map[*logic.Cond]*Sends{}},
	}
}

// Test records a branching that the messages in path reach.
func (r *Recorder) Test(path *logic.Cond, form Form, at facts.Position, cases []Case) {
	s := r.space
	reach := s.Project(path)
	var added []*selection
	var hits []*logic.Cond
	for _, c := range cases {
		if hit := r.selected(path, c); hit != logic.False {
			added = append(added, &selection{cond: hit, undone: logic.False, at: c.At, form: form, family: c.Family})
			hits = append(hits, hit)
		}
	}
	if len(added) == 0 && form == If {
		return
	}
	r.bare = r.bare || len(cases) == 0
	hit := s.AnyOf(hits)
	missed := s.Without(reach, hit)
	// A lone comparison of a body field is more often business logic than dispatch.
	dispatches := form != If || reach == logic.True ||
		s.Within(hit, reach).Reads(func(v *logic.Var) bool { return !r.mayBeData(v) })
	if dispatches {
		r.undo(reach, missed, form)
	}
	// Nothing says which side of a test that cannot be expressed is the ordinary one.
	r.bare = r.bare || hit.Reads(func(v *logic.Var) bool { return v.Test.Op == facts.OpOpaque })
	whole := func(v *logic.Var) bool { return len(v.Test.Subject.Edits) == 0 }
	incidental := reach.NamesValue(func(v *logic.Var) bool { return whole(v) && v.Test.Subject.Field == facts.FieldKey }) &&
		!s.Within(hit, reach).NamesValue(whole)
	// So is a test of what the branch has itself brought about, which all its messages pass.
	incidental = incidental || form == If && hit == reach
	for i, sel := range added {
		r.index.add(len(r.selections)+i, sel.cond)
		sel.missed, sel.siblings, sel.test, sel.incidental = missed, hit, len(r.tests), incidental && !reach.Holds(nil)
	}
	r.selections = append(r.selections, added...)
	r.tests = append(r.tests, test{path, reach, hit, missed, added, at, form, dispatches})
}

// selected gives the messages for which a case differs from what it is for a
// message that the code does not name.
func (r *Recorder) selected(path *logic.Cond, c Case) *logic.Cond {
	s := r.space
	if !c.Taken.ReadsMessage() && !c.Skipped.ReadsMessage() {
		return logic.False
	}
	reach := s.Project(path)
	taken, skipped := s.Project(c.Taken), s.Project(c.Skipped)
	var plain logic.Message
	if c.Taken.Holds(nil) == c.Skipped.Holds(nil) {
		taken, skipped = s.Project(s.And(path, c.Taken)), s.Project(s.And(path, c.Skipped))
		plain = reach.Plainest()
	}
	differs := func(c *logic.Cond) *logic.Cond {
		if c.Holds(plain) {
			return s.Without(reach, c)
		}
		return s.And(reach, c)
	}
	return s.Or(differs(taken), differs(skipped))
}

// acts reports whether anything beyond sorting and logging was done for a selection.
func (sel *selection) acts() bool {
	return slices.ContainsFunc(sel.marks, func(m *mark) bool { return m.act >= Call })
}

// works reports whether something was changed for a selection.
func (sel *selection) works() bool {
	return slices.ContainsFunc(sel.marks, func(m *mark) bool { return m.act >= Change })
}

func (r *Recorder) undo(reach, missed *logic.Cond, form Form) {
	s := r.space
	if missed == logic.False {
		return
	}
	for _, sel := range r.selections {
		// A switch has the last word over a test that only validated, decoded or logged.
		onlyLedUp := form != If && !sel.acts() && (sel.form == If && len(sel.marks) > 0 || s.Implies(reach, sel.siblings))
		if onlyLedUp || sel.form == Lookup && len(sel.marks) == 0 || s.Implies(reach, sel.cond) {
			sel.undone = s.Or(sel.undone, missed)
		}
	}
	for _, m := range r.marks {
		if m.act == Classify || s.Implies(reach, m.reach) {
			m.live = s.Without(m.live, missed)
			// The same act after the test is a new one.
			delete(r.markOf, m.markKey)
		}
	}
}

// Tests counts the tests so far.
func (r *Recorder) Tests() int { return len(r.tests) }

// Selective reports whether only messages that the code names reach path.
func (r *Recorder) Selective(path *logic.Cond) bool {
	return !r.space.Project(path).Holds(nil)
}

// Worked reports whether every message on path is known to cause work.
func (r *Recorder) Worked(path *logic.Cond) bool {
	return r.work.covers(r.space, r.space.Project(path))
}

// Do records an act that the messages in path reach.
func (r *Recorder) Do(path *logic.Cond, act Act) { r.Record(path, Deed{Act: act}) }

// credit marks the selections whose own branch makes an act. It reports whether one of them names its messages, as a family does not.
func (r *Recorder) credit(reach *logic.Cond, act Act) (named bool) {
	s := r.space
	if reach.Holds(nil) {
		return false
	}
	key := markKey{act, reach}
	m := r.markOf[key]
	if m == nil {
		m = &mark{markKey: key, live: reach}
		r.markOf[key] = m
		r.marks = append(r.marks, m)
	}
	// What is logged of a message that has missed a test is no credit to an earlier one, and nor is a bare call after a dispatch.
	lastMissed := -1
	for i := len(r.tests) - 1; act == Observe || act == Call; i-- {
		if lastMissed = i; i < 0 || (act == Observe || r.tests[i].dispatches) && s.Implies(reach, r.tests[i].missed) {
			break
		}
	}
	for _, i := range r.index.candidates(reach, m.offered) {
		if sel := r.selections[i]; s.Overlap(reach, sel.cond) && !s.Overlap(reach, sel.missed) &&
			sel.test > lastMissed && (act != Observe || s.Implies(reach, sel.cond)) {
			sel.marks, m.named = append(sel.marks, m), m.named || !sel.family
		}
	}
	m.offered = len(r.selections)
	return m.named
}

// Lose records that the messages in path go where the scanner cannot follow.
func (r *Recorder) Lose(path *logic.Cond, why facts.Step) {
	reach := r.space.Project(path)
	for _, d := range r.unresolved {
		if r.space.Implies(reach, d.cond) {
			return
		}
	}
	r.unresolved = append(r.unresolved, doubt{reach, why})
}

// LoseChoice is Lose for a choice by the key or the type. The handler of a class has not handled a message merely by making that choice.
func (r *Recorder) LoseChoice(path *logic.Cond, why facts.Step) {
	reach := r.space.Project(path)
	if r.Lose(path, why); !reach.Reads(isKey) {
		r.undecided.add(r.space, reach)
	}
}

// Decode records that the messages in path are decoded into a payload type.
func (r *Recorder) Decode(path *logic.Cond, typeID string) {
	reach := r.space.Project(path)
	for i, d := range r.decodes {
		if d.typeID == typeID {
			r.decodes[i].cond = r.space.Or(d.cond, reach)
			return
		}
	}
	r.decodes = append(r.decodes, decode{reach, typeID})
}
