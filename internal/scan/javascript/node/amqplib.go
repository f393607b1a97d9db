package node

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// amqplib models that library, with promises or callbacks, and amqp-connection-manager, whose wrapper has the same methods.
// A channel need not be followed from its connection: most of its methods have names that nothing else has.
type amqplib struct{ *script.Program }

const (
	connectionType = "amqplib.Connection"
	channelType    = "amqplib.Channel"
	deliveryType   = "amqplib.Message"
)

func (a *amqplib) Call(c *interpret.Call) value {
	u, unknown := c.Receiver.(*interpret.Unknown)
	library := a.LibraryOf(c.Receiver)
	ours := script.IsFrom(library, amqplibModule, managerModule, golevelupModule, microservicesModule)
	if !ours && (!unknown || u.FromMessage || library != "" && !lexicon.ClientPath(library).Found() && !lexicon.ChannelName.Has(u.Name)) {
		return nil
	}
	var result value
	switch c.Name {
	case "connect":
		if ours && !script.IsFrom(library, microservicesModule) {
			result = a.Model(connectionType, map[string]value{"managed": interpret.BoolOf(script.IsFrom(library, managerModule))}, nil)
		}
	case "createChannel", "createConfirmChannel":
		result = a.channel(c)
	case "publish", "consume", "get", "nack", "reject", "prefetch":
		if ours || lexicon.ChannelName.Has(u.Name) && (c.Name != "publish" || len(c.Args) > 2) || c.Name == "consume" && script.IsFunction(c.At(1)) {
			result = a.channelMethod(c)
		}
	default:
		result = a.channelMethod(c)
	}
	// The older interface takes a function for the result.
	if last := c.At(max(len(c.Args)-1, 0)); result != nil && script.IsFunction(last) && !slices.Contains([]string{"addSetup", "get"}, c.Name) &&
		(c.Name != "consume" || len(c.Args) > 2) {
		a.Attempt(func() { a.Apply(last, interpret.Null{}, result) })
	}
	return result
}

func (a *amqplib) channel(c *interpret.Call) value {
	options := c.At(0)
	managed := interpret.AsList(a.Present(options)) != nil || a.From(c, managerModule)
	if connection := script.ObjectOf(c.Receiver, connectionType); connection != nil {
		managed = managed || connection.Fields["managed"] == interpret.True
	}
	var confirms value = interpret.BoolOf(c.Name == "createConfirmChannel")
	if managed {
		confirms = script.Or(a.Option(options, "confirm"), interpret.True)
	}
	channel := a.Model(channelType, map[string]value{"confirms": confirms, "json": a.Option(options, "json")}, func(*interpret.Call) value { return nil })
	if setup := a.Option(options, "setup"); setup != nil && managed {
		a.Attempt(func() { a.Apply(setup, channel) })
	}
	return channel
}

func (a *amqplib) channelMethod(c *interpret.Call) value {
	switch c.Name {
	case "addSetup":
		a.Attempt(func() { a.Apply(c.At(0), c.Receiver) })
	case "assertExchange":
		declareExchange(a.Program, c.At(0), c.At(1), c.At(2))
		return script.Map(map[string]value{"exchange": c.At(0)})
	case "checkExchange":
		a.Exchange(interpret.Declaration{Name: c.At(0), Arguments: &interpret.List{Open: true}})
	case "assertQueue":
		return script.OpenMap(map[string]value{"queue": declareQueue(a.Program, c.At(0), c.At(1))})
	case "checkQueue":
		return script.OpenMap(map[string]value{"queue": c.At(0)})
	case "bindQueue", "bindExchange":
		a.BindQueue(interpret.Binding{
			Destination: c.At(0), Exchange: c.At(1), Key: c.At(2), Arguments: withoutFunction(c.At(3)), ToExchange: c.Name == "bindExchange",
		})
	case "publish":
		return a.publish(c.Receiver, c.At(0), c.At(1), c.At(2), c.At(3))
	case "sendToQueue":
		return a.publish(c.Receiver, interpret.Literal(""), c.At(0), c.At(1), c.At(2))
	case "consume":
		receiving := facts.Receiving{
			AutoAck: flag(a.Program, c.At(2), "noAck", false), Prefetch: new(a.Graph.Calls("prefetch") || a.Option(c.At(2), "prefetch") != nil),
		}
		return a.Subscribe(c.At(0), receiving, func() { a.CallBack(c.At(1), delivery(a.Program)) })
	case "get":
		return map[bool]func(value) value{true: a.Fetch, false: func(value) value { return nil }}[a.isChannel(c.Receiver)](c.At(0))
	case "nack":
		return a.GiveUp(script.Or(c.At(2), interpret.True), true)
	case "reject":
		return a.GiveUp(script.Or(c.At(1), interpret.True), false)
	case "prefetch":
	default:
		return nil
	}
	return interpret.Null{}
}

func (a *amqplib) isChannel(v value) bool {
	return script.ObjectOf(v, channelType) != nil || script.IsFrom(a.LibraryOf(v), amqplibModule)
}

func withoutFunction(v value) value {
	if script.IsFunction(v) {
		return interpret.Null{}
	}
	return v
}

func (a *amqplib) publish(channel, exchange, key, body, options value) value {
	o := outgoing(a.Program, exchange, key, body, options)
	if known := script.ObjectOf(channel, channelType); known != nil {
		o.Confirmed, o.Encodes = interpret.Flag(known.Fields["confirms"]), facts.IsTrue(interpret.Flag(known.Fields["json"]))
	}
	return a.Transmit(o)
}

// option gives one of amqplib's options, or its default.
func option(p *script.Program, options value, name string, otherwise bool) value {
	return script.Or(p.Option(withoutFunction(options), name), interpret.BoolOf(otherwise))
}

func flag(p *script.Program, options value, name string, otherwise bool) *bool {
	return interpret.Flag(option(p, options, name, otherwise))
}

// outgoing reads the options of a publish.
func outgoing(p *script.Program, exchange, key, body, options value) script.Outgoing {
	options = p.Present(withoutFunction(script.Or(options, interpret.Null{})))
	given := interpret.AsList(options)
	headers := p.Merged(p.Option(options, "headers"), script.Map(map[string]value{"CC": given.Entry("CC").Value, "BCC": given.Entry("BCC").Value}))
	o := script.Outgoing{Exchange: exchange, Key: key, Body: body, Headers: headers, Type: p.Option(options, "type"), Unseen: headers.Open}
	o.Mandatory, o.Persistent = flag(p, options, "mandatory", false), flag(p, options, "persistent", false)
	if mode := given.Entry("deliveryMode").Value; mode != nil && given.Entry("persistent").Value == nil {
		o.Persistent = cmp.Or(script.Persistent(mode), interpret.Flag(mode))
	}
	return o
}

// arguments joins a declaration's own with the options that stand for one.
func arguments(p *script.Program, options value, standFor map[string]string) value {
	options = withoutFunction(script.Or(options, interpret.Null{}))
	all := p.Merged(p.Option(options, "arguments"))
	for _, name := range slices.Sorted(maps.Keys(standFor)) {
		if v := p.Option(options, name); v != nil {
			all.Add(interpret.Entry{Key: interpret.Literal(standFor[name]), Value: v})
		}
	}
	return all
}

func declareExchange(p *script.Program, name, kind, options value) {
	p.Exchange(interpret.Declaration{
		Name: name, Type: script.Or(kind, interpret.Literal("direct")),
		Arguments: arguments(p, options, map[string]string{"alternateExchange": "alternate-exchange"}),
		Durable:   option(p, options, "durable", true), AutoDelete: option(p, options, "autoDelete", false), Internal: option(p, options, "internal", false),
	})
}

var queueOptions = map[string]string{
	"expires": "x-expires", "messageTtl": "x-message-ttl", "deadLetterExchange": "x-dead-letter-exchange", "deadLetterRoutingKey": "x-dead-letter-routing-key",
	"maxLength": "x-max-length", "maxPriority": "x-max-priority", "overflow": "x-overflow", "queueMode": "x-queue-mode",
}

func declareQueue(p *script.Program, name, options value) value {
	return p.Queue(interpret.Declaration{
		Name: name, Arguments: arguments(p, options, queueOptions),
		Durable: option(p, options, "durable", true), AutoDelete: option(p, options, "autoDelete", false), Exclusive: option(p, options, "exclusive", false),
	})
}

// delivery gives the message being consumed.
func delivery(p *script.Program) value {
	return p.Parts(deliveryType, map[string]value{
		"content":    script.Body(),
		"fields":     p.Parts("fields", map[string]value{"routingKey": script.Key(), "exchange": script.Source()}, nil),
		"properties": p.Parts("properties", map[string]value{"headers": script.Headers(), "type": script.Type()}, nil),
	}, nil)
}
