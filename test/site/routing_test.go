package site_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func TestScriptMatchesTopicsAsTheBrokerWasSeenTo(t *testing.T) {
	file := must(os.Open("../../internal/routing/testdata/topic-match.tsv.gz"))
	defer file.Close()
	table := must(json.Marshal(string(must(io.ReadAll(must(gzip.NewReader(file)))))))
	b := newTab(t, parcels(t).onDisk(), desktop)
	b.open("try.html")
	got := b.eval(`{
		const rows = ` + string(table) + `.trim().split("\n").map(line => line.split("\t").map(cell => JSON.parse(cell)));
		const wrong = rows.filter(([pattern, key, delivered]) => evcatalog.matchTopic(pattern, key) !== Boolean(delivered));
		rows.length + " rows, wrong: " + JSON.stringify(wrong.slice(0, 5));
	}`)
	if got != "94873 rows, wrong: []" {
		t.Error(got)
	}
}

func TestScriptRoutesAsTheCommandDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	key := func(words ...string) string {
		return strings.Join([]string{pick(words...), pick(words...), pick(words...)}[:random.IntN(4)], ".")
	}
	exchange := func() string { return fmt.Sprint("x", random.IntN(12)) }
	var exchanges, bindings []item
	for i := range 12 {
		arguments := item{"x-delayed-type": "direct"}
		if i%3 == 0 {
			arguments["alternate-exchange"] = exchange()
		}
		exchanges = append(exchanges, item{
			"name": fmt.Sprint("x", i), "type": pick("topic", "topic", "topic", "direct", "fanout", "x-delayed-message"), "arguments": arguments,
		})
		for range 4 {
			bindings = append(bindings, binding(fmt.Sprint("x", i), fmt.Sprint("q", random.IntN(20)), "queue", key("a", "b", "*", "#")))
		}
		bindings = append(bindings, binding(exchange(), exchange(), "exchange", key("a", "b", "*", "#")))
	}
	s := fromDefinitions(t, item{"exchanges": exchanges, "bindings": bindings})
	b := newTab(t, s.onDisk(), desktop)
	b.open("try.html")
	reached := 0
	for range 200 {
		exchange, key := exchange(), key("a", "b", "c")
		want := must(s.graph.Explain(exchange, key, nil)).Queues
		got := b.eval(fmt.Sprintf(`evcatalogRoute(evcatalogRoutes, evcatalogRoutes.exchanges.findIndex(e => e.name === %q), %q)`+
			`.map(a => evcatalogRoutes.queues[a.queue].name).join()`, exchange, key))
		if reached += len(want); got != strings.Join(want, ",") {
			t.Errorf("%q on %s reaches %s, want %s", key, exchange, got, want)
		}
	}
	if reached < 200 {
		t.Errorf("only %d queues were reached", reached)
	}
}
