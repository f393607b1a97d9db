package rules

import (
	"fmt"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var missingRoutingKey = Rule{
	ID:       "missing-routing-key",
	Severity: catalog.Warning,
	Summary:  "A message is sent to a topic exchange, and nothing gives it a routing key.",
	Explanation: "Symfony Messenger's `routing` chooses a transport, not a key. With no `AmqpStamp` and no `default_publish_routing_key` the key is empty, " +
		"and only `#` and empty bindings match it. A key that is set to the empty string is left out.",
	Fix: "Dispatch the message with an `AmqpStamp`, or set the exchange's `default_publish_routing_key`.",
	check: func(s *system) (findings []finding) {
		for _, service := range s.Services {
			for _, p := range s.PublicationsOf[service.Name] {
				if e := s.Exchange[exchangeOf(p.Event)]; p.Keyless && e != nil && e.Type == "topic" {
					f := aboutPublisher(p)
					f.Exchange, f.Detail = e.Name, p.At.File+" "+strings.Join(p.Payloads, " ")
					f.Message = fmt.Sprintf("%s sends a message to the topic exchange %s with no routing key", service.Name, e.Name)
					f.Fix = "dispatch it with new AmqpStamp(KEY), or set the exchange's default_publish_routing_key"
					f.causes = []cause{{event: p.Event}}
					findings = append(findings, f)
				}
			}
		}
		return findings
	},
}
