package dispatch

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// ComplaintKind is how code says that it cannot deal with a message.
type ComplaintKind uint8

const (
	// Failure is an error that is returned or thrown. A caller may yet make good on it, so later work takes it back.
	Failure ComplaintKind = iota + 1
	// Protest is a log line or an alert about an unexpected message, or dead-lettering by hand.
	// A branch that names a message may well protest as its way of handling it.
	Protest
	// Refusal is a nack, a panic or a stub.
	Refusal
)

type complaint struct {
	kind        ComplaintKind
	path, reach *logic.Cond
	// tests and effects are the numbers of each that came before it.
	tests, effects int
	why            facts.Step
}

// Complain records that the messages in path are complained of. why is asked only if that can matter.
func (r *Recorder) Complain(path *logic.Cond, kind ComplaintKind, why func() facts.Step) {
	const maxComplaints = 20_000
	reach := r.space.Project(path)
	if kind == Failure {
		reach = r.space.Without(reach, r.space.AnyOf(r.declined.parts))
	}
	if len(r.tests) > 0 && reach != logic.False && len(r.complaints) < maxComplaints && !r.ownWork.covers(r.space, reach) {
		r.complaints = append(r.complaints, complaint{kind, path, reach, len(r.tests), len(r.effects), why()})
	}
}

// Fail records an error that is returned or thrown. words holds the names and the texts in it.
func (r *Recorder) Fail(path *logic.Cond, words []string, at func() facts.Position) {
	if lexicon.Declining.FindIn(words...).Found() && !lexicon.Complaining.FindIn(words...).Found() {
		r.declined.add(r.space, r.space.Project(path))
		return
	}
	r.Complain(path, Failure, func() facts.Step { return facts.Step{At: at(), What: "it fails here"} })
}

// Assume records that a branch went one way only because of what the scan takes the program's state to be.
// A failure that follows for the messages on path may be the scan's own, so it is not held against their handler.
func (r *Recorder) Assume(path *logic.Cond) {
	if reach := r.space.Project(path); !reach.Holds(nil) {
		r.assumed.add(r.space, reach)
	}
}

// sure gives the messages that meet a complaint whenever they have reached a test.
func (r *Recorder) sure(c complaint, t test) *logic.Cond {
	s := r.space
	return s.Without(s.And(c.reach, t.reach), s.Project(s.Without(s.And(t.path, c.reach), c.path)))
}

// refused gives the messages for which a selection's branch always fails, having done nothing else.
func (r *Recorder) refused(sel *selection, worked, assumed *logic.Cond) (*logic.Cond, facts.Step) {
	s, t := r.space, r.tests[sel.test]
	if sel.family && sel.works() {
		return logic.False, facts.Step{}
	}
	open := s.Without(s.Without(sel.cond, worked), assumed)
	refused, why := logic.False, facts.Step{}
	for i := 0; i < len(r.complaints) && open != logic.False; i++ {
		c := r.complaints[i]
		if c.kind == Protest || c.tests <= sel.test || !s.Overlap(c.reach, open) || s.Overlap(c.reach, t.missed) {
			continue
		}
		if sure := s.And(open, r.sure(c, t)); sure != logic.False {
			refused, open, why = s.Or(refused, sure), s.Without(open, sure), c.why
		}
	}
	return refused, why
}

// complained gives the messages, of those in open, that are sure to be complained of after the last test that they miss.
// work holds, for each effect, the messages for which it is work.
func (r *Recorder) complained(open, worked *logic.Cond, work []*logic.Cond) (*logic.Cond, facts.Step) {
	s := r.space
	all, why := logic.False, facts.Step{}
	for _, c := range r.complaints {
		rest := s.And(c.reach, open)
		for _, t := range slices.Backward(r.tests[:c.tests]) {
			if rest == logic.False {
				break
			}
			if !s.Overlap(rest, t.missed) {
				continue
			}
			sure := r.sure(c, t)
			if s.Overlap(s.And(sure, t.hit), worked) {
				sure = logic.False // handled messages meet it too, so it is no answer to a miss
			}
			if sure = s.And(sure, rest); c.kind == Failure {
				sure = s.Without(sure, s.AnyOf(work[c.effects:]))
			}
			if sure != logic.False && all == logic.False {
				why = c.why
			}
			all, rest = s.Or(all, sure), s.Without(rest, t.missed)
		}
	}
	return all, why
}
