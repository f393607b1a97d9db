package rules

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

var keyConvention = Rule{
	ID:       "key-convention",
	Severity: catalog.Warning,
	Summary:  "A routing key breaks the chosen conventions.",
	Explanation: "It is off until `conventions` is set. It judges the key's form, who publishes it and whether it comes from a shared constant. " +
		"Queue names on the default exchange and keys of the failure path are left out.",
	Fix: "Publish the event under a key that follows the conventions as well, move its consumers, then retire the old key.",
	check: func(s *system) (findings []finding) {
		c := s.Conventions
		if c.Keys == nil && !c.LowerCase {
			return nil
		}
		for _, e := range s.Events {
			if e.Key == "" || e.Exchange == "" && !e.Unplaced || len(e.FailurePath) > 0 && len(e.Deliveries) == 0 && e.Unrouted == nil || e.Deprecated != "" {
				continue
			}
			b := breaches{what: "the key " + e.Quoted(), base: aboutEvent(e)}
			if b.base.At.IsZero() && len(e.Deliveries) > 0 {
				b.base.At, b.base.Service = e.Deliveries[0].Via[0].At, e.Deliveries[0].Service
			}
			context := convention.Context{Services: e.PublisherNames()}
			context.Exchange, _ = convention.Judge(c.Exchanges, facts.Literal(e.Exchange), convention.Context{})
			if b.judgeCase(c, e.Name()); c.NoCommands && convention.Command(e.Key) {
				b.add("name", "is a command", "publish what has happened, and let the other service decide what to do")
			} else {
				b.judgeName(c.Keys, e.Name(), context)
			}
			if i := slices.IndexFunc(e.Publishers, func(p catalog.Publisher) bool { return c.SharedConstants && !s.fromSharedConstant(e, p) }); i >= 0 {
				f := b.add("constant", "is not taken from a shared constant", "declare it in the contracts, and publish that")
				f.At, f.Service = e.Publishers[i].KeyAt(), e.Publishers[i].Service
			}
			findings = append(findings, b.found...)
		}
		return findings
	},
}

func (s *system) fromSharedConstant(e *catalog.Event, p catalog.Publisher) bool {
	if p.Constant == nil {
		return p.Inferred != ""
	}
	return e.Contract && p.Constant.At == e.Constant.At || !slices.ContainsFunc(s.Services, func(service *catalog.Service) bool {
		return service.Name == p.Service && within(service, p.Constant.At)
	})
}

func within(service *catalog.Service, at catalog.At) bool {
	return service.Dir == "." && !strings.HasPrefix(at.File, "../") || strings.HasPrefix(at.File, service.Dir+"/")
}
