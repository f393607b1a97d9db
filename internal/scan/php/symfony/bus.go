package symfony

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// The types of the objects that stand for Messenger's own.
const (
	busType    = "MessageBusInterface"
	stackType  = "StackInterface"
	senderType = "TransportInterface"
)

func (s *scanner) bus(name string) *interpret.Object {
	return s.NewObject(busType, map[string]interpret.Value{"name": interpret.Literal(name)})
}

// busMethod gives nil for a call that is not to a bus, a middleware stack or a transport.
func (s *scanner) busMethod(c *interpret.Call) interpret.Value {
	o, _ := c.Receiver.(*interpret.Object)
	name := s.defaultBus()
	if o != nil && o.Class == nil {
		name = text(o.Fields["name"])
	}
	isBus := slices.Contains([]string{busType, "MessageBus", "RoutableMessageBus"}, c.Class()) || s.Inherits(s.ClassOf(interpret.TypeOf(c.Receiver)), busType)
	switch {
	case o != nil && c.Name == "handle" && s.Inherits(o.Class, "BatchHandlerTrait"):
		return s.Send(o, "process", interpret.ListOf(interpret.ListOf(c.At(0), s.NewObject("Acknowledger", nil))))
	case isBus && c.Name == "dispatch", o != nil && (c.Name == "dispatchMessage" || c.Name == "handle" && s.Inherits(o.Class, "HandleTrait")):
		envelope := s.envelope(cmp.Or[interpret.Value](c.Arg(0, "message"), interpret.Null{}), c.Arg(1, "stamps"))
		s.dispatch(name, envelope)
		if c.Name == "handle" {
			return s.Unknown("result", "it is what a handler returns")
		}
		return envelope
	case o != nil && c.Class() == stackType && c.Name == "next":
		return o
	case o != nil && c.Class() == stackType && c.Name == "handle":
		next, _ := o.Fields["next"].(interpret.Number)
		envelope := s.envelope(c.Arg(0, "envelope"))
		if o.Fields["passed"] != nil {
			s.Store(o, "passed", envelope)
		} else {
			s.pass(name, int(next), envelope)
		}
		return envelope
	case o != nil && c.Class() == senderType && c.Name == "send" && s.transport(name) != nil:
		s.pass("", 0, s.envelope(c.Arg(0, "envelope"), s.onlyTo(o.Fields["name"])))
		return c.Arg(0, "envelope")
	}
	return nil
}

// ownMiddleware matches what comes with Symfony and its usual bundles, none of which sets a key.
var ownMiddleware = regexp.MustCompile(`(?i)^(messenger\.|doctrine|validation|router_context|deduplicate|symfony\\|sentry|opentelemetry|[a-z_]+$)`)

// pass hands an envelope to a bus's middleware from a place on, and then sends it.
func (s *scanner) pass(bus string, from int, envelope interpret.Value) {
	for i := from; i < len(s.middleware[bus]); i++ {
		id := s.middleware[bus][i]
		class := s.serviceClass(id)
		if handle := s.Method(class, "handle"); handle != nil && s.Graph.Reaches(handle, "AmqpStamp", "TransportNamesStamp") {
			stack := s.NewObject(stackType, map[string]interpret.Value{"name": interpret.Literal(bus), "next": interpret.Number(i + 1)})
			s.Send(s.Instance(class), "handle", envelope, stack)
			return
		} else if class == nil && !ownMiddleware.MatchString(id) {
			s.unreadStamper = cmp.Or(s.unreadStamper, "the middleware "+id+" was not read, and may set it")
		}
	}
	s.Each(envelope, func(v interpret.Value) interpret.Value {
		if o, ok := v.(*interpret.Object); ok {
			o.Fields["bus"] = s.busName(o, bus)
			s.eachMessage(o.Fields["message"], func(message interpret.Value) { s.route(o, message) })
		}
		return nil
	})
}

// busName gives the bus that an envelope will name to its receiver. A stamp that it already has is kept.
func (s *scanner) busName(envelope *interpret.Object, bus string) interpret.Value {
	return s.Each(s.lastStamp(envelope, "BusNameStamp"), func(stamp interpret.Value) interpret.Value {
		if o, ok := stamp.(*interpret.Object); ok {
			return o.Fields["first"]
		} else if !s.runsMiddleware(bus, "add_bus_name_stamp_middleware") {
			return interpret.Null{}
		}
		return interpret.Literal(bus)
	})
}

func (s *scanner) eachMessage(v interpret.Value, visit func(interpret.Value)) {
	s.Each(v, func(v interpret.Value) interpret.Value {
		if u, unknown := v.(*interpret.Unknown); unknown && s.Expand(u, "") != v {
			s.eachMessage(s.Expand(u, ""), visit)
		} else if !interpret.Absent(v) {
			visit(v)
		}
		return nil
	})
}

// typesOf lists what routing and handlers may name for a class: itself and its ancestors, then the wildcards.
func (s *scanner) typesOf(name string) (exact, wildcards []string) {
	exact = []string{name}
	if class := s.Class(name); class != nil {
		exact = s.Ancestry(class)
	}
	for i := strings.LastIndexByte(name, '\\'); i >= 0; i = strings.LastIndexByte(name[:i], '\\') {
		wildcards = append(wildcards, name[:i]+`\*`)
	}
	return exact, append(wildcards, "*")
}

// routes names the transports that a class is sent to.
func (s *scanner) routes(name string) (transports []string) {
	exact, wildcards := s.typesOf(name)
	for _, t := range exact {
		transports = append(transports, s.routing[s.Fold(t)]...)
	}
	for i := 0; i < len(wildcards) && len(transports) == 0; i++ {
		transports = s.routing[s.Fold(wildcards[i])]
	}
	if len(transports) == 0 {
		for _, class := range s.Lineage(s.Class(name)) {
			transports = append(transports, names(s.Evaluate(class, class.Annotation("AsMessage").Arg(0, "transport")))...)
		}
	}
	if len(transports) == 0 {
		transports = s.routesByAttribute(s.Class(name))
	}
	return slices.Compact(slices.Sorted(slices.Values(transports)))
}

// classOf names the class of a message, or gives "" if it is not known.
func (s *scanner) classOf(message interpret.Value) string {
	t := interpret.TypeOf(message)
	if r, ok := message.(*interpret.Received); ok && r.ClassIn != nil && len(s.Family(t.Name)) > 2 {
		return ""
	}
	if class := s.ClassOf(t); class != nil && class.Instantiable() {
		return class.Name
	} else if class != nil || !strings.Contains(t.Name, `\`) || lexicon.Supertype.Has(t.Short()) || t.Short() == "Envelope" {
		return ""
	}
	return t.Name
}

func (s *scanner) route(envelope *interpret.Object, message interpret.Value) {
	class := s.classOf(message)
	s.Each(s.lastStamp(envelope, "TransportNamesStamp"), func(stamp interpret.Value) interpret.Value {
		var chosen interpret.Value
		if o, ok := stamp.(*interpret.Object); ok {
			chosen = o.Fields["first"]
		} else {
			routed := &interpret.List{}
			for _, name := range s.routes(cmp.Or(class, interpret.TypeOf(message).Name)) {
				routed.Entries = append(routed.Entries, interpret.Entry{Value: interpret.Literal(name)})
			}
			chosen = routed
		}
		sent := false
		s.Elements(chosen, func(_, name interpret.Value) {
			s.Each(name, func(name interpret.Value) interpret.Value {
				if t := s.transport(text(name)); t != nil && t.options != nil {
					sent = true
					s.publish(t, envelope, message, "")
				} else if _, fixed := interpret.Fixed(name); !fixed {
					s.Publish(interpret.Message{Exchange: name, Key: s.Unknown("key", "the transport is chosen at run time"), Fixer: message})
				}
				return nil
			})
		})
		if !sent {
			s.keep(envelope, message, class)
		}
		return nil
	})
}

// keep follows a message that is not seen to go to RabbitMQ. Its handlers get it at once, or by way of another transport.
func (s *scanner) keep(envelope *interpret.Object, message interpret.Value, class string) {
	if _, received := message.(*interpret.Received); received {
		s.handle(message, nil, "", s.Here())
		return
	}
	handlers := s.handlersOf(class, nil)
	if s.Class(class) == nil && len(handlers) == 0 {
		s.sendUnseen(envelope, message)
	}
	if s.Doubt(message); len(handlers) == 0 && s.Class(class) != nil && len(s.routes(class)) == 0 && s.doubtAbout(class).What == "" && s.Consuming() {
		s.Select(s.Here(), nil, s.failWithoutHandler)
	} else {
		s.Do(dispatch.Work)
	}
	for _, h := range handlers {
		s.dispatchedHere = append(s.dispatchedHere, h.method)
		if len(s.Callers()) < 12 && (s.Graph.Relevant(h.method) || s.Consuming()) {
			s.Attempt(func() { s.call(h, message) })
		}
	}
}

func (s *scanner) call(h handler, message interpret.Value) {
	if h.method == nil || h.method.Body == nil {
		s.Do(dispatch.Work)
		return
	}
	s.Machine.Run(h.method, &interpret.Call{Receiver: s.Instance(h.class), Name: h.method.Name, Args: []interpret.Value{message}})
}

func isCall(n *ir.Node, name string) bool { return n.Op == ir.Call && strings.EqualFold(n.Text, name) }
