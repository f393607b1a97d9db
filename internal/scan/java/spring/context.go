package spring

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

var eventListeners = []string{"EventListener", "TransactionalEventListener", "ApplicationModuleListener"}

func isProvider(t ir.Type) bool {
	return len(t.Args) == 1 && slices.Contains([]string{"ObjectProvider", "ObjectFactory", "Provider"}, t.Short())
}

// contextMethod models what code asks of the container while it runs. It gives nil for any other call.
func (s *scanner) contextMethod(c *interpret.Call) value {
	t := interpret.TypeOf(c.Receiver)
	switch {
	case isProvider(t) && slices.Contains([]string{"get", "getObject", "getIfAvailable", "getIfUnique"}, c.Name):
		if bean := s.choose(s.candidates(t.Element()), &ir.Field{}); bean != nil {
			return bean
		}
		provided := s.Unknown("bean", "it is set by the container or at run time")
		provided.Type, provided.Injected = t.Element(), true
		return provided
	case c.Name == "publishEvent" && s.Consuming():
		if event, ok := c.Arg(0, "").(*interpret.Object); ok && event.Class != nil && s.tellListeners(event) {
			return interpret.Null{}
		}
	}
	return nil
}

// tellListeners follows a message that a consumer passes on as an application event, as the choice may be made there.
func (s *scanner) tellListeners(event *interpret.Object) (heard bool) {
	for _, b := range s.beans {
		for i := 0; b.method == nil && i < len(b.class.Methods); i++ {
			method := b.class.Methods[i]
			a := method.Annotation(eventListeners...)
			if a == nil || len(method.Params) != 1 || !s.loaded(b.class) || !slices.Contains(s.Lineage(event.Class), s.ClassOf(method.Params[0].Type)) {
				continue
			}
			if heard = true; a.Arg(-1, "condition") != nil {
				s.LoseAt(a.At, "the condition of this event listener is not evaluated")
			} else {
				s.Attempt(func() {
					s.RunForOneCaller(method, &interpret.Call{Receiver: s.Instance(b.class), Args: []value{event}})
				})
			}
		}
	}
	return heard
}

// bootProperties is the part of Spring Boot's RabbitProperties that holds names.
func (s *scanner) bootProperties() value {
	template := s.NewObject("Template", map[string]value{})
	for field, name := range map[string]string{"exchange": "exchange", "routingKey": "routing-key", "defaultReceiveQueue": "default-receive-queue"} {
		template.Fields[field] = s.expand(interpret.Literal("${spring.rabbitmq.template."+name+"}"), s.Here())
	}
	return s.NewObject("RabbitProperties", map[string]value{"template": template})
}

// isEntryPoint reports whether the container calls a component's method of its own accord.
func (s *scanner) isEntryPoint(method *ir.Method) bool {
	return slices.ContainsFunc(method.Annotations, func(a *ir.Annotation) bool { return lexicon.Trigger.Has(a.Type.Short()) }) ||
		method.Public && (s.Inherits(method.Class, "CommandLineRunner", "ApplicationRunner", "ApplicationListener", "RabbitListenerConfigurer", "Job") ||
			method.Class.Annotation("RestController", "Controller", "GrpcService") != nil)
}
