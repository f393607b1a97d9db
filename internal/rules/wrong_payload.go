package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/wire"
)

var wrongPayload = Rule{
	ID:       "wrong-payload",
	Severity: catalog.Warning,
	Summary:  "A catch-all consumer decodes one event's payload type, but also receives others.",
	Explanation: "JSON decodes without complaint into the wrong type, so the other event is processed as if it were the first. " +
		"The rule needs the publishers' types. It stays quiet where the consumer's type is a general one that it does not share with any event.",
	Fix: "Select on the routing key before decoding, or narrow the binding.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			receipts := s.ReceiptsAt[queueRef(q)]
			// owner holds the first event whose payload is the very type that a service decodes.
			type decoder struct{ service, id string }
			owner := map[decoder]*catalog.Event{}
			var unselected []catalog.Receipt
			for _, r := range receipts {
				if r.Verdict != facts.CatchAll || r.Conditional || r.SelectsOnUnseen || len(r.Decodes) == 0 {
					continue
				}
				unselected = append(unselected, r)
				for _, p := range r.Event.Publishers {
					for _, pair := range wire.Readings(s.Type, r.Decodes, p.Payloads) {
						if key := (decoder{r.Service, pair.Decoded.ID}); wire.Likeness(pair.Decoded, pair.Sent) >= 1 && owner[key] == nil {
							owner[key] = r.Event
						}
					}
				}
			}
			for _, r := range unselected {
				if f, ok := s.misread(r, func(id string) *catalog.Event { return owner[decoder{r.Service, id}] }); ok {
					findings = append(findings, f)
				}
			}
		}
		return findings
	},
}

func (s *system) misread(r catalog.Receipt, ownerOf func(id string) *catalog.Event) (finding, bool) {
	for _, p := range r.Event.Publishers {
		// Types that both sides have, such as an envelope, are not in question.
		differs := func(own, others []string) []catalog.Type {
			return slices.DeleteFunc(wire.Structs(s.Type, own), func(t catalog.Type) bool {
				return slices.ContainsFunc(wire.Structs(s.Type, others), func(other catalog.Type) bool { return wire.Likeness(t, other) >= 1 })
			})
		}
		decoded, sent := differs(r.Decodes, p.Payloads), differs(p.Payloads, r.Decodes)
		if len(decoded) != 1 || len(sent) != 1 || ownerOf(decoded[0].ID) == nil ||
			ownerOf(decoded[0].ID).Fact() == r.Event.Fact() && extends(sent[0], decoded[0]) {
			continue
		}
		f := aboutDelivery(r)
		f.Message = fmt.Sprintf("%s decodes every message as %s, but also receives %s", r.Service, decoded[0].Name, r.Event.Quoted())
		f.note(p.At, fmt.Sprintf("%s sends it as %s", p.Service, sent[0].Name))
		f.note(decoded[0].At, fmt.Sprintf("%s is the payload of %s", decoded[0].Name, ownerOf(decoded[0].ID).Quoted()))
		f.Fix, f.causes = "select on the key before decoding, or narrow the binding", []cause{{delivery: r.Delivery, aspect: "payload"}}
		return f, true
	}
	return finding{}, false
}

// extends reports whether a type has all of another's fields.
func extends(wider, base catalog.Type) bool {
	return !slices.ContainsFunc(base.Fields, func(f facts.TypeField) bool {
		_, ok := wire.Counterpart(wider, f)
		return !ok
	})
}
