package spring

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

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
		if s.tellListeners(c.At(0)) {
			return interpret.Null{}
		}
	}
	return nil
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
