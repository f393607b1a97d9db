package routing_test

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topic"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

var events = topology.Ref{Vhost: "/", Name: "events"}

// exchangeWith binds one queue for each key, named after it.
func exchangeWith(kind string, keys ...string) *routing.Network {
	t := topology.Topology{Exchanges: []topology.Exchange{{Ref: events, Type: kind}}}
	for _, key := range keys {
		t.Bindings = append(t.Bindings, topology.Binding{Vhost: "/", Exchange: events.Name, Destination: key, To: topology.ToQueue, Key: facts.Literal(key)})
	}
	return routing.New(t)
}

func queuesOf(r routing.Route) (names []string) {
	for _, a := range r.Arrivals {
		if names = append(names, a.Queue.Name); a.Conditional {
			names[len(names)-1] += "?"
		}
	}
	return names
}

type observation struct {
	pattern, key string
	delivered    bool
}

// observedMatches gives what real brokers did with each pattern and key.
func observedMatches(t *testing.T) (rows []observation) {
	file, err := os.Open("testdata/topic-match.tsv.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(text); lines.Scan(); {
		cells := strings.Split(lines.Text(), "\t")
		row := observation{delivered: cells[2] == "1"}
		if json.Unmarshal([]byte(cells[0]), &row.pattern) != nil || json.Unmarshal([]byte(cells[1]), &row.key) != nil {
			t.Fatalf("malformed row %q", cells)
		}
		rows = append(rows, row)
	}
	if len(rows) != 94_873 {
		t.Fatalf("read %d rows", len(rows))
	}
	return rows
}

func TestTopicsMatchAsTheBrokerWasSeenTo(t *testing.T) {
	rows := observedMatches(t)
	var patterns []string
	for _, row := range rows {
		patterns = append(patterns, row.pattern)
	}
	all, reached := exchangeWith("topic", patterns...), map[string][]string{}
	for _, row := range rows {
		if reached[row.key] == nil {
			reached[row.key] = queuesOf(all.Route(routing.Message{Exchange: events, Key: facts.Literal(row.key)}))
		}
		_, routed := slices.BinarySearch(reached[row.key], row.pattern)
		if matched := topic.Match(row.pattern, row.key); matched != row.delivered || routed != row.delivered {
			t.Fatalf("pattern %q, key %q: the broker says %v, Match %v and the router %v", row.pattern, row.key, row.delivered, matched, routed)
		}
	}
}

// Backtracking would try about 10^28 ways to fit this pattern.
var manyHashes, longKey = strings.Repeat("#.a.", 40) + "b", strings.Repeat("a.", 100) + "a"

func TestManyHashesDoNotExplode(t *testing.T) {
	n := exchangeWith("topic", manyHashes)
	for key, want := range map[string]bool{longKey: false, longKey + ".b": true} {
		for _, name := range []facts.Name{facts.Literal(key), {Text: "{id}." + key, Template: true}} {
			if routed := len(n.Route(routing.Message{Exchange: events, Key: name}).Arrivals) > 0; routed != want || topic.Match(manyHashes, key) != want {
				t.Errorf("key %q: routed is %v, want %v", name, routed, want)
			}
		}
	}
}

func BenchmarkManyHashes(b *testing.B) {
	n := exchangeWith("topic", manyHashes)
	for b.Loop() {
		n.Route(routing.Message{Exchange: events, Key: facts.Literal(longKey)})
	}
}

func TestKeysWithRunTimeParts(t *testing.T) {
	n := exchangeWith("topic", "device.*.update", "device.42.update", "device.#", "device.*.delete", "user.#")
	got := queuesOf(n.Route(routing.Message{Exchange: events, Key: facts.Name{Text: "device.{id}.update", Template: true}}))
	if want := []string{"device.#", "device.*.update", "device.42.update?"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheIndexMissesNoBindingForATemplate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	draw := func(words ...string) string {
		var key []string
		for range 1 + random.IntN(4) {
			key = append(key, words[random.IntN(len(words))])
		}
		return strings.Join(key, ".")
	}
	var patterns []string
	for range 300 {
		patterns = append(patterns, draw("a", "ab", "b", "", "*", "#", "a*"))
	}
	slices.Sort(patterns)
	n := exchangeWith("topic", patterns...)
	for range 300 {
		key, want := facts.Name{Text: draw("a", "ab", "", "{x}", "a{x}") + draw("{y}", ".{y}", "b{y}"), Template: true}, 0
		for _, b := range n.Bindings {
			if routing.MatchTopic(b.Key, key) != routing.No {
				want++
			}
		}
		if got := len(n.Route(routing.Message{Exchange: events, Key: key}).Arrivals); got != want {
			t.Fatalf("%s reaches %d queues through the index, and %d without", key, got, want)
		}
	}
}

func TestNearestNamesWhatDiffers(t *testing.T) {
	for _, c := range []struct{ kind, key, nearest, difference string }{
		{"topic", "order.payd.v1", "order.paid.*", `word 2 is "payd", not "paid"`},
		{"topic", "order.paid", "order.paid.*", `the key lacks word 3, "*"`},
		{"topic", "order.paid.eu.v1", "order.paid.*", `word 4, "v1", is one too many`},
		{"topic", "Stock.low.eu", "stock.#", `word 1 is "Stock", not "stock"`},
		{"direct", "stock.low", "stock.#", "a direct exchange takes * and # literally"},
	} {
		got := exchangeWith(c.kind, "order.placed.v1", "order.paid.*", "stock.#").Exchange(events).Nearest(routing.Message{Key: facts.Literal(c.key)}, 1)[0]
		if got.Binding.Key.Text != c.nearest || got.Difference != c.difference {
			t.Errorf("%s: got %s (%s), want %s (%s)", c.key, got.Binding.Key, got.Difference, c.nearest, c.difference)
		}
	}
}
