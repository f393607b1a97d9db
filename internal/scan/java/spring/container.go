package spring

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// bean is a component, or a method with @Bean.
type bean struct {
	names []string
	class *ir.Class
	// method is nil for a component.
	method *ir.Method
	value  value
}

var stereotypes = []string{
	"Component", "Service", "Repository", "Controller", "RestController", "Configuration", "AutoConfiguration", "SpringBootApplication",
	"ControllerAdvice", "RestControllerAdvice", "ConfigurationProperties", "Named", "GrpcService", "Aspect", "MessageEndpoint",
}

// annotated gives the annotations with one of the names on a declaration, and on its annotations' own declarations.
func (s *scanner) annotated(d *ir.Declaration, names ...string) (found []*ir.Annotation) {
	for _, a := range d.Annotations {
		if slices.Contains(names, a.Type.Short()) {
			found = append(found, a)
		} else if declared := s.ClassOf(a.Type); declared != nil && declared.Annotation(names...) != nil {
			found = append(found, s.composed(a, declared, declared.Annotation(names...)))
		}
	}
	return found
}

// composed gives an annotation on a project's own annotation, with what a use of that passes on through @AliasFor.
func (s *scanner) composed(use *ir.Annotation, declared *ir.Class, meta *ir.Annotation) *ir.Annotation {
	merged := &ir.Annotation{Type: meta.Type, At: use.At}
	for _, element := range declared.Methods {
		place := map[bool]int{true: 0, false: -1}[element.Name == "value"]
		if given, alias := use.Arg(place, element.Name), element.Annotation("AliasFor"); given != nil && alias != nil {
			name := cmp.Or(text(s.Evaluate(declared, alias.Arg(0, "value", "attribute"))), element.Name)
			merged.Args = append(merged.Args, &ir.Node{Op: ir.Named, Text: name, Kids: []*ir.Node{given}})
		}
	}
	for _, arg := range meta.Args {
		if arg.Op != ir.Named || merged.Arg(-1, arg.Text) == nil {
			merged.Args = append(merged.Args, arg)
		}
	}
	return merged
}

// Manages reports whether a class is a component.
func (s *scanner) Manages(c *ir.Class) bool {
	// A class with @Bean methods inside a configuration is one too.
	if c.Outer != nil && s.Manages(c.Outer) && slices.ContainsFunc(c.Methods, func(m *ir.Method) bool { return m.Annotation("Bean") != nil }) {
		return true
	}

	return s.imports[c] || len(s.annotated(&c.Declaration, stereotypes...)) > 0
}

func (s *scanner) findBeans() {
	for _, class := range s.Classes {
		if !class.Instantiable() || !s.Manages(class) || !s.enabled(class, &class.Declaration) {
			continue
		}
		short := ir.ShortName(class.Name)
		name := cmp.Or(text(s.Evaluate(class, class.Annotation("Component", "Service").Arg(0, "value"))),
			strings.ToLower(short[:min(1, len(short))])+short[min(1, len(short)):])
		s.beans = append(s.beans, &bean{names: []string{name}, class: class})
		for _, above := range s.Lineage(class) {
			for _, method := range above.Methods {
				if a := method.Annotation("Bean"); a != nil && method.Body != nil && s.enabled(above, &method.Declaration) && s.loaded(class) {
					b := &bean{class: class, method: method}
					for _, n := range slices.Concat(a.Arg(0, "value", "name").Items(), method.Annotation("Qualifier").Arg(0, "value").Items()) {
						b.names = append(b.names, text(s.Evaluate(above, n)))
					}
					b.names, s.beans = append(b.names, method.Name), append(s.beans, b)
				}
			}
		}
	}
}

// enabled evaluates @Profile and @ConditionalOnProperty. What a deployment may switch on counts, unless it is for tests or switched off.
func (s *scanner) enabled(in *ir.Class, d *ir.Declaration) bool {
	if profiles := d.Annotation("Profile").Arg(0, "value").Items(); len(profiles) > 0 && !slices.ContainsFunc(profiles, func(n *ir.Node) bool {
		expression := text(s.Evaluate(in, n))
		return s.active(expression) || !strings.Contains(expression, "!") && !lexicon.DevelopmentProfile.Has(expression)
	}) {
		return false
	}
	condition := d.Annotation("ConditionalOnProperty")
	argument := func(name string) string { return text(s.Evaluate(in, condition.Arg(-1, name))) }
	for _, n := range condition.Arg(0, "value", "name").Items() {
		name := strings.TrimPrefix(strings.TrimSuffix(argument("prefix"), ".")+"."+text(s.Evaluate(in, n)), ".")
		// A value that comes from a variable's default is the deployment's to change.
		if set, ok := s.property(name).(*interpret.Text); ok && len(set.Defaults) == 0 && text(set) != "" {
			if wanted := argument("havingValue"); wanted != "" && !strings.EqualFold(wanted, text(set)) || wanted == "" && text(set) == "false" {
				return false
			}
		}
	}
	return true
}

func (s *scanner) beanNamed(name string) value {
	found := slices.DeleteFunc(slices.Clone(s.beans), func(b *bean) bool { return !slices.Contains(b.names, name) })
	return s.choose(found, &ir.Field{Declaration: ir.Declaration{Name: name}, Class: s.Callers()[0].Class})
}

func (s *scanner) valueOf(b *bean) value {
	if b.method == nil {
		return s.Instance(b.class)
	}
	if b.value == nil {
		b.value = &interpret.Unknown{Name: b.method.Name, Type: b.method.Returns, Lost: facts.Step{At: b.method.At, What: "this bean could not be followed"}}
		thorough := s.Thorough
		s.Thorough = true
		s.Isolated(b.class, func() {
			call := s.Injected(b.class, b.method)
			call.Receiver = s.Instance(b.class)
			b.value = s.Machine.Run(b.method, call)
		})
		s.Thorough = thorough
		if o, ok := b.value.(*interpret.Object); ok && o.Class != nil {
			s.Adopt(o)
			s.bindBean(o, b)
		}
	}
	return b.value
}

// bindBean fills the result of a @Bean method that has @ConfigurationProperties.
func (s *scanner) bindBean(o *interpret.Object, b *bean) {
	a := b.method.Annotation("ConfigurationProperties")
	if a == nil {
		return
	}
	prefix := text(s.Evaluate(b.method.Class, a.Arg(0, "value", "prefix")))
	for _, f := range s.InstanceFields(o.Class) {
		if interpret.Absent(o.Fields[f.Name]) || f.Value != nil || s.bind(prefix+"."+f.Name, f.Type, 0) != nil {
			o.Fields[f.Name] = s.bindField(prefix, f, 0)
		}
	}
}

// family puts the library's types that stand in for each other under one name.
func family(short string) string {
	switch {
	case short == "AmqpTemplate" || short == "RabbitOperations":
		return templateType
	case short == "AnonymousQueue":
		return "Queue"
	case strings.HasSuffix(short, "MessageConverter"):
		return "MessageConverter"
	case exchangeTypes[short] != "" || short == "AbstractExchange" || short == "CustomExchange":
		return "Exchange"
	}
	return short
}

// candidates gives the beans that may have a type.
func (s *scanner) candidates(t ir.Type) (found []*bean) {
	wanted, key := s.ClassOf(t), s.NameOf(t)
	if known, ok := s.byType[key]; ok {
		return known
	}
	defer func() { s.byType[key] = found }()
	for _, b := range s.beans {
		have := b.class
		if b.method != nil {
			have = s.ClassOf(b.method.Returns)
		}
		if wanted != nil && slices.Contains(s.Lineage(have), wanted) ||
			wanted == nil && have == nil && family(b.method.Returns.Short()) == family(t.Short()) && t.Name != "" {
			found = append(found, b)
		}
	}
	return found
}

// choose picks among beans by qualifier, type, @Primary and name. It gives nil if that leaves a doubt.
func (s *scanner) choose(found []*bean, f *ir.Field) value {
	qualifier := text(s.Evaluate(f.Class, f.Annotation("Qualifier", "Resource", "Named").Arg(0, "value", "name")))
	for _, keep := range []func(*bean) bool{
		func(b *bean) bool { return slices.Contains(b.names, qualifier) },
		func(b *bean) bool { return qualifier == "" },
		func(b *bean) bool {
			return b.class.Annotation("Primary") != nil && b.method == nil || b.method != nil && b.method.Annotation("Primary") != nil
		},
		func(b *bean) bool { return slices.Contains(b.names, f.Name) },
		// Beans of one name are for different profiles, and each goes with the code next to it.
		func(b *bean) bool {
			return slices.Contains(b.names, f.Name) && f.Class != nil && b.class.File.Package == f.Class.File.Package
		},
		func(b *bean) bool { return b.method != nil && b.method.Returns.Short() == f.Type.Short() },
	} {
		if kept := slices.DeleteFunc(slices.Clone(found), func(b *bean) bool { return !keep(b) }); len(kept) == 1 {
			return s.valueOf(kept[0])
		}
	}
	return nil
}

// Inject gives what @Value, @ConfigurationProperties or autowiring puts in a field or a parameter.
func (s *scanner) Inject(owner *ir.Class, f *ir.Field) value {
	if a := f.Annotation("Value"); a != nil && !strings.HasPrefix(a.Type.Name, "lombok") {
		return s.convert(s.expand(s.Evaluate(f.Class, a.Arg(0, "value")), a.At), f.Type)
	}
	isField := slices.Contains(f.Class.Fields, f)
	if a := owner.Annotation("ConfigurationProperties"); a != nil &&
		(isField || slices.ContainsFunc(s.Methods(owner, ir.Constructor), func(c *ir.Method) bool { return slices.Contains(c.Params, f) })) {
		return s.bindField(text(s.Evaluate(owner, a.Arg(0, "value", "prefix"))), f, 0)
	}
	if isField && (f.Value != nil || !f.Final && f.Annotation("Autowired", "Inject", "Resource") == nil && owner.Annotation("AllArgsConstructor") == nil) ||
		!s.Manages(owner) && len(f.Annotations) == 0 && family(f.Type.Short()) != templateType {
		return nil
	}
	if f.Type.Short() == "RabbitProperties" && s.ClassOf(f.Type) == nil {
		return s.bootProperties()
	}
	if qualifier := text(s.Evaluate(f.Class, f.Annotation("Qualifier", "Resource").Arg(0, "value", "name"))); len(f.Type.Args) > 0 && qualifier != "" {
		if named := s.beanNamed(qualifier); interpret.AsList(named) != nil {
			return named
		}
	}
	if element := f.Type.Element(); !isProvider(f.Type) && len(s.candidates(element)) > 0 &&
		s.ClassOf(f.Type) == nil && (s.ClassOf(element) != nil || element.From(amqpPackage)) {
		all := &interpret.List{}
		for _, b := range s.candidates(element) {
			e := interpret.Entry{Value: s.valueOf(b), At: b.class.At}
			if len(f.Type.Args) == 2 {
				e.Key = interpret.Literal(b.names[0])
			}
			all.Entries = append(all.Entries, e)
		}
		return all
	}
	found := s.candidates(f.Type)
	switch {
	case family(f.Type.Short()) == templateType && s.ClassOf(f.Type) == nil:
		return s.templateFor(owner, found, f)
	case s.ClassOf(f.Type) == nil && !f.Type.From(amqpPackage) && f.Annotation("Qualifier") == nil:
		return nil
	case len(found) == 1 && found[0].method == nil: // left for when it is used
		return nil
	}
	return s.choose(found, f)
}

// templateFor gives each class its own copy of the template, so that what one sets before it sends does not reach another.
func (s *scanner) templateFor(owner *ir.Class, found []*bean, f *ir.Field) value {
	template := s.choose(found, f)
	if len(found) == 0 {
		template = s.defaultTemplate()
	}
	if o, ok := template.(*interpret.Object); ok && owner.Annotation("Configuration") == nil {
		copied := *o
		copied.Fields = maps.Clone(o.Fields)
		return &copied
	}
	return template
}

// Made gives what the one @Bean method for a class returns.
func (s *scanner) Made(c *ir.Class) *interpret.Object {
	if found := s.candidates(ir.Type{Name: c.Name}); len(found) == 1 && found[0].method != nil {
		if o, ok := s.valueOf(found[0]).(*interpret.Object); ok && o.Class == c {
			return o
		}
	}
	return nil
}
