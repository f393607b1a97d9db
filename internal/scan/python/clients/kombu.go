package clients

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
)

// kombu models that library. Its exchanges and queues are descriptions, of which the broker hears only once something uses them.
type kombu struct{ *script.Program }

const (
	kombuExchange = kombuModule + ".Exchange"
	kombuQueue    = kombuModule + ".Queue"
	kombuBinding  = kombuModule + ".binding"
)

func (k *kombu) Call(c *interpret.Call) value {
	ours, name := k.From(c, kombuModule), script.Named(c)
	o, _ := c.Receiver.(*interpret.Object)
	switch {
	case name == "Consumer" && (ours || k.queuesOf(c) != nil):
		return k.consumer(c)
	case o != nil && k.Inherits(o.Class, "ConsumerMixin", "ConsumerProducerMixin") && (c.Name == "run" || c.Name == "consume"):
		return k.Send(o, "get_consumers", &interpret.Static{Type: ir.Type{Name: kombuModule + ".Consumer"}}, k.Unknown("channel", "kombu makes it"))
	case c.Name == "publish" && (ours || script.ObjectOf(k.Present(c.Named["exchange"]), kombuExchange) != nil || isProducer(c)):
		return k.publish(&interpret.Call{}, c)
	case !ours:
	case name == "Exchange":
		return k.entity(kombuExchange, c, "name", "type")
	case name == "Queue":
		return k.entity(kombuQueue, c, "name", "exchange", "routing_key")
	case name == "binding":
		return k.entity(kombuBinding, c, "exchange", "routing_key", "arguments")
	case name == "Producer":
		return k.producer(c)
	case name == "SimpleQueue":
		return k.simpleQueue(c.Arg(0, "name"))
	case name == "maybe_declare":
		return k.declare(c.At(0))
	}
	return nil
}

// isProducer goes by the receiver's name, as the mixins have one and wrappers are given one.
func isProducer(c *interpret.Call) bool {
	u, unknown := c.Receiver.(*interpret.Unknown)
	return unknown && u.Library == "" && strings.HasSuffix(u.Name, "producer") && (c.Named["routing_key"] != nil || c.OtherKeywords() != nil)
}

// entity keeps the arguments of a description as its fields. Positional names those that come by their place.
func (k *kombu) entity(kind string, c *interpret.Call, positional ...string) value {
	fields := maps.Clone(c.Named)
	o := k.Model(kind, fields, nil)
	for i, arg := range c.Args[:min(len(c.Args), len(positional))] {
		o.Fields[positional[i]] = arg
	}
	o.Members = func(string) value { return interpret.Null{} }
	o.Model = func(call *interpret.Call) value {
		switch call.Name {
		case "declare":
			return k.declare(o)
		case "bind_to":
			k.bind(k.Option(o, "name"), call.Arg(0, "exchange"), call.Arg(1, "routing_key"), call.Arg(2, "arguments"), kind == kombuExchange)
		case "publish":
			return k.publish(&interpret.Call{Named: map[string]value{"exchange": o}}, call)
		}
		return o
	}
	return o
}

var kombuQueueOptions = map[string]string{
	"expires": "x-expires", "message_ttl": "x-message-ttl", "max_length": "x-max-length", "max_priority": "x-max-priority",
}

// declare gives the name of what it declares.
func (k *kombu) declare(entity value) value {
	return k.Each(k.Present(script.Or(entity, empty)), func(entity value) value {
		o := script.ObjectOf(entity, kombuExchange, kombuQueue)
		if o == nil {
			return entity
		}
		option := func(name string, otherwise value) value { return script.Or(k.Option(o, name), otherwise) }
		d := interpret.Declaration{Name: option("name", empty), Durable: option("durable", interpret.True), AutoDelete: option("auto_delete", interpret.False)}
		switch {
		case facts.IsTrue(interpret.Flag(k.Option(o, "no_declare"))):
		case o.Type.Name == kombuExchange:
			d.At, d.Type, d.Internal, d.Arguments = o.At, option("type", direct), interpret.False, k.Option(o, "arguments")
			k.DeclareExchange(d)
		default:
			d.Name, d.At, d.Exclusive, d.Arguments = k.QueueName(d.Name), o.At, option("exclusive", interpret.False), k.queueArguments(o)
			if o.Fields["name"] = d.Name; d.Exclusive == interpret.True {
				d.AutoDelete = interpret.True
			}
			k.DeclareQueue(d)
			k.bind(d.Name, k.Option(o, "exchange"), k.Option(o, "routing_key"), k.Option(o, "binding_arguments"), false)
			k.Items(k.Option(o, "bindings"), func(b value) { k.bindWith(d.Name, b) })
			k.Items(k.Option(o, "exchange"), func(b value) { k.bindWith(d.Name, b) })
		}
		return d.Name
	})
}

// queueArguments turns kombu's seconds into milliseconds.
func (k *kombu) queueArguments(queue *interpret.Object) value {
	all := k.Merged(k.Option(queue, "queue_arguments"))
	for _, name := range slices.Sorted(maps.Keys(kombuQueueOptions)) {
		v := k.Option(queue, name)
		if seconds, known := v.(interpret.Number); known && (name == "expires" || name == "message_ttl") {
			v = seconds * 1000
		}
		if v != nil {
			all.Add(interpret.Entry{Key: interpret.Literal(kombuQueueOptions[name]), Value: v})
		}
	}
	return all
}

func (k *kombu) bindWith(queue, binding value) {
	if script.ObjectOf(binding, kombuBinding) != nil {
		k.bind(queue, k.Option(binding, "exchange"), k.Option(binding, "routing_key"), k.Option(binding, "arguments"), false)
	}
}

func (k *kombu) bind(destination, exchange, key, arguments value, toExchange bool) {
	if exchange != nil && interpret.AsList(exchange) == nil {
		k.BindQueue(interpret.Binding{Destination: destination, Exchange: k.declare(exchange), Key: key, Arguments: arguments, ToExchange: toExchange})
	}
}

func (k *kombu) producer(made *interpret.Call) value {
	defaults := &interpret.Call{Named: map[string]value{"exchange": made.Arg(1, "exchange"), "routing_key": made.Arg(2, "routing_key")}}
	k.declare(defaults.Named["exchange"])
	return k.Model(kombuModule+".Producer", nil, func(c *interpret.Call) value {
		if c.Name == "maybe_declare" {
			return k.declare(c.At(0))
		} else if c.Name != "publish" {
			return nil
		}
		return k.publish(defaults, c)
	})
}

func (k *kombu) publish(defaults, c *interpret.Call) value {
	k.Items(c.Named["declare"], func(entity value) { k.declare(entity) })
	o := script.Outgoing{
		Exchange: nameOf(k.Program, arg(k.Program, c, -1, "exchange", defaults.Named["exchange"])), Body: c.Arg(0, "body"),
		Key:     arg(k.Program, c, 1, "routing_key", script.Or(defaults.Named["routing_key"], empty)),
		Headers: arg(k.Program, c, -1, "headers", nil), Type: c.Named["type"],
	}
	mode := arg(k.Program, c, 2, "delivery_mode", interpret.Number(2))
	o.Persistent, o.Mandatory = new(script.Fixed(mode) != "1" && script.Fixed(mode) != "transient"), flag(k.Program, c, 3, "mandatory", false)
	return k.Transmit(o)
}

func (k *kombu) simpleQueue(name value) value {
	queue := k.Present(name)
	if script.ObjectOf(queue, kombuQueue) == nil {
		queue = k.entity(kombuQueue, &interpret.Call{Args: []value{name, k.entity(kombuExchange, &interpret.Call{Args: []value{name}}, "name"), name}},
			"name", "exchange", "routing_key")
	}
	return k.Model("SimpleQueue", map[string]value{"name": k.declare(queue)}, func(c *interpret.Call) value {
		switch c.Name {
		case "put":
			return k.publish(&interpret.Call{Named: map[string]value{"exchange": k.Option(queue, "exchange"), "routing_key": k.Option(queue, "routing_key")}},
				&interpret.Call{Args: c.Args[:min(1, len(c.Args))]})
		case "get", "get_nowait":
			return k.Fetch(k.Option(queue, "name"))
		}
		return interpret.Null{}
	})
}

// queuesOf gives a consumer's queues, which come first or after the channel, as it is made by the connection or on its own.
func (k *kombu) queuesOf(c *interpret.Call) value {
	for _, given := range append([]value{c.Named["queues"]}, c.Args...) {
		found := false
		k.Items(given, func(item value) { found = found || script.ObjectOf(item, kombuQueue) != nil })
		if found {
			return given
		}
	}
	return nil
}

func (k *kombu) consumer(c *interpret.Call) value {
	callbacks := k.Merged(c.Named["callbacks"])
	receiving := facts.Receiving{
		AutoAck: flag(k.Program, c, -1, "no_ack", false), Prefetch: new(c.Named["prefetch_count"] != nil || k.Graph.Calls("qos") || k.Graph.Calls("basic_qos")),
	}
	start := func(queue value) {
		k.Subscribe(k.declare(queue), receiving, func() {
			message := k.delivery()
			if whole := script.Or(c.Named["on_message"]); whole != nil || len(callbacks.Entries) == 0 {
				k.CallBack(whole, message)
				return
			}
			k.Elements(callbacks, func(_, callback value) { k.CallBack(callback, script.Body(), message) })
		})
	}
	k.Items(script.Or(k.queuesOf(c), c.Named["queues"]), start)
	return k.Model(kombuModule+".Consumer", nil, func(call *interpret.Call) value {
		switch call.Name {
		case "register_callback":
			callbacks.Add(interpret.Entry{Value: call.At(0)})
		case "add_queue":
			start(call.At(0))
		}
		return interpret.Null{}
	})
}

func (k *kombu) delivery() value {
	parts := map[string]value{
		"body": script.Body(), "payload": script.Body(), "headers": script.Headers(),
		"delivery_info": script.OpenMap(map[string]value{"routing_key": script.Key(), "exchange": script.Source()}),
		"properties":    script.OpenMap(map[string]value{"type": script.Type(), "application_headers": script.Headers()}),
	}
	return k.Parts("Message", parts, func(c *interpret.Call) value {
		switch c.Name {
		case "decode":
			return script.Body()
		case "requeue":
			return k.GiveUp(interpret.True, false)
		case "reject":
			return k.GiveUp(arg(k.Program, c, 0, "requeue", interpret.False), false)
		}
		return nil
	})
}
