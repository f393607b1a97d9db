//go:build cgo && unix

// Package clients runs services on the real Node and Python clients, and holds the catalogue against what they do.
package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

func TestMain(m *testing.M) {
	code := m.Run()
	rabbittest.Stop()
	os.Exit(code)
}

// python is Debian's, which has its packages.
const python = "/usr/bin/python3"

// Each consumer adds a line to its ledger for an event that it handles, with the key first.
var consumers = map[string][]string{
	"loyalty": {"node", "loyalty/index.js"}, "subscriber": {"node", "subscriber/main.js"}, "transport": {"node", "server/main.js"},
	"reports": {python, "reports/main.py"}, "aio": {python, "aio/main.py"}, "mixin": {python, "mixin/main.py"},
}

func TestTheCatalogueEqualsWhatRealClientsDo(t *testing.T) {
	dir := prepare(t)
	g, err := pipeline.Run(t.Context(), pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	node := rabbittest.Shared(t)
	vhost := node.Vhost(t)
	ledger := func(service string) string { return filepath.Join(dir, service+".ledger") }
	command := func(service string, words ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "AMQP_URL="+node.AMQP(vhost), "LEDGER="+ledger(service)), t.Output()
		return cmd
	}
	for service, words := range consumers {
		cmd := command(service, words...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() }) // the test's end kills it
	}

	var bound []string
	for _, b := range g.Catalog.Bindings {
		bound = append(bound, b.Exchange+" "+b.Key+" "+b.Destination)
	}
	await(t, "bindings", bound, func() (real []string) {
		all, _ := node.Admin.ListBindingsIn(vhost)
		for _, b := range all {
			if b.Source != "" {
				real = append(real, b.Source+" "+b.RoutingKey+" "+b.Destination)
			}
		}
		return real
	})

	if err := command("publisher", "node", "publisher/index.js").Run(); err != nil {
		t.Fatal(err)
	}
	handled, dropped := deliveries(g.Catalog, facts.Handled), deliveries(g.Catalog, facts.Unhandled)
	if len(dropped) != 5 || len(handled) != 9 {
		t.Errorf("the catalogue has the gaps %q, and %q handled", dropped, handled)
	}
	// Once the queues are empty, all that was routed and is in no ledger has been dropped.
	await(t, "queues with messages", nil, func() []string {
		rows := strings.Fields(string(node.Ctl(t, "list_queues", "--silent", "--vhost", vhost, "messages")))
		return slices.DeleteFunc(rows, func(count string) bool { return count == "0" })
	})
	await(t, "handled events", handled, func() (real []string) {
		for service := range consumers {
			text, _ := os.ReadFile(ledger(service))
			for line := range strings.Lines(string(text)) {
				real = append(real, service+" "+strings.Fields(line)[0])
			}
		}
		return real
	})
}

func deliveries(c *catalog.Catalog, verdict facts.Verdict) (all []string) {
	for _, e := range c.Events {
		for _, d := range e.Deliveries {
			if d.Verdict == verdict && len(e.Publishers) > 0 {
				all = append(all, strings.Replace(d.Service, "server", "transport", 1)+" "+e.Key)
			}
		}
	}
	return all
}

// prepare copies the services, with the example's two, and compiles those in TypeScript.
func prepare(t *testing.T) string {
	t.Helper()
	modules, _ := filepath.Abs("../npm/node_modules")
	if _, err := os.Stat(filepath.Join(modules, "amqplib")); err != nil ||
		exec.CommandContext(t.Context(), python, "-c", "import pika, aio_pika, kombu").Run() != nil {
		const lacking = "the clients are not installed; .ci/run shows how to get them"
		if os.Getenv("CI") == "true" {
			t.Fatal(lacking)
		}
		t.Skip(lacking)
	}
	dir := t.TempDir()
	for to, from := range map[string]string{".": "testdata/shop", "loyalty": "../../examples/mixed/loyalty", "reports": "../../examples/mixed/reports"} {
		if err := os.CopyFS(filepath.Join(dir, to), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	compile := exec.CommandContext(t.Context(), filepath.Join(modules, ".bin/tsc"), "--noCheck", "--experimentalDecorators", "--target", "es2022",
		"--module", "commonjs", "subscriber/main.ts", "server/main.ts")
	compile.Dir = dir
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return dir
}

func await(t *testing.T, what string, want []string, read func() []string) {
	t.Helper()
	want = slices.Sorted(slices.Values(want))
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		got := slices.Sorted(slices.Values(read()))
		if slices.Equal(got, want) {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%s:\nreally    %q\ncatalogue %q", what, got, want)
		}
	}
}
