package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Core is the machine as a Language sees it: all that a framework may do, and the
// operations from which a language's rules and its standard library are built.
type Core struct{ *Machine }

// Traits gives the language's.
func (m Core) Traits() Traits { return m.traits }

// Path gives the condition under which the running code is reached.
func (m Core) Path() *logic.Cond { return m.path }

// Scope gives the class or the module in which the running code is written.
func (m Core) Scope() *ir.Class { return m.frame.method.Class }

// ThisOf gives the object of a class around the running code, or nil.
func (m Core) ThisOf(class *ir.Class) Value {
	for f := m.frame; f != nil; f = f.captured {
		if f.this != nil && f.method.Class == class {
			return f.this
		}
	}
	return nil
}

// RunOn runs a block of a class on a value, in sight of the running code's variables.
func (m Core) RunOn(this Value, class *ir.Class, block *ir.Method) {
	m.run(block, this, class, &Call{}, m.frame)
}

// Made says that an object is complete, so that code which reads such objects back from a store may be given it.
func (m Core) Made(o *Object) {
	if !m.halted() {
		m.pools.add(o)
	}
	if m.pools.wanted[o.Class] {
		m.noteKept(append(valuesByName(o.Fields), o)...)
	}
	if m.Language.Dynamic && !o.Managed && mentionsOutbox(ir.ShortName(o.Class.Name)) {
		m.addRow(m.Table(o))
	}
}

// FilledFromOutside reports whether code adds to a field of this name through another object, a class or a getter.
func (m Core) FilledFromOutside(field string) bool { return m.Graph.filledFromOutside[field] }

// Spend counts work of the language's own as steps.
func (m Core) Spend(steps int) { m.steps += steps }

// GiveUp spends all the steps of the running entry point.
func (m Core) GiveUp() { m.steps += entrySteps }

// Replace replaces every occurrence in a text. It gives nil unless both strings are known.
func (m Core) Replace(text, old, with Value) Value {
	first, firstFixed := Fixed(old)
	second, secondFixed := Fixed(with)
	if !firstFixed || !secondFixed || first == "" || len(second) >= 64 {
		return nil
	}
	return m.edit(text, facts.Edit{Op: facts.EditReplace, Text: first, With: second})
}

// CaseFor finds the case of an enum that has a key. A miss throws, or gives null if the exception has no name.
func (m Core) CaseFor(enum *ir.Class, key Value, keyOf func(Value) Value, exception ir.Type) Value {
	if u, unknown := key.(*Unknown); unknown {
		return m.refine(u, ir.Type{Name: enum.Name})
	}
	table := &List{}
	for _, v := range m.cases(enum) {
		table.Entries = append(table.Entries, Entry{Key: keyOf(v), Value: v})
	}
	return m.orElse(m.lookup(table, key, dispatch.If), func() Value {
		if exception.Name != "" {
			m.Raise(exception)
		}
		return Null{}
	})
}

// Convert looks a key up in a table of data, which tells messages apart as an "if" does. A miss gives null.
func (m Core) Convert(table *List, key Value) Value { return m.lookup(table, key, dispatch.If) }

// WithKeywords gives a call whose named arguments are a map's entries.
func (m Core) WithKeywords(from Value) *Call {
	c := &Call{}
	m.spreadByName(c, from)
	return c
}

// RenamesThrough reports whether the annotations on a method, or on its parameters, give a class a property that no field stands for.
// Those in naming give one name, and those in reshaping may do anything.
func (m Core) RenamesThrough(class *ir.Class, method *ir.Method, reshaping, naming []string) bool {
	renamed := func(p *ir.Field) bool {
		f := m.Field(class, p.Name)
		return p.Annotation(reshaping...) != nil || p.Annotation(naming...) != nil && (f == nil || m.language.WireName(f) != m.language.WireName(p))
	}
	return method.Annotation(reshaping...) != nil || method.Annotation(naming...) != nil || slices.ContainsFunc(method.Params, renamed)
}

// Eval evaluates a node in the running method.
func (m Core) Eval(n *ir.Node) Value { return m.eval(n) }

// This gives the running method's object, or its class in a static one.
func (m Core) This() Value { return m.this() }

// Matches gives the condition under which a case's label takes the subject.
func (m Core) Matches(subject Value, label *ir.Node) *logic.Cond { return m.matches(subject, label) }

// Condition joins a test's results for each value that v can have.
func (m Core) Condition(v Value, test func(Value) *logic.Cond) *logic.Cond {
	return m.condition(v, test)
}

// Either gives yes where a condition holds, and no elsewhere.
func (m Core) Either(when *logic.Cond, yes, no Value) Value { return m.either(when, yes, no) }

// Equal gives the condition under which two values are equal.
func (m Core) Equal(a, b Value) *logic.Cond { return m.equal(a, b) }

// Compare applies a test of text to two plain values.
func (m Core) Compare(op facts.Op, subject, operand Value) *logic.Cond {
	return m.compare(op, subject, operand)
}

// IsNull gives the condition under which a value is null.
func (m Core) IsNull(v Value) *logic.Cond { return m.isNull(v) }

// OrElse replaces null.
func (m Core) OrElse(v Value, otherwise func() Value) Value { return m.orElse(v, otherwise) }

// Under runs a function on the part of the path where a condition holds.
func (m Core) Under(when *logic.Cond, run func()) { m.under(when, run) }

// Guard gives the current path as the condition of an entry.
func (m Core) Guard() *logic.Cond { return m.guard() }

// Selecting records that a condition, which no "if" tests, chooses among messages.
func (m Core) Selecting(when *logic.Cond) *logic.Cond { return m.selecting(when) }

// Raise ends the current path with an exception.
func (m Core) Raise(t ir.Type) {
	// A model may be wrong about a collection, so this speaks against a message only if no branch has taken it.
	if m.recording() && !m.recorder.Selective(m.path) {
		m.noteThrown(t, nil)
	}
	m.raise(t)
}

// Derived makes an unknown value that follows from others.
func (m Core) Derived(name, why string, from ...Value) *Unknown { return m.derived(name, why, from...) }

// Refine gives a value a declared type, where that says more.
func (m Core) Refine(v Value, t ir.Type) Value { return m.refine(v, t) }

// NoteOptional records that the code copes without a field of the payload.
func (m Core) NoteOptional(v Value) { m.noteOptional(v) }

// Exhausted reports whether the running code has used up its steps.
func (m Core) Exhausted() bool { return m.exhausted() }

// Allocate makes an object without fields.
func (m Core) Allocate(class *ir.Class) *Object { return m.allocate(class) }

// Initialize runs the initializers of an object's fields.
func (m Core) Initialize(o *Object) { m.initialize(o) }

// Overload picks the method that fits a call best, or nil.
func (m Core) Overload(class *ir.Class, c *Call) *ir.Method { return m.overload(class, c) }

// Library calls something without source.
func (m Core) Library(c *Call, declared *ir.Method) Value { return m.library(c, declared) }

// Unseen stands for a call that nothing models.
func (m Core) Unseen(c *Call, declared *ir.Method) Value { return m.unseen(c, declared) }

// SetMember stores a field.
func (m Core) SetMember(receiver Value, name string, v Value) { m.setMember(receiver, name, v) }

// StaticField reads a static field or a constant.
func (m Core) StaticField(class *ir.Class, name string) Value { return m.staticField(class, name) }

// Cases gives an enum's cases.
func (m Core) Cases(class *ir.Class) []Value { return m.cases(class) }

// ClassName gives the name of a value's class.
func (m Core) ClassName(v Value) Value { return m.className(v) }

// NamedType gives the class that a value names, if it is known.
func (m Core) NamedType(v Value) ir.Type { return m.namedType(v) }

// EachClass gives the name of each class that a received body can have.
func (m Core) EachClass(r *Received) Value { return m.eachClass(r) }

// Wire gives an enum's case as a message spells it.
func (m Core) Wire(v Value) Value { return m.wire(v) }

// AddAll adds one collection's entries to another, where a condition holds.
func (m Core) AddAll(l *List, from Value, when *logic.Cond) { m.addAll(l, from, when) }

// Contains tests a collection for a value, or a map for a key.
func (m Core) Contains(container, wanted Value, byKey bool) Bool {
	return m.contains(container, wanted, byKey)
}

// Filled gives the condition under which a list has an entry.
func (m Core) Filled(l *List) *logic.Cond { return m.filled(l) }

// First gives the first element, or null.
func (m Core) First(l *List) Value { return m.first(l) }

// Size counts the entries.
func (m Core) Size(l *List) Value { return m.size(l) }

// Element stands for anything in a collection that cannot be seen into.
func (m Core) Element(of Value) *Unknown { return m.element(of) }

// Transform makes a list from each element of another.
func (m Core) Transform(from Value, each func(key, element Value) Entry) *List {
	return m.transform(from, each)
}

// Edit changes a text, or notes the change on a part of the message.
func (m Core) Edit(v Value, edit facts.Edit) Value { return m.edit(v, edit) }

// Split splits a text at a separator, or gives nil.
func (m Core) Split(v Value, separator string) Value { return m.split(v, separator) }

// JoinWith joins words with a separator, or gives nil.
func (m Core) JoinWith(separator Value, words []Value) Value { return m.joinWith(separator, words) }

// Format fills a pattern with verbs such as %s.
func (m Core) Format(pattern Value, args []Value) Value { return m.format(pattern, args) }

// WithText gives other text that comes from the same place and settings.
func (m Core) WithText(v Value, text string) *Text { return m.withText(v, text) }

// UsedHere gives a text as though it were written at the current place.
func (m Core) UsedHere(v Value) Value { return m.usedHere(v) }

// Truth gives the condition under which a value counts as true.
func (m Core) Truth(v Value) *logic.Cond { return m.truth(v) }
