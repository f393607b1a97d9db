package symfony

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/php"
)

// Manages reports whether the container can make a class, and seems meant to.
func (s *scanner) Manages(c *ir.Class) bool {
	if s.services.Entry(c.Name).Value != nil || slices.ContainsFunc(s.handlers, func(h handler) bool { return h.class == c }) {
		return true
	}
	if c.Kind != ir.Concrete || isData(c) || c.Annotation("Entity", "Document") != nil || len(s.routes(c.Name)) > 0 {
		return false
	}
	constructor := s.Method(c, ir.Constructor)
	return constructor == nil || !slices.ContainsFunc(constructor.Params, func(p *ir.Field) bool {
		return php.IsBuiltin(p.Type.Name) && p.Value == nil && len(p.Annotations) == 0 && s.binding(c, p) == nil
	})
}

// definitions gives what services.yaml says of a class, the most exact first.
func (s *scanner) definitions(c *ir.Class) (found []*interpret.List) {
	if known, ok := s.defined[c]; ok {
		return known
	} else if s.defined != nil { // the configuration is complete
		defer func() { s.defined[c] = found }()
	}
	var general, defaults []*interpret.List
	for _, e := range slices.Backward(s.services.All()) {
		id, definition := text(e.Key), interpret.AsList(e.Value)
		switch {
		case id == "_defaults":
			defaults = append(defaults, definition)
		case id == "_instanceof":
			for _, name := range s.Ancestry(c) {
				general = append(general, child(definition, name), child(definition, `\`+name))
			}
		case s.Class(cmp.Or(text(definition.Entry("class").Value), id)) == c:
			found = append(found, definition)
		case definition.Entry("resource").Value != nil && loads(id, definition, c):
			general = append(general, definition)
		}
	}
	return slices.DeleteFunc(slices.Concat(found, general, defaults), func(l *interpret.List) bool { return l == nil })
}

// loads reports whether an entry such as `App\Handler\: {resource: '../src/*/Handler/*Handler.php'}` takes in a class.
func loads(id string, definition *interpret.List, c *ir.Class) bool {
	return strings.HasPrefix(c.Name, cmp.Or(text(definition.Entry("namespace").Value), id)) &&
		covers(text(definition.Entry("resource").Value), c) && !excludes(definition, c)
}

func excludes(definition *interpret.List, c *ir.Class) bool {
	return slices.ContainsFunc(names(definition.Entry("exclude").Value), func(pattern string) bool {
		return strings.Trim(pattern, "./") != "" && covers(pattern, c)
	})
}

// covers reports whether a class's file is at or below a path pattern.
func covers(pattern string, c *ir.Class) bool {
	pattern = strings.TrimSuffix(strings.TrimLeft(strings.TrimPrefix(pattern, "%kernel.project_dir%"), "./"), "/")
	if !strings.ContainsAny(pattern, "*{") {
		return pattern == "" || strings.Contains("/"+c.File.Path+"/", "/"+pattern+"/")
	}
	matched, _ := regexp.MatchString("(^|/)"+globParts.Replace(regexp.QuoteMeta(pattern))+"(/|$)", c.File.Path)
	return matched
}

// leftOut reports whether the prod container is sure to have no service of a class.
func (s *scanner) leftOut(c *ir.Class) bool {
	if slices.ContainsFunc(s.services.All(), func(e interpret.Entry) bool {
		return s.Class(cmp.Or(text(interpret.AsList(e.Value).Entry("class").Value), text(e.Key))) == c
	}) {
		return false
	}
	var only []string
	for _, a := range c.Annotations {
		switch a.Type.Short() {
		case "Exclude":
			return a.Type.From(`Symfony\Component\DependencyInjection`)
		case "When":
			only = append(only, cmp.Or(text(s.Evaluate(c, a.Arg(0, "env"))), "prod"))
		case "WhenNot":
			return text(s.Evaluate(c, a.Arg(0, "env"))) == "prod"
		}
	}
	excluded, loaded := false, false
	for _, e := range s.services.All() {
		if definition := interpret.AsList(e.Value); definition.Entry("resource").Value != nil {
			excluded, loaded = excluded || s.Owns(c) && excludes(definition, c), loaded || loads(text(e.Key), definition, c)
		}
	}
	// A bundle or a kernel may load what the configuration excludes.
	return only != nil && !slices.Contains(only, "prod") || excluded && !loaded && s.unreadTags.IsZero() && !s.loadsMoreServices()
}

func (s *scanner) loadsMoreServices() bool {
	return slices.ContainsFunc(s.Classes, func(c *ir.Class) bool {
		return s.Method(c, "configureContainer") != nil || s.Inherits(c, "Extension", "ConfigurableExtension", "AbstractBundle", "CompilerPassInterface")
	})
}

// binding gives what the configuration passes for a parameter, as it is written, or nil.
func (s *scanner) binding(owner *ir.Class, param *ir.Field) interpret.Value {
	place := -1
	if constructor := s.Method(owner, ir.Constructor); constructor != nil {
		place = slices.Index(constructor.Params, param)
	}
	for _, definition := range s.definitions(owner) {
		arguments := child(definition, "arguments")
		if place >= 0 && place < len(arguments.All()) && arguments.Entries[place].Key == nil {
			return arguments.Entries[place].Value
		}
		for _, key := range []string{"$" + param.Name, param.Type.Name + " $" + param.Name, param.Type.Name} {
			if v := cmp.Or(arguments.Entry(key).Value, child(definition, "bind").Entry(key).Value); v != nil {
				return v
			}
		}
	}
	return nil
}

// Inject gives what is bound or autowired to a parameter.
func (s *scanner) Inject(owner *ir.Class, param *ir.Field) interpret.Value {
	v := s.binding(owner, param)
	autowire := param.Annotation("Autowire")
	for _, form := range []struct{ argument, before, after string }{{"env", "%env(", ")%"}, {"param", "%", "%"}, {"service", "@", ""}} {
		if name := s.Evaluate(param.Class, autowire.Arg(-1, form.argument)); name != nil {
			v = interpret.Literal(form.before + text(name) + form.after)
		}
	}
	if services := s.selectedBy(param); services != nil {
		return services
	} else if o, ok := v.(*interpret.Object); ok && o.Type.Name == taggedServices {
		return s.tagged(selectionIn(interpret.AsList(o.Fields["options"])))
	}
	if v = cmp.Or(v, s.Evaluate(param.Class, autowire.Arg(0, "value"))); v != nil {
		return s.resolveServices(s.expand(v, param.At), 0)
	}
	if param.Type.From(bundleNamespace) {
		return s.producer(cmp.Or(text(s.Evaluate(param.Class, param.Annotation("Target").Arg(0, "name"))), param.Name))
	} else if param.Type.Short() == busType {
		wanted := plain(cmp.Or(text(s.Evaluate(param.Class, param.Annotation("Target").Arg(0, "name"))), param.Name))
		for name := range s.middleware {
			if plain(name) == wanted {
				return s.bus(name)
			}
		}
		return s.bus(s.defaultBus())
	}
	if alias := s.services.Entry(param.Type.Name).Value; alias != nil {
		return s.service(param.Type.Name)
	}
	return nil
}

// plain gives "event.bus" and "$eventBus" one spelling.
func plain(name string) string {
	return strings.ToLower(strings.NewReplacer(".", "", "_", "", "-", "").Replace(name))
}

func (s *scanner) resolveServices(v interpret.Value, depth int) interpret.Value {
	if l := interpret.AsList(v); l != nil && depth < 4 {
		for i, e := range l.Entries {
			l.Entries[i].Value = s.resolveServices(e.Value, depth+1)
		}
	} else if id, isService := strings.CutPrefix(text(v), "@"); isService {
		return s.service(id)
	}
	return v
}

// serviceClass follows aliases from a service's ID. It gives nil for a class without source.
func (s *scanner) serviceClass(id string) *ir.Class {
	for range maxNesting {
		e := s.services.Entry(id).Value
		target := cmp.Or(text(e), text(interpret.AsList(e).Entry("alias").Value), text(interpret.AsList(e).Entry("class").Value))
		if target == "" {
			break
		}
		id = strings.TrimPrefix(target, "@")
	}
	return s.Class(id)
}

// service gives the object with an ID. One that cannot be seen is unknown.
func (s *scanner) service(id string) interpret.Value {
	if name, ok := strings.CutPrefix(id, "messenger.transport."); ok && s.transport(name) != nil {
		return s.NewObject(senderType, map[string]interpret.Value{"name": interpret.Literal(name)})
	} else if producer := s.producer(cmp.Or(strings.TrimPrefix(text(s.services.Entry(id).Value), "@"), id)); producer != nil {
		return producer
	} else if s.middleware[id] != nil {
		return s.bus(id)
	} else if id == "messenger.default_bus" || id == "messenger.bus.default" || id == "message_bus" {
		return s.bus(s.defaultBus())
	} else if class := s.serviceClass(id); class != nil && class.Instantiable() {
		return s.Instance(class)
	}
	u := s.Unknown(ir.ShortName(id), "it is a service of a package that was not read")
	u.Injected = true
	return u
}

// ClassesWith takes an untyped value for a routed message if it is asked for something constant, as for its key, or for an outbox's row.
func (s *scanner) ClassesWith(name string) []*ir.Class {
	if !s.Consuming() && s.classesWith[name] == nil {
		found := []*ir.Class{}
		for _, class := range s.Classes {
			method := s.Method(class, name)
			if method != nil && class.Instantiable() &&
				(len(s.routes(class.Name)) > 0 && isConstant(method) || lexicon.Outbox.Has(ir.ShortName(class.Name)) && !s.Manages(class)) {
				found = append(found, class)
			}
		}
		if s.classesWith == nil {
			s.classesWith = map[string][]*ir.Class{}
		}
		s.classesWith[name] = found
	}
	return s.classesWith[name]
}

// isData reports whether a class is named as those that code makes for itself are, or lies in a namespace of such.
func isData(c *ir.Class) bool {
	parts := strings.Split(c.Name, `\`)
	last := len(parts) - 1
	return lexicon.DataClass.Has(parts[last]) || lexicon.DataNamespace.FindIn(parts[min(1, last):last]...).Found()
}

func isConstant(method *ir.Method) bool {
	constant := method.Body != nil && len(method.Params) == 0
	method.Body.Walk(func(n *ir.Node) { constant = constant && n.Op != ir.This })
	return constant
}

// Made has none: a service's definition is not code.
func (s *scanner) Made(*ir.Class) *interpret.Object { return nil }

var (
	_ interpret.Container = (*scanner)(nil)
	_ interpret.Guesser   = (*scanner)(nil)
)

// Setup gives the constructor, and then the setters that ask to be called.
func (s *scanner) Setup(class *ir.Class) (calls []*ir.Method) {
	if constructor := s.Method(class, ir.Constructor); constructor != nil {
		calls = append(calls, constructor)
	}
	for _, above := range s.Lineage(class) {
		for _, method := range above.Methods {
			if method.Name != ir.Constructor && method.Annotation("Required") != nil {
				calls = append(calls, method)
			}
		}
	}
	return calls
}

// Argument goes by the parameter alone.
func (s *scanner) Argument(owner *ir.Class, _ *ir.Method, param *ir.Field) interpret.Value {
	return s.Inject(owner, param)
}

// Replaces never holds: the container passes arguments, and sets no field.
func (s *scanner) Replaces(*ir.Class, *ir.Field) bool { return false }
