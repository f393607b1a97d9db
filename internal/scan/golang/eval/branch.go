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

// test is a condition that a branch depends on.
type test struct {
	holds *logic.Cond
	// barringChance is holds when nothing goes wrong by chance, and barringErrors when there is no
	// error at all, not even one that the code is seen to return.
	barringChance, barringErrors *logic.Cond
	// onError is set where the condition compares an error with nil.
	onError bool
	// troubled is set where it holds for a bad, old or redelivered message.
	troubled bool
}

func plainTest(holds *logic.Cond) test {
	return test{holds: holds, barringChance: holds, barringErrors: holds}
}

// errorTest is an error that a condition has compared with nil.
type errorTest struct {
	chance, any *logic.Cond
	// named marks the test for one error, whose branch may be a fallback.
	named bool
}

// across combines tests, sense by sense.
func across(tests []test, join func([]*logic.Cond) *logic.Cond) test {
	var joined test
	n, conds := len(tests), make([]*logic.Cond, 3*len(tests))
	holds, barringChance, barringErrors := conds[:n], conds[n:2*n], conds[2*n:]
	for i, t := range tests {
		holds[i], barringChance[i], barringErrors[i], joined.onError = t.holds, t.barringChance, t.barringErrors, joined.onError || t.onError
	}
	joined.holds, joined.barringChance, joined.barringErrors = join(holds), join(barringChance), join(barringErrors)
	return joined
}

func (m *machine) noneOf(tests ...test) test {
	if len(tests) == 1 { // every "if" comes here
		t := tests[0]
		return test{holds: m.space.Not(t.holds), barringChance: m.space.Not(t.barringChance), barringErrors: m.space.Not(t.barringErrors), onError: t.onError}
	}
	return across(tests, func(conds []*logic.Cond) *logic.Cond { return m.space.Not(m.space.AnyOf(conds)) })
}

func (m *machine) evalTest(e ast.Expr) test {
	outer := m.errorTests
	m.errorTests = nil
	t := plainTest(m.truth(m.eval(e)))
	t.onError = len(m.errorTests) > 0
	m.requeues.noteCondition(e, t.holds)
	for _, errorTest := range m.errorTests {
		t.barringChance = m.space.Within(t.barringChance, m.space.Not(errorTest.chance))
		t.barringErrors = m.space.Within(t.barringErrors, m.space.Not(errorTest.any))
		if errorTest.named {
			t.barringErrors = m.space.Maybe()
		}
	}
	m.errorTests = outer
	return t
}

// branch runs one side of a test and gives the path on which it ends.
func (m *machine) branch(entry *logic.Cond, t test, run func()) *logic.Cond {
	if m.path = m.space.And(entry, t.holds); m.path == logic.False {
		return m.path
	}
	outer := m.failing
	if t.onError && !m.space.Overlap(entry, t.barringChance) {
		m.failing.byChance++
	}
	if t.onError && !m.space.Overlap(entry, t.barringErrors) {
		m.failing.atAll++
	}
	if t.troubled {
		m.failing.troubled++
	}
	run()
	m.failing = outer
	return m.path
}

func (m *machine) execIf(s *ast.IfStmt) {
	env := m.frame.env
	defer func() { m.frame.env = env }()
	if s.Init != nil {
		m.exec(s.Init, "")
	}
	t := m.evalTest(s.Cond)
	entry, otherwise := m.path, m.noneOf(t)
	if m.noteAssumed(t); m.message != nil && !t.holds.ReadsMessage() && !t.onError {
		t.troubled, otherwise.troubled = troubleIn(s.Init, s.Cond)
	}
	if !t.onError || t.barringErrors.ReadsMessage() {
		m.noteTest(dispatch.If, s.Pos(), []option{{t.barringErrors, s.Pos()}})
	}
	var entered, passed bool
	taken := m.branch(entry, t, func() {
		entered = true
		m.noteStub(s.Body.List, s.Body.Lbrace, s.Body.Rbrace)
		m.block(s.Body.List)
	})
	if taken == logic.False && m.space.Implies(t.barringChance, t.holds) {
		otherwise.holds = otherwise.barringChance // what follows "if err != nil { return }" does not depend on it
	}
	skipped := m.branch(entry, otherwise, func() {
		if passed = true; s.Else != nil {
			m.exec(s.Else, "")
		}
	})
	m.history.noteFork(s, entered, passed, s.Cond)
	m.path = m.space.Or(taken, skipped)
	// After "if err == nil { return }" the rest of the block is for errors. Before
	// the dispatch, such an error may only mean that the message is new.
	if taken == logic.False && t.onError && !m.space.Overlap(entry, otherwise.barringErrors) && m.hasDispatched() {
		m.failing.atAll++
	}
}

// option is one way out of a test of the message.
type option struct {
	when *logic.Cond
	pos  token.Pos
}

func (m *machine) execSwitch(s *ast.SwitchStmt) {
	if s.Init != nil {
		m.exec(s.Init, "")
	}
	var tag value
	if s.Tag != nil {
		if tag = m.eval(s.Tag); hasCase(s.Body) {
			m.promote(tag, false)
		}
	}
	tests := make([]test, len(s.Body.List))
	for i, clause := range s.Body.List {
		var listed []test
		for _, e := range clause.(*ast.CaseClause).List {
			switch {
			case tag == nil:
				listed = append(listed, m.evalTest(e))
			case m.isError(s.Tag):
				listed = append(listed, plainTest(m.space.Maybe()))
			default:
				label := m.eval(e)
				m.noteCompared(nil, tag, label)
				holds := m.equal(tag, label)
				m.requeues.noteCondition(s.Tag, holds)
				listed = append(listed, plainTest(holds))
			}
		}
		tests[i] = across(listed, m.space.AnyOf)
	}
	if u, ok := tag.(*unknown); ok && u.subject != nil && u.subject.Field.Routes() && !hasCase(s.Body) {
		m.noteEmptySwitch(s.Pos())
	}
	for _, clause := range s.Body.List {
		if s.Tag != nil {
			m.history.noteFork(clause, false, true, s.Tag)
		} else {
			m.history.noteFork(clause, false, true, clause.(*ast.CaseClause).List...)
		}
	}
	m.execClauses(s.Pos(), s.Body, tests, func(i int) { m.history.noteFork(s.Body.List[i], true, true) })
}

func hasCase(body *ast.BlockStmt) bool {
	return len(body.List) > 1 || len(body.List) == 1 && body.List[0].(*ast.CaseClause).List != nil
}

// execClauses runs the clauses of a switch, given what each tests for.
func (m *machine) execClauses(pos token.Pos, body *ast.BlockStmt, tests []test, bind func(clause int)) {
	s := m.space
	var options []option
	m.simplifyCases(tests)
	rest := m.noneOf(tests...)
	// Cases on one value exclude each other; subtracting the earlier ones from
	// each would cost time quadratic in their number, so a long switch skips it.
	const maxOrdered = 64
	earlier, reached := plainTest(logic.False), m.path
	for i, t := range tests {
		if len(options) == 0 && !t.holds.ReadsMessage() && !s.Implies(reached, t.holds) { // case err != nil:
			reached = s.Without(reached, t.holds)
		}
		if len(tests) <= maxOrdered {
			tests[i], earlier = m.noneOf(m.noneOf(t), earlier), across([]test{earlier, t}, s.AnyOf)
		}
		if t.barringErrors.ReadsMessage() && tests[i].barringErrors.ReadsMessage() {
			options = append(options, option{tests[i].barringErrors, body.List[i].Pos()})
		}
	}
	if len(options) > 0 {
		entry := m.path
		m.path = reached
		m.noteTest(dispatch.Switch, pos, options)
		m.path = entry
	} else {
		m.noteAssumed(rest)
	}
	entry, env := m.path, m.frame.env
	ends, fallen := []*logic.Cond{s.And(entry, rest.holds)}, logic.False
	for i, t := range tests {
		clause := body.List[i].(*ast.CaseClause)
		if clause.List == nil {
			t, ends[0] = rest, logic.False
		}
		end := m.branch(entry, across([]test{t, plainTest(fallen)}, s.AnyOf), func() {
			bind(i)
			if i+1 < len(tests) {
				m.noteStub(clause.Body, clause.Colon, body.List[i+1].Pos())
			} else {
				m.noteStub(clause.Body, clause.Colon, body.Rbrace)
			}
			m.block(clause.Body)
		})
		if fallen, m.frame.env = logic.False, env; fallsThrough(clause) {
			fallen = end
		} else {
			ends = append(ends, end)
		}
	}
	m.path = m.rejoin(entry, ends)
}

// simplifyCases makes one choice of the many compound cases of a switch that do not read the message, as a router's are.
// What each says of its operands is forgotten, since ruling out all the earlier ones doubles the cost with every case.
func (m *machine) simplifyCases(tests []test) {
	var compound []int
	for i, t := range tests {
		if t.holds.Size() > 1 && !t.holds.ReadsMessage() && !t.onError && t.holds.Subject() == nil && !t.holds.IsOneVariable() {
			compound = append(compound, i)
		}
	}
	const maxCompound = 6
	if len(compound) > maxCompound {
		for i, when := range m.alternatives(len(compound) + 1)[:len(compound)] {
			tests[compound[i]] = plainTest(when)
		}
	}
}

// rejoin gives the path after branches that began at entry. Many that each end under a
// condition of their own would multiply, so what they say of anything but the message may blur.
func (m *machine) rejoin(entry *logic.Cond, ends []*logic.Cond) *logic.Cond {
	const maxExact = 8
	if ends = slices.DeleteFunc(ends, func(end *logic.Cond) bool { return end == logic.False }); len(ends) <= maxExact {
		return m.space.AnyOf(ends)
	}
	for i, end := range ends {
		ends[i] = m.space.Within(end, entry)
	}
	return m.space.And(entry, m.anyOf(ends))
}

func fallsThrough(clause *ast.CaseClause) bool {
	if len(clause.Body) == 0 {
		return false
	}
	last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func (m *machine) execTypeSwitch(s *ast.TypeSwitchStmt) {
	if s.Init != nil {
		m.exec(s.Init, "")
	}
	var guard ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = assign.X
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	}
	assertion, ok := ast.Unparen(guard).(*ast.TypeAssertExpr)
	if !ok {
		return
	}
	subject := m.eval(assertion.X)
	tests, bound := make([]test, len(s.Body.List)), make([]value, len(s.Body.List))
	for i, clause := range s.Body.List {
		holds, listed := logic.False, clause.(*ast.CaseClause).List
		bound[i] = subject
		for _, e := range listed {
			v, matches := m.assertType(subject, m.staticType(e), e.Pos())
			if holds = m.space.Or(holds, matches); len(listed) == 1 {
				bound[i] = v
			}
		}
		tests[i] = plainTest(holds)
	}
	m.execClauses(s.Pos(), s.Body, tests, func(i int) {
		m.declare(m.frame.pkg.Info.Implicits[s.Body.List[i]], m.narrow(bound[i]))
	})
}

// assertType gives v as a value of a type, and the condition under which it is one.
func (m *machine) assertType(v value, typ types.Type, pos token.Pos) (value, *logic.Cond) {
	var holds []*logic.Cond
	var alts []alt
	for _, a := range alternativesOf(v) {
		matches := m.hasType(a.value, typ)
		if u, ok := a.value.(*unknown); ok && (m.typeOf(u) == nil || u.subject != nil) {
			a.value = m.as(u, typ)
		}
		holds = append(holds, m.space.And(a.when, matches))
		if matches != logic.False {
			alts = append(alts, a)
		}
	}
	if len(alts) == 0 {
		return m.zero(typ), logic.False
	}
	if u, ok := v.(*unknown); ok && !u.pos.IsValid() {
		u.pos = pos
	}
	return m.choose(alts), m.anyOf(holds)
}

func alternativesOf(v value) []alt {
	if c, ok := v.(*choice); ok {
		return c.alts
	}
	return []alt{{logic.True, v}}
}

func (m *machine) hasType(v value, typ types.Type) *logic.Cond {
	if typ == types.Typ[types.UntypedNil] || v == (null{}) {
		return truthOf(typ == types.Typ[types.UntypedNil] && v == (null{}))
	}
	actual := m.typeOf(v)
	if u, ok := v.(*unknown); ok && m.selectsOn(u) && m.typeOf(u) == nil && isBasic(typ, types.IsString) {
		return logic.True
	} else if ok && m.message != nil && u.subject != nil && u.subject.Path != "" && oneofCase(typ) != "" {
		return m.space.Is(m.testVariable(facts.Condition{Op: facts.OpEquals, Subject: *u.subject}), oneofCase(typ))
	}
	if _, generic := typ.(*types.TypeParam); generic || !valid(typ) || !valid(actual) {
		return m.space.Maybe()
	}
	if wanted, ok := typ.Underlying().(*types.Interface); ok {
		if opaque(actual) {
			return m.space.Maybe()
		}
		return truthOf(m.satisfies(actual, wanted))
	}
	if _, wantsFunction := typ.Underlying().(*types.Signature); wantsFunction {
		_, isFunction := v.(*function)
		return truthOf(isFunction)
	}
	if types.Identical(pointee(actual), pointee(typ)) {
		return logic.True
	}
	// A type without source may be an interface.
	_, unsure := v.(*unknown)
	if mayBeInterface(typ) && (unsure || !opaque(actual)) || unsure && mayBeInterface(actual) {
		return m.space.Maybe()
	}
	return logic.False
}

func mayBeInterface(t types.Type) bool { return opaque(t) && !isPointer(t) }

func truthOf(b bool) *logic.Cond {
	if b {
		return logic.True
	}
	return logic.False
}
