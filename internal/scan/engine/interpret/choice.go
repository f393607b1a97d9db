package interpret

import "github.com/evcatalog/evcatalog/internal/scan/logic"

// choose joins alternatives into one value, as plain as it can be. Their conditions must exclude
// each other. The result never holds a Choice within a Choice, or fewer than two alternatives.
func (m *Machine) choose(alternatives []Alternative) Value {
	var kept []Alternative
	type identity struct {
		value Value
		text  string
	}
	place := map[identity]int{}
	tooLarge, tried := false, false
	add := func(when *logic.Cond, v Value) {
		id := identity{value: v}
		if text, fixed := Fixed(v); fixed && TypeOf(v).Name != "" {
			id = identity{text: text}
		} else if r, received := v.(*Received); received && r.Subject.Path != "" && r.Subject.Edits == nil && r.separator == "" {
			id = identity{value: Null{}, text: string(r.Subject.Field) + " " + r.Subject.Path + " " + r.Type.Name} // one field, of whichever class
		}
		if i, seen := place[id]; seen {
			kept[i].When = m.space.Or(kept[i].When, when)
			tooLarge = tooLarge || kept[i].When.Size() > maxChoiceCondition+4*len(alternatives)+m.path.Size()
		} else if when != logic.False {
			place[id], kept = len(kept), append(kept, Alternative{when, v})
		}
	}
	for _, a := range alternatives {
		if inner, nested := a.Value.(*Choice); nested {
			for _, b := range inner.Alternatives {
				add(m.space.And(a.When, b.When), b.Value)
			}
		} else if a.Value != nil {
			add(a.When, a.Value)
		}
		if tooLarge && !tried {
			if v := m.withoutConditions(alternatives); v != nil {
				return v
			}
			tried = true
		}
	}
	switch {
	case len(kept) == 0:
		return Null{}
	case len(kept) == 1:
		return kept[0].Value
	case len(kept) > maxAlternatives:
		return m.derived("value", "it has too many possible values", &Choice{kept})
	}
	return &Choice{kept}
}

// either gives yes where a condition holds, and no elsewhere.
func (m *Machine) either(when *logic.Cond, yes, no Value) Value {
	return m.choose([]Alternative{{when, yes}, {m.space.Not(when), no}})
}

// overwrite gives what a place holds after a store on the current path. Born is the path on which the place was made.
// Both sides of a branch share one heap, so the old value stays wherever the store is not reached. Nothing can
// read the place outside born, so a store that covers born replaces it.
func (m *Machine) overwrite(old, stored Value, born *logic.Cond) Value {
	if born == m.path || m.space.Implies(born, m.path) {
		return stored
	}
	return m.tidy(m.either(m.space.Within(m.path, born), stored, old))
}

func (m *Machine) tidy(v Value) Value {
	if c, ok := v.(*Choice); ok {
		return m.simplified(c)
	}
	return v
}

// oneOf is any of the values, with nothing to say which.
func (m *Machine) oneOf(values []Value) Value {
	if len(values) == 1 {
		return values[0]
	}
	variable, rest := m.space.NewVar(nil), logic.True
	var alternatives []Alternative
	for i, v := range values {
		when := rest
		if i < len(values)-1 {
			label, _ := Fixed(Number(i))
			when = m.space.Is(variable, label)
		}
		alternatives, rest = append(alternatives, Alternative{when, v}), m.space.Without(rest, when)
	}
	return m.choose(alternatives)
}

// Each runs a function for each value that v can have on the current path, and joins what it gives.
// The function never sees a Choice. Afterwards the path is the part on which some run came to its end.
func (m *Machine) Each(v Value, f func(Value) Value) Value {
	c, isChoice := v.(*Choice)
	if !isChoice {
		return f(v)
	}
	entry, narrowed := m.path, false
	var results []Alternative
	var after []*logic.Cond
	for _, a := range c.Alternatives {
		before := m.space.And(entry, a.When)
		if m.path = before; m.halted() {
			continue
		}
		m.steps++
		if result := f(a.Value); m.path != logic.False {
			results = append(results, Alternative{a.When, result})
		}
		if len(c.Alternatives) > manyWays {
			m.path = m.widened(before, m.path)
		}
		after, narrowed = append(after, m.path), narrowed || m.path != before
	}
	if m.path = entry; narrowed {
		m.path = m.space.AnyOf(after)
	}
	if len(after) == 0 || m.exhausted() {
		return m.derived("value", "its value could not be followed", v)
	}
	return m.choose(results)
}

// Every runs a function for each combination that the values can have together.
func (m *Machine) Every(values []Value, f func([]Value) Value) Value {
	for i, v := range values {
		if _, isChoice := v.(*Choice); isChoice {
			return m.Each(v, func(one Value) Value {
				chosen := append([]Value(nil), values...)
				chosen[i] = one
				return m.Every(chosen, f)
			})
		}
	}
	return f(values)
}

// Narrow leaves out the alternatives that the current path excludes.
func (m *Machine) Narrow(v Value) Value {
	if _, isChoice := v.(*Choice); !isChoice {
		return v
	}
	return m.Each(v, func(one Value) Value { return one })
}

// under runs a function on the part of the path where a condition holds; nil stands for always.
// Afterwards the path has lost only what the function ended, by a return or a throw.
func (m *Machine) under(when *logic.Cond, run func()) {
	if when == nil {
		run()
		return
	}
	entry := m.path
	before := m.space.And(entry, when)
	if m.path = before; before != logic.False {
		run()
	}
	if m.path == before {
		m.path = entry
	} else {
		m.path = m.space.Or(m.path, m.space.Without(entry, when))
	}
}

// Elements visits what a collection holds, or a value that is none. An unknown element stands for any that cannot be seen.
func (m *Machine) Elements(v Value, visit func(key, element Value)) {
	m.Each(v, func(v Value) Value {
		switch v := v.(type) {
		case nil, Null:
		case *List:
			for i, e := range v.Entries {
				if e.Key == nil {
					e.Key = Number(i)
				}
				if m.steps++; !m.halted() {
					m.under(e.When, func() { visit(e.Key, e.Value) })
				}
			}
			if v.Open || v.Entries == nil && v.fillers != nil && m.anyPending(v.fillers) {
				m.under(m.space.Maybe(), func() { visit(m.element(v), m.element(v)) })
			} else if v.fillers != nil && !m.Consuming() && m.holdsRecords(v) {
				other := m.element(v)
				other.unused = true // it keeps code alive, and gives no name
				m.under(m.space.Maybe(), func() { visit(other, other) })
			}
		case *Text, Number:
			visit(Number(0), v)
		default:
			m.under(m.space.Maybe(), func() { visit(m.derived("key", "it is a key of a collection that is not known", v), m.element(v)) })
		}
		return nil
	})
}

// element stands for anything in a collection that cannot be seen into.
func (m *Machine) element(of Value) *Unknown {
	u := m.derived("element", "it comes from a collection that is filled at run time", of)
	if source, ok := of.(*Unknown); ok {
		u.Name, u.Lost, u.fieldOf, u.Injected, u.Library = source.Name, source.Lost, source.fieldOf, source.Injected, source.Library
	}
	u.Type = TypeOf(of).Element()
	return u
}
