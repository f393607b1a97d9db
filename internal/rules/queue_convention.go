package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

var queueConvention = Rule{
	ID:       "queue-convention",
	Severity: catalog.Warning,
	Summary:  "A queue breaks the chosen conventions.",
	Explanation: "It is off until `conventions` is set. " +
		"It judges the name, the type, who declares the queue, its dead-lettering and where its settings come from. " +
		"Temporary queues are left out, and those of the failure path need only be in lower case. " +
		"What a policy could supply is judged only where policies are known.",
	Fix: "Declare a queue that follows the conventions, bind it, and delete the old one once it is empty.",
	check: func(s *system) (findings []finding) {
		c, sharers := s.Conventions, map[catalog.Ref][]string{}
		for _, q := range s.Queues {
			if exchange, ok := q.DeadLetterExchange(); ok && c.OwnDeadLetters && working(q) {
				sharers[exchange] = append(sharers[exchange], q.Name)
			}
		}
		for _, q := range s.Queues {
			if q.Temporary || q.Replies {
				continue
			}
			b, name := breaches{what: "queue " + q.Name, base: about(q)}, facts.Name{Text: q.Name, Template: q.Template}
			if name.Template && slices.ContainsFunc(consumersOf(q), func(service string) bool { return strings.HasPrefix(q.Name, service+"/") }) {
				name = facts.NameOf(facts.Part{Hole: true}) // nothing of it is known
			}
			if b.judgeCase(c, name); q.Role == "" {
				b.judgeName(c.Queues, name, convention.Context{Services: consumersOf(q)})
				s.judgeDeclaration(&b, q)
				if c.OwnDeadLetters && working(q) {
					s.judgeDeadLetters(&b, q, sharers)
				}
			}
			findings = append(findings, b.found...)
		}
		return findings
	},
}

// crossCutting lists the settings that operators change without a deploy, which arguments rule out.
var crossCutting = []string{routing.MessageTTL, routing.DeliveryLimit, "expires", "max-length", "max-length-bytes", "overflow", "queue-mode"}

func (s *system) judgeDeclaration(b *breaches, q *catalog.Queue) {
	c := s.Conventions
	for _, o := range q.Origins {
		publishesToIt := func(r catalog.Receipt) bool { return slices.Contains(r.Event.PublisherNames(), o.Service) }
		if c.DeclaredByConsumer && o.Service != "" && !slices.Contains(consumersOf(q), o.Service) &&
			slices.ContainsFunc(s.ReceiptsAt[queueRef(q)], publishesToIt) {
			f := b.add("declarer", "is declared by its publisher, "+o.Service, "let its consumer declare it")
			f.At, f.Service = o.At, o.Service
		}
	}
	var fixed []string
	for _, setting := range q.Settings {
		if c.SettingsByPolicy && setting.Source == "argument" && slices.Contains(crossCutting, setting.Name) {
			fixed = append(fixed, "x-"+setting.Name)
		}
	}
	if fixed != nil {
		b.add("policy", "has "+prose.List(fixed)+" as an argument", "set it in a policy")
	}
	if _, limited := q.Settings.Get(routing.DeliveryLimit); c.Quorum && q.AllArguments && q.Type == "classic" {
		b.add("type", "is a classic queue", "use a quorum queue with a delivery limit")
	} else if c.Quorum && q.AllArguments && q.Type == "quorum" && !limited && s.policiesKnown(q) {
		b.add("limit", "has no delivery limit", "set delivery-limit in a policy").causes = []cause{{queue: q, aspect: "delivery limit"}}
	}
}

func (s *system) judgeDeadLetters(b *breaches, q *catalog.Queue, sharers map[catalog.Ref][]string) {
	const fix = "give it a dead-letter exchange and a parking queue of its own"
	exchange, has := q.DeadLetterExchange()
	switch {
	case !has && q.AllArguments && s.policiesKnown(q):
		b.add("dead letters", "has no dead-letter exchange", fix).causes = []cause{{queue: q, aspect: "dead letters"}}
	case has && exchange.Name != "" && len(sharers[exchange]) > 1:
		b.add("dead letters", fmt.Sprintf("shares its dead-letter exchange, %s, with %s",
			exchange.Name, prose.Count(len(sharers[exchange])-1, "other queue")), fix)
	case has && len(q.DeadLettersTo) > 0 && !s.hasParking(q):
		b.add("dead letters", "has no parking queue", fix)
	}
}

// hasParking also takes a queue that the consumer fills by hand, if its name shows whose it is.
func (s *system) hasParking(q *catalog.Queue) bool {
	if slices.ContainsFunc(q.DeadLettersTo, func(name string) bool {
		next := s.Queue[catalog.Ref{Vhost: q.Vhost, Name: name}]
		return next != nil && (next.Role == catalog.Parking || next.Role == catalog.DeadLetter)
	}) {
		return true
	}
	i, _ := slices.BinarySearchFunc(s.Queues, q, func(a, b *catalog.Queue) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Name, b.Name))
	})
	for _, other := range s.Queues[i+1:] {
		if !strings.HasPrefix(other.Name, q.Name) {
			break
		} else if len(other.Consumers) == 0 && other.Role != catalog.Retry && other.Role != catalog.Delay {
			return true
		}
	}
	return false
}
