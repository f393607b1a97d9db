package rules

import (
	"cmp"
	"fmt"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var unverifiedDelivery = Rule{
	ID:       "unverified-delivery",
	Severity: catalog.Warning,
	Summary:  "Events reach a queue, and it is not known whether they are handled.",
	Explanation: "No scanned code consumes the queue, or the consumer's choice among messages could not be followed. " +
		"One finding covers all the events with the same cause. A topology that is checked alone, with `unhandled-event` off, gives none.",
	Fix: "Scan the consumer too, or say what it does with `//evcatalog:handles KEY` or `//evcatalog:ignore KEY REASON`.",
	check: func(s *system) []finding {
		if len(s.Services) == 0 && s.Severities[unhandledEvent.ID] == Off {
			return nil
		}
		return s.unknownDeliveries(func(r catalog.Receipt) bool { return r.Verdict == facts.Unknown }, "")
	},
}

// unknownDeliveries gives one finding for each cause. Suffix ends its message.
func (s *system) unknownDeliveries(counts func(catalog.Receipt) bool, suffix string) (findings []finding) {
	type doubt struct {
		subscription
		at     catalog.At
		reason string
	}
	var unknown grouped[doubt, catalog.Receipt]
	for _, e := range s.Events {
		for _, d := range e.Deliveries {
			if r := (catalog.Receipt{Event: e, Delivery: d}); counts(r) {
				unknown.add(doubt{subscription{r.QueueRef(), d.Service}, d.At, d.Reason}, r)
			}
		}
	}
	for _, receipts := range unknown.all {
		f := s.describeUnverified(receipts)
		f.Message += suffix
		findings = append(findings, f)
	}
	return findings
}

func (s *system) describeUnverified(receipts []catalog.Receipt) finding {
	d, q := receipts[0].Delivery, s.Queue[receipts[0].QueueRef()]
	f := finding{Finding: catalog.Finding{At: cmp.Or(d.At, d.Via[len(d.Via)-1].At), Subject: catalog.Subject{Vhost: q.Vhost, Queue: q.Name}}}
	var events []string
	for _, r := range receipts {
		f.Keys = append(f.Keys, r.Event.Key)
		events = append(events, r.Event.Quoted())
		f.Involves = append(f.Involves, r.Event.PublisherNames()...)
		f.causes = append(f.causes, cause{delivery: r.Delivery})
	}
	if s.isObserved(d.Service) && !d.Presumed {
		f.Service, f.Message = d.Service, fmt.Sprintf("%s receives %s from %s, but only traffic shows that service", d.Service, prose.List(events), d.Queue)
		f.Fix = "scan it too, or describe it in evcatalog.yaml; if it is a scanned service under another name, give it that with rename"
		return f
	}
	if d.Presumed {
		f.Message = fmt.Sprintf("%s receives %s, but no scanned service consumes it", d.Queue, prose.List(events))
		f.Fix = s.orDelete("scan its consumer too, or describe it in evcatalog.yaml", q)
		f.causes = append(f.causes, cause{queue: q, aspect: "consumer"})
		if declarers := q.Origins.Services(); len(declarers) > 0 {
			f.Fix += s.adviceFor(declarers[0], advice{php: onlyPublishes})
		}
		return f
	}
	f.Service, f.Message = d.Service, fmt.Sprintf("cannot tell whether %s handles %s from %s", d.Service, prose.List(events), d.Queue)
	f.note(catalog.At{}, cmp.Or(d.Reason, "it does the same for a message that it does not know"))
	f.Fix = "say so in the consumer with //evcatalog:handles KEY, or //evcatalog:ignore KEY REASON"
	return f
}
