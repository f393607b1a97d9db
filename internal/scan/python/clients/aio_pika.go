package clients

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
)

// aioPika models aio-pika, whose exchanges and queues are objects that hold their names.
type aioPika struct {
	*script.Program
	// confirms is what the latest channel was asked for, and nil for the default.
	confirms value
}

const (
	aioExchange = aioPikaModule + ".Exchange"
	aioQueue    = aioPikaModule + ".Queue"
	aioMessage  = aioPikaModule + ".Message"
)

func (a *aioPika) Call(c *interpret.Call) value {
	given := func(place int, name string, otherwise value) value { return arg(a.Program, c, place, name, otherwise) }
	no := interpret.False
	switch ours := a.From(c, aioPikaModule); {
	case c.Receiver == nil:
	case c.Name == ir.Constructor && ours && c.Class() == "Message":
		return a.NewObject(aioMessage, map[string]value{
			"body": given(0, "body", nil), "headers": given(-1, "headers", interpret.Null{}), "type": given(-1, "type", interpret.Null{}),
			"delivery_mode": given(-1, "delivery_mode", interpret.Null{}),
		})
	case c.Name == "channel" && ours:
		a.confirms = c.Arg(1, "publisher_confirms")
	case c.Name == "declare_exchange":
		d := interpret.Declaration{Name: given(0, "name", empty), Arguments: unseen()}
		if !isPassive(a.Program, c, -1) {
			d.Type, d.Durable, d.AutoDelete = given(1, "type", direct), given(2, "durable", no), given(-1, "auto_delete", no)
			d.Internal, d.Arguments = given(-1, "internal", no), given(-1, "arguments", nil)
		}
		a.Exchange(d)
		return a.named(aioExchange, d.Name)
	case c.Name == "declare_queue" && !isPassive(a.Program, c, -1):
		return a.named(aioQueue, a.Queue(interpret.Declaration{
			Name: given(0, "name", empty), Durable: given(-1, "durable", no), Exclusive: given(-1, "exclusive", no), AutoDelete: given(-1, "auto_delete", no),
			Arguments: given(-1, "arguments", nil),
		}))
	case c.Name == "declare_queue", c.Name == "get_queue" && (ours || a.LibraryOf(c.Receiver) == "") && len(c.Args)+len(c.Named) > 0:
		return a.named(aioQueue, given(0, "name", empty))
	case c.Name == "get_exchange" && (ours || a.LibraryOf(c.Receiver) == ""):
		return a.named(aioExchange, given(0, "name", empty))
	default:
		return a.unnamedMethod(c, ours)
	}
	return nil
}

// unnamedMethod is for an exchange or a queue that was made out of sight, or for the default exchange.
func (a *aioPika) unnamedMethod(c *interpret.Call, ours bool) value {
	u, unknown := c.Receiver.(*interpret.Unknown)
	switch {
	case !unknown:
	case c.Name == "publish" && (ours || script.ObjectOf(a.Present(c.Arg(0, "message")), aioMessage) != nil):
		if u.Name == "default_exchange" {
			return a.method(aioExchange, empty, c)
		}
		return a.method(aioExchange, u, c)
	case ours && (c.Name == "consume" || c.Name == "iterator" || c.Name == "bind"):
		return a.method(aioQueue, u, c)
	}
	return nil
}

func (a *aioPika) named(kind string, name value) value {
	return a.Each(name, func(name value) value {
		o := a.Model(kind, map[string]value{"name": name}, func(c *interpret.Call) value { return a.method(kind, name, c) })
		if kind == aioQueue {
			o.Stream = func(body func(value)) { a.subscribe(name, &interpret.Call{}, body) }
		}
		return o
	})
}

func (a *aioPika) method(kind string, name value, c *interpret.Call) value {
	given := func(place int, name string, otherwise value) value { return arg(a.Program, c, place, name, otherwise) }
	switch c.Name {
	case "publish":
		return a.Each(given(0, "message", interpret.Null{}), func(message value) value {
			o := script.Outgoing{Exchange: name, Key: given(1, "routing_key", empty), Body: message, Unseen: true}
			if script.ObjectOf(message, aioMessage, "IncomingMessage") != nil {
				o.Body, o.Headers, o.Type, o.Unseen = a.Option(message, "body"), a.Option(message, "headers"), a.Option(message, "type"), false
				o.Persistent = script.Persistent(a.Option(message, "delivery_mode"))
			}
			o.Mandatory, o.Confirmed = flag(a.Program, c, -1, "mandatory", true), interpret.Flag(script.Or(a.confirms, interpret.True))
			return a.Transmit(o)
		})
	case "bind": // with no key, a queue's name is the key
		key := given(1, "routing_key", map[string]value{aioQueue: name, aioExchange: empty}[kind])
		return a.BindQueue(interpret.Binding{
			Destination: name, Exchange: nameOf(a.Program, c.Arg(0, "exchange")), Key: key, Arguments: given(-1, "arguments", nil),
			ToExchange: kind == aioExchange,
		})
	case "consume":
		return a.subscribe(name, c, func(message value) { a.CallBack(c.Arg(0, "callback"), message) })
	case "iterator":
		messages := a.NewObject("iterator", nil)
		messages.Stream = func(body func(value)) { a.subscribe(name, c, body) }
		return messages
	case "get":
		return a.Fetch(name)
	}
	return nil
}

func (a *aioPika) subscribe(queue value, c *interpret.Call, receive func(message value)) value {
	receiving := facts.Receiving{AutoAck: flag(a.Program, c, 1, "no_ack", false), Prefetch: new(a.Graph.Calls("set_qos"))}
	return a.Subscribe(queue, receiving, func() { receive(incoming(a.Program)) })
}

// incoming gives the message being consumed.
func incoming(p *script.Program) *interpret.Object {
	parts := map[string]value{
		"body": script.Body(), "routing_key": script.Key(), "exchange": script.Source(), "headers": script.Headers(), "type": script.Type(),
	}
	return p.Parts("IncomingMessage", parts, func(c *interpret.Call) value {
		switch c.Name {
		case "process": // it rejects the message if its block raises
			p.NoteRequeue(arg(p, c, 0, "requeue", interpret.False), false)
			return c.Receiver
		case "nack":
			return p.GiveUp(arg(p, c, 1, "requeue", interpret.True), true)
		case "reject":
			return p.GiveUp(arg(p, c, 0, "requeue", interpret.False), false)
		case "decode":
			return script.Body()
		}
		return nil
	})
}
