package spring

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// This file says what Spring Cloud Stream's binder makes of a binding's settings. A destination is a topic
// exchange, and a group's queue is DESTINATION.GROUP, bound with "#".

const (
	streamPackage = "org.springframework.cloud.stream"
	streamPrefix  = "spring.cloud.stream."
)

var rabbitBinder = regexp.MustCompile(`spring-cloud-(?:starter-stream-rabbit|stream-binder-rabbit)`)

func usesBinder(modules []*module) bool {
	return slices.ContainsFunc(modules, func(m *module) bool { return rabbitBinder.MatchString(m.build) })
}

// streamBinding is one input or output. Its side is "consumer" or "producer".
type streamBinding struct {
	*scanner
	name, side string
	at         facts.Position
}

// streamBinding gives nil for one that another binder serves.
func (s *scanner) streamBinding(name, side string, at facts.Position) *streamBinding {
	b := &streamBinding{s, cmp.Or(text(s.property(streamPrefix+"function.bindings."+name)), name), side, at}
	binder := text(cmp.Or(b.common("binder"), s.property(streamPrefix+"default-binder")))
	if kind := cmp.Or(text(s.property(streamPrefix+"binders."+binder+".type")), binder); kind != "" && !strings.HasPrefix(kind, "rabbit") {
		return nil
	}
	b.at = cmp.Or(s.settings[relaxed(streamPrefix+"bindings."+b.name+".destination")].at, at)
	return b
}

// common gives a setting that every binder has, or nil.
func (b *streamBinding) common(name string) value {
	return cmp.Or(b.property(streamPrefix+"bindings."+b.name+"."+name), b.property(streamPrefix+"default."+name))
}

// option gives a setting of RabbitMQ's binder, or nil.
func (b *streamBinding) option(name string) value {
	return cmp.Or(b.property(streamPrefix+"rabbit.bindings."+b.name+"."+b.side+"."+name), b.property(streamPrefix+"rabbit.default."+b.side+"."+name))
}

func (b *streamBinding) isOn(name string, byDefault bool) bool {
	if flag := interpret.Flag(b.option(name)); flag != nil {
		return *flag
	}
	return byDefault
}

func (b *streamBinding) prefixed(parts ...value) value {
	return b.Every(append([]value{cmp.Or[value](b.option("prefix"), interpret.Literal(""))}, parts...), func(parts []value) value { return b.Join(parts...) })
}

func (b *streamBinding) destinations() value {
	return cmp.Or[value](b.splitCommas(b.common("destination")), interpret.Literal(b.name))
}

// provisionExchange declares a destination's exchange, and gives its name.
func (b *streamBinding) provisionExchange(destination value) value {
	e := b.declarable("Exchange", []value{b.prefixed(destination), cmp.Or[value](b.option("exchange-type"), interpret.Literal("topic"))}, "name", "type")
	e.At, e.Fields["delayed"], e.Fields["durable"] = b.at, b.option("delayed-exchange"), interpret.BoolOf(b.isOn("exchange-durable", true))
	if e.Fields["arguments"] = (&interpret.List{Open: true}); b.isOn("declare-exchange", true) {
		b.declare(e, 0)
	}
	return e.Fields["name"]
}

// provisionQueue declares and binds the queue of a group, which is nil for an anonymous consumer. It gives the queue's name.
func (b *streamBinding) provisionQueue(destination, group value) value {
	exchange := b.provisionExchange(destination)
	q := b.declarable("Queue", []value{b.prefixed(destination, interpret.Literal("."), group)}, "name")
	if group == nil {
		q.Fields["name"], q.Fields["durable"], q.Fields["autoDelete"] = b.anonymous(b.name), interpret.False, interpret.True
	} else if b.isOn("queue-name-group-only", false) {
		q.Fields["name"] = b.prefixed(group)
	}
	arguments := &interpret.List{Open: true}
	if q.At, q.Fields["arguments"] = b.at, arguments; !b.isOn("bind-queue", true) {
		return q.Fields["name"]
	}
	if b.isOn("auto-bind-dlq", false) {
		b.provisionDeadLetters(q.Fields["name"], arguments)
	}
	b.declare(q, 0)
	keys := []value{cmp.Or[value](b.option("binding-routing-key"), b.FromSetting(interpret.Literal("#"), "binding-routing-key", facts.Position{}, true))}
	if delimiter := text(b.option("binding-routing-key-delimiter")); delimiter != "" && text(keys[0]) != "" {
		all := text(keys[0])
		keys = nil
		for key := range strings.SplitSeq(all, delimiter) {
			keys = append(keys, interpret.Literal(strings.TrimSpace(key)))
		}
	}
	for _, key := range keys {
		b.bindQueue(q.Fields["name"], exchange, key)
	}
	return q.Fields["name"]
}

func (b *streamBinding) bindQueue(queue, exchange, key value) {
	binding := b.declarable("Binding", []value{queue, exchange, key}, "destination", "exchange", "routingKey")
	binding.At = cmp.Or(b.settings[relaxed(streamPrefix+"rabbit.bindings."+b.name+"."+b.side+".binding-routing-key")].at, b.at)
	b.declare(binding, 0)
}

func (b *streamBinding) provisionDeadLetters(queue value, arguments *interpret.List) {
	exchange := cmp.Or(b.option("dead-letter-exchange"), b.prefixed(interpret.Literal("DLX")))
	key := cmp.Or(b.option("dead-letter-routing-key"), queue)
	arguments.Entries = append(arguments.Entries, pair("x-dead-letter-exchange", exchange), pair("x-dead-letter-routing-key", key))
	e := b.declarable("Exchange", []value{exchange, cmp.Or[value](b.option("dead-letter-exchange-type"), interpret.Literal("direct"))}, "name", "type")
	q := b.declarable("Queue", []value{cmp.Or[value](b.option("dead-letter-queue-name"), b.Join(queue, interpret.Literal(".dlq")))}, "name")
	e.At, q.At, q.Fields["arguments"] = b.at, b.at, &interpret.List{Open: true}
	b.declare(interpret.ListOf(e, q), 0)
	b.bindQueue(q.Fields["name"], exchange, key)
}

// consume records a consumer of an input.
func (b *streamBinding) consume(in *ir.Class, at facts.Position, receive func()) {
	var queues []value
	b.Elements(b.destinations(), func(_, destination value) { queues = append(queues, b.provisionQueue(destination, b.common("group"))) })
	// The binder retries three times, and then rejects.
	b.addConsumers(queues, at, b.Consume(in, at, receive), facts.Receiving{AutoAck: new(false), Prefetch: new(true), CountsAttempts: new(true)})
}

var headerExpression = regexp.MustCompile(`^\s*headers(?:\[['"]?([\w.-]+)['"]?\]|\.(\w+))\s*$`)

// key gives the routing key of a message on an output.
func (b *streamBinding) key(destination value, message *interpret.Object) value {
	expression := text(b.option("routing-key-expression"))
	header, path := headerExpression.FindStringSubmatch(expression), strings.Split(strings.TrimSpace(expression), ".")
	switch {
	case expression == "" && b.common("producer.partition-key-expression") != nil:
		return b.Join(destination, interpret.Literal("-"), b.Unknown("partition", "it is chosen for each message"))
	case expression == "":
		return interpret.Unplaced(cmp.Or(b.option("routing-key"), destination))
	case header != nil:
		return b.Index(b.Member(b.Member(message, "messageProperties"), "headers"), interpret.Literal(header[1]+header[2]))
	case path[0] == "payload" && len(path) == 2:
		return b.Send(message.Fields["body"], strings.TrimSuffix(path[1], "()"))
	}
	return interpret.Unplaced(b.expression(strings.ReplaceAll(expression, `"`, "'"), b.at))
}

// emit publishes a payload, or a message of Spring Messaging, on an output.
func (b *streamBinding) emit(sent value) {
	b.Elements(b.destinations(), func(_, destination value) {
		exchange := b.provisionExchange(destination)
		b.Elements(b.splitCommas(b.common("producer.required-groups")), func(_, group value) { b.provisionQueue(destination, group) })
		b.Each(sent, func(sent value) value {
			message, ok := sent.(*interpret.Object)
			if !ok || message.Class != nil || message.Type.Name != "Message" {
				message = b.newMessage(sent, nil)
			}
			if !interpret.Absent(sent) {
				b.publish(message, interpret.Message{Exchange: exchange, Key: b.key(destination, message), Fixer: sent,
					Sending: facts.Sending{Persistent: new(true)}})
			}
			return nil
		})
	})
}
