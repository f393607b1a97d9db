//go:build unix

package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

const (
	programStart = "package main\n\nimport (\n\t\"os\"\n\n\tamqp \"github.com/rabbitmq/amqp091-go\"\n)\n\n" +
		"var ch *amqp.Channel\nvar _ = os.Args\n\nfunc main() {\n"
	sendsPaid = programStart + "\tch.Publish(\"events\", \"order.paid\", true, false, amqp.Publishing{})\n}\n"
	bindsPaid = "\tch.QueueBind(\"billing\", \"order.paid\", \"events\", false, nil)\n"
	takesPaid = programStart + bindsPaid + `	all, _ := ch.Consume("billing", "", true, false, false, false, nil)
	for d := range all {
		if d.RoutingKey == "order.paid" {
			os.WriteFile("invoice", d.Body, 0o600)
		}
	}
}
`
	losesPaid = `billing no longer gets "order.paid"`
)

// paidOrders commits a system in the subfolder shop, and renames its key at the publisher without committing that.
func paidOrders(t *testing.T, more map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	files := map[string]string{"shop/go.mod": "module example.com/shop\n", "shop/orders/main.go": sendsPaid, "shop/billing/main.go": takesPaid}
	maps.Copy(files, more)
	writeFiles(t, dir, files)
	commitAll(t, dir, "")
	writeFiles(t, dir, map[string]string{"shop/orders/main.go": strings.ReplaceAll(sendsPaid, "order.paid", "order.settled")})
	return dir
}

func expectIn(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(output, text) {
			t.Errorf("want %q in:\n%s", text, output)
		}
	}
}

// runs gives both of the command's streams.
func runs(t *testing.T, wantCode int, args ...string) string {
	t.Helper()
	var output strings.Builder
	if code := run(t.Context(), args, strings.NewReader(""), &output, &output); code != wantCode {
		t.Fatalf("%v exits with %d, want %d:\n%s", args, code, wantCode, &output)
	}
	return output.String()
}

func TestAgainstLeavesNoTrace(t *testing.T) {
	dir, temporary := paidOrders(t, nil), t.TempDir()
	git(t, dir, "config", "core.fsmonitor", "touch "+filepath.Join(dir, "ran"))
	t.Setenv("TMPDIR", temporary)
	t.Chdir(filepath.Join(dir, "shop"))
	before := readTree(t, dir)
	expectIn(t, runs(t, exitFindings, "check", "--against", "HEAD"), "billing/main.go:16:", losesPaid)
	if left, _ := os.ReadDir(temporary); !maps.Equal(before, readTree(t, dir)) || len(left) > 0 {
		t.Errorf("the repository has changed, or %v is left behind", left)
	}
}

func TestAgainstGivesBothSidesWhatGitDoesNotKeep(t *testing.T) {
	dir := paidOrders(t, map[string]string{
		".gitignore": "generated\n", "shop/generated/keys.go": "package generated\n\nconst Paid = \"order.paid\"\n",
		"shop/billing/main.go": strings.NewReplacer(bindsPaid, "", `"order.paid"`, "generated.Paid", `"os"`,
			`"os"; "example.com/shop/generated"`).Replace(takesPaid),
	})
	writeFiles(t, dir, map[string]string{
		"saved.json": `{"bindings": [{"source": "events", "destination": "billing", "destination_type": "queue", "routing_key": "order.paid"}]}`,
	})
	t.Chdir(dir)
	expectIn(t, runs(t, exitFindings, "check", "shop", "--against", "main", "--definitions", "saved.json"), losesPaid)
}

func TestAgainstACatalogueAgreesWithDiff(t *testing.T) {
	dir, base, head := paidOrders(t, nil), filepath.Join(t.TempDir(), "base.json"), filepath.Join(t.TempDir(), "head.json")
	writeFiles(t, filepath.Dir(head), map[string]string{"head.json": evcatalog(t, exitClean, "export", dir)})
	git(t, dir, "stash", "--quiet")
	writeFiles(t, filepath.Dir(base), map[string]string{"base.json": evcatalog(t, exitClean, "export", dir)})
	runs(t, exitClean, "check", dir, "--against", base)
	git(t, dir, "stash", "pop", "--quiet")
	expectIn(t, runs(t, exitFindings, "check", dir, "--against", base), losesPaid)
	expectIn(t, runs(t, exitClean, "diff", base, head), "! breaking: "+losesPaid)
	runs(t, exitFindings, "diff", base, head, "--fail-on", "breaking")
	runs(t, exitClean, "diff", base, base, "--fail-on", "breaking")
	expectIn(t, runs(t, exitCouldNotRun, "diff", base, head, "--fail-on", "any"), "use --fail-on breaking")
}

func TestDiffShowsAQueueThatBecomesTransient(t *testing.T) {
	queue := func(durable bool, settings catalog.Settings) *catalog.Catalog {
		return &catalog.Catalog{Queues: []*catalog.Queue{{Vhost: "/", Name: "billing", Durable: &durable, Settings: settings}}}
	}
	d := diff.Compare(queue(true, nil), queue(false, catalog.Settings{{Name: "message-ttl", Value: 1000.0}}))
	text, _ := json.Marshal(d)
	expectIn(t, string(text), `{"name":"durable","old":"true","new":"false"}`, `{"name":"message-ttl","new":"1000"}`, `"rule":"refused-declaration"`)
}

func TestAnOldGapPassesWhenItsQueueIsRenamed(t *testing.T) {
	gap := strings.Replace(takesPaid, `"billing", "order.paid"`, `"billing", "order.*"`, 1)
	both := strings.Replace(sendsPaid, "\n}\n", "\n\tch.Publish(\"events\", \"order.lost\", true, false, amqp.Publishing{})\n}\n", 1)
	dir := paidOrders(t, map[string]string{"shop/billing/main.go": gap, "shop/orders/main.go": both})
	writeFiles(t, dir, map[string]string{"shop/billing/main.go": strings.ReplaceAll(gap, `"billing"`, `"invoices"`), "shop/orders/main.go": both})
	expectIn(t, runs(t, exitClean, "check", dir, "--against", "HEAD"), "[stale-binding]", "that the base has too")
	writeFiles(t, dir, map[string]string{"shop/orders/main.go": strings.Replace(both, "\n}\n",
		"\n\tch.Publish(\"events\", \"order.new\", true, false, amqp.Publishing{})\n}\n", 1)})
	expectIn(t, runs(t, exitFindings, "check", dir, "--against", "HEAD"), `receives "order.new"`, "1 error")
}

func TestABaseThatCannotBeFound(t *testing.T) {
	dir, shallow, plain := paidOrders(t, nil), t.TempDir(), t.TempDir()
	git(t, dir, "commit", "--quiet", "--all", "--message", "Rename the key")
	git(t, shallow, "clone", "--quiet", "--depth", "1", "file://"+dir, ".")
	expectIn(t, runs(t, exitCouldNotRun, "check", dir, "--against", "nowhere"), "neither a file nor a revision")
	expectIn(t, runs(t, exitCouldNotRun, "check", dir, "--against=--output=x"), "neither a file nor a revision")
	expectIn(t, runs(t, exitCouldNotRun, "check", shallow, "--against", "HEAD^"), "git fetch --unshallow")
	expectIn(t, runs(t, exitCouldNotRun, "check", plain, "--against", "HEAD"), "in no git repository")
	expectIn(t, runs(t, exitCouldNotRun, "check", dir, "--against", "missing.json"), "missing.json")
	expectIn(t, runs(t, exitFindings, "check", dir, "--against", "HEAD^..."), losesPaid)
	t.Setenv("PATH", plain)
	expectIn(t, runs(t, exitCouldNotRun, "check", dir, "--against", "HEAD"), "no git command")
}

func TestTheBasesConfigurationIsDistrusted(t *testing.T) {
	outside := t.TempDir()
	writeFiles(t, outside, map[string]string{"secret.json": `{"queues": [{"name": "hunter2"}]}`})
	dir := paidOrders(t, map[string]string{"evcatalog.yaml": "definitions: [" + filepath.Join(outside, "secret.json") + "]\n"})
	writeFiles(t, dir, map[string]string{"evcatalog.yaml": "version: 1\n"})
	output := runs(t, exitClean, "check", dir, "--against", "HEAD", "--format", "markdown")
	if expectIn(t, output, "so every finding counts", "outside its repository", "unroutable-event"); strings.Contains(output, "hunter2") {
		t.Errorf("the base has read a file outside the repository:\n%s", output)
	}
}

func TestTheCommentNamesOwnersAndKeepsNamesInert(t *testing.T) {
	dir := paidOrders(t, map[string]string{"CODEOWNERS": "/shop/billing/ @acme/money\n"})
	writeFiles(t, dir, map[string]string{"shop/orders/main.go": strings.ReplaceAll(sendsPaid, "order.paid", "@all <b>#1</b> `x`")})
	output := runs(t, exitFindings, "check", dir, "--against", "HEAD", "--format", "markdown")
	expectIn(t, output, "1 finding fails", "billing no longer gets `order.paid`", "`billing` (owned by `@acme/money`)", "#### What changes")
	for i, part := range strings.Split(output, "`") {
		if i%2 == 0 && strings.ContainsAny(part, "@<") {
			t.Errorf("%q stands outside code in:\n%s", part, output)
		}
	}
}

// TestReusingTheHeadsScanChangesNothing changes each source file of the examples in turn. A settings file that changes too has all of the base scanned anew.
func TestReusingTheHeadsScanChangesNothing(t *testing.T) {
	for _, example := range []string{"shop", "mixed"} {
		dir, files := t.TempDir(), readTree(t, filepath.Join("../../examples", example))
		writeFiles(t, dir, files)
		commitAll(t, dir, "")
		differences := 0
		for name, text := range files {
			changed := strings.NewReplacer("order.", "purchase.", "Placed", "Plased").Replace(text)
			if kind := filepath.Ext(name); changed == text || kind != ".go" && kind != ".php" && kind != ".java" {
				continue
			}
			check := func(settings string) string {
				writeFiles(t, dir, map[string]string{name: changed, settings: ""})
				defer os.Remove(filepath.Join(dir, settings))
				var output strings.Builder
				run(t.Context(), []string{"check", dir, "--against", "HEAD", "--format", "markdown"}, strings.NewReader(""), &output, &output)
				return output.String()
			}
			reused, anew := check("notes.md"), check("notes.ini")
			if writeFiles(t, dir, map[string]string{name: text}); reused != anew {
				t.Errorf("%s/%s: %s", example, name, firstDifference(reused, anew))
			}
			differences += strings.Count(reused, "❌")
		}
		if differences == 0 {
			t.Errorf("no change to %s breaks anything", example)
		}
	}
}
