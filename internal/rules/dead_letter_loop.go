package rules

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var deadLetterLoop = Rule{
	ID:       "dead-letter-loop",
	Severity: catalog.Warning,
	Summary:  "A rejected message comes back to its queue, and nothing counts the rounds.",
	Explanation: "A message that always fails circles for ever. A delivery limit does not end this, as each round is a new message. " +
		"The rule stays quiet if the consumer looks at `x-death` or a retry counter, or might. With no code scanned it is a note.",
	Fix: "Read the count in the `x-death` header, and publish the message to a parking queue after a few rounds.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			blind := func(c catalog.Consumer) bool { return facts.IsFalse(c.CountsAttempts) && !facts.IsTrue(c.AutoAck) }
			if !s.consumed(q) || len(q.Consumers) > 0 && !slices.ContainsFunc(q.Consumers, blind) {
				continue
			}
			way := s.wayBack(q, q, map[*catalog.Queue]bool{})
			if way == nil {
				continue
			}
			f := about(q)
			f.Message = "a message that always fails goes round " + q.Name + " → " + strings.Join(way, " → ") + " for ever"
			f.Fix = "count the rounds in the x-death header, and park the message after a few"
			if len(q.Consumers) == 0 {
				f.Message, f.usually = f.Message+", unless its consumer counts the rounds", catalog.Notice
			} else {
				f.note(q.Consumers[0].At, q.Consumers[0].Service+" does not look at how often a message has come")
			}
			findings = append(findings, f)
		}
		return findings
	},
}

// wayBack gives the queues through which dead letters return to home by themselves, or nil.
func (s *system) wayBack(from, home *catalog.Queue, seen map[*catalog.Queue]bool) []string {
	if _, returns := slices.BinarySearch(from.DeadLettersTo, home.Name); returns {
		return []string{home.Name}
	}
	for _, name := range from.DeadLettersTo {
		next := s.Queue[catalog.Ref{Vhost: from.Vhost, Name: name}]
		if next == nil || seen[next] || next.Role != catalog.Retry && next.Role != catalog.Delay {
			continue
		}
		seen[next] = true
		if way := s.wayBack(next, home, seen); way != nil {
			return append([]string{name}, way...)
		}
	}
	return nil
}
