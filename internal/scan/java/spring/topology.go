package spring

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// declare records the queues, exchanges and bindings in a value.
func (s *scanner) declare(v value, depth int) {
	s.Each(v, func(v value) value {
		o, _ := v.(*interpret.Object)
		switch u, unknown := v.(*interpret.Unknown); {
		case depth > 4:
		case interpret.AsList(v) != nil:
			s.Elements(v, func(_, element value) { s.declare(element, depth+1) })
		case unknown && (depth > 0 || u.Type.Short() == "Binding" || u.Type.Short() == "Declarables") && !interpret.Unused(u):
			s.Name(s.Text(u), interpret.Key, "binding", &facts.Evidence{At: s.Here()})
		case o == nil || o.Class != nil || o.Fields["shouldDeclare"] == interpret.False || o.Fields["suppressDeclaration"] != nil:
		case o.Type.Name == "Declarables":
			s.declare(o.Fields["declarables"], depth+1)
		case o.Type.Name == "Queue":
			s.DeclareQueue(declarationOf(o))
		case o.Type.Name == "Exchange":
			s.declareExchange(o)
		case o.Type.Name == "Binding":
			s.Bind(interpret.Binding{
				At: cmp.Or(o.At, s.Here()), Exchange: o.Fields["exchange"], Destination: o.Fields["destination"], Key: o.Fields["routingKey"],
				Arguments: o.Fields["arguments"], ToExchange: text(o.Fields["destinationType"]) == "EXCHANGE",
			})
		}
		return nil
	})
}

func (s *scanner) flag(o *interpret.Object, name string) *bool {
	return interpret.Flag(s.Narrow(o.Fields[name]))
}

func declarationOf(o *interpret.Object) interpret.Declaration {
	return interpret.Declaration{
		At: o.At, Name: o.Fields["name"], Type: o.Fields["type"], Arguments: o.Fields["arguments"],
		Durable: o.Fields["durable"], AutoDelete: o.Fields["autoDelete"], Exclusive: o.Fields["exclusive"], Internal: o.Fields["internal"],
	}
}

func (s *scanner) declareExchange(o *interpret.Object) {
	d := declarationOf(o)
	if facts.IsTrue(s.flag(o, "delayed")) {
		delayed := &interpret.List{Entries: []interpret.Entry{pair("x-delayed-type", d.Type)}}
		d.Arguments, d.Type = s.Merged(d.Arguments, delayed), interpret.Literal("x-delayed-message")
	}
	s.DeclareExchange(d)
}

// attribute evaluates one string of an annotation, or gives nil. The first name may be left out in the source if it is "value".
func (s *scanner) attribute(in *ir.Class, a *ir.Annotation, names ...string) value {
	n := a.Arg(map[bool]int{true: 0, false: -1}[names[0] == "value"], names...)
	if n == nil {
		return nil
	}
	return s.expand(s.Evaluate(in, n), in.File.Position(n))
}

// annotatedDeclarable makes the queue of a @Queue, or the exchange of an @Exchange.
func (s *scanner) annotatedDeclarable(in *ir.Class, a *ir.Annotation, kind, listener string) *interpret.Object {
	o := s.declarable(kind, []value{s.nameOf(s.attribute(in, a, "value", "name")), interpret.Literal("direct")}, "name", "type")
	if name, fixed := interpret.Fixed(o.Fields["name"]); kind == "Queue" && (interpret.Absent(o.Fields["name"]) || fixed && name == "") {
		o.Fields["name"] = s.anonymous(listener)
		o.Fields["durable"], o.Fields["exclusive"], o.Fields["autoDelete"] = interpret.False, interpret.True, interpret.True
	}
	for _, name := range []string{"type", "durable", "exclusive", "autoDelete", "internal", "delayed"} {
		o.Fields[name] = cmp.Or(s.attribute(in, a, name), o.Fields[name])
	}
	if o.At, o.Fields["arguments"] = a.At, s.annotatedArguments(in, a); !facts.IsFalse(interpret.Flag(s.attribute(in, a, "declare"))) {
		s.declare(o, 0)
	}
	return o
}

func (s *scanner) annotatedArguments(in *ir.Class, a *ir.Annotation) *interpret.List {
	l := &interpret.List{}
	for _, n := range a.Arg(-1, "arguments").Items() {
		argument := in.File.Nested(n)
		v := s.convert(s.attribute(in, argument, "value"), ir.Type{Name: text(s.attribute(in, argument, "type"))})
		l.Entries = append(l.Entries, interpret.Entry{Key: s.attribute(in, argument, "name"), Value: cmp.Or[value](v, interpret.Literal(""))})
	}
	return l
}

// queuesOf declares what a @RabbitListener declares, and gives its queues.
func (s *scanner) queuesOf(in *ir.Class, listener *ir.Annotation, name string) (queues []value) {
	for _, n := range listener.Arg(-1, "queues").Items() {
		queues = append(queues, s.expand(s.Evaluate(in, n), in.File.Position(n)))
	}
	for _, n := range listener.Arg(-1, "queuesToDeclare").Items() {
		if a := in.File.Nested(n); a != nil {
			queues = append(queues, s.annotatedDeclarable(in, a, "Queue", name))
		}
	}
	for _, n := range listener.Arg(-1, "bindings").Items() {
		binding := in.File.Nested(n)
		queue, exchange := in.File.Nested(binding.Arg(0, "value")), in.File.Nested(binding.Arg(-1, "exchange"))
		if queue == nil || exchange == nil {
			queues = append(queues, s.Unknown("queue", "this annotation cannot be read"))
			continue
		}
		q, x := s.annotatedDeclarable(in, queue, "Queue", name), s.annotatedDeclarable(in, exchange, "Exchange", name)
		queues = append(queues, q)
		bind := func(key value, at facts.Position) {
			b := s.declarable("Binding", []value{q.Fields["name"], x.Fields["name"], key, s.annotatedArguments(in, binding)},
				"destination", "exchange", "routingKey", "arguments")
			if b.At = at; !facts.IsFalse(interpret.Flag(s.attribute(in, binding, "declare"))) {
				s.declare(b, 0)
			}
		}
		keys := binding.Arg(-1, "key").Items()
		if len(keys) == 0 || text(x.Fields["type"]) == "fanout" {
			keys = nil
			bind(nil, binding.At)
		}
		for _, key := range keys {
			s.eachName(s.expand(s.Evaluate(in, key), in.File.Position(key)), 0, func(v value) { bind(v, in.File.Position(key)) })
		}
	}
	return queues
}

// eachName visits the names in a string, a queue, or lists of them.
func (s *scanner) eachName(v value, depth int, visit func(value)) {
	s.Each(v, func(v value) value {
		if interpret.AsList(v) != nil && depth < maxLookups {
			s.Elements(v, func(_, element value) { s.eachName(element, depth+1, visit) })
		} else if !interpret.Absent(v) {
			visit(s.nameOf(v))
		}
		return nil
	})
}
