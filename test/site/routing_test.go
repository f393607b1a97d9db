package site_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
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

// waysToChoose holds the bodies of consumers. %q stands for a random key.
var waysToChoose = []string{
	`work(d)`,
	`switch d.RoutingKey { case %q, %q: work(d); case %q: }`,
	`switch d.RoutingKey { case %q: work(d); default: panic("unknown event") }`,
	`if strings.HasPrefix(d.RoutingKey, "a.") { work(d) } else if strings.HasSuffix(d.RoutingKey, ".b") { work(d) }`,
	`switch strings.Split(d.RoutingKey, ".")[0] { case "a", "c": work(d) }`,
	`switch strings.ToUpper(strings.TrimPrefix(d.RoutingKey, "b.")) { case "A", "B.C": work(d) }`,
	`if regexp.MustCompile("^[ab]\\.c").MatchString(d.RoutingKey) || strings.Contains(d.RoutingKey, "b.b") { work(d) }`,
	`if ok, _ := path.Match("a.*", d.RoutingKey); ok { work(d) }`,
	`switch d.Exchange { case "x1", "x2", "x3": work(d) }`,
	`switch d.Type { case "created": work(d) }`,
	`switch d.RoutingKey { case "a." + os.Args[1]: work(d) }`,
	"//evcatalog:ignore b.# not ours\nswitch d.RoutingKey { case %q: work(d) }",
}

const (
	serviceStart = `-- %s/main.go --
package main

import (
	"os"
	"path"
	"regexp"
	"strings"

	amqp "github.com/rabbitmq/amqp091-go"
)

var ch *amqp.Channel

func work(d amqp.Delivery) { os.WriteFile("ledger", d.Body, 0o600) }

func main() {
`
	consuming = `deliveries, _ := ch.Consume(%q, "", true, false, false, false, nil)
for d := range deliveries {
%s
}
}
`
	exchangeCount = 16
)

type dice struct{ *rand.Rand }

func (r dice) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

func (r dice) key(words ...string) string {
	return strings.Join([]string{r.pick(words...), r.pick(words...), r.pick(words...)}[:r.IntN(4)], ".")
}

func (r dice) exchange() string { return fmt.Sprint("x", r.IntN(exchangeCount)) }

func (r dice) system() string {
	types := []string{"topic", "direct", "topic", "fanout", "topic", "headers", "x-delayed-message", "x-consistent-hash"}
	var exchanges, bindings []item
	for i := range exchangeCount {
		name, arguments := fmt.Sprint("x", i), item{"x-delayed-type": "direct"}
		if i%3 == 0 {
			arguments["alternate-exchange"] = r.exchange()
		}
		exchanges = append(exchanges, item{"name": name, "type": types[i%len(types)], "arguments": arguments, "internal": i == 10})
		for range 3 {
			b := binding(name, fmt.Sprint("q", r.IntN(26)), "queue", r.key("a", "b", "*", "#"))
			if types[i%len(types)] == "headers" {
				b["arguments"] = []item{{"x-match": "all"}, {"x-match": "any", "format": "pdf"}}[r.IntN(2)]
			}
			bindings = append(bindings, b)
		}
		bindings = append(bindings, binding(r.exchange(), r.exchange(), "exchange", r.key("a", "b", "*", "#")))
	}
	archive := "-- evcatalog.yaml --\ndefinitions: d.json\n-- d.json --\n" + string(must(json.Marshal(item{"exchanges": exchanges, "bindings": bindings}))) +
		"\n-- go.mod --\nmodule example.com/shop\n\ngo 1.24\n\nrequire github.com/rabbitmq/amqp091-go v1.10.0\n"
	for i := range 2 * len(waysToChoose) {
		body := waysToChoose[i%len(waysToChoose)]
		for strings.Contains(body, "%q") {
			body = strings.Replace(body, "%q", strconv.Quote(r.pick("a", "b", "c")+"."+r.pick("a", "b", "c")), 1)
		}
		archive += fmt.Sprintf(serviceStart, fmt.Sprint("s", i))
		archive += fmt.Sprintf("ch.Publish(%q, %q, false, false, amqp.Publishing{Type: %q})\n", r.exchange(),
			r.key("a", "b", "c"), r.pick("", "created", "gone"))
		if i%8 == 0 {
			archive += fmt.Sprintf("ch.Publish(%q, \"a.\"+os.Args[1], false, false, amqp.Publishing{Type: \"created\"})\n", r.exchange())
		}
		archive += fmt.Sprintf(consuming, fmt.Sprint("q", i%22), body)
	}
	return archive
}

// answerOfPage reads the table of Try a key as a person would: each queue, whether it is a maybe, and each verdict.
const answerOfPage = `(exchange, key) => {
	const form = document.querySelector("form.try");
	form.key.value = key;
	form.exchange.selectedIndex = [...form.exchange.options].findIndex(o => o.text === exchange);
	form.dispatchEvent(new Event("input"));
	return [...document.querySelectorAll("#answer tbody tr")].map(({cells}) => cells[0].querySelector("a").text +
		(cells[0].textContent.includes("maybe") ? "?" : "") +
		[...cells[2].querySelectorAll("div")].map(each => " " + each.children[0].textContent + "=" + each.children[1].textContent).join("")).join();
}`

func answerOfCommand(route *catalog.Route, seen map[string]int) string {
	var rows []string
	for _, a := range route.Arrivals {
		row := a.Queue
		if a.Conditional {
			row += "?"
		}
		for _, v := range a.Verdicts {
			if !v.Presumed {
				row, seen[v.Verdict] = row+" "+v.Service+"="+v.Verdict, seen[v.Verdict]+1
			}
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, ",")
}

func TestTryAKeyAgreesWithTheCommand(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(3) {
		r := dice{rand.New(rand.NewPCG(seed, 2))}
		s := buildArchive(t, r.system())
		b := newTab(t, s.onDisk(), desktop)
		b.open("try.html")
		// A browser allows only so many changes of the address in a second.
		b.eval(`history.replaceState = () => {}; window.answerOfPage = ` + answerOfPage + `; ""`)
		for range 400 {
			exchange, key := r.exchange(), r.key("a", "b", "c")
			want := answerOfCommand(must(s.graph.Explain(exchange, key, nil)), seen)
			if got := b.eval(fmt.Sprintf("answerOfPage(%q, %q)", exchange, key)); got != want {
				t.Fatalf("seed %d, %q on %s:\n got %s\nwant %s", seed, key, exchange, got, want)
			}
		}
	}
	for _, verdict := range []string{"handled", "unhandled", "ignored", "catch-all", "unknown"} {
		if seen[verdict] < 20 {
			t.Errorf("only %d deliveries were %s", seen[verdict], verdict)
		}
	}
}

func TestTryAKeyWarnsAndKnowsEachTypeOfExchange(t *testing.T) {
	b := newTab(t, buildArchive(t, string(must(os.ReadFile("testdata/answers.txtar")))+`-- evcatalog.yaml --
definitions: d.json
-- d.json --
`+string(must(json.Marshal(item{
		"exchanges": []item{
			{"name": "jobs", "type": "direct", "arguments": item{"alternate-exchange": "spare"}}, {"name": "spare", "type": "fanout"},
			{"name": "all", "type": "fanout"},
		},
		"bindings": []item{binding("jobs", "runner", "queue", "job.run"), binding("spare", "strays", "queue", ""), binding("all", "cache", "queue", "")},
	})))).onDisk(), desktop)
	for query, want := range map[string]string{
		"key=order.lost&exchange=shop": "On shop it reaches 2 queues|It would be dropped by billing, mail, for lack of a handler.",
		"key=job.stop":                 "On jobs it reaches 1 queue|On shop it reaches 1 queue|It would be dropped by mail, for lack of a handler.",
		"key=job.*&exchange=jobs":      "It would let in no event|A direct exchange has no wildcards: * and # mean nothing here.",
		"key=job.*&exchange=all":       "It would let in 1 event|A fanout exchange has no wildcards: * and # mean nothing here.",
	} {
		b.open("try.html?" + query)
		b.shows("#answer :is(h2, .callout)", want)
	}
}
