package amqp

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// The flags of the amqp extension.
const (
	Durable = 2 << iota
	Passive
	Exclusive
	AutoDelete
	Internal
	_
	autoAck
	_
	_
	mandatory
)

var flags = map[string]int{
	"AMQP_NOPARAM": 0, "AMQP_DURABLE": Durable, "AMQP_PASSIVE": Passive, "AMQP_EXCLUSIVE": Exclusive, "AMQP_AUTODELETE": AutoDelete,
	"AMQP_INTERNAL": Internal, "AMQP_AUTOACK": autoAck, "AMQP_MANDATORY": mandatory,
}

// flag gives one bit of the flags, or nil if they are not known or say nothing.
func flag(all value, bit int) value {
	if n, known := all.(interpret.Number); known && int(n)&Passive == 0 {
		return interpret.BoolOf(int(n)&bit != 0)
	}
	return nil
}

// extensionMethod models AMQPExchange and AMQPQueue.
func (cl *Clients) extensionMethod(c *interpret.Call) value {
	class := interpret.TypeOf(c.Receiver).Name
	if class != "AMQPExchange" && class != "AMQPQueue" {
		return nil
	}
	if c.Name == ir.Constructor {
		initial := map[string]interpret.Number{"AMQPQueue": AutoDelete}[class]
		return cl.NewObject(class, map[string]value{"name": interpret.Literal(""), "flags": initial, "arguments": &interpret.List{}})
	}
	o, made := c.Receiver.(*interpret.Object)
	if !made {
		o = cl.NewObject(class, map[string]value{"name": cl.Unknown("name", "the "+class+" is made out of sight"), "arguments": &interpret.List{}})
	}
	name, set := cl.Member(o, "name"), cl.Narrow(o.Fields["flags"])
	declared := interpret.Declaration{
		At: cl.Here(), Name: name, Type: o.Fields["type"], Arguments: o.Fields["arguments"],
		Durable: flag(set, Durable), AutoDelete: flag(set, AutoDelete), Exclusive: flag(set, Exclusive), Internal: flag(set, Internal),
	}
	switch verb, field := interpret.Property(c.Name); {
	case c.Name == "getName":
		return name
	case c.Name == "setArgument":
		cl.Store(o, "arguments", cl.Merged(o.Fields["arguments"], &interpret.List{Entries: []interpret.Entry{{Key: c.At(0), Value: c.At(1)}}}))
	case verb == "set":
		cl.Store(o, field, c.At(0))
	case c.Name == "declareExchange" || c.Name == "declare" && class == "AMQPExchange":
		cl.DeclareExchange(declared)
	case c.Name == "declareQueue" || c.Name == "declare":
		declared.Name = cl.queueName(name)
		cl.Store(o, "name", declared.Name)
		declared.AtOnce = true
		cl.DeclareQueue(declared)
	case c.Name == "bind":
		cl.Bind(interpret.Binding{Exchange: c.At(0), Destination: name, Key: c.At(1), Arguments: c.At(2), ToExchange: class == "AMQPExchange"})
	case c.Name == "publish":
		key := cl.Each(c.At(1), func(key value) value {
			return cmp.Or(map[bool]value{true: interpret.Literal("")}[interpret.Absent(key)], key)
		})
		cl.Deliver(name, key, c.At(0), c.At(3), interpret.Flag(flag(cmp.Or[value](c.Arg(2, "flags"), interpret.Number(0)), mandatory)))
	case c.Name == "consume":
		receiving := facts.Receiving{AutoAck: interpret.Flag(flag(cmp.Or[value](c.Arg(1, "flags"), interpret.Number(0)), autoAck))}
		cl.consumers.Add(cl.Machine, name, &receiving, func() { cl.callBack(c.At(0), cl.Delivery(), o) })
	case c.Name == "get":
		return cl.fetch(name)
	default:
		return nil
	}
	return interpret.Null{}
}
