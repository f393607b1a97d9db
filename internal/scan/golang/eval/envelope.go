package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// This file follows the ways in which a type is written into a body, and read back.

// promote tells the recorder that the code is about to choose by a value, if that is a part of the message.
func (m *machine) promote(v value, amongEvents bool) {
	if u, ok := v.(*unknown); ok && u.subject != nil && m.following() && m.failing.atAll == 0 && !isBasic(u.typ, types.IsBoolean) {
		m.message.recorder.Promote(m.path, *u.subject, amongEvents)
	}
}

// noteCompared takes "left == other". One comparison selects only with an event's name, but a chain of them does with any.
func (m *machine) noteCompared(left ast.Expr, v, other value) {
	u, ok := v.(*unknown)
	name, fixed := literal(other)
	if !ok || u.subject == nil || u.subject.Path == "" || !fixed || name == "" || isFromFiles(other) {
		return
	}
	constant := ""
	if o := other.(*text).origin; o != nil && o.constant != nil {
		constant = o.constant.Name() + " " + typeName(o.constant.Type())
	}
	if events := dispatch.NamesEvent(name, constant); events || left != nil && m.frame.fn != nil && comparisonsOf(left, m.frame.fn.body.block) > 1 {
		m.promote(u, events)
	}
}

func comparisonsOf(operand ast.Expr, in *ast.BlockStmt) (n int) {
	spelling := types.ExprString(operand)
	ast.Inspect(in, func(node ast.Node) bool {
		if e, ok := node.(*ast.BinaryExpr); ok && e.Op == token.EQL && stringLiteral(e.Y) != `""` && types.ExprString(e.X) == spelling {
			n++
		}
		return true
	})
	return n
}

// readPath gives the part of the body that gjson.GetBytes(body, "meta.type") and its like read, or nil.
func (m *machine) readPath(t target, c *call) value {
	document, path := t.receiver, c.args
	if document == nil && len(path) > 0 {
		document, path = path[0], path[1:]
	}
	part, ok := document.(*unknown)
	if !ok || part.subject == nil || len(path) == 0 {
		return nil
	}
	for _, step := range path {
		names, fixed := literal(step)
		if !fixed {
			return nil
		}
		for name := range strings.SplitSeq(names, ".") {
			part = m.child(part, name).(*unknown)
		}
	}
	return part
}

// callAccessor keeps what "event.SetType(key)" gives a library's object, for "event.Type()" and for its encoding.
// The field is in lower case, so it hides none of the library's own. It gives nil for any other call.
func (m *machine) callAccessor(t target, c *call) value {
	object, ok := m.deref(t.receiver).(*unknown)
	if !ok || object.kind != result {
		return nil
	}
	if name, sets := strings.CutPrefix(t.name, "Set"); sets && len(c.args) == 1 && isString(c.args[0]) && lexicon.Discriminator.Has(name) {
		if object.assigned == nil {
			object.assigned = m.newCell(&record{typ: pointee(object.typ), rest: object}, nil)
		}
		m.store(pointer{object.assigned, strings.ToLower(name)}, c.args[0])
		return object
	}
	if object.assigned != nil && len(c.args) == 0 {
		if v := m.peek(pointer{object.assigned, strings.ToLower(strings.TrimPrefix(t.name, "Get"))}); v != nil {
			return m.narrow(v)
		}
	}
	return nil
}

// oneofCase gives "Placed" for *Envelope_Placed, as protoc names the types of a oneof, and "" for any other type.
func oneofCase(t types.Type) string {
	name := typeName(t)
	if i := strings.LastIndex(name, "_"); i > 0 && isPointer(t) {
		return name[i+1:]
	}
	return ""
}
