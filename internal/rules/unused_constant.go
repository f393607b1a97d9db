package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var unusedConstant = Rule{
	ID:       "unused-constant",
	Severity: catalog.Notice,
	Summary:  "Nothing publishes or binds a constant of the contracts.",
	Explanation: "Readers take it for an event that exists. The rule needs several scanned services, " +
		"and stays quiet where a publish or a binding is unresolved, or the constant is deprecated.",
	Fix: "Remove the constant, or publish the event.",
	check: func(s *system) (findings []finding) {
		if !s.severalServices() || !slices.ContainsFunc(s.Events, func(e *catalog.Event) bool { return e.Contract && len(e.Publishers) > 0 }) {
			return nil
		}
		for _, e := range s.Events {
			if e.Unused && e.Deprecated == "" && len(s.missing[e]) == 0 && !s.mayHaveMore(publishes, e.Exchange) && !s.mayHaveMore(bindings, e.Exchange) {
				f := aboutEvent(e)
				f.Message = fmt.Sprintf("no scanned service publishes or binds %s, %q", e.Constant.Name, e.Key)
				f.Fix = s.orRemove("publish the event", "remove the constant", publishes, e.Exchange)
				f.causes = []cause{{event: e}}
				findings = append(findings, f)
			}
		}
		return findings
	},
}
