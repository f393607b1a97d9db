package rules

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

// Settings are a team's choices about findings.
type Settings struct {
	// Severities overrides the rules' own, by ID.
	Severities  map[string]catalog.Severity
	Ignores     []config.Ignore
	Conventions convention.Conventions
	Baseline    *baseline.Baseline
	// Base is set with --against.
	Base *Base
}

// finding is what a rule gives. Its Severity, if set, is the most that any configuration can make it.
type finding struct {
	catalog.Finding
	// usually takes the place of the rule's default severity.
	usually catalog.Severity
	causes  []cause
}

// cause is the one thing that has to change. A finding is absorbed by another rule's that has one of its causes.
type cause struct {
	binding  *catalog.Binding
	queue    *catalog.Queue
	event    *catalog.Event
	delivery *catalog.Delivery
	handler  catalog.Case
	// aspect tells apart the faults that one thing can have.
	aspect string
}

// Check gives the catalogue its findings, the most severe first.
func Check(c *catalog.Catalog, settings Settings) {
	s := newSystem(c, settings)
	c.Findings, c.Suppressed = []catalog.Finding{}, nil
	reported := map[cause]int{} // the index of the finding
	for _, rule := range All {
		if rule.check == nil || settings.Severities[rule.ID] == Off {
			continue
		}
		for _, f := range rule.check(s) {
			if s.absorb(rule, f, reported) {
				continue
			}
			for _, c := range f.causes {
				reported[c] = len(s.Findings)
			}
			s.report(rule, f)
		}
	}
	s.tidyInvolved()
	s.sortFindings()
	s.applyIgnores()
	s.applyBaseline()
	s.applyBase()
	s.sortFindings()
	s.fingerprint()
}

// absorb reports whether another rule's finding stands for this one. It then also
// involves this one's services, so that their pipelines still see it.
func (s *system) absorb(rule Rule, f finding, reported map[cause]int) bool {
	for _, c := range f.causes {
		i, found := reported[c]
		if !found || s.Findings[i].Rule == rule.ID {
			continue
		}
		// A lesser finding must not keep a build from failing, unless the team has lowered only that one.
		first := &s.Findings[i]
		// Nor must one that will pass for being in the base.
		if s.Base != nil && f.FailsWhenNew && !first.FailsWhenNew {
			continue
		}
		if lowered := s.Severities[first.Rule] != "" && s.Severities[rule.ID] == ""; lowered || !s.severity(rule, f).Exceeds(first.Severity) {
			first.Involves = append(append(first.Involves, f.Service), f.Involves...)
			return true
		}
	}
	return false
}

func (s *system) severity(rule Rule, f finding) catalog.Severity {
	severity := cmp.Or(s.Severities[rule.ID], f.usually, rule.Severity)
	if f.Severity != "" && severity.Exceeds(f.Severity) {
		return f.Severity
	}
	return severity
}

func (s *system) report(rule Rule, f finding) {
	if f.Rule, f.Severity, f.Concern = rule.ID, s.severity(rule, f), concernOf[rule.ID]; f.Severity != Off {
		s.Findings = append(s.Findings, f.Finding)
	}
}

func (s *system) tidyInvolved() {
	for i := range s.Findings {
		f := &s.Findings[i]
		f.Involves = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(f.Involves))), func(name string) bool {
			return name == f.Service || name == ""
		})
	}
}

func (s *system) sortFindings() {
	slices.SortStableFunc(s.Findings, func(a, b catalog.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity.Weight(), a.Severity.Weight()), a.At.Compare(b.At), cmp.Compare(a.Message, b.Message))
	})
}

// suppress moves aside the findings that passes accepts. It may change those that it does not.
func (s *system) suppress(by string, passes func(*catalog.Finding) (reason string, ok bool)) {
	kept := s.Findings[:0]
	for _, f := range s.Findings {
		if reason, ok := passes(&f); ok {
			s.Suppressed = append(s.Suppressed, catalog.Suppressed{Finding: f, By: by, Reason: reason})
		} else {
			kept = append(kept, f)
		}
	}
	s.Findings = kept
}

func (s *system) fingerprint() {
	seen := map[string]int{}
	set := func(f *catalog.Finding) {
		identity := fmt.Sprintf("%s %q", f.Rule, baseline.Identity(f.Subject))
		seen[identity]++
		sum := sha256.Sum256(fmt.Append(nil, identity, seen[identity]))
		f.Fingerprint = fmt.Sprintf("%x", sum[:16])
	}
	for i := range s.Suppressed {
		set(&s.Suppressed[i].Finding)
	}
	for i := range s.Findings {
		set(&s.Findings[i])
	}
}
