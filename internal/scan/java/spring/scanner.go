package spring

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

type value = interpret.Value

// text gives a fixed string, or "".
func text(v value) string {
	fixed, _ := interpret.Fixed(v)
	return fixed
}

var sinks = []string{
	"convertAndSend", "send", "convertSendAndReceive", "convertSendAndReceiveAsType", "sendAndReceive", "basicPublish", "receive", "receiveAndConvert",
	"declareQueue", "declareExchange", "declareBinding", "setMessageListener", "setupMessageListener",
}

// scanner is one pass over one application. It is the evaluator's Framework.
type scanner struct {
	*application.Run
	settings  settings
	documents []document
	profiles  []string
	// unreadSettings is set where a file of settings is broken, so that no default can be trusted.
	unreadSettings bool
	// remoteSettings is set where settings come from a server whose files are not in the scanned tree.
	remoteSettings bool
	// scanned holds the packages and classes from which the container takes components, and is nil for all.
	scanned []string
	// imports holds the classes that are components because something names them, as @Import does.
	imports           map[*ir.Class]bool
	beans, converters []*bean
	byType            map[string][]*bean
	template          *interpret.Object
	// containers holds the listener containers that code has made.
	containers []*interpret.Object
	// streams is set where the application has Spring Cloud Stream's binder for RabbitMQ.
	streams bool
	// requeues is where the listener being followed puts a message back.
	requeues facts.Position
	// rejects is set where that is done with basic.reject.
	rejects bool
	// boot is as bootVersion gives it.
	boot string
}

func read(r *application.Run, modules []*module) {
	s := &scanner{Run: r, imports: map[*ir.Class]bool{}, byType: map[string][]*bean{}, boot: bootVersion(modules)}
	r.Use(s)
	top := &ir.Class{File: &ir.File{}}
	s.Isolated(top, func() {
		s.readSettings(modules)
		s.Renames = s.renames()
		s.findScanned(modules)
		s.findImports()
		s.findBeans()
		s.byType, s.converters = map[string][]*bean{}, s.findConverters()
		s.defaultTemplate()
	})
	for _, b := range s.beans {
		if b.method == nil && b.class.Annotation("Configuration") != nil && usesAMQP(b.class) {
			s.Instance(b.class)
		} else if b.method != nil && (b.method.Returns.From(amqpPackage) || b.method.Returns.Element().From(amqpPackage) || s.Graph.Relevant(b.method)) {
			s.Enter(b.class, b.method.At, func() { s.runBean(b) })
		}
	}
	for _, class := range s.Classes {
		if class.Instantiable() && s.exists(class) {
			s.readListeners(class)
		}
	}
	if s.streams = usesBinder(modules); s.streams {
		s.readStreams(top)
	}
	s.EnterRest(s.callable)
	for i := 0; i < len(s.containers); i++ {
		s.readContainer(top, s.containers[i])
	}
	s.Isolated(top, func() {
		s.readVhost()
		s.noteProfiles()
	})
}

// readVhost takes the vhost from the address, or else from the property of its own.
func (s *scanner) readVhost() {
	v := s.property("spring.rabbitmq.virtual-host")
	address := s.property("spring.rabbitmq.addresses")
	if parsed, err := url.Parse(strings.Split(text(address), ",")[0]); err == nil && strings.HasPrefix(parsed.Scheme, "amqp") && len(parsed.Path) > 1 {
		v = s.Join(&interpret.Text{Defaults: s.Text(address).Defaults}, interpret.Literal(parsed.Path[1:]))
	}
	if vhost, ok := v.(*interpret.Text); ok && !s.Graph.Calls("setVirtualHost") {
		s.Service.Vhost, s.Service.VhostIsSet = text(vhost), len(vhost.Defaults) == 0
	}
}

func (s *scanner) runBean(b *bean) {
	v := s.valueOf(b)
	if _, isClosure := v.(*interpret.Closure); isClosure { // a CommandLineRunner
		s.Apply(v)
	} else {
		s.declare(v, 0)
	}
}

func usesAMQP(c *ir.Class) bool {
	return slices.ContainsFunc(c.Fields, func(f *ir.Field) bool { return f.Type.From(amqpPackage) })
}

// exists reports whether the container has an object of a class, as a component or from a method.
func (s *scanner) exists(class *ir.Class) bool {
	if s.Manages(class) {
		return s.loaded(class) && slices.ContainsFunc(s.candidates(ir.Type{Name: class.Name}), func(b *bean) bool { return b.class == class })
	}
	_, made := s.Graph.Constructed(class)
	return made && (s.Owns(class) || len(s.candidates(ir.Type{Name: class.Name})) > 0) || slices.Contains(s.scanned, class.Name)
}

// callable reports whether the container may call a method. A library's runs only if something asks for that.
func (s *scanner) callable(method *ir.Method) bool {
	class := method.Class
	if method.Annotation("Bean", "RabbitListener", "RabbitHandler") != nil || s.Manages(class) && class.Instantiable() && !s.exists(class) {
		return false
	}
	return s.Owns(class) && (method.Public || len(method.Annotations) > 0 || s.Graph.Calls(method.Name)) ||
		s.Manages(class) && s.isEntryPoint(method)
}

// findScanned lists where the application takes a library's components from.
func (s *scanner) findScanned(modules []*module) {
	for _, class := range s.Classes {
		if s.Owns(class) && class.Annotation("SpringBootApplication") != nil {
			s.scanned = append(s.scanned, class.File.Package)
		}
	}
	for _, m := range modules {
		for _, path := range m.resources {
			if name := filepath.Base(path); s.scanned != nil && (name == "spring.factories" || strings.HasSuffix(name, "AutoConfiguration.imports")) {
				s.scanned = append(s.scanned, strings.FieldsFunc(s.Loader.Peek(path), func(r rune) bool { return strings.ContainsRune("=,\\ \t\n", r) })...)
			}
		}
	}
	visited := map[*ir.Class]bool{}
	for more := s.scanned != nil; more; {
		more = false
		for _, class := range s.Classes {
			if !visited[class] && s.loaded(class) {
				visited[class], more = true, true
				s.addScanned(class)
			}
		}
	}
}

func (s *scanner) addScanned(class *ir.Class) {
	for _, a := range s.annotated(&class.Declaration, "SpringBootApplication", "ComponentScan", "ComponentScans", "Import", "ImportAutoConfiguration") {
		if a.Type.Short() == "ComponentScan" && len(a.Args) == 0 {
			s.scanned = append(s.scanned, class.File.Package)
		}
		for _, arg := range a.Args {
			arg.Walk(func(n *ir.Node) {
				if strings.HasPrefix(arg.Text, "exclude") || n.Op != ir.String && n.Op != ir.ClassLiteral && n.Op != ir.Member {
					return
				}
				name := text(s.Evaluate(class, n))
				if marker := s.Class(name); marker != nil && strings.HasSuffix(arg.Text, "PackageClasses") {
					name = marker.File.Package
				}
				s.scanned = append(s.scanned, strings.FieldsFunc(strings.TrimRight(name, ".*"), func(r rune) bool { return r == ',' || r == ' ' })...)
			})
		}
	}
}

func (s *scanner) findImports() {
	for _, name := range s.scanned {
		s.imports[s.Class(name)] = true
	}
	for _, class := range s.Classes {
		for _, a := range s.annotated(&class.Declaration, "Import", "ImportAutoConfiguration") {
			for _, n := range a.Arg(0, "value", "classes").Items() {
				imported := s.Class(text(s.Evaluate(class, n)))
				s.imports[imported] = s.imports[imported] || s.loaded(class)
			}
		}
	}
}

func (s *scanner) loaded(class *ir.Class) bool {
	return s.scanned == nil || s.Owns(class) ||
		slices.ContainsFunc(s.scanned, func(name string) bool { return name == "" || strings.HasPrefix(class.Name+".", name+".") })
}

// Constant gives the library's constants.
func (s *scanner) Constant(class, name string) value {
	headers := map[string]string{"RECEIVED_ROUTING_KEY": "amqp_receivedRoutingKey", "RECEIVED_EXCHANGE": "amqp_receivedExchange", "TYPE": "amqp_type"}
	switch {
	case class == "AmqpHeaders":
		return interpret.Literal(cmp.Or(headers[name], "amqp_"+strings.ToLower(name)))
	case (name == "INPUT" || name == "OUTPUT") && slices.Contains([]string{"Sink", "Source", "Processor"}, class):
		return interpret.Literal(strings.ToLower(name))
	case class == "ExchangeTypes":
		return interpret.Literal(strings.ToLower(name))
	case name == "DEFAULT_CLASSID_FIELD_NAME":
		return interpret.Literal(typeHeader)
	case slices.Contains([]string{"DestinationType", "AcknowledgeMode", "MessageDeliveryMode", "ConfirmType", "TypePrecedence"}, class) &&
		strings.ToUpper(name) == name:
		return interpret.Literal(name)
	}
	return nil
}

// Call models Spring AMQP, and the environment.
func (s *scanner) Call(c *interpret.Call) value {
	t := interpret.TypeOf(c.Receiver)
	if v := s.streamMethod(c); v != nil {
		return v
	} else if class := s.ClassOf(t); class != nil && !class.Parent.From(amqpPackage) {
		return nil
	}
	if strings.HasSuffix(t.Short(), "Environment") && (c.Name == "getProperty" || c.Name == "getRequiredProperty") && text(c.Arg(0, "")) != "" {
		name := text(c.Args[0])
		if fallback, ok := c.Arg(len(c.Args)-1, "").(*interpret.Text); ok && len(c.Args) > 1 &&
			!strings.HasPrefix(text(fallback), "java.") && text(fallback) != "String" {
			name += ":" + text(fallback)
		}
		return s.expand(interpret.Literal("${"+name+"}"), s.Here())
	}
	for _, model := range []func(*interpret.Call) value{s.templateMethod, s.topologyMethod, s.messageMethod, s.contextMethod, s.plainObject} {
		if v := model(c); v != nil {
			return v
		}
	}
	return nil
}

// plainObject treats the library's other objects as records of what their setters were given.
func (s *scanner) plainObject(c *interpret.Call) value {
	if c.Name == ir.Constructor && interpret.TypeOf(c.Receiver).From(amqpPackage) && modelled.MatchString(c.Class()) {
		o := s.NewObject(c.Class(), map[string]value{"first": c.Arg(0, ""), "second": c.Arg(1, "")})
		if strings.HasSuffix(c.Class(), "ListenerContainer") || strings.HasSuffix(c.Class(), "ListenerEndpoint") {
			s.containers = append(s.containers, o)
		}
		return o
	}
	if target, ok := c.Arg(0, "").(*interpret.Object); ok && strings.HasSuffix(c.Class(), "ContainerFactoryConfigurer") {
		target.Fields[bootConfigured] = interpret.True
		return interpret.Null{}
	}
	if c.Name == "createListenerContainer" && strings.HasSuffix(c.Class(), "ContainerFactory") {
		return s.containerFrom(c)
	}
	o, ok := c.Receiver.(*interpret.Object)
	if verb, name := interpret.Property(c.Name); ok && o.Class == nil && modelled.MatchString(o.Type.Name) && len(c.Args) > 0 {
		switch {
		case c.Name == "setQueueNames" || c.Name == "setQueues" || c.Name == "addQueues" || c.Name == "addQueueNames":
			s.Store(o, "queues", interpret.ListOf(append([]value{o.Fields["queues"]}, c.Args...)...))
		case c.Name == "setupMessageListener":
			s.Store(o, "messageListener", c.Args[0])
		case verb == "set":
			s.Store(o, name, c.Args[0])
		default:
			return nil
		}
		return interpret.Null{}
	}
	return nil
}
