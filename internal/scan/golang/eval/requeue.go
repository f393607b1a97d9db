package eval

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// requeue is the search for a place where a consumer puts a failed message back
// for ever. Wherever something might end that, the place is left out.
type requeue struct {
	at facts.Position
	// failures holds the errors that were tested for.
	failures []*logic.Cond
	// limits holds the tests that may count attempts or see a shutdown, on either side.
	limits []*logic.Cond
	// stops holds the cases of a select that are no failure of the message.
	stops []*logic.Cond
	// returned is where the handler last gave its library an error.
	returned token.Pos
}

// topics is what the names in a condition are about.
type topics struct{ counter, shutdown, failure bool }

func (m *machine) topicsOf(e ast.Expr) topics {
	t, cached := m.topics[e]
	if cached {
		return t
	}
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			t.counter = t.counter || lexicon.AttemptCounter.Has(n.Name) || n.Name == "Headers"
			t.shutdown = t.shutdown || lexicon.Shutdown.Has(n.Name)
			t.failure = t.failure || m.isError(n)
		case *ast.CallExpr: // ctx.Err()
			sel, ok := n.Fun.(*ast.SelectorExpr)
			t.shutdown = t.shutdown || ok && sel.Sel.Name == "Err" && typeName(m.staticType(sel.X)) == "Context"
		}
		return true
	})
	m.topics[e] = t
	return t
}

// seeksRequeue spares the book-keeping where it can lead to nothing.
func (m *machine) seeksRequeue() bool {
	return m.following() && m.message.requeue.at == (facts.Position{}) && !m.message.attempts.counted
}

// noteCondition takes a condition that has just been evaluated.
func (m *machine) noteCondition(e ast.Expr, holds *logic.Cond) {
	if !m.seeksRequeue() || m.frame.pkg.Origin == load.Model {
		return
	}
	r, about := &m.message.requeue, m.topicsOf(e)
	for _, mishap := range m.mishaps {
		r.failures = append(r.failures, mishap.any)
	}
	// After a failure, whatever is asked that is not about the error may be a limit.
	open := holds != logic.True && holds != logic.False
	if about.counter || open && (about.shutdown || m.failing.atAll > 0 && !about.failure && !holds.ReadsMessage()) {
		r.limits = append(r.limits, holds)
	}
}

// noteSelected takes a case of a select, and the condition under which it is chosen.
func (m *machine) noteSelected(comm ast.Stmt, when *logic.Cond) {
	if operand := receiveOperand(comm); m.seeksRequeue() && (comm == nil || operand != nil && m.topicsOf(operand).shutdown) {
		m.message.requeue.stops = append(m.message.requeue.stops, when)
	}
}

func (m *machine) implied(c *logic.Cond) bool { return m.space.Implies(m.path, c) }

// unlimited reports whether no count and no shutdown leads here.
func (m *machine) unlimited() bool {
	r := &m.message.requeue
	return !slices.ContainsFunc(r.stops, m.implied) &&
		!slices.ContainsFunc(r.limits, func(c *logic.Cond) bool { return !m.space.Overlap(m.path, c) || m.implied(c) })
}

// noteRequeue records a requeue of a message that has failed, or that no branch wanted.
func (m *machine) noteRequeue(pos token.Pos) {
	r := &m.message.requeue
	unwanted := m.path.ReadsMessage() && !m.message.recorder.Selective(m.path)
	if (m.failing.atAll > 0 || unwanted || slices.ContainsFunc(r.failures, m.implied)) && m.unlimited() {
		r.at = m.position(pos)
	}
}

// noteSettled looks at a call of a library's method.
func (m *machine) noteSettled(importPath, name string, receiver value, c *call) {
	if !m.seeksRequeue() {
		return
	}
	row, ok := clients.FindRequeue(importPath, name, len(c.args))
	if ok && row.When != "" {
		asked := m.flag(m.argument(clientCall{call: c, receiver: receiver}, row.When))
		ok = asked != nil && *asked
	}
	if r := &m.message.requeue; ok && row.OnError {
		r.at = m.prog.Position(r.returned)
	} else if ok {
		m.noteRequeue(c.pos)
	}
}

// noteAnswer looks at what a handler returns. It cannot wait for the library's
// model to get the result, since the exits that errors take are left out of that.
func (m *machine) noteAnswer(v value, typ types.Type, pos token.Pos) {
	if !m.seeksRequeue() || m.frame.pkg.Origin == load.Model {
		return
	}
	if n, ok := v.(number); ok && asksRequeue(n, typ) {
		m.noteRequeue(pos)
	} else if typ == errorType && v != (null{}) && !m.frame.failedAt.IsValid() && m.frame.caller.pkg.Origin == load.Model && m.unlimited() {
		m.frame.failedAt = pos
	}
}

// noteHandlerLeft keeps the outermost handler's answer: middleware may swallow an error.
func (m *machine) noteHandlerLeft(fr *frame) {
	if m.message != nil && fr.pkg.Origin != load.Model && fr.caller.pkg.Origin == load.Model {
		m.message.requeue.returned = fr.failedAt
	}
}

func asksRequeue(n number, typ types.Type) bool {
	named, ok := types.Unalias(typ).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	pkg := named.Obj().Pkg()
	c, ok := pkg.Scope().Lookup(clients.RequeueResult(pkg.Path())).(*types.Const)
	return ok && c.Type() == named && constant.Compare(c.Val(), token.EQL, constant.MakeInt64(n.n))
}
