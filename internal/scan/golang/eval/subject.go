package eval

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

var envelopeFields = map[string]facts.Field{
	"RoutingKey": facts.FieldKey, "Key": facts.FieldKey, "Topic": facts.FieldKey, "Exchange": facts.FieldExchange, "Type": facts.FieldType,
	"Headers": facts.FieldHeader, "Body": facts.FieldBody, "Payload": facts.FieldBody, "Data": facts.FieldBody, "Msg": facts.FieldBody,
}

// describeMessagePart says which part of the message a field of parent is.
func (m *machine) describeMessagePart(parent, part *unknown) {
	if parent.kind == delivery || parent.subject != nil {
		m.noteAttemptsIn(part.name)
	}
	switch {
	case parent.kind == delivery:
		field, known := envelopeFields[part.name]
		if part.carries = carriesID; part.name == "ReplyTo" {
			part.why = "it is the reply address that comes with a request"
		}
		if part.name == "Delivery" {
			part.kind, part.carries = delivery, parent.carries
		}
		if !known {
			return
		}
		part.subject = &facts.Subject{Field: field}
		part.carries = cmp.Or(map[facts.Field]carried{facts.FieldKey: carriesKey, facts.FieldBody: carriesContent}[field], carriesID)
	case parent.subject != nil && len(parent.subject.Edits) == 0 && (parent.subject.Field == facts.FieldBody || parent.subject.Field == facts.FieldHeader):
		name := part.name
		if s, i := fieldIndex(parent.typ, name); s != nil {
			if name = wireName(s, i); s.Field(i).Embedded() && name == part.name {
				name = ""
			}
		} else if parent.subject.Path != "" && lexicon.Accessor.Has(name) { // gjson.Get(body, "type").String()
			name = ""
		}
		part.subject = &facts.Subject{Field: parent.subject.Field, Path: strings.Trim(parent.subject.Path+"."+name, ".")}
	}
}

// selectsOn reports whether a test of u can be part of a dispatch.
func (m *machine) selectsOn(u *unknown) bool {
	return u.namesKind() || u.subject != nil && m.message != nil && m.message.recorder.Promoted(*u.subject)
}

// namesKind reports whether u is a part of the message that says what kind it is, whatever the consumer does with it.
func (u *unknown) namesKind() bool {
	return u.subject != nil && (u.subject.Field != facts.FieldBody && u.subject.Field != facts.FieldHeader || lexicon.Discriminator.Has(u.subject.Path))
}

// counts reports whether u is the number of words in a subject.
func (u *unknown) counts() bool {
	return u.subject != nil && len(u.subject.Edits) > 0 && u.subject.Edits[len(u.subject.Edits)-1].Op == facts.EditCount
}

// testVariable gives the one variable for a test of the current message.
func (m *machine) testVariable(test facts.Condition) *logic.Var {
	id := fmt.Sprint(test.Op, test.Subject, test.Values)
	if test.Why != nil {
		id += fmt.Sprint(*test.Why)
	}
	if m.message.variables[id] == nil {
		m.message.variables[id] = m.space.NewVar(&test)
	}
	return m.message.variables[id]
}

// narrowing gives the variable whose value, where a path fixes it, is u's.
func (m *machine) narrowing(u *unknown) *logic.Var {
	if m.message != nil && m.selectsOn(u) {
		return m.testVariable(facts.Condition{Op: facts.OpEquals, Subject: *u.subject})
	}
	return u.variable
}

func (m *machine) unknownIs(u *unknown, s string) *logic.Cond {
	switch {
	case m.message == nil || s == "": // a test for emptiness is validation
	case m.selectsOn(u):
		return m.space.Is(m.narrowing(u), s)
	case u.subject == nil && u.carries&carriesKey != 0:
		return m.opaqueTest(u, s)
	}
	return m.space.Is(m.variableOf(u), s)
}

// matches gives the condition for any other test of u against a string.
func (m *machine) matches(u *unknown, op facts.Op, operand facts.Name) *logic.Cond {
	switch {
	case m.message != nil && m.selectsOn(u):
		return m.space.Is(m.testVariable(facts.Condition{Op: op, Subject: *u.subject, Values: []facts.Name{operand}}), logic.Yes)
	case m.message != nil && u.carries&carriesKey != 0:
		return m.opaqueTest(u, string(op)+operand.Text)
	}
	return m.maybeOf(u)
}

// opaqueTest is a test of the key that the scanner cannot express.
func (m *machine) opaqueTest(u *unknown, detail string) *logic.Cond {
	why := m.step(u.pos, "the key is tested in a way that could not be followed: "+u.why)
	return m.space.Is(m.testVariable(facts.Condition{
		Op: facts.OpOpaque, Subject: facts.Subject{Field: facts.FieldKey}, Values: []facts.Name{facts.Literal(detail)}, Why: &why,
	}), logic.Yes)
}

// equalsRunTimeValue compares u with something that is not a known string.
func (m *machine) equalsRunTimeValue(u *unknown, other value) *logic.Cond {
	if u == nil || m.message == nil {
		return m.space.Maybe()
	}
	switch other := other.(type) {
	case *text, *unknown:
		if u.subject != nil && !u.subject.Field.Routes() && m.carried(other) != 0 {
			return m.space.Maybe()
		}
		if m.carried(other) == 0 {
			return m.matches(u, facts.OpEquals, m.substituteGiven(m.asText(other, u.pos)).name())
		}
	}
	if u.carries&carriesKey != 0 {
		return m.opaqueTest(u, strconv.Itoa(m.nextSerial()))
	}
	return m.space.Maybe()
}

func (m *machine) unknownAtLeast(u *unknown, least int64) *logic.Cond {
	switch {
	case u.counts():
		return m.matches(u, facts.OpAtLeast, facts.Literal(strconv.FormatInt(least-u.offset, 10)))
	case u.position != nil && (least-u.offset == 0 || least-u.offset == 1): // no key starts with a separator
		return m.matches(u.position.within, facts.OpContains, facts.Literal(u.position.of))
	case u.measures != nil && least == 1:
		return m.space.Not(m.space.Is(m.variableOf(u.measures), ""))
	case u.subject == nil && u.carries&carriesKey != 0:
		return m.opaqueTest(u, strconv.FormatInt(least, 10))
	}
	return m.maybeOf(u)
}
