package graph

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// addDelayed credits a publisher with the events that its message becomes in delay queues that give it a new key.
func (g *Graph) addDelayed(exchange topology.Ref, p publish) {
	for _, a := range g.network.Route(routing.Message{Exchange: exchange, Key: p.Key, PartialHeaders: true}).Arrivals {
		_, renames := a.Queue.Settings[routing.DeadLetterKey]
		if g.failure.roles[a.Queue] != catalog.Delay || !renames || a.Conditional || lexicon.RetryQueue.Has(a.Queue.Name) {
			continue
		}
		if expired, ok := a.Queue.DeadLetter(a.Message); ok && expired.Exchange.Name != "" && len(g.network.Route(expired).Arrivals) > 0 {
			later := p
			later.Key, later.Constant, later.Sending = expired.Key, nil, facts.Sending{}
			later.Trace = append(slices.Clone(p.Trace), facts.Step{At: p.At, What: "waits in " + a.Queue.Name + ", which gives it this key"})
			g.eventOn(expired.Exchange, later.Key).add(later)
		}
	}
}
