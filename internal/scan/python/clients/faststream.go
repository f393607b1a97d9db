package clients

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// fastStream models FastStream's broker and routers for RabbitMQ.
type fastStream struct{ *script.Program }

const (
	rabbitModule   = fastStreamModule + ".rabbit"
	streamQueue    = "RabbitQueue"
	streamExchange = "RabbitExchange"
)

func (f *fastStream) Call(c *interpret.Call) value {
	if !f.From(c, rabbitModule) {
		return nil
	}
	switch name := script.Named(c); name {
	case streamQueue, streamExchange:
		o := f.NewObject(name, maps.Clone(c.Named))
		o.Fields["name"], o.Members = c.Arg(0, "name"), func(string) value { return interpret.Null{} }
		if name == streamExchange {
			o.Fields["type"] = script.Or(c.Arg(1, "type"), direct)
		}
		return o
	case "RabbitBroker", "RabbitRouter":
		prefix := c.Named["prefix"]
		if strings.HasSuffix(f.LibraryOf(c.Receiver), "fastapi."+name) { // its prefix is that of the web routes
			prefix = nil
		} else if name == "RabbitRouter" {
			prefix = c.Arg(0, "prefix")
		}
		broker := f.Model(name, nil, func(call *interpret.Call) value { return f.brokerMethod(call, script.Or(prefix, empty)) })
		broker.Fields["broker"] = f.Model(name, nil, broker.Model)
		return broker
	}
	return f.brokerMethod(c, empty)
}

func (f *fastStream) brokerMethod(c *interpret.Call, prefix value) value {
	switch c.Name {
	case "subscriber":
		return f.subscriber(c, prefix)
	case "publisher":
		return f.publisher(c, prefix)
	case "publish", "request":
		return f.publish(c.Arg(0, "message"), &interpret.Call{Args: c.Args[min(1, len(c.Args)):], Named: c.Named}, empty)
	case "declare_queue":
		return (&aioPika{Program: f.Program}).named(aioQueue, f.declareQueue(c.Arg(0, "queue"), empty))
	case "declare_exchange":
		return (&aioPika{Program: f.Program}).named(aioExchange, f.declareExchange(c.Arg(0, "exchange")))
	}
	return nil
}

func (f *fastStream) prefixed(prefix, name value) value {
	if script.Fixed(prefix) == "" {
		return name
	}
	return f.Every([]value{prefix, name}, func(parts []value) value { return f.Join(parts...) })
}

// option gives nil for an exchange or a queue that is given by its name.
func (f *fastStream) option(entity value, name string) value {
	if o := script.ObjectOf(f.Present(script.Or(entity, empty)), streamQueue, streamExchange); o != nil {
		return f.Option(o, name)
	}
	return nil
}

// isDeclared is false for what the program only uses.
func (f *fastStream) isDeclared(entity value) bool {
	return f.option(entity, "declare") != interpret.False && f.option(entity, "passive") != interpret.True
}

// Whether it is durable by default depends on the version, so that stays unknown.
func (f *fastStream) declareQueue(queue, prefix value) value {
	name := f.prefixed(prefix, nameOf(f.Program, queue))
	if !f.isDeclared(queue) {
		return name
	}
	arguments := f.Merged(f.option(queue, "arguments"), script.Map(map[string]value{"x-queue-type": f.option(queue, "queue_type")}))
	arguments.Open = true
	return f.Queue(interpret.Declaration{
		Name: name, Durable: f.option(queue, "durable"), Exclusive: f.option(queue, "exclusive"),
		AutoDelete: f.option(queue, "auto_delete"), Arguments: arguments,
	})
}

func (f *fastStream) declareExchange(exchange value) value {
	name := nameOf(f.Program, exchange)
	if f.isDeclared(exchange) {
		f.Exchange(interpret.Declaration{
			Name: name, Type: script.Or(f.option(exchange, "type"), direct), Durable: f.option(exchange, "durable"),
			AutoDelete: f.option(exchange, "auto_delete"),
			Arguments:  f.option(exchange, "arguments"),
		})
	}
	if source := f.option(exchange, "bind_to"); source != nil && script.Fixed(nameOf(f.Program, source)) != script.Fixed(name) {
		key := script.Or(f.option(exchange, "routing_key"), name)
		f.BindQueue(interpret.Binding{
			Destination: name, Exchange: f.declareExchange(source), Key: key, Arguments: f.option(exchange, "bind_arguments"), ToExchange: true,
		})
	}
	return name
}

// pathPart is a part of a key that a handler is given by name. It binds as a wildcard.
var pathPart = regexp.MustCompile(`\{\w+\}`)

// keyOf gives a queue's key, or else its name.
func (f *fastStream) keyOf(queue, prefix value) value {
	key := f.prefixed(prefix, script.Or(f.option(queue, "routing_key"), nameOf(f.Program, queue)))
	if text := script.Fixed(key); pathPart.MatchString(text) {
		return f.WithText(key, pathPart.ReplaceAllString(text, "*"))
	}
	return key
}

type streamHandler struct{ function, filter value }

func (f *fastStream) subscriber(c *interpret.Call, prefix value) value {
	queue, exchange := c.Arg(0, "queue"), c.Arg(1, "exchange")
	name := f.declareQueue(queue, prefix)
	if !interpret.Absent(exchange) && f.isDeclared(queue) {
		f.BindQueue(interpret.Binding{
			Destination: name, Exchange: f.declareExchange(exchange), Key: f.keyOf(queue, prefix), Arguments: f.option(queue, "bind_arguments"),
		})
	}
	var handlers []streamHandler
	f.Subscribe(name, facts.Receiving{}, func() { f.deliver(handlers) })
	var decorator func(filter value) value
	decorator = func(filter value) value {
		return f.Function(func(on *interpret.Call) value {
			if len(on.Args) == 0 { // @subscriber(filter=…)
				return decorator(on.Named["filter"])
			}
			handlers = append(handlers, streamHandler{on.At(0), filter})
			return on.At(0)
		})
	}
	return decorator(c.Named["filter"])
}

// deliver gives the message to the first handler whose filter takes it. With none, it fails.
func (f *fastStream) deliver(handlers []streamHandler) {
	message := incoming(f.Program)
	message.Fields["raw_message"], message.Fields["decoded_body"] = incoming(f.Program), script.Body()
	var chosen []interpret.Handler
	rest := logic.True
	for _, h := range handlers {
		when := rest
		if h.filter != nil {
			when = f.Conditions().And(rest, f.Truth(f.Apply(h.filter, message)))
		}
		rest = f.Conditions().Without(rest, when)
		chosen = append(chosen, interpret.Handler{
			When: when, At: f.PlaceOfFunction(h.function), Run: func() { f.CallBack(h.function, f.arguments(h.function, message)...) },
		})
	}
	f.Select(f.Here(), chosen, nil)
}

// arguments gives a handler's one plain parameter the body, and each of several the field of its name.
func (f *fastStream) arguments(handler value, message *interpret.Object) (args []value) {
	params := f.ParamsOf(handler)
	isPlain := func(p *ir.Field) bool {
		return !script.IsFrom(f.NameOf(p.Type), fastStreamModule) && (p.Value == nil || p.Value.Op != ir.Invoke && p.Value.Op != ir.Call)
	}
	plain := slices.DeleteFunc(slices.Clone(params), func(p *ir.Field) bool { return !isPlain(p) })
	for _, p := range params {
		var v value
		switch {
		case isPlain(p) && len(plain) == 1:
			v = script.Body()
		case isPlain(p):
			v = f.Member(script.Body(), p.Name)
		case p.Type.Short() == "RabbitMessage":
			v = message
		case p.Value == nil:
			v = f.Unknown(p.Name, "FastStream gives it")
		default:
			v = f.fromContext(p, message)
		}
		args = append(args, v)
	}
	return args
}

// fromContext gives what Context, Header or Path ask for. It gives nil for any other default, which then runs.
func (f *fastStream) fromContext(p *ir.Field, message *interpret.Object) value {
	name := p.Name
	if len(p.Value.Kids) > 1 && p.Value.Kids[1].Op == ir.String {
		name = p.Value.Kids[1].Text
	}
	switch path := strings.Split(name, "."); p.Value.Text {
	case "Header":
		return f.Header(name)
	case "Path":
		return f.Derived(name, "it is a word of the key", script.Key())
	case "Context":
		if path[0] == "message" {
			return f.Option(message, path[1:]...)
		}
		return f.Unknown(name, "FastStream gives it")
	}
	return nil
}

// publisher sends what it is given and, as a decorator, what its function returns.
func (f *fastStream) publisher(made *interpret.Call, prefix value) value {
	if exchange := made.Arg(1, "exchange"); exchange != nil {
		f.declareExchange(exchange)
	}
	return f.Model("publisher", nil, func(c *interpret.Call) value {
		switch c.Name {
		case ir.CallOperator:
			f.publish(f.Refine(f.Unknown("result", "the function returns it"), f.ResultOf(c.At(0))), made, prefix)
			return c.At(0)
		case "publish", "request":
			both := &interpret.Call{Args: made.Args, Named: map[string]value{}}
			maps.Copy(both.Named, made.Named)
			maps.Copy(both.Named, c.Named)
			return f.publish(c.Arg(0, "message"), both, prefix)
		}
		return nil
	})
}

// publish takes a call whose first arguments are the queue and the exchange.
func (f *fastStream) publish(body value, to *interpret.Call, prefix value) value {
	o := script.Outgoing{
		Exchange: nameOf(f.Program, to.Arg(1, "exchange")), Key: script.Or(to.Named["routing_key"], f.keyOf(to.Arg(0, "queue"), prefix)), Body: body,
		Headers: to.Named["headers"], Type: to.Named["message_type"], Unseen: true,
	}
	o.Persistent, o.Mandatory, o.Confirmed = flag(f.Program, to, -1, "persist", false), flag(f.Program, to, -1, "mandatory", true), new(true)
	return f.Transmit(o)
}
