package site_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/evcatalog/evcatalog/test/browsertest"
)

const desktop, phone = 1280, 360

func TestUsingTheSite(t *testing.T) {
	s := parcels(t)
	for name, open := range map[string]func(*testing.T) *tab{
		"from disk":        func(t *testing.T) *tab { return newTab(t, s.onDisk(), desktop) },
		"under a sub-path": func(t *testing.T) *tab { return newTab(t, s.underSubPath(t), desktop) },
		"on a phone":       func(t *testing.T) *tab { return newTab(t, s.underSubPath(t), phone) },
	} {
		t.Run(name, func(t *testing.T) {
			b := open(t)
			search(b)
			filterMatrix(b)
			tryKeys(b)
			useGraph(b)
		})
	}
}

func search(b *tab) {
	const box, first = `input[type=search]`, `#results a:first-child`
	if b.open("services/mail.html"); b.requested("search-index.js") {
		b.Error("the index was loaded before it was needed")
	}
	b.press("/")
	browsertest.Await(b.ctx, b.T, "search", "document.activeElement.type")
	b.fill(box, "parcel.sent.v2"+kb.Enter)
	b.shows("h1", "parcel.sent.v2")
	for query, want := range map[string]string{
		"van.ab-12.moved": "van.{van}.moved event · on parcels · fits van.ab-12.moved",
		`12:01 ERROR tracking failed routing_key="parcel.lost" attempt=3`: "parcel.lost event · on parcels",
		"ParcelSentV1": "parcel.sent.v1 event · on parcels · constant ParcelSentV1",
		"postcode":     "parcel.lost event · on parcels · payload has postcode",
		"courier":      "parcel.lost event · on parcels · ParcelLost says that a courier cannot find it.",
		"Lost parcels": "Lost parcels doc",
		"MAPS":         "maps queue",
	} {
		b.fill(box, query)
		b.shows(first, want)
	}
	b.fill(box, "parcel.sent")
	b.shows("#results strong", "parcel.sent.v1|parcel.sent.v2|parcel.sent")
	b.press(kb.Escape)
	b.shows("#results strong", "")
	b.press(kb.ArrowDown + kb.ArrowUp + kb.Enter)
	b.shows("h1", "parcel.sent.v1")
	b.fill(box, "parcel.never.seen")
	b.shows("#results strong", "parcel.never.seen")
	b.click(first)
	b.shows("#answer td:first-child", "tracking")
}

func TestSearchAnswersWhatCameBeforeItsScript(t *testing.T) {
	s := parcels(t)
	for name, keys := range map[string]string{"typed": "maps", "submitted": "maps" + kb.Enter} {
		t.Run(name, func(t *testing.T) {
			held, files := make(chan struct{}), http.FileServerFS(os.DirFS(s.dir))
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasSuffix(r.URL.Path, "/search.js") {
					<-held
				}
				files.ServeHTTP(w, r)
			}))
			t.Cleanup(server.Close)
			release := sync.OnceFunc(func() { close(held) })
			defer release()
			b := newTab(t, server.URL+"/", desktop)
			b.eval(`location.href = "` + b.base + `services/mail.html"`)
			browsertest.Await(b.ctx, t, "object", "typeof evcatalog")
			b.fill("input[type=search]", keys)
			if name == "submitted" {
				browsertest.Await(b.ctx, t, "?q=maps", "location.search")
			}
			release()
			b.shows("#results a:first-child", "maps queue")
		})
	}
}

func filterMatrix(b *tab) {
	b.open("matrix.html")
	b.choose("[name=verdict]", "unhandled")
	b.shows("th", "Event|depot|tracking|parcel.lost")
	b.shows("td", "P|✕")
	b.choose("[name=verdict]", "Any verdict")
	b.fill("[name=filter]", "mail sent")
	b.shows("th", "Event|depot|mail|tracking|parcel.sent.v1")
	b.shows("td", "P|≈|–")
	b.click("tbody tr:not([hidden]) a")
	b.shows("h1", "parcel.sent.v1")
	b.open("queues.html")
	b.fill("[name=filter]", "nothing")
	b.shows("output, td", "Nothing matches.")
}

func tryKeys(b *tab) {
	const field = "[name=key]"
	b.open("try.html?key=parcel.lost")
	b.shows("#answer td", "tracking|parcel.# on parcels|tracking unhandled")
	b.fill(field, "van.7.moved")
	b.shows("#answer td", "maps|van.# on parcels van.*.moved on fleet|none in sight")
	b.fill(field, "*.sent.#")
	b.shows("#answer td:first-child", "parcel.sent.v1|parcel.sent.v2|van.{van}.moved maybe")
	b.fill(field, "<b>nothing")
	b.shows("#answer td:first-child", "strays parking") // by the alternate exchange
	b.choose("[name=exchange]", "parcels")
	b.shows("#answer td:first-child", "strays parking")
	b.do(chromedp.Reload())
	b.shows("#answer td:first-child", "strays parking")
}

func useGraph(b *tab) {
	const width = `String(Math.round(document.querySelector(".canvas svg").getBoundingClientRect().width))`
	b.open("events/parcels/parcel.lost.html")
	opened := b.eval(width)
	browsertest.Await(b.ctx, b.T, "true", `String(document.querySelector(".node text").getBoundingClientRect().height >= 11)`)
	for range 6 {
		b.click(`[title="Zoom in"]`)
	}
	browsertest.Await(b.ctx, b.T, "true", `String(`+width+` > 3 * `+opened+`)`)
	b.eval(`document.querySelector(".canvas").scrollIntoView({block: "center"}); window.before = document.querySelector(".canvas").scrollLeft; ""`)
	x := float64(must(chromedp.Run(b.ctx, chromedp.Evaluate[int]("innerWidth"))) / 2)
	b.do(chromedp.DragAndDropXY(x+60, 380, x-60, 380, 4))
	browsertest.Await(b.ctx, b.T, "true", `String(document.querySelector(".canvas").scrollLeft > before + 50)`)
	b.click(`[title="Reset zoom"]`)
	browsertest.Await(b.ctx, b.T, opened, width)
	b.click(".node.queue text")
	b.shows(".kind, h1", "Queue|tracking")
}

// eachKindOfPage opens them in a usual system, in one of extremes and in an empty one.
const recordedParcels = `-- traffic.log --
{"timestamp":"2027-01-15T08:00:00Z","type":"published","vhost":"/","exchange":"parcels","routing_keys":["parcel.sent.v1"],"routed_queues":["tracking"]}
{"timestamp":"2027-01-15T08:10:00Z","type":"published","vhost":"/","exchange":"parcels","routing_keys":["van.1234.parked"],"routed_queues":[]}
`

func eachKindOfPage(t *testing.T, width int64, visit func(b *tab, page string)) {
	usual, extreme := parcels(t), extremes(t)
	for _, c := range []struct {
		site
		pages []string
	}{
		{usual, []string{
			"index.html", "findings.html", "events.html", "services.html",
			"queues.html", "exchanges.html", "docs.html", "matrix.html", "try.html?key=parcel.sent.v1",
			"events/parcels/parcel.sent.v1.html", "services/tracking.html", "queues/tracking.html", "exchanges/parcels.html", "docs/runbooks/lost-parcels.html",
		}},
		{
			extreme, []string{
				"index.html", "domains/team.html", "events/events/popular.html", extreme.pageOf(t, "events/events/kkk"), extreme.pageOf(t, "queues/img"),
			},
		},
		{buildArchive(t, parcelsArchive()+recordedParcels), []string{"traffic.html", "events/parcels/parcel.sent.v1.html"}},
		{buildArchive(t, "-- go.mod --\nmodule m\n"), []string{"index.html", "try.html"}},
	} {
		b := newTab(t, c.onDisk(), width)
		for _, page := range c.pages {
			visit(b, page)
		}
	}
}

func TestEveryPageFitsAPhoneWithScriptsOff(t *testing.T) {
	eachKindOfPage(t, phone, func(b *tab, page string) {
		must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
		b.open(page)
		const state = `[document.documentElement.scrollWidth - innerWidth, document.querySelector("main").innerText.length > 80, typeof evcatalog].join()`
		if got := b.eval(state); got != "0,true,undefined" {
			b.Errorf("%s: its overflow, whether it has text and its script are %s", page, got)
		}
	})
}

func TestNoSeriousAccessibilityViolation(t *testing.T) {
	axe, err := os.ReadFile("../npm/node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("there is no axe-core: run npm ci --ignore-scripts in test/npm")
	}
	check(t, err)
	// Without preload, axe does not fetch the style sheet, which a page on disk may not do.
	const violations = `axe.run({preload: false, resultTypes: ["violations"]}).then(r => r.violations.filter(v => ["serious", "critical"].includes(v.impact))
		.map(v => v.id + ": " + v.nodes[0].html.slice(0, 200) + " " + v.nodes[0].failureSummary).join("\n"))`
	for scheme, width := range map[string]int64{"light": desktop, "dark": phone} {
		t.Run(scheme, func(t *testing.T) {
			eachKindOfPage(t, width, func(b *tab, page string) {
				b.useScheme(scheme)
				b.open(page)
				b.eval(string(axe) + `; for (const d of document.querySelectorAll("details")) d.open = true; ""`)
				if page == "services.html" {
					b.fill("input[type=search]", "maps")
					b.shows("#results strong", "maps")
				}
				if found := b.eval(violations); found != "" {
					b.Errorf("%s:\n%s", page, found)
				}
			})
		})
	}
}
