//go:build unix

package topology_test

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

const wantDeliveries = `
events order.paid: invoices unknown
events order.paid: mail.events unhandled
events order.placed: mail.events handled
events order.placed: stock.events unknown
events user.created: mail.events handled
events user.deleted: mail.events handled
reports : printer unknown
with the headers: [printer]
unbound: [parking]`

// Bindings alone do not show that unrouted is an alternate exchange. That dlx takes dead letters shows in its name.
var wantFromBindingsAlone = strings.NewReplacer("with the", "unrouted : parking unknown\nwith the", "[parking]", "[]").Replace(wantDeliveries)

// deliveries joins a source with the mail service's code, and routes two messages that no event stands for.
func deliveries(t *testing.T, stdin string, source ...string) string {
	t.Helper()
	var text strings.Builder
	c := decode[catalog.Catalog](t, run(t, stdin, append([]string{"export", "mail"}, source...)...))
	for _, e := range c.Events {
		for _, d := range e.Deliveries {
			fmt.Fprintf(&text, "%s %s: %s %s\n", e.Exchange, e.Key, d.Queue, d.Verdict)
		}
	}
	if len(c.Problems) > 0 {
		t.Errorf("problems: %+v", c.Problems)
	}
	route := func(args ...string) []string {
		return decode[catalog.Route](t, run(t, stdin, slices.Concat([]string{"route", "k", "--format", "json"}, args, source)...)).Queues
	}
	fmt.Fprintln(&text, "with the headers:", route("--exchange", "reports", "--header", "format=pdf", "--header", "version=2"))
	fmt.Fprintln(&text, "unbound:", route("--exchange", "events"))
	return text.String()
}

func TestEveryKindOfFileGivesTheSameDeliveries(t *testing.T) {
	saved := run(t, "", "export", "--format", "definitions", "--definitions", "definitions.json").stdout
	for _, path := range []string{"definitions.json", "terraform", "operator"} {
		t.Run(path, func(t *testing.T) {
			expectText(t, deliveries(t, "", "--definitions", path), wantDeliveries)
			expectText(t, run(t, "", "export", "--format", "definitions", "--definitions", path).stdout, saved)
		})
	}
	t.Run("all at once", func(t *testing.T) { expectText(t, deliveries(t, "", "--definitions", "."), wantDeliveries) })
}

// liveTopology puts definitions.json on the node, with a federation upstream that has a password.
func liveTopology(t *testing.T) (*rabbittest.Node, string) {
	node := rabbittest.Shared(t)
	vhost := node.Vhost(t)
	definitions, err := os.ReadFile("testdata/definitions.json")
	if err != nil {
		t.Fatal(err)
	}
	node.Import(t, vhost, definitions)
	node.Import(t, vhost, fmt.Appendf(nil, `{"parameters": [{"component": "federation-upstream", "name": "up", "value": {"uri": %q}}]}`,
		strings.Replace(node.AMQP("far"), ":guest", ":s3cret", 1)))
	return node, vhost
}

func TestABrokerAndItsListingsGiveTheSameDeliveries(t *testing.T) {
	node, vhost := liveTopology(t)
	live := []string{"--broker", node.AdminURL(), "--vhost", vhost}
	expectText(t, deliveries(t, "", live...), wantDeliveries)
	saved := run(t, "", append([]string{"export", "--format", "definitions"}, live...)...).stdout
	expectText(t, deliveries(t, saved, "--definitions", "-"), wantDeliveries)

	exchanges := t.TempDir() + "/exchanges.txt"
	if err := os.WriteFile(exchanges, node.Ctl(t, "list_exchanges", "-p", vhost, "name", "type", "arguments"), 0o600); err != nil {
		t.Fatal(err)
	}
	queues := strings.Replace(exchanges, "exchanges.txt", "queues.txt", 1)
	if err := os.WriteFile(queues, node.Ctl(t, "list_queues", "-p", vhost, "name", "type", "arguments"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, formatter := range []string{"table", "csv", "json"} {
		bindings := string(node.Ctl(t, "list_bindings", "-p", vhost, "--formatter", formatter))
		t.Run(formatter, func(t *testing.T) {
			expectText(t, deliveries(t, bindings, "--vhost", vhost, "--definitions", "-", "--definitions", exchanges, "--definitions", queues), wantDeliveries)
			expectText(t, deliveries(t, bindings, "--definitions", "-"), wantFromBindingsAlone)
		})
	}
}

func TestBindingsAreLivePendingOrStale(t *testing.T) {
	node, vhost := liveTopology(t)
	var text strings.Builder
	for _, b := range decode[catalog.Catalog](t, run(t, "", "export", "mail", "--broker", node.AdminURL())).Bindings {
		if b.Vhost == vhost && strings.HasSuffix(b.Destination, ".events") {
			fmt.Fprintln(&text, b.Destination, b.Key, b.State)
		}
	}
	expectText(t, text.String(), "mail.events order.* live\nmail.events user.created stale\nmail.events user.deleted pending\nstock.events order.placed live")
}

func TestNoPasswordOrHashReachesAnyOutput(t *testing.T) {
	node, _ := liveTopology(t)
	guest, err := node.Admin.GetUser("guest")
	if err != nil {
		t.Fatal(err)
	}
	exported := string(node.Ctl(t, "export_definitions", "-", "--silent"))
	if !strings.Contains(exported, guest.PasswordHash) || !strings.Contains(exported, "s3cret") {
		t.Fatalf("the broker's own export lacks the secrets: %s", exported)
	}
	site := t.TempDir() + "/site"
	var all strings.Builder
	for _, command := range []string{
		"check mail -v", "export mail", "export mail --format dot",
		"export --format definitions", "route order.paid --exchange events", "build mail -o " + site,
	} {
		r := run(t, exported, append(strings.Fields(command), "--broker", node.AdminURL(), "--definitions", "-")...)
		if all.WriteString(r.stdout + r.stderr); r.code > 1 {
			t.Errorf("%s: %s", command, r.stderr)
		}
	}
	_ = fs.WalkDir(os.DirFS(site), ".", func(path string, _ fs.DirEntry, _ error) error {
		text, _ := os.ReadFile(site + "/" + path)
		all.Write(text)
		return nil
	})
	for _, secret := range []string{guest.PasswordHash, "s3cret", "guest"} {
		if strings.Contains(all.String(), secret) {
			t.Errorf("an output holds %q", secret)
		}
	}
}

func TestSavedDefinitionsTakeInCodeOnlyIfAsked(t *testing.T) {
	for dirs, want := range map[string]bool{"": false, "mail": true} {
		saved := run(t, "", strings.Fields("export --format definitions --definitions definitions.json "+dirs)...).stdout
		if strings.Contains(saved, "user.deleted") != want || !strings.Contains(saved, "user.created") {
			t.Errorf("with DIR %q: %s", dirs, saved)
		}
	}
}

func TestSourcesThatDisagreeAreBothNamed(t *testing.T) {
	got := run(t, `{"exchanges": [{"name": "events", "type": "direct"}]}`, "check", ".", "--definitions", "terraform", "--definitions", "-").stdout
	for _, want := range []string{
		"the sources disagree on the type of exchange events", "stdin:1: this has direct", "terraform/main.tf:9: this has topic, which is used",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}
