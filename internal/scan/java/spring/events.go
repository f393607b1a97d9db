package spring

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/java"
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
	if u, unknown := event.(*interpret.Unknown); unknown && u.FromMessage && len(listeners) > 0 {
		s.Lose("it is passed on as an application event, whose class is not known")
		return true
	}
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
			if l.condition != nil && when != logic.False {
				when = s.Conditions().And(when, cmp.Or(s.conditionHolds(l, one), logic.True))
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
	holds := logic.True
	if l.condition != nil {
		if holds = s.conditionHolds(l, event); holds == nil {
			s.LoseAt(l.condition.At, "the condition of this event listener is not evaluated")
			return
		}
	}
	s.Where(holds, func() {
		s.RunForOneCaller(l.method, &interpret.Call{Receiver: s.objectOf(l.class), Args: slices.Repeat([]value{event}, len(l.method.Params))})
	})
}

var (
	conditionWord = regexp.MustCompile(`'[^']*'|T\([\w.]+\)|#root\.(?:event|args\[0\])|#\w+|\?\.|\b(?:or|and|not|eq|ne|headers|payload)\b`)
	javaOperators = map[string]string{
		"or": "||", "and": "&&", "not": "!", "eq": "==", "ne": "!=", "?.": ".", "headers": "event.headers", "payload": "event.payload",
	}
)

// conditionHolds evaluates a listener's condition, which is Java but for its spelling. It gives nil if that does not parse.
func (s *scanner) conditionHolds(l eventListener, event value) *logic.Cond {
	source := conditionWord.ReplaceAllStringFunc(text(s.Evaluate(l.method.Class, l.condition.Arg(-1, "condition"))), func(word string) string {
		switch word[0] {
		case '\'':
			return strconv.Quote(word[1 : len(word)-1])
		case 'T':
			return word[2 : len(word)-1]
		case '#': // a listener has one parameter at most
			return "event"
		}
		return javaOperators[word]
	})
	source = strings.ReplaceAll(source, "event.event.", "event.") // #event.payload
	class := "class C { static boolean condition(Object event) { return " + source + "; } }"
	file := java.Lower(l.condition.At.File, strings.Repeat("\n", l.condition.At.Line-1)+class)
	if len(file.Problems) > 0 || len(file.Classes) != 1 || len(file.Classes[0].Methods) != 1 {
		return nil
	}
	test := file.Classes[0].Methods[0]
	test.Class = l.method.Class
	var holds interpret.Bool
	s.Preparing(func() { holds, _ = s.Machine.Run(test, &interpret.Call{Args: []value{event}}).(interpret.Bool) })
	return holds.When
}
