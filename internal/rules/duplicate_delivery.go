package rules

import (
	"fmt"
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var duplicateDelivery = Rule{
	ID:       "duplicate-delivery",
	Severity: catalog.Warning,
	Summary:  "A service gets one fact twice: through two queues, or as two versions that are both published.",
	Explanation: "Unless its handlers are idempotent or do different work, it ships or charges twice. " +
		"A delivery that the service ignores or does not handle is not counted. It is a note where each queue's handler is in a package of its own.",
	Fix: "Narrow the bindings so that one way is left. While two versions are published, bind only one.",
	check: func(s *system) (findings []finding) {
		fact := make(map[*catalog.Event]catalog.EventRef, len(s.Events))
		for _, e := range s.Events {
			fact[e] = e.Fact()
		}
		for _, service := range s.Services {
			var byFact grouped[catalog.EventRef, catalog.Receipt]
			for _, r := range s.ReceiptsOf[service.Name] {
				if r.Processes() && !r.Event.Assumed {
					byFact.add(fact[r.Event], r)
				}
			}
			for _, receipts := range byFact.all {
				if len(receipts) > 1 {
					findings = append(append(findings, throughSeveralQueues(receipts)...), asSeveralVersions(receipts)...)
				}
			}
		}
		return findings
	},
}

func throughSeveralQueues(receipts []catalog.Receipt) (findings []finding) {
	var byEvent grouped[*catalog.Event, catalog.Receipt]
	for _, r := range receipts {
		byEvent.add(r.Event, r)
	}
	for e, copies := range byEvent.all {
		var queues []string
		for _, r := range copies {
			queues = append(queues, r.Queue)
		}
		if len(copies) > 1 {
			f := describeCopies(copies)
			if f.Parts = queues[1:]; inSeparatePackages(copies) {
				f.usually = catalog.Notice
			}
			f.Message, f.Fix = fmt.Sprintf("%s gets %s through each of %s", f.Service, e.Quoted(), prose.List(queues)), "bind it to one of the queues only"
			findings = append(findings, f)
		}
	}
	return findings
}

// inSeparatePackages takes handlers in different folders for modules that each want their own copy.
func inSeparatePackages(copies []catalog.Receipt) bool {
	folders := map[string]bool{}
	for _, r := range copies {
		folders[path.Dir(r.At.File)] = true
	}
	return len(folders) == len(copies)
}

func asSeveralVersions(receipts []catalog.Receipt) []finding {
	copies := slices.DeleteFunc(slices.Clone(receipts), func(r catalog.Receipt) bool { return len(r.Event.Publishers) == 0 })
	if copies = slices.CompactFunc(copies, func(a, b catalog.Receipt) bool { return a.Event == b.Event }); len(copies) < 2 {
		return nil
	}
	var versions []string
	for _, r := range copies {
		if copies[0].Event.Key == copies[1].Event.Key {
			versions = append(versions, r.Event.Quoted()+" on "+r.Event.Exchange)
		} else {
			versions = append(versions, r.Event.Quoted())
		}
	}
	f := describeCopies(copies)
	f.Detail, f.Message = "versions", fmt.Sprintf("%s gets one fact as %s, which are all published", f.Service, prose.List(versions))
	f.Fix = "bind only one version, or ignore the others in the consumer"
	return []finding{f}
}

func describeCopies(copies []catalog.Receipt) finding {
	f := aboutDelivery(copies[0])
	for _, r := range copies {
		last := r.Via[len(r.Via)-1]
		f.note(last.At, last.Describe())
	}
	f.Related = slices.Compact(f.Related)
	return f
}
