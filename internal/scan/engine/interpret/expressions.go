package interpret

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *Machine) eval(n *ir.Node) Value {
	// Building conditions is effort too.
	m.steps, m.charged = m.steps+m.space.Work-m.charged, m.space.Work
	if m.steps++; n == nil || m.path == logic.False {
		return Null{}
	} else if m.exhausted() {
		return m.Unknown("value", "the code is too large to follow")
	}
	// An operand has its own place only while it is evaluated.
	f := m.frame
	outer := f.at
	f.at = m.position(n)
	v := m.evalHere(n)
	f.at = outer
	return v
}

func (m *Machine) evalHere(n *ir.Node) Value {
	switch n.Op {
	case ir.Rejected:
		m.Lose("the syntax here cannot be read")
		return m.Unknown("value", "the syntax here cannot be read")
	case ir.String:
		return &Text{Pieces: []Piece{{Text: n.Text}}, origin: m.here()}
	case ir.Number:
		if number, err := strconv.ParseFloat(strings.ReplaceAll(n.Text, "_", ""), 64); err == nil {
			return Number(number)
		}
	case ir.Boolean:
		return BoolOf(n.Text == "true")
	case ir.Null:
		return Null{}
	case ir.Name:
		return m.name(n.Text)
	case ir.This, ir.Super:
		return m.this()
	case ir.TypeName:
		return &Static{m.lateBound(*n.Type)}
	case ir.ClassLiteral:
		return m.className(m.eval(n.Kids[0]))
	case ir.Member:
		return m.Member(m.eval(n.Kids[0]), n.Text)
	case ir.Index:
		return m.Index(m.eval(n.Kids[0]), m.eval(n.Kids[1]))
	case ir.Call, ir.Invoke, ir.Dynamic, ir.New:
		return m.call(n)
	case ir.List:
		l := &List{}
		for _, element := range n.Kids {
			m.addElement(l, element, nil)
		}
		return l
	case ir.Binary:
		return m.binary(n)
	case ir.Not:
		return Bool{m.space.Not(m.truth(m.eval(n.Kids[0])))}
	case ir.Assign:
		v := m.tidy(m.eval(n.Kids[1]))
		m.frame.acting = n
		m.assign(n.Kids[0], v)
		return v
	case ir.Conditional:
		return m.branch(n)
	case ir.InstanceOf:
		return Bool{m.instanceTest(m.eval(n.Kids[0]), n)}
	case ir.Cast:
		return m.cast(m.eval(n.Kids[0]), *n.Type)
	case ir.Lambda:
		return m.closure(n.Method)
	case ir.Require:
		return m.require(n.Text)
	case ir.Constant:
		return m.constant(n)
	case ir.Decorate:
		return m.decorate(n)
	case ir.Yield:
		return m.yield(n.Kids[0])
	case ir.Try:
		return m.try(n)
	case ir.Reference:
		return &Closure{receiver: m.eval(n.Kids[0]), name: n.Text}
	case ir.Switch:
		return m.switchOn(n)
	}
	if m.execute(n) {
		return Null{}
	}
	var operands []Value
	for _, kid := range n.Kids {
		operands = append(operands, m.eval(kid))
	}
	return m.derived("value", "it is computed in a way that is not followed", operands...)
}

func (m *Machine) this() Value {
	if m.frame.this != nil {
		return m.frame.this
	}
	return &Static{m.lateBound(ir.Type{Name: "static"})}
}

func (m *Machine) lateBound(t ir.Type) ir.Type {
	if t.Name == "static" && m.frame.static != nil {
		return ir.Type{Name: m.frame.static.Name}
	}
	return t
}

func (m *Machine) cast(v Value, t ir.Type) Value {
	if o, isObject := v.(*Object); isObject && t.Name == "string" {
		return m.Text(o)
	}
	return m.refine(v, t)
}

func (m *Machine) binary(n *ir.Node) Value {
	s, left := m.space, m.eval(n.Kids[0])
	switch n.Text {
	case "&&", "||":
		first, second := m.truth(left), logic.False
		if n.Text == "&&" {
			m.under(first, func() { second = m.truth(m.eval(n.Kids[1])) })
			return Bool{s.And(first, second)}
		}
		m.under(s.Not(first), func() { second = m.truth(m.eval(n.Kids[1])) })
		return Bool{s.Or(first, second)}
	case "??":
		return m.orElse(left, func() Value { return m.eval(n.Kids[1]) })
	}
	right := m.eval(n.Kids[1])
	if (n.Text == "==" || n.Text == "!=") && m.isSwitch(left, right) {
		return Bool{s.Maybe()}
	}
	switch n.Text {
	case "==":
		return Bool{m.equal(left, right)}
	case "!=":
		return Bool{s.Not(m.equal(left, right))}
	}
	return m.Every([]Value{left, right}, func(v []Value) Value { return m.arithmetic(n.Text, v[0], v[1]) })
}

// orElse replaces null. A part of the message is taken to be there.
func (m *Machine) orElse(v Value, otherwise func() Value) Value {
	return m.Each(v, func(v Value) Value {
		m.noteOptional(v)
		if r, received := v.(*Received); received && m.mayBeLacking(r) {
			return m.fallingBack(r, otherwise)
		} else if u, unknown := v.(*Unknown); unknown && u.Setting {
			return m.OrDefault(u, otherwise())
		} else if unknown {
			v = m.either(m.isNull(u), Null{}, u)
		}
		return m.Each(v, func(v Value) Value {
			if Absent(v) {
				return otherwise()
			}
			return v
		})
	})
}

func (m *Machine) arithmetic(operator string, left, right Value) Value {
	x, xIsNumber := left.(Number)
	y, yIsNumber := right.(Number)
	if v := m.language.Operate(operator, left, right); v != nil {
		return v
	}
	isText := func(v Value) bool { return TypeOf(v).Name == "String" || IsReceived(v) && TypeOf(v).Name == "" }
	switch u, _ := left.(*Unknown); {
	case u != nil && u.offset != nil && yIsNumber && (operator == "+" || operator == "-"):
		return u.shifted(operator, int(y))
	case operator == "." || operator == "+" && m.traits.PlusJoins && (isText(left) || isText(right)):
		return m.Join(left, right)
	case operator == "+" && AsList(left) != nil:
		return m.Merged(right, left)
	case xIsNumber && yIsNumber:
		results := []Value{x + y, x - y, x * y, Number(int(x) | int(y)), BoolOf(x < y), BoolOf(x <= y), BoolOf(x > y), BoolOf(x >= y)}
		if i := slices.Index([]string{"+", "-", "*", "|", "<", "<=", ">", ">="}, operator); i >= 0 {
			return results[i]
		}
	}
	return m.derived("value", "it is computed at run time", left, right)
}

func (m *Machine) assign(target *ir.Node, v Value) {
	v = m.language.Copy(v)
	m.Do(dispatch.Classify)
	switch target.Op {
	case ir.Name:
		if slot := m.slot(target.Text); slot != nil && m.Language.Dynamic {
			m.storeVariable(slot, v)
		} else if slot != nil {
			slot.value, slot.tested = m.overwrite(slot.value, v, slot.born), nil
		} else if holder := m.language.Holder(target.Text); holder != nil {
			m.setMember(holder, target.Text, v)
		} else {
			m.declare(target.Text, v)
		}
	case ir.Member:
		m.setMember(m.eval(target.Kids[0]), target.Text, v)
	case ir.Index:
		var key Value
		if target.Kids[1] != nil {
			key = m.eval(target.Kids[1])
		}
		m.Each(m.storedInto(target.Kids[0]), func(list Value) Value {
			if l := AsList(list); l != nil {
				m.Put(l, key, v)
			} else if name, fixed := Fixed(key); fixed && m.Language.Dynamic {
				m.setMember(list, name, v)
			} else if u, ok := list.(*Unknown); ok && (u.Injected || u.loaded) {
				m.noteStore(true, key, v)
			}
			return nil
		})
	case ir.List: // [$a, 'b' => $b] = $list
		for i, element := range target.Kids {
			if element.Op == ir.Pair {
				m.assign(element.Kids[1], m.Index(v, m.eval(element.Kids[0])))
			} else {
				m.assign(element, m.Index(v, Number(i)))
			}
		}
	}
}

// storedInto evaluates what is about to be given an element, and makes a list where the language would.
func (m *Machine) storedInto(n *ir.Node) Value {
	if n.Op == ir.Name && m.traits.DataIsLists && !m.Language.Dynamic && m.frame.lookup(n.Text) == nil || n.Op == ir.Index && Absent(m.eval(n)) {
		m.assign(n, &List{})
	}
	v := m.eval(n)
	if r, received := v.(*Received); received && m.traits.DataIsLists { // $encoded['headers']['type'] = $class
		m.assign(n, &List{Open: true, Rest: r})
		return m.eval(n)
	}
	return v
}
