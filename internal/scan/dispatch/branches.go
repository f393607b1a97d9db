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

// Selects reports whether the consumer chooses among messages, rather than
// merely filtering or labelling some of them.
func (r *Recorder) Selects() bool {
	return r.bare || slices.ContainsFunc(r.selections, func(sel *selection) bool {
		if len(sel.marks) == 0 {
			return sel.form == Switch
		}
		return slices.ContainsFunc(sel.marks, func(m *mark) bool { return m.act != Classify })
	})
}

// Dispatch gives the result. at is where the consumer receives a message.
func (r *Recorder) Dispatch(at facts.Position) facts.Dispatch {
	s := r.space
	out := exporter{}
	working := slices.Clone(r.work.parts)
	for _, m := range r.marks {
		if m.act == Prepare {
			working = append(working, m.live)
		}
	}
	work := s.AnyOf(working)
	selects := r.Selects()
	selections := r.narrowestFirst()
	if slices.ContainsFunc(selections, (*selection).acts) {
		selections = slices.DeleteFunc(selections, func(sel *selection) bool { return len(sel.marks) > 0 && !sel.acts() && sel.broad() })
	}
	for _, sel := range selections {
		var acted []*logic.Cond
		for _, m := range sel.marks {
			if selects || m.act != Classify {
				acted = append(acted, m.live)
			}
		}
		handled := s.Without(s.And(sel.cond, s.AnyOf(acted)), sel.undone)
		if len(sel.marks) > 0 && selects {
			handled = s.Or(handled, s.And(sel.cond, work))
		}
		out.add(handled, facts.Outcome{Verdict: facts.Handled, At: sel.at})
	}
	for _, d := range r.unresolved {
		out.add(d.cond, facts.Outcome{Verdict: facts.Unknown, At: d.why.At, Reason: d.why.What})
	}
	for _, sel := range selections {
		if len(sel.marks) == 0 && sel.form != Registry {
			dropped := s.Without(s.Without(sel.cond, sel.undone), work)
			out.add(dropped, facts.Outcome{Verdict: facts.Ignored, At: sel.at, Reason: "an empty branch names it"})
		}
	}
	out.Default = facts.Outcome{Verdict: facts.CatchAll, At: at, Decider: r.decider(facts.CatchAll)}
	if selects {
		out.add(work, out.Default)
		r.addMisses(&out)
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

// narrowestFirst orders selections so that a message is credited to the one
// that names it most exactly: among equals a registration, else the latest.
func (r *Recorder) narrowestFirst() []*selection {
	sorted := slices.Clone(r.selections)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, func(a, b *selection) int {
		return cmp.Or(cmp.Compare(a.breadth(), b.breadth()), cmp.Compare(b.form, a.form))
	})
	return sorted
}

// addMisses points each unhandled message at the test where its handler
// belongs: the last switch or registry that it misses, else the last "if".
func (r *Recorder) addMisses(out *exporter) {
	tests := slices.Clone(r.tests)
	slices.Reverse(tests)
	slices.SortStableFunc(tests, func(a, b miss) int { return cmp.Compare(min(b.form, Switch), min(a.form, Switch)) })
	tests = slices.CompactFunc(tests, func(a, b miss) bool { return a.at == b.at })
	decider := r.decider(facts.Unhandled)
	for _, t := range tests[:len(tests)-1] {
		out.add(t.cond, facts.Outcome{Verdict: facts.Unhandled, At: t.at, Decider: decider})
	}
	out.Default = facts.Outcome{Verdict: facts.Unhandled, At: tests[len(tests)-1].at, Decider: decider}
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
