package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var unconsumedQueue = Rule{
	ID:       "unconsumed-queue",
	Severity: catalog.Warning,
	Summary:  "A queue has no consumer.",
	Explanation: "Its messages pile up until they expire or the broker blocks publishers. The rule needs a live broker that shows no consumer, " +
		"or several scanned services of which one declares the queue and none consumes it. Streams and the failure path are left out.",
	Fix: "Consume the queue. The finding advises deleting it only if a live broker shows that it has been idle for over a day.",
	check: func(s *system) (findings []finding) {
		drained := map[catalog.Ref]bool{}
		for _, l := range s.Links {
			drained[catalog.Ref{Vhost: l.From.Vhost, Name: l.From.Queue}] = true
		}
		scansConsumers := s.severalServices() && !s.mayHaveMore(consumers, "") &&
			slices.ContainsFunc(s.Queues, func(q *catalog.Queue) bool { return len(q.Consumers) > 0 })
		for _, q := range s.Queues {
			if len(q.Consumers) > 0 || !working(q) || drained[queueRef(q)] || facts.IsTrue(q.Attended) {
				continue
			}
			f := about(q)
			switch declarers := q.Origins.Services(); {
			case facts.IsFalse(q.Attended):
				f.Message = q.Name + " has no consumer on the broker or in the scanned code"
			case scansConsumers && len(declarers) > 0 && !q.Template:
				f.Service, f.Message = declarers[0], declarers[0]+" declares "+q.Name+", but no scanned service consumes it"
			default:
				continue
			}
			f.Fix = s.orDelete("scan its consumer too; if there is none, consume it", q)
			f.causes = []cause{{queue: q, aspect: "consumer"}}
			f.Fix += s.adviceFor(f.Service, advice{php: onlyPublishes})
			findings = append(findings, f)
		}
		return findings
	},
}

const onlyPublishes = "; a transport that only publishes needs \"queues: []\" in its options"
