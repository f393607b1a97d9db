package main

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func build(t *testing.T, args ...string) (dir string, files map[string]string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "site")
	evcatalog(t, exitClean, append([]string{"build", "-o", dir}, args...)...)
	return dir, readTree(t, dir)
}

type parsedPage struct {
	links, ids, elements []string
	text                 string
}

func parse(t *testing.T, source string) (d parsedPage) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		switch n.Type {
		case html.TextNode:
			d.text += n.Data + " "
		case html.ElementNode:
			if n.Data != "script" || n.FirstChild != nil { // the site's own have no content
				d.elements = append(d.elements, n.Data)
			}
		}
		for _, a := range n.Attr {
			switch a.Key {
			case "href", "src":
				d.links = append(d.links, a.Val)
			case "id":
				d.ids = append(d.ids, a.Val)
			}
		}
	}
	d.text = strings.Join(strings.Fields(d.text), " ")
	return d
}

// crawl follows every link from the overview, and expects that to reach every file.
func crawl(t *testing.T, files map[string]string) {
	t.Helper()
	reached, queue := map[string]bool{"index.html": true, ".evcatalog": true, "search-index.js": true}, []string{"index.html"}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, link := range parse(t, files[queue[0]]).links {
			u, err := url.Parse(link)
			if err == nil && u.Scheme == "https" {
				continue
			}
			if err != nil || u.Scheme != "" || path.IsAbs(u.Path) {
				t.Fatalf("%s links to %q, which is not relative", queue[0], link)
			}
			target := path.Join(path.Dir(queue[0]), cmp.Or(u.Path, path.Base(queue[0])))
			if content, exists := files[target]; !exists || u.Fragment != "" && !slices.Contains(parse(t, content).ids, u.Fragment) {
				t.Errorf("%s has a broken link to %s", queue[0], link)
			} else if ext := path.Ext(target); !reached[target] && (ext == ".html" || ext == ".svg") {
				queue = append(queue, target)
			}
			reached[target] = true
		}
	}
	for name := range files {
		if !reached[name] && !isForward(files[name]) {
			t.Errorf("nothing links to %s", name)
		}
	}
}

func TestSiteIsWholeAndRepeatable(t *testing.T) {
	_, first := build(t, copyShop(t, "shop"))
	crawl(t, first)
	if _, second := build(t, copyShop(t, "another-name")); !maps.Equal(first, second) {
		t.Error("two builds from the same files differ")
	}
}

func TestSiteWithDocumentsAndDomainsIsWhole(t *testing.T) {
	archive, err := os.ReadFile("../../test/site/testdata/system.txtar")
	if err != nil {
		t.Fatal(err)
	}
	_, files := build(t, extract(t, string(archive)))
	crawl(t, files)
}

func TestPagesAnswerWhoSendsAndWhoHandles(t *testing.T) {
	_, files := build(t, shop)
	for page, phrases := range map[string][]string{
		"events/app.events/order.order.refunded.v1.html": {
			"order order/main.go:24", "shipping unhandled shipping/main.go:20 shipping.events order.order.*.v1 shipping/main.go:16",
			"billing handled billing/main.go:16", "total_cents integer int TotalCents includes tax",
			"shipping.events Once rejected, it goes to app.dead-letters and on to app.parking",
		},
		"queues/shipping.events.html": {"order.order.*.v1 app.events shipping.events order.order.cancelled.v1 order.order.placed.v1 order.order.refunded.v1"},
		"findings.html":               {`shipping receives "order.order.refunded.v1" but has no handler`},
	} {
		for _, phrase := range phrases {
			if text := parse(t, files[page]).text; !strings.Contains(text, phrase) {
				t.Errorf("%s lacks %q:\n%s", page, phrase, text)
			}
		}
	}
	if !strings.Contains(files["events/app.events/order.order.cancelled.v1.html"], "<strong>before</strong>") {
		t.Error("the doc comment's Markdown is not rendered")
	}
	if links := parse(t, files["index.svg"]).links; !slices.Contains(links, "queues/stock.events.html") {
		t.Errorf("the graph's nodes link to %v", links)
	}
}

var hostileNames = []string{
	"../../escape", "/etc/passwd", `<script>document.title="run"</script>`, `<img src=x onerror="document.title='run'">`, `"]; x -> y; //`, `back\`,
	`\N\G`, "&lt;", "Orders", "orders", "ORDERS", "nul", ".", "..", "a b%20?#", "line\nbreak\x1b[31m\x00", "\n::error::x", "заказ", strings.Repeat("long", 63),
}

func hostileSystem(t *testing.T) (args []string) {
	t.Helper()
	var bindings []map[string]string
	for _, name := range hostileNames {
		bindings = append(bindings, map[string]string{"source": name, "destination": name, "destination_type": "queue", "routing_key": name})
	}
	definitions, _ := json.Marshal(map[string]any{"bindings": bindings})
	dir := extract(t, "-- definitions.json --\n"+string(definitions)+`
-- go.mod --
module m
-- contracts/keys.go --
package contracts

// Holds a List<Order>. <script>document.title="run"</script> [x](javascript:alert(1))
// <javascript:alert(1)> ![y](https://example.com/pixel.png) [z](../README.md)
const Key = "orders"
`)
	return []string{dir, "--definitions", filepath.Join(dir, "definitions.json")}
}

// isForward holds for a page that only keeps an earlier address working.
func isForward(html string) bool { return strings.Contains(html, `http-equiv="refresh"`) }

func TestAnyNameStaysText(t *testing.T) {
	args := hostileSystem(t)
	dir, files := build(t, args...)
	crawl(t, files)
	if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 1 {
		t.Errorf("files were written beside the site: %v", beside)
	}
	queuePages, graphs := map[string]bool{}, ""
	for name, content := range files {
		if strings.HasPrefix(name, "queues/") && path.Ext(name) == ".html" {
			queuePages[strings.ToLower(name)], graphs = true, graphs+files[strings.TrimSuffix(name, "html")+"svg"]
		}
		if elements := parse(t, content).elements; path.Ext(name) == ".html" && (slices.Contains(elements, "script") || slices.Contains(elements, "img")) {
			t.Errorf("%s has markup from a name or a comment", name)
		}
		for decoder := xml.NewDecoder(strings.NewReader(content)); path.Ext(name) == ".svg"; {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
	}
	if len(queuePages) != len(hostileNames) {
		t.Errorf("%d queues have %d pages on a file system that ignores case", len(hostileNames), len(queuePages))
	}
	for _, name := range []string{`"]; x -> y; //`, `back\`, `\N\G`, "&lt;", "заказ"} {
		if !strings.Contains(parse(t, graphs).text, name) {
			t.Errorf("the graph does not show %s as it is", name)
		}
	}
	if !strings.Contains(parse(t, files["events/orders/orders.html"]).text, "List<Order>") {
		t.Error("the comment lost its angle brackets")
	}
	if output := evcatalog(t, exitCouldNotRun, append([]string{"check"}, args...)...); strings.ContainsAny(output, "\x1b\x00") ||
		strings.Contains(output, "\n::") {
		t.Errorf("a name reached the terminal raw:\n%q", output)
	}
}
