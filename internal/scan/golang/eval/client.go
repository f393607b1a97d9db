package eval

import (
	"cmp"
	"go/token"
	"go/types"
	"hash/maphash"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
)

// clientCall is a call that a row of the client table describes.
type clientCall struct {
	*call
	row      clients.Row
	receiver value
}

func (m *machine) argument(c clientCall, arg clients.Arg) value {
	number, fields, ok := arg.Place()
	if !ok {
		return plainText(string(arg))
	}
	v := c.receiver
	if number > 0 || v == nil {
		v = c.arg(number - 1)
	}
	for _, name := range fields {
		v = m.fieldOf(v, name, c.pos)
	}
	return v
}

// fitsRow guards against a method that only shares a name and an arity with amqp091-go's.
func (m *machine) fitsRow(row clients.Row, t target, c *call) bool {
	if path, _, _ := row.Split(); path == t.pkg {
		return true
	}
	last := c.arg(len(c.args) - 1)
	if row.SetsMode() {
		return isBasic(m.typeOf(last), types.IsBoolean)
	}
	if row.Does == clients.Publish {
		return typeName(m.typeOf(last)) == "Publishing"
	}
	return last == (null{}) || typeName(m.typeOf(last)) == "Table"
}

// perform does what a row says, and gives the call's results.
func (m *machine) perform(row clients.Row, receiver value, made *call) value {
	c := clientCall{made, row, receiver}
	if m.probing {
		return null{}
	}
	switch row.Does {
	case clients.Publish:
		// An answer such as "unknown operation" is sent for what is not handled, too.
		if key, ok := m.argument(c, row.Key).(*unknown); ok && key.name == "ReplyTo" && key.carries == carriesID {
			m.do(dispatch.Call)
		} else {
			m.do(dispatch.Work)
		}
		m.publish(c)
	case clients.DeclareExchange:
		m.declareExchange(c)
	case clients.DeclareQueue:
		queue := &record{fields: []field{{"Name", m.declareQueue(c)}}, rest: m.lost(c.pos, "the broker reports it at run time", nil)}
		return tupleOf(queue, null{})
	case clients.Bind, clients.BindExchange:
		m.bind(c)
	case clients.Consume:
		if row.Key != "" {
			m.bind(c)
		}
		return m.results(c, m.consume(c))
	case clients.Confirm, clients.Limit:
		m.setMode(c)
	case clients.Get:
		return tupleOf(m.receive(m.consume(c), c.pos), boolean{m.space.Maybe()}, null{})
	}
	return &unknown{kind: result, pkg: clients.AMQP, name: "outcome", pos: c.pos}
}

func (m *machine) results(c clientCall, deliveries value) value {
	if c.row.Handler != "" {
		return &unknown{kind: result, pkg: clients.AMQP, name: "outcome", pos: c.pos}
	}
	return tupleOf(deliveries, null{})
}

// eachKey spells an exchange and a key, or each key of a list.
func (m *machine) eachKey(c clientCall, others []value, use func(key *text, others []*text)) {
	keys := []entry{{value: m.argument(c, c.row.Key)}}
	if l, ok := keys[0].value.(*list); ok && !isCharacter(element(l.typ)) {
		if keys = m.itemsOf(l, nil); l.more != nil {
			keys = append(keys, entry{value: l.more})
		}
	}
	for _, key := range keys {
		m.spellAll(append([]value{key.value}, others...), c.pos, func(names []*text) { use(names[0], names[1:]) })
	}
}

// callChain is equal for two calls that are one subscription made again.
func (m *machine) callChain(pos token.Pos) uint64 {
	var h maphash.Hash
	h.SetSeed(m.seed)
	maphash.WriteComparable(&h, pos)
	seen := map[*body]bool{}
	for f := m.frame; f != nil && f.fn != nil; f = f.caller {
		if seen[f.fn.body] { // reconnecting by recursion starts the same chain again
			h.Reset()
			maphash.WriteComparable(&h, pos)
			for b := m.frame; b != f; b = b.caller {
				maphash.WriteComparable(&h, b.fn.body)
			}
			return h.Sum64()
		}
		seen[f.fn.body] = true
		maphash.WriteComparable(&h, [2]int{int(f.site), f.turn})
	}
	return h.Sum64()
}

// queueOf gives a call's queue; the empty name means the one declared last.
func (m *machine) queueOf(c clientCall) value {
	queue := m.argument(c, c.row.Queue)
	if s, ok := literal(queue); ok && s == "" && c.row.Does != clients.BindExchange {
		return cmp.Or[value](m.lastQueue, m.lost(c.pos, "the queue's name was not seen to be set", nil))
	}
	return queue
}

func (m *machine) bind(c clientCall) {
	source := m.narrow(m.argument(c, c.row.Exchange))
	// A library, or a path that is not meant to happen, may give no exchange in order to skip the binding.
	meant := !isChoice(source) && m.failing.atAll == 0 && c.row.Does != clients.Consume
	if meant && source == value(unsetText) {
		source = m.lost(c.pos, "the exchange's name was not seen to be set", nil)
	}
	m.eachKey(c, []value{source, m.queueOf(c)}, func(key *text, names []*text) {
		exchange, queue := names[0], names[1]
		if len(exchange.parts) == 0 && (!meant || exchange.defaults != nil) {
			return
		}
		m.noteRole(key, AsKey)
		m.noteRole(exchange, AsExchange)
		m.noteRole(queue, AsOther)
		b := facts.Binding{
			Evidence: m.evidence(c.pos, key, nil, "binds it", exchange, queue), Exchange: exchange.name(), Destination: queue.name(),
			ToExchange: c.row.Does == clients.BindExchange, Key: key.name(), Constant: m.constantOf(key),
			Arguments: m.arguments(m.argument(c, c.row.Arguments), c.pos),
		}
		// A key that was set as an option long before is changed where it was set.
		if o := key.origin; o != nil && len(o.from) == 0 && o.frame != m.frame && o.frame.fn != nil && key.defaults == nil && m.inProject(o.pos) && m.fixingFrame(key, nil) == nil {
			b.At = m.prog.Position(o.pos)
		}
		m.noteUnresolved("binding", b.At, map[string]*text{"key": key, "exchange": exchange, "queue": queue})
		addOnce(m, &m.result.Service.Bindings, b)
		m.noteSubscription(b, key, c)
	})
}

// consume gives the channel of deliveries, and calls a row's handler with them.
func (m *machine) consume(c clientCall) value {
	var channels []alt
	entry := m.path
	m.spell(m.queueOf(c), c.pos, func(queue *text) {
		m.noteRole(queue, AsOther)
		id := consumerKey{m.callChain(c.pos), queue.name()}
		first := m.consumerOf[id] == nil
		if first {
			added := &consumer{site: c.pos, frame: m.frame}
			added.Consumer = facts.Consumer{Evidence: m.evidence(c.pos, queue, nil, "consumes it"), Queue: id.queue}
			added.channel = &channel{item: m.deliveryType(), consumer: added}
			m.consumerOf[id], m.consumers = added, append(m.consumers, added)
			m.noteUnresolved("consumer", added.At, map[string]*text{"queue": queue})
			if c.row.Handler != "" {
				m.subscribe(added, m.argument(c, c.row.Handler), c.pos)
			}
		}
		m.noteReceiving(m.consumerOf[id], c, first)
		channels = append(channels, alt{m.space.Within(m.path, entry), m.consumerOf[id].channel})
	})
	return m.choose(channels)
}

type consumerKey struct {
	chain uint64
	queue facts.Name
}

func (m *machine) deliveryType() types.Type {
	for _, pkg := range m.closure {
		if pkg.Path == clients.AMQP && pkg.Types.Scope().Lookup("Delivery") != nil {
			return pkg.Types.Scope().Lookup("Delivery").Type()
		}
	}
	return nil
}

// subscribe has a library call a handler with each message.
func (m *machine) subscribe(c *consumer, handler value, pos token.Pos) {
	c.channel.item = nil
	m.later(phaseDelivery, func() {
		m.deliver(c, func(o *offer) {
			m.message = o.message
			m.each(handler, func(handler value) value {
				f, ok := handler.(*function)
				if !ok {
					m.loseMessage(pos, "the handler is not a function that could be followed")
					return null{}
				}
				m.noteReceived(f.body.node.Pos())
				return m.invoke(f, &call{pos: pos, args: m.handlerArguments(f, o.message.envelope)})
			})
		})
	})
}

// handlerArguments passes the message as whatever a handler takes: a struct
// with the usual field names, or the key and the body on their own.
func (m *machine) handlerArguments(f *function, envelope *unknown) (args []value) {
	hasKey := false
	for param := range f.body.signature.Params().Variables() {
		var arg value
		switch typ := param.Type(); {
		case typeName(typ) == "Context" || dull(typ):
		case isBasic(typ, types.IsString) && !hasKey:
			arg, hasKey = m.child(envelope, "RoutingKey"), true
		case isBasic(element(typ), types.IsInteger):
			arg = m.child(envelope, "Body")
		default:
			arg = m.as(envelope, typ)
		}
		args = append(args, arg)
	}
	return args
}
