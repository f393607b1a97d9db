package scanner_test

import (
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Each branch leaves the dispatch under a condition of its own. Joining them naively doubles the cost with every branch.
func TestEveryBranchOfAWideDispatchMayEndEarly(t *testing.T) {
	const keys = 80
	const declarations = `
type fault struct{}
func (fault) Error() string { return "" }
func busy() bool { return len(os.Args) > 3 }
func work(body []byte) error {
	if busy() {
		return fault{}
	}
	return mq.Save(body)
}
type route struct { key string; run func([]byte) error }
`
	each := func(format string) string { return repeat(keys, format) }
	for name, c := range map[string]struct{ setUp, dispatch string }{
		"return":            {"", "switch d.RoutingKey {\n" + each(`case "k.$i.v1": if work(d.Body) != nil { return }`) + "}"},
		"continue":          {"", "switch d.RoutingKey {\n" + each(`case "k.$i.v1": if busy() { continue }; work(d.Body)`) + "}"},
		"break":             {"", "switch d.RoutingKey {\n" + each(`case "k.$i.v1": if busy() { break }; work(d.Body); continue`) + "}"},
		"else if":           {"", each(`if d.RoutingKey == "k.$i.v1" { if work(d.Body) != nil { return } } else`) + "{}"},
		"ifs":               {"", each(`if d.RoutingKey == "k.$i.v1" { if work(d.Body) != nil { return } }`)},
		"prefixes":          {"", "switch {\n" + each(`case strings.HasPrefix(d.RoutingKey, "k.$i."): if work(d.Body) != nil { return }`) + "}"},
		"prefixes, else if": {"", each(`if strings.HasPrefix(d.RoutingKey, "k.$i.") { if work(d.Body) != nil { return } } else`) + "{}"},
		"lists of handlers": {
			"handlers := map[string][]func([]byte) error{}\n" + each(`handlers["k.$i.v1"] = append(handlers["k.$i.v1"], work, work)`),
			"for _, handle := range handlers[d.RoutingKey] { if handle(d.Body) != nil { return } }",
		},
		"list of routes": {
			"routes := []route{\n" + each(`{"k.$i.v1", work},`) + "}",
			"for _, r := range routes { if r.key == d.RoutingKey { if r.run(d.Body) != nil { break } } }",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dispatch := strings.ReplaceAll(c.dispatch, "else\n", "else ")
			found := scan(t, write(t, program("import \"strings\"\n"+declarations, c.setUp+"\n"+each(`mq.Publish("k.$i.v1")`)+`mq.Publish("k.new")
				for d := range mq.Consume("q", "k.#") {`+"\n"+dispatch+"\nd.Ack(false)\n}")))
			for _, e := range found.Events {
				want := facts.Handled
				if e.Key == "k.new" {
					want = facts.Unhandled
				}
				if len(e.Deliveries) != 1 || e.Deliveries[0].Verdict != want {
					t.Fatalf("%s is not %s: %+v", e.Key, want, e.Deliveries)
				}
			}
			if len(found.Events) != keys+1 {
				t.Errorf("there are %d events", len(found.Events))
			}
		})
	}
}
