package eval

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// relay describes a service that reaches the broker through another process. It
// sends that process a list of keys to bind, and gets each message as a remote
// call whose request has a RoutingKey. No client call shows any of this, so the
// facts are marked as inferred.
type relay struct {
	consumer *consumer
	bindings []facts.Binding
	// publishes have no exchange yet where the request names none.
	publishes []facts.Publish
}

const relayed = "sent to another process, which is taken to pass it on to the broker"

// noteRelayHandler delivers a message to a remote method that takes a routing key.
func (m *machine) noteRelayHandler(f *function, pos token.Pos) {
	params := slices.Collect(f.body.signature.Params().Variables())
	if len(params) != 2 || !isBasic(fieldType(params[1].Type(), "RoutingKey"), types.IsString) || m.relay.consumer != nil || m.generated(f.body.node.Pos()) {
		return
	}
	c := &consumer{site: pos, frame: m.frame}
	c.channel = &channel{consumer: c}
	c.At = m.prog.Position(f.body.node.Pos())
	m.relay.consumer = c
	m.subscribe(c, f, pos)
}

// noteRelayed reads the requests that a remote call sends.
func (m *machine) noteRelayed(t target, c *call) {
	if t.name != "Invoke" || len(c.args) < 3 { // what every generated gRPC client calls
		return
	}
	request, ok := m.deref(c.args[2]).(*record)
	if !ok {
		return
	}
	exchange, named := request.lookup("Exchange")
	if !named {
		exchange = m.lost(c.pos, "the request names no exchange", nil)
	}
	for _, f := range request.fields {
		if keys, ok := m.narrow(f.value).(*list); ok && lexicon.KeyList.Has(f.name) {
			for _, key := range m.itemsOf(keys, nil) {
				m.spellAll([]value{key.value, exchange}, c.pos, func(names []*text) {
					m.noteRole(names[0], AsKey)
					e := m.evidence(c.pos, names[0], nil, "sends it in "+f.name, names[1])
					if sources := names[0].sources(); len(sources) > 0 {
						e.At = m.position(sources[0].pos)
					}
					e.Inferred = relayed
					m.relay.bindings = append(m.relay.bindings, facts.Binding{Evidence: e, Exchange: names[1].name(), Key: names[0].name()})
				})
			}
		} else if f.name == "RoutingKey" {
			m.spellAll([]value{f.value, exchange}, c.pos, func(names []*text) {
				e := m.evidence(c.pos, names[0], nil, "sends it in "+f.name)
				e.Inferred = relayed
				m.relay.publishes = append(m.relay.publishes, facts.Publish{Evidence: e, Exchange: names[1].name(), Key: names[0].name()})
			})
		}
	}
}

// finishRelay keeps the inferred facts only where both halves were seen.
func (m *machine) finishRelay() {
	r, service := m.relay, &m.result.Service
	if len(r.bindings) == 0 {
		return
	}
	queue := facts.NameOf(facts.Part{Text: "relayed", Hole: true})
	if r.consumer != nil {
		r.consumer.Queue, r.consumer.Inferred = queue, relayed
		m.consumers = append(m.consumers, r.consumer)
		for _, b := range r.bindings {
			b.Destination = queue
			addOnce(m, &service.Bindings, b)
		}
	}
	for _, p := range r.publishes {
		if p.Exchange.Unresolved() {
			p.Exchange = r.bindings[0].Exchange
		}
		if !p.Key.Unresolved() {
			addOnce(m, &service.Publishes, p)
		}
	}
}
