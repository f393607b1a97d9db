package graph

import (
	"fmt"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// topoLarge puts everything on one topic exchange, with two bindings for each event: half
// exact, half with wildcards. Each queue has 20 bindings, a consumer and, by policy, dead letters.
func topoLarge(events int) (topology.Topology, []facts.Service) {
	t := topoOf(topology.FromFile, "exchange x topic\nexchange dlx topic\nbind dlx parking #\npolicy ^q dead-letter-exchange=dlx")
	var keys, queues []string
	for i := range events {
		keys = append(keys, fmt.Sprintf("d%d.e%d.created.v1", i/100, i))
		pattern := []string{"d%d.e%d.#", "d%d.e%d.*.v1", "*.e%[2]d.#.v1"}[i%3]
		for j, key := range []string{keys[i], fmt.Sprintf(pattern, i/100, i)} {
			t.Bindings = append(t.Bindings, topology.Binding{
				Vhost: "/", Exchange: "x", Destination: fmt.Sprint("q", i/20*2+j), To: topology.ToQueue, Key: facts.Literal(key),
			})
		}
		if i%10 == 0 {
			queues = append(queues, fmt.Sprint("q", i/10))
		}
	}
	return t, []facts.Service{topoPublisher(keys...), topoConsumer(queues...)}
}

func BenchmarkBuild(b *testing.B) {
	for _, events := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(events, "events"), func(b *testing.B) {
			t, services := topoLarge(events)
			for b.Loop() {
				if got := topoBuild(t, services...).Catalog.Summary.Deliveries; got != 2*events {
					b.Fatalf("%d deliveries, want %d", got, 2*events)
				}
			}
		})
	}
}
