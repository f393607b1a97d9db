package eval

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *machine) evalBuiltin(name string, e *ast.CallExpr) value {
	if len(e.Args) == 0 {
		return &unknown{name: name, pos: e.Pos(), why: "it is the result of " + name}
	}
	switch name {
	case "make":
		return m.evalMake(e)
	case "new":
		typ := m.staticType(e.Args[0])
		v := m.zero(typ)
		if typ != nil && !m.frame.pkg.Info.IsType(e.Args[0]) {
			v = m.eval(e.Args[0])
		}
		p := pointer{cell: m.newCell(v, typ)}
		m.noteInstance(p)
		return p
	}
	args := make([]value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = m.eval(arg)
	}
	switch {
	case name == "panic":
		return m.die(e.Pos())
	case name == "print" || name == "println":
		m.do(dispatch.Observe)
	case name == "close":
		m.do(dispatch.Change)
	case name == "clear":
		defer m.assignTo(e.Args[0], false)()
		m.remove(args[0], null{})
	case name == "delete" && len(args) == 2:
		defer m.assignTo(e.Args[0], false)()
		m.remove(args[0], args[1])
	case name == "append" && isCharacter(element(m.staticType(e.Args[0]))):
		return m.std.appendCharacters(e, args)
	case name == "len":
		return m.each(m.deref(args[0]), func(v value) value { return m.length(v, e.Pos()) })
	case name == "append" && e.Ellipsis.IsValid() && len(args) == 2:
		return m.combine(e.Pos(), args, func(args []value) value { return m.joinLists(m.staticType(e.Args[0]), args...) })
	case name == "append":
		return m.each(args[0], func(l value) value { return m.joinLists(m.staticType(e.Args[0]), l, listOf(nil, args[1:]...)) })
	case name == "copy" && len(args) == 2:
		m.assign(e.Args[0], args[1])
	}
	return m.lost(e.Pos(), "it is the result of "+name, nil)
}

func (m *machine) evalMake(e *ast.CallExpr) value {
	typ := m.staticType(e.Args[0])
	switch underlying(typ).(type) {
	case *types.Chan:
		return &channel{item: element(typ), serial: m.nextSerial(), message: m.message}
	case *types.Slice:
		l := &list{typ: typ}
		const maxMade = 1 << 10
		if len(e.Args) < 2 {
			return l
		}
		if n, ok := m.eval(e.Args[1]).(number); ok && n.n <= maxMade && (n.n == 0 || m.probing || !isBasic(element(typ), types.IsNumeric)) {
			for range n.n {
				l.items = l.items.push(alt{logic.True, m.zero(element(typ))})
			}
		} else if isBasic(element(typ), types.IsNumeric) {
			return m.lost(e.Pos(), "these bytes are filled at run time", typ)
		}
		return l
	}
	return table{typ, m.newCell(&entries{}, nil)}
}

func (m *machine) length(v value, pos token.Pos) value {
	if s, ok := literal(v); ok {
		return number{n: int64(len(s))}
	}
	// A list that holds the message is a batch, which earlier messages are in too.
	if items, ok := m.knownItems(v); ok && m.carried(v)&carriesContent == 0 {
		if len(items) == 0 {
			m.tasks.noteFoundEmpty()
		}
		return number{n: int64(len(items))}
	}
	size := m.lost(pos, "it is a length that is known only at run time", types.Typ[types.Int])
	switch v := v.(type) {
	case *unknown:
		if size.measures = v; v.separator != "" {
			return v.edited(facts.Edit{Op: facts.EditCount, Text: v.separator})
		}
	case *list:
		// The list is empty unless one of its guarded items is there.
		var present []*logic.Cond
		for _, item := range m.itemsOf(v, nil) {
			present = append(present, item.when)
		}
		if some := m.anyOf(present); v.more == nil && some.ReadsMessage() {
			return m.choose([]alt{{m.space.Not(some), number{}}, {some, number{n: int64(len(present))}}})
		}
	}
	return size
}

// joinLists appends lists, none of which is a choice, to the first.
func (m *machine) joinLists(typ types.Type, lists ...value) value {
	joined := &list{typ: typ}
	for i, l := range lists {
		switch l := l.(type) {
		case *list:
			if i == 0 {
				joined.items = l.items
			} else {
				m.steps += len(l.items.all) / 8
				for _, item := range l.items.all[:min(len(l.items.all), max(0, maxUnrolled-len(joined.items.all)))] {
					joined.items = joined.items.push(item)
				}
			}
			if l.more != nil {
				joined.more = l.more
			}
		case *unknown:
			joined.more = m.elementOf(l, nil)
		}
	}
	if len(joined.items.all) >= maxUnrolled {
		joined.more = m.lost(m.frame.site, "the list grows too long to follow", element(typ))
	}
	return joined
}
