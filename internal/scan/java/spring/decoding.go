package spring

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// This file says which messages the library's converters can write and read.

var bootVersionIn = regexp.MustCompile(`org\.springframework\.boot['"]\)?\s*version\s*\(?['"](\d+\.\d+\.\d+)` +
	`|<artifactId>spring-boot-(?:starter-parent|dependencies)</artifactId>\s*<version>(\d+\.\d+\.\d+)`)

// bootVersion gives Spring Boot's as semver spells it, or "" if no build file states it outright.
func bootVersion(modules []*module) string {
	for _, m := range modules {
		if found := bootVersionIn.FindStringSubmatch(m.build); found != nil {
			return "v" + cmp.Or(found[1], found[2])
		}
	}
	return ""
}

// trustedField holds, on a converter or its class mapper, all the packages or patterns that it was told to trust.
const trustedField = "trusted"

var trusts = regexp.MustCompile(`^(set|add)(TrustedPackages|AllowedListPatterns|WhiteListPatterns)$`)

// noteTrust looks at any call of a converter or a class mapper.
func (s *scanner) noteTrust(c *interpret.Call) value {
	names := slices.DeleteFunc(slices.Clone(c.Args), func(arg value) bool { return strings.HasSuffix(interpret.TypeOf(arg).Short(), "Mapper") })
	if c.Name == ir.Constructor && len(names) > 0 && strings.HasPrefix(c.Class(), "Jackson") && family(c.Class()) == "MessageConverter" {
		return s.NewObject(c.Class(), map[string]value{trustedField: interpret.ListOf(names...)})
	}
	if o, ok := c.Receiver.(*interpret.Object); ok && trusts.MatchString(c.Name) {
		for _, e := range interpret.AsList(o.Fields[trustedField]).All() {
			names = append(names, e.Value)
		}
		o.Fields[trustedField] = interpret.ListOf(names...)
	}
	return nil
}

// namesIn gives the texts in a list of lists. It reports false if one is not known.
func (s *scanner) namesIn(v value) (names []string, all bool) {
	list := interpret.AsList(s.Narrow(v))
	if list == nil {
		name, fixed := interpret.Fixed(s.Narrow(v))
		return []string{name}, fixed
	}
	all = !list.Open
	for _, e := range list.Entries {
		inner, known := s.namesIn(e.Value)
		names, all = append(names, inner...), all && known
	}
	return names, all
}

// trustOf gives nil where every class is trusted, or may be.
func (s *scanner) trustOf(c conversion) *facts.Trust {
	since := func(version string) bool { return semver.Compare(s.boot, version) >= 0 }
	t := &facts.Trust{Classes: []string{}, Remedy: "add its package with the converter's addAllowedListPatterns, or send JSON"}
	if c.json {
		t.Classes, t.Remedy = []string{"java.util.*", "java.lang.*"}, "name its package among the trusted packages of the converter, or of its class mapper"
	}
	switch names, known := s.namesIn(c.trusted); {
	case c.trusted != nil && known:
		for _, name := range names {
			if c.json && name != "*" { // a package counts without those below it, but erring that way invents no fault
				name += ".*"
			}
			t.Classes = append(t.Classes, name)
		}
	case c.trusted != nil, c.classes != nil:
		return nil
	case c.json && c.ownMapper:
	case c.json && since("v4.1.0"):
		t.Unless = "the converter is given trusted packages in a way that was not followed"
	case !c.json && since("v3.1.5") && s.property("spring.amqp.deserialization.trust.all") == nil && !s.Graph.Calls("setProperty"):
		t.Unless = "the deployment sets SPRING_AMQP_DESERIALIZATION_TRUST_ALL"
	default:
		return nil
	}
	return t
}

// decoder gives nil unless every one of a listener's methods needs an object of the project's own.
func (s *scanner) decoder(factory *interpret.Object, methods []*ir.Method) *facts.Decoder {
	c, byHeader := s.conversionOf(factory), true
	for _, method := range methods {
		param := payloadOf(method)
		if param == nil {
			return nil
		}
		class := s.ClassOf(param.Type)
		if class == nil || class.Kind == ir.Enum || slices.ContainsFunc(class.Methods, takesBytes) {
			return nil
		}
		byHeader = byHeader && c.classOf(method, class) != nil
	}
	switch {
	case c.custom || len(methods) == 0 || s.Graph.Calls("setMessageHandlerMethodFactory") || s.Graph.Calls("setAfterReceivePostProcessors"):
		return nil
	case !c.json:
		return &facts.Decoder{
			Name: "Spring's default converter", Format: facts.JavaObjects, Trust: s.trustOf(c),
			Remedy: "declare the MessageConverter bean that its publishers use, such as a JSON one",
		}
	}
	d := &facts.Decoder{Name: "Spring's JSON converter", Format: facts.Portable, Remedy: "use a JSON MessageConverter at both ends"}
	if byHeader && !s.Graph.Calls("setDefaultType") {
		d.Header, d.Trust = typeHeader, s.trustOf(c)
		d.Remedy += ", or take the messages in a method-level @RabbitListener that declares their class"
	}
	return d
}

// takesBytes reports whether Spring could make an object from a body that no converter has read.
func takesBytes(method *ir.Method) bool {
	return method.Name == ir.Constructor && len(method.Params) == 1 && method.Params[0].Type.Element().Name == "byte"
}

// writing says how a template's converter writes a payload, or why it cannot.
func (s *scanner) writing(template *interpret.Object, payload value) (facts.BodyFormat, *facts.Problem) {
	c, t := s.conversionOf(template), interpret.TypeOf(payload)
	class := s.ClassOf(t)
	_, exact := payload.(*interpret.Object)
	switch {
	case c.custom || t.Name == "Message" || s.Graph.Calls("setMessageConverter") && template.Fields["messageConverter"] == nil && !c.json:
		return "", nil
	case c.json:
		return facts.Portable, nil
	case class == nil || class.Kind == ir.Enum:
		return "", nil
	case !exact && len(s.Subtypes(class.Name)) > 1 || !class.Instantiable() || s.maySerialize(class):
		return facts.JavaObjects, nil
	}
	return "", &facts.Problem{
		At: class.At, Message: ir.ShortName(class.Name) + " is not Serializable, and there is no other converter than Spring's default one",
		Fix: "declare a JSON MessageConverter bean at both ends",
	}
}

// maySerialize takes any supertype whose source is not at hand for one that may be Serializable.
func (s *scanner) maySerialize(class *ir.Class) bool {
	return slices.ContainsFunc(s.Lineage(class), func(above *ir.Class) bool {
		return slices.ContainsFunc(above.Supers, func(super ir.Type) bool { return s.ClassOf(super) == nil })
	})
}
