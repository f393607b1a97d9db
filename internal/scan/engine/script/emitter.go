package script

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// An emitter passes events on within the process, so a consumer that emits has its handlers among the listeners.

type listener struct {
	// emitter is nil for the one that a container gives to all.
	emitter        *interpret.Object
	name, function value
	at             facts.Position
}

// IsEmitter reports whether a class extends a library's emitter.
func (p *Program) IsEmitter(c *ir.Class) bool {
	return slices.ContainsFunc(p.Ancestry(c), func(name string) bool { return p.Class(name) == nil && lexicon.Emitter.Has(ir.ShortName(name)) })
}

// Listen adds a listener to an emitter or, with nil, to the container's.
func (p *Program) Listen(emitter *interpret.Object, name, function value) {
	p.listeners = append(p.listeners, listener{emitter, p.Narrow(name), function, p.PlaceOfFunction(function)})
}

func (p *Program) emitter(c *interpret.Call) value {
	o, _ := c.Receiver.(*interpret.Object)
	_, injected := c.Receiver.(*interpret.Unknown)
	switch ofLibrary := p.ClassOf(interpret.TypeOf(c.Receiver)) == nil && lexicon.Emitter.Has(c.Class()); {
	case c.Name == ir.Constructor && (ofLibrary || c.Class() == "events"):
		return p.Model("EventEmitter", nil, func(*interpret.Call) value { return nil })
	case (o != nil || injected) && ofLibrary, o != nil && o.Class != nil && p.IsEmitter(o.Class):
	default:
		return nil
	}
	switch c.Name {
	case "on", "once", "addListener", "prependListener", "add_listener", "listens_to":
		if len(c.Args) == 1 { // as a decorator
			return p.Function(func(decorated *interpret.Call) value {
				p.Listen(o, c.At(0), decorated.At(0))
				return decorated.At(0)
			})
		}
		p.Listen(o, c.At(0), c.At(1))
		return c.Receiver
	case "emit", "emitAsync":
		p.emit(o, c.At(0), c.Args[min(1, len(c.Args)):])
		return p.Unknown("emitted", "the emitter reports it")
	}
	return nil
}

func (p *Program) emit(emitter *interpret.Object, name value, args []value) {
	var handlers []interpret.Handler
	for _, l := range p.listeners {
		if l.emitter != emitter && (l.emitter != nil && emitter != nil) {
			continue
		}
		when := p.Equal(name, l.name)
		if pattern := Fixed(l.name); facts.Literal(pattern).IsPattern() {
			when = p.Condition(name, func(name value) *logic.Cond {
				return p.Compare(facts.OpTopic, name, interpret.Literal(strings.ReplaceAll(pattern, "**", "#")))
			})
		}
		if when != logic.False {
			handlers = append(handlers, interpret.Handler{When: when, At: l.at, Run: func() { p.Apply(l.function, args...) }})
		}
	}
	if p.Consuming() {
		p.Select(p.Here(), handlers, nil)
		return
	}
	for _, h := range handlers {
		p.Attempt(func() { p.Where(h.When, h.Run) })
	}
}
