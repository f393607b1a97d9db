package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var bindsEverything = Rule{
	ID:       "binds-everything",
	Severity: catalog.Warning,
	Summary:  "A queue outside the failure path is bound with #.",
	Explanation: "Every event that anyone adds to the exchange reaches the queue, whether its consumer is ready or not. " +
		"Temporary queues on the broker, streams and queues behind an alternate exchange are left out, " +
		"and so is a `#` that is only a default, as in Spring Cloud Stream, where the consumer selects nothing.",
	Fix: "Bind the keys that the consumer needs. For an audit log, ignore the finding with a reason.",
	check: func(s *system) (findings []finding) {
		for _, b := range s.Bindings {
			q := s.target(b)
			if !b.Wildcard || strings.Trim(b.Key, "#.") != "" || q == nil || q.Role != "" || q.Instances > 0 || q.Type == "stream" ||
				b.FailurePath || s.Exchange[sourceOf(b)].DeadLetter || inferred(b.Origins) || takesWholeTopic(b, q) {
				continue
			}
			f := s.aboutBinding(b)
			f.Message = fmt.Sprintf("%s is bound to %s with %q, so every new event reaches it", b.Destination, b.Exchange, b.Key)
			f.Fix = "bind the keys that its consumer needs"
			findings = append(findings, f)
		}
		return findings
	},
}

// takesWholeTopic reports whether nobody wrote the key, and the consumer treats all messages alike.
func takesWholeTopic(b *catalog.Binding, q *catalog.Queue) bool {
	return len(q.Consumers) > 0 && !slices.ContainsFunc(q.Consumers, func(c catalog.Consumer) bool { return len(c.Cases) > 0 }) &&
		!slices.ContainsFunc(b.Origins, func(o catalog.Origin) bool { return len(o.Defaults) == 0 })
}
