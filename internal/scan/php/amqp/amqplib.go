// Package amqp models PHP's own clients: php-amqplib and the amqp extension.
//
// php-amqplib's methods are known by their names, which nothing else has, so a channel
// need not be followed from its connection. The extension's objects hold their names.
package amqp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

type value = interpret.Value

// Sinks holds the calls and classes that matter, whatever a file imports.
var Sinks = []string{
	"basic_publish", "batch_basic_publish", "basic_consume", "basic_get", "queue_declare", "queue_bind", "exchange_declare", "exchange_bind",
	"AMQPExchange", "AMQPQueue", "declareQueue", "declareExchange",
}

// Clients answers the calls of both libraries, for one pass over one application.
type Clients struct {
	*interpret.Machine
	consumers interpret.Subscriptions
}

// Finish follows the consumers that the application has started.
func (cl *Clients) Finish() { cl.consumers.Run() }

// Call gives nil for a call of neither library.
func (cl *Clients) Call(c *interpret.Call) value {
	if c.Receiver == nil {
		return nil
	}
	return cmp.Or(cl.channelMethod(c), cl.messageMethod(c), cl.extensionMethod(c))
}

func text(v value) string {
	fixed, _ := interpret.Fixed(v)
	return fixed
}

func (cl *Clients) channelMethod(c *interpret.Call) value {
	arg := func(place int, name string, otherwise value) value { return cmp.Or(c.Arg(place, name), otherwise) }
	empty, no := interpret.Literal(""), interpret.False
	switch c.Name {
	case "basic_publish", "batch_basic_publish":
		cl.send(c.Arg(0, "msg"), arg(1, "exchange", empty), arg(2, "routing_key", empty), interpret.Flag(arg(3, "mandatory", no)))
	case "exchange_declare":
		d := interpret.Declaration{At: cl.Here(), Name: c.Arg(0, "exchange")}
		if arg(2, "passive", no) == no {
			d.Type, d.Durable, d.AutoDelete, d.Internal = c.Arg(1, "type"), arg(3, "durable", no), arg(4, "auto_delete", interpret.True), arg(5, "internal", no)
			d.Arguments = c.Arg(7, "arguments")
		}
		cl.DeclareExchange(d)
	case "queue_declare":
		d := interpret.Declaration{At: cl.Here(), Name: cl.queueName(arg(0, "queue", empty))}
		if arg(1, "passive", no) == no {
			d.Durable, d.Exclusive, d.AutoDelete = arg(2, "durable", no), arg(3, "exclusive", no), arg(4, "auto_delete", interpret.True)
			d.Arguments = c.Arg(6, "arguments")
		}
		d.AtOnce = true
		cl.DeclareQueue(d)
		return interpret.ListOf(d.Name, cl.Unknown("messages", "the broker reports it"), cl.Unknown("consumers", "the broker reports it"))
	case "queue_bind":
		cl.Bind(interpret.Binding{Destination: c.Arg(0, "queue"), Exchange: c.Arg(1, "exchange"), Key: c.Arg(2, "routing_key"),
			Arguments: c.Arg(4, "arguments")})
	case "exchange_bind":
		cl.Bind(interpret.Binding{
			Destination: c.Arg(0, "destination"), Exchange: c.Arg(1, "source"), Key: c.Arg(2, "routing_key"), Arguments: c.Arg(4, "arguments"),
			ToExchange: true,
		})
	case "basic_consume":
		receiving := facts.Receiving{AutoAck: interpret.Flag(arg(3, "no_ack", no)), Prefetch: new(cl.Graph.Calls("basic_qos"))}
		cl.consumers.Add(cl.Machine, c.Arg(0, "queue"), &receiving, func() { cl.callBack(c.Arg(6, "callback"), cl.Delivery()) })
	case "basic_get":
		return cl.fetch(c.Arg(0, "queue"))
	default:
		return nil
	}
	return interpret.Null{}
}

func (cl *Clients) queueName(given value) value {
	if name, fixed := interpret.Fixed(given); fixed && name == "" || interpret.Absent(given) {
		return cl.ServerNamed(ir.ShortName(cl.Callers()[0].Class.Name))
	}
	return given
}

func (cl *Clients) callBack(callback value, args ...value) {
	if _, unknown := callback.(*interpret.Unknown); unknown || interpret.Absent(callback) {
		cl.Lose("the consumer's callback could not be followed")
	} else {
		cl.Apply(callback, args...)
	}
}

func (cl *Clients) fetch(queue value) value {
	cl.consumers.Add(cl.Machine, queue, &facts.Receiving{}, func() { cl.Lose("it fetches single messages, which are not followed") })
	return cl.Unknown("message", "it comes from the broker")
}

// send publishes an AMQPMessage. Mandatory is nil where it is not known.
func (cl *Clients) send(message, exchange, key value, mandatory *bool) {
	cl.Each(message, func(message value) value {
		if o, ok := message.(*interpret.Object); ok && o.Type.Short() == messageType {
			cl.Deliver(exchange, key, o.Fields["body"], o.Fields["properties"], mandatory)
		} else {
			cl.Deliver(exchange, key, message, &interpret.List{Open: true}, mandatory)
		}
		return nil
	})
}

// Deliver publishes a body with the properties that both libraries take as an array.
func (cl *Clients) Deliver(exchange, key, body, properties value, mandatory *bool) {
	given := interpret.AsList(cl.Narrow(properties))
	sent := interpret.Message{Exchange: exchange, Key: key, Body: body, Fixer: body, Sending: facts.Sending{Mandatory: mandatory}}
	sent.Headers = cl.Merged(given.Entry("application_headers").Value, given.Entry("headers").Value)
	sent.AllHeaders = (interpret.Absent(properties) || given != nil && !given.Open) && !cl.Graph.Calls("set")
	if kind := given.Entry("type").Value; kind != nil {
		sent.Headers = cl.Merged(sent.Headers, &interpret.List{Entries: []interpret.Entry{{Key: interpret.Literal(TypeHeader), Value: kind}}})
	}
	if mode := given.Entry("delivery_mode").Value; text(mode) != "" || mode == nil && (given == nil || !given.Open) {
		sent.Persistent = new(text(mode) == "2")
	}
	sent.Confirmed = new(cl.Graph.Calls("confirm_select") || cl.Graph.Calls("confirmSelect") || cl.Graph.Calls("tx_select"))
	if _, encoded := cl.Narrow(sent.Body).(*interpret.Encoded); encoded {
		sent.Format = facts.Portable
	}
	cl.Publish(sent)
}

// TypeHeader stands for the type property among a message's headers.
const TypeHeader = "amqp_type"

const messageType = "AMQPMessage"

// Delivery gives the message being consumed, as either library's class.
func (cl *Clients) Delivery() *interpret.Object {
	table := func(pairs map[string]value) *interpret.List {
		l := &interpret.List{Open: true}
		for _, name := range slices.Sorted(maps.Keys(pairs)) {
			l.Entries = append(l.Entries, interpret.Entry{Key: interpret.Literal(name), Value: pairs[name]})
		}
		return l
	}
	info := table(map[string]value{
		"routing_key": interpret.Part(facts.FieldKey, ""), "exchange": interpret.Part(facts.FieldExchange, ""),
		"type": interpret.Part(facts.FieldType, ""), "application_headers": interpret.Part(facts.FieldHeader, ""),
	})
	return cl.NewObject(messageType, map[string]value{"body": interpret.Part(facts.FieldBody, ""), "properties": info, "delivery_info": info})
}

// getters holds the property that each method of a message gives.
var getters = map[string]string{
	"getRoutingKey": "routing_key", "getExchange": "exchange", "getExchangeName": "exchange", "getType": "type", "getHeaders": "application_headers",
}

func (cl *Clients) messageMethod(c *interpret.Call) value {
	o, _ := c.Receiver.(*interpret.Object)
	switch class := c.Class(); {
	case c.Name == ir.Constructor && class == messageType:
		return cl.NewObject(messageType, map[string]value{"body": c.Arg(0, "body"), "properties": cl.Merged(c.Arg(1, "properties"))})
	case c.Name == ir.Constructor && class == "AMQPTable":
		return cl.Merged(c.Arg(0, "data"))
	case c.Name == "getNativeData":
		return c.Receiver
	case c.Name == "set" && interpret.AsList(c.Receiver) != nil:
		cl.Put(interpret.AsList(c.Receiver), c.At(0), c.At(1))
		return interpret.Null{}
	case o == nil || class != messageType:
	case c.Name == "getBody":
		return o.Fields["body"]
	case c.Name == "get_properties" || c.Name == "getDeliveryInfo":
		return o.Fields["properties"]
	case c.Name == "get" || c.Name == "has":
		return cl.Index(o.Fields["properties"], c.At(0))
	case c.Name == "set":
		cl.Put(interpret.AsList(o.Fields["properties"]), c.At(0), c.At(1))
		return interpret.Null{}
	case c.Name == "getHeader":
		return cl.Index(cl.Index(o.Fields["properties"], interpret.Literal("application_headers")), c.At(0))
	case getters[c.Name] != "":
		return cl.Index(o.Fields["properties"], interpret.Literal(getters[c.Name]))
	}
	return nil
}

// Constant gives a constant of either library, or nil.
func (*Clients) Constant(class, name string) value {
	switch kind, isKind := strings.CutPrefix(name, "AMQP_EX_TYPE_"); {
	case class == "AMQPExchangeType" || class == "" && isKind:
		return interpret.Literal(strings.ToLower(kind))
	case class == messageType && strings.HasPrefix(name, "DELIVERY_MODE_"), class == "" && strings.HasPrefix(name, "AMQP_DELIVERY_MODE_"):
		return map[bool]interpret.Number{true: 1, false: 2}[strings.Contains(name, "NON_") || strings.HasSuffix(name, "TRANSIENT")]
	case class == "":
		if flag, known := flags[name]; known {
			return interpret.Number(flag)
		}
	}
	return nil
}
