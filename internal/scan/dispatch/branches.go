package dispatch

import (
	"cmp"
	"math"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// maxComparisons bounds one exported condition.
const maxComparisons = 20_000

// maxUseComparisons is that for the use of a field or a publish. Many of those can share one condition, so each gets less than a branch.
const maxUseComparisons = maxComparisons / 20

// Selects reports whether the consumer chooses among messages, rather than
// merely filtering or labelling some of them.
func (r *Recorder) Selects() bool {
	return r.bare || slices.ContainsFunc(r.selections, func(sel *selection) bool {
		if len(sel.marks) == 0 {
			return sel.form == Switch || sel.form == Lookup
		}
		return slices.ContainsFunc(sel.marks, func(m *mark) bool { return m.act != Classify })
	})
}

// Dispatch gives the result. at is where the consumer receives a message.
func (r *Recorder) Dispatch(at facts.Position) facts.Dispatch {
	s := r.space
	out := exporter{}
	selects := r.Selects()
	selections := r.narrowestFirst()
	if slices.ContainsFunc(selections, (*selection).acts) {
		selections = slices.DeleteFunc(selections, func(sel *selection) bool { return len(sel.marks) > 0 && !sel.acts() && sel.broad() })
	}
	worked, assumed, someWork := s.AnyOf(r.ownWork.parts), s.AnyOf(r.assumed.parts), slices.ContainsFunc(selections, (*selection).works)
	handled, refused, stubs := make([]*logic.Cond, len(selections)), make([]*logic.Cond, len(selections)), make([]facts.Step, len(selections))
	undecided := s.Without(s.AnyOf(r.undecided.parts), s.Or(worked, s.AnyOf(r.work.parts)))
	for i, sel := range selections {
		refused[i], stubs[i] = r.refused(sel, worked, assumed)
		handled[i] = s.Without(r.actedFor(sel, selects, someWork), s.Or(refused[i], undecided))
	}
	rest := r.weighRest(s.Not(s.AnyOf(handled)), worked)
	for i, sel := range selections {
		if len(sel.marks) > 0 && selects {
			handled[i] = s.Or(handled[i], s.Without(s.And(sel.cond, rest.working), refused[i]))
		}
		out.add(handled[i], facts.Outcome{Verdict: facts.Handled, At: sel.at})
	}
	for _, d := range r.unresolved {
		out.add(d.cond, facts.Outcome{Verdict: facts.Unknown, At: d.why.At, Reason: d.why.What})
	}
	for i, sel := range selections {
		out.add(s.Without(refused[i], sel.undone), facts.Outcome{Verdict: facts.Unhandled, At: sel.at, Decider: stubs[i], Stub: true})
	}
	for _, sel := range selections {
		if len(sel.marks) == 0 && sel.form != Registry {
			dropped := s.Without(s.Without(sel.cond, sel.undone), s.Or(rest.working, rest.complained))
			out.add(dropped, facts.Outcome{Verdict: facts.Ignored, At: sel.at, Reason: "an empty branch names it"})
		}
	}
	out.Default = facts.Outcome{Verdict: facts.CatchAll, At: at, Decider: r.decider(facts.CatchAll)}
	if selects {
		out.add(rest.working, out.Default)
		r.addMisses(&out, rest)
	}
	for _, d := range r.decodes {
		if d.cond.Size() <= maxComparisons {
			out.Decodes = append(out.Decodes, facts.Decode{When: d.cond.Export(), Type: d.typeID})
		}
	}
	out.Reads = r.reads.export()
	if out.tooLarge {
		return facts.Dispatch{Default: facts.Outcome{Verdict: facts.Unknown, At: at, Reason: "the conditions on the message are too many to follow"}}
	}
	return out.Dispatch
}

// actedFor gives the messages for which a selection's own branch does something that no later miss has undone.
// someWork is set where any branch of the consumer changes something.
func (r *Recorder) actedFor(sel *selection, selects, someWork bool) *logic.Cond {
	var acted []*logic.Cond
	for _, m := range sel.marks {
		onlySees := sel.family && someWork && m.act < Change
		if (selects || m.act != Classify) && !onlySees {
			acted = append(acted, m.live)
		}
	}
	return r.space.Without(r.space.And(sel.cond, r.space.AnyOf(acted)), sel.undone)
}

// rest is what becomes of the messages that no branch has acted for.
type rest struct {
	working, complained *logic.Cond
	// loud holds all that are not dropped in silence, and complaint is the first that some are sure to meet.
	loud      *logic.Cond
	complaint facts.Step
}

func (r *Recorder) weighRest(open, worked *logic.Cond) (w rest) {
	s := r.space
	work := make([]*logic.Cond, len(r.effects))
	for i, e := range r.effects {
		work[i] = r.workFor(e, open)
	}
	w.complained, w.complaint = r.complained(open, worked, work)
	w.working, w.loud = s.Without(s.AnyOf(work), w.complained), s.Or(w.complained, s.Not(open))
	return w
}

// broad reports whether a selection is by a pattern, or by the exchange alone.
func (sel *selection) broad() bool {
	return !sel.cond.NamesValue(func(v *logic.Var) bool { return v.Test.Subject.Field != facts.FieldExchange })
}

func (sel *selection) breadth() int {
	if sel.incidental {
		return math.MaxInt
	}
	return sel.cond.Breadth()
}

// rank says how surely a form of test is where a handler is chosen.
func (f Form) rank() Form {
	if f == Lookup {
		return Switch
	}
	return f
}

// narrowestFirst orders selections so that a message is credited to the one
// that names it most exactly: among equals a registration, else the latest.
func (r *Recorder) narrowestFirst() []*selection {
	sorted := slices.Clone(r.selections)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, func(a, b *selection) int {
		return cmp.Or(cmp.Compare(a.breadth(), b.breadth()), cmp.Compare(b.form.rank(), a.form.rank()))
	})
	return sorted
}

// addMisses points each unhandled message at the test where its handler
// belongs: the last switch or registry that it misses, else the last "if".
func (r *Recorder) addMisses(out *exporter, w rest) {
	s := r.space
	tests := slices.Clone(r.tests)
	slices.Reverse(tests)
	slices.SortStableFunc(tests, func(a, b test) int { return cmp.Compare(min(b.form, Switch), min(a.form, Switch)) })
	tests = slices.CompactFunc(tests, func(a, b test) bool { return a.at == b.at })
	quiet := r.decider(facts.Unhandled)
	for i, t := range tests {
		loud := facts.Outcome{Verdict: facts.Unhandled, At: t.at, Decider: w.complaint}
		outcome := facts.Outcome{Verdict: facts.Unhandled, At: t.at, Decider: quiet, Silent: true}
		missed, last := t.missed, i == len(tests)-1
		if last {
			missed = logic.True
		}
		if s.Overlap(missed, w.complained) && s.Implies(missed, w.loud) {
			outcome = loud
		} else {
			out.add(s.And(missed, w.complained), loud)
		}
		if last {
			out.Default = outcome
		} else {
			out.add(missed, outcome)
		}
	}
}

type exporter struct {
	facts.Dispatch
	seen     map[*logic.Cond]bool
	tooLarge bool
}

func (e *exporter) add(when *logic.Cond, outcome facts.Outcome) {
	switch {
	case when == logic.False || e.seen[when] || e.seen[logic.True]:
	case when.Size() > maxComparisons:
		e.tooLarge = true
	default:
		if e.seen == nil {
			e.seen = map[*logic.Cond]bool{}
		}
		e.seen[when] = true
		e.Branches = append(e.Branches, facts.Branch{When: when.Export(), Outcome: outcome})
	}
}
