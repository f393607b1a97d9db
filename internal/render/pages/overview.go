package pages

import (
	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
	"github.com/evcatalog/evcatalog/internal/render/report"
)

type overviewView struct {
	frame
	Tally    string
	Findings findingList
	// Verified counts the deliveries whose handling the code shows, be it a gap.
	Verified int
	Shares   []share
	Domains  []domainCard
}

// share is the deliveries that have one verdict.
type share struct {
	Verdict facts.Verdict
	Count   int
	Meaning string
}

func sharesOf(s catalog.Summary) []share {
	return []share{
		{facts.Handled, s.Handled, "A handler selects the event."},
		{facts.Ignored, s.Ignored, "It is dropped on purpose."},
		{facts.Unhandled, s.Unhandled, "It arrives, and has no handler."},
		{facts.CatchAll, s.CatchAll, "The consumer takes anything. Not verified."},
		{facts.Unknown, s.Unknown, "No consumer could be followed. Not verified."},
	}
}

type domainCard struct {
	Link    link
	Members string
	Gaps    int
}

func (l *linker) overview() view {
	const shown = 3
	s := l.Summary
	v := &overviewView{
		Tally: report.Tally(l.Catalog), Findings: firstFindings(l.Findings, shown), Verified: s.Handled + s.Ignored + s.Unhandled, Shares: sharesOf(s),
	}
	for _, g := range l.Map.Groups {
		card := domainCard{Link: link{g.Name, l.url(domainPath(g.Name))}, Members: prose.Count(len(g.Members), string(g.Members[0].Kind))}
		for _, member := range g.Members {
			if member.Kind == diagram.Service {
				card.Gaps += gapsIn(l.ReceiptsOf[member.Name])
			}
		}
		v.Domains = append(v.Domains, card)
	}
	return v
}
