package graph

import (
	"fmt"
	"slices"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// queuesLike makes one for each ID, which stands for %s in its name and its key.
func queuesLike(name, key string, arguments func(id string) facts.Arguments, all ...string) (t topology.Topology) {
	origins := []topology.Origin{{Source: topology.FromFile}}
	for _, id := range all {
		q := topology.Queue{Ref: topology.Ref{Vhost: "/", Name: fmt.Sprintf(name, id)}, Origins: origins}
		if arguments != nil {
			q.Arguments = arguments(id)
		}
		t.Queues, t.Bindings = append(t.Queues, q), append(t.Bindings, topology.Binding{
			Vhost: "/", Exchange: "x", Destination: q.Name, To: topology.ToQueue, Key: facts.Literal(fmt.Sprintf(key, id)), Origins: origins,
		})
	}
	return t
}

func numbered(from, n int) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprint(from+i))
	}
	return all
}

func TestWhichQueuesAreAFamily(t *testing.T) {
	ownTTL := func(id string) facts.Arguments {
		return facts.Arguments{"x-message-ttl": len(id) + int(id[len(id)-1]) + int(id[len(id)-2])*100}
	}
	ownKey := func(id string) facts.Arguments { return facts.Arguments{"x-dead-letter-routing-key": "dead." + id} }
	for name, c := range map[string]struct {
		topology topology.Topology
		consumed []string
		queues   int
	}{
		"users":                    {queuesLike("inbox.%s", "user.%s.#", ownKey, numbered(1, 30)...), nil, 1},
		"two long IDs":             {queuesLike("d-%s", "to.%s", nil, "65f1c2ab9d3e4f0012ab34cd", "65f1c2ab9d3e4f0012ab34ce"), nil, 1},
		"a few shards":             {queuesLike("shard.%s", "part.%s", nil, numbered(10, 9)...), nil, 9},
		"delays of their own":      {queuesLike("delay.%s", "wait.%s", ownTTL, numbered(100000, 12)...), nil, 12},
		"one that the code names":  {queuesLike("inbox.%s", "user.%s.#", nil, numbered(10, 30)...), []string{"inbox.17"}, 2},
		"names that are not alike": {queuesLike("events.%s", "%s.#", nil, "billing", "mail", "stock"), nil, 3},
	} {
		if got := topoBuild(c.topology, topoConsumer(c.consumed...)).Catalog.Queues; len(got) != c.queues {
			t.Errorf("%s give %d queues, not %d", name, len(got), c.queues)
		}
	}
}

func TestAFamilyIsTheQueueOfTheCodesTemplateAndKeepsItsPolicy(t *testing.T) {
	loaded := queuesLike("inbox.%s", "user.%s.#", nil, "ann", "bob")
	loaded.Policies = []topology.Policy{
		{Ref: topology.Ref{Vhost: "/", Name: "short"}, Pattern: `^inbox\.[a-z]+$`, Definition: facts.Arguments{"max-length": 5.0}},
	}
	s := topoConsumer("")
	s.Consumers[0].Queue = facts.Written("inbox.{userID}")
	c := topoBuild(loaded, s).Catalog
	if q := c.Queues[0]; len(c.Queues) != 1 || q.Name != "inbox.{userID}" || q.Instances != 2 || len(q.Consumers) != 1 || len(q.Settings) != 1 {
		t.Errorf("got %d queues, the first %+v", len(c.Queues), q)
	}
	if len(c.Bindings) != 1 || c.Bindings[0].Key != "user.{id}.#" {
		t.Errorf("got %d bindings, the first %+v", len(c.Bindings), c.Bindings[0])
	}
	if !slices.ContainsFunc(loaded.Queues, func(q topology.Queue) bool { return q.Name == "inbox.ann" }) {
		t.Error("the topology that was given has been changed")
	}
}

func TestAListOfBindingsShowsAFamilyAndItsEvent(t *testing.T) {
	listed := topology.Topology{Bindings: queuesLike("inbox.%s", "user.%s.greeted", nil, numbered(1, 30)...).Bindings}
	for i := range listed.Bindings {
		listed.Bindings[i].To = topology.ToEither
	}
	if c := topoBuild(listed).Catalog; len(c.Queues) != 1 || len(c.Events) != 1 || c.Events[0].Key != "user.{id}.greeted" {
		t.Errorf("got %d queues and %d events", len(c.Queues), len(c.Events))
	}
}

func TestAQueueOfAnotherKindIsNotTakenForAUsers(t *testing.T) {
	var users []string
	for i := range 120 {
		users = append(users, string([]rune{'a' + rune(i/26), 'a' + rune(i%26)}))
	}
	loaded := queuesLike("inbox.%s", "user.%s.#", nil, append(users, "dead")...)
	loaded.Bindings[120].Exchange = "failed"
	if got := topoBuild(loaded).Catalog.Queues; len(got) != 2 || got[0].Name != "inbox.dead" || got[1].Instances != 120 {
		t.Errorf("got %d queues, the first %+v", len(got), got[0])
	}
}
