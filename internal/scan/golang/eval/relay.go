package eval

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// relay describes a service that reaches the broker through another process. It
// sends that process a list of keys to bind, and gets each message as a remote
// call whose request has a RoutingKey. No client call shows any of this, so the
// facts are marked as inferred.
type relay struct {
	*machine
	consumer *consumer
	bindings []facts.Binding
	// publishes have no exchange yet where the request names none.
	publishes []facts.Publish
}

const relayed = "sent to another process, which is taken to pass it on to the broker"

// noteRelayHandler delivers a message to a remote method that takes a routing key.
func (rel *relay) noteRelayHandler(f *function, pos token.Pos) {
	params := slices.Collect(f.body.signature.Params().Variables())
	if len(params) != 2 || !isBasic(fieldType(params[1].Type(), "RoutingKey"), types.IsString) || rel.consumer != nil || rel.generated(f.body.node.Pos()) {
		return
	}
	c := &consumer{site: pos, frame: rel.frame}
	c.channel = &channel{consumer: c}
	c.At = rel.prog.Position(f.body.node.Pos())
	rel.consumer = c
	rel.client.subscribe(c, f, pos)
}

// noteRelayed reads the requests that a remote call sends.
func (rel *relay) noteRelayed(t target, c *call) {
	if t.name != "Invoke" || len(c.args) < 3 { // what every generated gRPC client calls
		return
	}
	request, ok := rel.deref(c.args[2]).(*record)
	if !ok {
		return
	}
	exchange, named := request.lookup("Exchange")
	if !named {
		exchange = rel.lost(c.pos, "the request names no exchange", nil)
	}
	for _, f := range request.fields {
		if keys, ok := rel.narrow(f.value).(*list); ok && lexicon.KeyList.Has(f.name) {
			for _, key := range rel.itemsOf(keys, nil) {
				rel.spellAll([]value{key.value, exchange}, c.pos, func(names []*text) {
					rel.noteRole(names[0], AsKey)
					e := rel.evidence(c.pos, names[0], nil, "sends it in "+f.name, names[1])
					if sources := names[0].sources(); len(sources) > 0 {
						e.At = rel.position(sources[0].pos)
					}
					e.Inferred = relayed
					rel.bindings = append(rel.bindings, facts.Binding{Evidence: e, Exchange: names[1].name(), Key: names[0].name()})
				})
			}
		} else if f.name == "RoutingKey" {
			rel.spellAll([]value{f.value, exchange}, c.pos, func(names []*text) {
				e, from := rel.publishEvidence(c.pos, names[0], nil, "sends it in "+f.name)
				e.Inferred = relayed
				p := facts.Publish{Evidence: e, From: from, Exchange: names[1].name(), Key: names[0].name(), Payloads: rel.client.payloadsOf(request)}
				p.Identify()
				rel.noteSends(dispatch.SendsOf(p))
				rel.publishes = append(rel.publishes, p)
			})
		}
	}
}

// finishRelay keeps the inferred facts only where both halves were seen.
func (rel *relay) finishRelay() {
	service := &rel.result.Service
	if len(rel.bindings) == 0 {
		return
	}
	queue := facts.RelayedQueue
	if given := rel.settings.given[facts.Relayed]; len(given) > 0 {
		queue = facts.Literal(given[0])
	}
	if rel.consumer != nil {
		rel.consumer.Queue, rel.consumer.Inferred = queue, relayed
		rel.client.consumers = append(rel.client.consumers, rel.consumer)
		for _, b := range rel.bindings {
			b.Destination = queue
			addOnce(rel.machine, &service.Bindings, b)
		}
	}
	for _, p := range rel.publishes {
		if p.Exchange.Unresolved() {
			p.Exchange = rel.bindings[0].Exchange
		}
		if !p.Key.Unresolved() {
			addOnce(rel.machine, &service.Publishes, p)
		}
	}
}
