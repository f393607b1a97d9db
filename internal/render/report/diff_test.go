package report

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// namedEverywhere gives a diff with the name in every place that a catalogue fills.
func namedEverywhere(name string) *diff.Diff {
	r := &diff.Receipt{Verdict: facts.Handled}
	for _, kind := range []catalog.HopKind{catalog.ByBinding, catalog.ByAlternate, catalog.ByShovel} {
		r.Via = append(r.Via, diff.Hop{Kind: kind, From: name, To: name, Key: name})
	}
	event, named, typ := catalog.EventRef{Vhost: name, Exchange: name, Key: name}, []diff.Named{{Change: diff.Added, Name: name}}, &diff.FieldType{Type: name}
	return &diff.Diff{
		SeveralVhosts: true, Services: named,
		Events: []diff.Event{{Change: diff.Changed, EventRef: event, Publishers: named, Payloads: named, Deliveries: []diff.Delivery{
			{Change: diff.Changed, Service: name, Vhost: name, Queue: name, Old: r, New: &diff.Receipt{Verdict: facts.Unhandled}},
		}}},
		Payloads: []diff.Payload{{Name: name, Was: name, Events: []catalog.EventRef{event}, Readers: []string{name}, Fields: []diff.Field{
			{Change: diff.Changed, Name: name, Old: typ, New: typ, Within: name},
		}}},
	}
}

func TestNamesStayInert(t *testing.T) {
	code := regexp.MustCompile(`<code>[^<]*</code>`)
	outsideCode := func(name string) string {
		var markdown, html, text strings.Builder
		d := namedEverywhere(name)
		err := errors.Join(DiffMarkdown(&markdown, d), (&Terminal{Out: &text}).Diff(d))
		if err = errors.Join(err, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(markdown.String()), &html)); err != nil {
			t.Fatal(err)
		}
		if both := markdown.String() + text.String(); regexp.MustCompile(`[\x1b\r\x{9b}\x{202e}]|##\[|(?m)^\s*::`).MatchString(both) {
			t.Errorf("%q can act on a terminal or a runner:\n%s", name, both)
		}
		return code.ReplaceAllString(html.String(), "")
	}
	want := outsideCode("plain")
	for _, name := range []string{
		"@team #1 :smile:", "[a](https://e.test) ![b](c) www.e.test", "<img src=x><!--", "a|b\n|-|-|", "`", "`` @team ``", `a\`, "**", " ",
		"\n\n# h\n/close", "\r::error::x", "##[error]x", "\x1b[2J\u009b\u202e", strings.Repeat("é`", 5000),
	} {
		if got := outsideCode(name); got != want {
			t.Errorf("%q shows outside code:\n%s", name, got)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	const events = 10_000
	d := namedEverywhere("name")
	gap := d.Events[0].Deliveries[0]
	for len(d.Events) < events {
		d.Events = append(d.Events, d.Events[0])
	}
	for range 500 {
		d.Events[0].Deliveries = append(d.Events[0].Deliveries, gap)
	}
	var out strings.Builder
	if err := DiffMarkdown(&out, d); err != nil || out.Len() > 65_536 {
		t.Fatalf("wrote %d bytes: %v", out.Len(), err)
	}
	left := events - strings.Count(out.String(), "\n- Event")
	for _, want := range []string{"\n  - and 483 more\n", fmt.Sprintf("comment: %d events (%[1]d newly unhandled), 1 payload type, 1 service.", left)} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the comment should say %q", want)
		}
	}
}
