package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// doubts says why conditions could not be decided.
type doubts struct {
	// unseen is a type, header or body field whose value no publish site shows.
	unseen string
	// unresolved is a test of the key that cannot be made.
	unresolved facts.Step
}

// evaluate answers with three values. It rests on their order, No < Maybe < Yes: "and" is the least, "or" the greatest.
// Only a condition that stays undecided adds to why.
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
		} else if answer = max(answer, m.compareWith(c.Subject, c.Op, subject, operand)); answer == routing.Maybe && operand.Template {
			why.unresolved.What = "it compares the " + describeSubject(c.Subject) + " with " + operand.Text + ", which is known only at run time"
		} else if answer == routing.Yes {
			break
		}
	}
	if answer != routing.Maybe {
		return answer
	}
	why.unresolved.What = cmp.Or(why.unresolved.What,
		"which branch it takes depends on a part of the "+describeSubject(c.Subject)+" that is known only at run time")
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

// carried gives the property, header or body field that a subject reads, if the message is seen to have it.
func (m message) carried(s facts.Subject) (facts.Carried, bool) {
	for _, c := range m.carries {
		if c.Field == s.Field && strings.EqualFold(c.Path, s.Path) { // encoding/json matches names in any case
			return c, true
		}
	}
	return facts.Carried{}, false
}

// source gives the subject that is read in the end, where the code falls back on another for one that the message lacks.
func (m message) source(s facts.Subject) facts.Subject {
	i := slices.IndexFunc(s.Edits, func(e facts.Edit) bool { return e.Op == facts.EditOr })
	if _, found := m.carried(s); i < 0 || found || s.Field.Routes() {
		return s
	}
	return m.source(facts.Subject{Field: facts.Field(s.Edits[i].Text), Path: s.Edits[i].With, Edits: s.Edits[i+1:]})
}

// value gives a subject after its edits, if it is known.
func (m message) value(s facts.Subject) (facts.Name, bool) {
	name, known := m.key, !m.anyKey
	if s = m.source(s); s.Field == facts.FieldExchange {
		name, known = facts.Literal(m.exchange), true
	} else if s.Field != facts.FieldKey {
		carried, found := m.carried(s)
		if known = found; known {
			name = facts.Literal(carried.Value)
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
