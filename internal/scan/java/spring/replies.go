package spring

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// sendResult publishes what a listener's method returns to the address in its @SendTo: "exchange/key", or a queue.
func (s *scanner) sendResult(method *ir.Method, result value, factory *interpret.Object) {
	a := method.Annotation("SendTo")
	if a == nil && method.Annotation("RabbitHandler") != nil {
		a = method.Class.Annotation("SendTo")
	}
	addresses := a.Arg(0, "value").Items()
	if len(addresses) == 0 || method.Returns.Name == "void" {
		return
	}
	address := s.expand(s.Evaluate(method.Class, addresses[0]), a.At)
	s.Each(result, func(result value) value {
		if interpret.Absent(result) {
			return nil
		}
		s.Texts([]value{address}, func(texts []*interpret.Text) {
			exchange, key := s.splitAddress(texts[0])
			s.publish(s.asMessage(factory, result), interpret.Message{Exchange: exchange, Key: interpret.WrittenAt(key, a.At)})
		})
		return nil
	})
}

func (s *scanner) splitAddress(address *interpret.Text) (exchange, key *interpret.Text) {
	whole, fixed := interpret.Fixed(address)
	if !fixed || strings.Contains(whole, "!{") {
		return s.Text(s.Unknown("exchange", "the address in @SendTo is chosen at run time")),
			s.Text(s.Unknown("key", "the address in @SendTo is chosen at run time"))
	}
	before, after, both := strings.Cut(whole, "/")
	if !both {
		before, after = "", whole
	}
	key = interpret.Literal(after)
	key.Defaults = address.Defaults
	return interpret.Literal(before), key
}
