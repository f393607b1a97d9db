package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
)

var lostVerification = Rule{
	ID:       "lost-verification",
	Severity: catalog.Error,
	Summary:  "A delivery that the baseline or the base has as verified is now unknown or catch-all.",
	Explanation: "A change that the scanner cannot follow would otherwise switch the check off in silence. " +
		"A delivery that has vanished counts too, if its service is no longer read, or has an unresolved binding or consumer that is new. " +
		"With `--against`, so does a handler that has become a filter.",
	Fix: "Make the code plain again, say what it does with a directive or a value, or write a new baseline.",
	check: func(s *system) []finding {
		if s.Baseline == nil {
			return s.breaksOf(diff.LostVerification)
		}
		verified := map[catalog.Subject]bool{}
		for _, v := range s.Baseline.Verified {
			verified[v] = true
			v.Service = "" // for a queue whose consumer is no longer in sight
			verified[v] = true
		}
		findings := s.unknownDeliveries(func(r catalog.Receipt) bool {
			id := baseline.IdentityOf(r.Event, r.Delivery)
			if r.Presumed {
				id.Service = ""
			}
			return verified[id] && (r.Verdict == facts.Unknown || r.Verdict == facts.CatchAll)
		}, "; the baseline has that as verified")
		for i := range findings { // that the queue has no consumer is a different finding, which must not hide this one
			findings[i].causes = slices.DeleteFunc(findings[i].causes, func(c cause) bool { return c.queue != nil })
		}
		return slices.Concat(findings, s.unverifiedTypes(verified), s.vanishedDeliveries(), s.unreadDeliveries(), s.breaksOf(diff.LostVerification))
	},
}

// unverifiedTypes covers the events that the baseline has as verified only for some of their types.
func (s *system) unverifiedTypes(verified map[catalog.Subject]bool) (findings []finding) {
	for _, e := range s.Events {
		for _, t := range e.TypesAsEvents() {
			for _, r := range t.Receipts() {
				if (r.Verdict == facts.Unknown || r.Verdict == facts.CatchAll) && verified[baseline.IdentityOf(t, r.Delivery)] &&
					!verified[baseline.IdentityOf(e, r.Delivery)] {
					f := aboutDelivery(r)
					f.Detail, f.Fix = t.Type, "say what it does with //evcatalog:handles "+t.Type+", or write a new baseline"
					f.Message = fmt.Sprintf("cannot tell whether %s handles %s; the baseline has that as verified", r.Service, t.Quoted())
					findings = append(findings, f)
				}
			}
		}
	}
	return findings
}

func (s *system) vanishedDeliveries() (findings []finding) {
	known := map[catalog.Subject]int{}
	for _, entry := range s.Baseline.Findings {
		known[entry.Subject]++
	}
	reported := map[string]bool{}
	for _, u := range s.Unresolved {
		if known[unresolvedSubject(u)]--; u.Kind == publishes || known[unresolvedSubject(u)] >= 0 || reported[u.Service] {
			continue
		}
		reported[u.Service] = true
		f := catalog.Finding{At: u.At, Subject: unresolvedSubject(u), Related: []catalog.Note{u.Lost}, Fix: remedy(u), Keys: s.vanishedKeys(u.Service)}
		if f.Keys != nil {
			f.Message = fmt.Sprintf("cannot tell whether %s still gets %s, as the %s of this %s is not known; the baseline has that as verified",
				u.Service, prose.QuotedList(f.Keys), u.Part, u.Kind)
			findings = append(findings, finding{Finding: f})
		}
	}
	return findings
}

func (s *system) unreadDeliveries() (findings []finding) {
	for _, p := range s.Omitted(facts.OmitsService) {
		f := catalog.Finding{At: p.At, Subject: catalog.Subject{Service: p.Unscanned}, Related: []catalog.Note{p.Note}, Fix: p.Fix}
		if f.Keys = s.vanishedKeys(p.Unscanned); f.Keys != nil {
			f.Message = fmt.Sprintf("cannot tell whether %s still gets %s; the baseline has that as verified", p.Unscanned, prose.QuotedList(f.Keys))
			findings = append(findings, finding{Finding: f})
		}
	}
	return findings
}

// vanishedKeys gives the verified deliveries to a service that are gone. One that still reaches its queue is reported as unknown.
func (s *system) vanishedKeys(service string) (keys []string) {
	for _, v := range s.Baseline.Verified {
		if v.Service == service && v.Detail == "" && s.deliveryFor(v) == nil {
			keys = append(keys, v.Key)
		}
	}
	return keys
}

// deliveryFor gives a delivery of a subject's event to its queue, or nil.
func (s *system) deliveryFor(v catalog.Subject) *catalog.Delivery {
	for _, vhost := range s.Vhosts {
		if e := s.event[catalog.EventRef{Vhost: vhost, Exchange: v.Exchange, Key: v.Key}]; e != nil {
			if i := slices.IndexFunc(e.Deliveries, func(d *catalog.Delivery) bool { return d.Queue == v.Queue }); i >= 0 {
				return e.Deliveries[i]
			}
		}
	}
	return nil
}

// outOfSight reports whether a finding of the baseline may be gone only because the scan sees less than it did.
func (s *system) outOfSight(entry baseline.Entry) bool {
	if d := s.deliveryFor(entry.Subject); d != nil && entry.Rule == unhandledEvent.ID && d.Verdict == facts.Unknown {
		return true
	}
	return slices.ContainsFunc(s.Problems, func(p catalog.Problem) bool { return p.Broken || p.Unscanned != "" && p.Unscanned == entry.Service })
}

var fixedFinding = Rule{
	ID:          "fixed-finding",
	Severity:    catalog.Notice,
	Summary:     "A finding in the baseline no longer occurs.",
	Explanation: "While the entry stays, the same fault can come back unnoticed.",
	Fix:         "Write the baseline again with `--write-baseline`.",
}

// unusedEntries holds the severities of the baseline's entries that no finding has used yet, the least first.
type unusedEntries map[ruleFault][]catalog.Severity

type ruleFault struct {
	rule  string
	fault catalog.Subject
}

// faultOf knows what could not be read by its file alone, as a later release may word the cause in another way.
func faultOf(rule string, subject catalog.Subject) ruleFault {
	if file, _, _ := strings.Cut(subject.Detail, ": "); rule == incompleteInput.ID && file != "" {
		subject.Detail = file
	}
	return ruleFault{rule, baseline.Identity(subject)}
}

// use takes an entry for each fault of a finding. It gives those that have none, or a less severe one.
func (u unusedEntries) use(f catalog.Finding) (fresh []baseline.Fault, known int) {
	for _, fault := range baseline.Faults(f) {
		id := faultOf(f.Rule, fault.Subject)
		left := u[id]
		if len(left) > 0 {
			u[id] = left[:len(left)-1]
		}
		if len(left) == 0 || f.Severity.Exceeds(left[len(left)-1]) {
			fresh = append(fresh, fault)
		} else {
			known++
		}
	}
	return fresh, known
}

// applyBaseline lets a finding pass if the baseline has all of it.
func (s *system) applyBaseline() {
	if s.Baseline == nil {
		return
	}
	unused := unusedEntries{}
	for _, entry := range s.Baseline.Findings {
		id := faultOf(entry.Rule, entry.Subject)
		unused[id] = append(unused[id], entry.Severity)
	}
	for _, severities := range unused { // the most severe finding comes first, and takes the last
		slices.SortFunc(severities, func(a, b catalog.Severity) int { return a.Weight() - b.Weight() })
	}
	ignored := s.Suppressed
	s.suppress(catalog.ByBaseline, func(f *catalog.Finding) (_ string, passes bool) {
		fresh, known := unused.use(*f)
		if len(fresh) > 0 && known > 0 {
			f.Related = append(f.Related, describeGrowth("the baseline", fresh))
		}
		return "", len(fresh) == 0
	})
	for _, f := range ignored { // it is not fixed
		unused.use(f.Finding)
	}
	for _, entry := range s.Baseline.Findings {
		if id := faultOf(entry.Rule, entry.Subject); len(unused[id]) > 0 && s.ran(entry.Rule) && !s.outOfSight(entry) {
			unused[id] = unused[id][1:]
			s.report(fixedFinding, describeFixed(entry, s.Baseline.File))
		}
	}
}

func describeGrowth(since string, fresh []baseline.Fault) catalog.Note {
	var names []string
	for _, fault := range fresh {
		names = append(names, fault.Name)
	}
	return catalog.Note{Message: "new since " + since + ": " + prose.QuotedList(names)}
}

func describeFixed(entry baseline.Entry, file string) finding {
	f := catalog.Finding{At: catalog.At{File: file}, Subject: entry.Subject, Fix: "write the baseline again with --write-baseline, so that it cannot come back"}
	var names []string
	for _, name := range []string{entry.Service, entry.Exchange, entry.Queue, entry.Key, entry.Detail} {
		if name != "" {
			names = append(names, name)
		}
	}
	f.Detail, f.Message = entry.Rule+" "+entry.Detail, fmt.Sprintf("fixed since the baseline: %s (%s)", entry.Rule, strings.Join(names, ", "))
	return finding{Finding: f}
}
