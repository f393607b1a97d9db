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

// typeHeader is where the JSON converters put a payload's class.
const typeHeader = "__TypeId__"

func (s *scanner) newProperties() *interpret.Object {
	return s.NewObject("MessageProperties", map[string]value{"headers": &interpret.List{}})
}

func (s *scanner) newMessage(body, properties value) *interpret.Object {
	return s.NewObject("Message", map[string]value{"body": body, "messageProperties": cmp.Or[value](properties, s.newProperties())})
}

// receivedMessage serves as both Spring AMQP's Message and Spring Messaging's.
func (s *scanner) receivedMessage(payload ir.Type, factory *interpret.Object) *interpret.Object {
	headers := interpret.Part(facts.FieldHeader, "")
	message := s.newMessage(interpret.Part(facts.FieldBody, ""), s.NewObject("MessageProperties", map[string]value{
		"receivedRoutingKey": interpret.Part(facts.FieldKey, ""), "receivedExchange": interpret.Part(facts.FieldExchange, ""),
		"type": interpret.Part(facts.FieldType, ""), "headers": headers,
	}))
	message.Fields["headers"], message.Fields["payload"] = headers, s.converted(payload, factory)
	return message
}

// converted gives the body as a container factory's converter makes it. The factory may be nil.
func (s *scanner) converted(t ir.Type, factory *interpret.Object) *interpret.Received {
	payload := s.Decoded(facts.Subject{Field: facts.FieldBody}, t)
	payload.ByName = t.Name != "" && !s.conversionOf(factory).custom
	return payload
}

// fromMessage does what the application's converter does with a message that is being consumed. It gives nil for any other.
func (s *scanner) fromMessage(message value) value {
	if o, ok := message.(*interpret.Object); !ok || !interpret.IsReceived(o.Fields["body"]) {
		return nil
	}
	payload := s.converted(ir.Type{Name: "Object"}, nil)
	payload.ClassIn = s.conversionOf(nil).classOf(&ir.Method{}, nil)
	return payload
}

// messageMethod models Message, its properties and their builders. It gives nil for any other call.
func (s *scanner) messageMethod(c *interpret.Call) value {
	o, _ := c.Receiver.(*interpret.Object)
	class, first := c.Class(), c.Arg(0, "")
	if made := s.noteTrust(c); made != nil {
		return made
	}
	if c.Name == "fromMessage" && family(class) == "MessageConverter" {
		return s.fromMessage(first)
	}
	if o == nil {
		switch {
		case class == "Message" && c.Name == ir.Constructor && interpret.TypeOf(c.Receiver).From(amqpPackage):
			return s.newMessage(first, c.Arg(1, ""))
		case class == "MessageBuilder" && (c.Name == "withBody" || c.Name == "withPayload"):
			return s.newMessage(first, nil)
		case class == "MessageBuilder":
			return first
		case class == "MessageProperties" && c.Name == ir.Constructor, class == "MessagePropertiesBuilder" && c.Name == "newInstance":
			return s.newProperties()
		}
		return nil
	}
	properties := o
	if class == "Message" {
		properties, _ = o.Fields["messageProperties"].(*interpret.Object)
	}
	if o.Class != nil || properties == nil || properties.Type.Name != "MessageProperties" {
		return nil
	}
	headers := interpret.AsList(properties.Fields["headers"])
	switch verb, name := interpret.Property(c.Name); {
	case c.Name == "getHeader":
		return s.Index(properties.Fields["headers"], first)
	case c.Name == "andProperties":
		o.Fields["messageProperties"] = first
	case strings.HasPrefix(c.Name, "setHeader") && headers != nil:
		s.Put(headers, first, c.Arg(1, ""))
	case c.Name == "setType" && headers != nil:
		s.Put(headers, interpret.Literal("amqp_type"), first)
	case verb == "set":
		s.Store(properties, name, first)
	case verb == "get" && o.Fields[name] == nil, verb == "is":
		return s.Unknown(name, "it is a property of a message")
	case c.Name != "build":
		return nil
	}
	return o
}

// conversion is how payloads become messages, and messages payloads.
type conversion struct {
	json bool
	// custom is set for a converter or a class mapper that is not the library's.
	custom bool
	// mapped is set where the header decides the class even for a method that declares one.
	mapped bool
	// classes maps the IDs that the header may hold to classes.
	classes *interpret.List
	// trusted is as trustedField. A mapper of the application's own making trusts nothing by default.
	trusted   value
	ownMapper bool
}

// conversionOf reads the converter of a template or a container factory, which may be nil.
// Spring Boot gives the bean, if there is one, to those that it configures.
func (s *scanner) conversionOf(holder *interpret.Object) (c conversion) {
	var converter value
	if holder != nil {
		converter = s.Narrow(holder.Fields["messageConverter"])
	}
	if converter == nil {
		if len(s.converters) == 0 || !followsBoot(holder) {
			return conversion{custom: s.Graph.Calls("setMessageHandlerMethodFactory")}
		}
		converter = s.choose(s.converters, &ir.Field{})
	}
	o, ok := converter.(*interpret.Object)
	if !ok || o.Class != nil {
		return conversion{custom: true}
	}
	c.json, c.trusted = strings.HasPrefix(o.Type.Name, "Jackson"), o.Fields[trustedField]
	c.custom = !c.json && o.Type.Name != "SimpleMessageConverter" && o.Type.Name != "SerializerMessageConverter"
	c.mapped = o.Fields["classMapper"] != nil || text(s.Narrow(o.Fields["typePrecedence"])) == "TYPE_ID"
	if given := s.Narrow(cmp.Or(o.Fields["classMapper"], o.Fields["javaTypeMapper"])); given != nil {
		mapper, ok := given.(*interpret.Object)
		if ok {
			c.trusted, c.ownMapper = mapper.Fields[trustedField], true
		}
		c.mapped = c.mapped || ok && text(s.Narrow(mapper.Fields["typePrecedence"])) == "TYPE_ID"
		if c.custom = !ok || mapper.Class != nil; !c.custom && mapper.Fields["idClassMapping"] != nil {
			c.classes = interpret.AsList(s.Narrow(mapper.Fields["idClassMapping"]))
			c.custom = c.classes == nil || c.classes.Open
		}
	}
	return c
}

// wireName gives a class's name as Java's reflection spells it, or "" if it is not known in full.
func (s *scanner) wireName(t ir.Type) string {
	class := s.ClassOf(t)
	switch {
	case class != nil && class.Outer != nil:
		return s.wireName(ir.Type{Name: class.Outer.Name}) + "$" + ir.ShortName(class.Name)
	case class != nil:
		return class.Name
	case slices.Contains([]string{"String", "Long", "Integer", "Boolean", "Double"}, t.Name):
		return "java.lang." + t.Name
	case strings.Contains(t.Name, ".") && !ir.IsCapitalized(t.Name):
		return t.Name
	}
	return ""
}

// asMessage does what a template's converter does.
func (s *scanner) asMessage(template *interpret.Object, payload value) *interpret.Object {
	t := interpret.TypeOf(payload)
	if o, ok := payload.(*interpret.Object); ok && o.Class == nil && t.Name == "Message" {
		return o
	}
	message := s.newMessage(payload, nil)
	properties, _ := message.Fields["messageProperties"].(*interpret.Object)
	if u, ok := payload.(*interpret.Unknown); ok {
		payload = s.Expand(u, "")
	}
	conversion := s.conversionOf(template)
	message.Fields["rewritten"] = interpret.BoolOf(conversion.custom)
	name := s.Each(payload, func(payload value) value {
		t := interpret.TypeOf(payload)
		if _, exact := payload.(*interpret.Object); s.wireName(t) == "" || conversion.custom ||
			!exact && (len(s.Subtypes(s.NameOf(t))) > 1 || len(t.Args) > 0 || lexicon.Supertype.Has(t.Short())) {
			return s.Unknown("class", "the class of the payload is not known")
		}
		for _, e := range conversion.classes.All() {
			if text(e.Value) == s.NameOf(t) {
				return interpret.Literal(text(e.Key))
			}
		}
		return interpret.Literal(s.wireName(t))
	})
	if message.Fields["body"] = payload; conversion.json {
		s.Put(interpret.AsList(properties.Fields["headers"]), interpret.Literal(typeHeader), name)
	} else {
		message.Fields["class"] = name
	}
	return message
}

func (s *scanner) findConverters() []*bean {
	return slices.DeleteFunc(slices.Clone(s.beans), func(b *bean) bool {
		if b.method == nil {
			return !s.Inherits(b.class, "MessageConverter", "AbstractMessageConverter", "Jackson2JsonMessageConverter") ||
				b.class.Parent.From("org.springframework.http")
		}
		return family(b.method.Returns.Short()) != "MessageConverter" || !b.method.Returns.From(amqpPackage) && s.ClassOf(b.method.Returns) == nil
	})
}

// renames reports whether the JSON mapper may have been told to change the fields' names.
func (s *scanner) renames() bool {
	return s.unreadSettings || s.remoteSettings || s.property("spring.jackson.property-naming-strategy") != nil ||
		s.property("spring.gson.field-naming-policy") != nil ||
		slices.ContainsFunc([]string{
			"setPropertyNamingStrategy", "propertyNamingStrategy", "addMixIn", "mixIn", "setFieldNamingPolicy", "setFieldNamingStrategy",
		}, s.Graph.Calls)
}

// propertyHeaders holds the headers under which Spring shows a delivery's own properties.
var propertyHeaders = map[string]facts.Field{
	"amqp_receivedRoutingKey": facts.FieldKey, "amqp_receivedExchange": facts.FieldExchange, "amqp_type": facts.FieldType,
}

// Header gives a header of the message, or the property that it stands for.
func (s *scanner) Header(name string) *interpret.Received {
	if field, ok := propertyHeaders[name]; ok {
		return interpret.Part(field, "")
	}
	return interpret.Part(facts.FieldHeader, name)
}
