package rules

import (
	"fmt"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var staleDocument = Rule{
	ID:          "stale-document",
	Severity:    catalog.Warning,
	Summary:     "A document is about something that does not exist, or links to it.",
	Explanation: "The catalogue follows the code, and prose does not. The site shows such a document as a page of its own, and such a link as text.",
	Fix:         "Correct the name, or remove the document or the link.",
	check: func(s *system) (findings []finding) {
		names, exists := map[catalog.ReferenceKind][]string{}, map[catalog.Reference]bool{}
		report := func(d catalog.Document, ref catalog.Reference, verb string) {
			if _, listed := names[ref.Kind]; !listed {
				names[ref.Kind] = s.Names(ref.Kind)
				for _, name := range names[ref.Kind] {
					exists[catalog.Reference{Kind: ref.Kind, Name: name}] = true
				}
			}
			if exists[catalog.Reference{Kind: ref.Kind, Name: ref.Name}] {
				return
			}
			f := catalog.Finding{
				At: catalog.At{File: d.File, Line: max(ref.Line, 1)}, Subject: catalog.Subject{Detail: d.Name + " " + ref.Name},
				Message: fmt.Sprintf("this document %s the %s %q, and there is none", verb, ref.Kind, ref.Name), Fix: "correct the name, or remove it",
			}
			const maxSuggestions = 50 // each costs a pass over all names
			if len(findings) < maxSuggestions && len(names[ref.Kind]) > 0 {
				nearest, _ := spelling.Nearest(ref.Name, names[ref.Kind])
				f.Fix += fmt.Sprintf("; the nearest is %q", nearest)
			}
			findings = append(findings, finding{Finding: f})
		}
		for _, d := range s.Documents {
			for _, ref := range d.About {
				report(d, ref, "is about")
			}
			for _, ref := range d.Links {
				report(d, ref, "links to")
			}
		}
		return findings
	},
}
