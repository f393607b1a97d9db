package node

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// golevelup models @golevelup/nestjs-rabbitmq.
type golevelup struct {
	*nest
	// settings is what the module was given, or nil.
	settings value
}

func (g *golevelup) Call(c *interpret.Call) value {
	if !g.From(c, golevelupModule) {
		return nil
	}
	switch last := c.At(max(len(c.Args)-1, 0)); script.Named(c) {
	case "forRoot", "forRootAsync":
		at, in := g.Here(), g.Scope()
		return g.Model(startedModule, nil, func(*interpret.Call) value {
			g.Enter(in, at, func() { g.configure(script.Or(g.FromFactory(last), last)) })
			return interpret.Null{}
		})
	case "publish":
		return g.publish(c.At(0), c.At(1), c.At(2), g.Merged(g.Option(g.settings, "defaultPublishOptions"), c.At(3)))
	case "request":
		g.publish(g.Option(last, "exchange"), g.Option(last, "routingKey"), g.Option(last, "payload"),
			script.Map(map[string]value{"headers": g.Option(last, "headers")}))
		return g.Unknown("reply", "another service gives it")
	case "createSubscriber", "createRpc":
		return g.subscribe(c.At(1), g.PlaceOfFunction(c.At(0)), nil, func() { g.CallBack(c.At(0), script.Body(), delivery(g.Program), script.Headers()) })
	case "Nack":
		g.GiveUp(c.At(0), true)
		return g.NewObject("Nack", nil)
	}
	return nil
}

func (g *golevelup) publish(exchange, key, body, options value) value {
	o := outgoing(g.Program, exchange, key, body, options)
	o.Confirmed, o.Encodes = new(true), g.Option(g.settings, "serializer") == nil
	return g.Transmit(o)
}

// configure declares what the module's options list. It has no option "bindings", although real code writes one.
func (g *golevelup) configure(settings value) {
	g.settings = g.Present(settings)
	g.Items(g.Option(settings, "exchanges"), func(e value) {
		if facts.IsFalse(flag(g.Program, e, "createExchangeIfNotExists", true)) {
			g.Exchange(interpret.Declaration{Name: g.Option(e, "name"), Arguments: &interpret.List{Open: true}})
			return
		}
		kind := script.Or(g.Option(e, "type"), g.Option(settings, "defaultExchangeType"), interpret.Literal("topic"))
		declareExchange(g.Program, g.Option(e, "name"), kind, g.Option(e, "options"))
	})
	g.Items(g.Option(settings, "exchangeBindings"), func(b value) {
		g.BindQueue(interpret.Binding{
			Destination: g.Option(b, "destination"), Exchange: g.Option(b, "source"), Key: g.Option(b, "pattern"),
			Arguments: g.Option(b, "args"), ToExchange: true,
		})
	})
	g.Items(g.Option(settings, "queues"), func(q value) {
		g.setUpQueue(q, g.Option(q, "name"), g.Option(q, "options"), g.Option(q, "bindQueueArguments"))
	})
}

// setUpQueue binds nothing without a key, even to a fanout exchange.
func (g *golevelup) setUpQueue(options, queue, queueOptions, bindArguments value) value {
	if !facts.IsFalse(flag(g.Program, options, "createQueueIfNotExists", true)) {
		queue = declareQueue(g.Program, queue, queueOptions)
	}
	bind := func(from value) {
		g.Items(g.Option(from, "routingKey"), func(key value) {
			if exchange := g.Option(from, "exchange"); exchange != nil {
				g.BindQueue(interpret.Binding{Destination: queue, Exchange: exchange, Key: key, Arguments: bindArguments})
			}
		})
	}
	bind(options)
	g.Items(g.Option(options, "bindings"), bind)
	return queue
}

// subscribe starts a consumer. Method is nil for a handler that has no decorator.
func (g *golevelup) subscribe(options value, at facts.Position, method *ir.Method, receive func()) value {
	queueOptions := g.Option(options, "queueOptions")
	queue := g.setUpQueue(options, g.Option(options, "queue"), queueOptions, g.Option(queueOptions, "bindQueueArguments"))
	receiving := facts.Receiving{AutoAck: flag(g.Program, g.Option(queueOptions, "consumerOptions"), "noAck", false), Prefetch: new(true)}
	if script.Or(g.Option(options, "routingKey"), g.Option(options, "bindings")) == nil {
		receiving.Unbound = script.Fixed(g.Option(options, "exchange"))
	}
	behaviour := script.Or(g.Option(options, "errorHandler"), g.Option(options, "errorBehavior"), g.Option(g.settings, "defaultSubscribeErrorBehavior"))
	if method != nil && (behaviour == nil || interpret.TypeOf(behaviour).Short() == "REQUEUE") && mayThrow(method) {
		receiving.Requeues, receiving.RequeuesByDefault, receiving.Nacks, receiving.CountsAttempts = at, true, true, new(countsAttempts(method))
	}
	if script.Or(g.Option(options, "deserializer"), g.Option(g.settings, "deserializer"), g.Option(options, "allowNonJsonMessages")) == nil {
		receiving.Decoder = &facts.Decoder{Name: "the subscriber's JSON parser", Format: facts.Portable, Remedy: "give the subscriber a deserializer"}
	}
	return g.Subscribe(queue, receiving, receive)
}

// mayThrow holds for a method that calls something outside any try statement.
func mayThrow(method *ir.Method) (may bool) {
	var visit func(*ir.Node)
	visit = func(n *ir.Node) {
		if n == nil {
			return
		}
		may = may || n.Op == ir.Throw || n.Op == ir.Call && n.Kids[0] != nil && (lexicon.Call{Name: n.Text}).IsWork()
		for i, kid := range n.Kids {
			if n.Op != ir.Try || len(n.Kids) < 3 || i > 0 {
				visit(kid)
			}
		}
	}
	visit(method.Body)
	return may
}

func countsAttempts(method *ir.Method) (counts bool) {
	method.Body.Walk(func(n *ir.Node) { counts = counts || lexicon.AttemptCounter.Has(n.Text) })
	return counts
}

// Finish starts the decorated methods.
func (g *golevelup) Finish() {
	procedures := map[string][]interpret.Handler{}
	g.eachMarked(func(m mark, owner *ir.Class) {
		receive := func() {
			raw := delivery(g.Program)
			parts := map[string]value{"RabbitPayload": script.Body(), "RabbitHeader": script.Headers(), "RabbitRequest": raw}
			g.handle(m, owner, []value{script.Body(), raw, script.Headers()}, parts)
		}
		g.eachConfiguration(m.args.At(0), func(options value) {
			if m.name == "RabbitSubscribe" {
				g.subscribe(options, m.at, m.method, receive)
				return
			}
			// Procedures share a queue's consumer, which selects by key.
			var keys []string
			g.Items(g.Option(options, "routingKey"), func(key value) { keys = append(keys, script.Fixed(key)) })
			queue := script.Fixed(g.Option(options, "queue"))
			if queue == "" || keys == nil || slices.Contains(keys, "") {
				g.subscribe(options, m.at, m.method, receive)
				return
			}
			if procedures[queue] = append(procedures[queue],
				interpret.Handler{When: g.KeyMatches(keys...), At: m.at, Run: receive}); len(procedures[queue]) > 1 {
				g.setUpQueue(options, g.Option(options, "queue"), g.Option(options, "queueOptions"), nil)
				return
			}
			g.subscribe(options, m.at, m.method, func() { g.Select(m.at, procedures[queue], nil) })
		})
	}, "RabbitSubscribe", "RabbitRPC")
}

// eachConfiguration lays over a decorator's options each entry that the module has under their name. With none, the decorator is off.
func (g *golevelup) eachConfiguration(options value, start func(options value)) {
	name := script.Or(g.Option(options, "name"), g.Option(g.settings, "defaultHandler"))
	if facts.IsFalse(flag(g.Program, script.Or(g.settings, interpret.Null{}), "registerHandlers", true)) {
		return
	} else if name == nil {
		start(options)
		return
	}
	g.Items(g.Option(g.settings, "handlers", script.Fixed(name)), func(entry value) { start(g.Merged(options, entry)) })
}
