package eval

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// makesError reports whether an expression names or builds an error of a package
// without source. A function that is given an error may give back nil for nil.
func (m *machine) makesError(e ast.Expr, v value) bool {
	u, ok := v.(*unknown)
	if !ok {
		return false
	}
	call, isCall := e.(*ast.CallExpr)
	if isCall {
		e = call.Fun
	}
	if name, ok := e.(*ast.SelectorExpr); !ok || m.packageOf(name) == nil || u.pkg != m.packageOf(name).Path() {
		return false
	} else if !isCall {
		return lexicon.ErrorValue.Has(u.name)
	}
	worded := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return stringLiteral(arg) != "" })
	return (lexicon.ErrorConstructor.Has(u.name) || lexicon.ErrorPackage.Has(u.pkg) && worded) && !slices.ContainsFunc(call.Args, m.isError)
}

// onlyReportsError recognises `return "", f()`, whose empty string is not meant to be used.
func (m *machine) onlyReportsError(s *ast.ReturnStmt, results []value) bool {
	last := len(s.Results) - 1
	if last < 1 || len(results) != len(s.Results) || m.frame.fn.body.signature.Results().At(last).Type() != errorType {
		return false
	}
	_, calls := s.Results[last].(*ast.CallExpr)
	_, unsure := results[last].(*unknown)
	return calls && unsure && !slices.ContainsFunc(s.Results[:last], func(e ast.Expr) bool { return stringLiteral(e) != `""` })
}

// stringLiteral gives a literal with its quotes, or "" for any other expression.
func stringLiteral(e ast.Expr) string {
	if lit, ok := e.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		return lit.Value
	}
	return ""
}
