package rules

import (
	"fmt"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var keyTooLong = Rule{
	ID:          "key-too-long",
	Severity:    catalog.Error,
	Fixed:       true,
	Summary:     "A routing key has more than 255 bytes.",
	Explanation: "AMQP has no room for it, so the client fails or cuts it short. Run-time parts count as empty. The severity cannot be changed.",
	Fix:         "Shorten the key, and move the rest into a header or the body.",
	check: func(s *system) (findings []finding) {
		seen := map[string]bool{}
		report := func(f finding, key facts.Name) {
			if length := len(strings.ReplaceAll(key.Shape(), facts.Hole, "")); length > facts.MaxKeyLength && !seen[key.Text] {
				f.Message, f.Fix = fmt.Sprintf("the key %.40q… has %d bytes, and AMQP allows %d", key.Text, length, facts.MaxKeyLength), "shorten it"
				seen[key.Text], findings = true, append(findings, f)
			}
		}
		for _, e := range s.Events {
			if len(e.Key) > facts.MaxKeyLength && e.Known() {
				f := aboutEvent(e)
				f.causes = []cause{{event: e}}
				report(f, e.Name())
			}
		}
		for _, b := range s.Bindings {
			if len(b.Key) > facts.MaxKeyLength {
				report(s.aboutBinding(b), b.Name())
			}
		}
		return findings
	},
}
