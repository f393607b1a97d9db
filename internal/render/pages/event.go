package pages

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
	"github.com/evcatalog/evcatalog/internal/routing"
)

type eventView struct {
	subject
	Event    *catalog.Event
	Failures []failure
	Payloads []payloadView
	// Decoded is set where the payloads are those that receivers read, as no publisher shows one.
	Decoded bool
	Usages  []usage
	Causes  []*catalog.Step
	// Steps is what follows it, and Cut is set where that goes on.
	Steps catalog.Chain
	Cut   bool
	// Relayed is set where a queue that it reaches is known only as another process's.
	Relayed bool
	// Versions holds this one too, and is empty if there is no other.
	Versions []*catalog.Event
}

// failure is what becomes of a message that a queue's consumers cannot handle.
type failure struct {
	Queue *catalog.Queue
	// AutoAck is set where no consumer can reject it, and Requeues is where one puts it back.
	AutoAck  bool
	Requeues catalog.At
	Recovery []string
	Kept     bool
	Steps    []deadLettering
}

type deadLettering struct {
	catalog.DeadLettering
	// Limit is the delivery limit, and Wait how long a retry or delay queue holds the message.
	Limit, Wait string
	To          []*catalog.Queue
}

func (s *site) eventPage(e *catalog.Event) page {
	path := eventPath(e.EventRef)
	steps, cut := s.chainOf(e)
	p := page{
		path: path, template: "event", title: e.Title(), section: "events",
		draw: func() *diagram.Diagram { return diagram.OfEvent(s.Index, e) },
		gather: func(l *linker) view {
			v := &eventView{subject: s.subjectAt(path), Event: e, Steps: steps, Cut: cut}
			if !e.IsSumOfTypes() {
				v.Causes = s.Causes[e.EventRef]
				v.Payloads, v.Decoded = s.payloadTypes(e)
				v.Usages = s.usagesOf(e, v.Payloads)
			}
			for i := range v.Payloads {
				l.describePayload(&v.Payloads[i], e.EventRef)
			}
			if versions := s.versions[e.Fact()]; len(versions) > 1 {
				v.Versions = versions
			}
			seen := map[catalog.Ref]bool{}
			for _, r := range catalog.WorstFirst(e.Receipts()) {
				if v.Relayed = v.Relayed || facts.IsRelayed(r.Queue); !seen[r.QueueRef()] {
					seen[r.QueueRef()], v.Failures = true, append(v.Failures, s.failureOf(r))
				}
			}
			return v
		},
	}
	if hasSureStep(steps) {
		p.drawChain = func() *diagram.Diagram { return diagram.OfChain(s.Index, e.EventRef, steps) }
	}
	return p
}

// chainOf gives as much of a chain as a page lists. A fan of guesses gets less room, and no graph.
func (s *site) chainOf(e *catalog.Event) (steps catalog.Chain, cut bool) {
	const mostSteps, mostGuesses = 25, 8
	if e.IsSumOfTypes() {
		return nil, false
	} else if steps, cut = s.ChainFrom(e.EventRef, mostSteps); hasSureStep(steps) {
		return steps, cut
	}
	return s.ChainFrom(e.EventRef, mostGuesses)
}

func hasSureStep(first catalog.Chain) bool {
	return slices.ContainsFunc(first, func(s *catalog.Step) bool { return !s.Maybe })
}

func (s *site) failureOf(r catalog.Receipt) failure {
	q := s.Queue[r.QueueRef()]
	f := failure{Queue: q, AutoAck: q.AutoAcked()}
	for _, c := range q.Consumers {
		if !c.Requeues.IsZero() {
			f.Requeues = c.Requeues
		}
	}
	if f.Recovery, f.Kept = q.Recovery(); f.Kept || f.AutoAck {
		return f
	}
	for i, step := range s.lookups.OnRejection(r) {
		d := deadLettering{DeadLettering: step}
		if limit, ok := catalog.Settings(step.Settings).Get(routing.DeliveryLimit); ok {
			d.Limit = value(limit.Value)
		}
		if ttl, ok := catalog.Settings(step.Settings).Get(routing.MessageTTL); ok && i > 0 {
			d.Wait = value(ttl.Value) + " ms"
		}
		for _, name := range step.Queues {
			if next := s.Queue[catalog.Ref{Vhost: q.Vhost, Name: name}]; next != nil {
				d.To = append(d.To, next)
			}
		}
		f.Steps = append(f.Steps, d)
	}
	return f
}
