package interpret

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// payloadField names a field of a decoded object, if only the wire can have filled it.
func (m *Machine) payloadField(r *Received, f *ir.Field) (field dispatch.PayloadField, ok bool) {
	class := m.ClassOf(r.Type)
	if m.recorder == nil || !r.ByName || f == nil {
		return field, false
	}
	t, described := m.Types[m.schemas.typeID(class)]
	i := slices.IndexFunc(t.Fields, func(listed facts.TypeField) bool { return listed.Name == f.Name })
	if !described || i < 0 || t.Open || t.Fields[i].Nullable || f.Optional || m.language.IsOptional(f.Type) || m.fillsItself(class, f) {
		return field, false
	}
	return dispatch.PayloadField{Type: t.ID, Name: t.Fields[i].JSON}, true
}

// fillsItself reports whether a field has a default, or is ever given anything but the parameter of its own name.
func (m *Machine) fillsItself(class *ir.Class, f *ir.Field) (fills bool) {
	for _, above := range m.Lineage(class) {
		for _, method := range above.Methods {
			passed := slices.ContainsFunc(method.Params, func(p *ir.Field) bool { return p.Name == f.Name && p.Value == nil && !p.Type.Nullable })
			method.Body.Walk(func(n *ir.Node) {
				if n.Op == ir.Assign && n.Kids[0].Text == f.Name {
					fills = fills || !passed || n.Kids[0].Op != ir.Member || n.Kids[1].Op != ir.Name || n.Kids[1].Text != f.Name
				}
			})
		}
	}
	return fills || f.Value != nil || f.Adjusted
}

// noteRead records the use of a field, at the call of its getter if it has one.
func (m *Machine) noteRead(field dispatch.PayloadField) {
	if !m.recording() {
		return
	}
	path := m.space.Without(m.ordinary(), cmp.Or(m.byContent, logic.False))
	if path == logic.False || m.recorder.HasRead(path, field) {
		return
	}
	f := m.frame
	for IsReceived(f.this) && f.caller != nil {
		f = f.caller
	}
	m.recorder.Read(path, field, f.at)
}

// noteOptional records that the code copes without a value, if that is a field of the payload.
func (m *Machine) noteOptional(v Value) {
	if r, ok := v.(*Received); ok && r.field != nil && m.recorder != nil {
		m.recorder.Optional(*r.field)
	}
}

// noteContentTest takes the operands of a test that no exported condition shows. If the payload has a part
// in it, what is read from here on may be for another kind of message.
func (m *Machine) noteContentTest(operands ...Value) {
	if m.recorder != nil && slices.ContainsFunc(operands, func(v Value) bool {
		if u, ok := v.(*Unknown); ok && u.Injected { // a check for duplicates, or a look-up
			return false
		}
		_, fromMessage := m.taint(v, 0)
		return fromMessage
	}) {
		m.byContent = m.space.Or(cmp.Or(m.byContent, logic.False), m.space.Project(m.path))
	}
}

// rejoin forgets the tests of content within a statement whose every way either throws or goes on after it.
func (m *Machine) rejoin(n *ir.Node, before *logic.Cond) {
	if m.byContent == before {
		return
	}
	leaves := false
	n.Walk(func(inner *ir.Node) {
		leaves = leaves || inner.Op == ir.Return || inner.Op == ir.Continue || inner.Op == ir.Break && n.Op != ir.Switch
	})
	if !leaves {
		m.byContent = before
	}
}
