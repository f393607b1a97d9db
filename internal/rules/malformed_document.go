package rules

import "github.com/evcatalog/evcatalog/internal/model/catalog"

var malformedDocument = Rule{
	ID:          "malformed-document",
	Severity:    catalog.Warning,
	Summary:     "A document's front matter has a line that cannot be read.",
	Explanation: "The other lines are used, and a title is taken as it is written. The document may be missing from a page that it is about.",
	Fix:         "Put the value in quotes.",
	check: func(s *system) (findings []finding) {
		for _, d := range s.Documents {
			for _, fault := range d.Faults {
				findings = append(findings, finding{Finding: catalog.Finding{
					At: fault.At, Subject: catalog.Subject{Detail: d.Name + " " + fault.Message}, Message: fault.Message,
					Fix: "put a value in quotes if it has a colon, or starts with {, [ or *",
				}})
			}
		}
		return findings
	},
}
