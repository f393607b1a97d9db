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
	// rejects is set where it is done with basic.reject.
	rejects bool
}

// requeueSearch fills in the requeue of the message that is being followed.
type requeueSearch struct {
	*machine
	topics map[ast.Expr]topics
}

// topics is what the names in a condition are about.
type topics struct{ counter, shutdown, failure bool }

func (rs *requeueSearch) topicsOf(e ast.Expr) topics {
	t, cached := rs.topics[e]
	if cached {
		return t
	}
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			t.counter = t.counter || lexicon.AttemptCounter.Has(n.Name) || n.Name == "Headers"
			t.shutdown = t.shutdown || lexicon.Shutdown.Has(n.Name)
			t.failure = t.failure || rs.isError(n)
		case *ast.CallExpr: // ctx.Err()
			sel, ok := n.Fun.(*ast.SelectorExpr)
			t.shutdown = t.shutdown || ok && sel.Sel.Name == "Err" && typeName(rs.staticType(sel.X)) == "Context"
		}
		return true
	})
	rs.topics[e] = t
	return t
}

// seeksRequeue spares the book-keeping where it can lead to nothing.
func (rs *requeueSearch) seeksRequeue() bool {
	return rs.following() && rs.message.requeue.at == (facts.Position{}) && !rs.message.attempts.counted
}

// noteCondition takes a condition that has just been evaluated.
func (rs *requeueSearch) noteCondition(e ast.Expr, holds *logic.Cond) {
	if !rs.seeksRequeue() || rs.frame.pkg.Origin == load.Model {
		return
	}
	r, about := &rs.message.requeue, rs.topicsOf(e)
	for _, errorTest := range rs.errorTests {
		r.failures = append(r.failures, errorTest.any)
	}
	// After a failure, whatever is asked that is not about the error may be a limit.
	open := holds != logic.True && holds != logic.False
	if about.counter || open && (about.shutdown || rs.failing.atAll > 0 && !about.failure && !holds.ReadsMessage()) {
		r.limits = append(r.limits, holds)
	}
}

// noteSelected takes a case of a select, and the condition under which it is chosen.
func (rs *requeueSearch) noteSelected(comm ast.Stmt, when *logic.Cond) {
	if operand := receiveOperand(comm); rs.seeksRequeue() && (comm == nil || operand != nil && rs.topicsOf(operand).shutdown) {
		rs.message.requeue.stops = append(rs.message.requeue.stops, when)
	}
}

func (rs *requeueSearch) implied(c *logic.Cond) bool { return rs.space.Implies(rs.path, c) }

// unlimited reports whether no count and no shutdown leads here.
func (rs *requeueSearch) unlimited() bool {
	r := &rs.message.requeue
	return !slices.ContainsFunc(r.stops, rs.implied) &&
		!slices.ContainsFunc(r.limits, func(c *logic.Cond) bool { return !rs.space.Overlap(rs.path, c) || rs.implied(c) })
}

// noteRequeue records a requeue of a message that has failed, or that no branch wanted.
func (rs *requeueSearch) noteRequeue(pos token.Pos) {
	r := &rs.message.requeue
	unwanted := rs.path.ReadsMessage() && !rs.message.recorder.Selective(rs.path)
	if (rs.failing.atAll > 0 || unwanted || slices.ContainsFunc(r.failures, rs.implied)) && rs.unlimited() {
		r.at = rs.position(pos)
	}
}

// noteSettled looks at a call of a library's method.
func (rs *requeueSearch) noteSettled(importPath, name string, receiver value, c *call) {
	if !rs.seeksRequeue() {
		return
	}
	row, ok := clients.FindRequeue(importPath, name, len(c.args))
	if ok && row.When != "" {
		asked := rs.flag(rs.client.argument(clientCall{call: c, receiver: receiver}, row.When))
		ok = asked != nil && *asked
	}
	if ok {
		rs.message.requeue.rejects = name == "Reject"
	}
	if r := &rs.message.requeue; ok && row.OnError {
		r.at = rs.prog.Position(r.returned)
	} else if ok {
		rs.noteRequeue(c.pos)
	}
}

// noteAnswer looks at what a handler returns. It cannot wait for the library's
// model to get the result, since the exits that errors take are left out of that.
func (rs *requeueSearch) noteAnswer(v value, typ types.Type, pos token.Pos) {
	if !rs.seeksRequeue() || rs.frame.pkg.Origin == load.Model {
		return
	}
	if n, ok := v.(number); ok && asksRequeue(n, typ) {
		rs.noteRequeue(pos)
	} else if typ == errorType && v != (null{}) && !rs.frame.failedAt.IsValid() && rs.frame.caller.pkg.Origin == load.Model && rs.unlimited() {
		rs.frame.failedAt = pos
	}
}

// noteHandlerLeft keeps the outermost handler's answer: middleware may swallow an error.
func (rs *requeueSearch) noteHandlerLeft(fr *frame) {
	if rs.message != nil && fr.pkg.Origin != load.Model && fr.caller.pkg.Origin == load.Model {
		rs.message.requeue.returned = fr.failedAt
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
