package graph

import (
	"cmp"
	"slices"
	"strings"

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
		if w.Op != facts.OpEquals || w.Subject.Field != facts.FieldKey || len(w.Subject.Edits) > 0 || slices.ContainsFunc(w.Values, func(n facts.Name) bool { return n.Template }) {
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

// judgeEveryKey gives the outcome for a message that may have any key.
func (x *dispatchIndex) judgeEveryKey(m message) facts.Outcome {
	m.anyKey, m.key = false, facts.Literal(x.named[0])
	other := x.judge(m)
	for _, key := range x.named[1:] {
		if m.key = facts.Literal(key); (x.judge(m).Verdict == facts.Unhandled) != (other.Verdict == facts.Unhandled) {
			return facts.Outcome{Verdict: facts.Unknown, At: other.At, Reason: "it selects on the key, and no publish site shows the keys on this exchange"}
		}
	}
	return other
}

// judge gives the outcome for a message. Where a condition cannot be decided,
// every outcome that may follow counts.
func (x *dispatchIndex) judge(m message) facts.Outcome {
	if m.anyKey && x.named != nil {
		return x.judgeEveryKey(m)
	}
	if inferred, ok := x.judgeUnpublished(m); ok {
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
		return last // the branch that it is sure to take, not a test within the handler
	case best.Verdict == worst.Verdict:
		if worst.Verdict == facts.Unhandled && len(possible) == 1 {
			worst.Reason = x.missedValue(m)
		}
		return worst
	case doubts.unresolved.What != "" && badness[worst.Verdict] >= badness[facts.Unknown]:
		return facts.Outcome{Verdict: facts.Unknown, At: cmp.Or(doubts.unresolved.At, worst.At), Reason: doubts.unresolved.What}
	case worst.Verdict == facts.Unknown:
		return worst
	case doubts.unseen != "" && x.Strict && worst.Verdict == facts.Unhandled:
		return facts.Outcome{Verdict: facts.Unknown, At: worst.At, Reason: "its handlers are chosen by " + doubts.unseen + ", and no publish site shows the value"}
	case doubts.unseen != "":
		return facts.Outcome{Verdict: facts.CatchAll, At: worst.At, Reason: "it selects on " + doubts.unseen + ", and no publish site shows the value"}
	}
	return facts.Outcome{Verdict: facts.CatchAll, At: worst.At}
}

// judgeByHint takes a message that nothing is seen to publish to be of the class that names its key.
func (x *dispatchIndex) judgeByHint(m message, provesGap bool) (worst facts.Outcome, hinted bool) {
	for _, hint := range x.Hints {
		if !m.unpublished || hint.Key != m.key.Text {
			continue
		}
		outcome := x.judge(message{exchange: m.exchange, key: m.key, carries: []facts.Carried{hint.Carried}})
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

// missedValue says which type or field, if not the key, no branch looks for.
func (x *dispatchIndex) missedValue(m message) (reason string) {
	bus := ""
	for i := 0; i < len(x.general) && len(m.carries) > 0; i++ {
		x.Branches[x.general[i]].When.Tests(func(test facts.Condition) {
			if value, known := m.value(test.Subject); known && test.Subject.Field == facts.FieldBus {
				bus = ` on the bus "` + value.Text + `"`
			} else if known && !test.Subject.Field.Routes() {
				reason = "it is sent with " + describeSubject(test.Subject) + ` "` + value.Text + `"`
			}
		})
	}
	return reason + bus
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

// doubts says why conditions could not be decided.
type doubts struct {
	// unseen is a type, header or body field whose value no publish site shows.
	unseen string
	// unresolved is a test of the key that cannot be made.
	unresolved facts.Step
}

func (m message) evaluate(c facts.Condition, why *doubts) routing.Answer {
	var own doubts
	answer := routing.Maybe
	switch c.Op {
	case facts.OpAll:
		answer = routing.Yes
		for i := 0; i < len(c.Of) && answer != routing.No; i++ {
			answer = min(answer, m.evaluate(c.Of[i], &own))
		}
	case facts.OpAny:
		answer = routing.No
		for i := 0; i < len(c.Of) && answer != routing.Yes; i++ {
			answer = max(answer, m.evaluate(c.Of[i], &own))
		}
	case facts.OpNot:
		answer = routing.Yes - m.evaluate(c.Of[0], &own)
	case facts.OpOpaque:
		own.unresolved = *c.Why
	default:
		answer = m.compare(c, &own)
	}
	if answer == routing.Maybe {
		why.unseen, why.unresolved = cmp.Or(why.unseen, own.unseen), cmp.Or(why.unresolved, own.unresolved)
	}
	return answer
}

func (m message) compare(c facts.Condition, why *doubts) routing.Answer {
	subject, known := m.value(c.Subject)
	if !known && c.Subject.Field == facts.FieldBus { // it is taken to be on its handler's
		return routing.No
	} else if !known && !c.Subject.Field.Routes() {
		why.unseen = describeSubject(c.Subject)
		return routing.Maybe
	}
	answer := routing.No
	for _, operand := range c.Values {
		if !known {
			answer = routing.Maybe
		} else if answer = max(answer, compareNames(c.Op, subject, operand)); answer == routing.Maybe && operand.Template {
			why.unresolved.What = "it compares the " + describeSubject(c.Subject) + " with " + operand.Text + ", which is known only at run time"
		} else if answer == routing.Yes {
			break
		}
	}
	if answer != routing.Maybe {
		return answer
	}
	why.unresolved.What = cmp.Or(why.unresolved.What, "which branch it takes depends on a part of the "+describeSubject(c.Subject)+" that is known only at run time")
	return answer
}

func compareNames(op facts.Op, subject, operand facts.Name) routing.Answer {
	open := facts.Part{Text: "rest", Hole: true}
	switch {
	case !subject.Template && !operand.Template:
		return routing.AnswerOf(facts.Holds(op, subject.Text, operand.Text))
	case op == facts.OpEquals:
		return routing.SameName(subject, operand)
	case op == facts.OpTopic:
		return routing.MatchTopic(operand, subject)
	case op != facts.OpRegexp && facts.Holds(op, subject.Shape(), operand.Shape()):
		return routing.Yes
	case op == facts.OpPrefix:
		return min(routing.Maybe, routing.SameName(subject, facts.NameOf(append(operand.Parts(), open)...)))
	case op == facts.OpSuffix:
		return min(routing.Maybe, routing.SameName(subject, facts.NameOf(append([]facts.Part{open}, operand.Parts()...)...)))
	}
	return routing.Maybe
}

// value gives a subject after its edits, if it is known.
func (m message) value(s facts.Subject) (facts.Name, bool) {
	name, known := m.key, !m.anyKey
	if s.Field == facts.FieldExchange {
		name, known = facts.Literal(m.exchange), true
	} else if s.Field != facts.FieldKey {
		// encoding/json matches names in any case.
		i := slices.IndexFunc(m.carries, func(c facts.Carried) bool { return c.Field == s.Field && strings.EqualFold(c.Path, s.Path) })
		if known = i >= 0; known {
			name = facts.Literal(m.carries[i].Value)
		}
	}
	if len(s.Edits) == 0 {
		return name, known
	}
	shape := name.Shape()
	for _, edit := range s.Edits {
		shape = edit.Apply(shape)
	}
	var parts []facts.Part
	for i, fixed := range strings.Split(shape, facts.Hole) {
		if i > 0 {
			parts = append(parts, facts.Part{Text: "part", Hole: true})
		}
		parts = append(parts, facts.Part{Text: fixed})
	}
	return facts.NameOf(parts...), known
}

func describeSubject(s facts.Subject) string {
	return strings.TrimSpace(string(s.Field) + " " + s.Path)
}
