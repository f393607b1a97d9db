package rules

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var unresolvedName = Rule{
	ID:       "unresolved-name",
	Severity: catalog.Warning,
	Summary:  "The key, exchange or queue of a publish, a binding or a consumer is known only at run time.",
	Explanation: "The catalogue may lack what depends on it, and rules that need to see everything stay quiet. " +
		"It is a note where the name comes with a message being consumed, as a reply address does.",
	Fix: "Give the value under `values` in `evcatalog.yaml`, or put `//evcatalog:publishes KEY` above the call.",
	check: func(s *system) (findings []finding) {
		type setting struct {
			service, value string
			lost           catalog.Note
		}
		reported := map[setting]bool{}
		for _, u := range s.Unresolved {
			// One setting, such as a DSN, can name both an exchange and a queue. Each key has its own remedy.
			cause := setting{u.Service, u.Value, u.Lost}
			if u.Part == "exchange" || u.Part == "queue" {
				if reported[cause] {
					continue
				}
				reported[cause] = true
			}
			f := catalog.Finding{
				At: u.At, Subject: unresolvedSubject(u), Related: []catalog.Note{u.Lost}, Fix: remedy(u),
				Message: fmt.Sprintf("the %s of this %s in %s is not known", u.Part, u.Kind, u.Service),
			}
			if u.Part == "library" {
				f.Message = fmt.Sprintf("this %s in %s uses a client library that is not known", u.Kind, u.Service)
			}
			if u.FromMessage {
				f.Severity = catalog.Notice
			}
			findings = append(findings, finding{Finding: f})
		}
		return findings
	},
}

func unresolvedSubject(u catalog.Unresolved) catalog.Subject {
	return catalog.Subject{Service: u.Service, Detail: strings.TrimSpace(u.Kind + " " + u.Part + " " + u.Value)}
}

func remedy(u catalog.Unresolved) string {
	configure := fmt.Sprintf("in evcatalog.yaml put services: {%s: {values: {%s: THE-%s}}}", strconv.Quote(u.Service), strconv.Quote(u.Value), upper[u.Part])
	switch {
	case u.Part == "library":
		return "pass --download so that its source can be read, or describe the call under libraries: in evcatalog.yaml"
	case u.FromMessage:
		return "none is needed for a reply or a forwarded message; otherwise put //evcatalog:publishes KEY above the call"
	case u.Kind == "publish" && u.Part == "key":
		return "put //evcatalog:publishes KEY above the call, or " + configure
	}
	return configure
}

var upper = map[string]string{"key": "KEY", "exchange": "EXCHANGE", "queue": "QUEUE"}
