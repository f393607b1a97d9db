package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

var exchangeConvention = Rule{
	ID:       "exchange-convention",
	Severity: catalog.Warning,
	Summary:  "An exchange breaks the chosen conventions.",
	Explanation: "It is off until `conventions` is set. It judges the name, the type, the number of exchanges and who publishes to each. " +
		"The broker's own exchanges are left out, and those of the failure path need only be in lower case.",
	Fix: "Declare an exchange that follows the conventions, bind the old one to it, and move the publishers.",
	check: func(s *system) (findings []finding) {
		c, main := s.Conventions, s.mainExchanges()
		for _, e := range s.Exchanges {
			if routing.Predeclared(e.Name) {
				continue
			}
			name, ref := facts.Name{Text: e.Name, Template: e.Template}, catalog.Ref{Vhost: e.Vhost, Name: e.Name}
			b := breaches{what: "exchange " + e.Name, base: finding{Finding: catalog.Finding{
				At: e.Origins.Place(), Subject: catalog.Subject{Vhost: e.Vhost, Exchange: e.Name}, Involves: e.Origins.Services(),
			}}}
			if b.judgeCase(c, name); !s.onFailurePath(e) {
				b.judgeName(c.Exchanges, name, convention.Context{Type: e.Type})
				if c.TopicExchanges && e.Type != "" && e.Type != "topic" && len(s.EventsOn[ref]) > 0 {
					b.add("type", "is a "+e.Type+" exchange", "use a topic exchange")
				}
				if c.OneExchange && len(s.EventsOn[ref]) > 0 && main[e.Vhost].Name != e.Name {
					b.add("count", "carries events, which all belong on "+main[e.Vhost].Name, "publish them to "+main[e.Vhost].Name)
				}
				if c.OneOwner {
					s.judgeOwners(&b, ref)
				}
			}
			findings = append(findings, b.found...)
		}
		return findings
	},
}

// onFailurePath also takes an exchange that leads only to retry queues.
func (s *system) onFailurePath(e *catalog.Exchange) bool {
	out := s.BindingsFrom[catalog.Ref{Vhost: e.Vhost, Name: e.Name}]
	return e.DeadLetter || len(out) > 0 && !slices.ContainsFunc(out, func(b *catalog.Binding) bool { return !b.FailurePath })
}

// mainExchanges gives the exchange with the most events in each vhost.
func (s *system) mainExchanges() map[string]catalog.Ref {
	main := map[string]catalog.Ref{}
	for _, e := range s.Exchanges {
		best, found := main[e.Vhost]
		if ref := (catalog.Ref{Vhost: e.Vhost, Name: e.Name}); e.Name != "" && !s.onFailurePath(e) && (!found || len(s.EventsOn[ref]) > len(s.EventsOn[best])) {
			main[e.Vhost] = ref
		}
	}
	return main
}

func (s *system) judgeOwners(b *breaches, exchange catalog.Ref) {
	var sites grouped[string, catalog.At]
	for _, e := range s.EventsOn[exchange] {
		for _, p := range e.Publishers {
			sites.add(p.Service, p.At)
		}
	}
	if owners := slices.Sorted(slices.Values(sites.keys)); len(owners) > 1 {
		f := b.add("owner", "has more than one owner: "+prose.List(owners), "give each publishing domain an exchange of its own")
		for _, owner := range owners {
			f.note(sites.values[owner][0], owner+" publishes to it")
		}
		f.Involves, f.Parts = append(f.Involves, owners...), owners
	}
}
