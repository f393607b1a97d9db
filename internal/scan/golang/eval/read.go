package eval

import (
	"go/token"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// payloadField names the field of a decoded struct that v still is.
func (m *machine) payloadField(v value) (field dispatch.PayloadField, ok bool) {
	u, _ := v.(*unknown)
	if u == nil || !u.decoded || !m.following() {
		return field, false
	}
	owner, s, i := ownerOf(u)
	if s == nil || promotes(s, i) {
		return field, false
	}
	field.Name = wireName(s, i)
	for {
		outer, s, i := ownerOf(owner)
		if s == nil || !promotes(s, i) {
			break
		}
		owner = outer
	}
	if m.findMember(owner.typ, "UnmarshalJSON", nil).object != nil {
		return field, false // it may fill the field from anywhere
	}
	field.Type = PayloadID(m.prog, pointee(owner.typ))
	return field, true
}

func ownerOf(u *unknown) (owner *unknown, s *types.Struct, i int) {
	if owner, _ = u.of.(*unknown); owner == nil || !owner.decoded {
		return nil, nil, -1
	}
	s, i = fieldIndex(owner.typ, u.name)
	return owner, s, i
}

// promotes reports whether a field's own fields stand in its place on the wire.
func promotes(s *types.Struct, i int) bool {
	_, isStruct := underlying(pointee(s.Field(i).Type())).(*types.Struct)
	return isStruct && s.Field(i).Embedded() && wireName(s, i) == s.Field(i).Name()
}

// noteRead takes the value of a selector in the source.
func (m *machine) noteRead(v value, name string, pos token.Pos) {
	u, _ := v.(*unknown)
	if u == nil || u.name != name || m.addressing == m.frame {
		return
	}
	field, ok := m.payloadField(u)
	if !ok || m.message.recorder.HasRead(m.path, field) || m.chosenByContent() {
		return
	}
	if m.frame.fn != nil && m.frame.fn.body.name() == "Get"+name {
		pos = m.frame.site
	}
	m.message.recorder.Read(m.path, field, m.position(pos))
}

// chosenByContent reports whether the path depends on a field in a way that no
// exported condition shows: the read may then be for another kind of message.
func (m *machine) chosenByContent() bool {
	return m.path.Reads(func(v *logic.Var) bool {
		if m.contentVariables[v] != contentValue {
			return m.contentVariables[v] == contentTest
		}
		values, _ := m.path.Values(v)
		return len(values) > 0
	})
}

// content is how an opaque variable depends on the message.
type content uint8

const (
	// contentValue is a field or a header. A path that only rules values out is validation.
	contentValue content = iota + 1
	// contentTest may tell kinds of message apart on either side.
	contentTest
)

// maybeOf is a test of u that cannot be expressed.
func (m *machine) maybeOf(u *unknown) *logic.Cond {
	v := m.space.NewVar(nil)
	if u.subject != nil || u.decoded {
		m.contentVariables[v] = contentTest
	}
	return m.space.Is(v, logic.Yes)
}

// notePresenceTest takes a comparison with nil, "a != zero" or "a > 0", by which
// code expects a field to be absent at times.
func (m *machine) notePresenceTest(op token.Token, a, b value) {
	n, isNumber := b.(number)
	s, isText := literal(b)
	if zero := isNumber && n.n == 0 || isText && s == ""; b != (null{}) && (!zero || op != token.NEQ && op != token.GTR) {
		return
	}
	if u, ok := a.(*unknown); ok && u.measures != nil {
		a = u.measures
	}
	if field, ok := m.payloadField(a); ok {
		m.message.recorder.Optional(field)
		m.contentVariables[m.variableOf(a.(*unknown))] = contentTest
	}
}
