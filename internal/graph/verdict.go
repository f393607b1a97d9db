package graph

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// message is what is known of one message as a consumer gets it.
type message struct {
	exchange string
	key      facts.Name
	anyKey   bool
	carries  []facts.Carried
	// unpublished is set where no publisher is in sight.
	unpublished bool
	// links tells from the other events what an unpublished one carries.
	links *links
	// supposing is set where the exchange, and perhaps the key, stands for any.
	supposing *supposition
}

// judgement is an outcome, with what its reason says in words as data.
type judgement struct {
	facts.Outcome
	// tested holds the values of an unhandled message that the consumer looks at.
	tested []facts.Carried
	// selectsOnUnseen is as in catalog.Delivery.
	selectsOnUnseen bool
}

// unnamedKey is a key that no code names.
const unnamedKey = "\x01"

// dispatchIndex finds the branches that a key can take without trying each.
type dispatchIndex struct {
	facts.Dispatch
	// byKey holds the branches that only those keys take, and general the rest.
	byKey   map[string][]int
	general []int
	all     []int
	// named holds a key that no branch names, then each that one does. It is nil
	// if the key is tested by more than comparison.
	named []string
	// selector is worked out on first use.
	selector *selector
}

func indexDispatch(d facts.Dispatch) *dispatchIndex {
	x := &dispatchIndex{Dispatch: d, byKey: map[string][]int{}}
	onlyCompares := true
	x.named = []string{unnamedKey}
	for i, b := range d.Branches {
		b.When.Tests(func(test facts.Condition) {
			for _, v := range test.Values {
				if test.Subject.Field == facts.FieldKey {
					x.named, onlyCompares = append(x.named, v.Text), onlyCompares && test.Op == facts.OpEquals && test.Subject.Edits == nil && !v.Template
				}
			}
		})
		x.all = append(x.all, i)
		w := b.When
		if w.Op != facts.OpEquals || w.Subject.Field != facts.FieldKey || len(w.Subject.Edits) > 0 ||
			slices.ContainsFunc(w.Values, func(n facts.Name) bool { return n.Template }) {
			x.general = append(x.general, i)
			continue
		}
		for _, key := range w.Values {
			x.byKey[key.Text] = append(x.byKey[key.Text], i)
		}
	}
	if slices.Sort(x.named[1:]); onlyCompares {
		x.named = slices.Compact(x.named)
	} else {
		x.named = nil
	}
	return x
}

// judgeEveryKey gives the outcome for a message that may have any key. The key is only ever compared
// with the named ones, so a single other key stands for all the rest.
func (x *dispatchIndex) judgeEveryKey(m message) judgement {
	m.anyKey, m.key = false, facts.Literal(x.named[0])
	other := x.judge(m)
	for _, key := range x.named[1:] {
		if m.key = facts.Literal(key); (x.judge(m).Verdict == facts.Unhandled) != (other.Verdict == facts.Unhandled) {
			const reason = "it selects on the key, and no publish site shows the keys on this exchange"
			return judgement{Outcome: facts.Outcome{Verdict: facts.Unknown, At: other.At, Reason: reason}}
		}
	}
	return other
}

// judge gives the outcome for a message. Where a condition cannot be decided,
// every outcome that may follow counts, so it is unhandled only if all of them are.
func (x *dispatchIndex) judge(m message) judgement {
	if m.anyKey && x.named != nil {
		return x.judgeEveryKey(m)
	}
	if inferred, ok := x.judgeUnseen(m); ok {
		return inferred
	}
	candidates := x.all
	if !m.key.Template && !m.anyKey {
		candidates = slices.Concat(x.byKey[m.key.Text], x.general)
		slices.Sort(candidates)
	}
	var possible []facts.Outcome
	var doubts doubts
	last := x.Default
	for _, i := range candidates {
		answer := m.evaluate(x.Branches[i].When, &doubts)
		if answer == routing.Yes {
			last = x.Branches[i].Outcome
			break
		} else if answer == routing.Maybe {
			possible = append(possible, x.Branches[i].Outcome)
		}
	}
	possible = append(possible, last)
	byBadness := func(a, b facts.Outcome) int { return cmp.Compare(badness[a.Verdict], badness[b.Verdict]) }
	best, worst := slices.MinFunc(possible, byBadness), slices.MaxFunc(possible, byBadness)
	switch {
	case best.Verdict == facts.Handled && worst.Verdict == facts.Handled:
		return judgement{Outcome: last} // the branch that it is sure to take, not a test within the handler
	case best.Verdict == worst.Verdict:
		if worst.Verdict == facts.Unhandled && len(possible) == 1 {
			return x.explainMiss(m, worst)
		}
		worst.Silent = !slices.ContainsFunc(possible, func(o facts.Outcome) bool { return !o.Silent })
		return judgement{Outcome: worst}
	case doubts.unresolved.What != "" && badness[worst.Verdict] >= badness[facts.Unknown]:
		return judgement{Outcome: facts.Outcome{Verdict: facts.Unknown, At: cmp.Or(doubts.unresolved.At, worst.At), Reason: doubts.unresolved.What}}
	case worst.Verdict == facts.Unknown:
		return judgement{Outcome: worst}
	case doubts.unseen != "" && x.Strict && worst.Verdict == facts.Unhandled:
		reason := "its handlers are chosen by " + doubts.unseen + ", and no publish site shows the value"
		return judgement{Outcome: facts.Outcome{Verdict: facts.Unknown, At: worst.At, Reason: reason}}
	case doubts.unseen != "":
		reason := "it selects on " + doubts.unseen + ", and no publish site shows the value"
		return judgement{Outcome: facts.Outcome{Verdict: facts.CatchAll, At: worst.At, Reason: reason}, selectsOnUnseen: true}
	}
	return judgement{Outcome: facts.Outcome{Verdict: facts.CatchAll, At: worst.At}}
}

// judgeByHint takes a message that nothing is seen to publish to be of the class that names its key.
func (x *dispatchIndex) judgeByHint(m message, provesGap bool) (worst judgement, hinted bool) {
	for _, hint := range x.Hints {
		if !m.unpublished || hint.Key != m.key.Text {
			continue
		}
		outcome := x.judge(message{exchange: m.exchange, key: m.key, carries: []facts.Carried{hint.Carried}, supposing: m.supposing})
		if outcome.Verdict == facts.Unhandled && provesGap {
			outcome.Reason = hint.Value + " names the key"
		} else if outcome.Verdict == facts.Unhandled {
			outcome.Verdict, outcome.Reason = facts.Unknown, hint.Value+" names the key and has no handler, but no publish site shows that it is what is sent"
		}
		if !hinted || badness[outcome.Verdict] > badness[worst.Verdict] {
			worst, hinted = outcome, true
		}
	}
	return worst, hinted
}

// explainMiss says which type or field, if not the key, no branch looks for.
func (x *dispatchIndex) explainMiss(m message, outcome facts.Outcome) judgement {
	j, reason, bus := judgement{Outcome: outcome}, "", ""
	for i := 0; i < len(x.general) && len(m.carries) > 0; i++ {
		x.Branches[x.general[i]].When.Tests(func(test facts.Condition) {
			if carried, found := m.carried(test.Subject); found {
				j.tested = union(j.tested, []facts.Carried{carried})
			}
			if value, known := m.value(test.Subject); known && test.Subject.Field == facts.FieldBus {
				bus = ` on the bus "` + value.Text + `"`
			} else if known && !test.Subject.Field.Routes() {
				reason = "it is sent with " + describeSubject(test.Subject) + ` "` + value.Text + `"`
			}
		})
	}
	j.Reason = reason + bus
	return j
}

func (x *dispatchIndex) decodes(m message) (ids []string) {
	for _, d := range x.Decodes {
		if m.evaluate(d.When, &doubts{}) != routing.No {
			ids = append(ids, d.Type)
		}
	}
	return ids
}

// reads gives the fields that the consumer is sure to use.
func (x *dispatchIndex) reads(m message) (fields []catalog.Read) {
	for _, r := range x.Reads {
		if m.evaluate(r.When, &doubts{}) == routing.Yes {
			fields = append(fields, catalog.Read{Type: r.Type, Field: r.Field, At: catalog.At(r.At)})
		}
	}
	return fields
}
