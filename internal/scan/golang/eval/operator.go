package eval

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *machine) evalBinary(e *ast.BinaryExpr) value {
	switch e.Op {
	case token.LAND, token.LOR:
		return m.evalLogical(e)
	case token.EQL:
		return boolean{m.evalEqual(e)}
	case token.NEQ:
		return boolean{m.space.Not(m.evalEqual(e))}
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		a, b := m.eval(e.X), m.eval(e.Y)
		m.notePresenceTest(e.Op, a, b)
		return boolean{m.ordered(e.Op, a, b)}
	default:
		return m.arithmetic(e.Pos(), e.Op, m.eval(e.X), m.eval(e.Y))
	}
}

func (m *machine) evalLogical(e *ast.BinaryExpr) value {
	s := m.space
	left := m.truth(m.eval(e.X))
	undecided, join := left, s.And
	if e.Op == token.LOR {
		undecided, join = s.Not(left), s.Or
	}
	entry := m.path
	defer func() { m.path = entry }()
	if m.path = s.And(entry, undecided); m.path == logic.False {
		return boolean{left}
	}
	return boolean{s.Blur(join(left, m.truth(m.eval(e.Y))), m.effort.detail(maxGuard))}
}

// truth gives the condition under which a Boolean holds.
func (m *machine) truth(v value) *logic.Cond {
	return m.whenever(v, func(v value) *logic.Cond {
		switch v := v.(type) {
		case boolean:
			return v.when
		case *unknown:
			return m.unknownIs(v, logic.Yes)
		}
		return m.space.Maybe()
	})
}

// whenever gives the condition under which a test holds of v.
func (m *machine) whenever(v value, holds func(value) *logic.Cond) *logic.Cond {
	c, ok := v.(*choice)
	if !ok {
		return holds(v)
	}
	m.steps += len(c.alts) / 4
	var conds []*logic.Cond
	for _, a := range c.alts {
		if when := holds(a.value); when != logic.False {
			conds = append(conds, m.space.And(a.when, when))
		}
	}
	return m.anyOf(conds)
}

func (m *machine) isError(e ast.Expr) bool {
	if typ := m.staticType(e); typ != nil {
		return typ == errorType || typeName(typ) == "Error"
	}
	if call, ok := e.(*ast.CallExpr); ok {
		e = call.Fun
	}
	if sel, ok := e.(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	id, ok := e.(*ast.Ident)
	return ok && lexicon.ErrorVariable.Has(id.Name)
}

func (m *machine) evalEqual(e *ast.BinaryExpr) *logic.Cond {
	left, right := ast.Unparen(e.X), ast.Unparen(e.Y)
	if isNil(left) {
		left, right = right, left
	}
	a, b := m.eval(left), m.eval(right)
	m.notePresenceTest(e.Op, a, b)
	m.noteCompared(left, a, b)
	switch variable := m.variableAt(left); {
	case (m.isError(left) || isRecovered(a)) && isNil(right):
		chance := m.space.Maybe()
		failed := m.space.Or(m.certainlyFailed(a), chance)
		m.errorTests = append(m.errorTests, errorTest{chance: chance, any: failed})
		return m.space.Not(failed)
	case m.isError(left):
		return m.mayBeError(a)
	case a == (null{}) && variable != nil && m.reassigned[variable.Origin()] && connects(variable.Type()):
		return m.space.Maybe() // a goroutine that has not run yet may set it
	case isNil(right) && mayBeAbsent(a, variable):
		return m.space.Or(m.equal(a, b), m.space.Maybe())
	}
	return m.equal(a, b)
}

func isRecovered(v value) bool {
	u, ok := v.(*unknown)
	return ok && u.name == "recover" && u.pkg == "" && u.of == nil
}

func isNil(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "nil"
}

func connects(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Map, *types.Slice, *types.Signature:
		return false
	}
	return true
}

func (m *machine) certainlyFailed(err value) *logic.Cond {
	return m.whenever(err, func(v value) *logic.Cond {
		_, unsure := v.(*unknown)
		return truthOf(!unsure && v != (null{}))
	})
}

// mayBeError is the test for one error in particular.
func (m *machine) mayBeError(err value) *logic.Cond {
	chance := m.space.Maybe()
	m.errorTests = append(m.errorTests, errorTest{chance: chance, any: chance, named: true})
	return m.space.Or(m.space.And(m.certainlyFailed(err), m.space.Maybe()), chance)
}

func (m *machine) equal(a, b value) *logic.Cond {
	return m.whenever(a, func(a value) *logic.Cond {
		return m.whenever(b, func(b value) *logic.Cond {
			if rank(a) < rank(b) {
				return m.equalRanked(b, a)
			}
			return m.equalRanked(a, b)
		})
	})
}

// rank puts first the operand that decides how two values are compared.
func rank(v value) int {
	switch v := v.(type) {
	case *unknown:
		if v.subject != nil || v.carries >= carriesKey {
			return 5
		}
		return 3
	case *text:
		if hole := v.firstHole(); hole != nil && hole.subject != nil {
			return 4
		} else if hole != nil {
			return 2
		}
		return 1
	case null:
		return -1
	}
	return 0
}

const nilValue = "\x00nil"

func (m *machine) equalRanked(a, b value) *logic.Cond {
	if a == b {
		return logic.True
	}
	if u, ok := a.(*unknown); ok {
		return m.unknownEquals(u, b)
	}
	if b == (null{}) {
		l, isList := a.(*list)
		return truthOf(isList && len(l.items.all) == 0 && l.more == nil)
	}
	switch a := a.(type) {
	case *text:
		return m.textEquals(a, b)
	case number:
		if b, ok := b.(number); ok {
			return truthOf(a.n == b.n)
		}
	case boolean:
		other := m.truth(b)
		return m.space.Or(m.space.And(a.when, other), m.space.Not(m.space.Or(a.when, other)))
	case reflected:
		if b, ok := b.(reflected); ok && valid(a.typ) && valid(b.typ) {
			return truthOf(types.Identical(a.typ, b.typ))
		}
	case *record:
		if b, ok := b.(*record); ok && !opaque(a.typ) && len(a.fields) > 0 && len(a.fields) == len(b.fields) {
			all := logic.True
			for _, f := range a.fields {
				all = m.space.And(all, m.equal(f.value, m.ownField(b, f.name)))
			}
			return all
		}
	}
	return m.space.Maybe()
}

func (m *machine) unknownEquals(u *unknown, other value) *logic.Cond {
	switch other := other.(type) {
	case null:
		if m.message != nil && u.kind == result && u.carries&carriesKey != 0 && lexicon.TextPackage.Has(u.pkg) {
			return m.opaqueTest(u, nilValue)
		}
		return m.space.Is(m.variableOf(u), nilValue)
	case boolean:
		return m.equalRanked(other, boolean{m.truth(u)})
	case number:
		if u.position != nil && other.n-u.offset == -1 {
			return m.space.Not(m.unknownAtLeast(u, u.offset))
		}
		if u.measures != nil && other.n == 0 {
			return m.space.Is(m.variableOf(u.measures), "")
		}
		return m.unknownIs(u, strconv.FormatInt(other.n-u.offset, 10))
	case *text:
		if other.fromFiles() && u.subject != nil && !u.namesKind() {
			return m.space.Maybe()
		} else if s, ok := literal(other); ok {
			if m.noteNamed(other); u.subject != nil && u.subject.Field == facts.FieldKey && u.subject.Edits == nil {
				m.noteRole(other, AsKey)
			}
			return m.unknownIs(u, s)
		}
	}
	return m.equalsRunTimeValue(u, other)
}

func (m *machine) textEquals(t *text, other value) *logic.Cond {
	s, known := literal(other)
	own, whole := literal(t)
	switch {
	case !known:
		if o, ok := other.(*text); ok && o.name() == t.name() {
			return logic.True
		}
		return m.equalsRunTimeValue(t.firstHole(), other)
	case !whole:
		m.noteNamed(other.(*text))
		return m.partsEqual(t.parts, s)
	}
	// A setting may be given another value, so both sides of a test of it count.
	for _, pair := range [][2]*text{{t, other.(*text)}, {other.(*text), t}} {
		if fixed, _ := literal(pair[1]); len(pair[0].defaults) > 0 && len(pair[1].defaults) == 0 && fixed != "" && !m.probing {
			return m.space.Is(m.variableOf(pair[0].defaults[0]), fixed)
		}
	}
	return truthOf(own == s)
}

// partsEqual tries each way of filling the holes so that the parts read s.
func (m *machine) partsEqual(parts []part, s string) *logic.Cond {
	if m.steps++; len(parts) == 0 || m.exhausted() {
		return truthOf(s == "")
	}
	first := parts[0]
	if first.hole == nil {
		if len(s) < len(first.text) || s[:len(first.text)] != first.text {
			return logic.False
		}
		return m.partsEqual(parts[1:], s[len(first.text):])
	}
	const maxHoles = 7
	if len(parts) > maxHoles {
		return m.equalsRunTimeValue(first.hole, nil)
	}
	var ways []*logic.Cond
	for end := range len(s) + 1 {
		if rest := m.partsEqual(parts[1:], s[end:]); rest != logic.False {
			ways = append(ways, m.space.And(m.unknownIs(first.hole, s[:end]), rest))
		}
	}
	return m.anyOf(ways)
}

var mirrored = map[token.Token]token.Token{token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ}

func (m *machine) ordered(op token.Token, a, b value) *logic.Cond {
	if _, ok := a.(number); ok {
		a, b, op = b, a, mirrored[op]
	}
	bound, ok := b.(number)
	if !ok {
		return m.space.Maybe()
	}
	least := bound.n
	if op == token.GTR || op == token.LEQ {
		least++
	}
	atLeast := m.whenever(a, func(a value) *logic.Cond {
		switch a := a.(type) {
		case number:
			return truthOf(a.n >= least)
		case *unknown:
			return m.unknownAtLeast(a, least)
		}
		return m.space.Maybe()
	})
	if op == token.LSS || op == token.LEQ {
		return m.space.Not(atLeast)
	}
	return atLeast
}

func (m *machine) arithmetic(pos token.Pos, op token.Token, a, b value) value {
	if op == token.ADD && (isString(a) || isString(b)) {
		return m.concat(pos, a, b)
	}
	x, xKnown := a.(number)
	y, yKnown := b.(number)
	if u, ok := a.(*unknown); ok && yKnown && u.counts() && op == token.SUB {
		shifted := *u
		shifted.offset -= y.n
		return &shifted
	}
	if u, ok := a.(*unknown); ok && yKnown && u.position != nil && op == token.ADD {
		shifted := *u
		shifted.offset += y.n
		return &shifted
	}
	if xKnown && yKnown {
		if n, ok := calculate(op, x.n, y.n); ok {
			return number{n, x.typ}
		}
	}
	u := m.lost(pos, "it is calculated at run time", nil)
	u.carries = m.carried(a, b) &^ (carriesKey | carriesDelivery)
	return u
}

func calculate(op token.Token, x, y int64) (int64, bool) {
	switch op {
	case token.QUO, token.REM:
		if y == 0 {
			return 0, false
		}
		if op == token.QUO {
			return x / y, true
		}
	case token.ADD, token.SUB, token.MUL, token.AND, token.OR:
	default:
		return 0, false
	}
	return constant.Int64Val(constant.BinaryOp(constant.MakeInt64(x), op, constant.MakeInt64(y)))
}

func isString(v value) bool {
	switch v := v.(type) {
	case *text:
		return true
	case *unknown:
		return isBasic(v.typ, types.IsString) || v.subject != nil && v.subject.Field.Routes() && !v.counts()
	case *choice:
		return isString(v.alts[0].value) || isString(v.alts[len(v.alts)-1].value)
	}
	return false
}
