package eval

import (
	"encoding/json"
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// findings is what a run has learnt so far.
type findings struct {
	result Result
	// recorded holds the index of each fact, so that none is listed twice.
	recorded      map[factKey]int
	consumers     []*consumer
	consumerOf    map[consumerKey]*consumer
	subscriptions []subscription
	strayHandlers []strayHandler
	anonymous     map[uint64]*unknown
	lastQueue     value
	// works counts the acts of work, to tell whether a call did any.
	works int
}

func newFindings() findings {
	return findings{
		result:   Result{Payloads: map[string]types.Type{}, Roles: map[*types.Const]Role{}, Entered: map[ast.Node]bool{}},
		recorded: map[factKey]int{}, consumerOf: map[consumerKey]*consumer{}, anonymous: map[uint64]*unknown{},
	}
}

// addOnce adds a fact, unless it is there already by another route.
func addOnce[T any](m *machine, all *[]T, fact T) { findOrAdd(m, all, fact, false) }

// findOrAdd is addOnce for a fact whose flags are yet to be set. Facts that are
// otherwise equal stay two if only one is apart.
func findOrAdd[T any](m *machine, all *[]T, fact T, apart bool) (listed *T, first bool) {
	key := fact
	if e, ok := any(&key).(interface{ DropTrace() }); ok {
		e.DropTrace()
	}
	data, _ := json.Marshal(key) // facts are plain data
	m.steps += len(data) / 64
	id := factKey{all, string(data), apart}
	i, known := m.recorded[id]
	if !known {
		i = len(*all)
		m.recorded[id], *all = i, append(*all, fact)
	}
	return &(*all)[i], !known
}

type factKey struct {
	list  any
	json  string
	apart bool
}

// subscription is a binding made by a call that was also given a handler.
type subscription struct {
	binding facts.Binding
	frame   *frame
}

func (m *machine) noteSubscription(b facts.Binding, key *text, c clientCall) {
	if b.Key.Template || b.Key.IsPattern() || b.Key.Text == "" {
		return
	}
	if c.row.Handler != "" {
		m.subscriptions = append(m.subscriptions, subscription{b, m.frame})
	}
	for f := m.frame; f != nil; f = f.caller {
		if m.inProject(f.site) && m.passesHandler(f) && (m.passes(f, key) || f.pkg != f.caller.pkg && !m.inProject(f.fn.body.node.Pos())) {
			m.subscriptions = append(m.subscriptions, subscription{b, f})
		}
	}
}

func (m *machine) passesHandler(f *frame) bool {
	for i, arg := range f.args {
		if h, ok := arg.(*function); ok && m.inProject(h.body.node.Pos()) && h.body.signature.Params().Len() > 0 {
			return true
		}
		if params := f.fn.body.signature.Params(); i < params.Len() && isInterface(params.At(i).Type()) && lexicon.HandlerType.Has(typeName(params.At(i).Type())) {
			return true
		}
	}
	return false
}

// noteUndescribedClient keeps a library that no row describes from passing in
// silence. Its path, or a RoutingKey among its options, gives it away.
func (m *machine) noteUndescribedClient(t target, c *call) {
	kind := "publish"
	if lexicon.Consuming.Has(t.name) {
		kind = "consumer"
	} else if !lexicon.Publishing.Has(t.name) {
		return
	}
	takesKey := slices.ContainsFunc(c.args, func(arg value) bool {
		options, ok := m.deref(arg).(*record)
		if ok = ok && opaque(options.typ); ok {
			_, ok = options.lookup("RoutingKey")
		}
		return ok
	})
	if takesKey || clients.LooksLikeClient(t.pkg) {
		lost := m.step(c.pos, t.String()+" is in "+t.pkg+", which has no source here")
		addOnce(m, &m.result.Service.Unresolved, facts.Unresolved{Kind: kind, Part: "library", At: lost.At, Lost: lost})
	}
}

func (m *machine) finish() Result {
	m.path, m.space.Limit = logic.True, m.space.Work+maxTaskSteps/stepsPerNode
	m.finishRelay()
	service := &m.result.Service
	for _, c := range m.consumers {
		read := func(other *consumer) bool { return other.Queue == c.Queue && other.delivery != nil }
		if c.delivery == nil && slices.ContainsFunc(m.consumers, read) {
			continue // the same subscription, renewed after a reconnection
		}
		c.Dispatch = m.dispatchOf(c)
		m.finishReceiving(c)
		same := func(other facts.Consumer) bool {
			return other.Queue == c.Queue && reflect.DeepEqual(other.Dispatch, c.Dispatch)
		}
		if i := slices.IndexFunc(service.Consumers, same); i >= 0 {
			m.mergeReceiving(&service.Consumers[i].Receiving, c.Receiving)
		} else {
			service.Consumers = append(service.Consumers, c.Consumer)
		}
	}
	m.finishModes()
	for _, h := range m.strayHandlers {
		if used := m.usage[h.body]; used == nil || !used.delivered {
			addOnce(m, &service.Unresolved, facts.Unresolved{Kind: "consumer", Part: "library", At: h.lost.At, Lost: h.lost})
		}
	}
	return m.result
}

func (m *machine) dispatchOf(c *consumer) facts.Dispatch {
	unknown := func(at facts.Position, reason string) facts.Dispatch {
		return facts.Dispatch{Default: facts.Outcome{Verdict: facts.Unknown, At: at, Reason: reason}}
	}
	message := c.delivery
	switch {
	case message == nil && len(m.result.Problems) > 0:
		return unknown(c.At, "the scan gave up before it found the code that reads the deliveries")
	case message == nil:
		return unknown(c.At, "no code was seen to read the deliveries")
	case message.abandoned && !message.recorder.Worked(logic.True):
		return unknown(c.At, "the handler is too large to follow")
	}
	at := c.At
	if message.receivedAt.IsValid() {
		at = m.prog.Position(message.receivedAt)
	}
	d := message.recorder.Dispatch(at)
	if m.space.Work > m.space.Limit {
		return unknown(c.At, "the handler is too large to follow")
	}
	if message.recorder.Selects() {
		return d
	}
	if message.emptyRegistry.IsValid() && !message.recorder.Worked(logic.True) {
		return unknown(m.prog.Position(message.emptyRegistry), "no handler was seen to be registered in this table")
	}
	if message.kept.IsValid() && !message.recorder.Worked(logic.True) {
		return unknown(at, "the message is put in a list, and the code that takes it out was not followed")
	}
	for _, s := range m.subscriptions {
		if s.binding.Destination == c.Queue && c.frame.within(s.frame) {
			when := facts.Condition{Op: facts.OpEquals, Subject: facts.Subject{Field: facts.FieldKey}, Values: []facts.Name{s.binding.Key}}
			d.Branches = append(d.Branches, facts.Branch{When: when, Outcome: facts.Outcome{Verdict: facts.Handled, At: s.binding.At}})
		}
	}
	return d
}

func (f *frame) within(outer *frame) bool {
	for ; f != nil; f = f.caller {
		if f == outer {
			return true
		}
	}
	return false
}
