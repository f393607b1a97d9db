package rules

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

var refusedDeclaration = Rule{
	ID:       "refused-declaration",
	Severity: catalog.Warning,
	Summary:  "The code declares an exchange, a queue or a binding in a way that the broker would refuse.",
	Explanation: "Its type, a flag or an argument is not valid, or differs from what the broker, a file, another declaration or the base has; " +
		"or it binds to the default exchange, or a queue that it has yet to declare. With `--against`, a new one is an error. " +
		"The broker closes the channel, so the service does not start. The catalogue follows the broker, then the files, then the code.",
	Fix: "Make the declarations agree. An existing queue cannot be changed: use a policy, or move to a queue with a new name.",
	check: func(s *system) []finding {
		return append(problemsOf("make the two agree; to change what exists, use a policy or a new name", catalog.Refusal)(s),
			s.breaksOf(diff.RefusedDeclaration)...)
	},
}

var incompleteInput = Rule{
	ID:       "incomplete-input",
	Severity: catalog.Warning,
	Summary:  "Part of the source code, the topology or the traffic could not be read.",
	Explanation: "The cause is a language or a client that is not read, a build tag, a syntax or type error, missing generated code, a malformed directive, " +
		"a limit of the scan, or something that the broker's user may not see. The rest was still read. Where a service's own source or settings do not " +
		"parse, `check` exits 2 unless it has found an error. It is a note for a limit that you may well have chosen.",
	Fix: "Correct the file, generate the missing code before the check, or give the broker's user the permission. " +
		"Describe a service that cannot be read under `services` in `evcatalog.yaml`.",
	check: problemsOf("", catalog.InSource, catalog.InTopology, catalog.InTraffic),
}

var topologyConflict = Rule{
	ID:          "topology-conflict",
	Severity:    catalog.Warning,
	Summary:     "Two topology sources disagree, or it is not certain which policy applies.",
	Explanation: "The catalogue follows the broker, then the files in their order. Of two policies with one priority, broker versions choose differently.",
	Fix:         "Make the sources agree, and give overlapping policies different priorities.",
	check:       problemsOf("", catalog.Conflict),
}

func problemsOf(fix string, kinds ...catalog.ProblemKind) func(*system) []finding {
	return func(s *system) (findings []finding) {
		for _, p := range s.Problems {
			if !slices.Contains(kinds, p.Kind) {
				continue
			}
			f := catalog.Finding{At: p.At, Message: p.Message, Subject: p.Subject, Related: p.Related, Fix: cmp.Or(p.Fix, fix), Inconclusive: p.Broken}
			if f.Detail == "" { // a compiler's message may quote line numbers
				f.Detail = p.At.File + ": " + topic.WithoutDigits(p.Message)
			}
			if f.FailsWhenNew = p.Kind == catalog.Refusal; p.Minor {
				f.Severity = catalog.Notice
			}
			findings = append(findings, finding{Finding: f})
		}
		return findings
	}
}
