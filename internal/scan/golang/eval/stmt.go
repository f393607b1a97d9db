package eval

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// maxPath bounds what a function adds to its path. Past it, what it has learnt of
// anything but the message is forgotten.
const maxPath = 256

func (m *machine) block(stmts []ast.Stmt) {
	env, failing := m.frame.env, m.failing
	for _, s := range stmts {
		if _, labeled := s.(*ast.LabeledStmt); m.path == logic.False && !labeled {
			continue
		}
		if m.steps++; m.exhausted() {
			break
		}
		if m.path.Size() > m.effort.detail(maxPath)+m.frame.entry.Size() && m.space.Tangled(m.space.Within(m.path, m.frame.entry), m.effort.detail(maxPath)) {
			m.path = m.space.And(m.space.Project(m.path), m.frame.entry)
		}
		m.exec(s, "")
	}
	m.frame.env, m.failing = env, failing
}

func (m *machine) exec(s ast.Stmt, label string) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		m.eval(s.X)
	case *ast.AssignStmt:
		m.execAssign(s)
	case *ast.DeclStmt:
		m.execDeclaration(s)
	case *ast.IncDecStmt:
		op := token.ADD
		if s.Tok == token.DEC {
			op = token.SUB
		}
		m.count(s.X, m.arithmetic(s.Pos(), op, m.eval(s.X), number{n: 1}))
	case *ast.BlockStmt:
		m.block(s.List)
	case *ast.IfStmt:
		m.execIf(s)
	case *ast.SwitchStmt:
		m.breakable(label, func() { m.execSwitch(s) })
	case *ast.TypeSwitchStmt:
		m.breakable(label, func() { m.execTypeSwitch(s) })
	case *ast.SelectStmt:
		m.breakable(label, func() { m.execSelect(s) })
	case *ast.ForStmt:
		m.execFor(s, label)
	case *ast.RangeStmt:
		m.execRange(s, label)
	case *ast.BranchStmt:
		m.execBranch(s)
	case *ast.LabeledStmt:
		if jumped := m.frame.jumps[s.Label.Name]; jumped != nil {
			m.path = m.space.Or(m.path, jumped)
			delete(m.frame.jumps, s.Label.Name)
		}
		if m.path != logic.False {
			m.exec(s.Stmt, s.Label.Name)
		}
	case *ast.ReturnStmt:
		m.execReturn(s)
	case *ast.SendStmt:
		m.send(m.eval(s.Chan), m.eval(s.Value), s.Pos())
	case *ast.GoStmt:
		if !m.tasks.respawns(callPosition(s.Call)) {
			m.tasks.spawn(phaseGoroutine, m.postpone(s.Call))
		}
	case *ast.DeferStmt:
		run := m.postpone(s.Call)
		m.frame.deferred = append(m.frame.deferred, task{run: run, path: m.path})
	}
}

// postpone evaluates the operands of a call now, for the call to be made later.
func (m *machine) postpone(e *ast.CallExpr) func() {
	if id, ok := e.Fun.(*ast.Ident); ok {
		if _, builtin := m.frame.pkg.Info.Uses[id].(*types.Builtin); builtin {
			return func() {}
		}
	}
	callee, c := m.prepareCall(e)
	return func() { m.apply(callee, c) }
}

func (m *machine) execDeclaration(s *ast.DeclStmt) {
	decl, ok := s.Decl.(*ast.GenDecl)
	if !ok || decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		var values []value
		if len(spec.Values) > 0 {
			values = m.evalAll(spec.Values, len(spec.Names))
		}
		for i, name := range spec.Names {
			switch variable := m.frame.pkg.Info.Defs[name]; {
			case variable == nil:
			case values == nil:
				m.declare(variable, m.zero(variable.Type()))
			default:
				m.declare(variable, m.assignable(values[i], variable.Type()))
			}
		}
	}
}

// evalAll evaluates the right side of an assignment to n targets.
func (m *machine) evalAll(exprs []ast.Expr, n int) []value {
	values := make([]value, n)
	if len(exprs) == 1 && n > 1 {
		results := m.evalWithOK(exprs[0])
		for i := range values {
			values[i] = m.component(results, i)
		}
		return values
	}
	for i := range values {
		if values[i] = (null{}); i < len(exprs) {
			values[i] = m.component(m.eval(exprs[i]), 0)
		}
	}
	return values
}

// evalWithOK evaluates an expression that may also say whether it succeeded.
func (m *machine) evalWithOK(e ast.Expr) value {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return tupleOf(m.evalIndex(e))
	case *ast.TypeAssertExpr:
		v, holds := m.assertType(m.eval(e.X), m.staticType(e.Type), e.Pos())
		return tupleOf(v, boolean{holds})
	case *ast.UnaryExpr:
		return tupleOf(m.eval(e), yes)
	}
	return m.eval(e)
}

func (m *machine) execAssign(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		m.count(s.Lhs[0], m.arithmetic(s.Pos(), op, m.eval(s.Lhs[0]), m.eval(s.Rhs[0])))
		return
	}
	for i, v := range m.evalAll(s.Rhs, len(s.Lhs)) {
		if m.message != nil && len(s.Rhs) == len(s.Lhs) {
			m.noteResult(s.Rhs[i], v, m.staticType(s.Lhs[i]))
		}
		m.defineOrAssign(s.Lhs[i], v)
	}
}

func (m *machine) defineOrAssign(target ast.Expr, v value) {
	if id, ok := target.(*ast.Ident); ok && m.frame.pkg.Info.Defs[id] != nil {
		m.declare(m.frame.pkg.Info.Defs[id], v)
	} else if target != nil {
		m.assign(target, v)
	}
}

// assignTo says where the stores that follow go, until what it gives is called.
func (m *machine) assignTo(target ast.Expr, counts bool) (done func()) {
	outer := m.assigning
	m.assigning = assigning{target, counts}
	return func() { m.assigning = outer }
}

func (m *machine) count(target ast.Expr, sum value) {
	defer m.assignTo(target, true)()
	m.storeIn(target, sum)
}

func (m *machine) assign(target ast.Expr, v value) {
	defer m.assignTo(target, false)()
	m.storeIn(target, v)
}

func (m *machine) storeIn(target ast.Expr, v value) {
	if m.path == logic.False {
		return
	}
	target = ast.Unparen(target)
	typ := m.staticType(target)
	// "c.conn = nil" belongs to shutting down, which may come at any time.
	if variable := m.variableAt(target); v == (null{}) && variable != nil && m.reassigned[variable.Origin()] {
		m.do(dispatch.Change)
		return
	}
	m.noteClassified(v, typ)
	v = m.assignable(v, typ)
	addressing, assigning := m.addressing, m.history.assigning
	defer func() { m.addressing, m.history.assigning = addressing, assigning }()
	m.addressing, m.history.assigning = m.frame, m.variableAt(target)
	if index, ok := target.(*ast.IndexExpr); ok {
		m.history.assigning = m.variableAt(index.X)
		m.assignIndex(index, v)
		return
	}
	// xs[i].Key = v
	if sel, ok := target.(*ast.SelectorExpr); ok {
		if _, indexed := ast.Unparen(sel.X).(*ast.IndexExpr); indexed {
			if r, ok := m.eval(sel.X).(*record); ok {
				m.storeIn(sel.X, r.with(sel.Sel.Name, v))
				return
			}
		}
	}
	m.storeThrough(m.address(target), v)
}

func (m *machine) storeThrough(address, v value) {
	m.each(address, func(address value) value {
		if p, ok := address.(pointer); ok {
			m.store(p, v)
		}
		return null{}
	})
}

// variableAt gives the variable or field that an expression names, or nil.
func (m *machine) variableAt(e ast.Expr) *types.Var { return variableIn(m.frame.pkg.Info, e) }

func variableIn(info *load.Info, e ast.Expr) *types.Var {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	id, _ := e.(*ast.Ident)
	variable, _ := info.Uses[id].(*types.Var)
	return variable
}
