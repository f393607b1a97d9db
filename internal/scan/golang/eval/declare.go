package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

func (cl *client) declareExchange(c clientCall) {
	cl.spellAll([]value{cl.argument(c, c.row.Exchange), cl.argument(c, c.row.Type)}, c.pos, func(names []*text) {
		kind, _ := literal(names[1])
		if len(names[0].parts) == 0 {
			return
		}
		cl.noteRole(names[0], AsExchange)
		declared := facts.Exchange{
			Evidence: cl.evidence(c.pos, names[0], nil, "declares the exchange"), Name: names[0].name(), Type: kind,
			Arguments: cl.arguments(cl.argument(c, c.row.Arguments), c.pos),
		}
		e, first := findOrAdd(cl.machine, &cl.result.Service.Exchanges, declared, passive(c))
		agree(&e.Durable, cl.flag(cl.argument(c, c.row.Durable)), first)
		agree(&e.AutoDelete, cl.flag(cl.argument(c, c.row.AutoDelete)), first)
		agree(&e.Internal, cl.flag(cl.argument(c, c.row.Internal)), first)
		e.AllArguments = (first || e.AllArguments) && !passive(c) && cl.allArguments(cl.argument(c, c.row.Arguments))
	})
}

func (cl *client) declareQueue(c clientCall) value {
	name := cl.each(cl.argument(c, c.row.Queue), func(name value) value {
		if s, ok := literal(name); ok && s == "" && (!isUnset(name) || !isChoice(cl.argument(c, c.row.Queue))) {
			return cl.serverNamedQueue(c.pos)
		}
		return name
	})
	cl.lastQueue = name
	cl.noteRandomPart(name, c)
	cl.spell(name, c.pos, func(t *text) {
		if cl.noteRole(t, AsOther); cl.fallsBack(t.name()) {
			return
		}
		declared := facts.Queue{
			Evidence: cl.evidence(c.pos, t, nil, "declares the queue"), Name: t.name(),
			Arguments: cl.arguments(cl.argument(c, c.row.Arguments), c.pos),
		}
		early := cl.boundEarly(declared.Name)
		q, first := findOrAdd(cl.machine, &cl.result.Service.Queues, declared, passive(c))
		if first && !passive(c) {
			q.BoundBefore = early
		}
		agree(&q.Durable, cl.flag(cl.argument(c, c.row.Durable)), first)
		agree(&q.AutoDelete, cl.flag(cl.argument(c, c.row.AutoDelete)), first)
		agree(&q.Exclusive, cl.flag(cl.argument(c, c.row.Exclusive)), first)
		q.AllArguments = (first || q.AllArguments) && !passive(c) && cl.allArguments(cl.argument(c, c.row.Arguments))
	})
	return name
}

// fallsBack reports whether a queue is declared again, in another way, only because the first way failed.
func (cl *client) fallsBack(queue facts.Name) bool {
	return cl.failing.atAll > 0 && slices.ContainsFunc(cl.result.Service.Queues, func(q facts.Queue) bool { return q.Name == queue && q.Durable != nil })
}

// passive reports whether a declaration says nothing of what it declares. It is a
// fact of its own, so that it takes nothing from a full one at the same place.
func passive(c clientCall) bool { return c.row.Durable == "" }

func isChoice(v value) bool {
	_, ok := v.(*choice)
	return ok
}

// serverNamedQueue gives a queue of its own to each chain of calls. mergeServerNamed later makes one of those that are alike.
func (cl *client) serverNamedQueue(pos token.Pos) *unknown {
	id := cl.callChain(pos)
	if cl.anonymous[id] == nil {
		cl.anonymous[id] = &unknown{kind: serverNamed, name: serverName(len(cl.anonymous)).Parts()[0].Text, pos: pos, typ: types.Typ[types.String]}
	}
	return cl.anonymous[id]
}

// noteRandomPart makes a queue of its own of a temporary one whose name is new each time, as in "events-" + uuid.NewString().
// It names the part itself, so that the binding and the consumer that follow agree.
func (cl *client) noteRandomPart(name value, c clientCall) {
	if facts.IsFalse(cl.flag(cl.argument(c, c.row.Exclusive))) && facts.IsFalse(cl.flag(cl.argument(c, c.row.AutoDelete))) || passive(c) {
		return
	}
	cl.walk(name, 0, func(v value) bool {
		if u, ok := v.(*unknown); ok && u.kind != serverNamed && u.carries == 0 && lexicon.RandomPackage.Has(u.pkg) {
			u.kind, u.alias = serverNamed, cl.serverNamedQueue(c.pos).name
		}
		return true
	})
}

// bound is where a queue was first bound, and in which run of which task.
type bound struct {
	at   facts.Position
	task int
}

func (cl *client) noteBound(b facts.Binding) {
	if _, known := cl.firstBound[b.Destination]; !known && !b.ToExchange {
		if cl.firstBound == nil {
			cl.firstBound = map[facts.Name]bound{}
		}
		cl.firstBound[b.Destination] = bound{b.At, cl.tasks.taskSince}
	}
}

// boundEarly gives the place where the running task has bound a queue that nothing has declared yet, if it has.
func (cl *client) boundEarly(queue facts.Name) (at facts.Position) {
	if first := cl.firstBound[queue]; first.task == cl.tasks.taskSince && cl.failing.atAll == 0 &&
		!slices.ContainsFunc(cl.result.Service.Queues, func(q facts.Queue) bool { return q.Name == queue }) {
		return first.at
	}
	return at
}

// takesHandler reports whether a function has a parameter that may be one.
func takesHandler(signature *types.Signature) bool {
	return slices.ContainsFunc(slices.Collect(signature.Params().Variables()), func(param *types.Var) bool {
		_, isFunction := underlying(param.Type()).(*types.Signature)
		return isFunction
	})
}

// noteSubscribers takes the functions that are on the way to a new consumer, and that are given its handler.
func (cl *client) noteSubscribers() {
	for f := cl.frame; f != nil; f = f.caller {
		if f.fn != nil && f.fn.body != nil {
			if declaration, ok := f.fn.body.node.(*ast.FuncDecl); ok && takesHandler(f.fn.body.signature) {
				cl.result.Subscribers[f.site] = declaration
			}
		}
	}
}
