package eval

import (
	"go/token"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// spell calls use with each string that v can be here, on the path where it is.
func (m *machine) spell(v value, pos token.Pos, use func(*text)) {
	v = m.narrow(m.deref(m.outbox.fromRow(v)))
	// Beside a real value, one that was never assigned, in whole or in one word, is
	// a path that is not meant to happen.
	if c, ok := v.(*choice); ok {
		if set := slices.DeleteFunc(slices.Clone(c.alts),
			func(a alt) bool { return isUnset(a.value) || a.value == (null{}) || lacksWord(a.value) }); len(set) > 0 {
			v = &choice{set}
		}
	}
	entry := m.path
	m.each(v, func(v value) value {
		m.fillHoles(m.asText(v, pos), 0, pos, use)
		return null{}
	})
	m.path = entry
}

func lacksWord(v value) bool {
	t, ok := v.(*text)
	return ok && len(t.parts) > 0 && slices.Contains(strings.Split(t.name().Shape(), "."), "")
}

// fillHoles replaces each hole, from an index on, whose value a branch, the
// configuration or an outbox row has fixed.
func (m *machine) fillHoles(t *text, from int, pos token.Pos, use func(*text)) {
	for i := from; i < len(t.parts) && !m.exhausted(); i++ {
		hole := t.parts[i].hole
		if hole == nil {
			continue
		}
		fill := func(with *text) { m.fillHoles(t.spliced(i, with), max(0, i-1), pos, use) }
		if held := m.outbox.fromRow(hole); held != value(hole) {
			row := m.outbox.current
			m.outbox.current = nil
			m.spell(held, pos, func(with *text) {
				m.outbox.current = row
				m.fillHoles(t.spliced(i, with), i+len(with.parts)-1, pos, use)
			})
			m.outbox.current = row
			return
		}
		values, entry := m.settings.given[hole.label()], m.path
		variable := m.narrowing(hole)
		if variable != nil && values == nil {
			values, _ = entry.Values(variable)
		} else {
			variable = nil
		}
		if suggested := hole.source; len(values) == 0 && suggested != nil && suggested.Text != "" {
			with := m.written(suggested.Text, hole.pos)
			with.defaults = []*unknown{hole}
			fill(with)
			return
		}
		if len(values) == 0 || slices.Contains(values, nilValue) {
			continue
		}
		for _, s := range values {
			if variable != nil {
				m.path = m.space.And(entry, m.space.Is(variable, s))
			}
			if m.path != logic.False {
				fill(plainText(s))
			}
		}
		m.path = entry
		return
	}
	use(t)
}

// spliced gives t with a hole replaced.
func (t *text) spliced(i int, with *text) *text {
	changed := &text{origin: t.origin, defaults: slices.Concat(t.defaults, with.defaults)}
	if len(t.parts) == 1 {
		changed.origin, changed.whole = with.origin, t.whole
	}
	for _, p := range slices.Concat(t.parts[:i], with.parts, t.parts[i+1:]) {
		changed.add(p)
	}
	return changed
}

// substituteGiven fills the holes for which the configuration has one value.
func (m *machine) substituteGiven(t *text) *text {
	for i, p := range t.parts {
		if p.hole != nil && len(m.settings.given[p.hole.label()]) == 1 {
			return m.substituteGiven(t.spliced(i, plainText(m.settings.given[p.hole.label()][0])))
		}
	}
	return t
}

// spellAll is spell for several values that are chosen together.
func (m *machine) spellAll(values []value, pos token.Pos, use func([]*text)) {
	var next func(done []*text)
	next = func(done []*text) {
		if len(done) == len(values) {
			m.steps++
			use(done)
			return
		}
		m.spell(values[len(done)], pos, func(t *text) { next(append(slices.Clip(done), t)) })
	}
	next(nil)
}
