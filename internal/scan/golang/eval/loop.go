package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// loop is a statement that "break" can leave.
type loop struct {
	label  string
	frame  *frame
	serial int
	// stmt, env, path and body are set for a real loop: they let a value that is
	// sent later run its body again.
	stmt ast.Stmt
	env  *binding
	path *logic.Cond
	body func()

	broken, continued []*logic.Cond
}

func (m *machine) within(l *loop, run func()) {
	outer, env := m.loops, m.frame.env
	m.loops = append(slices.Clip(outer), l)
	run()
	m.loops, m.frame.env = outer, env
}

func (m *machine) breakable(label string, run func()) {
	l := &loop{label: label, frame: m.frame}
	m.within(l, run)
	m.path = m.space.AnyOf(append(l.broken, m.path))
}

// iterate runs a loop's body once, and gives the paths that broke out of it.
func (m *machine) iterate(s ast.Stmt, label string, body func()) []*logic.Cond {
	l := &loop{label: label, frame: m.frame, serial: m.nextSerial(), stmt: s, env: m.frame.env, path: m.path, body: body}
	m.within(l, body)
	m.path = m.space.AnyOf(append(l.continued, m.path))
	return l.broken
}

// iterateAny runs a body that runs any number of times.
func (m *machine) iterateAny(s ast.Stmt, label string, body func()) {
	entry, outer, exits := m.path, m.history.turnSince, len(m.frame.exits)
	m.forgetCounters(s)
	m.history.turnSince = m.serial
	m.iterate(s, label, body)
	m.path, m.history.turnSince = entry, outer
	for i := exits; i < len(m.frame.exits); i++ {
		m.frame.exits[i].inLoop = true
	}
}

func (m *machine) execBranch(s *ast.BranchStmt) {
	if s.Tok == token.FALLTHROUGH {
		return
	}
	path := m.path
	m.path = logic.False
	if s.Tok == token.GOTO {
		if m.frame.jumps == nil {
			m.frame.jumps = map[string]*logic.Cond{}
		}
		if earlier := m.frame.jumps[s.Label.Name]; earlier != nil {
			path = m.space.Or(path, earlier)
		}
		m.frame.jumps[s.Label.Name], m.frame.endless = path, true
		return
	}
	for _, l := range slices.Backward(m.loops) {
		switch {
		case l.frame != m.frame:
			return
		case s.Label != nil && s.Label.Name != l.label:
		case s.Tok == token.BREAK:
			l.broken = append(l.broken, path)
			return
		case l.stmt != nil:
			l.continued = append(l.continued, path)
			return
		}
	}
}

// maxUnrolled bounds the turns of one loop; it is above any real table of keys.
const maxUnrolled = 50_000

func (m *machine) execFor(s *ast.ForStmt, label string) {
	env := m.frame.env
	defer func() { m.frame.env = env }()
	if s.Init != nil {
		m.exec(s.Init, "")
	}
	var left []*logic.Cond
	for turn := 0; (m.probing || walksList(s)) && turn < maxUnrolled && m.path != logic.False && !m.exhausted(); turn++ {
		holds := logic.True
		if s.Cond != nil {
			holds = m.evalTest(s.Cond).holds
		}
		if !m.space.Overlap(m.path, holds) {
			m.path = m.space.AnyOf(append(left, m.path))
			return
		}
		if !m.space.Implies(m.path, holds) {
			break
		}
		left = append(left, m.iterate(s, label, func() { m.block(s.Body.List) })...)
		m.renewCounters(env)
		if s.Post != nil && m.path != logic.False {
			m.exec(s.Post, "")
		}
	}
	if m.path != logic.False {
		m.iterateAny(s, label, func() {
			if s.Cond != nil {
				m.path = m.space.And(m.path, m.evalTest(s.Cond).holds)
			}
			m.block(s.Body.List)
		})
	}
	m.path = m.space.AnyOf(append(left, m.path))
}

// walksList recognises "for i := 0; i < len(xs); i++" and its reverse.
func walksList(s *ast.ForStmt) (found bool) {
	if s.Init == nil || s.Cond == nil || s.Post == nil {
		return false
	}
	for _, n := range []ast.Node{s.Init, s.Cond} {
		ast.Inspect(n, func(n ast.Node) bool {
			id, ok := n.(*ast.Ident)
			found = found || ok && id.Name == "len"
			return !found
		})
	}
	return found
}

// renewCounters gives the next turn its own copy of the loop's variables.
func (m *machine) renewCounters(outer *binding) {
	own := m.frame.env
	m.frame.env = outer
	for b := own; b != outer; b = b.next {
		m.declare(b.variable, m.narrow(b.cell.value))
	}
}

// forgetCounters makes unknown the numbers and flags that a loop changes.
func (m *machine) forgetCounters(s ast.Stmt) {
	targets, seen := m.loopTargets[s]
	if !seen {
		note := func(e ast.Expr) {
			if variable := m.variableAt(e); variable != nil && !variable.IsField() && isBasic(variable.Type(), types.IsNumeric|types.IsBoolean) {
				targets = append(targets, variable)
			}
		}
		ast.Inspect(s, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.IncDecStmt:
				note(n.X)
			case *ast.AssignStmt:
				for _, target := range n.Lhs {
					note(target)
				}
			}
			return true
		})
		m.loopTargets[s] = targets
	}
	for _, variable := range targets {
		if c := m.cellOf(variable); c != nil {
			u := m.lost(s.Pos(), "it changes in this loop", variable.Type())
			u.name = variable.Name()
			m.store(pointer{cell: c}, u)
		}
	}
}

func (m *machine) execRange(s *ast.RangeStmt, label string) {
	turn := func(key, item value) func() {
		return func() {
			m.defineOrAssign(s.Key, key)
			m.defineOrAssign(s.Value, item)
			m.block(s.Body.List)
		}
	}
	over := m.deref(m.eval(s.X))
	entry := m.path
	var ends []*logic.Cond
	for _, a := range alternativesOf(over) {
		if m.path = m.space.And(entry, a.when); m.path != logic.False {
			m.rangeOver(s, label, a.value, turn)
			ends = append(ends, m.path)
		}
	}
	if m.path = m.space.AnyOf(ends); len(ends) != 1 {
		m.path = m.space.And(entry, m.space.Project(m.space.Or(m.path, truthOf(len(ends) == 0))))
	}
}

func (m *machine) rangeOver(s *ast.RangeStmt, label string, over value, turn func(key, item value) func()) {
	var turns []entry
	var more value
	index := m.lost(s.Pos(), "it counts the turns of this loop", types.Typ[types.Int])
	if id, ok := s.Key.(*ast.Ident); ok {
		index.name = id.Name
	}
	switch over := over.(type) {
	case *channel:
		m.iterateAny(s, label, func() {
			item := m.receive(over, s.Pos())
			turn(item, null{})()
		})
		return
	case *function:
		m.rangeOverFunction(s, over, turn)
		return
	case *list:
		turns, more = m.itemsOf(over, index), over.more
	case table:
		if turns = m.liveEntries(over); over.entries().more != nil {
			more = over.entries().more
		}
	case number:
		for i := int64(0); m.probing && i < min(over.n, maxUnrolled); i++ {
			turns = append(turns, entry{when: logic.True, key: number{n: i}, value: null{}})
		}
		if !m.probing {
			more = index
		}
	case *unknown:
		more = m.elementOf(over, s.Value)
		if _, isChannel := underlying(over.typ).(*types.Chan); isChannel || s.Value == nil && over.typ == nil {
			index = more.(*unknown)
		}
	case *text:
		if turns = runesOf(over); turns == nil && len(over.parts) > 0 {
			more = m.lost(s.X.Pos(), "it is a character of a string that is known only at run time", nil)
		}
	case null:
	default:
		more = m.lost(s.X.Pos(), "the items of this loop are not known", element(m.staticType(s.X)))
	}
	empty := len(turns) == 0 && more == nil
	if m.history.noteFork(s, !empty, empty, s.X); empty {
		m.noteEmptyRange(s)
	}
	m.unroll(s, label, turns, turn)
	if more != nil && m.path != logic.False {
		m.iterateAny(s, label, func() {
			m.path = m.space.And(m.path, m.space.Maybe())
			turn(index, more)()
		})
	}
}

func (m *machine) unroll(s ast.Stmt, label string, turns []entry, turn func(key, item value) func()) {
	var left []*logic.Cond
	start := m.path
	for i, e := range turns {
		if m.path == logic.False || m.exhausted() {
			break
		}
		absent := m.space.Without(m.path, e.when)
		if m.path = m.space.And(m.path, e.when); m.path != logic.False {
			outer := m.frame.turn
			m.frame.turn = outer*maxUnrolled + i + 1
			left = append(left, m.iterate(s, label, turn(e.key, e.value))...)
			m.frame.turn = outer
		}
		m.path = m.space.Or(m.path, absent)
		if m.effort.lean() && m.path.Size() > start.Size()+m.effort.detail(maxGuard) {
			m.path = m.space.And(start, m.space.Project(m.path))
		}
	}
	m.path = m.rejoin(start, append(left, m.path))
}

// rangeOverFunction runs the body for each value that an iterator yields.
func (m *machine) rangeOverFunction(s *ast.RangeStmt, iterator *function, turn func(key, item value) func()) {
	fr := m.frame
	yield := &unknown{native: func(c *call) value {
		defer m.restore(m.save())
		m.frame, m.loops = fr, nil
		m.iterate(s, "", turn(c.arg(0), c.arg(1)))
		return yes
	}}
	m.invoke(iterator, &call{pos: s.Pos(), args: []value{yield}})
}

// noteEmptyRange copes with a collection that something else may yet fill.
func (m *machine) noteEmptyRange(s *ast.RangeStmt) {
	m.tasks.noteFoundEmpty()
	_, local := s.X.(*ast.Ident)
	if m.message != nil && !local && holdsHandlers(element(m.staticType(s.X))) && !m.message.recorder.Selects() {
		m.message.emptyRegistry = s.Pos()
	}
}
