package clients

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// pika models that library. Its methods are known by their names, so a channel need not be followed from its connection.
type pika struct{ *script.Program }

const propertiesType = "BasicProperties"

func (p pika) Define(holder, name string) value { return constant(holder, name) }

func (p pika) Call(c *interpret.Call) value {
	if c.Receiver == nil {
		return nil
	} else if script.Named(c) == propertiesType {
		fields := map[string]value{}
		for _, name := range []string{"headers", "type", "delivery_mode"} {
			fields[name] = arg(p.Program, c, -1, name, interpret.Null{})
		}
		return p.NewObject(propertiesType, fields)
	}
	result := p.channelMethod(c)
	// A connection that does not block takes a function for each result.
	for _, name := range []string{"callback", "on_open_callback"} {
		if then := c.Named[name]; then != nil && (result != nil || p.From(c, pikaModule)) && c.Name != "basic_consume" {
			opened := p.Unknown("channel", "pika makes it")
			opened.Library, opened.Injected = pikaModule, true
			if result = script.Or(result, opened); c.Name == ir.Constructor {
				p.Later(then, "open")
			} else {
				p.Attempt(func() { p.Apply(then, result) })
			}
		}
	}
	return result
}

func (p pika) channelMethod(c *interpret.Call) value {
	given := func(place int, name string, otherwise value) value { return arg(p.Program, c, place, name, otherwise) }
	no := interpret.False
	switch c.Name {
	case "basic_publish":
		p.publish(c)
	case "exchange_declare":
		d := interpret.Declaration{Name: given(0, "exchange", empty), Arguments: unseen()}
		if !isPassive(p.Program, c, 2) {
			d.Type, d.Durable, d.Arguments = script.Or(c.Named["type"], given(1, "exchange_type", direct)), given(3, "durable", no), given(6, "arguments", nil)
			d.AutoDelete, d.Internal = given(4, "auto_delete", no), given(5, "internal", no)
		}
		p.Exchange(d)
	case "queue_declare":
		name := given(0, "queue", empty)
		if !isPassive(p.Program, c, 1) {
			name = p.Queue(interpret.Declaration{
				Name: name, Durable: given(2, "durable", no), Exclusive: given(3, "exclusive", no), AutoDelete: given(4, "auto_delete", no),
				Arguments: given(5, "arguments", nil),
			})
		}
		return p.NewObject("Frame", map[string]value{"method": p.NewObject("DeclareOk", map[string]value{"queue": name})})
	case "queue_bind": // with no key, the queue's name is the key
		queue := given(0, "queue", empty)
		p.BindQueue(interpret.Binding{
			Destination: queue, Exchange: given(1, "exchange", empty), Key: given(2, "routing_key", queue), Arguments: given(3, "arguments", nil),
		})
	case "exchange_bind":
		p.BindQueue(interpret.Binding{
			Destination: given(0, "destination", empty), Exchange: given(1, "source", empty), Key: given(2, "routing_key", empty),
			Arguments:  given(3, "arguments", nil),
			ToExchange: true,
		})
	case "basic_consume":
		return p.consume(c)
	case "consume":
		return p.generator(c)
	case "basic_get":
		return p.Fetch(given(0, "queue", empty))
	case "basic_nack":
		p.GiveUp(given(2, "requeue", interpret.True), true)
	case "basic_reject":
		p.GiveUp(given(1, "requeue", interpret.True), false)
	default:
		return nil
	}
	return p.Unknown("frame", "the broker gives it")
}

func (p pika) publish(c *interpret.Call) {
	p.Each(arg(p.Program, c, 3, "properties", interpret.Null{}), func(properties value) value {
		o := script.Outgoing{
			Exchange: arg(p.Program, c, 0, "exchange", empty), Key: arg(p.Program, c, 1, "routing_key", empty), Body: script.Or(c.Arg(2, "body"), c.At(0)),
			Headers: p.Option(properties, "headers"), Type: p.Option(properties, "type"),
		}
		o.Persistent, o.Mandatory = script.Persistent(p.Option(properties, "delivery_mode")), flag(p.Program, c, 4, "mandatory", false)
		o.Confirmed = new(p.Graph.Calls("confirm_delivery") || p.Graph.Calls("tx_select"))
		return p.Transmit(o)
	})
}

func (p pika) receiving(c *interpret.Call, autoAck int) facts.Receiving {
	r := facts.Receiving{AutoAck: flag(p.Program, c, autoAck, "auto_ack", false), Prefetch: new(p.Graph.Calls("basic_qos"))}
	if older := c.Named["no_ack"]; older != nil {
		r.AutoAck = interpret.Flag(older)
	}
	return r
}

func (p pika) consume(c *interpret.Call) value {
	queue, callback := c.Arg(0, "queue"), script.Or(c.Arg(1, "on_message_callback"), c.Named["consumer_callback"], c.Named["callback"])
	if script.IsFunction(c.At(0)) { // before 1.0 the callback came first
		queue, callback = c.Arg(1, "queue"), c.At(0)
	}
	return p.Subscribe(queue, p.receiving(c, 2), func() { p.CallBack(callback, append([]value{c.Receiver}, p.delivery()...)...) })
}

// generator is the blocking channel's loop over messages. It gives nil for another library's method of that name.
func (p pika) generator(c *interpret.Call) value {
	if u, unknown := c.Receiver.(*interpret.Unknown); !p.From(c, pikaModule) && (!unknown || u.Library != "" || !lexicon.ChannelName.Has(u.Name)) {
		return nil
	}
	messages := p.NewObject("generator", nil)
	messages.Stream = func(body func(value)) {
		p.Subscribe(c.Arg(0, "queue"), p.receiving(c, 1), func() { body(interpret.ListOf(p.delivery()...)) })
	}
	return messages
}

// delivery gives the method, the properties and the body of the message being consumed.
func (p pika) delivery() []value {
	return []value{
		p.Parts("Deliver", map[string]value{"routing_key": script.Key(), "exchange": script.Source()}, nil),
		p.Parts(propertiesType, map[string]value{"headers": script.Headers(), "type": script.Type()}, nil),
		script.Body(),
	}
}
