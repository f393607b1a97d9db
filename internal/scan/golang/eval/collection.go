package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (t table) entries() *entries { return t.cell.value.(*entries) }

// liveEntries gives a map's entries, without those that later ones replaced.
func (m *machine) liveEntries(t table) []entry {
	all := t.entries().items.all
	m.steps += len(all) / 8
	replaced := map[string]*logic.Cond{}
	live := make([]entry, 0, len(all))
	for _, e := range slices.Backward(all) {
		if e.command != nil && m.frame.command != nil && e.command != m.frame.command {
			continue
		}
		if key, ok := literal(e.key); ok {
			stored := e.when
			if later := replaced[key]; later != nil {
				e.when, stored = m.space.Without(e.when, later), m.space.Or(stored, later)
			}
			replaced[key] = stored
		}
		if e.when == logic.True || m.space.Overlap(m.path, e.when) {
			live = append(live, e)
		}
	}
	slices.Reverse(live)
	return live
}

// itemsOf gives the items that a list may have here, with their indexes for as
// long as those are certain.
func (m *machine) itemsOf(l *list, uncertain value) []entry {
	items := make([]entry, 0, len(l.items.all))
	certain := true
	for _, item := range l.items.all {
		if item.when != logic.True && !m.space.Overlap(m.path, item.when) {
			continue
		}
		e := entry{when: item.when, key: uncertain, value: m.narrow(item.value)}
		if certain {
			e.key = number{n: int64(len(items))}
		}
		if m.space.Implies(m.path, item.when) {
			e.when = logic.True
		} else {
			certain = false
		}
		items = append(items, e)
	}
	m.steps += len(items) / 8
	return items
}

// knownItems gives the items of a list, if exactly those are in it.
func (m *machine) knownItems(v value) ([]value, bool) {
	l, ok := v.(*list)
	if !ok || l.more != nil {
		return nil, v == (null{})
	}
	var values []value
	for _, item := range m.itemsOf(l, nil) {
		if item.when != logic.True {
			return nil, false
		}
		values = append(values, item.value)
	}
	return values, true
}

// elementOf gives any item of an unknown list, map or channel.
func (m *machine) elementOf(u *unknown, variable ast.Expr) value {
	if u.isHeaders() {
		m.doubtAttempts()
	}
	item := u.derived(u.name, element(u.typ))
	if id, ok := variable.(*ast.Ident); ok && u.kind != setting {
		item.name = id.Name
	}
	return item
}

// evalIndex gives "x[i]", and whether it is present.
func (m *machine) evalIndex(e *ast.IndexExpr) (item, present value) {
	container, index := m.deref(m.eval(e.X)), m.eval(e.Index)
	m.noteIndexed(index)
	both := m.each(container, func(container value) value {
		switch container := container.(type) {
		case table:
			return tupleOf(m.lookUp(m.asStore(container, e, index), index, e.Pos()))
		case *list:
			return tupleOf(m.each(index, func(i value) value { return m.itemAt(container, i, e.Pos()) }), yes)
		case *unknown:
			return tupleOf(m.indexUnknown(container, index))
		case null:
			return tupleOf(m.lookUp(table{m.staticType(e.X), &cell{value: &entries{}}}, index, e.Pos()))
		}
		s, isLiteral := literal(container)
		if i, ok := index.(number); ok && isLiteral && i.n >= 0 && i.n < int64(len(s)) {
			return tupleOf(number{n: int64(s[i.n])}, yes)
		}
		return tupleOf(m.lost(e.Pos(), "it is an item of a collection that is not known", nil), boolean{m.space.Maybe()})
	})
	return m.component(both, 0), m.component(both, 1)
}

// fixedAt reports whether a list's item i is the one at index i, because it and all before it are there.
func (m *machine) fixedAt(l *list, i int64) bool {
	return i >= 0 && i < int64(len(l.items.all)) &&
		!slices.ContainsFunc(l.items.all[:i+1], func(item alt) bool { return item.when != logic.True && !m.space.Implies(m.path, item.when) })
}

// firstPresent gives the first of some items that is there. If none is, the program panics.
func (m *machine) firstPresent(items []entry) value {
	var alts []alt
	none := logic.True
	for _, item := range items[:len(items)-1] {
		alts, none = append(alts, alt{m.space.And(none, item.when), item.value}), m.space.Without(none, item.when)
		if none == logic.False {
			return m.choose(alts)
		}
	}
	return m.choose(append(alts, alt{none, items[len(items)-1].value}))
}

func (m *machine) itemAt(l *list, index value, pos token.Pos) value {
	if l.more != nil {
		index = nil // the further items may come first
	}
	if i, ok := index.(number); ok && m.fixedAt(l, i.n) {
		return m.narrow(l.items.all[i.n].value)
	}
	items := m.itemsOf(l, nil)
	var possible []value
	for i, item := range items {
		if n, ok := index.(number); ok && item.key != nil && n.n == int64(i) {
			return m.firstPresent(items[i:])
		}
		possible = append(possible, item.value)
	}
	if l.more != nil {
		possible = append(possible, l.more)
	}
	if len(possible) == 0 {
		return m.lost(pos, "it is an item of a list that was not seen to be filled", element(l.typ))
	}
	return m.oneOf(possible)
}

func (m *machine) indexUnknown(u *unknown, index value) (item, present value) {
	name, named := literal(index)
	switch i := index.(type) {
	case number:
		if u.separator != "" {
			return u.edited(facts.Edit{Op: facts.EditWord, Text: u.separator, Index: int(i.n)}), yes
		}
	case *unknown:
		if u.separator != "" && i.counts() && i.offset < 0 { // words[len(words)-1]
			return u.edited(facts.Edit{Op: facts.EditWord, Text: u.separator, Index: int(i.offset)}), yes
		}
	}
	if named {
		child := m.child(u, name).(*unknown)
		child.setType(element(u.typ))
		return child, boolean{m.space.Not(m.space.Is(m.variableOf(child), nilValue))}
	}
	if u.isHeaders() {
		m.doubtAttempts()
	}
	d := u.derived(u.name, element(u.typ))
	d.item, d.loaded = u.kind == result || u.item || u.alias != "", u.loaded || u.carries == 0 && m.carried(index) != 0
	if m.carried(index) >= carriesKey && !holdsNoName(d.typ) {
		d.carries |= carriesKey
		d.why = "the table that the key is looked up in is filled, at least in part, by code that was not followed"
	}
	return d, boolean{m.truth(d.derived("ok", nil))}
}

// lookUp reads a map. Where the message picks the entry, that is a test of it.
func (m *machine) lookUp(t table, key value, pos token.Pos) (item, present value) {
	var alts []alt
	var hits []*logic.Cond
	var options []option
	live := m.liveEntries(t)
	if len(live) > 0 && isFixed(live[0].key) {
		m.promote(key, false)
		m.noteCompared(nil, key, live[0].key)
	}
	// An entry under a setting may have this key too, but the one that spells it out is what is meant.
	if name, fixed := literal(key); fixed && slices.ContainsFunc(live, func(e entry) bool { return isFixed(e.key) && m.equal(e.key, key) == logic.True }) {
		live = slices.DeleteFunc(live, func(e entry) bool {
			other, named := literal(e.key)
			return named && other != name
		})
	}
	for _, e := range live {
		equal := m.equal(key, e.key)
		if hit := m.space.And(e.when, equal); hit != logic.False {
			alts, hits = append(alts, alt{hit, m.narrow(e.value)}), append(hits, hit)
			// An entry that the running branch has put there itself tells no messages apart.
			if hit.ReadsMessage() && (equal.ReadsMessage() || !m.space.Implies(m.space.Project(m.path), m.space.Project(hit))) {
				options = append(options, option{hit, e.at})
			}
		}
	}
	found := m.anyOf(hits)
	if len(options) > 0 && (t.typ == nil || holdsHandlers(element(t.typ))) {
		m.noteTest(dispatch.Registry, pos, options)
	} else if len(options) > 0 {
		m.noteTest(dispatch.Lookup, pos, options)
	}
	if more := t.entries().more; more != nil {
		item, present := m.indexUnknown(more, key)
		return m.choose(append(alts, alt{m.space.Not(found), item})), boolean{m.space.Or(found, m.truth(present))}
	}
	if item := element(t.typ); len(t.entries().items.all) == 0 && m.carried(key) >= carriesKey && holdsHandlers(item) {
		m.message.emptyRegistry = pos
	}
	return m.choose(append(alts, alt{m.space.Not(found), m.zero(element(t.typ))})), boolean{found}
}

func holdsHandlers(item types.Type) bool {
	if slice, ok := underlying(item).(*types.Slice); ok {
		item = slice.Elem()
	}
	switch underlying(pointee(item)).(type) {
	case *types.Signature, *types.Interface, *types.Struct:
		return !holdsNoName(item)
	}
	return false
}

func (m *machine) assignIndex(e *ast.IndexExpr, v value) {
	index := m.eval(e.Index)
	m.each(m.deref(m.eval(e.X)), func(container value) value {
		switch container := container.(type) {
		case table:
			m.put(container, index, v, e.Pos())
		case *unknown:
			if container.carries == 0 || container.loaded {
				m.noteStore(&cell{}, index, v)
			}
		case *list:
			items := slices.Clone(container.items.all)
			m.steps += len(items) / 8
			switch i, known := index.(number); {
			case known && m.fixedAt(container, i.n):
				items[i.n].value = v
			case known && i.n >= 0 && i.n < int64(len(items)):
				// Where an earlier item is absent, a later one has the index.
				for later := range items[i.n:] {
					item := &items[int(i.n)+later]
					item.value = m.oneOf([]value{item.value, v})
				}
			default:
				items = append(items, alt{m.space.Maybe(), v})
			}
			m.assign(e.X, &list{container.typ, sequence[alt]{all: items}, container.more})
		}
		return null{}
	})
}

func (m *machine) put(t table, key, v value, pos token.Pos) {
	m.noteStore(t.cell, key, v)
	m.each(key, func(key value) value {
		if spelled, ok := key.(*text); ok && holdsHandlers(element(t.typ)) {
			pos = m.siteOf(pos, spelled, nil)
		}
		content, guard := *t.entries(), m.guardFor(t.cell)
		if _, named := literal(key); (guard != logic.True || !named) && !holdsFunction(v) && !isString(v) {
			content.uncertain++
		}
		added := entry{when: guard, key: key, value: v, at: pos}
		if holdsHandlers(element(t.typ)) {
			added.command = m.frame.command
		}
		content.items = content.items.push(added)
		if _, unnamed := key.(*unknown); unnamed && len(content.items.all) <= maxHistory && holdsNoName(element(t.typ)) && m.accumulates(t.cell) {
			content.items = m.foldCounts(content.items)
		}
		// A cache or a counter, which every caller adds to, is not worth following.
		const maxUncertain = 12
		if content.uncertain > maxUncertain && m.atRunTime() {
			content = entries{uncertain: content.uncertain, more: m.lost(pos, "it is kept in a map that is filled at run time", t.typ)}
		}
		m.overwrite(t.cell, &content)
		return null{}
	})
}

// remove deletes an entry only where that is certain: one that may stay, stays.
func (m *machine) remove(from, key value) {
	t, ok := from.(table)
	if !ok {
		m.noteStore(&cell{}, key, null{})
		return
	}
	m.noteStore(t.cell, key, null{})
	// Outside a delivery, what is taken from a table of options is gone for the code that follows.
	settled := m.tasks.phase == phaseMain || m.message == nil && !holdsFunctions(element(t.typ)) && isInterface(element(t.typ))
	if name, known := literal(key); known && settled && (m.tasks.phase != phaseMain || m.guardFor(t.cell) == logic.True) {
		content := *t.entries()
		m.steps += len(content.items.all) / 8
		content.items = sequence[entry]{all: slices.DeleteFunc(slices.Clone(content.items.all), func(e entry) bool {
			stored, ok := literal(e.key)
			return ok && stored == name
		})}
		m.overwrite(t.cell, &content)
	}
}

// openTable notes that code without source may have added to a map.
func (m *machine) openTable(t table, pos token.Pos) {
	content := *t.entries()
	content.more = m.lost(pos, "code that has no source here may add to this table", t.typ)
	m.overwrite(t.cell, &content)
}

func (m *machine) evalSlice(e *ast.SliceExpr) value {
	operands := []value{m.deref(m.eval(e.X)), number{}, null{}}
	for i, bound := range []ast.Expr{e.Low, e.High} {
		if bound != nil {
			operands[i+1] = m.eval(bound)
		}
	}
	return m.combine(e.Pos(), operands, func(operands []value) value {
		x := operands[0]
		low, lowKnown := operands[1].(number)
		high, highKnown := operands[2].(number)
		toEnd := operands[2] == (null{})
		if lowKnown && low.n == 0 && toEnd {
			return x
		}
		within := func(length int) bool {
			if toEnd {
				high.n = int64(length)
			}
			return lowKnown && (highKnown || toEnd) && 0 <= low.n && low.n <= high.n && high.n <= int64(length)
		}
		if s, ok := literal(x); ok && within(len(s)) {
			return x.(*text).become(s[low.n:high.n])
		}
		if items, ok := m.knownItems(x); ok && within(len(items)) {
			return listOf(m.typeOf(x), items[low.n:high.n]...)
		}
		switch x := x.(type) {
		case *list:
			return &list{typ: x.typ, more: m.itemAt(x, nil, e.Pos())}
		case *unknown:
			if cut := x.cutAt(operands[1], operands[2]); cut != nil {
				return cut
			}
			return x.sliced(operands[1], operands[2])
		}
		u := m.lost(e.Pos(), "it is cut out of another value at run time", nil)
		u.carries = m.carried(x)
		return u
	})
}

// sliced gives "u[low:high]", where high is nil for the end.
func (u *unknown) sliced(low, high value) value {
	from, known := low.(number)
	edit := facts.Edit{Text: u.separator, Index: int(from.n)}
	switch to := high.(type) {
	case null:
		if edit.Op = facts.EditFromWord; u.separator == "" {
			edit.Op = facts.EditSkip
		}
	case number:
		edit.Op, edit.Index, known = facts.EditToWord, int(to.n), known && from.n == 0 && u.separator != ""
	case *unknown:
		edit.Op, edit.Index, known = facts.EditToWord, int(to.offset), known && from.n == 0 && u.separator != "" && to.counts() && to.offset < 0
	}
	if !known || u.subject == nil {
		d := u.derived(u.name, u.typ)
		d.why = "it is cut at a position that is known only at run time"
		return d
	}
	d := u.edited(edit)
	d.separator = u.separator
	return d
}
