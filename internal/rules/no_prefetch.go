package rules

import (
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var noPrefetch = Rule{
	ID:          "no-prefetch",
	Severity:    catalog.Warning,
	Summary:     "A consumer acknowledges by hand and sets no prefetch.",
	Explanation: "The broker sends it the whole backlog at once, which can exhaust its memory and leaves its other instances idle.",
	Fix:         "Call `Qos` with a prefetch count before consuming.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			for _, c := range perService(q, func(c catalog.Consumer) bool {
				return facts.IsFalse(c.AutoAck) && facts.IsFalse(c.Prefetch) && !q.Replies
			}) {
				f := aboutConsumer(q, c)
				f.Message, f.Fix = c.Service+" consumes "+q.Name+" with manual acknowledgement and no prefetch", s.adviceFor(c.Service, advice{
					plain: "set a prefetch count before consuming", java: "set spring.rabbitmq.listener.simple.prefetch above 0",
				})
				findings = append(findings, f)
			}
		}
		return findings
	},
}
