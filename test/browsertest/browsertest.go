// Package browsertest starts Chromium for tests.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience ends a test that waits for something that never appears.
const patience = 3 * time.Minute

// Start gives a tab in a new browser, which closes when the test ends. chromedp.NewContext opens more.
// With no chromium on the path it skips the test, or under CI=true fails it.
func Start(t testing.TB) context.Context {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		const message = "there is no browser: install Debian's chromium"
		if os.Getenv("CI") == "true" {
			t.Fatal(message)
		}
		t.Skip(message)
	}
	// chromedp makes an empty profile, and turns the sandbox off only for root.
	// Without allow-pre-commit-input, Chromium drops keys and clicks that come before a page's first frame.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("allow-pre-commit-input", true))
	ctx, stop := context.WithTimeout(context.Background(), patience)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		t.Fatalf("starting %s: %v", chromium, err)
	}
	return ctx
}

// Await waits until an expression gives exactly that text, through any loading of pages.
func Await(tab context.Context, t testing.TB, want, expression string) {
	t.Helper()
	var got string
	for deadline := time.Now().Add(patience / 6); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(tab, 5*time.Second)
		text, err := chromedp.Run(ctx, chromedp.Evaluate[string](expression))
		if cancel(); err == nil { // it fails while a page loads
			if got = text; got == want {
				return
			}
		}
	}
	t.Fatalf("%s\ngives %q,\nwant  %q", expression, got, want)
}
