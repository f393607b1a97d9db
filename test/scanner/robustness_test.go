package scanner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/test/synthetic"
)

func TestByteOrderMarkAndCRLFChangeNothing(t *testing.T) {
	for _, name := range []string{"dispatch", "contracts", "directives", "settings"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clean := fixture(t, name)
			saved := txtar.Parse([]byte(clean))
			if name != "contracts" {
				saved = txtar.Parse([]byte(clean + common))
			}
			for i, file := range saved.Files {
				saved.Files[i].Data = []byte("\ufeff" + strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
			}
			verify(t, clean, scan(t, write(t, string(txtar.Format(saved)))))
		})
	}
}

func TestSymlinkLoopChangesNothing(t *testing.T) {
	archive := fixture(t, "dispatch")
	dir := write(t, archive)
	if err := os.Symlink(dir, filepath.Join(dir, "mq", "loop")); err != nil {
		t.Skip(err)
	}
	verify(t, archive, scan(t, dir))
}

func TestTreeWithNoGoMod(t *testing.T) {
	archive := fixture(t, "dispatch")
	dir := write(t, archive)
	if err := os.Remove(filepath.Join(dir, "go.mod")); err != nil {
		t.Fatal(err)
	}
	verify(t, archive, scan(t, dir))
}

const wildcardService = `package main

import (
	"example.com/contracts/orders"
	amqp "github.com/rabbitmq/amqp091-go"
)

func main() {
	var ch *amqp.Channel
	ch.QueueBind("q", "order.*", orders.Exchange, false, nil)
	deliveries, _ := ch.Consume("q", "", false, false, false, false, nil)
	for d := range deliveries {
		if d.RoutingKey == orders.Placed {
			println(d.Body)
		}
	}
}
`

func TestContractsOutsideTheScannedFolder(t *testing.T) {
	contracts := func(dir string) string {
		return "-- " + dir + "/go.mod --\nmodule example.com/contracts\n-- " + dir + "/orders/keys.go --\n" +
			"package orders\nconst Exchange, Placed = \"events\", \"order.placed\"\n-- " + dir + "/refunds/keys.go --\n" +
			"package refunds\nconst Refunded = \"order.refunded\"\n"
	}
	for name, c := range map[string]struct{ dir, replace string }{
		"replace":      {"elsewhere", "replace example.com/contracts => ../elsewhere"},
		"vendor":       {"service/vendor/example.com/contracts", ""},
		"module cache": {"cache/example.com/contracts@v1.0.0", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir := write(t, contracts(c.dir)+"-- service/go.mod --\nmodule other.org/service\nrequire example.com/contracts v1.0.0\n"+c.replace+
				"\n-- service/main.go --\n"+wildcardService)
			t.Setenv("GOMODCACHE", filepath.Join(dir, "cache"))
			found := scan(t, filepath.Join(dir, "service"))
			if len(found.Findings) != 1 || found.Findings[0].Key != "order.refunded" || found.Findings[0].Severity != catalog.Error {
				t.Fatalf("want one gap, for order.refunded; got %v", found.Findings)
			}
			if at := found.Findings[0].Related[1].At.File; filepath.IsAbs(at) || strings.Contains(at, "cache") {
				t.Errorf("the constant's position depends on the machine: %s", at)
			}
		})
	}
}

func program(declarations, body string) string {
	return "-- main.go --\npackage main\nimport (\n\"os\"\n\"example.com/app/mq\"\n)\n" + declarations + "\nfunc main() {\n" + body + "\n}\n"
}

func repeat(n int, format string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("$i", fmt.Sprint(i), "$next", fmt.Sprint(i+1)).Replace(format) + "\n")
	}
	return all.String()
}

// Each of these would not finish if its cost were exponential.
func TestHardProgramsEndInAnAnswerOrInUnknown(t *testing.T) {
	for name, c := range map[string]struct {
		archive string
		// key is the event that must be found; with none, a finding must say that something was lost.
		key string
	}{
		"deep wrappers": {program(repeat(300, "func f$i(k string) { f$next(k) }")+"func f300(k string) { mq.Publish(k) }", `f0("deep")`), "deep"},
		"doubling calls": {
			program(repeat(60, "func f$i(k string) { f$next(k); f$next(k) }")+"func f60(k string) { mq.Publish(k) }", `f0("wide")`), "wide",
		},
		"endless recursion": {program(`func grow(k string) string { return grow(k + "x") }`, `mq.Publish(grow("a"))`), ""},
		"doubling keys":     {program("", "key := \"k\"\n"+repeat(60, `if len(os.Args) == $i { key += ".$i" }`)+"mq.Publish(key)"), ""},
		"doubling string":   {program("", "key := \"k\"\n"+repeat(60, "key += key")+"mq.Publish(key)"), ""},
		"pointer cycle": {program("type node struct { next *node; key string }",
			`n := &node{key: "cycle"}; n.next = n; var p any; p = &p; mq.Save(p); mq.Save(n); mq.Publish(n.next.next.key)`), "cycle"},
		"deep nesting": {program("", "mq.Publish(\"a\"); _ = "+strings.Repeat("(", 6000)+"1"+strings.Repeat(")", 6000)), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := scan(t, write(t, c.archive))
			if c.key == "" && len(found.Findings) == 0 {
				t.Errorf("nothing was reported, and there are %d events", len(found.Events))
			} else if c.key != "" && (len(found.Events) != 1 || found.Events[0].Key != c.key || len(found.Findings) > 0) {
				t.Errorf("want only the event %s; got %d events and %v", c.key, len(found.Events), found.Findings)
			}
		})
	}
}

func largeTable(n int) string {
	return program("var keys = []string{\n"+repeat(n+1, `"k.$i",`)+"}\nvar handlers = map[string]func(any) error{\n"+repeat(n, `"k.$i": mq.Save,`)+"}",
		`for d := range mq.Consume("map", keys...) { if h, ok := handlers[d.RoutingKey]; ok { h(d.Body) } }
		for d := range mq.Consume("switch", keys...) { switch d.RoutingKey {`+repeat(n, `case "k.$i": mq.Save(d.Body)`)+"}}")
}

func TestLargeTablesAreExact(t *testing.T) {
	const n = 2000
	if got, want := scan(t, write(t, largeTable(n))).Summary,
		(catalog.Summary{Deliveries: 2*n + 2, Handled: 2 * n, Unhandled: 2, Unpublished: 2 * n}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func BenchmarkLargeTable(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			dir := write(b, largeTable(n))
			for b.Loop() {
				scan(b, dir)
			}
		})
	}
}

func TestServiceNames(t *testing.T) {
	main := "package main\nimport \"example.com/app/mq\"\nfunc main() { mq.Publish(\"k\") }\n"
	archive := "-- cmd/tool/main.go --\npackage main\nimport _ \"example.com/app/mq\"\nfunc main() {}\n"
	for _, dir := range []string{".", "cmd/mailer", "services/billing/cmd", "services/stock/cmd/server", "eu/cmd/worker", "us/cmd/worker"} {
		archive += "-- " + dir + "/main.go --\n" + main
	}
	names := func(archive string) (all []string) {
		for _, s := range scan(t, write(t, archive)).Services {
			all = append(all, s.Name)
		}
		return all
	}
	if got, want := names(archive), []string{"app", "billing", "eu-worker", "mailer", "stock", "us-worker"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	archive += "-- evcatalog.yaml --\nservices:\n  '*-worker': {rename: worker}\n  cmd/mailer: {exclude: true}\n  app: {rename: shop}\n"
	if got, want := names(archive), []string{"billing", "shop", "stock", "worker"}; !slices.Equal(got, want) {
		t.Errorf("with configuration: got %v, want %v", got, want)
	}
}

func TestPayloads(t *testing.T) {
	found := scan(t, write(t, `-- main.go --
package main

import (
	"encoding/json"
	"time"

	"example.com/app/mq"
	amqp "github.com/rabbitmq/amqp091-go"
)

type Meta struct {
	At time.Time `+"`json:\"at\"`"+`
}

// Order is what was bought.
type Order struct {
	Meta
	// ID is unique.
	ID     string `+"`json:\"id\"`"+`
	Lines  []Line `+"`json:\"lines,omitempty\"`"+`
	Secret string `+"`json:\"-\"`"+`
	hidden int
}

type Line struct{ Count int }

type View struct{ ID string }

func send[T any](key string, v T) {
	body, _ := json.Marshal(v)
	mq.Channel.Publish("events", key, false, false, amqp.Publishing{Body: body})
}

func main() {
	send("a", &Order{})
	send("b", Line{})
	for d := range mq.Consume("q", "a", "b") {
		if d.RoutingKey == "a" {
			var v View
			json.Unmarshal(d.Body, &v)
			mq.Save(v)
		}
	}
}
`))
	a, b := found.Events[0], found.Events[1]
	if got := fmt.Sprint(a.Publishers[0].Payloads, a.Deliveries[0].Decodes, b.Publishers[0].Payloads, b.Deliveries[0].Decodes); got !=
		"[example.com/app.Order] [example.com/app.View] [example.com/app.Line] []" {
		t.Errorf("marshalled and decoded types: %s", got)
	}
	order := catalog.NewIndex(found).Type["example.com/app.Order"]
	want := []facts.TypeField{
		{Name: "ID", JSON: "id", Type: "string", Kind: "string", Doc: "ID is unique."},
		{Name: "Lines", JSON: "lines", Type: "[]main.Line", Kind: "array", Ref: "example.com/app.Line", Optional: true,
			Element: &facts.Element{Kind: "object"}},
		{Name: "At", JSON: "at", Type: "time.Time", Kind: "string", Format: "date-time"},
	}
	if order.Doc != "Order is what was bought." || !reflect.DeepEqual(order.Fields, want) {
		t.Errorf("got %+v", order)
	}
}

func TestDeadLetteringByHandIsTheFailurePath(t *testing.T) {
	found := scan(t, write(t, `-- main.go --
package main

import (
	"example.com/app/mq"
	amqp "github.com/rabbitmq/amqp091-go"
)

func main() {
	mq.Channel.QueueBind("parked", "failed", "dead", false, nil)
	for d := range mq.Consume("q", "a") {
		if err := mq.Save(d.Body); err != nil {
			mq.Channel.Publish("dead", "failed", false, false, amqp.Publishing{Body: d.Body})
		}
	}
}
`))
	if e := found.Events[0]; !slices.Equal(e.FailurePath, []string{"parked"}) || len(found.Findings) > 0 {
		t.Errorf("%s reaches %v on the failure path, and the findings are %v", e.Key, e.FailurePath, found.Findings)
	}
}

func TestDeadLetteringByHandLeavesADeadLetterExchangeOne(t *testing.T) {
	found := scan(t, write(t, program(`import amqp "github.com/rabbitmq/amqp091-go"`, `
		mq.Channel.QueueBind("parked", "failed", "q.dlx", false, nil)
		mq.Channel.QueueBind("q", "again", "q.dlx", false, nil)
		for d := range mq.Consume("q", "a") {
			if err := mq.Save(d.Body); err != nil {
				mq.Channel.Publish("q.dlx", "failed", false, false, amqp.Publishing{Body: d.Body})
			}
		}`)))
	if parked := found.Queues[0]; parked.Name != "parked" || parked.Role != catalog.Parking {
		t.Errorf("%s has the role %q", parked.Name, parked.Role)
	}
}

// The go command reads these as a version, a wildcard, a file, a query, or a part of GOPATH.
func TestOddFolderNamesAreListed(t *testing.T) {
	dirs := []string{"a@v1", "b...c", "d.go", "file=e", "f g", "заказы", "gopath/src/h", "internal/i"}
	archive := ""
	for _, dir := range dirs {
		archive += "-- " + dir + "/go.mod --\nmodule example.com/service\n-- " + dir + "/cmd/main.go --\npackage main // import \"example.com/other\"\n" +
			"import amqp \"github.com/rabbitmq/amqp091-go\"\nfunc main() { new(amqp.Channel).Publish(\"events\", \"k\", false, false, amqp.Publishing{}) }\n"
	}
	root := write(t, archive)
	t.Setenv("GOPATH", filepath.Join(root, "gopath"))
	if found := scan(t, root); len(found.Services) != len(dirs) || len(found.Problems) > 0 {
		t.Errorf("found %d of %d services, and the problems %v", len(found.Services), len(dirs), found.Problems)
	}
}

func TestEveryShapeOfGeneratedSystemHasTheSameVerdicts(t *testing.T) {
	for _, shape := range []synthetic.Shape{{}, {Modules: true}, {Tables: true}, {Idle: true}} {
		dir := t.TempDir()
		if err := shape.Write(dir, 200); err != nil {
			t.Fatal(err)
		}
		if got, want := scan(t, dir).Summary, (catalog.Summary{Deliveries: 600, Handled: 599, Unhandled: 1}); got != want {
			t.Errorf("%+v: got %+v, want %+v", shape, got, want)
		}
	}
}
