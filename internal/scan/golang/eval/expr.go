package eval

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *machine) staticType(e ast.Expr) types.Type {
	if t := m.frame.pkg.Info.TypeOf(e); valid(t) {
		return m.resolve(t)
	}
	return nil
}

func (m *machine) eval(e ast.Expr) value {
	if m.path == logic.False {
		return null{}
	}
	switch e := e.(type) {
	case *ast.Ident:
		return m.evalObject(e, e.Pos())
	case *ast.SelectorExpr:
		return m.pickedHere(m.evalSelector(e), e)
	case *ast.ParenExpr:
		return m.eval(e.X)
	case *ast.BasicLit:
		return m.constantValue(constant.MakeFromLiteral(e.Value, e.Kind, 0), m.staticType(e), e.Pos())
	case *ast.CompositeLit:
		return m.evalComposite(e, m.staticType(e))
	case *ast.FuncLit:
		if b := m.of(m.frame.pkg.Types).lits[e]; b != nil {
			return &function{body: b, env: m.frame.env, typeArgs: m.frame.typeArgs}
		}
	case *ast.CallExpr:
		return m.evalCall(e)
	case *ast.UnaryExpr:
		return m.evalUnary(e)
	case *ast.BinaryExpr:
		return m.evalBinary(e)
	case *ast.StarExpr:
		return m.each(m.nonNil(m.eval(e.X)), func(v value) value {
			if p, ok := v.(pointer); ok {
				return m.load(p)
			}
			return v
		})
	case *ast.IndexExpr:
		if v, generic := m.evalInstance(e.X, e.Index); generic {
			return v
		}
		v, _ := m.evalIndex(e)
		return m.pickedHere(v, e)
	case *ast.IndexListExpr:
		v, _ := m.evalInstance(e.X, e.Indices...)
		return v
	case *ast.SliceExpr:
		return m.evalSlice(e)
	case *ast.TypeAssertExpr:
		v := m.eval(e.X)
		if narrowed, holds := m.assertType(v, m.staticType(e.Type), e.Pos()); holds != logic.False {
			return narrowed
		}
		return v // the program does not panic, so the types are what is wrong
	}
	return m.lost(e.Pos(), "the scanner does not understand this expression", nil)
}

// evalObject evaluates a name, which stands at pos with its qualifier.
func (m *machine) evalObject(id *ast.Ident, pos token.Pos) value {
	info := m.frame.pkg.Info
	switch object := info.Uses[id].(type) {
	case *types.Nil:
		return null{}
	case *types.Const:
		v := m.constantValue(object.Val(), object.Type(), pos)
		switch v := v.(type) {
		case *text:
			v.origin.constant = object
		case *unknown:
			v.name = id.Name
		}
		return v
	case *types.Var:
		if c := m.cellOf(object); c != nil && (!m.volatile[object] || m.probing) {
			return m.history.withHistory(m.narrow(c.value), object)
		}
		u := m.lost(pos, id.Name+" changes while the program runs", m.resolve(object.Type()))
		u.name = id.Name
		return u
	case *types.Func:
		if b := m.bodyOf(object.Origin()); b != nil {
			var actuals []types.Type
			for t := range info.Instances[id].TypeArgs.Types() {
				actuals = append(actuals, m.resolve(t))
			}
			if actuals != nil {
				return instantiated(&function{body: b}, actuals)
			}
			return &function{body: b}
		}
	}
	return &unknown{name: id.Name, pos: pos, why: id.Name + " is not declared in the scanned code"}
}

func (m *machine) constantValue(c constant.Value, typ types.Type, pos token.Pos) value {
	if _, named := types.Unalias(typ).(*types.Named); !named {
		typ = nil
	}
	switch c.Kind() {
	case constant.String:
		t := m.written(constant.StringVal(c), pos)
		t.typ = typ
		return t
	case constant.Bool:
		return boolean{truthOf(constant.BoolVal(c))}
	case constant.Int:
		if n, exact := constant.Int64Val(c); exact {
			return number{n, typ}
		}
	default:
	}
	return m.lost(pos, "the constant's value is not in the scanned code", typ)
}

// evalInstance evaluates "F[T]", or reports that the expression is an index.
func (m *machine) evalInstance(generic ast.Expr, args ...ast.Expr) (value, bool) {
	if !m.frame.pkg.Info.IsType(args[0]) && !m.namesFunction(generic) && len(args) == 1 {
		return nil, false
	}
	actuals := make([]types.Type, len(args))
	for i, arg := range args {
		actuals[i] = m.staticType(arg)
	}
	switch f := m.eval(generic).(type) {
	case *function:
		if len(f.typeArgs) < len(args) {
			return instantiated(f, actuals), true
		}
		return f, true
	case *unknown:
		instance := *f
		instance.holds = reflected{actuals[0]}
		return &instance, true
	default:
		return f, true
	}
}

func (m *machine) namesFunction(e ast.Expr) bool {
	if sel, ok := e.(*ast.SelectorExpr); ok {
		e = sel.Sel
	}
	id, _ := e.(*ast.Ident)
	_, ok := m.frame.pkg.Info.Uses[id].(*types.Func)
	return ok
}

// evalConversion evaluates "T(x)".
func (m *machine) evalConversion(e *ast.CallExpr) (value, bool) {
	if len(e.Args) != 1 || !m.frame.pkg.Info.IsType(e.Fun) && !isTypeSyntax(e.Fun) {
		return nil, false
	}
	typ := m.staticType(e.Fun)
	return m.each(m.eval(e.Args[0]), func(v value) value {
		switch v := v.(type) {
		case *unknown:
			if _, named := types.Unalias(typ).(*types.Named); named && !isInterface(typ) {
				return m.as(v, typ)
			}
			return v
		case null:
			if p, ok := typ.(*types.Pointer); ok { // (*T)(nil) is written to name T
				return pointer{cell: m.newCell(m.zero(p.Elem()), p.Elem())}
			}
		case number:
			if isBasic(typ, types.IsString) {
				return plainText(string(rune(v.n)))
			}
		case *list:
			if isBasic(typ, types.IsString) {
				return m.std.charactersOf(v, e.Pos())
			}
		}
		if isInterface(typ) || typ == nil {
			return v
		}
		return retyped(v, typ)
	}), true
}

func isTypeSyntax(e ast.Expr) bool {
	switch ast.Unparen(e).(type) {
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType:
		return true
	}
	return false
}

func (m *machine) evalUnary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return m.address(e.X)
	case token.NOT:
		return boolean{m.space.Not(m.truth(m.eval(e.X)))}
	case token.ARROW:
		return m.receive(m.eval(e.X), e.Pos())
	default:
		return m.arithmetic(e.Pos(), e.Op, number{}, m.eval(e.X))
	}
}

// address gives a pointer to what an expression names, or else to a copy of it.
func (m *machine) address(e ast.Expr) value {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if variable := m.variableAt(e); variable != nil && m.cellOf(variable) != nil {
			return pointer{cell: m.cellOf(variable)}
		}
	case *ast.StarExpr:
		return m.eval(e.X)
	case *ast.SelectorExpr:
		if m.packageOf(e) != nil {
			return m.address(e.Sel)
		}
		return m.fieldAddress(e)
	}
	v := m.eval(e)
	p := pointer{cell: m.newCell(v, m.typeOf(v))}
	m.noteInstance(p)
	return p
}

// nonNil drops nil from among other alternatives: the program does not crash.
func (m *machine) nonNil(v value) value {
	c, ok := v.(*choice)
	if !ok {
		return v
	}
	var kept []alt
	for _, a := range c.alts {
		if a.value != (null{}) {
			kept = append(kept, a)
		}
	}
	if len(kept) == len(c.alts) || len(kept) == 0 {
		return v
	}
	return &choice{kept}
}
