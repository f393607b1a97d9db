package interpret

import (
	"fmt"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// MessageTests makes the conditions that read the message being consumed.
//
// One test has one variable, however often the code makes it, and all tests of one part for
// equality share theirs. That is how "the key is a" comes to exclude "the key is b".
type MessageTests struct {
	space     *logic.Space
	variables map[string]*logic.Var
	// spellings holds how each part of a message writes a class, where that is not by its name.
	spellings map[classPart]func(class string) string
}

func (t MessageTests) variableFor(test facts.Condition) *logic.Var {
	id := fmt.Sprint(test.Op, test.Subject, test.Values)
	if t.variables[id] == nil {
		t.variables[id] = t.space.NewVar(&test)
	}
	return t.variables[id]
}

func (t MessageTests) test(op facts.Op, subject facts.Subject, operand facts.Name) *logic.Cond {
	if op == facts.OpEquals && !operand.Template {
		return t.space.Is(t.variableFor(facts.Condition{Op: op, Subject: subject}), operand.Text)
	}
	return t.space.Is(t.variableFor(facts.Condition{Op: op, Subject: subject, Values: []facts.Name{operand}}), logic.Yes)
}

// ClassIs holds where a part of the message names one of the classes.
func (t MessageTests) ClassIs(subject facts.Subject, names []string) *logic.Cond {
	var tests []*logic.Cond
	for _, name := range names {
		if spell := t.spellings[classPart{subject.Field, subject.Path}]; spell != nil {
			name = spell(name)
		}
		tests = append(tests, t.test(facts.OpEquals, subject, facts.Literal(name)))
	}
	return t.space.AnyOf(tests)
}

// Passes holds where a part of the message passes a test of text.
func (t MessageTests) Passes(subject facts.Subject, op facts.Op, operand string) *logic.Cond {
	return t.test(op, subject, facts.Literal(operand))
}

type classPart struct {
	field facts.Field
	path  string
}

// SpellClasses says how a part of the message writes a class.
func (t MessageTests) SpellClasses(subject facts.Subject, spell func(class string) string) {
	t.spellings[classPart{subject.Field, subject.Path}] = spell
}
