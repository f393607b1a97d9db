package spring

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// defaultFactory is the bean that makes the container of a listener that names none.
const defaultFactory = "rabbitListenerContainerFactory"

// listenersOn gives each @RabbitListener of a class or a method.
func (s *scanner) listenersOn(in *ir.Class, d *ir.Declaration) []*ir.Annotation {
	all := s.annotated(d, "RabbitListener")
	for _, n := range d.Annotation("RabbitListeners").Arg(0, "value").Items() {
		if a := in.File.Nested(n); a != nil {
			all = append(all, a)
		}
	}
	return all
}

func (s *scanner) readListeners(class *ir.Class) {
	var handlers []*ir.Method
	for _, above := range s.Lineage(class) {
		for _, method := range above.Methods {
			if method.Annotation("RabbitHandler") != nil {
				handlers = append(handlers, method)
			}
			for _, listener := range s.listenersOn(above, &method.Declaration) {
				s.listen(class, above, listener, []*ir.Method{method}, func(factory *interpret.Object) { s.deliver(class, method, factory) })
			}
		}
	}
	for _, above := range s.Lineage(class) {
		for _, listener := range s.listenersOn(above, &above.Declaration) {
			s.listen(class, above, listener, handlers, func(factory *interpret.Object) {
				s.chooseHandler(class, handlers, factory, listener.At)
			})
		}
	}
}

// listen records one listener of a class. In is the class in which its annotation stands.
func (s *scanner) listen(class, in *ir.Class, listener *ir.Annotation, methods []*ir.Method, receive func(factory *interpret.Object)) {
	s.Enter(in, listener.At, func() {
		name := ir.ShortName(class.Name)
		if len(methods) > 0 {
			name += "." + methods[0].Name
		}
		queues := s.queuesOf(in, listener, name)
		factory, _ := s.beanNamed(cmp.Or(text(s.attribute(in, listener, "containerFactory")), defaultFactory)).(*interpret.Object)
		s.requeues = facts.Position{}
		d := s.Consume(in, listener.At, func() {
			if in.File.Damaged {
				s.Lose("part of this file cannot be read, and may hold a handler")
			}
			receive(factory)
		})
		d.Strict = len(methods) == 0 || methods[0].Annotation("RabbitHandler") != nil
		if s.staysStopped(s.attribute(in, listener, "autoStartup")) {
			d = facts.Dispatch{Default: facts.Outcome{
				Verdict: facts.Unknown, At: listener.At, Reason: "its autoStartup is false, and no code is seen to start it",
			}}
		}
		s.addConsumers(queues, listener.At, d, s.receiving(in, listener, factory, methods))
	})
}

// staysStopped leaves out a setting, which a deployment may change.
func (s *scanner) staysStopped(autoStartup value) bool {
	flag, ok := autoStartup.(*interpret.Text)
	return ok && !flag.Setting && text(flag) == "false" && !s.Graph.Calls("getListenerContainer") && !s.Graph.Calls("getListenerContainers")
}

func (s *scanner) addConsumers(queues []value, at facts.Position, d facts.Dispatch, receiving facts.Receiving) {
	s.eachName(interpret.ListOf(queues...), 0, func(name value) { s.AddConsumer(name, at, d, receiving) })
}

// subject gives the part of a message that names its class, or nil if that is not known.
func (c conversion) subject() *facts.Subject {
	switch {
	case c.custom:
		return nil
	case c.json:
		return &facts.Subject{Field: facts.FieldHeader, Path: typeHeader}
	}
	return &facts.Subject{Field: facts.FieldClass}
}

// classOf gives the part of a message that names the class of a parameter's value as the source spells it, or nil if none does.
func (c conversion) classOf(method *ir.Method, declared *ir.Class) *facts.Subject {
	// The JSON converters make an object of the declared class if they can, whatever was sent.
	inferred := c.json && !c.mapped && declared != nil && declared.Instantiable() && method.Annotation("RabbitHandler") == nil
	subject := c.subject()
	if subject == nil || inferred || c.classes != nil {
		return nil
	}
	subject.Edits = []facts.Edit{{Op: facts.EditReplace, Text: "$", With: "."}}
	return subject
}

// payloadOf gives the parameter that takes the converted message, or nil.
func payloadOf(method *ir.Method) *ir.Field {
	for _, param := range method.Params {
		if param.Annotation("Header", "Headers") == nil && !isMessage(param.Type) &&
			!slices.Contains([]string{"Channel", "MessageHeaders", "MessageProperties"}, param.Type.Short()) {
			return param
		}
	}
	return nil
}

func isMessage(t ir.Type) bool { return t.Short() == "Message" && t.From("org.springframework") }

// deliver calls a listener's method with the message.
func (s *scanner) deliver(class *ir.Class, method *ir.Method, factory *interpret.Object) {
	var args []value
	for _, param := range method.Params {
		var arg value
		switch header := param.Annotation("Header"); {
		case header != nil:
			name := cmp.Or[value](s.Evaluate(method.Class, header.Arg(0, "value", "name")), interpret.Literal(param.Name))
			if arg = s.Header(text(name)); text(name) == "" {
				arg = &interpret.Unknown{
					Name: param.Name, Selects: true, FromMessage: true, Lost: facts.Step{At: param.At, What: "the name of this header is not known"},
				}
			}
		case param.Annotation("Headers") != nil || param.Type.Short() == "MessageHeaders":
			arg = interpret.Part(facts.FieldHeader, "")
		case isMessage(param.Type):
			arg = s.receivedMessage(param.Type.Element(), factory)
		case param.Type.Short() == "MessageProperties":
			arg = s.receivedMessage(ir.Type{}, nil).Fields["messageProperties"]
		case param.Type.Short() == "List" && isMessage(param.Type.Element()):
			arg = interpret.ListOf(s.receivedMessage(param.Type.Element().Element(), factory))
		case param.Type.Short() == "List" && factory != nil && factory.Fields["batchListener"] == interpret.True:
			arg = interpret.ListOf(s.converted(param.Type.Element(), factory))
		case param.Type.Short() == "Channel":
			arg = s.NewObject("Channel", nil)
		default:
			payload := s.converted(param.Type, factory)
			// A polymorphic type names its classes in the body.
			if declared := s.ClassOf(param.Type); param.Type.Name == "Object" || declared != nil && declared.Annotation("JsonTypeInfo") == nil {
				payload.ClassIn = s.conversionOf(factory).classOf(method, declared)
			}
			arg = payload
		}
		args = append(args, arg)
	}
	s.sendResult(method, s.Send(s.objectOf(class), method.Name, args...), factory)
}

// objectOf gives the container's object of a class.
func (s *scanner) objectOf(class *ir.Class) value {
	if found := s.candidates(ir.Type{Name: class.Name}); len(found) == 1 && interpret.TypeOf(s.valueOf(found[0])).Name == class.Name {
		return s.valueOf(found[0])
	}
	return s.Instance(class)
}

// chooseHandler picks a @RabbitHandler by the class of the payload.
func (s *scanner) chooseHandler(class *ir.Class, methods []*ir.Method, factory *interpret.Object, at facts.Position) {
	conversion := s.conversionOf(factory)
	subject := conversion.subject()
	var fallback *ir.Method
	var handlers []interpret.Handler
	var doubts []func()
	for _, method := range methods {
		payload := payloadOf(method)
		if payload == nil || payload.Type.Name == "Object" ||
			s.Evaluate(method.Class, method.Annotation("RabbitHandler").Arg(-1, "isDefault")) == interpret.True {
			if fallback = method; payload == nil || payload.Type.Name == "Object" {
				continue
			}
		}
		when := s.Conditions().Maybe()
		if subject != nil {
			when = s.Tests.ClassIs(*subject, s.idsOf(payload.Type, conversion))
		}
		handlers = append(handlers, interpret.Handler{
			When: when, At: method.At, Family: s.IsFamily(payload.Type), Run: func() { s.deliver(class, method, factory) },
		})
		doubts = append(doubts, func() {
			short, mayTake := payload.Type.Short(), logic.True
			if subject != nil && !lexicon.LooseType.Has(short) && s.wireName(payload.Type) != "" &&
				(s.ClassOf(payload.Type) != nil || !lexicon.Supertype.Has(short)) {
				mayTake = s.Tests.Passes(*subject, facts.OpSuffix, "."+short)
			}
			s.Where(mayTake, func() { s.LoseAt(method.At, "this handler may take it, depending on how the message is converted") })
		})
	}
	switch {
	case len(methods) == 0:
		s.LoseAt(at, "no method of the class has @RabbitHandler, and which one is called depends on the version of Spring AMQP")
	case len(handlers) == 0 && fallback != nil:
		s.deliver(class, fallback, factory)
	case subject == nil && len(handlers) > 0:
		s.LoseAt(at, "its handlers are chosen by a converter that is not followed")
		fallthrough
	default:
		s.Select(at, handlers, func() {
			for _, doubt := range doubts {
				doubt()
			}
			if fallback != nil {
				s.deliver(class, fallback, factory)
			} else {
				s.Refuse("Spring fails a message that no @RabbitHandler takes")
			}
		})
	}
}

// idsOf gives what a message may hold to be converted to a type.
func (s *scanner) idsOf(t ir.Type, conversion conversion) (ids []string) {
	names := s.Family(s.NameOf(t))
	for _, name := range names {
		ids = append(ids, cmp.Or(s.wireName(ir.Type{Name: name}), name))
	}
	for _, e := range conversion.classes.All() {
		if slices.Contains(names, text(e.Value)) {
			ids = append(ids, text(e.Key))
		}
	}
	return ids
}
