package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var deprecatedEvent = Rule{
	ID:       "deprecated-event",
	Severity: catalog.Warning,
	Summary:  "A deprecated event is still published or bound.",
	Explanation: "The constant's doc comment has a `Deprecated:` paragraph. There is one finding for each service that has yet to move. " +
		"A wildcard counts only while its consumer handles the event or something publishes it.",
	Fix:   "Move the consumers to the replacement first, then stop publishing.",
	check: stillInUse("deprecated", func(e *catalog.Event) string { return e.Deprecated }),
}

var retiredEvent = Rule{
	ID:          "retired-event",
	Severity:    catalog.Warning,
	Summary:     "A retired event is still published or bound.",
	Explanation: "The key is listed under `retired` in `evcatalog.yaml`, which also works after its constant is gone. It is judged like a deprecated one.",
	Fix:         "Remove the publish or the binding, on the broker too.",
	check:       stillInUse("retired", func(e *catalog.Event) string { return e.Retired }),
}

func stillInUse(state string, reasonOf func(*catalog.Event) string) func(*system) []finding {
	return func(s *system) (findings []finding) {
		for _, e := range s.Events {
			reason := reasonOf(e)
			if reason == "" {
				continue
			}
			report := func(f finding, fix string) {
				var at catalog.At
				if e.Constant != nil {
					at = e.Constant.At
				}
				f.note(at, state+": "+reason)
				f.Fix, f.Involves, f.causes = fix, nil, []cause{{event: e, aspect: "end of life"}}
				findings = append(findings, f)
			}
			for i, p := range e.Publishers {
				if f := aboutEvent(e); i == 0 || e.Publishers[i-1].Service != p.Service {
					f.At, f.Service, f.Message = p.At, p.Service, fmt.Sprintf("%s still publishes the %s event %s", p.Service, state, e.Quoted())
					report(f, "stop publishing it once nothing needs it")
				}
			}
			for _, d := range e.Deliveries {
				exact := slices.ContainsFunc(d.Via, func(h catalog.Hop) bool { return h.Binding != nil && h.Key == e.Key })
				f := aboutDelivery(catalog.Receipt{Event: e, Delivery: d})
				if exact || len(e.Publishers) > 0 && d.Verdict != facts.Ignored || d.Verdict == facts.Handled {
					f.At, f.Message = cmp.Or(d.Via[len(d.Via)-1].At, d.At), fmt.Sprintf("%s is still bound to the %s event %s", d.Queue, state, e.Quoted())
					report(f, "move to its replacement, remove the binding, and only then the handler")
				}
			}
		}
		return findings
	}
}
