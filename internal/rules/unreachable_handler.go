package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var unreachableHandler = Rule{
	ID:       "unreachable-handler",
	Severity: catalog.Warning,
	Summary:  "A service has a handler for a key, or a type of message, that no binding lets into its queue.",
	Explanation: "Someone wrote the handler and forgot the binding, so the events go past. " +
		"A handler that several queues or services share needs only one of them. " +
		"The rule stays quiet for a queue with no known binding, and where a binding is unresolved.",
	Fix: "Bind the queue with that key, or remove the handler.",
	check: func(s *system) (findings []finding) {
		type handler struct {
			service string
			*entrance
		}
		var handlers grouped[catalog.Case, handler]
		for _, q := range s.Queues {
			if len(q.Consumers) == 0 {
				continue
			}
			way := s.entranceOf(q)
			for _, consumer := range q.Consumers {
				for _, c := range consumer.Cases {
					if namesKey(c) && !c.Ignored {
						handlers.add(c, handler{consumer.Service, way})
					}
				}
			}
		}
		var search searchBudget
		for c, all := range handlers.all {
			if slices.ContainsFunc(all, func(h handler) bool { return h.mayAdmit(c.Value) }) {
				continue
			}
			f := s.describeUnreachable(all[0].service, c, all[0].queue, &search)
			for _, h := range all {
				f.Involves = append(f.Involves, h.service)
			}
			findings = append(findings, f)
		}
		return append(findings, s.unreachableTypes()...)
	},
}

// entrance says which keys may get into a queue.
type entrance struct {
	queue *catalog.Queue
	// open is set where any key may.
	open bool
	keys map[string]bool
	// patterns holds the bindings with wildcards or run-time parts, under their first word or "" if that varies.
	patterns map[string][]facts.Name
}

func (s *system) entranceOf(q *catalog.Queue) *entrance {
	inbound := s.BindingsToQueue[queueRef(q)]
	e := &entrance{queue: q, open: len(inbound) == 0 || q.Role != "", keys: map[string]bool{q.Name: true}, patterns: map[string][]facts.Name{}}
	for _, r := range s.ReceiptsAt[queueRef(q)] {
		e.keys[r.Event.Key] = true
	}
	for _, b := range inbound {
		switch exchange := s.Exchange[sourceOf(b)]; {
		case s.mayHaveMore(bindings, b.Exchange) || inferred(b.Origins) || !routesByKey(exchange, b):
			e.open = true
		case b.Template || exchange.Type != "direct" && b.Name().IsPattern():
			first, _, _ := strings.Cut(b.Name().Shape(), ".")
			if strings.ContainsAny(first, "*#"+facts.Hole) {
				first = ""
			}
			e.patterns[first] = append(e.patterns[first], b.Name())
		default:
			e.keys[b.Key] = true
		}
	}
	return e
}

func (e *entrance) mayAdmit(key string) bool {
	first, _, _ := strings.Cut(key, ".")
	matches := func(pattern facts.Name) bool { return routing.MatchTopic(pattern, facts.Literal(key)) != routing.No }
	return e.open || e.keys[key] || slices.ContainsFunc(e.patterns[first], matches) || slices.ContainsFunc(e.patterns[""], matches)
}

func (s *system) describeUnreachable(service string, c catalog.Case, q *catalog.Queue, search *searchBudget) finding {
	inbound := s.BindingsToQueue[queueRef(q)]
	f := finding{causes: []cause{{handler: c}}, Finding: catalog.Finding{
		At: c.At, Subject: catalog.Subject{Service: service, Vhost: q.Vhost, Queue: q.Name, Key: c.Value},
		Message: fmt.Sprintf("%s handles %q, but no binding lets it into %s", service, c.Value, q.Name),
		Fix:     s.orRemove("bind the queue with that key", "remove the handler", bindings, ""),
	}}
	shown := inbound[0]
	if !search.allows(len(inbound)) {
		inbound = nil
	}
	for _, b := range inbound {
		if nearlyMatches(b.Key, c.Value) {
			shown, f.causes = b, append(f.causes, cause{binding: b})
		}
	}
	f.note(shown.Origins.Place(), fmt.Sprintf("%s is bound to %s with %q", q.Name, shown.Exchange, shown.Key))
	return f
}
