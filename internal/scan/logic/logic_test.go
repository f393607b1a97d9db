package logic

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var values = []string{"a", "b", "never named"}

// world has two variables that read the message, two opaque ones, and every assignment of them.
type world struct {
	*Space
	*rand.Rand
	vars     []*Var
	messages []Message
}

func newWorld(seed uint64) world {
	w := world{Space: NewSpace(), Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, field := range []facts.Field{"", facts.FieldKey, "", facts.FieldType} {
		v := w.NewVar(nil)
		if field != "" {
			v.Test = &facts.Condition{Op: facts.OpEquals, Subject: facts.Subject{Field: field}}
		}
		w.vars = append(w.vars, v)
	}
	for n := range 81 {
		m := Message{}
		for _, v := range w.vars {
			m[v], n = values[n%3], n/3
		}
		w.messages = append(w.messages, m)
	}
	return w
}

// random gives a condition, and the same as a plain function.
func (w world) random(depth int) (*Cond, func(Message) bool) {
	if depth == 0 {
		v, value := w.vars[w.IntN(len(w.vars))], values[w.IntN(2)]
		return w.Is(v, value), func(m Message) bool { return m[v] == value }
	}
	a, inA := w.random(depth - 1)
	b, inB := w.random(w.IntN(depth))
	switch w.IntN(3) {
	case 0:
		return w.And(a, b), func(m Message) bool { return inA(m) && inB(m) }
	case 1:
		return w.Or(a, b), func(m Message) bool { return inA(m) || inB(m) }
	}
	return w.Without(a, b), func(m Message) bool { return inA(m) && !inB(m) }
}

func exportedHolds(c facts.Condition, fields map[facts.Field]string) bool {
	holds := func(operand facts.Condition) bool { return exportedHolds(operand, fields) }
	switch c.Op {
	case facts.OpAll:
		return !slices.ContainsFunc(c.Of, func(operand facts.Condition) bool { return !holds(operand) })
	case facts.OpAny:
		return slices.ContainsFunc(c.Of, holds)
	case facts.OpNot:
		return !holds(c.Of[0])
	}
	return slices.Contains(c.Values, facts.Literal(fields[c.Subject.Field]))
}

func TestOperationsAgreeWithTruthTables(t *testing.T) {
	for seed := range uint64(300) {
		w := newWorld(seed)
		c, inC := w.random(4)
		given, inGiven := w.random(3)
		key, kind := w.vars[1], w.vars[3]
		within, projected := w.Within(c, given), w.Project(c)
		for _, m := range w.messages {
			possible := slices.ContainsFunc(w.messages, func(o Message) bool { return o[key] == m[key] && o[kind] == m[kind] && inC(o) })
			for name, agrees := range map[string]bool{
				"And, Or and Not": c.Holds(m) == inC(m),
				"Within":          !inGiven(m) || within.Holds(m) == inC(m),
				"Project":         projected.Holds(m) == possible,
				"Export":          exportedHolds(projected.Export(), map[facts.Field]string{facts.FieldKey: m[key], facts.FieldType: m[kind]}) == possible,
			} {
				if !agrees {
					t.Fatalf("seed %d: %s is wrong", seed, name)
				}
			}
		}
		if w.Overlap(c, given) != slices.ContainsFunc(w.messages, func(m Message) bool { return inC(m) && inGiven(m) }) {
			t.Fatalf("seed %d: Overlap is wrong", seed)
		}
		for _, other := range []*Cond{given, w.Or(c, given), w.Not(c), True, False} {
			if w.Implies(c, other) != (w.Without(c, other) == False) || w.Overlap(other, c) != (w.And(c, other) != False) {
				t.Fatalf("seed %d: Implies or Overlap disagrees with And", seed)
			}
		}
		if w.Or(w.And(c, given), w.Without(c, given)) != c {
			t.Fatalf("seed %d: equal conditions are different pointers", seed)
		}
		if w.Project(w.Blur(c, 1)) != projected {
			t.Fatalf("seed %d: Blur changes which messages can meet the condition", seed)
		}
	}
}
