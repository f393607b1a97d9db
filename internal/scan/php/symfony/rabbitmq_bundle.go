package symfony

import (
	"cmp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// This file reads php-amqplib's RabbitMQ bundle, whose producers and consumers are all in the configuration.

const (
	bundleKey       = "old_sound_rabbit_mq"
	bundleNamespace = `OldSound\RabbitMqBundle`
	producerType    = "ProducerInterface"
)

// bundleEntries gives the entries of one of the bundle's sections.
func (s *scanner) bundleEntries(section string) (entries []interpret.Entry) {
	for _, document := range s.documents {
		listed := child(document, bundleKey).Entry(section)
		entries = append(entries, interpret.AsList(s.expand(listed.Value, listed.At)).All()...)
	}
	return entries
}

func (s *scanner) readBundle(top *ir.Class) {
	for _, e := range s.bundleEntries("producers") {
		options := interpret.AsList(e.Value)
		if exchange := s.declareBundleExchange(options); text(child(options, "queue_options").Entry("name").Value) != "" {
			s.declareBundleQueue(exchange, options.Entry("queue_options"))
		}
	}
	for _, section := range []string{"consumers", "batch_consumers", "anon_consumers", "multiple_consumers"} {
		for _, e := range s.bundleEntries(section) {
			options := interpret.AsList(e.Value)
			exchange := s.declareBundleExchange(options)
			if section != "multiple_consumers" {
				s.consumeForBundle(top, s.declareBundleQueue(exchange, cmp.Or(options.Entry("queue_options"), interpret.Entry{At: e.At})), e, options)
			}
			for _, q := range child(options, "queues").All() {
				s.consumeForBundle(top, s.declareBundleQueue(exchange, q), q, options)
			}
		}
	}
	for _, section := range []string{"rpc_clients", "rpc_servers", "dynamic_consumers"} {
		for _, e := range s.bundleEntries(section) {
			s.Report(facts.Problem{
				At: e.At, Message: "the bundle's " + section + " are not read", Omits: facts.OmitsFile,
				Fix: "say what the service publishes and handles under services: in evcatalog.yaml",
			})
		}
	}
	for _, e := range s.bundleEntries("bindings") {
		b := interpret.AsList(e.Value)
		s.Bind(interpret.Binding{
			At: e.At, Exchange: b.Entry("exchange").Value, Destination: b.Entry("destination").Value, Key: b.Entry("routing_key").Value,
			Arguments: b.Entry("arguments").Value, ToExchange: facts.IsTrue(interpret.Flag(b.Entry("destination_is_exchange").Value)),
		})
	}
}

func bundleDeclaration(e interpret.Entry) interpret.Declaration {
	option := func(name string, otherwise interpret.Value) interpret.Value {
		return cmp.Or(interpret.AsList(e.Value).Entry(name).Value, otherwise)
	}
	d := interpret.Declaration{At: e.At, Name: option("name", interpret.Literal("")), Type: option("type", nil), Arguments: &interpret.List{Open: true}}
	if option("declare", interpret.True) == interpret.True && option("passive", interpret.False) == interpret.False {
		d.Durable, d.AutoDelete = option("durable", interpret.True), option("auto_delete", interpret.False)
		d.Exclusive, d.Internal = option("exclusive", interpret.False), option("internal", interpret.False)
		arguments := &interpret.List{}
		for _, argument := range interpret.AsList(option("arguments", nil)).All() {
			if typed := interpret.AsList(argument.Value).All(); len(typed) == 2 { // ['S', 'orders.dlx']
				argument.Value = typed[1].Value
			}
			arguments.Add(argument)
		}
		d.Arguments = arguments
	}
	return d
}

func (s *scanner) declareBundleExchange(options *interpret.List) interpret.Value {
	d := bundleDeclaration(options.Entry("exchange_options"))
	s.DeclareExchange(d)
	return d.Name
}

func (s *scanner) declareBundleQueue(exchange interpret.Value, options interpret.Entry) interpret.Value {
	d := bundleDeclaration(options)
	if name, fixed := interpret.Fixed(d.Name); fixed && name == "" {
		d.Name, d.Durable, d.Exclusive, d.AutoDelete = s.ServerNamed(text(exchange)), interpret.False, interpret.True, interpret.True
	}
	s.DeclareQueue(d)
	keys := items(interpret.AsList(options.Value).Entry("routing_keys"))
	if len(keys) == 0 {
		keys = []interpret.Entry{{At: options.At}}
	}
	for _, key := range keys {
		s.Bind(interpret.Binding{At: key.At, Exchange: exchange, Destination: d.Name, Key: key.Value})
	}
	return d.Name
}

// consumeForBundle follows the callback that an entry names. Options are those of its consumer.
func (s *scanner) consumeForBundle(top *ir.Class, queue interpret.Value, e interpret.Entry, options *interpret.List) {
	callback := interpret.AsList(e.Value).Entry("callback")
	d := s.Consume(top, callback.At, func() {
		switch class := s.serviceClass(text(callback.Value)); {
		case s.Method(class, "batchExecute") != nil:
			s.Send(s.Instance(class), "batchExecute", interpret.ListOf(s.clients.Delivery()))
		case s.Method(class, "execute") != nil:
			s.Send(s.Instance(class), "execute", s.clients.Delivery())
		default:
			s.LoseAt(callback.At, "the consumer's callback was not read; if it is in a package, run composer install")
		}
	})
	s.AddConsumer(queue, callback.At, d, facts.Receiving{AutoAck: new(false), Prefetch: new(options.Entry("qos_options").Value != nil)})
}

// producer gives the one that a service's ID or alias, or a parameter's name, stands for. It gives nil for any other.
func (s *scanner) producer(id string) interpret.Value {
	for _, e := range s.bundleEntries("producers") {
		options, name := interpret.AsList(e.Value), plain(text(e.Key))
		if id == text(options.Entry("service_alias").Value) && id != "" ||
			plain(strings.TrimPrefix(id, bundleKey)) == strings.TrimSuffix(name, "producer")+"producer" || plain(id) == plain(bundleKey)+name+"producer" {
			return s.NewObject(producerType, map[string]interpret.Value{"options": options})
		}
	}
	return nil
}

// producerMethod gives nil for a call that is not a producer's publish.
func (s *scanner) producerMethod(c *interpret.Call) interpret.Value {
	if c.Name == "get" && strings.HasPrefix(text(c.At(0)), bundleKey) { // from the container
		return s.producer(text(c.Args[0]))
	}
	o, _ := c.Receiver.(*interpret.Object)
	t := interpret.TypeOf(c.Receiver)
	if class := s.ClassOf(t); class != nil && class.Parent.From(bundleNamespace) {
		t, o = class.Parent, s.producerOfClass(class)
	}
	if c.Name != "publish" || t.Name != producerType && !t.From(bundleNamespace) {
		return nil
	}
	var options *interpret.List
	var exchange interpret.Value = s.Unknown("exchange", "it is not known which of the bundle's producers this is")
	if o != nil {
		options = interpret.AsList(o.Fields["options"])
		exchange = bundleDeclaration(options.Entry("exchange_options")).Name
	}
	key := c.Arg(1, "routingKey")
	if interpret.Absent(key) {
		key = interpret.Unplaced(options.Entry("default_routing_key").Value)
	}
	defaults := mapOf(interpret.Literal("delivery_mode"), interpret.Number(2), interpret.Literal("headers"), c.Arg(3, "headers"))
	s.clients.Deliver(exchange, key, c.At(0), s.Merged(defaults, c.Arg(2, "additionalProperties")), new(false))
	return interpret.Null{}
}

// producerOfClass gives the producer whose "class" is one of the project's, or nil.
func (s *scanner) producerOfClass(class *ir.Class) *interpret.Object {
	for _, e := range s.bundleEntries("producers") {
		if options := interpret.AsList(e.Value); s.Class(text(options.Entry("class").Value)) == class {
			return s.NewObject(producerType, map[string]interpret.Value{"options": options})
		}
	}
	return nil
}
