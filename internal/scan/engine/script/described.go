package script

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// described makes a call that one of the user's rows describes. It gives nil for any other.
func (p *Program) described(c *interpret.Call) value {
	i := slices.IndexFunc(p.Run.Loader.Libraries, func(row rows.Row) bool {
		module, _, name := row.Split()
		return name == c.Name && p.From(c, module)
	})
	if i < 0 {
		return nil
	}
	row := p.Run.Loader.Libraries[i]
	arg := func(a rows.Arg) value { return p.argument(c, a) }
	exchange, queue := Or(arg(row.Exchange), interpret.Literal("")), arg(row.Queue)
	bind := func() {
		p.Items(Or(arg(row.Key), interpret.Literal("")), func(key value) {
			p.BindQueue(interpret.Binding{
				Exchange: exchange, Destination: queue, Key: key, Arguments: arg(row.Arguments), ToExchange: row.Does == rows.BindExchange,
			})
		})
	}
	switch unseen := (&interpret.List{Open: true}); row.Does {
	case rows.Publish:
		p.Items(arg(row.Key), func(key value) {
			p.Transmit(Outgoing{Exchange: exchange, Key: key, Body: arg(row.Body), Headers: arg(row.Headers), Type: arg(row.Type), Unseen: true})
		})
	case rows.DeclareExchange:
		p.Exchange(interpret.Declaration{Name: exchange, Type: arg(row.Type), Durable: arg(row.Durable), Arguments: Or(arg(row.Arguments), unseen)})
	case rows.DeclareQueue:
		p.Queue(interpret.Declaration{Name: queue, Durable: arg(row.Durable), Arguments: Or(arg(row.Arguments), unseen)})
	case rows.Bind, rows.BindExchange:
		bind()
	case rows.Get:
		return p.Fetch(queue)
	case rows.Consume:
		if row.Key != "" {
			bind()
		}
		return p.consumeDescribed(queue, row, arg(row.Handler))
	default:
	}
	return interpret.Null{}
}

func (p *Program) argument(c *interpret.Call, a rows.Arg) value {
	number, fields, isPlace := a.Place()
	switch {
	case a == "":
		return nil
	case !isPlace:
		return p.UsedHere(interpret.Literal(string(a)))
	case number == 0:
		return p.Option(c.Receiver, fields...)
	}
	return p.Option(c.Arg(number-1, a.Keyword()), fields...)
}

// consumeDescribed gives a handler its arguments by their names. With no handler the call gives the messages, or is a decorator.
func (p *Program) consumeDescribed(queue value, row rows.Row, handler value) value {
	start := func(handler value) value {
		p.Subscribe(queue, facts.Receiving{}, func() {
			var args []value
			for _, param := range p.ParamsOf(handler) {
				args = append(args, Or(usualPart(param.Name), p.usualMessage()))
			}
			p.CallBack(handler, args...)
		})
		return handler
	}
	if row.Handler != "" {
		return start(handler)
	}
	messages := p.Function(func(decorated *interpret.Call) value { return start(decorated.At(0)) })
	messages.Stream = func(body func(value)) { p.Subscribe(queue, facts.Receiving{}, func() { body(p.usualMessage()) }) }
	return messages
}

// usualPart gives the part of a message that goes by a name in most clients, or nil.
func usualPart(name string) value {
	switch strings.Join(lexicon.Words(name), "") {
	case "routingkey", "key", "topic":
		return Key()
	case "exchange":
		return Source()
	case "type":
		return Type()
	case "headers":
		return Headers()
	case "body", "payload", "data", "content", "event":
		return Body()
	}
	return nil
}

func (p *Program) usualMessage() value {
	message := p.Parts("message", map[string]value{"body": Body(), "key": Key()}, nil)
	other := message.Members
	message.Members = func(name string) value {
		if name == "fields" || name == "properties" {
			return message
		}
		return Or(usualPart(name), other(name))
	}
	return message
}
