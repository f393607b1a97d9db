package rules

import (
	"fmt"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var staleDirective = Rule{
	ID:          "stale-directive",
	Severity:    catalog.Warning,
	Summary:     "A directive in a comment changes nothing.",
	Explanation: "Left in place, it misleads readers and may one day hide a real gap.",
	Fix:         "Remove it, or correct its key.",
	check: func(s *system) (findings []finding) {
		for _, d := range s.Directives {
			if d.Stale != "" {
				findings = append(findings, finding{Finding: catalog.Finding{
					At: d.At, Subject: catalog.Subject{Key: d.Key, Detail: string(d.Kind)}, Fix: "remove it, or correct its key",
					Message: fmt.Sprintf("the %s directive for %q no longer applies: %s", d.Kind, d.Key, d.Stale),
				}})
			}
		}
		return findings
	},
}
