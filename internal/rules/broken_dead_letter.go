package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var brokenDeadLetter = Rule{
	ID:       "broken-dead-letter",
	Severity: catalog.Warning,
	Summary:  "A queue's dead letters reach no queue, or another service's too.",
	Explanation: "The dead-letter exchange does not exist, or none of its bindings matches the key, " +
		"so the broker drops them while everyone believes that they are kept. " +
		"Where two services bind their own queues to one dead-letter exchange with the same key, each also gets the other's failures. " +
		"With code alone it needs the exchange to be declared or bound there.",
	Fix: "Declare the exchange and bind a parking queue to it, with `#` or the dead-letter key.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			if findings = append(findings, s.strayDeadLetters(q)...); len(q.DeadLettersLost) == 0 || q.Temporary {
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

// strayDeadLetters finds a queue whose dead letters reach a queue of its own service, and also one that another service keeps for its own.
func (s *system) strayDeadLetters(q *catalog.Queue) []finding {
	if len(q.DeadLettersTo) < 2 {
		return nil
	}
	f, hasOwn := about(q), false
	for _, name := range q.DeadLettersTo {
		next := s.Queue[catalog.Ref{Vhost: q.Vhost, Name: name}]
		if next == nil || next.Role == "" {
			continue
		}
		keepers := next.Origins.Services()
		isKeepers := func(source *catalog.Queue) bool { return slices.Equal(keepers, consumersOf(source)) }
		if len(keepers) == 1 && isKeepers(q) {
			hasOwn = true
		} else if len(keepers) == 1 && slices.ContainsFunc(s.DeadLettersFrom[queueRef(next)], isKeepers) {
			f.Parts, f.Involves = append(f.Parts, name), append(f.Involves, keepers...)
		}
	}
	if !hasOwn || f.Parts == nil {
		return nil
	}
	f.Message = fmt.Sprintf("what %s dead-letters also reaches %s, which is for another service's", q.Name, prose.List(f.Parts))
	f.Fix = "give the queue a dead-letter key of its own, such as its name, and bind only its own parking queue with that"
	return []finding{f}
}
