package graph

import (
	"strings"
	"testing"
	"time"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

func topoLive(text string) topology.Topology {
	t := topoOf(topology.FromBroker, text)
	t.ReadAt = time.Unix(1, 0)
	return t
}

func topoBinding(s facts.Service, keys ...facts.Name) facts.Service {
	for _, key := range keys {
		s.Bindings = append(s.Bindings, facts.Binding{Exchange: facts.Literal("x"), Destination: facts.Literal("q"), Key: key})
	}
	return s
}

func TestDeliveriesAreLivePendingOrStale(t *testing.T) {
	const onBroker = "exchange x topic\nbind x q kept\nbind x q old"
	kept, added := facts.Literal("kept"), facts.Literal("new")
	t.Run("the consumer declares its bindings", func(t *testing.T) {
		topoExpect(t, topoBuild(topoLive(onBroker), topoBinding(topoConsumer("q"), kept, added)), "x/kept[q live] x/new[q pending] x/old[q stale]")
	})
	t.Run("the consumer declares none", func(t *testing.T) {
		topoExpect(t, topoBuild(topoLive(onBroker), topoConsumer("q")), "x/kept[q live] x/old[q live]")
	})
	t.Run("one of its keys is not known", func(t *testing.T) {
		unknown := facts.Name{Text: "{key}", Template: true}
		topoExpect(t, topoBuild(topoLive(onBroker), topoBinding(topoConsumer("q"), kept, unknown)), "x/kept[q live] x/old[q live]")
	})
	t.Run("a file holds the other", func(t *testing.T) {
		loaded := topoLive(onBroker)
		loaded.Add(topoOf(topology.FromFile, "bind x q old\nbind x q new"))
		topoExpect(t, topoBuild(loaded, topoBinding(topoConsumer("q"), kept)), "x/kept[q live] x/new[q pending] x/old[q live]")
	})
	t.Run("the best way counts", func(t *testing.T) {
		topoExpect(t, topoBuild(topoLive(onBroker), topoBinding(topoConsumer("q"), facts.Literal("*"), kept)), "x/kept[q live] x/old[q stale]")
	})
}

func TestTemporaryQueuesAreGrouped(t *testing.T) {
	g := topoBuild(topoLive(`exchange x topic
		bind x mail paid
		bind x amq.gen-aaa #
		bind x amq.gen-bbb #
		queue ws-1 exclusive
		bind x ws-1 #
		queue named exclusive
		bind x named #
		bind x amq.gen-ccc reply.amq.gen-ccc`), topoConsumer("named"))
	topoExpect(t, g, "x/paid[(temporary: x #) live mail live named live]")
	if q := g.Catalog.Queues[0]; q.Instances != 3 || len(g.Catalog.Queues) != 4 {
		t.Errorf("%s stands for %d queues, among %d", q.Name, q.Instances, len(g.Catalog.Queues))
	}
}

func TestTemporaryQueuesThatDifferStayApart(t *testing.T) {
	var text strings.Builder
	for _, line := range []string{"1 a", "1 b", "1 c", "1 d", "2 a", "2 b", "2 c", "2 e"} {
		text.WriteString("bind x amq.gen-" + line + "\n")
	}
	if queues := topoBuild(topoLive(text.String())).Catalog.Queues; len(queues) != 2 {
		t.Errorf("got %d queues, want 2", len(queues))
	}
}

func TestConflictsNameBothPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"exchange x topic\nexchange x direct":                  "the sources disagree on the type of exchange x",
		"queue q x-message-ttl=1\nqueue q x-message-ttl=2":     "the sources disagree on the argument x-message-ttl of queue q",
		"policy ^q expires=1\npolicy q$ expires=2\nqueue q":    "have the same priority and both match q",
		"policy ^q expires=1\npolicy ^q expires=2\nqueue q":    "the sources disagree on the content of policy ^q",
		"exchange x topic\nexchange x topic\nqueue q\nqueue q": "",
	} {
		problems := topoBuild(topoOf(topology.FromFile, text)).Catalog.Problems
		if want == "" && len(problems) == 0 {
			continue
		}
		if len(problems) != 1 || want == "" || !strings.Contains(problems[0].Message, want) ||
			problems[0].Related[0].At.Line+problems[0].Related[1].At.Line != 3 {
			t.Errorf("%q: got %+v, want %q at lines 1 and 2", text, problems, want)
		}
	}
}
