package symfony

import (
	"cmp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// eventListener is a method that the event dispatcher calls for one name, which is a class's unless the dispatch gives another.
type eventListener struct {
	event  string
	class  *ir.Class
	method *ir.Method
}

func (s *scanner) eventListeners() (all []eventListener) {
	for _, class := range s.Classes {
		if !class.Instantiable() || s.leftOut(class) {
			continue
		}
		add := func(event, name string) {
			method := cmp.Or(s.Method(class, name), s.Method(class, "on"+ir.ShortName(strings.NewReplacer(".", "", "_", "").Replace(event))),
				s.Method(class, "__invoke"))
			switch {
			case method == nil:
			case event != "":
				all = append(all, eventListener{event, class, method})
			case len(method.Params) > 0:
				for _, t := range method.Params[0].Type.Members() {
					all = append(all, eventListener{s.NameOf(t), class, method})
				}
			}
		}
		s.listenersOf(class, add)
	}
	return all
}

// listenersOf finds a class's attributes, tags and subscriptions. Either name may be empty.
func (s *scanner) listenersOf(class *ir.Class, add func(event, method string)) {
	for _, a := range class.Annotations {
		if a.Type.Short() == "AsEventListener" {
			add(text(s.Evaluate(class, a.Arg(0, "event"))), text(s.Evaluate(class, a.Arg(1, "method"))))
		}
	}
	for _, above := range s.Lineage(class) {
		for _, method := range above.Methods {
			for _, a := range method.Annotations {
				if a.Type.Short() == "AsEventListener" {
					add(text(s.Evaluate(above, a.Arg(0, "event"))), method.Name)
				}
			}
		}
	}
	for _, definition := range s.definitions(class) {
		for _, tag := range tagsNamed("kernel.event_listener", child(definition, "tags")) {
			add(text(tag.Entry("event").Value), text(tag.Entry("method").Value))
		}
	}
	if s.Method(class, "getSubscribedEvents") == nil {
		return
	}
	// Paid::class => 'onPaid', or ['onPaid', 10], or [['first', 10], ['second']]
	var visit func(event string, v interpret.Value)
	visit = func(event string, v interpret.Value) {
		if name, isText := v.(*interpret.Text); isText {
			add(event, text(name))
		}
		for _, e := range interpret.AsList(v).All() {
			visit(event, e.Value)
		}
	}
	s.Isolated(class, func() {
		s.Elements(s.Send(&interpret.Static{Type: ir.Type{Name: class.Name}}, "getSubscribedEvents"), func(event, v interpret.Value) { visit(text(event), v) })
	})
}

// dispatcherMethod follows a message that a handler passes on to the event dispatcher, as the choice is then made there.
// It gives nil for any other call, and for an event whose listeners may be out of sight.
func (s *scanner) dispatcherMethod(c *interpret.Call) interpret.Value {
	if c.Name != "dispatch" || !strings.HasPrefix(c.Class(), "EventDispatcher") || !s.Consuming() || len(c.Args) == 0 {
		return nil
	}
	if s.listening == nil {
		s.listening = s.eventListeners()
	}
	inSight := len(s.listening) > 0 && !s.Graph.Calls("addListener") && !s.Graph.Calls("addSubscriber")
	s.Each(c.Args[0], func(event interpret.Value) interpret.Value {
		class := s.ClassOf(interpret.TypeOf(event))
		_, unknown := event.(*interpret.Unknown)
		inSight = inSight && class != nil && !unknown
		return nil
	})
	if !inSight {
		return nil
	}
	s.Each(c.Args[0], func(event interpret.Value) interpret.Value {
		var handlers []interpret.Handler
		for _, l := range s.listening {
			if when := s.IsNamed(event, c.Arg(1, "eventName"), l.event); when != logic.False {
				handlers = append(handlers, interpret.Handler{When: when, At: l.method.At, Run: func() {
					s.RunForOneCaller(l.method, &interpret.Call{Receiver: s.Instance(l.class), Args: []interpret.Value{event}})
				}})
			}
		}
		s.Select(s.Here(), handlers, nil)
		return nil
	})
	return c.Args[0]
}
