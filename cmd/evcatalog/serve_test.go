package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/evcatalog/evcatalog/test/browsertest"
)

// serve runs the command until the test ends, and gives the site's address.
func serve(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	output, stdout := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		defer stdout.Close()
		exit <- run(t.Context(), append([]string{"serve", "--port", "0"}, args...), strings.NewReader(stdin), stdout, io.Discard)
	}()
	t.Cleanup(func() {
		select {
		case code := <-exit:
			if code != exitClean {
				t.Errorf("exit code %d", code)
			}
		case <-time.After(time.Minute):
			t.Error("serve does not stop")
		}
	})
	line, _ := bufio.NewReader(output).ReadString('\n')
	if !strings.HasPrefix(line, "Serving http://127.0.0.1:") {
		t.Fatalf("serve prints %q", line)
	}
	return strings.Fields(line)[1]
}

func request(t *testing.T, method, url, host string) (status int, body string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	r.Host = host
	reply, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	return reply.StatusCode, string(text)
}

func await(t *testing.T, want string, read func() string) (text string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if text = read(); strings.Contains(text, want) {
			return text
		}
	}
	t.Fatalf("%q never appears in:\n%.3000s", want, text)
	return ""
}

func awaitPage(t *testing.T, url, want string) string {
	t.Helper()
	return await(t, want, func() string {
		_, body := request(t, http.MethodGet, url, "")
		return body
	})
}

func save(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

const newConstant = "package contracts\n\nconst Lost = \"order.order.lost.v1\"\n"

func TestServeShowsTheBuiltSiteToThisMachineOnly(t *testing.T) {
	dir := copyShop(t, "shop")
	before := readTree(t, dir)
	_, built := build(t, dir)
	site := serve(t, "", dir)
	delete(built, ".evcatalog")
	for name, want := range built {
		status, got := request(t, http.MethodGet, site+name, "")
		if start, addition, added := strings.Cut(got, `<script type="module" id="preview-reload"`); added {
			_, end, _ := strings.Cut(addition, "</script>\n")
			got = start + end
		} else if strings.HasSuffix(name, ".html") {
			t.Errorf("%s would not reload", name)
		}
		if status != http.StatusOK || got != want || strings.Contains(want, ".preview") {
			t.Errorf("%s has status %d, or is not as build writes it", name, status)
		}
	}
	for _, c := range []struct {
		method, path, host string
		want               int
	}{
		{"GET", "", "localhost:1234", 200}, {"HEAD", "", "[::1]:80", 200}, {"GET", "", "example.com", 403}, {"GET", "", "localhost.example.com", 403},
		{"GET", ".preview/version", "127.0.0.1.example.com", 403}, {"POST", "", "", 405}, {"GET", "../go.mod", "", 404}, {"GET", "go.mod", "", 404},
	} {
		if status, _ := request(t, c.method, site+c.path, c.host); status != c.want {
			t.Errorf("%+v has status %d", c, status)
		}
	}
	port := strings.Trim(site[strings.LastIndex(site, ":"):], ":/")
	evcatalog(t, exitCouldNotRun, "serve", dir, "--port", port)
	if !maps.Equal(before, readTree(t, dir)) {
		t.Error("serve wrote to the scanned folder")
	}
}

func TestServeFollowsChangesAndOutlivesFailures(t *testing.T) {
	dir, topology := copyShop(t, "shop"), t.TempDir()
	save(t, dir, "evcatalog.yaml", "definitions: ['https://me:secret@example.com/<b>']")
	site := serve(t, "", dir)
	if page := awaitPage(t, site, "&lt;b&gt;"); strings.Contains(page, "secret") || !strings.Contains(page, "No site yet") {
		t.Errorf("the first failure shows as:\n%s", page)
	}
	save(t, dir, "evcatalog.yaml", "definitions: "+filepath.Join(topology, "t.json"))
	awaitPage(t, site, "t.json")
	save(t, topology, "t.json", `{"queues": [{"name": "from.a.file", "vhost": "/"}]}`)
	awaitPage(t, site+"catalog.json", "from.a.file")
	save(t, dir, "contracts/lost.go", newConstant)
	awaitPage(t, site+"catalog.json", "order.order.lost.v1")
	save(t, dir, "CODEOWNERS", "* @everyone")
	awaitPage(t, site+"catalog.json", "@everyone")
	save(t, topology, "t.json", `{"queues": [`)
	if page := awaitPage(t, site, "last site that was built"); !strings.Contains(page, "shipping") {
		t.Errorf("the last good site is gone:\n%s", page)
	}
}

func TestServeShowsASyntaxErrorOnEveryPageUntilItIsMended(t *testing.T) {
	dir := copyShop(t, "shop")
	save(t, dir, "contracts/lost.go", newConstant)
	site := serve(t, "", dir)
	const page = "events/app.events/order.order.lost.v1.html"
	awaitPage(t, site+page, "order.order.lost.v1")
	save(t, dir, "contracts/lost.go", "package contracts\n\nconst = (")
	for _, address := range []string{page, "", "services.html"} {
		if shown := awaitPage(t, site+address, "Some code cannot be read"); !strings.Contains(shown, "contracts/lost.go:3") ||
			strings.Contains(shown, "No such page") {
			t.Errorf("%s shows:\n%s", address, shown)
		}
	}
	save(t, dir, "contracts/lost.go", strings.ReplaceAll(newConstant, "lost", "found"))
	if shown := awaitPage(t, site+"events.html", "order.order.found.v1"); strings.Contains(shown, "Some code cannot be read") {
		t.Error("the error has outlived its cause")
	}
}

func TestServeReadsTheBrokerAndStandardInputOnce(t *testing.T) {
	var readings atomic.Int32
	management := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := "[]"
		switch {
		case r.URL.Path == "/api/whoami":
			readings.Add(1)
			reply = `{"name": "reader", "tags": ["monitoring"]}`
		case r.URL.Path == "/api/vhosts":
			reply = `[{"name": "/"}]`
		case strings.HasPrefix(r.URL.Path, "/api/queues"):
			reply = `[{"name": "amq.gen-1", "vhost": "/", "exclusive": true}, {"name": "on.the.broker", "vhost": "/"}]`
		}
		_, _ = io.WriteString(w, reply)
	}))
	defer management.Close()
	t.Setenv("SOURCE_DATE_EPOCH", "1")
	refreshAfter(t, time.Hour)
	dir, broker := copyShop(t, "shop"), strings.Replace(management.URL, "//", "//reader:secret@", 1)+"/api/"
	site := serve(t, `{"queues": [{"name": "piped", "vhost": "/"}]}`, dir, "--broker", broker, "--definitions", "-")
	first := awaitPage(t, site+"catalog.json", "on.the.broker")
	if !strings.Contains(first, `"managementUrl": "`+management.URL+`"`) || strings.Contains(first, "secret") || !strings.Contains(first, "piped") {
		t.Errorf("got %s", first)
	}
	save(t, dir, "evcatalog.yaml", "environment: again")
	second := awaitPage(t, site+"catalog.json", `"again"`)
	if strings.Replace(second, "  \"environment\": \"again\",\n", "", 1) != first || readings.Load() != 1 {
		t.Errorf("after %d readings of the broker:\n%s", readings.Load(), second)
	}
}

func refreshAfter(t *testing.T, pause time.Duration) {
	usual := refreshEvery
	refreshEvery = pause
	t.Cleanup(func() { refreshEvery = usual })
}

func TestServeRefreshesNumbersWithoutScanning(t *testing.T) {
	var numbers atomic.Value
	numbers.Store("")
	management := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		replies := map[string]string{
			"/api/whoami": `{"name": "reader", "tags": ["monitoring"]}`, "/api/vhosts": `[{"name": "/"}]`,
			"/api/queues//": fmt.Sprintf(`{"page_count": 1, "items": [{"name": "jobs"%s}]}`, numbers.Load()),
		}
		_, _ = io.WriteString(w, cmp.Or(replies[r.URL.Path], "[]"))
	}))
	defer management.Close()
	refreshAfter(t, 50*time.Millisecond)
	dir := copyShop(t, "shop")
	site := serve(t, "", dir, "--broker", management.URL)
	awaitPage(t, site+"index.html", "The broker gave no numbers")
	if stored := awaitPage(t, site+"catalog.json", `"jobs"`); strings.Contains(stored, `"live": {`) {
		t.Errorf("a number that was not given is there:\n%s", stored)
	}
	numbers.Store(`, "messages_ready": 41, "consumers": 0`)
	evcatalog(t, exitFindings, "check", dir, "--broker", management.URL, "--config", quietRules(t), "--fail-on-alert")
	if output := evcatalog(t, exitClean, "check", dir, "--broker", management.URL, "--config", quietRules(t)); !strings.Contains(output, "now: jobs holds 41") {
		t.Errorf("got %s", output)
	}
	t.Setenv("PATH", "") // a scan needs the go command
	numbers.Store(`, "messages_ready": 42, "consumers": 0`)
	if page := awaitPage(t, site+"index.html", "jobs holds 42 messages with no consumer"); strings.Contains(page, `id="preview-failure"`) {
		t.Error("the refresh has failed")
	}
}

// quietRules gives a configuration under which the example passes.
func quietRules(t *testing.T) string {
	dir := t.TempDir()
	save(t, dir, "quiet.yaml", "rules: {unhandled-event: warning}")
	return filepath.Join(dir, "quiet.yaml")
}

func TestBrowserReloadsWhatServeRebuilds(t *testing.T) {
	tab, dir := browsertest.Start(t), copyShop(t, "shop")
	save(t, dir, "evcatalog.yaml", "first: 1")
	if err := chromedp.Do(tab, chromedp.Navigate(serve(t, "", dir)+"findings.html")); err != nil {
		t.Fatal(err)
	}
	shows := func(want, expression string) {
		t.Helper()
		await(t, want, func() string {
			ctx, cancel := context.WithTimeout(tab, 5*time.Second)
			defer cancel()
			text, _ := chromedp.Run(ctx, chromedp.Evaluate[string](expression)) // it fails in the midst of a reload
			return text
		})
	}
	const text, banner = `document.body.innerText`, `document.getElementById("preview-failure")`
	shows(`unknown key "first"`, text)
	save(t, dir, "evcatalog.yaml", "")
	shows("order.order.refunded.v1", text)
	save(t, dir, "contracts/lost.go", newConstant)
	shows("order.order.lost.v1", text)
	save(t, dir, "evcatalog.yaml", "<img src=x>: 1")
	shows(`unknown key "<img src=x>"`, text)
	shows("order.order.lost.v1", text)
	shows("fixed", `getComputedStyle(`+banner+`).position`)
	save(t, dir, "evcatalog.yaml", "")
	shows("null", `String(`+banner+`)`)
}
