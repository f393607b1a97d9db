package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// branch runs an if statement or a conditional expression.
func (m *Machine) branch(n *ir.Node) Value {
	defer m.rejoin(n, m.byContent)
	tested := m.eval(n.Kids[0])
	if u, unknown := tested.(*Unknown); unknown && u.Setting && n.Op == ir.Conditional && n.Kids[1] == nil { // setting ?: default
		return m.OrDefault(u, m.eval(n.Kids[2]))
	} else if r, received := tested.(*Received); received && n.Op == ir.Conditional && n.Kids[1] == nil && m.Language.Dynamic {
		return m.orElse(r, func() Value { return m.eval(n.Kids[2]) })
	}
	holds, at := m.space.Blur(m.truth(tested), m.maxCondition()), m.position(n)
	m.test(dispatch.If, at, []dispatch.Case{{Taken: holds, Skipped: m.space.Not(holds), At: at}})
	var troubledIf, troubledElse bool
	if m.noteAssumed(holds); m.recorder != nil && !holds.ReadsMessage() {
		troubledIf, troubledElse = troubleIn(n.Kids[0])
	}
	return m.Each(m.either(holds, True, False), func(side Value) Value {
		if side == True && troubledIf || side == False && troubledElse {
			m.troubled++
			defer func() { m.troubled-- }()
		}
		switch {
		case side == False:
			return m.eval(n.Kids[2])
		case n.Kids[1] == nil: // $a ?: $b
			return m.Narrow(tested)
		}
		return m.eval(n.Kids[1])
	})
}

func (m *Machine) switchOn(n *ir.Node) Value {
	defer m.rejoin(n, m.byContent)
	subject, cases := m.eval(n.Kids[0]), n.Kids[1:]
	subject = m.choosing(subject, func() bool { return slices.ContainsFunc(cases, m.namesClass) }, func() (events, several bool) {
		return false, len(cases) > 1 // each label is asked again as it is compared
	})
	entry, rest := m.path, logic.True
	taken := make([]*logic.Cond, len(cases))
	var tests []dispatch.Case
	for i, c := range cases {
		var labels []*logic.Cond
		for _, label := range c.Kids[1:] {
			labels = append(labels, m.matches(subject, label))
		}
		matched := m.space.AnyOf(labels)
		if rest.Size() > m.maxCondition() { // match (true) over many tests of one choice doubles with each arm
			matched, rest = m.space.Blur(matched, 4), m.space.Blur(rest, m.maxCondition())
		}
		if taken[i], rest = m.space.And(rest, matched), m.space.Without(rest, matched); matched.ReadsMessage() {
			tests = append(tests, dispatch.Case{Taken: taken[i], Skipped: m.space.Not(taken[i]), At: m.position(c)})
		}
	}
	// A switch on the message selects even when it has no case left.
	if received, ok := subject.(*Received); len(tests) > 0 || ok && received.selects() && rest == logic.True {
		m.test(dispatch.Switch, m.position(n), tests)
	} else {
		m.noteAssumed(rest)
	}
	if i := slices.IndexFunc(cases, func(c *ir.Node) bool { return len(c.Kids) == 1 }); i >= 0 {
		taken[i], rest = rest, logic.False
	}
	j := m.jumping(false, func(j *jumps) {
		j.broke, m.path = m.space.And(entry, rest), logic.False
		for i, c := range cases {
			m.path = m.space.Or(m.path, m.space.And(entry, taken[i]))
			if len(cases) > manyWays {
				m.oneOfManyCases(j, c.Kids[0])
			} else {
				m.eval(c.Kids[0])
			}
			if c.Text != ir.FallsThrough {
				j.broke, m.path = m.space.Or(j.broke, m.path), logic.False
			}
		}
	})
	return m.resume(entry, j.results)
}

// oneOfManyCases runs a case, and may keep of its ways out only which messages take them.
func (m *Machine) oneOfManyCases(j *jumps, body *ir.Node) {
	f, start, broke, results, returned := m.frame, m.path, j.broke, len(j.results), len(m.frame.returned)
	j.broke = logic.False
	m.eval(body)
	// What the case has assigned is exact only while its tests are kept, so they go only once they cost too much.
	if broke.Size() > maxChoiceCondition {
		j.broke, m.path = m.widened(start, j.broke), m.widened(start, m.path)
	}
	j.broke = m.space.Or(broke, j.broke)
	if len(j.results) == results+1 {
		j.results[results].When = m.widened(start, j.results[results].When)
	}
	// Values that are returned must stay apart.
	for i := returned; i < len(f.returned) && f.method.Returns.Name == "void" && start.ReadsMessage(); i++ {
		f.returned[i].When = m.widened(start, f.returned[i].When)
	}
}

// namesClass reports whether a case makes an object of a class that has source, or gives the name of one.
func (m *Machine) namesClass(c *ir.Node) (names bool) {
	c.Kids[0].Walk(func(n *ir.Node) {
		if (n.Op == ir.Call || n.Op == ir.ClassLiteral) && n.Kids[0] != nil {
			n = n.Kids[0]
		} else if n.Op != ir.New {
			return
		}
		names = names || n.Type != nil && m.ClassOf(*n.Type) != nil
	})
	return names
}

// matches gives the condition under which a case's label takes the subject.
func (m *Machine) matches(subject Value, label *ir.Node) *logic.Cond {
	if label.Op == ir.InstanceOf && label.Kids[0] == nil {
		return m.instanceTest(subject, label)
	} else if own := m.language.Label(subject, label); own != nil {
		return own
	}
	return m.equal(subject, m.eval(label))
}

// condition joins a test's results for each value that v can have.
func (m *Machine) condition(v Value, test func(Value) *logic.Cond) *logic.Cond {
	c, isChoice := v.(*Choice)
	if !isChoice {
		return test(v)
	}
	var holds []*logic.Cond
	var maybe *logic.Cond
	for _, a := range c.Alternatives {
		m.steps++
		m.under(a.When, func() {
			result := test(a.Value)
			if len(c.Alternatives) > manyWays && result.Size() > 0 && !result.ReadsMessage() {
				if maybe == nil {
					maybe = m.space.Maybe()
				}
				result = maybe
			}
			holds = append(holds, m.space.And(a.When, result))
		})
	}
	return m.space.AnyOf(holds)
}

// truth gives the condition under which a value counts as true.
func (m *Machine) truth(v Value) *logic.Cond {
	return m.condition(v, func(v Value) *logic.Cond {
		switch v := v.(type) {
		case Bool:
			return v.When
		case Null:
			return logic.False
		case Number:
			return BoolOf(v != 0).When
		case *List:
			if !m.traits.EntriesAreMembers {
				return m.filled(v)
			}
		case *Text:
			if m.isSwitch(v, Literal("")) && Flag(v) != nil {
				return m.space.Maybe()
			}
			if flag := Flag(v); flag != nil && v.Setting {
				return BoolOf(*flag).When
			}
			return BoolOf(slices.ContainsFunc(v.Pieces, func(p Piece) bool { return p != Piece{} })).When
		case *Unknown:
			return m.space.Not(m.isNull(v))
		case *Received:
			return m.space.Not(m.isNull(v))
		}
		return logic.True
	})
}

func (m *Machine) filled(l *List) *logic.Cond {
	var present []*logic.Cond
	for _, e := range l.Entries {
		if e.When == nil {
			return logic.True
		}
		present = append(present, e.When)
	}
	if l.Open || l.fillers != nil {
		present = append(present, m.space.Maybe())
	}
	return m.space.AnyOf(present)
}

// is holds where an unknown value is a given one, so that two tests of it agree.
func (m *Machine) is(u *Unknown, value string) *logic.Cond {
	if u.variable == nil {
		u.variable = m.space.NewVar(nil)
	}
	return m.space.Is(u.variable, value)
}

func (m *Machine) isNull(v Value) *logic.Cond {
	return m.condition(v, func(v Value) *logic.Cond {
		switch v := v.(type) {
		case Null:
			return logic.True
		case *Unknown:
			m.Doubt(v)
			m.noteContentTest(v)
			return m.is(v, "\x00null")
		case *Received:
			// A message that lacks what the code selects on is not one of those that are judged.
			if m.noteOptional(v); !v.selects() {
				m.noteContentTest(v)
				return m.space.Maybe()
			}
		}
		return logic.False
	})
}
