package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var partialDurability = Rule{
	ID:       "partial-durability",
	Severity: catalog.Warning,
	Summary:  "The exchange, the queue and the messages are not all durable, though one of them is.",
	Explanation: "A message survives a restart of the broker only if all three are. " +
		"Quorum queues and streams keep every message, and temporary queues are left out. " +
		"Where none of the three is durable, that is taken for a choice.",
	Fix: "Declare the exchange and the queue durable, and publish with the persistent delivery mode.",
	check: func(s *system) []finding {
		return slices.Concat(s.transientExchanges(), s.transientQueues(), s.transientMessages())
	},
}

func (s *system) transientExchanges() (findings []finding) {
	for _, e := range s.Exchanges {
		if !facts.IsFalse(e.Durable) {
			continue
		}
		f := finding{Finding: catalog.Finding{
			At: e.Origins.Place(), Subject: catalog.Subject{Vhost: e.Vhost, Exchange: e.Name}, Involves: e.Origins.Services(),
		}}
		var queues []string
		for _, b := range s.BindingsFrom[catalog.Ref{Vhost: e.Vhost, Name: e.Name}] {
			if q := s.target(b); q != nil && facts.IsTrue(q.Durable) && !q.Temporary {
				queues = append(queues, q.Name)
			}
		}
		if len(queues) > 0 {
			f.Message = fmt.Sprintf("exchange %s is not durable, so a restart removes its bindings to the durable %s",
				e.Name, prose.List(slices.Compact(queues)))
			f.Fix = "declare the exchange durable"
			findings = append(findings, f)
		}
	}
	return findings
}

func (s *system) transientQueues() (findings []finding) {
	for _, q := range s.Queues {
		if !facts.IsFalse(q.Durable) || q.Temporary || q.Replies {
			continue
		}
		f := about(q)
		for _, b := range s.BindingsToQueue[queueRef(q)] {
			if e := s.Exchange[sourceOf(b)]; facts.IsTrue(e.Durable) && !routing.Predeclared(e.Name) {
				f.Related = []catalog.Note{{At: e.Origins.Place(), Message: "its exchange, " + e.Name + ", is durable"}}
			}
		}
		for _, r := range s.ReceiptsAt[queueRef(q)] {
			if i := slices.IndexFunc(r.Event.Publishers, func(p catalog.Publisher) bool { return facts.IsTrue(p.Persistent) }); i >= 0 {
				f.Related = []catalog.Note{{At: r.Event.Publishers[i].At, Message: r.Event.Quoted() + " is published as persistent"}}
				break
			}
		}
		if f.Related != nil {
			f.Message = q.Name + " is not durable, so a restart loses it and its messages"
			f.Fix = "declare the queue durable or, if it should go with its consumer, exclusive"
			findings = append(findings, f)
		}
	}
	return findings
}

func (s *system) transientMessages() (findings []finding) {
	keepsOnlyPersistent := func(r catalog.Receipt) bool {
		q := s.Queue[r.QueueRef()]
		return facts.IsTrue(q.Durable) && !q.Temporary && q.Type == "classic" && q.AllArguments
	}
	for _, service := range s.Services {
		var events, keys, queues []string
		var first catalog.Publication
		for _, p := range s.PublicationsOf[service.Name] {
			for i := 0; facts.IsFalse(p.Persistent) && i < len(p.Event.Deliveries); i++ {
				if r := (catalog.Receipt{Event: p.Event, Delivery: p.Event.Deliveries[i]}); keepsOnlyPersistent(r) {
					if events == nil {
						first = p
					}
					events, keys, queues = append(events, p.Event.Quoted()), append(keys, p.Event.Key), append(queues, r.Queue)
				}
			}
		}
		if events != nil {
			f := aboutPublisher(first)
			f.Keys = slices.Compact(keys)
			f.Message = fmt.Sprintf("%s publishes %s as transient, so a restart loses what waits in durable queues",
				service.Name, prose.List(slices.Compact(events)))
			slices.Sort(queues)
			f.note(catalog.At{}, "durable: "+prose.List(slices.Compact(queues)))
			f.Fix = "publish with the persistent delivery mode"
			findings = append(findings, f)
		}
	}
	return findings
}

// aboutPublisher gives a finding on how a service publishes, whatever the event.
func aboutPublisher(p catalog.Publication) finding {
	return finding{Finding: catalog.Finding{At: p.At, Subject: catalog.Subject{Service: p.Service, Vhost: p.Event.Vhost}}}
}
