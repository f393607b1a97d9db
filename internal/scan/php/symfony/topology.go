package symfony

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/php/amqp"
)

// Constant gives the constants of PHP's clients.
func (s *scanner) Constant(class, name string) interpret.Value {
	return s.clients.Constant(class, name)
}

func flag(options *interpret.List, bit int) *bool {
	flags, err := strconv.Atoi(text(cmp.Or[interpret.Value](options.Entry("flags").Value, interpret.Number(amqp.Durable))))
	if err != nil || flags&amqp.Passive != 0 {
		return nil
	}
	return new(flags&bit != 0)
}

// declare records what a transport sets up. Publishers set up their queues too.
func (s *scanner) declare(t *transport, consumed bool) {
	options := child(t.options, "exchange")
	// Without auto_setup the defaults may never have been declared by anyone.
	automatic := !facts.IsFalse(interpret.Flag(t.options.Entry("auto_setup").Value))
	kind := options.Entry("type").Value
	if interpret.Absent(kind) && automatic {
		kind = interpret.Literal("fanout")
	}
	s.Texts([]interpret.Value{t.exchange()}, func(names []*interpret.Text) {
		e := facts.Exchange{Type: text(kind), Durable: flag(options, amqp.Durable), AutoDelete: flag(options, amqp.AutoDelete),
			Internal: flag(options, amqp.Internal)}
		e.At = cmp.Or(t.options.Entry("exchange").At, t.at)
		e.Name = s.Name(names[0], interpret.Exchange, "", &e.Evidence)
		if e.Arguments, e.AllArguments = s.Arguments(options.Entry("arguments").Value); !automatic {
			e.Durable, e.AllArguments = nil, false
		}
		if e.Name.Text != "" && !e.Name.Unresolved() {
			s.Service.Exchanges = append(s.Service.Exchanges, e)
		}
	})
	for _, source := range child(options, "bindings").All() {
		s.bind(source.Key, t.exchange(), source, facts.Binding{ToExchange: true})
	}
	queues, explicit := t.queues()
	for _, q := range queues {
		if _, known := interpret.Fixed(q.Key); !explicit && !consumed && (!automatic || !known) {
			continue
		}
		s.declareQueue(t, q, automatic)
		binding := facts.Binding{}
		if !automatic && interpret.AsList(q.Value).Entry("binding_keys").Value == nil {
			binding.Inferred = "Messenger's default, and auto_setup is off"
		}
		if name, fixed := interpret.Fixed(t.exchange()); name != "" || !fixed {
			s.bind(t.exchange(), q.Key, q, binding)
		}
	}
}

var integerArguments = []string{"x-delay", "x-expires", "x-max-length", "x-max-length-bytes", "x-max-priority", "x-message-ttl", "x-delivery-limit"}

func (s *scanner) declareQueue(t *transport, e interpret.Entry, automatic bool) {
	options := interpret.AsList(e.Value)
	s.Texts([]interpret.Value{e.Key}, func(names []*interpret.Text) {
		q := facts.Queue{
			Durable: flag(options, amqp.Durable), AutoDelete: flag(options, amqp.AutoDelete), Exclusive: flag(options, amqp.Exclusive),
			Failures: s.isFailureTransport(t),
		}
		q.At = e.At
		q.Name = s.Name(names[0], interpret.Queue, "", &q.Evidence)
		q.Arguments, q.AllArguments = s.Arguments(options.Entry("arguments").Value)
		for _, name := range integerArguments {
			if spelled, ok := q.Arguments.Text(name); ok {
				if number, err := strconv.Atoi(spelled); err == nil {
					q.Arguments[name] = float64(number)
				}
			}
		}
		if _, unknown := e.Value.(*interpret.Unknown); !automatic || unknown {
			q.Durable, q.AllArguments = nil, false
		}
		s.Service.Queues = append(s.Service.Queues, q)
	})
}

// bind records a binding for each of an entry's binding_keys, or one with the empty key.
func (s *scanner) bind(exchange, destination interpret.Value, e interpret.Entry, b facts.Binding) {
	options := interpret.AsList(e.Value)
	keys := items(options.Entry("binding_keys"))
	if unknown, ok := e.Value.(*interpret.Unknown); ok {
		keys = []interpret.Entry{{Value: unknown}}
	} else if interpret.Absent(options.Entry("binding_keys").Value) {
		keys = []interpret.Entry{{Value: interpret.Literal("")}}
	}
	b.Arguments, _ = s.Arguments(options.Entry("binding_arguments").Value)
	role := map[bool]interpret.Role{true: interpret.Exchange, false: interpret.Queue}[b.ToExchange]
	for _, key := range keys {
		if interpret.Absent(key.Value) {
			key.Value = interpret.Literal("")
		}
		s.Texts([]interpret.Value{exchange, destination, key.Value}, func(names []*interpret.Text) {
			b := b
			b.At, b.Constant = cmp.Or(key.At, e.At), interpret.ConstantOf(names[2])
			b.Exchange, b.Destination = s.Name(names[0], interpret.Exchange, "binding", &b.Evidence), s.Name(names[1], role, "binding", &b.Evidence)
			b.Key = s.Name(names[2], interpret.Key, "binding", &b.Evidence)
			s.Service.Bindings = append(s.Service.Bindings, b)
		})
	}
}

func (s *scanner) failureTransport(t *transport) string {
	return cmp.Or(text(t.settings.Entry("failure_transport").Value), text(s.messenger.Entry("failure_transport").Value))
}

func (s *scanner) isFailureTransport(t *transport) bool {
	return len(t.published) == 0 && slices.ContainsFunc(s.transports, func(other *transport) bool { return other != t && s.failureTransport(other) == t.name })
}

// receiving describes a worker: it fetches one message at a time, and retries by publishing again.
func (s *scanner) receiving(t *transport) facts.Receiving {
	r := facts.Receiving{AutoAck: new(false), Prefetch: new(true), CountsAttempts: new(true), FailsTo: s.failureTransport(t), Decoder: s.decoder(t)}
	strategy := child(t.settings, "retry_strategy")
	retries, err := strconv.Atoi(text(cmp.Or[interpret.Value](strategy.Entry("max_retries").Value, interpret.Number(3))))
	if err == nil && strategy.Entry("service").Value == nil {
		r.Retries = &retries
	}
	return r
}
