package interpret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Part gives a part of the message being consumed.
func Part(field facts.Field, path string) *Received {
	return &Received{Subject: facts.Subject{Field: field, Path: path}}
}

func (r *Received) name() string {
	return cmp.Or(ir.ShortName(r.Subject.Path), string(r.Subject.Field))
}

func (r *Received) selects() bool {
	if r.Subject.Field == facts.FieldBody || r.Subject.Field == facts.FieldHeader {
		return r.chooses || lexicon.Discriminator.Has(r.name())
	}
	return true
}

// choosing marks a field that the code is about to choose by. In a serializer it selects if it is a class that is chosen.
// Elsewhere it does if the recorder agrees, and the values are spelt as events are or there are several.
func (m *Machine) choosing(v Value, isClass func() bool, values func() (events, several bool)) Value {
	r, ok := v.(*Received)
	if !ok || r.Subject.Path == "" || m.recorder == nil {
		return v
	}
	if !m.preparing && m.recording() {
		if events, several := values(); events || several {
			m.recorder.Promote(m.ordinary(), r.Subject, events)
		}
	}
	if m.preparing && isClass() || m.recorder.Promoted(r.Subject) {
		marked := *r
		marked.chooses = true
		return &marked
	}
	return v
}

// namesEvent reports whether a value is spelt as an event is, or held by a constant that is named as a key is.
func namesEvent(v Value) bool {
	spelled, _ := Fixed(v)
	if text, ok := v.(*Text); ok && text.Constant != nil && spelled != "" {
		return dispatch.NamesEvent(spelled, ConstantName(text.Constant))
	}
	return dispatch.NamesEvent(spelled, "")
}

// comparesOften reports whether the running method has a chain of comparisons with strings.
func (m *Machine) comparesOften(r Value) bool {
	name, count := strings.ToLower(r.(*Received).name()), 0
	m.frame.method.Body.Walk(func(n *ir.Node) {
		if n.Op == ir.Binary && n.Text == "==" || n.Op == ir.Call && strings.HasPrefix(n.Text, "equals") {
			if slices.ContainsFunc(wordsIn(n), func(word string) bool { return strings.HasSuffix(strings.ToLower(word), name) }) {
				count++
			}
		}
	})
	return count > 1
}

// taint says whether a value follows from what a consumer selects on, and whether from any part of the message.
func (m *Machine) taint(v Value, depth int) (selects, fromMessage bool) {
	add := func(part Value) {
		if depth < 3 && m.recorder != nil {
			a, b := m.taint(part, depth+1)
			selects, fromMessage = selects || a, fromMessage || b
		}
	}
	switch v := v.(type) {
	case *Received:
		return v.selects(), true
	case *Unknown:
		return v.Selects, v.FromMessage
	case Bool:
		return v.When.ReadsMessage(), v.When.ReadsMessage()
	case *Text:
		for _, p := range v.Pieces {
			if p.Hole != nil {
				add(p.Hole)
			}
		}
	case *Choice:
		for _, a := range v.Alternatives[:min(len(v.Alternatives), 32)] {
			add(Bool{a.When})
			add(a.Value)
		}
	case *List:
		for _, e := range v.Entries[:min(len(v.Entries), 32)] {
			add(e.Value)
		}
	case *Object:
		if v.Class == nil {
			for _, field := range v.Fields {
				add(field)
			}
		}
	}
	return selects, fromMessage
}

// onlyValue gives the value of a part of the message, if the path leaves only one.
func (m *Machine) onlyValue(r *Received) (string, bool) {
	values, _ := m.path.Values(m.Tests.variableFor(facts.Condition{Op: facts.OpEquals, Subject: r.Subject}))
	if len(values) != 1 {
		return "", false
	}
	return values[0], true
}

func (r *Received) child(name string) *Received {
	return Part(r.Subject.Field, strings.TrimPrefix(r.Subject.Path+"."+name, "."))
}

func (m *Machine) receivedField(r *Received, name string) Value {
	class := m.ClassOf(r.Type)
	f := m.Field(class, name)
	switch {
	case class != nil && class.Kind == ir.Enum && name == m.traits.CaseValue:
		return &Received{Subject: r.Subject}
	case class != nil && class.Kind == ir.Enum:
		return m.Member(m.caseOf(r, class), name)
	case r.separator != "" && name == "length":
		return Core{m}.Find(r, Literal(r.separator), true)
	case r.separator != "":
		return m.derived(name, "it follows from the words of the key", r)
	case f == nil:
		return r.child(name)
	case f.Value != nil && f.Final:
		return m.Evaluate(f.Class, f.Value)
	}
	child := r.child(m.language.WireName(f))
	child.Type = f.Type
	if field, ok := m.payloadField(r, f); ok {
		child.ByName, child.field = true, &field
		m.noteRead(field)
	}
	return child
}

func (m *Machine) receivedIndex(r *Received, key Value) Value {
	name, fixed := Fixed(key)
	place, numbered := key.(Number)
	if u, ok := key.(*Unknown); ok && u.offset != nil && u.offset.within == r && u.offset.by < 0 { // words[words.length - 1]
		place, numbered = Number(u.offset.by), true
	}
	switch {
	case r.separator != "" && numbered:
		return m.edit(r, facts.Edit{Op: facts.EditWord, Text: r.separator, Index: int(place)})
	case !fixed || r.separator != "" || r.selects() && numbered:
		return m.derived("value", "it is a part of the message that is chosen at run time", r, key)
	case r.Subject.Field == facts.FieldHeader && r.Subject.Path == "":
		return m.framework.Header(name)
	}
	return r.child(name)
}

func (m *Machine) caseOf(r *Received, enum *ir.Class) Value {
	var alternatives []Alternative
	rest := logic.True
	for _, c := range m.cases(enum) {
		when := m.space.And(rest, m.equal(r, c))
		alternatives, rest = append(alternatives, Alternative{when, c}), m.space.Without(rest, when)
	}
	return m.choose(append(alternatives, Alternative{rest, Null{}}))
}

// expandReceived gives a body once for each class that it can have, where that decides which method runs.
func (m *Machine) expandReceived(r *Received, name string) Value {
	class := m.ClassOf(r.Type)
	method := m.Method(class, name)
	if class != nil && class.Kind == ir.Enum && method != nil {
		return m.caseOf(r, class)
	}
	if r.ClassIn == nil || class == nil || method != nil && method.Body != nil && len(m.Subtypes(class.Name)) <= 1 {
		return r
	}
	var alternatives []Alternative
	rest := m.ofFamily(r)
	for _, sub := range m.Subtypes(class.Name) {
		if own := m.Method(sub, name); own != method || method != nil && usesClass(method) {
			when := m.Tests.ClassIs(*r.ClassIn, []string{sub.Name})
			body := &Received{Subject: r.Subject, Type: ir.Type{Name: sub.Name}, ByName: r.ByName}
			alternatives, rest = append(alternatives, Alternative{when, body}), m.space.Without(rest, when)
		}
	}
	if len(alternatives) == 0 {
		return r
	}
	return m.choose(append(alternatives, Alternative{rest, &Received{Subject: r.Subject, Type: r.Type, ByName: r.ByName}}))
}

// ofFamily holds where a body has its declared type, if the path says that it has. Without it, a test of
// what each class gives would seem to take every message that the code does not name.
func (m *Machine) ofFamily(r *Received) *logic.Cond {
	family := m.Family(m.NameOf(r.Type))
	if !m.space.Implies(m.path, m.Tests.ClassIs(*r.ClassIn, family)) {
		return logic.True
	} else if len(family) > 1 { // the first is there again if it can have objects
		family = family[1:]
	}
	return m.Tests.ClassIs(*r.ClassIn, family)
}

// eachClass gives the name of each class in sight that a body can have.
func (m *Machine) eachClass(r *Received) Value {
	var alternatives []Alternative
	rest := m.ofFamily(r)
	for _, sub := range m.Subtypes(r.Type.Name) {
		when := m.Tests.ClassIs(*r.ClassIn, []string{sub.Name})
		alternatives, rest = append(alternatives, Alternative{when, Literal(sub.Name)}), m.space.Without(rest, when)
	}
	return m.choose(append(alternatives, Alternative{rest, &Received{Subject: *r.ClassIn}}))
}

// constantByClass reads $message::KEY for each class that a body can have. It gives nil if the class does not decide it.
func (m *Machine) constantByClass(r *Received, name string) Value {
	if r.ClassIn == nil || !m.traits.LateStatics {
		return nil
	}
	var alternatives []Alternative
	rest := m.ofFamily(r)
	for _, sub := range m.Subtypes(r.Type.Name) {
		if f := m.Field(sub, name); f != nil && f.Static && sub != m.ClassOf(r.Type) {
			when := m.Tests.ClassIs(*r.ClassIn, []string{sub.Name})
			alternatives, rest = append(alternatives, Alternative{when, m.staticField(sub, name)}), m.space.Without(rest, when)
		}
	}
	if alternatives == nil {
		return nil
	}
	return m.choose(append(alternatives, Alternative{rest, m.Member(&Static{r.Type}, name)}))
}

// usesClass reports whether an inherited method may give something else for each class.
func usesClass(method *ir.Method) (uses bool) {
	method.Body.Walk(func(n *ir.Node) {
		uses = uses || n.Op == ir.TypeName && n.Type.Name == "static" || slices.Contains([]ir.Op{ir.Call, ir.ClassLiteral}, n.Op)
	})
	return uses
}

// mayBeLacking holds for a part that selects, and that a message need not have.
func (m *Machine) mayBeLacking(r *Received) bool {
	return m.Language.Dynamic && r.selects() && r.Subject.Field != facts.FieldKey
}

// fallingBack is "body.type ?? key": a part of the message, and another where that is not there.
func (m *Machine) fallingBack(r *Received, otherwise func() Value) Value {
	entry := m.path
	other, _ := otherwise().(*Received)
	if m.path = entry; other == nil || !other.selects() {
		return r
	}
	either := *r
	either.Subject.Edits = append(slices.Clone(r.Subject.Edits), facts.Edit{Op: facts.EditOr, Text: string(other.Subject.Field), With: other.Subject.Path})
	either.Subject.Edits = append(either.Subject.Edits, other.Subject.Edits...)
	return &either
}
