package dispatch

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Deed is an act, with what the evaluator knows of the code around it.
type Deed struct {
	Act Act
	// Exceptional is set for what seems meant for a bad, old or redelivered message.
	Exceptional bool
	// Parks is set where it sets the message aside, which is no more to a branch's credit than a log line.
	Parks bool
	// OneOfSeveral is set within a function that was called because the scan could not tell which of several is.
	OneOfSeveral bool
}

// effect is a deed that may make a catch-all of the messages that no branch takes.
type effect struct {
	Deed
	path, reach *logic.Cond
	// after is the number of tests that came before it.
	after int
}

// Record is Do for a deed whose circumstances are known.
func (r *Recorder) Record(path *logic.Cond, deed Deed) {
	reach := r.space.Project(path)
	if deed.Act >= Change {
		if e := (effect{deed, path, reach, len(r.tests)}); !r.recorded[e] {
			r.recorded[e], r.effects = true, append(r.effects, e)
		}
	}
	if deed.Act == Work && !deed.Exceptional {
		r.work.add(r.space, reach)
	}
	if deed.Parks {
		r.credit(reach, Observe)
	} else if named := r.credit(r.withoutMisses(reach, deed.Act), min(deed.Act, Change)); named && deed.Act >= Change {
		r.ownWork.add(r.space, reach)
	}
}

// withoutMisses takes from book-keeping after a dispatch the messages that have missed it. That matters
// within the handler of a class, which would otherwise get the credit for every event in the envelope.
func (r *Recorder) withoutMisses(reach *logic.Cond, act Act) *logic.Cond {
	if act != Call && act != Change || reach.Holds(nil) || reach.Reads(isKey) {
		return reach
	}
	hits, misses := logic.False, logic.False
	for _, t := range r.tests {
		if t.dispatches && !t.reach.Holds(nil) && r.space.Overlap(reach, t.hit) && r.space.Overlap(reach, t.missed) {
			hits, misses = r.space.Or(hits, t.hit), r.space.Or(misses, t.missed)
		}
	}
	return r.space.Without(reach, r.space.Without(misses, hits))
}

// workFor gives the messages, of those in open, for which an effect is more than book-keeping.
func (r *Recorder) workFor(e effect, open *logic.Cond) *logic.Cond {
	s := r.space
	if !s.Overlap(e.reach, open) {
		return logic.False
	}
	live := e.reach
	for i, t := range r.tests {
		if s.Overlap(live, t.missed) && r.surrounds(e, t, i >= e.after) {
			live = s.Without(live, t.missed)
		}
	}
	return live
}

// surrounds reports whether an effect is book-keeping around a test, and so nothing to the messages that miss it.
func (r *Recorder) surrounds(e effect, t test, before bool) bool {
	s := r.space
	// An effect that only messages that miss the test can reach is their own.
	if !t.dispatches || !s.Overlap(e.reach, t.hit) {
		return false
	}
	switch {
	case e.Exceptional && !s.Implies(s.And(t.path, t.missed), e.path):
		return true
	case before && e.Act != Work:
		return s.Implies(t.reach, e.reach)
	case before: // a guard that ends the message's way: if tooLarge(d) { archive(d); return }
		return !e.OneOfSeveral && !s.Overlap(t.path, e.path)
	case e.Act != Change:
		return false
	case t.form == If && e.reach.Reads(isKey) && slices.ContainsFunc(r.selections,
		func(sel *selection) bool { return !sel.family && s.Implies(e.reach, sel.cond) }):
		return false // case "a", "b": if key == "a" { … }; state = changed
	}
	// A branch that only falls into the miss shares its work, and takes nothing from it.
	return slices.ContainsFunc(t.selections, func(sel *selection) bool { return sel.acts() && s.Overlap(e.reach, sel.cond) })
}
