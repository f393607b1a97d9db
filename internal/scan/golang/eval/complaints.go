package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// This file finds the ways in which Go code says that it cannot deal with a message.

// mayComplain rules out what only a chance failure leads to: that says nothing of the kind of message.
func (m *machine) mayComplain() bool {
	return m.following() && m.failing.byChance == 0 && m.message.recorder.Tests() > 0
}

func (m *machine) noteComplaint(d dispatch.Unseen, logs bool, pos token.Pos) {
	if m.mayComplain() {
		m.message.recorder.Report(m.path, d, logs, func() facts.Position { return m.position(pos) })
	}
}

// refuse records a nack, a panic or a stub.
func (m *machine) refuse(pos token.Pos, what string) {
	if m.mayComplain() {
		m.message.recorder.Complain(m.path, dispatch.Refusal, func() facts.Step { return m.step(pos, what) })
	}
}

// noteRejected looks at a call of a library's method, such as "d.Nack(false, false)".
func (m *machine) noteRejected(name string, pos token.Pos) {
	// After an error, it is the error that was the complaint.
	if m.message != nil && m.failing.atAll == 0 && lexicon.Rejecting.Has(name) {
		m.refuse(pos, "it is rejected here")
	}
}

// noteResult looks at a value that is returned or assigned: "return ErrUnknown", "return rabbitmq.NackDiscard".
func (m *machine) noteResult(e ast.Expr, v value, typ types.Type) {
	if !m.mayComplain() {
		return
	}
	if names := namesAlong(e); len(names) > 0 && typeName(typ) == "Action" {
		m.noteRejected(names[0], e.Pos())
	}
	if _, unsure := v.(*unknown); typ == errorType && !unsure && !isChoice(v) && v != (null{}) {
		m.message.recorder.Fail(m.path, wordsIn(e), func() facts.Position { return m.position(e.Pos()) })
	}
}

// wordsIn gives the names and the strings in a piece of code.
func wordsIn(code ast.Node) (words []string) {
	ast.Inspect(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			words = append(words, n.Name)
		case *ast.BasicLit:
			words = append(words, stringLiteral(n))
		}
		_, isFunction := n.(*ast.FuncLit)
		return !isFunction
	})
	return words
}

// noteStub looks at the body of a function or a case, which ends at end. One that only returns, under a TODO, is a stub.
func (m *machine) noteStub(body []ast.Stmt, start, end token.Pos) {
	if len(body) > 1 || !m.mayComplain() || len(body) == 1 && !onlyReturns(body[0]) {
		return
	}
	files := m.frame.pkg.Files
	i := slices.IndexFunc(files, func(file *ast.File) bool { return file.FileStart <= start && start < file.FileEnd })
	if i < 0 {
		return
	}
	comments := files[i].Comments
	for _, group := range comments[sort.Search(len(comments), func(i int) bool { return comments[i].Pos() >= start }):] {
		if group.Pos() >= end {
			return
		}
		if word := lexicon.Stub(group.Text()); word.Found() {
			m.refuse(group.Pos(), "it is a stub")
		}
	}
}

func onlyReturns(s ast.Stmt) bool {
	r, ok := s.(*ast.ReturnStmt)
	return ok && !slices.ContainsFunc(r.Results, func(e ast.Expr) bool { return !isNil(e) })
}

// noteAssumed takes a condition that is about to be branched on. If what the scan takes the program's state to be
// decides it, as for "s.repo == nil", a failure that follows may be the scan's own.
func (m *machine) noteAssumed(t test) {
	if m.following() && !t.onError && !t.holds.ReadsMessage() &&
		(t.holds == logic.True || !m.space.Overlap(m.path, t.holds) || m.space.Implies(m.path, t.holds)) {
		m.message.recorder.Assume(m.path)
	}
}

// troubleIn says which side of a condition is for a bad, old or redelivered message, by the words in it.
func troubleIn(init ast.Stmt, e ast.Expr) (whenTrue, whenFalse bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			whenFalse, whenTrue = troubleIn(init, e.X)
			return whenTrue, whenFalse
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND, token.LOR:
			a, notA := troubleIn(init, e.X)
			b, notB := troubleIn(init, e.Y)
			if e.Op == token.LAND {
				return a || b, notA && notB
			}
			return a && b, notA || notB
		case token.EQL, token.LSS, token.LEQ: // attempts < limit
			whenFalse, whenTrue = dispatch.TroubleIn(wordsAround(init, e))
			return whenTrue, whenFalse
		default:
		}
	}
	return dispatch.TroubleIn(wordsAround(init, e))
}

func wordsAround(init ast.Stmt, e ast.Expr) []string {
	if init == nil {
		return wordsIn(e)
	}
	return append(wordsIn(init), wordsIn(e)...)
}
