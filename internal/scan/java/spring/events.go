package spring

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

var eventListeners = []string{"EventListener", "TransactionalEventListener", "ApplicationModuleListener"}

// eventListener is a method that takes the application events of one type.
type eventListener struct {
	class  *ir.Class
	method *ir.Method
	takes  ir.Type
	// condition is the annotation, if it has one.
	condition *ir.Annotation
}

func (s *scanner) eventListeners() (all []eventListener) {
	for _, class := range s.Classes {
		if !class.Instantiable() || !s.exists(class) {
			continue
		}
		for _, above := range s.Lineage(class) {
			for _, method := range above.Methods {
				all = append(all, s.listenersIn(class, method)...)
			}
		}
	}
	return all
}

func (s *scanner) listenersIn(class *ir.Class, method *ir.Method) (all []eventListener) {
	a := method.Annotation(eventListeners...)
	if a == nil && method.Name != "onApplicationEvent" || method.Body == nil {
		return nil
	}
	l := eventListener{class: class, method: method}
	if a.Arg(-1, "condition") != nil {
		l.condition = a
	}
	for _, listed := range a.Arg(0, "value", "classes").Items() {
		l.takes = ir.Type{Name: text(s.Evaluate(method.Class, listed))}
		all = append(all, l)
	}
	if all == nil && len(method.Params) == 1 {
		l.takes = method.Params[0].Type
		all = append(all, l)
	}
	return all
}

// tellListeners follows a message that a consumer passes on as an application event, as the choice is then made there.
// It reports false for an event whose listeners may be out of sight.
func (s *scanner) tellListeners(event value) bool {
	listeners, inSight := s.eventListeners(), true
	s.Each(event, func(one value) value {
		class := s.ClassOf(interpret.TypeOf(one))
		r, received := one.(*interpret.Received)
		_, made := one.(*interpret.Object)
		exact := class != nil && (made || received && class.Instantiable()) && class.Annotation("Externalized") == nil
		inSight = inSight && (exact || received && r.ClassIn != nil)
		return nil
	})
	if !inSight || len(listeners) == 0 {
		return false
	}
	s.Each(event, func(one value) value {
		var handlers []interpret.Handler
		for _, l := range listeners {
			when := logic.True
			if l.takes.Name != "Object" {
				when = s.InstanceOf(one, l.takes)
			}
			if when != logic.False && (s.ClassOf(l.takes) != nil || when == logic.True) {
				handlers = append(handlers, interpret.Handler{When: when, At: l.method.At, Family: s.IsFamily(l.takes), Run: func() { s.tell(l, one) }})
			}
		}
		s.Select(s.Here(), handlers, nil)
		return nil
	})
	return true
}

func (s *scanner) tell(l eventListener, event value) {
	if l.condition != nil {
		s.LoseAt(l.condition.At, "the condition of this event listener is not evaluated")
		return
	}
	s.RunForOneCaller(l.method, &interpret.Call{Receiver: s.objectOf(l.class), Args: slices.Repeat([]value{event}, len(l.method.Params))})
}
