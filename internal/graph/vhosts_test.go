package graph

import (
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

const topoTwoVhosts = `exchange x topic
	bind x other #
	vhost shop
	exchange x topic
	bind x mail #`

func TestCodeJoinsTheVhostThatHoldsItsQueues(t *testing.T) {
	g := topoBuild(topoOf(topology.FromFile, topoTwoVhosts), topoConsumer("mail"), topoPublisher("paid"))
	topoExpect(t, g, "shop:x/paid[mail]")
	if d := g.Catalog.Events[0].Deliveries[0]; d.Service != "s" || d.Presumed {
		t.Errorf("got %+v", d)
	}
}

func TestCodeThatNothingPlacesJoinsTheDefaultVhost(t *testing.T) {
	topoExpect(t, topoBuild(topoOf(topology.FromFile, topoTwoVhosts), topoPublisher("paid")), "x/paid[other]")
}

func TestAShovelCarriesAnEventToAnotherVhost(t *testing.T) {
	topoExpect(t, topoBuild(topoOf(topology.FromFile, "shovel other shop x\n"+topoTwoVhosts), topoPublisher("paid")), "x/paid[shop mail]")
}

func TestShovelsInACircleEnd(t *testing.T) {
	g := topoBuild(topoOf(topology.FromFile, "shovel other shop x\n"+topoTwoVhosts+"\nshovel mail / x\nbind x audit #"), topoPublisher("paid"))
	topoExpect(t, g, "x/paid[shop audit]")
}

func TestAServiceThatNamesNoVhostGoesWhereItsNamesAre(t *testing.T) {
	system := func(vhost string, queues ...string) facts.Service {
		s := topoConsumer(queues...)
		s.Name, s.Vhost, s.VhostIsSet = vhost, vhost, true
		return s
	}
	for queue, want := range map[string][3]string{"own": {"a", "b", "/"}, "only-in-b": {"a", "b", "b"}, "in-both": {"/", "/", "/"}} {
		g := topoBuild(topology.Topology{}, system("a", "in-both"), system("b", "in-both", "only-in-b"), topoConsumer(queue))
		if got := [3]string{g.vhostOf["a"], g.vhostOf["b"], g.vhostOf["s"]}; got != want {
			t.Errorf("with a consumer of %s the vhosts are %v, not %v", queue, got, want)
		}
	}
}
