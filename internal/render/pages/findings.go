package pages

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
)

type findingList = excerpt[catalog.Finding]

// severestFirst orders those of one severity as the rules are, which puts losses before doubts.
func severestFirst(all []catalog.Finding) []catalog.Finding {
	rank := func(f catalog.Finding) int {
		return slices.IndexFunc(rules.All, func(r rules.Rule) bool { return r.ID == f.Rule })
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b catalog.Finding) int {
		return cmp.Or(b.Severity.Weight()-a.Severity.Weight(), rank(a)-rank(b))
	})
}

// firstFindings shows the worst few. Notes are only counted, so that they do not push a page's facts down.
func firstFindings(all []catalog.Finding, most int) findingList {
	all = severestFirst(all)
	if firstNote := slices.IndexFunc(all, func(f catalog.Finding) bool { return f.Severity == catalog.Notice }); firstNote >= 0 {
		most = min(most, firstNote)
	}
	most = min(most, len(all))
	return findingList{all[:most], all[most:]}
}

func anchorOf(f catalog.Finding) string { return "f-" + f.Fingerprint[:min(len(f.Fingerprint), 12)] }

// place is a page that a finding is about.
type place struct{ Kind, Text, path string }

func (s *site) placesOf(f catalog.Finding) (places []place) {
	about := s.SubjectsOf(f)
	if about.Service != nil {
		places = append(places, place{"service", f.Service, servicePath(f.Service)})
	}
	if q := about.Queue; q != nil {
		places = append(places, place{"queue", q.Name, queuePath(catalog.Ref{Vhost: q.Vhost, Name: q.Name})})
	}
	for _, e := range about.Events {
		places = append(places, place{"event", e.Title(), eventPath(e)})
	}
	if e := about.Exchange; e != nil {
		places = append(places, place{"exchange", e.Name, exchangePath(catalog.Ref{Vhost: e.Vhost, Name: e.Name})})
	}
	return places
}

func (s *site) placeFindings() {
	s.findingsOn = map[string][]catalog.Finding{}
	for _, f := range s.Findings {
		for _, p := range s.placesOf(f) {
			s.findingsOn[p.path] = append(s.findingsOn[p.path], f)
		}
		if f.Severity.Exceeds(s.Worst) {
			s.Worst, s.Pressing = f.Severity, 0
		}
		if f.Severity == s.Worst {
			s.Pressing++
		}
	}
}

type subjectLink struct {
	Kind string
	Link link
}

func (l *linker) subjectsOf(f catalog.Finding) (links []subjectLink) {
	const most = 5
	for _, p := range firstOf[place](most)(l.placesOf(f)).Shown {
		links = append(links, subjectLink{p.Kind, link{p.Text, l.url(p.path)}})
	}
	return links
}

type findingsView struct {
	frame
	Tally  string
	Groups []findingGroup
}

type findingGroup struct {
	Rule     rules.Rule
	Severity catalog.Severity
	// Anchor is the rule's ID, and also names the severity where a worse group has taken that.
	Anchor   string
	Findings []catalog.Finding
}

func (l *linker) allFindings() view {
	v, taken := &findingsView{Tally: report.Tally(l.Catalog)}, map[string]bool{}
	for _, group := range catalog.ByRule(severestFirst(l.Findings)) {
		rule, _ := rules.Find(group[0].Rule) // it made the finding
		g := findingGroup{Rule: rule, Severity: group[0].Severity, Anchor: rule.ID, Findings: group}
		if taken[rule.ID] {
			g.Anchor += "-" + string(g.Severity)
		}
		taken[rule.ID], v.Groups = true, append(v.Groups, g)
	}
	return v
}
