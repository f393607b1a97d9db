package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
)

// Base is the revision that a change starts from.
type Base struct {
	// Catalog has its findings.
	*catalog.Catalog
	diff.Evidence
}

var brokenFlow = Rule{
	ID: diff.BrokenFlow, Severity: catalog.Error,
	Summary: "A change leaves a handler that no longer gets its event.",
	Explanation: "It needs `--against`. A key, an exchange or a queue was renamed at one end, a binding was dropped, the subscriber is no longer started, " +
		"the last publisher is gone, or another service now takes from the same queue. " +
		"It stays quiet where the publish or the binding has merely become unresolved.",
	Fix:   "Change both ends, or remove the handler too. If the event is meant to go and the handler to stay for a while, list the key under `retired`.",
	check: func(s *system) []finding { return s.breaksOf(diff.BrokenFlow) },
}

var incompatiblePayload = Rule{
	ID: diff.IncompatiblePayload, Severity: catalog.Error,
	Summary: "A change removes, renames or retypes a field that a handler reads, or sends another type.",
	Explanation: "It needs `--against`. JSON goes by names and protobuf by numbers and wire types. A change at both ends counts too, " +
		"since messages wait in queues and services are deployed one at a time. A field that goes together with its last use does not.",
	Fix:   "Add a new field and send both, move the handlers to it, and remove the old one in a later change.",
	check: func(s *system) []finding { return s.breaksOf(diff.IncompatiblePayload) },
}

func (s *system) breaksOf(rule string) (findings []finding) {
	for _, b := range s.breaks.All {
		if b.Rule != rule {
			continue
		}
		f := finding{Finding: catalog.Finding{
			At: b.At, Subject: b.Subject, Message: b.Message, Involves: slices.Clone(b.Involves), Related: b.Related, Fix: b.Fix, FailsWhenNew: !b.Doubtful,
		}}
		if b.Doubtful {
			f.Severity = catalog.Warning
		}
		if len(b.Keys) > 1 {
			f.Keys = b.Keys
		}
		seen := b.Symptoms
		f.causes = []cause{{handler: seen.Handler}, {binding: seen.Binding}, {event: seen.Event}}
		for _, d := range seen.Deliveries {
			f.causes = append(f.causes, cause{delivery: d}, cause{delivery: d, aspect: "payload"})
		}
		f.causes = slices.DeleteFunc(f.causes, func(c cause) bool { return c == cause{aspect: c.aspect} })
		findings = append(findings, f)
	}
	return findings
}

// ways holds those in which a finding may differ from the base's and be the same fault: a service, a queue or an exchange was renamed.
var ways = []func(*catalog.Subject){
	func(*catalog.Subject) {},
	func(s *catalog.Subject) { s.Queue = "" },
	func(s *catalog.Subject) { s.Service = "" },
	func(s *catalog.Subject) { s.Exchange = "" },
}

// applyBase lets a finding pass if the base has all of it. Each of the base's faults stands for one of the head's, the same one first.
func (s *system) applyBase() {
	if s.Base == nil {
		return
	}
	var unused []ruleFault
	for _, f := range s.Base.Findings {
		unused = append(unused, faultsOf(f)...)
	}
	for _, f := range s.Base.Suppressed {
		unused = append(unused, faultsOf(f.Finding)...)
	}
	fresh := make([][]baseline.Fault, len(s.Findings))
	for i, f := range s.Findings {
		fresh[i] = baseline.Faults(f)
	}
	for _, blur := range ways {
		waiting := map[ruleFault][]int{}
		for i, known := range unused {
			blur(&known.fault)
			waiting[known] = append(waiting[known], i)
		}
		for i, f := range s.Findings {
			fresh[i] = slices.DeleteFunc(fresh[i], func(fault baseline.Fault) bool {
				id := faultOf(f.Rule, fault.Subject)
				if blur(&id.fault); len(waiting[id]) == 0 {
					return false
				}
				unused[waiting[id][0]], waiting[id] = ruleFault{}, waiting[id][1:]
				return true
			})
		}
	}
	next := 0
	s.suppress(catalog.ByBase, func(f *catalog.Finding) (_ string, passes bool) {
		added := fresh[next]
		if next++; len(added) > 0 && len(added) < len(baseline.Faults(*f)) {
			f.Related = append(f.Related, describeGrowth("the base", added))
		}
		if len(added) > 0 && f.FailsWhenNew && s.Severities[f.Rule] == "" {
			f.Severity = catalog.Error
		}
		return "", len(added) == 0 && !f.Inconclusive // what cannot be read may be where the change breaks something
	})
}

func faultsOf(f catalog.Finding) (faults []ruleFault) {
	for _, fault := range baseline.Faults(f) {
		faults = append(faults, faultOf(f.Rule, fault.Subject))
	}
	return faults
}
