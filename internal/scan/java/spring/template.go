package spring

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

const templateType = "RabbitTemplate"

// bootConfigured is the field that marks a template or a container factory to which Spring Boot has applied the settings.
const bootConfigured = "configured"

// followsBoot is false for what code has made with "new" and not passed to a configurer. Nil stands for Spring Boot's own.
func followsBoot(o *interpret.Object) bool { return o == nil || o.Fields[bootConfigured] != nil }

// defaultTemplate is the one that Spring Boot makes from the settings.
func (s *scanner) defaultTemplate() *interpret.Object {
	if s.template == nil {
		s.template = s.NewObject(templateType, nil)
		s.configureTemplate(s.template)
		for _, b := range s.candidates(ir.Type{Name: "RabbitTemplateCustomizer"}) {
			s.Apply(s.valueOf(b), s.template)
		}
	}
	return s.template
}

func (s *scanner) configureTemplate(o *interpret.Object) {
	o.Fields["exchange"], o.Fields["routingKey"] = s.property("spring.rabbitmq.template.exchange"), s.property("spring.rabbitmq.template.routing-key")
	o.Fields["mandatory"] = cmp.Or(s.property("spring.rabbitmq.template.mandatory"), s.property("spring.rabbitmq.publisher-returns"))
	o.Fields[bootConfigured] = interpret.True
}

// templateMethod gives nil for a call that is not to a template or a channel.
func (s *scanner) templateMethod(c *interpret.Call) value {
	class := family(c.Class())
	if o, ok := c.Arg(0, "").(*interpret.Object); ok && class == "RabbitTemplateConfigurer" {
		s.configureTemplate(o)
	}
	if class == "Channel" {
		return s.channelMethod(c)
	}
	if !slices.Contains([]string{templateType, "AsyncRabbitTemplate", "AsyncAmqpTemplate", "RabbitAmqpTemplate", "BatchingRabbitTemplate",
		"RabbitMessagingTemplate"}, class) &&
		!s.Inherits(s.ClassOf(interpret.TypeOf(c.Receiver)), templateType) {
		return nil
	}
	template, known := c.Receiver.(*interpret.Object)
	if !known && c.Name != ir.Constructor {
		if template = s.defaultTemplate(); len(s.candidates(ir.Type{Name: templateType})) > 0 {
			template, known = s.choose(s.candidates(ir.Type{Name: templateType}),
				&ir.Field{Declaration: ir.Declaration{Name: "rabbitTemplate"}}).(*interpret.Object)
			if unknown := s.Unknown("exchange", "it is set on a template that is not known"); !known {
				template = s.NewObject(templateType, map[string]value{"exchange": unknown, "routingKey": s.Unknown("key", unknown.Lost.What)})
			}
		}
	}
	switch c.Name {
	case "convertAndSend", "convertSendAndReceive", "convertSendAndReceiveAsType", "send", "sendAndReceive":
		s.send(template, c)
	case "receive", "receiveAndConvert":
		if _, named := c.Arg(0, "").(*interpret.Text); named {
			s.addConsumers([]value{c.Args[0]}, s.Here(), facts.Dispatch{Default: facts.Outcome{Verdict: facts.CatchAll, At: s.Here()}}, facts.Receiving{})
		}
	case "invoke":
		return s.Apply(c.Arg(0, ""), template)
	case "execute":
		return s.Apply(c.Arg(0, ""), s.NewObject("Channel", nil))
	default:
		return nil
	}
	return s.Unknown("reply", "it comes from the broker")
}

// trails reports whether an argument is one of those that may follow the payload.
func (s *scanner) trails(arg value) bool {
	if c, ok := arg.(*interpret.Choice); ok {
		return slices.ContainsFunc(c.Alternatives, func(a interpret.Alternative) bool { return s.trails(a.Value) })
	}
	_, isClosure := arg.(*interpret.Closure)
	t, trailing := interpret.TypeOf(arg), []string{"MessagePostProcessor", "CorrelationData", "ParameterizedTypeReference"}
	return isClosure || slices.Contains(trailing, t.Short()) || s.Inherits(s.ClassOf(t), trailing...)
}

func (s *scanner) send(template *interpret.Object, c *interpret.Call) {
	count := min(len(c.Args), 3)
	for count > 1 && s.trails(c.Args[count-1]) {
		count--
	}
	// What is no string is the payload, whatever follows it.
	if i := slices.IndexFunc(c.Args[:count], s.isObject); i >= 0 {
		count = i + 1
	}
	if count == 0 {
		return
	}
	address := []value{interpret.Unplaced(s.Narrow(template.Fields["exchange"])), interpret.Unplaced(s.Narrow(template.Fields["routingKey"]))}
	copy(address[3-count:], c.Args[:count-1])
	// The overloads are easily mixed up, and only its name shows that such a key was meant for an exchange.
	if key, unknown := s.Narrow(address[1]).(*interpret.Unknown); unknown && count == 2 && strings.HasSuffix(strings.ToLower(s.ArgumentName(0)), "exchange") {
		address[1] = &interpret.Unknown{Name: s.ArgumentName(0), Lost: key.Lost}
	}
	s.Each(c.Args[count-1], func(payload value) value {
		message := s.asMessage(template, payload)
		for _, processor := range c.Args[count:] {
			if s.trails(processor) && !strings.Contains(interpret.TypeOf(processor).Name, "CorrelationData") {
				s.Attempt(func() { s.Apply(processor, message) })
			}
		}
		properties, _ := message.Fields["messageProperties"].(*interpret.Object)
		if extra := interpret.AsList(c.Arg(count, "")); extra != nil && properties != nil { // a RabbitMessagingTemplate takes headers
			properties.Fields["headers"] = s.Merged(properties.Fields["headers"], extra)
		}
		sent := interpret.Message{Exchange: address[0], Key: address[1], Fixer: payload, Sending: s.sending(template, properties)}
		if strings.HasPrefix(c.Name, "convert") && family(c.Class()) != "RabbitMessagingTemplate" {
			sent.Format, sent.Unwritable = s.writing(template, payload)
		}
		s.publish(message, sent)
		return nil
	})
}

// isObject reports whether a value is known not to be a string.
func (s *scanner) isObject(v value) bool {
	class := s.ClassOf(interpret.TypeOf(v))
	return class != nil && class.Kind != ir.Enum || strings.HasSuffix(interpret.TypeOf(v).Short(), "Map")
}

// publish records a message at an address.
func (s *scanner) publish(message *interpret.Object, sent interpret.Message) {
	sent.Body, sent.Rewritten = message.Fields["body"], message.Fields["rewritten"] == interpret.True
	if properties, ok := message.Fields["messageProperties"].(*interpret.Object); ok {
		sent.Headers = properties.Fields["headers"]
	}
	if class := text(message.Fields["class"]); class != "" {
		sent.Carries = []facts.Carried{{Field: facts.FieldClass, Value: class}}
	}
	s.Publish(sent)
}

func (s *scanner) sending(template, properties *interpret.Object) facts.Sending {
	sending := facts.Sending{Mandatory: new(false), Confirmed: new(false)}
	if properties != nil {
		if mode := s.Narrow(properties.Fields["deliveryMode"]); mode == nil || text(mode) != "" {
			sending.Persistent = new(text(mode) != "NON_PERSISTENT")
		}
	}
	switch {
	// The template sets the flag only where something can hear of a return.
	case !s.Graph.Calls("setReturnsCallback") && !s.Graph.Calls("setReturnCallback") && !s.Graph.Calls("CorrelationData"):
	case template.Fields["mandatory"] != nil:
		sending.Mandatory = s.flag(template, "mandatory")
	// Any component may set it on the template that all share.
	case s.Graph.Calls("setMandatory") || s.Graph.Calls("setMandatoryExpression") || s.Graph.Calls("setMandatoryExpressionString") || s.unreadSettings:
		sending.Mandatory = nil
	}
	confirms := cmp.Or(s.property("spring.rabbitmq.publisher-confirm-type"), s.property("spring.rabbitmq.publisher-confirms"))
	switch kind := strings.ToLower(text(confirms)); {
	case facts.IsTrue(s.flag(template, "channelTransacted")) || kind != "" && kind != "none" && kind != "false":
		sending.Confirmed = new(true)
	case s.Graph.Calls("setPublisherConfirmType") || s.Graph.Calls("setPublisherConfirms") ||
		s.Graph.Calls("setChannelTransacted") && template.Fields["channelTransacted"] == nil || confirms != nil && kind == "" || s.unreadSettings:
		sending.Confirmed = nil
	}
	return sending
}

// channelMethod models the little that listeners do with the client's own channel.
func (s *scanner) channelMethod(c *interpret.Call) value {
	switch c.Name {
	case "basicPublish":
		s.Publish(interpret.Message{Exchange: c.Arg(0, ""), Key: c.Arg(1, ""), Body: c.Arg(len(c.Args)-1, "")})
	case "basicNack", "basicReject":
		s.Refuse("it is rejected here")
		if c.Arg(len(c.Args)-1, "") == interpret.True &&
			!slices.ContainsFunc(s.Callers(), func(m *ir.Method) bool { return mentions(m, lexicon.AttemptCounter.Has) }) {
			s.requeues, s.rejects = cmp.Or(s.requeues, s.Here()), c.Name == "basicReject"
		}
	default:
		return nil
	}
	return interpret.Null{}
}
