package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var unmatchedBinding = Rule{
	ID:       "unmatched-binding",
	Severity: catalog.Warning,
	Summary:  "A binding matches no known event.",
	Explanation: "Its consumer waits for something that never comes. An event is known from a publish or from the contracts, not from a binding. " +
		"The rule judges a binding that nearly matches a known event, " +
		"or whose consumer is scanned together with the exchange's contracts or another of its publishers. " +
		"Without a near miss, it stays quiet where a publish to the exchange is unresolved.",
	Fix: "Correct the key or remove the binding. If the publisher is not scanned, add the key to the contracts.",
	check: func(s *system) (findings []finding) {
		senders := map[catalog.Ref][]string{}
		for _, b := range s.idle {
			if _, found := senders[sourceOf(b)]; !found {
				senders[sourceOf(b)] = s.sendersTo(sourceOf(b))
			}
			receivers, meant := consumersOf(s.target(b)), s.meant[b]
			inSight := len(receivers) > 0 && slices.ContainsFunc(senders[sourceOf(b)], func(name string) bool { return !slices.Contains(receivers, name) })
			// Without a near miss, only a binding that is known in full says that nothing is sent.
			vague := b.Template || s.Exchange[sourceOf(b)].Template || inferred(b.Origins)
			if len(meant) == 0 && (vague || !inSight) || s.mayHaveMore(publishes, b.Exchange) && (len(meant) == 0 || len(receivers) == 0) {
				continue
			}
			if slices.ContainsFunc(b.LetsIn, func(ref catalog.EventRef) bool { return s.event[ref].Retired != "" }) {
				continue // retired-event says so
			}
			f := s.aboutBinding(b)
			f.Message = fmt.Sprintf("%s is bound to %s with %q, which matches no known event", b.Destination, b.Exchange, b.Key)
			f.Fix = s.orRemove("if its publisher is not scanned, add the key to the contracts", "else remove the binding", publishes, b.Exchange)
			f.causes = []cause{{binding: b}}
			if len(meant) > 0 {
				f.Involves = append(f.Involves, meant[0].PublisherNames()...)
				s.suggest(&f, b, meant)
			}
			findings = append(findings, f)
		}
		return findings
	},
}

// theContracts stands among the senders for whoever publishes a constant that no scanned service does.
const theContracts = ""

func (s *system) sendersTo(exchange catalog.Ref) (names []string) {
	for _, e := range s.EventsOn[exchange] {
		if names = append(names, e.PublisherNames()...); e.Contract && len(e.Publishers) == 0 && !e.Assumed && len(e.Deliveries) > 0 {
			names = append(names, theContracts)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s *system) suggest(f *finding, b *catalog.Binding, meant []*catalog.Event) {
	var keys []string
	for _, e := range meant {
		keys = append(keys, e.Quoted())
	}
	f.note(aboutEvent(meant[0]).At, fmt.Sprintf("it nearly matches %s on %s", prose.List(keys), meant[0].Exchange))
	if f.Fix = "correct the binding"; b.Name().IsPattern() && s.Exchange[sourceOf(b)].Type == "direct" {
		f.Fix = "bind each key by name: a direct exchange takes * and # literally"
	}
}
