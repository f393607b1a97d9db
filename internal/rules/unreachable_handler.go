package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topic"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var unreachableHandler = Rule{
	ID:       "unreachable-handler",
	Severity: catalog.Warning,
	Summary:  "A service has a handler for a key, or a type of message, that no binding lets into its queue.",
	Explanation: "Someone wrote the handler and forgot the binding, so the events go past. " +
		"A subscriber that nothing starts counts too, and so does a wildcard that is compared with the key as plain text. " +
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
			if keyOf(c).IsPattern() && !slices.ContainsFunc(all, func(h handler) bool { return h.literal[c.Value] }) {
				findings = append(findings, describeWildcard(all[0].service, c, all[0].queue))
				continue
			}
			if slices.ContainsFunc(all, func(h handler) bool { return h.mayAdmit(keyOf(c)) }) {
				continue
			}
			f := s.describeUnreachable(all[0].service, c, all[0].queue, &search)
			for _, h := range all {
				f.Involves = append(f.Involves, h.service)
			}
			findings = append(findings, f)
		}
		return slices.Concat(findings, s.unreachableTypes(), s.unstartedSubscribers(), s.unboundSubscribers())
	},
}

const wildcardAsText = "match the key against the pattern, or register the handler for each key"

func describeWildcard(service string, c catalog.Case, q *catalog.Queue) finding {
	return finding{causes: []cause{{handler: c}}, Finding: catalog.Finding{
		At: c.At, Subject: catalog.Subject{Service: service, Vhost: q.Vhost, Queue: q.Name, Key: c.Value}, Fix: wildcardAsText,
		Message: fmt.Sprintf("%s handles %q, but compares the key with that as plain text, so no event selects it", service, c.Value),
	}}
}

func (s *system) unstartedSubscribers() (findings []finding) {
	for _, service := range s.Services {
		for _, place := range service.Unstarted {
			if s.bindsUnseen[""] { // the scan gave up somewhere, perhaps on the way here
				continue
			}
			findings = append(findings, finding{causes: []cause{{handler: catalog.Case{At: place.At}}}, Finding: catalog.Finding{
				At: place.At, Subject: catalog.Subject{Service: service.Name, Detail: place.At.File + " " + place.Message},
				Message: fmt.Sprintf("%s handles messages through this subscription, but nothing that runs calls %s", service.Name, place.Message),
				Fix:     "start the subscriber, or remove it",
			}})
		}
	}
	return findings
}

func (s *system) unboundSubscribers() (findings []finding) {
	for _, q := range s.Queues {
		for _, c := range q.Consumers {
			if c.Unbound == "" || len(s.BindingsToQueue[queueRef(q)]) > 0 || len(s.ReceiptsAt[queueRef(q)]) > 0 {
				continue
			}
			f := aboutConsumer(q, c)
			f.Message = fmt.Sprintf("%s subscribes to %s without a key, so nothing binds %s", c.Service, c.Unbound, q.Name)
			f.Fix = `give the subscriber a routingKey; "" serves for a fanout exchange`
			findings = append(findings, f)
		}
	}
	return findings
}

// entrance says which keys may get into a queue.
type entrance struct {
	queue *catalog.Queue
	// open is set where any key may.
	open bool
	// keys goes by shape, and literal holds those of them that really are sent or bound with * or # as text.
	keys, literal map[string]bool
	// patterns holds the bindings with wildcards or run-time parts, under their first word or "" if that varies.
	patterns map[string][]facts.Name
}

func (s *system) entranceOf(q *catalog.Queue) *entrance {
	inbound := s.BindingsToQueue[queueRef(q)]
	e := &entrance{queue: q, open: len(inbound) == 0 ||
		q.Role != "", keys: map[string]bool{q.Name: true}, patterns: map[string][]facts.Name{}, literal: map[string]bool{}}
	for _, r := range s.ReceiptsAt[queueRef(q)] {
		e.keys[r.Event.Name().Shape()], e.literal[r.Event.Key] = true, true
	}
	for _, b := range inbound {
		switch exchange := s.Exchange[sourceOf(b)]; {
		case s.mayHaveMoreBindings(q) || !routesByKey(exchange, b):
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

func (e *entrance) mayAdmit(key facts.Name) bool {
	first, _, _ := strings.Cut(key.Shape(), ".")
	matches := func(pattern facts.Name) bool { return routing.MatchTopic(pattern, key) != routing.No }
	if key.Template && slices.ContainsFunc(slices.Collect(maps.Keys(e.keys)), key.Covers) || strings.Contains(first, facts.Hole) {
		return true
	}
	return e.open || e.keys[key.Shape()] || slices.ContainsFunc(e.patterns[first], matches) || slices.ContainsFunc(e.patterns[""], matches)
}

func (s *system) describeUnreachable(service string, c catalog.Case, q *catalog.Queue, search *searchBudget) finding {
	inbound := s.BindingsToQueue[queueRef(q)]
	f := finding{causes: []cause{{handler: c}}, Finding: catalog.Finding{
		At: c.At, Subject: catalog.Subject{Service: service, Vhost: q.Vhost, Queue: q.Name, Key: c.Value},
		Message: fmt.Sprintf("%s handles %q, but no binding lets it into %s", service, c.Value, q.Name),
		Fix:     s.orRemove("bind the queue with that key", "remove the handler", bindings, ""),
	}}
	f.note(inbound[0].Origins.Place(), q.Name+" is bound to "+inbound[0].Exchange+" here")
	if !search.allows(len(inbound)) {
		inbound = nil
	}
	for _, b := range inbound {
		if topic.NearlyMatches(b.Name().Shape(), keyOf(c).Shape()) {
			f.Related = []catalog.Note{{At: b.Origins.Place(), Message: fmt.Sprintf("%s is bound to %s with %q", q.Name, b.Exchange, b.Key)}}
			f.causes = append(f.causes, cause{binding: b})
		}
	}
	return f
}
