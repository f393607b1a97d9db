package symfony

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

const sendingEvent = "SendMessageToTransportsEvent"

// hooks is the code other than middleware that can stamp every message.
type hooks struct {
	// decorators holds each bus's, and listeners the methods that take the sendingEvent.
	decorators map[string][]*ir.Class
	listeners  []*ir.Method
}

func (s *scanner) findHooks() {
	s.decorators = map[string][]*ir.Class{}
	for _, class := range s.Classes {
		if !class.Instantiable() {
			continue
		}
		for _, method := range class.Methods {
			if len(method.Params) > 0 && method.Public && method.Params[0].Type.Short() == sendingEvent && s.Graph.Reaches(method, "AmqpStamp") {
				s.listeners = append(s.listeners, method)
			}
		}
		if !s.Inherits(class, busType) {
			continue
		}
		id := text(s.Evaluate(class, class.Annotation("AsDecorator").Arg(0, "decorates")))
		for _, definition := range s.definitions(class) {
			id = cmp.Or(id, text(definition.Entry("decorates").Value))
		}
		if ir.ShortName(id) == busType || id == "messenger.default_bus" {
			id = s.defaultBus()
		}
		if id != "" {
			s.decorators[id] = append(s.decorators[id], class)
		}
	}
}

// dispatch hands an envelope to the bus's next decorator, or else to its middleware.
func (s *scanner) dispatch(bus string, envelope interpret.Value) {
	for _, name := range slices.Sorted(maps.Keys(s.decorators)) {
		if slices.Contains(s.decorators[name], s.Callers()[0].Class) { // a decorator's inner bus is the one that it decorates
			bus = name
		}
	}
	s.Each(envelope, func(v interpret.Value) interpret.Value {
		o, ok := v.(*interpret.Object)
		if !ok {
			return nil
		}
		for _, class := range s.decorators[bus] {
			if !slices.Contains(s.Callers(), s.Method(class, "dispatch")) {
				return s.Send(s.Instance(class), "dispatch", o.Fields["message"], o.Fields["stamps"])
			}
		}
		s.pass(bus, 0, s.withDefaultStamps(bus, o))
		return nil
	})
}

// withDefaultStamps puts the stamps that a message provides for itself before those of the dispatch.
// Messenger adds one only if there is none of its class yet, so the first must come last.
func (s *scanner) withDefaultStamps(bus string, envelope *interpret.Object) interpret.Value {
	const provider = `Symfony\Component\Messenger\Message\DefaultStampsProviderInterface`
	message := envelope.Fields["message"]
	if len(s.Subtypes(provider)) == 0 || !s.runsMiddleware(bus, "add_default_stamps_middleware") {
		return envelope
	} else if u, unknown := message.(*interpret.Unknown); unknown {
		message = s.Expand(u, "")
	}
	return s.Each(message, func(message interpret.Value) interpret.Value {
		var provided interpret.Value
		if slices.Contains(s.Subtypes(provider), s.Class(s.classOf(message))) {
			provided = s.Each(s.Send(message, "getDefaultStamps"), reversed)
		}
		return s.envelope(message, provided, envelope.Fields["stamps"])
	})
}

func reversed(v interpret.Value) interpret.Value {
	l := interpret.AsList(v)
	if l == nil {
		return v
	}
	entries := slices.Clone(l.Entries)
	slices.Reverse(entries)
	return &interpret.List{Entries: entries, Open: l.Open}
}

// announce gives the envelope as the listeners leave it.
func (s *scanner) announce(envelope *interpret.Object, message interpret.Value) interpret.Value {
	if len(s.listeners) == 0 {
		return envelope
	}
	event := s.NewObject(sendingEvent, map[string]interpret.Value{"envelope": s.envelope(message, envelope.Fields["stamps"])})
	for _, listener := range s.listeners {
		s.Attempt(func() { s.Send(s.Instance(listener.Class), listener.Name, event) })
	}
	return s.Member(event, "envelope")
}

// inHook reports whether middleware or a decorator is running.
func (s *scanner) inHook() bool {
	return slices.ContainsFunc(s.Callers(), func(method *ir.Method) bool { return s.Inherits(method.Class, "MiddlewareInterface", busType) })
}

func (s *scanner) decorates(class *ir.Class) bool {
	return slices.Contains(slices.Concat(slices.Collect(maps.Values(s.decorators))...), class)
}
