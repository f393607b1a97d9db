package eval

import (
	"cmp"
	"go/token"
	"go/types"
	"hash/maphash"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// clientCall is a call that a row of the client table describes.
type clientCall struct {
	*call
	row      rows.Row
	receiver value
	// parks is set for a publish that sets the message being consumed aside.
	parks bool
}

func (cl *client) argument(c clientCall, arg rows.Arg) value {
	number, fields, ok := arg.Place()
	if !ok {
		return plainText(string(arg))
	}
	v := c.receiver
	if number > 0 || v == nil {
		v = c.arg(number - 1)
	}
	for _, name := range fields {
		v = cl.fieldOf(v, name, c.pos)
	}
	return v
}

// fitsRow guards against a method that only shares a name and an arity with amqp091-go's.
func (cl *client) fitsRow(row rows.Row, t target, c *call) bool {
	if path, _, _ := row.Split(); path == t.pkg {
		return true
	}
	last := c.arg(len(c.args) - 1)
	if row.SetsMode() {
		return isBasic(cl.typeOf(last), types.IsBoolean)
	}
	if row.Does == rows.Publish {
		return typeName(cl.typeOf(last)) == "Publishing"
	}
	return last == (null{}) || typeName(cl.typeOf(last)) == "Table"
}

// perform does what a row says, and gives the call's results.
func (cl *client) perform(row rows.Row, receiver value, made *call) value {
	c := clientCall{call: made, row: row, receiver: receiver}
	if cl.probing {
		return null{}
	}
	switch row.Does {
	case rows.Publish:
		c.parks = cl.notePublish(c)
		cl.publish(c)
	case rows.DeclareExchange:
		cl.declareExchange(c)
	case rows.DeclareQueue:
		queue := &record{fields: []field{{"Name", cl.declareQueue(c)}}, rest: cl.lost(c.pos, "the broker reports it at run time", nil)}
		return tupleOf(queue, null{})
	case rows.Bind, rows.BindExchange:
		cl.bind(c)
	case rows.Consume:
		if row.Key != "" {
			cl.bind(c)
		}
		return cl.results(c, cl.consume(c))
	case rows.Confirm, rows.Limit:
		cl.modes.setMode(c)
	case rows.Get:
		return tupleOf(cl.receive(cl.consume(c), c.pos), boolean{cl.space.Maybe()}, null{})
	}
	return &unknown{kind: result, pkg: clients.AMQP, name: "outcome", pos: c.pos}
}

func (cl *client) results(c clientCall, deliveries value) value {
	if c.row.Handler != "" {
		return &unknown{kind: result, pkg: clients.AMQP, name: "outcome", pos: c.pos}
	}
	return tupleOf(deliveries, null{})
}

// eachKey spells an exchange and a key, or each key of a list.
func (cl *client) eachKey(c clientCall, others []value, use func(key *text, others []*text)) {
	keys := []entry{{value: cl.argument(c, c.row.Key)}}
	if l, ok := keys[0].value.(*list); ok && !isCharacter(element(l.typ)) {
		if keys = cl.itemsOf(l, nil); l.more != nil {
			keys = append(keys, entry{value: l.more})
		}
	}
	for _, key := range keys {
		cl.spellAll(append([]value{key.value}, others...), c.pos, func(names []*text) { use(names[0], names[1:]) })
	}
}

// callChain is equal for two calls that are one subscription made again.
func (cl *client) callChain(pos token.Pos) uint64 {
	var h maphash.Hash
	h.SetSeed(cl.seed)
	maphash.WriteComparable(&h, pos)
	seen := map[*body]bool{}
	for f := cl.frame; f != nil && f.fn != nil; f = f.caller {
		if seen[f.fn.body] { // reconnecting by recursion starts the same chain again
			h.Reset()
			maphash.WriteComparable(&h, pos)
			for b := cl.frame; b != f; b = b.caller {
				maphash.WriteComparable(&h, b.fn.body)
			}
			hashNames(&h, cl.frame)
			return h.Sum64()
		}
		seen[f.fn.body] = true
		maphash.WriteComparable(&h, [2]int{int(f.site), f.turn})
	}
	hashNames(&h, cl.frame)
	return h.Sum64()
}

// hashNames tells apart the goroutines that one loop starts, as the turn is over by the time that they run.
func hashNames(h *maphash.Hash, innermost *frame) {
	seen := map[string]bool{}
	for f := innermost; f != nil; f = f.caller {
		for _, arg := range f.args {
			if name, ok := literal(arg); ok && !seen[name] {
				seen[name] = true
				h.WriteString(name)
			}
		}
	}
}

// queueOf gives a call's queue; the empty name means the one declared last.
func (cl *client) queueOf(c clientCall) value {
	queue := cl.argument(c, c.row.Queue)
	if s, ok := literal(queue); ok && s == "" && c.row.Does != rows.BindExchange {
		return cmp.Or[value](cl.lastQueue, cl.lost(c.pos, "the queue's name was not seen to be set", nil))
	}
	return queue
}

func (cl *client) bind(c clientCall) {
	source := cl.narrow(cl.argument(c, c.row.Exchange))
	// A library, or a path that is not meant to happen, may give no exchange in order to skip the binding.
	meant := !isChoice(source) && cl.failing.atAll == 0 && c.row.Does != rows.Consume
	if meant && source == value(unsetText) {
		source = cl.lost(c.pos, "the exchange's name was not seen to be set", nil)
	}
	cl.eachKey(c, []value{source, cl.queueOf(c)}, func(key *text, names []*text) {
		exchange, queue := names[0], names[1]
		if len(exchange.parts) == 0 && (!meant || exchange.defaults != nil) {
			return
		}
		cl.noteRole(key, AsKey)
		cl.noteRole(exchange, AsExchange)
		cl.noteRole(queue, AsOther)
		b := facts.Binding{
			Evidence: cl.evidence(c.pos, key, nil, "binds it", exchange, queue), Exchange: exchange.name(), Destination: queue.name(),
			ToExchange: c.row.Does == rows.BindExchange, Key: key.name(), Constant: cl.constantOf(key),
			Arguments: cl.arguments(cl.argument(c, c.row.Arguments), c.pos),
		}
		// A key that was set as an option long before is changed where it was set.
		if o := key.origin; o != nil && len(o.from) == 0 && o.frame != cl.frame && o.frame.fn != nil && key.defaults == nil && cl.inProject(o.pos) &&
			cl.fixingFrame(key, nil) == nil {
			b.At = cl.prog.Position(o.pos)
		}
		cl.noteUnresolved("binding", b.At, map[string]*text{"key": key, "exchange": exchange, "queue": queue})
		addOnce(cl.machine, &cl.result.Service.Bindings, b)
		cl.noteBound(b)
		cl.noteSubscription(b, key, c)
	})
}

// consume gives the channel of deliveries, and calls a row's handler with them.
func (cl *client) consume(c clientCall) value {
	var channels []alt
	entry := cl.path
	cl.spell(cl.queueOf(c), c.pos, func(queue *text) {
		cl.noteRole(queue, AsOther)
		id := consumerKey{cl.callChain(c.pos), queue.name()}
		first := cl.consumerOf[id] == nil
		if first {
			cl.noteSubscribers()
			added := &consumer{site: c.pos, frame: cl.frame}
			added.Consumer = facts.Consumer{Evidence: cl.evidence(c.pos, queue, nil, "consumes it"), Queue: id.queue}
			added.channel = &channel{item: cl.deliveryType(), consumer: added}
			cl.consumerOf[id], cl.consumers = added, append(cl.consumers, added)
			cl.noteUnresolved("consumer", added.At, map[string]*text{"queue": queue})
			if c.row.Handler != "" {
				cl.subscribe(added, cl.argument(c, c.row.Handler), c.pos)
			}
		}
		cl.noteReceiving(cl.consumerOf[id], c, first)
		channels = append(channels, alt{cl.space.Within(cl.path, entry), cl.consumerOf[id].channel})
	})
	return cl.choose(channels)
}

type consumerKey struct {
	chain uint64
	queue facts.Name
}

func (cl *client) deliveryType() types.Type {
	for _, pkg := range cl.closure {
		if pkg.Path == clients.AMQP && pkg.Types.Scope().Lookup("Delivery") != nil {
			return pkg.Types.Scope().Lookup("Delivery").Type()
		}
	}
	return nil
}

// subscribe has a library call a handler with each message.
func (cl *client) subscribe(c *consumer, handler value, pos token.Pos) {
	c.channel.item = nil
	cl.tasks.later(phaseDelivery, func() {
		cl.deliver(c, func(o *offer) {
			cl.message = o.message
			cl.each(handler, func(handler value) value {
				f, ok := handler.(*function)
				if !ok {
					cl.loseMessage(pos, "the handler is not a function that could be followed")
					return null{}
				}
				cl.noteReceived(f.body.node.Pos())
				return cl.invoke(f, &call{pos: pos, args: cl.handlerArguments(f, o.message.envelope)})
			})
		})
	})
}

// handlerArguments passes the message as whatever a handler takes: a struct
// with the usual field names, or the key and the body on their own.
func (cl *client) handlerArguments(f *function, envelope *unknown) (args []value) {
	hasKey := false
	for param := range f.body.signature.Params().Variables() {
		var arg value
		switch typ := param.Type(); {
		case typeName(typ) == "Context" || holdsNoName(typ):
		case isBasic(typ, types.IsString) && !hasKey:
			arg, hasKey = cl.child(envelope, "RoutingKey"), true
		case isBasic(element(typ), types.IsInteger):
			arg = cl.child(envelope, "Body")
		default:
			arg = cl.as(envelope, typ)
		}
		args = append(args, arg)
	}
	return args
}
