package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// sentType is a type's name, and the part of a message that holds it.
type sentType struct{ on, name string }

// typedEntrance says which types of message may get into a queue.
type typedEntrance struct {
	queue *catalog.Queue
	// parts holds those by which the types of its events differ.
	parts map[string]bool
	types map[sentType]bool
	// unbound is set where it may have bindings that are not in sight, and unseen where an event of its may have any type.
	unbound, unseen bool
}

func (s *system) typedEntranceOf(q *catalog.Queue) *typedEntrance {
	e := &typedEntrance{queue: q, parts: map[string]bool{}, types: map[sentType]bool{}, unbound: q.Role != "" || s.mayHaveMoreBindings(q)}
	for _, b := range s.BindingsToQueue[queueRef(q)] {
		e.unbound = e.unbound || inferred(b.Origins)
		e.unseen = e.unseen || s.mayHaveMore(publishes, b.Exchange)
	}
	for _, r := range s.ReceiptsAt[queueRef(q)] {
		e.parts[r.Event.TypedBy] = true
		e.unseen = e.unseen || len(r.Event.Publishers) == 0 || r.Event.SendsUnseenTypes
		for _, p := range r.Event.Publishers {
			for _, c := range p.Carries {
				e.types[sentType{c.Part(), c.Value}] = true
			}
		}
	}
	return e
}

// unreachableTypes finds the handlers of types that are published only where the queue is not bound, or nowhere.
func (s *system) unreachableTypes() (findings []finding) {
	sentIn := map[sentType]*catalog.Event{}
	for _, e := range slices.Backward(s.EventsAndTypes()) {
		sentIn[sentType{e.TypedBy, e.Type}] = e
	}
	type handler struct {
		service string
		*typedEntrance
	}
	var handlers grouped[catalog.Case, handler]
	for _, q := range s.Queues {
		way := s.typedEntranceOf(q)
		for _, consumer := range q.Consumers {
			for _, c := range consumer.Cases {
				if way.parts[c.On] && c.Op == facts.OpEquals && !c.Template && !c.Ignored {
					handlers.add(c, handler{consumer.Service, way})
				}
			}
		}
	}
	for c, all := range handlers.all {
		sent := sentIn[sentType{c.On, c.Value}]
		if !slices.ContainsFunc(all, func(h handler) bool {
			return h.types[sentType{c.On, c.Value}] || h.unbound || sent == nil && (h.unseen || !s.severalServices() || len(s.unread) > 0)
		}) {
			findings = append(findings, s.describeUnreachableType(all[0].service, c, all[0].queue, sent))
		}
	}
	return findings
}

// describeUnreachableType takes the event that has the type, or nil.
func (s *system) describeUnreachableType(service string, c catalog.Case, q *catalog.Queue, sent *catalog.Event) finding {
	f := finding{causes: []cause{{handler: c}}, Finding: catalog.Finding{
		At: c.At, Subject: catalog.Subject{Service: service, Vhost: q.Vhost, Queue: q.Name, Detail: c.Value},
		Message: fmt.Sprintf("%s handles the type %q, but nothing sends it to %s", service, c.Value, q.Name),
		Fix:     s.orRemove("publish it, or correct its spelling", "remove the handler", publishes, ""),
	}}
	if sent != nil {
		f.note(sent.Publishers[0].At, fmt.Sprintf("%s publishes it to %s", sent.Publishers[0].Service, catalog.ExchangeTitle(sent.Exchange)))
		f.Involves, f.Fix = sent.PublisherNames(), s.orRemove("bind the queue to "+catalog.ExchangeTitle(sent.Exchange), "remove the handler", bindings, "")
	}
	return f
}
