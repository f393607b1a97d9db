package spring

import (
	"cmp"
	"maps"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// containerFrom models a factory's createListenerContainer. Given an endpoint, the container is that endpoint.
func (s *scanner) containerFrom(c *interpret.Call) value {
	if endpoint, ok := c.Arg(0, "").(*interpret.Object); ok {
		return endpoint
	}
	container := s.NewObject("SimpleMessageListenerContainer", map[string]value{bootConfigured: interpret.True})
	if factory, ok := c.Receiver.(*interpret.Object); ok {
		container.Fields = maps.Clone(factory.Fields)
	}
	s.containers = append(s.containers, container)
	return container
}

// readContainer records a listener container that code has set up.
func (s *scanner) readContainer(top *ir.Class, container *interpret.Object) {
	s.Enter(top, container.At, func() {
		s.requeues = facts.Position{}
		d := s.Consume(top, container.At, func() {
			s.Each(container.Fields["messageListener"], func(listener value) value {
				if adapter, ok := listener.(*interpret.Object); ok && strings.HasSuffix(adapter.Type.Name, "ListenerAdapter") && adapter.Class == nil {
					name := cmp.Or(text(adapter.Fields["defaultListenerMethod"]), text(adapter.Fields["second"]), "handleMessage")
					if _, isListener := adapter.Fields["first"].(*interpret.Closure); !isListener &&
						s.Method(s.ClassOf(interpret.TypeOf(adapter.Fields["first"])), name) != nil {
						return s.Send(adapter.Fields["first"], name, interpret.Part(facts.FieldBody, ""))
					}
					listener = adapter.Fields["first"]
				}
				args := []value{s.receivedMessage(ir.Type{}, nil), s.NewObject("Channel", nil)}
				if method := s.Method(s.ClassOf(interpret.TypeOf(listener)), "onMessage"); method != nil {
					return s.Send(listener, method.Name, args[:min(len(method.Params), 2)]...)
				} else if _, isClosure := listener.(*interpret.Closure); isClosure {
					return s.Apply(listener, args[0])
				}
				s.Lose("the container's listener could not be followed")
				return nil
			})
		})
		var receiving facts.Receiving
		if !strings.HasSuffix(container.Type.Name, "Endpoint") { // an endpoint's settings are those of a factory that is chosen later
			receiving, _ = s.settling(container, nil)
		}
		s.addConsumers([]value{container.Fields["queues"]}, container.At, d, receiving)
	})
}
