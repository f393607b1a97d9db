package eval

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// client turns the calls of a RabbitMQ client into facts.
type client struct {
	*machine
	// recorded holds the index of each fact, so that none is listed twice.
	recorded      map[factKey]int
	consumers     []*consumer
	consumerOf    map[consumerKey]*consumer
	subscriptions []subscription
	strayHandlers []strayHandler
	anonymous     map[uint64]*unknown
	lastQueue     value
	firstBound    map[facts.Name]bound
}

func newClient(m *machine) client {
	return client{machine: m, recorded: map[factKey]int{}, consumerOf: map[consumerKey]*consumer{}, anonymous: map[uint64]*unknown{}}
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
	i, known := m.client.recorded[id]
	if !known {
		i = len(*all)
		m.client.recorded[id], *all = i, append(*all, fact)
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
	// named is set where that call spells the key out. One in a loop over a table says nothing of any one key.
	named bool
}

func (cl *client) noteSubscription(b facts.Binding, key *text, c clientCall) {
	if b.Key.Template || b.Key.IsPattern() || b.Key.Text == "" {
		return
	}
	named := slices.ContainsFunc(key.sources(), func(o *origin) bool {
		at := cl.position(o.pos)
		return at.File == b.At.File && at.Compare(b.At) >= 0
	})
	if c.row.Handler != "" {
		cl.subscriptions = append(cl.subscriptions, subscription{b, cl.frame, named})
	}
	for f := cl.frame; f != nil; f = f.caller {
		if cl.inProject(f.site) && cl.passesHandler(f) && (cl.passes(f, key) || f.pkg != f.caller.pkg && !cl.inProject(f.fn.body.node.Pos())) {
			cl.subscriptions = append(cl.subscriptions, subscription{b, f, named})
		}
	}
}

func (cl *client) passesHandler(f *frame) bool {
	for i, arg := range f.args {
		if h, ok := arg.(*function); ok && cl.inProject(h.body.node.Pos()) && h.body.signature.Params().Len() > 0 {
			return true
		}
		if params := f.fn.body.signature.Params(); i < params.Len() && isInterface(params.At(i).Type()) &&
			lexicon.HandlerType.Has(typeName(params.At(i).Type())) {
			return true
		}
	}
	return false
}

// noteUndescribedClient keeps a library that no row describes from passing in
// silence. Its path, or a RoutingKey among its options, gives it away.
func (cl *client) noteUndescribedClient(t target, c *call) {
	kind := "publish"
	if lexicon.Consuming.Has(t.name) {
		kind = "consumer"
	} else if !lexicon.Publishing.Has(t.name) {
		return
	}
	takesKey := slices.ContainsFunc(c.args, func(arg value) bool {
		options, ok := cl.deref(arg).(*record)
		if ok = ok && opaque(options.typ); ok {
			_, ok = options.lookup("RoutingKey")
		}
		return ok
	})
	if takesKey || clients.LooksLikeClient(t.pkg) || cl.prog.MayWrapClient(t.pkg) {
		lost := cl.step(c.pos, t.String()+" is in "+t.pkg+", which has no source here")
		addOnce(cl.machine, &cl.result.Service.Unresolved, facts.Unresolved{Kind: kind, Part: "library", At: lost.At, Lost: lost})
	}
}

func (cl *client) finish() Result {
	cl.path, cl.space.Limit = logic.True, cl.space.Work+maxTaskSteps/stepsPerNode
	cl.relay.finishRelay()
	service := &cl.result.Service
	for _, c := range cl.consumers {
		read := func(other *consumer) bool { return other.Queue == c.Queue && other.delivery != nil }
		if c.delivery == nil && slices.ContainsFunc(cl.consumers, read) {
			continue // the same subscription, renewed after a reconnection
		}
		c.Dispatch = cl.dispatchOf(c)
		cl.finishReceiving(c)
		renews := func(other facts.Consumer) bool {
			return other.Queue == c.Queue && other.At == c.At && !isLost(other.Dispatch)
		}
		if isLost(c.Dispatch) && slices.ContainsFunc(service.Consumers, renews) {
			continue // a reconnection, which the scan has run before the handler was set
		}
		same := func(other facts.Consumer) bool {
			return other.Queue == c.Queue && reflect.DeepEqual(other.Dispatch, c.Dispatch)
		}
		if i := slices.IndexFunc(service.Consumers, same); i >= 0 {
			cl.mergeReceiving(&service.Consumers[i].Receiving, c.Receiving)
		} else {
			service.Consumers = append(service.Consumers, c.Consumer)
		}
	}
	cl.modes.finishModes()
	mergeServerNamed(service)
	for _, h := range cl.strayHandlers {
		if used := cl.effort.usage[h.body]; used == nil || !used.delivered {
			addOnce(cl.machine, &service.Unresolved, facts.Unresolved{Kind: "consumer", Part: "library", At: h.lost.At, Lost: h.lost})
		}
	}
	return cl.result
}

// isLost reports whether every message is unknown.
func isLost(d facts.Dispatch) bool {
	if len(d.Branches) == 0 {
		return d.Default.Verdict == facts.Unknown
	}
	return d.Branches[0].Verdict == facts.Unknown && d.Branches[0].When.Op == facts.OpAll && d.Branches[0].When.Of == nil
}

func (cl *client) dispatchOf(c *consumer) facts.Dispatch {
	unknown := func(at facts.Position, reason string) facts.Dispatch {
		return facts.Dispatch{Default: facts.Outcome{Verdict: facts.Unknown, At: at, Reason: reason}}
	}
	message := c.delivery
	switch {
	case message == nil && len(cl.result.Problems) > 0:
		return unknown(c.At, "the scan gave up before it found the code that reads the deliveries")
	case message == nil:
		return unknown(c.At, "no code was seen to read the deliveries")
	case message.abandoned && !message.recorder.Worked(logic.True):
		return unknown(c.At, "the handler is too large to follow")
	}
	at := c.At
	if message.receivedAt.IsValid() {
		at = cl.prog.Position(message.receivedAt)
	}
	d := message.recorder.Dispatch(at)
	d.Sends = message.recorder.Sends()
	if cl.space.Work > cl.space.Limit {
		return unknown(c.At, "the handler is too large to follow")
	}
	if message.abandoned {
		d.Doubt("the handler is too large to follow")
	}
	if message.recorder.Selects() {
		return d
	}
	if message.emptyRegistry.IsValid() && !message.recorder.Worked(logic.True) {
		return unknown(cl.prog.Position(message.emptyRegistry), "no handler was seen to be registered in this table")
	}
	if message.kept.IsValid() && !message.recorder.Worked(logic.True) {
		return unknown(at, "the message is put in a list, and the code that takes it out was not followed")
	}
	for _, s := range cl.subscriptions {
		if s.binding.Destination == c.Queue && c.frame.within(s.frame) {
			when := facts.Condition{Op: facts.OpEquals, Subject: facts.Subject{Field: facts.FieldKey}, Values: []facts.Name{s.binding.Key}}
			handled := facts.Outcome{Verdict: facts.Handled, At: s.binding.At}
			if !s.named && (message.handedOn || cl.own[cl.prog.PackageAt(message.receivedAt)]) {
				handled.At = at
			}
			d.Branches = append(d.Branches, facts.Branch{When: when, Outcome: handled})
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
