package symfony

import (
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
	"github.com/evcatalog/evcatalog/internal/scan/php/amqp"
)

const receivedStamp = "AmqpReceivedStamp"

// throughMiddleware gives a decoded envelope as the middleware that may replace its message passes it on.
func (s *scanner) throughMiddleware(envelope interpret.Value, t *transport) interpret.Value {
	for _, id := range s.middleware[s.defaultBus()] {
		class := s.serviceClass(id)
		handle := s.Method(class, "handle")
		if handle == nil || !s.Graph.Reaches(handle, "Envelope", "getAmqpEnvelope") {
			continue
		}
		stamps := interpret.ListOf(s.NewObject("ReceivedStamp", map[string]interpret.Value{"first": interpret.Literal(t.name)}),
			s.NewObject(receivedStamp, nil), s.NewObject("ConsumedByWorkerStamp", nil))
		stack := s.NewObject(stackType, map[string]interpret.Value{"passed": interpret.Null{}})
		s.Preparing(func() { s.Send(s.Instance(class), "handle", s.envelope(envelope, stamps), stack) })
		envelope = s.passedOn(s.Member(stack, "passed"), handle.At)
	}
	return envelope
}

// findIntercepted finds the classes that middleware picks out, where the bus need not go on to fail for want of a handler.
func (s *scanner) findIntercepted() {
	for _, bus := range slices.Sorted(maps.Keys(s.middleware)) {
		lenient := s.allowsNoHandlers(bus)
		for _, id := range s.middleware[bus] {
			handle := s.Method(s.serviceClass(id), "handle")
			if handle == nil || !lenient && !keepsEnvelopes(handle) {
				continue
			}
			handle.Body.Walk(func(n *ir.Node) {
				if n.Op != ir.InstanceOf || n.Kids[1].Op != ir.TypeName {
					return
				}
				if class := s.ClassOf(*n.Kids[1].Type); class != nil && class.Instantiable() {
					s.intercepted = append(s.intercepted, class.Name)
					s.possibleHandlers[s.Fold(class.Name)] = facts.Step{
						At: handle.Class.File.Position(n), What: "this middleware picks out the message, and may stand in for a handler",
					}
				}
			})
		}
	}
}

func (s *scanner) allowsNoHandlers(bus string) bool {
	defaults := s.defaultMiddleware[bus]
	return text(defaults) == "allow_no_handlers" || facts.IsTrue(interpret.Flag(interpret.AsList(defaults).Entry("allow_no_handlers").Value)) ||
		!s.runsMiddleware(bus, "handle_message")
}

// keepsEnvelopes reports whether middleware returns without having called the next one.
func keepsEnvelopes(handle *ir.Method) (keeps bool) {
	passed := false
	var visit func(*ir.Node)
	visit = func(n *ir.Node) { // unlike Walk, it stays out of closures
		if n == nil || n.Op == ir.Return && n.Kids[0] != nil && isCall(n.Kids[0], "handle") {
			return
		}
		passed, keeps = passed || isCall(n, "handle"), keeps || n.Op == ir.Return && !passed
		for _, kid := range n.Kids {
			visit(kid)
		}
	}
	visit(handle.Body)
	return keeps
}

// passedOn leaves out the ways on which middleware keeps an envelope, and loses the messages that have no other.
func (s *scanner) passedOn(envelope interpret.Value, at facts.Position) interpret.Value {
	space, passed := s.Conditions(), logic.False
	s.Each(envelope, func(v interpret.Value) interpret.Value {
		if !interpret.Absent(v) {
			passed = space.Or(passed, s.Messages())
		}
		return nil
	})
	s.Where(space.Not(passed), func() { s.LoseAt(at, "this middleware keeps the message from its handlers") })
	return s.Each(envelope, func(v interpret.Value) interpret.Value {
		if interpret.Absent(v) {
			s.Fail()
		}
		return v
	})
}

// deliveryMethod models what a worker's stamps say of the message. It gives nil for any other call.
func (s *scanner) deliveryMethod(c *interpret.Call) interpret.Value {
	o, ok := c.Receiver.(*interpret.Object)
	switch {
	case !ok:
	case c.Class() == "ReceivedStamp" && c.Name == "getTransportName":
		return o.Fields["first"]
	case c.Class() != receivedStamp:
	case c.Name == "getHeader" && text(c.Arg(0, "")) != "":
		return s.Header(text(c.Args[0]))
	default:
		return map[string]interpret.Value{
			"getAmqpEnvelope": o, "getRoutingKey": interpret.Part(facts.FieldKey, ""), "getExchangeName": interpret.Part(facts.FieldExchange, ""),
			"getType": interpret.Part(facts.FieldType, ""), "getHeaders": interpret.Part(facts.FieldHeader, ""), "getBody": interpret.Part(facts.FieldBody, ""),
		}[c.Name]
	}
	return nil
}

// busOf names the bus that gets a decoded envelope. The name is not fixed where the stamps come with the message.
func (s *scanner) busOf(envelope *interpret.Object) interpret.Value {
	stamps := interpret.AsList(envelope.Fields["stamps"])
	hidden := slices.ContainsFunc(stamps.All(), func(e interpret.Entry) bool { _, seen := e.Value.(*interpret.Object); return !seen })
	if s.forcedBus || len(s.middleware) < 2 || hidden || stamps.Open || envelope.Fields[sendersStamps] != nil {
		return interpret.Null{}
	}
	return s.Each(s.lastStamp(envelope, "BusNameStamp"), func(stamp interpret.Value) interpret.Value {
		if o, ok := stamp.(*interpret.Object); ok {
			return o.Fields["first"]
		}
		return interpret.Literal(s.defaultBus())
	})
}

// sendersStamps is the field that marks an envelope which also has the stamps that it was sent with.
const sendersStamps = "sender's stamps"

// onAnotherBus holds where the sender has named one of this application's buses that a handler is not on.
func (s *scanner) onAnotherBus(h handler) *logic.Cond {
	if s.forcedBus || s.middleware[h.bus] == nil {
		return logic.False
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(s.middleware)), func(bus string) bool { return bus == h.bus })
	return s.Tests.ClassIs(facts.Subject{Field: facts.FieldBus}, others)
}

// Header gives a header as it is, or the property that it stands for.
func (s *scanner) Header(name string) *interpret.Received {
	if name == amqp.TypeHeader {
		return interpret.Part(facts.FieldType, "")
	}
	return interpret.Part(facts.FieldHeader, name)
}
