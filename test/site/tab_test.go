package site_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/evcatalog/evcatalog/test/browsertest"
)

// tab fails its test on any console message, and on any request that leaves the site.
type tab struct {
	*testing.T
	ctx  context.Context //nolint:containedctx // in chromedp a context is the tab
	base string

	mu       sync.Mutex
	requests []string
	messages []string
}

func (s site) onDisk() string { return "file://" + s.dir + "/" }

func (s site) underSubPath(t *testing.T) string {
	server := httptest.NewServer(http.StripPrefix("/teams/events/", http.FileServerFS(os.DirFS(s.dir))))
	t.Cleanup(server.Close)
	return server.URL + "/teams/events/"
}

func newTab(t *testing.T, base string, width int64) *tab {
	b := &tab{T: t, ctx: browsertest.Start(t), base: base}
	check(t, chromedp.Listen(b.ctx, func(event any) {
		b.mu.Lock()
		defer b.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			b.requests = append(b.requests, e.Request.URL)
		case *runtime.EventExceptionThrown:
			b.messages = append(b.messages, e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			b.messages = append(b.messages, "console."+string(e.Type))
		case *log.EventEntryAdded:
			b.messages = append(b.messages, e.Entry.Text)
		}
	}))
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		elsewhere := slices.DeleteFunc(b.requests, func(url string) bool { return strings.HasPrefix(url, base) || strings.HasPrefix(url, "data:") })
		if len(elsewhere)+len(b.messages) > 0 {
			t.Errorf("the browser asked for %q, and its console has %q", elsewhere, b.messages)
		}
	})
	b.do(chromedp.EmulateViewport(width, 800))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b.T, chromedp.Do(b.ctx, steps...))
}

func (b *tab) open(page string) { b.Helper(); b.do(chromedp.Navigate(b.base + page)) }

func (b *tab) press(keys string) { b.Helper(); b.do(chromedp.KeyEvent(keys)) }

// fill types into a field, over what it holds.
func (b *tab) fill(selector, text string) {
	b.Helper()
	b.eval(`{ const e = document.querySelector('` + selector + `'); e.focus(); e.select(); "" }`)
	b.press(text)
}

func (b *tab) click(selector string) { b.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

func (b *tab) choose(selector, text string) {
	b.Helper()
	b.eval(`{ const e = document.querySelector('` + selector + `'); e.selectedIndex = [...e.options].findIndex(o => o.text === "` + text + `");
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true})); "" }`)
}

func (b *tab) eval(expression string) string {
	b.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
	check(b.T, err)
	return result
}

// shows waits until the page has loaded and the visible elements that match have that text, joined by "|".
func (b *tab) shows(selector, want string) {
	b.Helper()
	browsertest.Await(b.ctx, b.T, want, `document.readyState !== "complete" ? "(loading)" : [...document.querySelectorAll('`+selector+`')]`+
		`.filter(e => e.checkVisibility()).map(e => e.innerText.trim().replace(/\s+/g, " ")).join("|")`)
}

func (b *tab) requested(file string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Contains(b.requests, b.base+file)
}

func (b *tab) useScheme(scheme string) {
	must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	}))
}
