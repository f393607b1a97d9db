package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var filteredEvent = Rule{
	ID:       "filtered-event",
	Severity: catalog.Notice,
	Summary:  "A consumer on a fanout exchange passes over an event in silence.",
	Explanation: "A fanout gives every queue every message, so a consumer that wants only some has to filter. That is no gap, and the verdict is `ignored`. " +
		"A consumer that complains of the event gets `unhandled-event` instead. Raise this rule to an error to have every filter spelled out.",
	Fix: "Nothing, if the filter is meant. Otherwise handle the event. `//evcatalog:ignore KEY REASON` says that it is meant.",
	check: func(s *system) (findings []finding) {
		for _, e := range s.Events {
			for _, d := range e.Deliveries {
				if len(d.Filtered) == 0 {
					continue
				}
				f := aboutDelivery(catalog.Receipt{Event: e, Delivery: d})
				f.Message = fmt.Sprintf("%s passes over %s", d.Service, describeMisses(e, d.Filtered))
				f.Fix = "handle it, or say that it is meant with //evcatalog:ignore KEY REASON"
				findings = append(findings, f)
			}
		}
		return findings
	},
}

// describeMisses names an event, or those of its types that a consumer misses.
func describeMisses(e *catalog.Event, misses []catalog.Miss) string {
	var types []string
	for _, miss := range misses {
		if len(miss.Carries) > 0 {
			types = append(types, miss.Carries[0].Value)
		}
	}
	if len(types) == 0 {
		return e.Quoted()
	}
	slices.Sort(types)
	return prose.QuotedList(types) + " on " + e.Exchange
}
