package site_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestPagesHoldWhatAnIncidentNeeds(t *testing.T) {
	s := parcels(t)
	s.says(t, "index.html", `tracking receives "parcel.lost" but has no handler`, "3 of 5 deliveries", "1 unresolved name")
	s.says(t, "events/parcels/parcel.sent.v2.html",
		"<strong>warehouse</strong>", "depot depot/main.go:23 persistent", "tracking handled tracking/main.go:20 tracking parcel.#",
		"Once rejected or past its delivery limit of 5, it goes to again and on to tracking.retry", "From tracking.retry, after 5000 ms, it goes to tracking",
		"to.postcode string", "Has the same fields as “to”.", "Has the same fields as the message itself.", `"format": "date-time"`, `"barcode": "`,
		"parcel.sent.v1 deprecated", "mail catch-all")
	s.says(t, "events/parcels/parcel.sent.v1.html", "Deprecated: use ParcelSentV2", "mail It is acknowledged on receipt")
	s.says(t, "events/parcels/parcel.lost.html", "The customer gets a voucher", `href="../../docs/runbooks/lost-parcels.html"`)
	s.says(t, "services/tracking.html", "@acme/logistics", "Shows customers where", `lost-parcels.html#doc-replay"`, "depot 3 events 1 unhandled")
	s.says(t, "queues/tracking.html", "delivery-limit 5 policy careful", "parcel.# parcels tracking parcel.lost parcel.sent.v1 parcel.sent.v2")
	s.says(t, "exchanges/parcels.html", "alternate-exchange strays argument", "van.# parcels fleet van.{van}.moved")
	s.says(t, "queues/maps.html", "to-hq shovel maps hq.example.com")
	s.says(t, "findings.html", "What to do:", "the key of a publish EXTRA_KEY depot/main.go:28",
		`links to the service "gone"`, "the broker is on the same host")
	s.says(t, "docs/runbooks/lost-parcels.html", `href="../../events/parcels/parcel.lost.html"`,
		"<td>The queue grows</td>", `<span class="k">func</span>`, "first. Gone is no more")
	for name, content := range s.files {
		if !strings.HasSuffix(name, ".html") {
			continue
		}
		s.says(t, name, "Environment: staging", `<input type="search"`)
		if active := regexp.MustCompile(`<script>|<img|(?i)href="javascript`).FindString(content); active != "" {
			t.Errorf("%s has %s", name, active)
		}
	}
}

func TestEveryPositionLinksToItsCommit(t *testing.T) {
	source := t.TempDir()
	check(t, os.CopyFS(source,
		must(txtar.FS(txtar.Parse([]byte(strings.Replace(parcelsArchive(), "environment: staging", "management-url: https://rabbit.example.com", 1)))))))
	var commit string
	for _, command := range []string{
		"init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a",
		"remote add origin https://me:s3cret@github.com/acme/parcels.git", "rev-parse HEAD",
	} {
		commit = strings.TrimSpace(string(must(exec.CommandContext(t.Context(),
			"git", append([]string{"-C", source}, strings.Fields(command)...)...).Output())))
	}
	s := build(t, source)
	s.says(t, "events/parcels/parcel.sent.v2.html", "https://github.com/acme/parcels/blob/"+commit+"/tracking/main.go#L20", "acme/parcels at "+commit[:10])
	s.says(t, "queues/tracking.html", "https://rabbit.example.com/#/queues/%2F/tracking")
	for name, content := range s.files {
		if bare := regexp.MustCompile(`<span class="at">[^<]+:\d+|s3cret`).FindString(content); bare != "" {
			t.Errorf("%s has %s", name, bare)
		}
	}
}

func TestSiteStaysSmall(t *testing.T) {
	small, large := generated(t, 200), generated(t, 400)
	total, script := 0, 0
	for name, content := range small.files {
		if total += len(content); strings.HasPrefix(name, "assets/") && strings.HasSuffix(name, ".js") {
			script += len(content)
		}
		if strings.HasSuffix(name, ".html") && large.files[name] == "" {
			t.Errorf("%s has moved in a larger system", name)
		}
	}
	if total > 13e6 || script > 60e3 || script == 0 {
		t.Errorf("the site has %d bytes, of which %d are script", total, script)
	}
	for _, page := range []string{"events/app.events/billing1.account.created.v1.html", "services/billing1.html", "queues/billing1.events.html", "try.html"} {
		if a, b := len(small.files[page]), len(large.files[page]); a == 0 || b > a*11/10 {
			t.Errorf("%s grows from %d to %d bytes", page, a, b)
		}
	}
	large.says(t, "index.html", "Which domain sends events to which", `href="domains/order.html"`)
	large.says(t, "domains/order.html", `href="../services/order4.html"`)
	if tables := strings.Count(large.files["matrix.html"], "<table>"); tables < 2 || strings.Count(large.files["matrix.html"], `scope="row"`) != 400 {
		t.Errorf("the matrix has %d tables, and not a row for each event", tables)
	}
}

func TestGraphsStayReadableAndSayWhatTheyLeaveOut(t *testing.T) {
	s := extremes(t)
	s.says(t, "events/events/popular.html", "Left out to keep it readable: 192 queues", "team19.queue-hr")
	s.says(t, "events/events/popular.svg", "Left out: 192 queues")
	for name, content := range s.files {
		if size := regexp.MustCompile(`^<svg[^>]* width="(\d+)" height="(\d+)"`).FindStringSubmatch(content); size != nil &&
			(must(strconv.Atoi(size[1])) > 1800 || must(strconv.Atoi(size[2])) > 1000) {
			t.Errorf("%s is %s by %s pixels", name, size[1], size[2])
		}
	}
}

func TestFailurePathOfAFramework(t *testing.T) {
	s := build(t, "../../examples/mixed")
	if len(s.graph.Catalog.Services) < 4 {
		t.Skip("this build does not read PHP")
	}
	const recovery = `billing retries it 3 times, then sends it to the failure transport "failed"`
	s.says(t, "events/app.events/order.refunded.html", "billing.events "+recovery+". loyalty")
	if a := must(s.graph.Explain("app.events", "order.refunded", nil)).Arrivals[0]; !a.Kept || !slices.Equal(a.Recovery, []string{recovery}) {
		t.Errorf("route says %+v", a)
	}
}

func TestEmptyCatalogue(t *testing.T) {
	s := buildArchive(t, "-- go.mod --\nmodule m\n")
	s.says(t, "index.html", "no delivery could be verified", "No known event reaches a known queue")
	s.says(t, "matrix.html", "No event is known")
}
