//go:build cgo

package running_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
)

func withTraffic(t *testing.T, paths ...string) *pipeline.Result {
	t.Helper()
	return run(t, pipeline.Input{Dirs: []string{"testdata/mailer"}, Config: config.Config{Traffic: paths}})
}

// gaps gives each with its severity.
func gaps(c *catalog.Catalog) (all []string) {
	for _, f := range c.Findings {
		if f.Rule == "unhandled-event" {
			all = append(all, fmt.Sprint(f.Severity, " ", f.Service, " ", f.Key))
		}
	}
	return all
}

func TestTracesOfANodeServiceShowItsGaps(t *testing.T) {
	t.Parallel()
	modules := must(filepath.Abs("../npm/node_modules"))
	if _, err := os.Stat(filepath.Join(modules, "@opentelemetry")); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the instrumentation is not installed; .ci/run shows how to get it")
	}
	node, vhost, _ := connect(t)
	traces := filepath.Join(t.TempDir(), "traces.jsonl")
	crm := exec.CommandContext(t.Context(), "node", "--require", "./telemetry.js", "main.js")
	crm.Dir, crm.Stderr = "testdata/crm", t.Output()
	crm.Env = append(os.Environ(), "NODE_PATH="+modules, "AMQP_URL="+node.AMQP(vhost), "TRACES="+traces)
	check(t, crm.Run())

	if found := gaps(withTraffic(t).Catalog); found != nil {
		t.Errorf("the code alone has the gaps %q", found)
	}
	result := withTraffic(t, traces)
	want := []string{"error mailer order.merged", "warning crm customer.erased"}
	if got := gaps(result.Catalog); !slices.Equal(got, want) {
		t.Errorf("the gaps are %q, not %q", got, want)
	}
	if e := event(t, result.Catalog, "order.merged"); !e.Observed || e.Traffic.Count != 2 || !slices.Equal(e.PublisherNames(), []string{"crm"}) {
		t.Errorf("got %+v", e)
	}
	if d := event(t, result.Catalog, "customer.{id}.seen").Deliveries[0]; d.Service != "crm" || d.Queue != "crm" ||
		d.Traffic.Count != 3 || d.Traffic.Errors != 0 {
		t.Errorf("got %+v, seen %+v", d, d.Traffic)
	}
	files := render(t, result)
	files.says(t, "traffic.html", "Only traffic shows crm observed", "order.merged shop 2 messages", "Declared and not seen That does not")
	files.says(t, "events/shop/customer.erased.html", "2 messages 2 failed")
	files.lacks(t, "s3cret", "48151623", "guest")
}

func TestTheTracingPluginShowsAGap(t *testing.T) {
	t.Parallel()
	node, vhost, ch := connect(t)
	start, log := time.Now().Truncate(time.Second), node.Trace(t, vhost)
	deliveries := must(ch.Consume("mail", "", true, false, false, false, nil))
	m := amqp.Publishing{Body: []byte("s3cret"), Headers: amqp.Table{"token": "s3cret"}, MessageId: "s3cret", UserId: "guest"}
	publish(t, ch, "order.merged", 2, m)
	publish(t, ch, "order.paid", 1, m)
	publish(t, ch, "invoice.48151623.sent", 1, m)
	for range 3 {
		<-deliveries
	}
	await(t, func() string {
		if text, _ := os.ReadFile(log); strings.Count(string(text), "routing_keys") < 7 {
			return "the log has only " + string(text)
		}
		return ""
	})

	result := withTraffic(t, log)
	c := result.Catalog
	if got := gaps(c); !slices.Equal(got, []string{"error mailer order.merged"}) {
		t.Errorf("the gaps are %q", got)
	}
	if c.Traffic.From.Before(start) || c.Traffic.To.After(time.Now()) {
		t.Errorf("the period is %+v, and the test began at %v", c.Traffic, start)
	}
	var reached []string
	for _, d := range event(t, c, "order.paid").Deliveries {
		reached = append(reached, fmt.Sprint(d.Queue, " ", d.Verdict, " ", d.Traffic.Count))
	}
	if !slices.Equal(reached, []string{"billing unknown 1", "mail handled 1"}) {
		t.Errorf("order.paid reached %q", reached)
	}
	if !slices.ContainsFunc(c.Findings, func(f catalog.Finding) bool { return f.Rule == "unroutable-event" && f.Key == "invoice.{id}.sent" }) {
		t.Errorf("the unroutable message is not reported: %+v", c.Findings)
	}
	render(t, result).lacks(t, "s3cret", "czNjcmV0", "48151623", "guest")
}
