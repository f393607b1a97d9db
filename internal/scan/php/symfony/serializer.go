package symfony

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Where Messenger's two serializers put a message's class.
var (
	nativeClass = facts.Subject{Field: facts.FieldClass}
	jsonClass   = facts.Subject{Field: facts.FieldHeader, Path: "type"}
)

var formats = map[*facts.Subject]facts.BodyFormat{&nativeClass: facts.PHPObjects, &jsonClass: facts.Portable}

// decoder gives nil unless the transport has one of Messenger's own serializers.
func (s *scanner) decoder(t *transport) *facts.Decoder {
	switch _, classIn := s.serializer(t); classIn {
	case &nativeClass:
		return &facts.Decoder{
			Name: "Messenger's PHP serializer", Format: facts.PHPObjects,
			Remedy: "give the transport the serializer that its publishers use, such as messenger.transport.symfony_serializer",
		}
	case &jsonClass:
		return &facts.Decoder{
			Name: "Messenger's JSON serializer", Format: facts.Portable, Header: jsonClass.Path,
			Remedy: "use one serializer at both ends, or give the transport one of its own that reads these messages",
		}
	}
	return nil
}

// serializer gives a transport's own serializer, or else where Messenger's puts the class. Both are nil for one that was not read.
func (s *scanner) serializer(t *transport) (own *ir.Class, classIn *facts.Subject) {
	global := s.messenger.Entry("serializer").Value
	id := cmp.Or(text(t.settings.Entry("serializer").Value), text(interpret.AsList(global).Entry("default_serializer").Value),
		text(global), "messenger.transport.native_php_serializer")
	if own = s.serviceClass(id); own != nil {
		return own, nil
	}
	name := id + " " + text(child(s.services, id).Entry("class").Value)
	switch {
	case strings.Contains(name, "native_php_serializer") || strings.HasSuffix(strings.TrimSpace(name), `Serialization\PhpSerializer`):
		return nil, &nativeClass
	case strings.Contains(name, "messenger.transport.symfony_serializer") || strings.HasSuffix(strings.TrimSpace(name), `Transport\Serialization\Serializer`):
		return nil, &jsonClass
	}
	return nil, nil
}

// serializedName gives what Messenger's JSON serializer writes in the type header for a class.
func (s *scanner) serializedName(name string) string {
	if class := s.Class(name); class != nil {
		return cmp.Or(text(s.Evaluate(class, class.Annotation("AsMessage").Arg(1, "serializedTypeName"))), name)
	}
	return name
}

// renames reports whether the Serializer component has been given code that may change a field's name.
func (s *scanner) renames() bool {
	return slices.ContainsFunc(s.documents, func(document *interpret.List) bool {
		return child(child(document, "framework"), "serializer").Entry("name_converter").Value != nil
	}) || s.Graph.Calls("CamelCaseToSnakeCaseNameConverter") || slices.ContainsFunc(s.Classes, func(c *ir.Class) bool {
		return s.Inherits(c, "NormalizerInterface", "DenormalizerInterface", "NameConverterInterface",
			"ObjectNormalizer", "AbstractObjectNormalizer", "AbstractNormalizer")
	})
}

func mapOf(pairs ...interpret.Value) *interpret.List {
	l := &interpret.List{}
	for i := 0; i < len(pairs); i += 2 {
		l.Entries = append(l.Entries, interpret.Entry{Key: pairs[i], Value: pairs[i+1]})
	}
	return l
}

var body, headers = interpret.Literal("body"), interpret.Literal("headers")

// encode gives the body and the headers that a transport sends for a message.
func (s *scanner) encode(t *transport, message, stamps interpret.Value, class string) interpret.Message {
	sent := interpret.Message{Body: message}
	own, classIn := s.serializer(t)
	if classIn != nil && class != "" {
		sent.Carries = []facts.Carried{{Field: classIn.Field, Path: classIn.Path, Value: class}}
		if classIn == &jsonClass {
			sent.Carries[0].Value = s.serializedName(class)
		}
	}
	if own == nil {
		sent.Format = formats[classIn]
		return sent
	}
	sent.Rewritten = true
	s.Attempt(func() {
		encoded := s.Send(s.Instance(own), "encode", s.envelope(message, stamps))
		sent.Headers = s.Index(encoded, headers)
		if written, ok := s.Narrow(s.Index(encoded, body)).(*interpret.Encoded); ok {
			sent.Body, sent.Payload, sent.Rewritten = written, message, interpret.TypeOf(written.Value).Name != class
		}
	})
	return sent
}

// decode gives the envelope that a worker gets. It gives nil if the serializer was not read.
func (s *scanner) decode(t *transport) (envelope interpret.Value) {
	own, classIn := s.serializer(t)
	switch {
	case classIn != nil:
		return s.envelope(&interpret.Received{Subject: facts.Subject{Field: facts.FieldBody}, ClassIn: classIn, ByName: true})
	case own != nil:
		s.Preparing(func() {
			envelope = s.Send(s.Instance(own), "decode", mapOf(body, interpret.Part(facts.FieldBody, ""), headers, interpret.Part(facts.FieldHeader, "")))
		})
	}
	return envelope
}

// serializerMethod models Messenger's serializers, which a project's may extend or wrap. It gives nil for any other call.
func (s *scanner) serializerMethod(c *interpret.Call) interpret.Value {
	t := interpret.TypeOf(c.Receiver)
	if class := s.ClassOf(t); class != nil {
		t = class.Parent
	}
	if !strings.Contains(t.Name, `Messenger\Transport\Serialization\`) || len(c.Args) == 0 {
		return nil
	}
	native := t.Short() == "PhpSerializer"
	switch c.Name {
	case "encode":
		message := s.Member(s.envelope(c.Args[0]), "message")
		return s.Each(message, func(message interpret.Value) interpret.Value {
			written := &interpret.List{}
			if class := s.classOf(message); class != "" && !native {
				written = mapOf(interpret.Literal("type"), interpret.Literal(s.serializedName(class)))
			}
			return mapOf(body, &interpret.Encoded{Value: message}, headers, written)
		})
	case "decode":
		if sent, untouched := s.Narrow(s.Index(c.Args[0], body)).(*interpret.Received); native &&
			(!untouched || sent.Subject.Edits != nil || sent.Subject.Path != "") {
			return s.envelope(s.Unknown("message", "the serializer rewrites the body, which names the class"))
		} else if native {
			return s.envelope(&interpret.Received{Subject: facts.Subject{Field: facts.FieldBody}, ClassIn: &nativeClass, ByName: true})
		}
		return s.Each(s.Decode(s.Index(c.Args[0], body), s.Index(s.Index(c.Args[0], headers), interpret.Literal("type"))),
			func(message interpret.Value) interpret.Value {
				return s.NewObject("Envelope", map[string]interpret.Value{"message": message, "stamps": &interpret.List{}, sendersStamps: interpret.True})
			})
	}
	return nil
}
