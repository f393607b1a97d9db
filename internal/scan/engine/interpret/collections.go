package interpret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// addElement adds what one element of an array literal stands for.
func (m *Machine) addElement(l *List, n *ir.Node, when *logic.Cond) {
	switch n.Op {
	case ir.Pair:
		l.Add(Entry{Key: m.eval(n.Kids[0]), Value: m.eval(n.Kids[1]), When: when, At: m.position(n)})
	case ir.Spread:
		m.addAll(l, m.eval(n.Kids[0]), when)
	default:
		l.Add(Entry{Value: m.eval(n), When: when, At: m.position(n)})
	}
}

// Add appends an entry, or opens a list that is full.
func (l *List) Add(e Entry) {
	if len(l.Entries) >= maxEntries {
		l.Open = true
	} else {
		l.Entries = append(l.Entries, e)
	}
}

// Put adds an entry on the current path. Key is nil outside a map.
func (m *Machine) Put(l *List, key, v Value) {
	e := Entry{Key: key, Value: v, When: m.guard(), At: m.frame.at}
	if m.Language.Dynamic && l.shared && (key == nil && !informative(v) || !m.namesEntry(key)) { // one entry stands for all that a place adds
		l.Entries = slices.DeleteFunc(l.Entries, func(old Entry) bool {
			return old.At == e.At && (old.Key == nil && !informative(old.Value) || !m.namesEntry(old.Key))
		})
	}
	if name, _ := Fixed(key); m.Language.Dynamic && l.shared && !m.Consuming() && (key == nil || name != "") {
		// What start-up has added is there for every later entry point.
		if old := l.Entry(name).Value; key == nil || m.replaces(old, v) {
			e.When = nil
			m.additions++
		} else if Absent(v) {
			return
		}
	}
	if l.Add(e); l.shared && key == nil && m.Language.Dynamic && slices.ContainsFunc(namesAlong(m.frame.acting), lexicon.Batch.Has) {
		m.Do(dispatch.Prepare) // a choice may follow as it is flushed
	} else if l.shared {
		m.noteStore(true, key, v)
	}
}

// NoteChanged records that something is taken out of a collection, or changed in it. Its entries stay, as they may.
func (m Core) NoteChanged(l *List, with ...Value) {
	if l.shared {
		m.noteStore(true, with...)
	}
}

func (m *Machine) addAll(l *List, from Value, when *logic.Cond) {
	alternatives := []Alternative{{logic.True, from}}
	if c, ok := from.(*Choice); ok {
		alternatives = c.Alternatives
	}
	for _, a := range alternatives {
		if m.Language.Dynamic {
			a.Value = m.spreadable(a.Value)
		}
		source := AsList(a.Value)
		if l, isList := a.Value.(*List); isList && l == nil {
			continue
		}
		if source == nil && TypeOf(a.Value).Element().Name != "" {
			source = ListOf(m.element(a.Value))
		}
		if r, received := a.Value.(*Received); received && m.traits.DataIsLists {
			l.Rest = r
		} else if source != nil {
			l.Rest = cmp.Or(source.Rest, l.Rest)
		}
		l.Open = l.Open || !Absent(a.Value) && (AsList(a.Value) == nil || source.Open)
		for _, e := range source.All() {
			m.steps++
			if e.When = m.space.And(m.space.And(a.When, cmp.Or(when, logic.True)), cmp.Or(e.When, logic.True)); e.When == logic.True {
				e.When = nil
			}
			l.Add(e)
		}
	}
}

// Merged gives a new list with the entries of others. Of two with one key, the later counts.
func (m *Machine) Merged(lists ...Value) *List {
	l := &List{}
	for _, from := range lists {
		m.addAll(l, from, nil)
	}
	return l
}

// IndexOperator is the name of the call that a modelled object gets for "o[key]".
const IndexOperator = "[]"

// Index looks a key up in a map, or a place in a list.
func (m *Machine) Index(container, key Value) Value {
	return m.Each(container, func(container Value) Value {
		if v := m.dynamicIndex(container, key); v != nil {
			return v
		}
		switch c := container.(type) {
		case Null:
			return c
		case *Object:
			if c.Model != nil {
				return c.Model(&Call{Receiver: c, Name: IndexOperator, Args: []Value{key}})
			}
		case *List:
			return m.tidy(m.lookup(c, key, dispatch.Registry))
		case *Received:
			return m.Each(key, func(key Value) Value { return m.receivedIndex(c, key) })
		}
		u := m.element(container)
		if name, ok := Fixed(key); ok && (!m.Language.Dynamic || TypeOf(key).Name != "") {
			u.Name = name
		}
		selects, fromMessage := m.taint(key, 0)
		u.Selects, u.FromMessage = u.Selects || selects, u.FromMessage || fromMessage
		return u
	})
}

func (m *Machine) lookup(l *List, key Value, form dispatch.Form) Value {
	s, rest := m.space, logic.True
	var found []Alternative
	var cases []dispatch.Case
	key = m.choosing(key, func() bool {
		return slices.ContainsFunc(l.Entries, func(e Entry) bool { return strings.Contains(m.namedType(e.Value).Name, `\`) })
	}, func() (events, several bool) {
		several = !l.Open && len(l.Entries) > 1 && TypeOf(l.Entries[0].Key).Name != ""
		return len(l.Entries) > 0 && namesEvent(m.wire(l.Entries[0].Key)), several
	})
	for i, e := range slices.Backward(l.Entries) {
		if e.Key == nil {
			e.Key = Number(i)
		}
		if m.steps++; rest == logic.False || m.exhausted() {
			break
		}
		if m.isOtherEntry(l, key, e.Key) {
			continue
		}
		hit := s.And(rest, m.equal(key, e.Key))
		if e.When != nil && hit != logic.False && !s.Implies(m.path, e.When) {
			hit = s.And(hit, e.When)
		}
		if found, rest = append(found, Alternative{hit, e.Value}), s.Without(rest, hit); hit.ReadsMessage() {
			cases = append(cases, dispatch.Case{Taken: hit, Skipped: s.Not(hit), At: cmp.Or(e.At, m.frame.at)})
		}
	}
	var missing Value = Null{}
	if r, received := key.(*Received); l.Rest != nil {
		missing = m.Index(l.Rest, key)
	} else if l.Open || m.mayHold(l, key) {
		kept := m.derived("element", "it comes from a collection that is filled at run time", key)
		kept.Selects = kept.Selects || l.Selecting
		kept.share, kept.loaded, missing = dispatch.Nothing, l.shared && kept.FromMessage, kept
	} else if received && r.selects() && len(l.Entries) == 0 {
		m.test(form, m.frame.at, nil)
	}
	if len(cases) > 0 {
		m.test(form, m.frame.at, cases)
	}
	v := m.choose(append(found, Alternative{rest, missing}))
	if l.shared {
		return m.Each(v, func(v Value) Value {
			if inner := AsList(v); inner != nil && m.Language.Dynamic {
				inner.shared = true
			}
			return m.usedHere(v)
		})
	}
	return v
}

// contains tests a collection for a value, or a map for a key.
func (m *Machine) contains(container, wanted Value, byKey bool) Bool {
	if l := AsList(container); l != nil && l.fillers != nil && !m.namesEntry(wanted) {
		return Bool{m.space.Maybe()}
	} else if _, unknown := wanted.(*Unknown); unknown && (m.path.Size() > m.maxCondition() || AsList(container) == nil) {
		m.Doubt(wanted, container)
		return Bool{m.space.Maybe()}
	}
	var hits []*logic.Cond
	if l := AsList(container); l != nil && m.mayHold(l, wanted) {
		m.Doubt(wanted)
		hits = append(hits, m.space.Maybe())
	}
	m.Elements(container, func(key, element Value) {
		if byKey && m.isOtherEntry(AsList(container), wanted, key) {
			return
		} else if byKey {
			element = key
		}
		if _, unknown := element.(*Unknown); unknown && AsList(container) == nil {
			m.Doubt(wanted)
		}
		hits = append(hits, m.space.And(m.path, m.equal(wanted, element)))
	})
	return Bool{m.space.Within(m.space.AnyOf(hits), m.path)}
}

func (m *Machine) size(l *List) Value {
	if l.Open || l.fillers != nil && (m.Consuming() || l.Entries == nil) ||
		slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.When != nil && !m.space.Implies(m.path, e.When) }) {
		u := m.derived("size", "the collection is filled at run time", l)
		if m.Language.Dynamic { // it tells messages apart only if what is in it depends on which came
			u.Selects = !l.shared && slices.ContainsFunc(l.Entries,
				func(e Entry) bool { return e.When != nil && m.space.Within(e.When, m.path).ReadsMessage() })
		}
		return u
	}
	return Number(len(l.Entries))
}

// transform makes a list from each element of another. The function may give a nil value to leave one out.
func (m *Machine) transform(from Value, each func(key, element Value) Entry) *List {
	l, entry := &List{}, m.path
	m.Elements(from, func(key, element Value) {
		e := each(key, element)
		if e.When = m.space.And(m.space.Within(m.path, entry), cmp.Or(e.When, logic.True)); e.When == logic.True {
			e.When = nil
		}
		if e.Value != nil && e.When != logic.False {
			l.Add(e)
		}
	})
	return l
}

// first gives the first element, or null.
func (m *Machine) first(l *List) Value {
	var found []Alternative
	rest := logic.True
	for _, e := range l.Entries {
		when := cmp.Or(e.When, logic.True)
		found, rest = append(found, Alternative{m.space.And(rest, when), e.Value}), m.space.Without(rest, when)
	}
	if l.Open {
		return m.choose(append(found, Alternative{rest, m.element(l)}))
	}
	return m.choose(append(found, Alternative{rest, Null{}}))
}

// selecting records that a condition, which no "if" tests, chooses among messages.
func (m *Machine) selecting(when *logic.Cond) *logic.Cond {
	if when.ReadsMessage() {
		m.test(dispatch.If, m.frame.at, []dispatch.Case{{Taken: when, Skipped: m.space.Not(when), At: m.frame.at}})
	}
	return when
}
