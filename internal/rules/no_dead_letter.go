package rules

import (
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var noDeadLetter = Rule{
	ID:       "no-dead-letter",
	Severity: catalog.Warning,
	Summary:  "A consumed queue has no dead-letter exchange.",
	Explanation: "A message that is rejected or expires is gone. With code alone it is a note, since a policy may supply the exchange. " +
		"Temporary queues, streams, the failure path, queues with a Messenger failure transport and those whose arguments are not all known are left out.",
	Fix: "Set `dead-letter-exchange` in a policy, and bind a parking queue to that exchange.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			if _, has := q.Settings.Get(routing.DeadLetterExchange); has || !working(q) || !s.consumed(q) || !q.AllArguments {
				continue
			}
			if _, kept := q.Recovery(); kept {
				continue
			}
			f := about(q)
			f.Message, f.causes = q.Name+" has no dead-letter exchange, so a rejected message is lost", []cause{{queue: q, aspect: "dead letters"}}
			f.Fix = "set dead-letter-exchange in a policy, and bind a parking queue to that exchange"
			if len(q.Consumers) > 0 {
				f.Fix = s.adviceFor(q.Consumers[0].Service, advice{php: "give the transport a failure_transport, or "}) + f.Fix
			}
			if len(q.Consumers) > 0 && facts.IsTrue(q.Consumers[0].AutoAck) {
				f.note(q.Consumers[0].At, "it is consumed with automatic acknowledgement, so it would also have to be acknowledged by hand")
			}
			if !s.policiesKnown(q) {
				f.Message, f.usually = q.Name+" is declared with no dead-letter exchange", catalog.Notice
				f.Fix += "; if one does already, pass --broker or --definitions"
			}
			findings = append(findings, f)
		}
		return findings
	},
}

func (s *system) policiesKnown(q *catalog.Queue) bool {
	return s.live[q.Vhost] || q.Origins.Has(catalog.FromFile) || len(s.Policies) > 0
}
