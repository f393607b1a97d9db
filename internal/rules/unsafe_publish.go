package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var noPublisherConfirms = Rule{
	ID:       "no-publisher-confirms",
	Severity: catalog.Notice,
	Summary:  "A service publishes without confirms.",
	Explanation: "The call succeeds once the message is in the socket, " +
		"so the service never learns of one that the broker did not take. A transaction also counts as a confirm.",
	Fix: "Put the channel in confirm mode, and wait for each confirmation.",
	check: func(s *system) (findings []finding) {
		for _, service := range s.Services {
			published := s.PublicationsOf[service.Name]
			if i := slices.IndexFunc(published, func(p catalog.Publication) bool { return facts.IsFalse(p.Confirmed) }); i >= 0 {
				f := aboutPublisher(published[i])
				f.Message, f.Fix = service.Name+" publishes without confirms", s.adviceFor(service.Name, advice{
					plain: "put the channel in confirm mode, and wait for each confirmation", php: "set confirm_timeout in the transport's options",
					java: "set spring.rabbitmq.publisher-confirm-type to correlated, and check each confirmation",
				})
				findings = append(findings, f)
			}
		}
		return findings
	},
}

var notMandatory = Rule{
	ID:          "not-mandatory",
	Severity:    catalog.Notice,
	Summary:     "A service publishes without mandatory to an exchange that has no alternate exchange.",
	Explanation: "A message that matches no binding is dropped, and even confirmed. The rule stays quiet where the exchange's arguments are not known.",
	Fix:         "Give the exchange an `alternate-exchange` in a policy, or publish with `mandatory` and handle the returns.",
	check: func(s *system) (findings []finding) {
		for _, service := range s.Services {
			seen := map[*catalog.Exchange]bool{}
			for _, p := range s.PublicationsOf[service.Name] {
				e := s.Exchange[exchangeOf(p.Event)]
				if !facts.IsFalse(p.Mandatory) || p.Event.Unplaced || p.Event.Assumed || seen[e] || !e.AllArguments && e.Name != "" {
					continue
				}
				if _, has := e.Settings.Get(routing.AlternateExchange); has {
					continue
				}
				f := aboutPublisher(p)
				f.Exchange, f.Message = e.Name, service.Name+" publishes to "+e.Name+" with neither mandatory nor an alternate exchange"
				if f.Fix = "give the exchange an alternate exchange, or publish with mandatory and handle the returns"; e.Name == "" {
					f.Message, f.Fix = service.Name+" publishes straight to a queue without mandatory", "publish with mandatory, and handle the returns"
				}
				f.Fix += s.adviceFor(service.Name, advice{java: ": set spring.rabbitmq.publisher-returns, and a ReturnsCallback on the template"})
				seen[e], findings = true, append(findings, f)
			}
		}
		return findings
	},
}
