package graph

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// describeDeadLetters gives each queue the events that can land in it.
func (g *Graph) describeDeadLetters() {
	sends := map[catalog.Ref]bool{}
	for _, q := range g.Catalog.Queues {
		sends[catalog.Ref{Vhost: q.Vhost, Name: q.Name}] = len(q.DeadLettersTo) > 0 && canDeadLetter(q)
	}
	landing := map[catalog.Ref][]catalog.DeadLetterOf{}
	for _, e := range g.Catalog.Events {
		for i, r := range e.Receipts() {
			if !sends[r.QueueRef()] || i > 0 && e.Deliveries[i-1].Queue == r.Queue {
				continue
			}
			var reached []string
			for _, step := range g.OnRejection(r) {
				reached = union(reached, step.Queues)
			}
			for _, name := range reached {
				if ref := (catalog.Ref{Vhost: r.QueueRef().Vhost, Name: name}); name != r.Queue {
					landing[ref] = append(landing[ref], catalog.DeadLetterOf{Event: e.EventRef, Queue: r.Queue})
				}
			}
		}
	}
	for _, q := range g.Catalog.Queues {
		q.DeadLetters = landing[catalog.Ref{Vhost: q.Vhost, Name: q.Name}]
	}
}

// canDeadLetter is false where no consumer rejects, and no message expires or overflows.
func canDeadLetter(q *catalog.Queue) bool {
	_, kept := q.Recovery()
	return !kept && !q.AutoAcked() || slices.ContainsFunc(q.Settings, func(s catalog.Setting) bool {
		return s.Name == routing.MessageTTL || s.Name == "max-length" || s.Name == "max-length-bytes"
	})
}
