package eval

import (
	"go/types"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// cell is a variable, or what a pointer or a map refers to.
//
// Branches run one after the other on the one heap. A store made in a branch is
// guarded by that branch's condition, and a load drops what its own rules out.
type cell struct {
	value value
	typ   types.Type
	// born is the path on which the cell was made: a store there needs no guard.
	born   *logic.Cond
	serial int
	// touchedBy is the last delivery during which the cell was written.
	touchedBy *delivering
	// mayBeAbsent is set where the function that returned it gives nil when it fails.
	mayBeAbsent bool
}

// binding is a link in a chain of local variables.
type binding struct {
	variable types.Object
	cell     *cell
	next     *binding
}

func (m *machine) nextSerial() int {
	m.serial++
	return m.serial
}

func (m *machine) newCell(v value, typ types.Type) *cell {
	if m.initializing { // however late a global is first used, it was there from the start
		return &cell{value: v, typ: typ, born: m.path, serial: 1}
	}
	return &cell{value: v, typ: typ, born: m.path, serial: m.nextSerial()}
}

func (m *machine) declare(variable types.Object, v value) *cell {
	if variable == nil || variable.Name() == "_" {
		return m.newCell(v, nil)
	}
	typ := m.resolve(variable.Type())
	if u, ok := v.(*unknown); ok && (u.kind == result || u.item) && u.alias == "" {
		if u.alias = variable.Name(); u.typ == nil && !types.IsInterface(typ) {
			u.setType(typ)
		}
	}
	c := m.newCell(v, typ)
	m.frame.env = &binding{variable, c, m.frame.env}
	return c
}

// cellOf finds a variable, or gives nil if its declaration was not reached.
func (m *machine) cellOf(variable *types.Var) *cell {
	if variable.Pkg() != nil && variable.Parent() == variable.Pkg().Scope() {
		return m.global(variable)
	}
	for b := m.frame.env; b != nil; b = b.next {
		if b.variable == variable {
			return b.cell
		}
	}
	return nil
}

// peek reads through a pointer without regard to the path.
func (m *machine) peek(p pointer) value {
	v := p.cell.value
	for name := range strings.FieldsFuncSeq(p.path, isDot) {
		r, ok := v.(*record)
		if !ok {
			return v
		}
		if v, ok = r.lookup(name); !ok {
			return nil
		}
	}
	return v
}

func isDot(r rune) bool { return r == '.' }

func (m *machine) load(p pointer) value {
	v := m.narrow(p.cell.value)
	for name := range strings.FieldsFuncSeq(p.path, isDot) {
		v = m.each(v, func(v value) value { return m.ownField(v, name) })
	}
	return v
}

// deref follows pointers until v is none.
func (m *machine) deref(v value) value {
	const maxIndirections = 4
	for range maxIndirections {
		v = m.each(v, func(v value) value {
			if p, ok := v.(pointer); ok {
				return m.load(p)
			}
			return v
		})
		if _, ok := v.(pointer); !ok {
			break
		}
	}
	return v
}

func (m *machine) store(p pointer, v value) {
	m.noteStore(p.cell, nil, v)
	m.handByField(p, v)
	guard := m.guardFor(p.cell)
	m.overwrite(p.cell, m.updated(p.cell.value, p.path, func(old value) value {
		if m.replacesNil(p, old, v, guard) {
			return v
		}
		merged := m.merge(guard, v, old)
		if l, ok := merged.(*list); ok && m.accumulates(p.cell) && len(l.items.all) <= maxHistory {
			return m.foldHistory(l)
		}
		return merged
	}))
}

// guardFor gives the condition under which a store to c happens, given that c exists.
func (m *machine) guardFor(c *cell) *logic.Cond {
	return m.space.Blur(m.space.Within(m.path, c.born), m.effort.detail(maxGuard))
}

// replacesNil reports whether a store is the lazy set-up of a field or a global,
// after which nil is no longer worth considering.
func (m *machine) replacesNil(p pointer, old, v value, guard *logic.Cond) bool {
	if old != (null{}) || guard.ReadsMessage() || p.path == "" && p.cell.serial > 0 {
		return false
	}
	if to, ok := v.(pointer); ok && p.cell.serial > m.tasks.taskSince && m.tasks.phase != phaseMain {
		_, isObject := m.peek(to).(*record) // else it is optional data, as a column may be
		return isObject
	}
	return !isList(v)
}

// updated gives v with the field at a path changed.
func (m *machine) updated(v value, path string, change func(value) value) value {
	if path == "" {
		return change(v)
	}
	name, rest, _ := strings.Cut(path, ".")
	switch v := v.(type) {
	case *record:
		return v.with(name, m.updated(m.rawField(v, name), rest, change))
	case *unknown:
		return m.updated(&record{typ: pointee(v.typ), rest: v}, path, change)
	case *choice:
		alts := make([]alt, len(v.alts))
		for i, a := range v.alts {
			alts[i] = alt{a.when, m.updated(a.value, path, change)}
		}
		return &choice{alts}
	}
	return v
}

// change is a cell's value before a delivery wrote to it.
type change struct {
	cell *cell
	old  value
}

func (m *machine) overwrite(c *cell, v value) {
	if m.trail != nil && c.serial <= m.trailSince {
		*m.trail = append(*m.trail, change{c, c.value})
	}
	m.history.noteLasting(c)
	c.value, c.touchedBy = v, m.message
}

// sandbox undoes what run stores in cells that exist now, so that one
// consumer's message never shows in another's conditions.
func (m *machine) sandbox(run func()) {
	outer, outerSince := m.trail, m.trailSince
	var trail []change
	m.trail, m.trailSince = &trail, m.serial
	run()
	for i := len(trail) - 1; i >= 0; i-- {
		trail[i].cell.value = trail[i].old
	}
	m.trail, m.trailSince = outer, outerSince
}
