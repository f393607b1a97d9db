package rules

import (
	"fmt"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var brokenDeadLetter = Rule{
	ID:       "broken-dead-letter",
	Severity: catalog.Warning,
	Summary:  "A queue's dead letters reach no queue.",
	Explanation: "The dead-letter exchange does not exist, or none of its bindings matches the key, " +
		"so the broker drops them while everyone believes that they are kept. " +
		"With code alone it needs the exchange to be declared or bound there.",
	Fix: "Declare the exchange and bind a parking queue to it, with `#` or the dead-letter key.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			if len(q.DeadLettersLost) == 0 || q.Temporary {
				continue
			}
			setting, _ := q.Settings.Get(routing.DeadLetterExchange)
			name := fmt.Sprint(setting.Value)
			exchange := s.Exchange[catalog.Ref{Vhost: q.Vhost, Name: name}]
			// A key that is not known would replace the message's own.
			_, keyGiven := q.Settings.Get(routing.DeadLetterKey)
			keyMatters := name == "" || len(s.BindingsFrom[catalog.Ref{Vhost: q.Vhost, Name: name}]) > 0
			if s.mayHaveMore(bindings, name) || !s.topologyKnown(q.Vhost) && (exchange == nil || name == "") || keyMatters && !keyGiven && !q.AllArguments {
				continue
			}
			f := about(q)
			if f.Message = fmt.Sprintf("what %s dead-letters reaches no queue", q.Name); keyMatters {
				f.Message = fmt.Sprintf("what %s dead-letters under %s reaches no queue", q.Name, prose.QuotedList(q.DeadLettersLost))
				f.Keys = q.DeadLettersLost
			}
			switch {
			case name == "":
				f.note(setting.At, "it goes to the default exchange, and no queue has that name")
				f.Fix = "set the dead-letter key to the name of a parking queue"
			case exchange == nil:
				f.note(setting.At, fmt.Sprintf("its dead-letter exchange, %s, does not exist", name))
				f.Fix = "declare " + name + ", and bind a parking queue to it"
			default:
				f.note(setting.At, fmt.Sprintf("no binding of its dead-letter exchange, %s, leads anywhere for that", name))
				f.Fix = "bind a parking queue to " + name + " with a key that matches"
			}
			findings = append(findings, f)
		}
		return findings
	},
}
