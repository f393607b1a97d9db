package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

var ineffectiveBindingKey = Rule{
	ID: "ineffective-binding-key", Severity: catalog.Warning,
	Summary: "A binding to a fanout exchange has a key that looks like a filter.",
	Explanation: "A fanout ignores the key, so the queue also gets what the key would keep out. " +
		"The rule needs a published event that does not match any of the queue's keys. A key that repeats the queue's or the exchange's name is left out.",
	Fix: "Use a topic or a direct exchange, or bind with the empty key and select in the consumer.",
	check: func(s *system) (findings []finding) {
		for _, b := range s.Bindings {
			if s.Exchange[sourceOf(b)].Type != "fanout" || strings.Trim(b.Key, "#*.") == "" || b.Key == b.Destination || b.Key == b.Exchange ||
				b.Template || b.FailurePath || s.target(b) == nil {
				continue
			}
			siblings := slices.DeleteFunc(slices.Clone(s.BindingsToQueue[queueRef(s.target(b))]),
				func(other *catalog.Binding) bool { return other.Exchange != b.Exchange })
			i := slices.IndexFunc(b.LetsIn, func(ref catalog.EventRef) bool {
				return s.event[ref].Known() && ref.Key != "" && !s.event[ref].Template &&
					!slices.ContainsFunc(siblings, func(other *catalog.Binding) bool { return topic.Match(other.Key, ref.Key) })
			})
			if i >= 0 && siblings[0] == b {
				f := s.aboutBinding(b)
				f.Message = fmt.Sprintf("%s is bound to %s with %q, but a fanout ignores the key, so it also gets %s", b.Destination, b.Exchange, b.Key,
					b.LetsIn[i].Quoted())
				f.Fix = "use a topic or a direct exchange, or bind with the empty key and select in the consumer"
				findings = append(findings, f)
			}
		}
		return findings
	},
}
