package spring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// This file finds the code behind Spring Cloud Stream's inputs and outputs: function beans, StreamBridge,
// and the @StreamListener and @Output of versions before 4.

func (s *scanner) readStreams(top *ir.Class) {
	s.Enter(top, top.At, func() {
		for _, definition := range s.functionDefinitions() {
			s.readFunction(strings.Split(definition, "|"))
		}
		s.readStreamListeners()
	})
}

// functionType gives Consumer<T>, Function<T, R> or Supplier<R> for a bean that is one, and else no type.
func (s *scanner) functionType(b *bean) ir.Type {
	types := b.class.Supers
	if b.method != nil {
		types = []ir.Type{b.method.Returns}
	}
	for _, t := range types {
		if s.ClassOf(t) == nil && slices.Contains([]string{"Consumer", "Function", "Supplier"}, t.Short()) && len(t.Args) > 0 {
			return t
		}
	}
	return ir.Type{}
}

// functionDefinitions gives the functions that the settings name, or else the only one that there is.
func (s *scanner) functionDefinitions() []string {
	if listed := text(cmp.Or(s.property("spring.cloud.function.definition"), s.property(streamPrefix+"function.definition"))); listed != "" {
		return strings.FieldsFunc(listed, func(r rune) bool { return r == ';' || r == ' ' })
	}
	if all := slices.DeleteFunc(slices.Clone(s.beans), func(b *bean) bool { return s.functionType(b).Name == "" }); len(all) == 1 {
		return all[0].names[:1]
	}
	return nil
}

// readFunction follows one function, or several that are composed.
func (s *scanner) readFunction(names []string) {
	var chain []*bean
	for _, name := range names {
		if i := slices.IndexFunc(s.beans, func(b *bean) bool { return slices.Contains(b.names, name) && s.functionType(b).Name != "" }); i >= 0 {
			chain = append(chain, s.beans[i])
		}
	}
	name := strings.Join(names, "")
	if len(chain) < len(names) { // functionRouter, or a library's
		if input := s.streamBinding(name+"-in-0", "consumer", s.Here()); input != nil && input.common("destination") != nil {
			input.consume(s.Callers()[0].Class, input.at, func() { s.LoseAt(input.at, "the function "+name+" was not read") })
		}
		return
	}
	at, takes := chain[0].class.At, s.functionType(chain[0])
	if chain[0].method != nil {
		at = chain[0].method.At
	}
	run := func(args ...value) {
		for _, b := range chain {
			args = []value{s.Apply(s.valueOf(b), args...)}
		}
		if gives := s.functionType(chain[len(chain)-1]); gives.Short() != "Consumer" {
			s.emitResult(name+"-out-0", args[0], gives.Element())
		}
	}
	if takes.Short() == "Supplier" {
		s.Enter(chain[0].class, at, func() { run() })
	} else if input := s.streamBinding(name+"-in-0", "consumer", at); input != nil {
		input.consume(chain[0].class, at, func() { run(s.streamArgument(takes.Args[0])) })
	}
}

func (s *scanner) streamArgument(t ir.Type) value {
	switch t.Short() {
	case "Flux", "List":
		return interpret.ListOf(s.streamArgument(t.Element()))
	case "Message":
		return s.receivedMessage(t.Element(), nil)
	}
	return s.converted(t, nil)
}

func (s *scanner) emitResult(binding string, result value, t ir.Type) {
	output := s.streamBinding(binding, "producer", s.Here())
	switch {
	case output == nil || t.Element().Short() == "Void":
	case t.Short() == "Flux":
		s.Elements(result, func(_, element value) { output.emit(element) })
	default:
		output.emit(result)
	}
}

// readStreamListeners makes one consumer of the methods that listen to an input.
func (s *scanner) readStreamListeners() {
	var inputs []string
	listeners := map[string][]eventListener{}
	for _, class := range s.Classes {
		for _, method := range class.Methods {
			if a := method.Annotation("StreamListener"); a != nil && class.Instantiable() && s.exists(class) {
				input := text(s.Evaluate(class, a.Arg(0, "value", "target")))
				if listeners[input] == nil {
					inputs = append(inputs, input)
				}
				listeners[input] = append(listeners[input], eventListener{class: class, method: method, condition: a})
			}
		}
	}
	for _, name := range inputs {
		first := listeners[name][0]
		if input := s.streamBinding(name, "consumer", first.method.At); input != nil && name != "" {
			input.consume(first.class, first.method.At, func() { s.tellStreamListeners(listeners[name]) })
		}
	}
}

func (s *scanner) tellStreamListeners(listeners []eventListener) {
	var handlers []interpret.Handler
	for _, l := range listeners {
		h := interpret.Handler{When: logic.True, At: l.method.At, Run: func() { s.deliver(l.class, l.method, nil) }}
		if l.condition.Arg(-1, "condition") != nil {
			if h.When = s.conditionHolds(l, s.receivedMessage(ir.Type{}, nil)); h.When == nil {
				s.LoseAt(l.condition.At, "the condition of this listener is not evaluated")
				continue
			}
		}
		handlers = append(handlers, h)
	}
	s.Select(s.Here(), handlers, nil)
}

// streamMethod models the ways to send on an output. It gives nil for any other call.
func (s *scanner) streamMethod(c *interpret.Call) value {
	if !s.streams {
		return nil
	}
	channel := func(name value) value { return s.NewObject("MessageChannel", map[string]value{"name": name}) }
	o, _ := c.Receiver.(*interpret.Object)
	switch declared := s.Method(s.ClassOf(interpret.TypeOf(c.Receiver)), c.Name); {
	case declared != nil && declared.Annotation("Output") != nil:
		return channel(cmp.Or[value](s.Evaluate(declared.Class, declared.Annotation("Output").Arg(0, "value")), interpret.Literal(c.Name)))
	case c.Name == "output" && interpret.TypeOf(c.Receiver).From(streamPackage):
		return channel(interpret.Literal(c.Name))
	case c.Name != "send":
	case o != nil && c.Class() == "MessageChannel":
		return s.sendOn(o.Fields["name"], c.At(0))
	case c.Class() == "StreamBridge" || c.Class() == "StreamOperations":
		if len(c.Args) > 2 && !strings.Contains(interpret.TypeOf(c.Args[2]).Name, "MimeType") && interpret.TypeOf(c.Args[1]).Name == "String" {
			return s.sendOn(c.Args[0], c.Args[2]) // the second names a binder
		}
		return s.sendOn(c.At(0), c.At(1))
	}
	return nil
}

func (s *scanner) sendOn(binding, sent value) value {
	s.Each(binding, func(binding value) value {
		if name, fixed := interpret.Fixed(binding); !fixed {
			s.Publish(interpret.Message{Exchange: binding, Key: binding, Body: sent, Fixer: sent})
		} else if output := s.streamBinding(name, "producer", s.Here()); output != nil {
			output.emit(sent)
		}
		return nil
	})
	return s.Unknown("sent", "it comes from the binder")
}
