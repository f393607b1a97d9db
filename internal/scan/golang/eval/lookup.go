package eval

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// Leaving out a function's failures makes every look-up succeed, and then nothing is ever created:
//
//	if user, _ := users.Find(name); user != nil {
//		return ErrTaken
//	}
//
// So what a failure would have returned stays possible, but only where the caller asks about it.

// mayNotFind gives a function's result with room for the failures that were left out of it.
func (m *machine) mayNotFind(result value, failures []exit) value {
	results := slices.Clone(resultsIn(result))
	for _, failed := range failures {
		given := resultsIn(failed.result)
		for i := range min(len(results), len(given)) {
			switch v, instead := results[i], given[i]; {
			case instead == (null{}):
				for _, a := range alternativesOf(v) {
					if p, ok := a.value.(pointer); ok {
						p.cell.mayBeAbsent = true
					}
				}
			case (v == yes || v == no) && instead != v:
				results[i] = boolean{m.space.Maybe()}
			}
		}
	}
	return tupleOf(results...)
}

func resultsIn(v value) tuple {
	if several, ok := v.(*tuple); ok {
		return *several
	}
	return tuple{v}
}

// looksUp rules out a call that decodes, validates or dispatches the message. What
// follows its failure, such as dead-lettering, must not pass for handling.
func (m *machine) looksUp(fr *frame) bool {
	return !m.probing && fr.pkg.Origin != load.Model && (m.message == nil || fr.role == roleOrdinary && m.examinations == fr.examinations)
}

// mayBeAbsent reports whether a comparison of v with nil asks if a look-up found it. A parameter
// or a field is not asked: its default is for callers that give none.
func mayBeAbsent(v value, variable *types.Var) bool {
	if variable != nil && variable.Kind() != types.LocalVar && variable.Kind() != types.ResultVar {
		return false
	}
	return slices.ContainsFunc(alternativesOf(v), func(a alt) bool {
		p, ok := a.value.(pointer)
		return ok && p.cell.mayBeAbsent
	})
}

// asStore gives a map that holds what other requests or messages have left there, if it is one. They
// may come first, so a miss is not certain. It is no table of names or handlers, whose misses are.
func (m *machine) asStore(t table, e *ast.IndexExpr, key value) table {
	id, unnamed := key.(*unknown)
	variable, item := m.variableAt(e.X), element(t.typ)
	if !unnamed || m.selectsOn(id) || id.carries >= carriesKey || variable == nil || !m.filled[variable.Origin()] ||
		!m.accumulates(t.cell) || holdsFunctions(item) || isBasic(item, types.IsNumeric) || t.entries().more != nil || len(m.liveEntries(t)) > 0 {
		return t
	}
	return table{t.typ, &cell{value: &entries{more: m.lost(e.Pos(), "it is kept in a map that is filled at run time", t.typ)}}}
}

// askedOfError gives the answer of the project's own errors.Is, such as "isNotFound(err)",
// which has only seen the error as nil.
func (m *machine) askedOfError(answer value, e *ast.CallExpr) value {
	if answer != yes && answer != no || !slices.ContainsFunc(e.Args, func(arg ast.Expr) bool { return m.staticType(arg) == errorType }) {
		return answer
	}
	chance := m.space.Maybe()
	m.errorTests = append(m.errorTests, errorTest{chance: chance, any: chance, named: !m.hasDispatched()})
	if answer == yes {
		return boolean{m.space.Not(chance)}
	}
	return boolean{chance}
}
