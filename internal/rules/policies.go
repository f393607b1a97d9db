package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var classicMirroring = Rule{
	ID:          "classic-mirroring",
	Severity:    catalog.Warning,
	Summary:     "A policy mirrors classic queues.",
	Explanation: "Mirrored queues can lose confirmed messages in a failover. RabbitMQ 4.0 removed mirroring, so after an upgrade each such queue has one copy.",
	Fix:         "Move to quorum queues, and remove the `ha-` keys from the policy.",
	check: func(s *system) (findings []finding) {
		for _, p := range s.Policies {
			if p.Definition["ha-mode"] != nil {
				f := aboutPolicy(p)
				f.Message, f.Fix = "policy "+p.Name+" uses classic mirroring, which RabbitMQ 4.0 removed", "move to quorum queues, and remove the ha- keys"
				findings = append(findings, f)
			}
		}
		return findings
	},
}

var skippedPolicy = Rule{
	ID:       "skipped-policy",
	Severity: catalog.Warning,
	Summary:  "The broker skips a policy for a queue whose type does not support one of its keys.",
	Explanation: "It skips the whole policy, so a `delivery-limit` also takes the dead-letter exchange away from a classic queue. " +
		"Temporary queues are left out, and so is a stream that could use none of the keys.",
	Fix: "Write one policy for each type of queue.",
	check: func(s *system) (findings []finding) {
		for _, p := range s.Policies {
			f := aboutPolicy(p)
			var queues []string
			var first catalog.Skip
			for _, skip := range p.Skipped {
				// A queue's type is only a guess unless its arguments are known.
				if q := s.Queue[catalog.Ref{Vhost: p.Vhost, Name: skip.Queue}]; !q.Temporary && (q.AllArguments || q.Type != "classic") && !meantToSkip(p, q) {
					first, queues, f.Involves = cmp.Or(first, skip), append(queues, q.Name), append(f.Involves, consumersOf(q)...)
					if p.Definition[routing.DeadLetterExchange] != nil {
						f.causes = append(f.causes, cause{queue: q, aspect: "dead letters"})
					}
					if p.Definition[routing.DeliveryLimit] != nil {
						f.causes = append(f.causes, cause{queue: q, aspect: "delivery limit"})
					}
				}
			}
			if queues != nil {
				f.Message = fmt.Sprintf("the broker skips all of policy %s for %s, as a %s queue does not support %s",
					p.Name, prose.List(queues), first.Type, first.Key)
				f.Fix, f.Parts = "move "+first.Key+" to a policy for the queues that support it", queues
				findings = append(findings, f)
			}
		}
		return findings
	},
}

// meantToSkip reports whether a queue loses nothing: the policy only mirrors, or has nothing for a stream.
func meantToSkip(p catalog.Policy, q *catalog.Queue) bool {
	for key := range p.Definition {
		if !strings.HasPrefix(key, "ha-") && (q.Type != "stream" || routing.Supports(q.Type, key)) {
			return false
		}
	}
	return true
}

var unusedPolicy = Rule{
	ID:       "unused-policy",
	Severity: catalog.Warning,
	Summary:  "A policy matches nothing, or loses to another wherever it matches.",
	Explanation: "Its settings are in force nowhere: of the policies that match, only the one with the highest priority applies. " +
		"That it matches nothing is reported only where a broker or the files give the queues and exchanges.",
	Fix: "Correct its pattern or `apply-to`, merge it into the policy that wins, or delete it.",
	check: func(s *system) (findings []finding) {
		for _, p := range s.Policies {
			f := aboutPolicy(p)
			switch {
			case p.Applies > 0 || len(p.Skipped) > 0:
				continue
			case p.OutrankedBy != "":
				f.Message = fmt.Sprintf("policy %s applies nowhere, as %s has a higher priority and policies do not merge", p.Name, p.OutrankedBy)
				f.Fix = "put its keys into " + p.OutrankedBy
			case p.Matches == 0 && s.topologyKnown(p.Vhost) && !s.mayHaveMore(bindings, "") && !s.mayHaveMore(consumers, ""):
				f.Message = fmt.Sprintf("policy %s, with the pattern %q for %s, matches nothing", p.Name, p.Pattern, p.ApplyTo)
				f.Fix = "correct its pattern or apply-to, or delete it"
			default:
				continue
			}
			findings = append(findings, f)
		}
		return findings
	},
}

func aboutPolicy(p catalog.Policy) finding {
	return finding{Finding: catalog.Finding{At: p.Origins.Place(), Subject: catalog.Subject{Vhost: p.Vhost, Detail: p.Name}}}
}
