package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *Machine) equal(a, b Value) *logic.Cond {
	return m.condition(a, func(a Value) *logic.Cond {
		return m.condition(b, func(b Value) *logic.Cond {
			_, swap := b.(*Received)
			if _, unknown := b.(*Unknown); swap || Absent(a) || unknown && !IsReceived(a) {
				return m.same(b, a)
			}
			return m.same(a, b)
		})
	})
}

// IsReceived reports whether a value is a part of the message being consumed.
func IsReceived(v Value) bool {
	_, ok := v.(*Received)
	return ok
}

// same compares two values of which the first is the less known.
func (m *Machine) same(a, b Value) *logic.Cond {
	if Absent(b) {
		return m.isNull(a)
	}
	_, leftIsBool := a.(Bool)
	if _, isBool := b.(Bool); isBool || leftIsBool {
		x, y := m.truth(a), m.truth(b)
		return m.space.Or(m.space.And(x, y), m.space.Not(m.space.Or(x, y)))
	}
	x, xIsObject := a.(*Object)
	y, yIsObject := b.(*Object)
	if xIsObject && yIsObject && x.Case != nil && y.Case != nil {
		return BoolOf(x.Case == y.Case).When
	}
	return m.compare(facts.OpEquals, a, b)
}

// wire gives an enum's case as a message spells it, and any other value as it is.
func (m *Machine) wire(v Value) Value {
	o, ok := v.(*Object)
	switch {
	case !ok || o.Case == nil:
		return v
	case m.traits.CaseValue != "" && o.Fields[m.traits.CaseValue] != nil:
		return o.Fields[m.traits.CaseValue]
	case m.language.RespellsCase(o.Case):
		return m.Unknown(o.Case.Name, "the enum chooses its own spelling")
	}
	return Literal(o.Case.Name)
}

// compare applies a test of text to two plain values.
func (m *Machine) compare(op facts.Op, subject, operand Value) *logic.Cond {
	subject, operand = m.wire(subject), m.wire(operand)
	left, leftFixed := Fixed(subject)
	right, rightFixed := Fixed(operand)
	if leftFixed && rightFixed {
		return BoolOf(facts.Holds(op, left, right)).When
	}
	subject = m.choosing(subject, func() bool { return dispatch.NamesEvent(right, "") }, func() (events, several bool) {
		named := op == facts.OpEquals && right != ""
		return named && namesEvent(operand), named && m.comparesOften(subject)
	})
	if selects, _ := m.taint(operand, 0); !selects {
		if r, ok := subject.(*Received); ok && r.selects() {
			return m.Tests.test(op, r.Subject, m.nameOf(m.Text(operand)))
		}
	}
	m.Doubt(subject, operand)
	m.noteContentTest(subject, operand)
	switch subject := subject.(type) {
	case *Unknown:
		if op == facts.OpEquals && rightFixed {
			m.pools.wantRows(subject)
			return m.is(subject, right)
		}
	case *Text:
		if first := subject.Pieces[0]; rightFixed && (op == facts.OpPrefix || op == facts.OpEquals) && first.Hole == nil {
			if op == facts.OpPrefix && facts.Holds(op, first.Text, right) {
				return logic.True
			} else if !facts.Holds(facts.OpPrefix, right, first.Text) {
				return logic.False
			}
		}
	}
	return m.space.Maybe()
}

// instanceTest evaluates "instanceof", and binds the variable of a pattern.
func (m *Machine) instanceTest(v Value, n *ir.Node) *logic.Cond {
	var wanted Value
	if n.Type != nil {
		wanted = &Static{*n.Type}
	} else {
		wanted = m.eval(n.Kids[1])
	}
	holds := m.condition(wanted, func(class Value) *logic.Cond { return m.InstanceOf(v, m.namedType(class)) })
	// Where the alternatives are themselves unknown, which of them passes says nothing and costs much.
	if c, several := v.(*Choice); several && slices.ContainsFunc(c.Alternatives, isUnknown) {
		holds = m.space.Blur(holds, 4)
	}
	if len(n.Kids) > 2 {
		holds = m.space.And(holds, m.deconstruct(m.refine(v, *n.Type), m.ClassOf(*n.Type), n.Kids[2:]))
	}
	if n.Text != "" {
		m.declare(n.Text, m.refine(v, *n.Type))
	} else if tested := n.Kids[0]; m.traits.TestsNarrow && tested.Op == ir.Name && m.ClassOf(TypeOf(wanted)) != nil {
		if slot := m.frame.lookup(tested.Text); slot != nil {
			slot.tested = append(slot.tested, Alternative{holds, m.refine(slot.value, TypeOf(wanted))})
		}
	}
	return holds
}

func isUnknown(a Alternative) bool {
	_, unknown := a.Value.(*Unknown)
	return unknown
}

// deconstruct binds the components of a record pattern, and tests those that ask for more than the record declares.
func (m *Machine) deconstruct(v Value, record *ir.Class, patterns []*ir.Node) *logic.Cond {
	holds, fields := logic.True, m.InstanceFields(record)
	// A pattern has to name every component, whether it is used or not.
	defer func(before *logic.Cond) { m.byContent = before }(m.byContent)
	m.byContent = logic.True
	for i, p := range patterns {
		if i >= len(fields) {
			m.declare(p.Text, m.Member(v, p.Text))
		} else if part := m.Member(v, fields[i].Name); len(p.Kids) > 2 || p.Type.Name != "" && p.Type.Short() != fields[i].Type.Short() {
			holds = m.space.And(holds, m.instanceTest(part, p))
		} else {
			m.declare(p.Text, part)
		}
	}
	return holds
}

// namedType gives the class that a value names, if it is known.
func (m *Machine) namedType(v Value) ir.Type {
	if name, ok := Fixed(v); ok {
		return ir.Type{Name: name}
	} else if s, ok := v.(*Static); ok {
		return s.Type
	}
	return ir.Type{}
}

// InstanceOf gives the condition under which a value has a type.
func (m *Machine) InstanceOf(v Value, t ir.Type) *logic.Cond {
	name := m.NameOf(t)
	inherits := func(c *ir.Class) bool {
		return c != nil && slices.ContainsFunc(m.Ancestry(c), func(above string) bool { return m.Fold(above) == m.Fold(name) })
	}
	return m.condition(v, func(v Value) *logic.Cond {
		own := TypeOf(v)
		class := m.ClassOf(own)
		if u, ok := v.(*Unknown); ok && u.expanded != nil {
			return m.InstanceOf(u.expanded, t)
		}
		r, received := v.(*Received)
		_, isObject := v.(*Object)
		switch {
		case Absent(v):
			return logic.False
		case name == "":
		case inherits(class) || m.Fold(own.Name) == m.Fold(name):
			return logic.True
		case received && r.ClassIn != nil:
			return m.Tests.ClassIs(*r.ClassIn, m.Family(name))
		case (isObject || received) && class != nil && len(m.Subtypes(class.Name)) <= 1 && class.Instantiable(),
			isObject && (class != nil || m.ClassOf(t) != nil):
			return logic.False
		case received && r.Subject.Path == "" && r.Subject.Field == facts.FieldBody:
			m.Lose("it selects on the class of the message, and nothing shows how that is chosen")
		}
		m.Doubt(v)
		m.noteContentTest(v)
		return m.space.Maybe()
	})
}

// IsFamily reports whether a type stands for several classes, and has no objects of its own.
func (m *Machine) IsFamily(t ir.Type) bool {
	class := m.ClassOf(t)
	return class != nil && !class.Instantiable() && len(m.Subtypes(class.Name)) > 1
}

// Family names a type, and each class in sight that has it.
func (m *Machine) Family(name string) []string {
	names := []string{name}
	for _, c := range m.Subtypes(name) {
		names = append(names, c.Name)
	}
	return names
}

// refine gives a value the type that the code declares for it, where that says more.
func (m *Machine) refine(v Value, t ir.Type) Value {
	if t.Name == "" && t.Union == nil || m.traits.holdsAnything(t) {
		return v
	}
	if shaped := m.shaped(v, t); shaped != nil {
		return shaped
	}
	saysMore := func(old ir.Type) bool {
		known, declared := m.ClassOf(old), m.ClassOf(t)
		if known == nil {
			inherits := func(member ir.Type) bool { return m.Inherits(m.ClassOf(member), t.Short()) }
			narrower := old.Union == nil || t.Union == nil && !slices.ContainsFunc(old.Union, inherits)
			return old.Name != t.Name && narrower || len(t.Args) > len(old.Args)
		}
		return declared != nil && !slices.Contains(m.Lineage(known), declared)
	}
	switch v := v.(type) {
	case *Unknown:
		if saysMore(v.Type) && v.expanded == nil {
			refined := *v
			refined.Type = t
			return &refined
		}
	case *Received:
		if saysMore(v.Type) && (v.Type.Name == "" || v.ClassIn != nil || v.Subject.Path != "" || m.traits.holdsAnything(v.Type)) {
			refined := *v
			refined.Type = t
			return &refined
		}
	case *Choice:
		refined := &Choice{slices.Clone(v.Alternatives)}
		for i, a := range v.Alternatives {
			refined.Alternatives[i].Value = m.refine(a.Value, t)
		}
		return refined
	}
	return v
}
