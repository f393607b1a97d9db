package node

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
)

// transport models Nest's own RabbitMQ transport. Its messages are {pattern, data}, and the pattern chooses the handler.
type transport struct {
	*nest
	servers []server
}

type server struct {
	options value
	in      *ir.Class
	at      facts.Position
}

const (
	rabbitTransport = "RMQ"
	clientType      = "ClientRMQ"
)

func (t *transport) Define(holder, name string) value {
	if script.IsFrom(holder, microservicesModule) && ir.ShortName(holder) == "Transport" {
		return interpret.Literal(name)
	}
	return nil
}

func (t *transport) Call(c *interpret.Call) value {
	switch last := c.At(max(len(c.Args)-1, 0)); {
	case c.Name == "createMicroservice" || c.Name == "connectMicroservice":
		settings := c.At(map[bool]int{true: 1}[c.Name == "createMicroservice"])
		t.eachRabbit(script.Or(t.FromFactory(settings), settings), func(options value) { t.servers = append(t.servers, server{options, t.Scope(), t.Here()}) })
		return t.Refine(t.Unknown("application", "Nest makes it"), ir.Type{Name: "@nestjs/core.Application"})
	case !t.From(c, microservicesModule):
	case c.Class() == "ClientsModule":
		t.Items(script.Or(interpret.AsList(last).Entry("clients").Value, last), func(client value) {
			t.Provide(t.Option(client, "name"), func() value { return t.client(script.Or(t.FromFactory(client), client)) })
		})
		return interpret.Null{}
	case c.Class() == "ClientProxyFactory":
		return t.client(last)
	case script.Named(c) == clientType:
		return t.clientFor(last)
	case (c.Name == "emit" || c.Name == "send") && script.ObjectOf(c.Receiver, "other client") == nil:
		return t.send(&interpret.List{Open: true}, c)
	}
	return nil
}

// Supply gives the client of a field with @Client.
func (t *transport) Supply(f *ir.Field) (client value) {
	if settings := f.Annotation("Client").Arg(0); settings != nil {
		t.Isolated(f.Class, func() { client = t.client(t.Eval(settings)) })
	}
	return client
}

// eachRabbit visits the options, if the settings are for this transport.
func (t *transport) eachRabbit(settings value, visit func(options value)) {
	t.Each(t.Present(settings), func(settings value) value {
		if script.Fixed(t.Option(settings, "transport")) == rabbitTransport {
			visit(script.Or(t.Option(settings, "options"), &interpret.List{}))
		}
		return nil
	})
}

func (t *transport) client(settings value) value {
	var client value = t.NewObject("other client", nil)
	t.eachRabbit(settings, func(options value) { client = t.clientFor(options) })
	return client
}

func (t *transport) clientFor(options value) value {
	declared, in, at := false, t.Scope(), cmp.Or(interpret.PlaceOf(t.Option(options, "queue")), t.Here())
	return t.Model(clientType, nil, func(c *interpret.Call) value {
		if c.Name != "emit" && c.Name != "send" {
			return t.Unknown("client", "it is the state of a client")
		}
		if !declared { // a client connects when it is first used
			declared = true
			t.Enter(in, at, func() { t.declareForClient(options) })
		}
		return t.send(options, c)
	})
}

func (t *transport) isFanout(options value) bool {
	return script.Fixed(t.Option(options, "exchangeType")) == "fanout"
}

func (t *transport) hasWildcards(options value) bool {
	return facts.IsTrue(flag(t.Program, options, "wildcards", false))
}

func (t *transport) queueOf(options value) value {
	return script.Or(t.Option(options, "queue"), interpret.Literal("default"))
}

func (t *transport) exchangeOf(options value) value {
	return script.Or(t.Option(options, "exchange"), t.queueOf(options))
}

func (t *transport) declareExchange(options value) {
	declareExchange(t.Program, t.exchangeOf(options), script.Or(t.Option(options, "exchangeType"), interpret.Literal("topic")),
		script.Map(map[string]value{"arguments": t.Option(options, "exchangeArguments")}))
}

func (t *transport) declareQueue(options value) {
	if !facts.IsTrue(flag(t.Program, options, "noAssert", false)) && !facts.IsTrue(flag(t.Program, t.Option(options, "queueOptions"), "noAssert", false)) {
		declareQueue(t.Program, t.queueOf(options), t.Option(options, "queueOptions"))
	}
}

func (t *transport) declareForClient(options value) {
	if t.hasWildcards(options) || t.isFanout(options) {
		t.declareExchange(options)
		return
	}
	t.declareQueue(options)
	if exchange, key := t.Option(options, "exchange"), t.Option(options, "routingKey"); exchange != nil && key != nil {
		t.BindQueue(interpret.Binding{Destination: t.queueOf(options), Exchange: exchange, Key: key})
	}
}

// patternText gives an object as Nest writes it: as JSON, with its keys in order.
func (t *transport) patternText(pattern value) value {
	l := interpret.AsList(pattern)
	if l == nil {
		return pattern
	}
	fields := map[string]string{}
	for _, e := range l.Entries {
		if fields[script.Fixed(e.Key)] = script.Fixed(t.Narrow(e.Value)); fields[script.Fixed(e.Key)] == "" || l.Open {
			return t.Derived("pattern", "a part of the pattern is known only at run time", l)
		}
	}
	text, _ := json.Marshal(fields) // a map of strings always has a text
	return t.UsedHere(interpret.Literal(string(text)))
}

func (t *transport) send(options value, c *interpret.Call) value {
	t.Each(t.Present(c.At(0)), func(pattern value) value {
		pattern = t.patternText(pattern)
		o := outgoing(t.Program, interpret.Literal(""), nil, script.Map(map[string]value{"pattern": pattern, "data": c.At(1)}), script.Map(map[string]value{
			"persistent": t.Option(options, "persistent"), "headers": t.Option(options, "headers"),
		}))
		o.Confirmed, o.Encodes, o.Unseen = new(true), true, true
		o.Key = t.Each(t.queueOf(options), func(queue value) value { return interpret.WrittenLike(t.Text(queue), pattern) })
		if t.isFanout(options) || t.hasWildcards(options) {
			o.Exchange, o.Key = t.exchangeOf(options), pattern
		}
		if !interpret.UnusedIn(t.Text(pattern)) {
			t.Transmit(o)
		}
		return nil
	})
	return t.Refine(t.Unknown("reply", "another service gives it"), ir.Type{Name: "rxjs.Observable"})
}

// Finish starts the servers.
func (t *transport) Finish() {
	for _, s := range t.servers {
		var handlers []interpret.Handler
		var patterns []value
		t.eachMarked(func(m mark, owner *ir.Class) {
			if other := script.Fixed(m.args.At(1)); other != "" && other != rabbitTransport {
				return
			}
			t.Items(m.args.At(0), func(pattern value) {
				patterns = append(patterns, t.patternText(pattern))
				handlers = append(handlers, interpret.Handler{At: m.at, Run: func() { t.deliver(m, owner) }})
			})
		}, "EventPattern", "MessagePattern")
		t.Enter(s.in, s.at, func() { t.serve(s, patterns, handlers) })
	}
}

func (t *transport) serve(s server, patterns []value, handlers []interpret.Handler) {
	options, queue := s.options, t.queueOf(s.options)
	t.declareQueue(options)
	if t.Option(options, "exchange") != nil || t.hasWildcards(options) || t.isFanout(options) {
		t.declareExchange(options)
		keys := []value{t.Option(options, "routingKey")}
		if t.isFanout(options) {
			keys[0] = interpret.Literal("")
		}
		if t.hasWildcards(options) {
			keys = append(keys, patterns...)
		}
		for _, key := range slices.DeleteFunc(keys, interpret.Absent) {
			t.Bind(interpret.Binding{Destination: queue, Exchange: t.exchangeOf(options), Key: key})
		}
	}
	receiving := facts.Receiving{
		AutoAck:  flag(t.Program, options, "noAck", true),
		Prefetch: new(script.Fixed(t.Option(options, "prefetchCount")) != "0" && t.Option(options, "prefetchCount") != nil),
	}
	ownFormat := t.Option(options, "deserializer") != nil
	if !ownFormat {
		receiving.Decoder = &facts.Decoder{Name: "Nest's transport", Format: facts.Portable, Field: "pattern", Remedy: "give the server a deserializer"}
	}
	t.Subscribe(queue, receiving, func() {
		if ownFormat {
			t.Lose("a deserializer of the program's own gives each message its pattern")
			return
		}
		subject := interpret.Part(facts.FieldBody, "pattern")
		for i, pattern := range patterns {
			if handlers[i].When = t.Equal(subject, pattern); t.hasWildcards(options) && script.Fixed(pattern) != "" {
				handlers[i].When = t.Matches(subject.Subject, script.Fixed(pattern))
			}
		}
		t.Select(s.at, handlers, nil)
	})
}

func (t *transport) deliver(m mark, owner *ir.Class) {
	context := t.Model("RmqContext", nil, func(c *interpret.Call) value {
		switch c.Name {
		case "getChannelRef":
			return t.NewObject(channelType, nil)
		case "getMessage":
			return delivery(t.Program)
		}
		return interpret.Part(facts.FieldBody, "pattern")
	})
	data := interpret.Part(facts.FieldBody, "data")
	t.handle(m, owner, []value{data, context}, map[string]value{"Payload": data, "Body": data, "Ctx": context})
}
