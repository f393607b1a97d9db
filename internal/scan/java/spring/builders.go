package spring

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// modelled matches the library's classes whose setters matter.
var modelled = regexp.MustCompile(`(Template|MessageConverter|Mapper|ContainerFactory|ListenerContainer` +
	`|ListenerEndpoint|ListenerAdapter|^MessageProperties|^CorrelationData)$`)

var exchangeTypes = map[string]string{
	"TopicExchange": "topic", "DirectExchange": "direct", "FanoutExchange": "fanout",
	"HeadersExchange": "headers", "ConsistentHashExchange": "x-consistent-hash",
}

// builderArguments gives the argument that each method of a builder sets.
var builderArguments = map[string]string{
	"ttl": "x-message-ttl", "expires": "x-expires", "maxLength": "x-max-length", "maxLengthBytes": "x-max-length-bytes", "overflow": "x-overflow",
	"deadLetterExchange": "x-dead-letter-exchange", "deadLetterRoutingKey": "x-dead-letter-routing-key", "maxPriority": "x-max-priority",
	"deliveryLimit": "x-delivery-limit", "leaderLocator": "x-queue-leader-locator", "alternate": "alternate-exchange",
}

// fixedArguments gives the same for the methods that take no value.
var fixedArguments = map[string]interpret.Entry{
	"quorum": pair("x-queue-type", interpret.Literal("quorum")), "stream": pair("x-queue-type", interpret.Literal("stream")),
	"classic": pair("x-queue-type", interpret.Literal("classic")), "lazy": pair("x-queue-mode", interpret.Literal("lazy")),
	"singleActiveConsumer": pair("x-single-active-consumer", interpret.True),
}

func pair(key string, v value) interpret.Entry {
	return interpret.Entry{Key: interpret.Literal(key), Value: v}
}

// declarable makes a queue, an exchange or a binding. The arguments go to the fields in order.
func (s *scanner) declarable(kind string, args []value, fields ...string) *interpret.Object {
	o := s.NewObject(kind, map[string]value{
		"durable": interpret.True, "exclusive": interpret.False, "autoDelete": interpret.False, "internal": interpret.False,
	})
	for i := range min(len(args), len(fields)) {
		o.Fields[fields[i]] = args[i]
	}
	o.Fields["arguments"] = s.Merged(o.Fields["arguments"])
	return o
}

// anonymous is the name of a queue that gets one at run time. It is the same however often its bean's method is called.
func (s *scanner) anonymous(name string) value {
	for _, method := range slices.Backward(s.Callers()) {
		if method.Annotation("Bean") != nil {
			name = strings.TrimPrefix(method.Class.Name, method.Class.File.Package+".") + "." + method.Name
		}
	}
	return s.ServerNamed(name)
}

func (s *scanner) newDeclarable(c *interpret.Call) value {
	switch class := c.Class(); {
	case class == "Queue":
		q := s.declarable("Queue", c.Args, "name", "durable", "exclusive", "autoDelete", "arguments")
		if name, fixed := interpret.Fixed(q.Fields["name"]); fixed && name == "" {
			q.Fields["name"] = s.anonymous("")
		}
		return q
	case class == "AnonymousQueue":
		return s.declarable("Queue", []value{s.anonymous(""), interpret.False, interpret.True, interpret.True}, "name", "durable", "exclusive", "autoDelete")
	case class == "CustomExchange":
		return s.declarable("Exchange", c.Args, "name", "type", "durable", "autoDelete", "arguments")
	case exchangeTypes[class] != "":
		return s.declarable("Exchange", append([]value{interpret.Literal(exchangeTypes[class])}, c.Args...),
			"type", "name", "durable", "autoDelete", "arguments")
	case class == "Binding":
		b := s.declarable("Binding", c.Args, "destination", "destinationType", "exchange", "routingKey", "arguments")
		b.At = s.Site(b.Fields["routingKey"]).At
		return b
	case class == "Declarables":
		return s.NewObject(class, map[string]value{"declarables": interpret.ListOf(c.Args...)})
	}
	return nil
}

// topologyMethod models queues, exchanges, bindings, their builders and the admin. It gives nil for any other call.
func (s *scanner) topologyMethod(c *interpret.Call) value {
	o, _ := c.Receiver.(*interpret.Object)
	switch class := c.Class(); {
	case c.Name == ir.Constructor && interpret.TypeOf(c.Receiver).From(amqpPackage):
		return s.newDeclarable(c)
	case strings.HasSuffix(class, "Admin") && slices.Contains([]string{"declareQueue", "declareExchange", "declareBinding"}, c.Name):
		declared := cmp.Or(c.Arg(0, ""), s.newDeclarable(&interpret.Call{Receiver: &interpret.Static{Type: ir.Type{Name: "AnonymousQueue"}}}))
		s.declare(declared, 0)
		if len(c.Args) > 0 {
			return s.nameOf(declared)
		}
		return declared
	case o == nil && class == "QueueBuilder":
		return s.declarable("Queue", []value{cmp.Or(c.Arg(0, ""), s.anonymous("")), interpret.BoolOf(c.Name == "durable")}, "name", "durable")
	case o == nil && class == "ExchangeBuilder" && c.Name != ir.Constructor:
		return s.declarable("Exchange", []value{c.Arg(0, ""), interpret.Literal(exchangeTypes[strings.ToUpper(c.Name[:1])+c.Name[1:]])}, "name", "type")
	case o == nil && class == "BindingBuilder":
		return s.Each(c.Arg(0, ""), func(destination value) value {
			kind := map[bool]string{true: "EXCHANGE", false: "QUEUE"}[family(interpret.TypeOf(destination).Short()) == "Exchange"]
			return s.declarable("Binding", []value{s.nameOf(destination), interpret.Literal(kind), interpret.Literal("")},
				"destination", "destinationType", "routingKey")
		})
	case o == nil || o.Class != nil:
	case class == "Binding":
		return s.bindingMethod(o, c)
	case class == "Queue" || class == "Exchange":
		return s.builderMethod(o, c)
	}
	return nil
}

// nameOf gives the name of a queue or an exchange. A string is its own.
func (s *scanner) nameOf(v value) value {
	return s.Each(v, func(v value) value {
		if o, ok := v.(*interpret.Object); ok && o.Fields["name"] != nil {
			return s.Narrow(o.Fields["name"])
		}
		return v
	})
}

// builderMethod serves a builder and what it builds, which are one object.
func (s *scanner) builderMethod(o *interpret.Object, c *interpret.Call) value {
	arguments := interpret.AsList(o.Fields["arguments"])
	switch name := c.Name; {
	case name == "getName" || name == "getActualName":
		return s.nameOf(o)
	case builderArguments[name] != "":
		s.Put(arguments, interpret.Literal(builderArguments[name]), c.Arg(0, ""))
	case fixedArguments[name].Key != nil:
		s.Put(arguments, fixedArguments[name].Key, fixedArguments[name].Value)
	case name == "withArgument" || name == "addArgument":
		s.Put(arguments, c.Arg(0, ""), c.Arg(1, ""))
	case name == "withArguments":
		s.Elements(c.Arg(0, ""), func(key, v value) { s.Put(arguments, key, v) })
	case slices.Contains([]string{"durable", "exclusive", "autoDelete", "internal", "delayed",
		"setDelayed", "setInternal", "setShouldDeclare", "suppressDeclaration"}, name):
		_, field := interpret.Property(name)
		s.Store(o, field, cmp.Or[value](c.Arg(0, ""), interpret.True))
	case strings.HasPrefix(name, "get"):
		return nil
	}
	return o
}

// bindingMethod gives a new binding at each step, as one builder may be used for several keys.
func (s *scanner) bindingMethod(old *interpret.Object, c *interpret.Call) value {
	b, first := s.NewObject("Binding", maps.Clone(old.Fields)), c.Arg(0, "")
	arguments := s.Merged(b.Fields["arguments"])
	b.At, b.Fields["arguments"] = old.At, arguments
	switch c.Name {
	case "to":
		b.Fields["exchange"] = s.nameOf(first)
	case "with":
		b.Fields["routingKey"], b.At = first, s.Site(first).At
	case "withQueueName":
		b.Fields["routingKey"] = b.Fields["destination"]
	case "where":
		b.Fields["header"] = first
	case "matches":
		s.Put(arguments, b.Fields["header"], first)
	case "exists":
		s.Put(arguments, b.Fields["header"], interpret.Null{})
	case "exist":
		s.Elements(b.Fields["header"], func(_, name value) { s.Put(arguments, name, interpret.Null{}) })
	case "whereAll", "whereAny":
		s.Put(arguments, interpret.Literal("x-match"), interpret.Literal(strings.ToLower(c.Name[len("where"):])))
		if _, named := first.(*interpret.Text); named {
			b.Fields["header"] = interpret.ListOf(c.Args...)
			break
		}
		fallthrough
	case "and":
		b.Fields["arguments"] = s.Merged(arguments, first)
	case "noargs", "match":
	default:
		return nil
	}
	return b
}
