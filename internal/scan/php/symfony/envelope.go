package symfony

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

func (s *scanner) newStamp(c *interpret.Call) interpret.Value {
	stamp := s.NewObject(interpret.TypeOf(c.Receiver).Name, map[string]interpret.Value{"first": cmp.Or(c.Arg(0, "transportNames"), c.Arg(0, "busName"))})
	if c.Class() != "AmqpStamp" {
		return stamp
	}
	stamp.Fields["key"], stamp.Fields["attributes"] = cmp.Or[interpret.Value](c.Arg(0, "routingKey"), interpret.Null{}), c.Arg(2, "attributes")
	if c.Name != ir.Constructor { // createWithAttributes($attributes, $previous)
		stamp.Fields["key"] = s.Member(cmp.Or[interpret.Value](c.Arg(1, "previousStamp"), interpret.Null{}), "key")
		stamp.Fields["attributes"] = c.Arg(0, "attributes")
	}
	s.stamps[stamp] = false
	return stamp
}

// envelope wraps a message, or adds stamps to an envelope.
func (s *scanner) envelope(message interpret.Value, stamps ...interpret.Value) interpret.Value {
	return s.Each(message, func(message interpret.Value) interpret.Value {
		fields := map[string]interpret.Value{"message": message, "stamps": &interpret.List{}}
		if old, ok := message.(*interpret.Object); ok && old.Class == nil && old.Type.Short() == "Envelope" {
			fields = maps.Clone(old.Fields)
		} else if u, ok := message.(*interpret.Unknown); ok && u.Type.Short() == "Envelope" {
			fields["message"], fields["stamps"] = u, &interpret.List{Open: true}
		}
		fields["stamps"] = s.Merged(append([]interpret.Value{fields["stamps"]}, stamps...)...)
		return s.NewObject("Envelope", fields)
	})
}

func (s *scanner) envelopeMethod(envelope *interpret.Object, c *interpret.Call) interpret.Value {
	switch c.Name {
	case ir.Constructor, "wrap":
		return s.envelope(c.Arg(0, "message"), c.Arg(1, "stamps"))
	case "getMessage":
		return envelope.Fields["message"]
	case "with":
		return s.envelope(envelope, interpret.ListOf(c.Args...))
	case "last":
		return s.lastStamp(envelope, ir.ShortName(text(c.Arg(0, ""))))
	case "all":
		if c.Arg(0, "") != nil {
			return s.Each(s.lastStamp(envelope, ir.ShortName(text(c.Args[0]))), func(stamp interpret.Value) interpret.Value {
				if interpret.Absent(stamp) {
					return &interpret.List{}
				}
				return interpret.ListOf(stamp)
			})
		}
	case "withoutAll", "withoutStampsOfType":
		stamps := interpret.AsList(envelope.Fields["stamps"])
		kept := slices.DeleteFunc(slices.Clone(stamps.Entries), func(e interpret.Entry) bool { return interpret.TypeOf(e.Value).Name == text(c.Arg(0, "")) })
		return s.envelope(envelope.Fields["message"], &interpret.List{Entries: kept, Open: stamps.Open})
	}
	return nil
}

// lastStamp gives the last stamp of a class, or null. A stamp that is not known may be of any.
func (s *scanner) lastStamp(envelope *interpret.Object, class string) interpret.Value {
	result := s.NewObject("result", map[string]interpret.Value{"last": interpret.Null{}})
	s.Elements(envelope.Fields["stamps"], func(_, stamp interpret.Value) {
		s.Each(stamp, func(stamp interpret.Value) interpret.Value {
			_, unknown := stamp.(*interpret.Unknown)
			if name := interpret.TypeOf(stamp).Short(); name == class || unknown && (name == "" || name == "StampInterface") && class == "AmqpStamp" {
				s.Store(result, "last", stamp)
			}
			return nil
		})
	})
	return s.Member(result, "last")
}

// onlyTo gives the stamps that choose a message's transports.
func (s *scanner) onlyTo(transports interpret.Value) *interpret.List {
	return interpret.ListOf(s.NewObject("TransportNamesStamp", map[string]interpret.Value{"first": transports}))
}
