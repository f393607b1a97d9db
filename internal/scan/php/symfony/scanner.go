package symfony

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/php/amqp"
)

// scanner is one pass over one application. It is the evaluator's Framework.
type scanner struct {
	*application.Run
	project     *project
	environment environment
	clients     *amqp.Clients

	loaded map[string]bool
	// configuring holds the PHP configuration files that are running.
	configuring []string
	documents   []*interpret.List
	// unreadConfig is a file that may have said anything, and unreadTags one that may register handlers.
	unreadConfig, unreadTags facts.Position
	// aliased is a call of class_alias.
	aliased facts.Position

	parameters, services, messenger *interpret.List
	transports                      []*transport
	// routing holds the transports for each class, interface or wildcard, in lower case.
	routing map[string][]string
	// absentBundles is worked out on first use.
	absentBundles func() []string
	// unreadRoutes is set where code adds routes that could not be followed.
	unreadRoutes      bool
	middleware        map[string][]string
	defaultMiddleware map[string]interpret.Value
	handlers          []handler
	possibleHandlers  map[string]facts.Step
	// intercepted holds the classes that middleware may handle.
	intercepted []string
	// forcedBus is set where a worker's --bus overrides the one that a message names.
	forcedBus bool
	defined   map[*ir.Class][]*interpret.List
	// listening is found on first use.
	listening []eventListener
	sending
	hooks
}

func read(r *application.Run, p *project, d *deployment) {
	s := &scanner{
		Run: r, clients: &amqp.Clients{Machine: r.Machine}, project: p, environment: p.environment(r.Deployed), loaded: map[string]bool{},
		routing:    map[string][]string{},
		middleware: map[string][]string{}, defaultMiddleware: map[string]interpret.Value{},
		parameters: &interpret.List{}, services: &interpret.List{}, messenger: &interpret.List{}, sending: sending{stamps: map[*interpret.Object]bool{}},
	}
	r.Use(s)
	// Work that belongs to no class still needs a place in which to run.
	top := &ir.Class{File: &ir.File{}}
	s.Isolated(top, s.readConfiguration)
	brokers := slices.DeleteFunc(slices.Clone(s.transports), func(t *transport) bool { return t.options == nil })
	if len(brokers) == 0 && !p.usesClient {
		return
	}
	s.defined = map[*ir.Class][]*interpret.List{}
	s.forcedBus = slices.ContainsFunc(d.workers(), func(w worker) bool { return w.forcesBus })
	s.Service.Vhost, s.Service.VhostIsSet = commonVhost(brokers)
	s.Renames = s.renames()
	if slices.ContainsFunc(s.Classes, func(c *ir.Class) bool { return c.Annotation("AsMessage").Arg(1, "serializedTypeName") != nil }) {
		s.Tests.SpellClasses(jsonClass, s.serializedName)
	}
	s.findHooks()
	s.findClassAliases()
	s.findHandlers()
	s.findPossibleHandlers()
	s.findIntercepted()
	dispatches := map[*transport]facts.Dispatch{}
	for _, t := range brokers {
		if queues, _ := t.queues(); len(queues) == 0 {
			continue
		}
		if i := slices.IndexFunc(brokers, func(other *transport) bool {
			return dispatches[other].Default.Verdict != "" && s.receivesAlike(t, other)
		}); i >= 0 {
			dispatches[t] = moved(dispatches[brokers[i]], brokers[i].at, t.at)
		} else {
			dispatches[t] = s.Consume(top, t.at, func() { s.receive(t) })
		}
	}
	s.Enter(top, top.At, func() { s.readBundle(top) })
	s.EnterRest(s.callable)
	s.clients.Finish()
	s.Isolated(top, func() {
		s.finishSending()
		consumption := s.consumption(brokers, d.workers())
		for _, t := range brokers {
			use, consumed := consumption[t]
			if s.declare(t, consumed); consumed {
				s.addConsumers(t, use, dispatches[t])
			}
		}
	})
}

// callable reports whether the container may call a method. A library's runs only if this application calls it.
func (s *scanner) callable(method *ir.Method) bool {
	isHandler := slices.ContainsFunc(s.handlers, func(h handler) bool { return h.method == method })
	if slices.Contains(s.listeners, method) || s.decorates(method.Class) {
		return false
	}
	return isHandler || s.Owns(method.Class) && (method.Public || method.Class.Parent.Name != "") &&
		!s.Inherits(method.Class, "MiddlewareInterface", "SerializerInterface")
}

func (s *scanner) readConfiguration() {
	s.absentBundles = sync.OnceValue(s.findAbsentBundles)
	s.loadExtensions()
	for _, path := range s.project.configFiles() {
		s.load(path)
	}
	s.reportUnloaded()
	for _, document := range s.documents {
		s.parameters.Entries = append(s.parameters.Entries, child(document, "parameters").All()...)
		s.services.Entries = append(s.services.Entries, child(document, "services").All()...)
	}
	for _, document := range s.documents {
		section := child(document, "framework").Entry("messenger")
		messenger := interpret.AsList(s.expand(section.Value, section.At))
		s.messenger.Entries = append(s.messenger.Entries, messenger.All()...)
		s.readTransports(messenger)
		for _, e := range child(messenger, "routing").All() {
			class := s.Fold(text(e.Key))
			if class == "" {
				s.unreadRoutes = true
				continue
			}
			s.routing[class] = names(cmp.Or(interpret.AsList(e.Value).Entry("senders").Value, e.Value))
		}
		for _, bus := range child(messenger, "buses").All() {
			s.readMiddleware(text(bus.Key), items(interpret.AsList(bus.Value).Entry("middleware")))
			if defaults := interpret.AsList(bus.Value).Entry("default_middleware").Value; defaults != nil {
				s.defaultMiddleware[text(bus.Key)] = defaults
			}
		}
	}
	for _, t := range s.transports {
		s.readDSN(t)
	}
}

func (s *scanner) readMiddleware(bus string, listed []interpret.Entry) {
	if len(listed) > 0 || s.middleware[bus] == nil {
		s.middleware[bus] = []string{}
	}
	for _, e := range listed {
		id := cmp.Or(text(e.Value), text(interpret.AsList(e.Value).Entry("id").Value))
		if arguments := interpret.AsList(e.Value).All(); id == "" && len(arguments) > 0 {
			id = text(arguments[0].Key)
			if class := s.serviceClass(id); class != nil && interpret.AsList(arguments[0].Value) != nil {
				s.services.Entries = append(s.services.Entries,
					mapOf(interpret.Literal(class.Name), mapOf(interpret.Literal("arguments"), arguments[0].Value)).Entries...)
			}
		}
		s.middleware[bus] = append(s.middleware[bus], id)
	}
}

// runsMiddleware reports whether a bus has one of those that Messenger adds by default.
func (s *scanner) runsMiddleware(bus, id string) bool {
	enabled := cmp.Or(interpret.AsList(s.defaultMiddleware[bus]).Entry("enabled").Value, s.defaultMiddleware[bus])
	return !facts.IsFalse(interpret.Flag(enabled)) || slices.ContainsFunc(s.middleware[bus], func(listed string) bool { return strings.HasSuffix(listed, id) })
}

// names gives one name, or a list of them.
func names(v interpret.Value) (all []string) {
	for _, e := range items(interpret.Entry{Value: v}) {
		all = append(all, text(e.Value))
	}
	return all
}

// soleBus is the bus of an application that names none.
const soleBus = "messenger.bus.default"

func (s *scanner) defaultBus() string {
	for name := range s.middleware {
		if len(s.middleware) == 1 {
			return name
		}
	}
	return cmp.Or(text(s.messenger.Entry("default_bus").Value), soleBus)
}

// Call models Messenger, and the parts of the container that code can ask for a value.
func (s *scanner) Call(c *interpret.Call) interpret.Value {
	o, _ := c.Receiver.(*interpret.Object)
	class := c.Class()
	switch {
	case class == builder:
		return s.configure(o, c)
	case c.Name == ir.Constructor && strings.HasSuffix(class, "Stamp"), class == "AmqpStamp" && c.Name == "createWithAttributes":
		return s.newStamp(c)
	case class == "Envelope" && (o != nil || c.Name == ir.Constructor || c.Name == "wrap"):
		return s.envelopeMethod(o, c)
	case c.Name == "getParameter", c.Name == "get" && strings.Contains(class, "BagInterface"):
		return s.expand(interpret.Literal("%"+text(c.Arg(0, "name"))+"%"), s.Here())
	case o != nil && class == "AmqpStamp" && c.Name == "getRoutingKey":
		return o.Fields["key"]
	case o != nil && class == sendingEvent && c.Name == "getEnvelope":
		return s.Member(o, "envelope")
	case o != nil && class == sendingEvent && c.Name == "setEnvelope" && len(c.Args) > 0:
		s.Store(o, "envelope", c.Args[0])
		return interpret.Null{}
	case class == "RedispatchMessage" && c.Name == ir.Constructor && c.Arg(0, "envelope") != nil:
		if transports := c.Arg(1, "transportNames"); transports != nil {
			return s.envelope(c.Arg(0, "envelope"), s.onlyTo(transports))
		}
		return s.envelope(c.Arg(0, "envelope"))
	}
	return cmp.Or(s.busMethod(c), s.dispatcherMethod(c), s.locatorMethod(c), s.deliveryMethod(c), s.serializerMethod(c),
		s.producerMethod(c), s.clients.Call(c), s.extensionMethod(c), s.configFunction(c), s.settingFunction(c))
}
