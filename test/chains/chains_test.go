// Package chains holds every language to the same evidence, and to the same account of what a handler publishes.
//
// In testdata, a comment on a line says what must cite it:
//
//	handles SERVICE KEY     the delivery of KEY to SERVICE
//	publishes SERVICE KEY   a publish of KEY by SERVICE
//	binds SERVICE KEY       a binding by SERVICE
//	after KEY               what follows "publishes", for each event whose handler makes that publish
//
// A file's publishes, deliveries and steps must be exactly those of its comments.
package chains

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
)

var (
	marker = regexp.MustCompile(`(?://|#) (handles|publishes|binds) (\S+) (\S+)(.*)`)
	cause  = regexp.MustCompile(`after (\S+)`)
)

func scan(t *testing.T, file string) (*txtar.Archive, *catalog.Index) {
	t.Helper()
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	files, err := txtar.FS(archive)
	dir := t.TempDir()
	if err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal("the archive cannot be unpacked: ", err)
	}
	g, err := pipeline.Run(t.Context(), pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	return archive, catalog.NewIndex(g.Catalog)
}

func marked(archive *txtar.Archive) (want []string) {
	for _, f := range archive.Files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			if m := marker.FindStringSubmatch(line); m != nil {
				want = append(want, fmt.Sprintf("%s:%d %s %s %s", f.Name, i+1, m[1], m[2], m[3]))
				for _, after := range cause.FindAllString(m[4], -1) {
					want = append(want, fmt.Sprintf("%s:%d publishes %s %s %s", f.Name, i+1, m[2], m[3], after))
				}
			}
		}
	}
	return want
}

func cited(x *catalog.Index) (got, bindings []string) {
	for _, e := range x.Events {
		for _, p := range e.Publishers {
			for _, at := range append([]catalog.At{p.At}, p.AlsoAt...) {
				got = append(got, fmt.Sprintf("%s publishes %s %s", at.FileLine(), p.Service, e.Key))
			}
		}
		for _, d := range e.Deliveries {
			if !d.Presumed {
				got = append(got, fmt.Sprintf("%s handles %s %s", d.At.FileLine(), d.Service, e.Key))
			}
			for _, c := range d.Publishes {
				got = append(got, fmt.Sprintf("%s publishes %s %s after %s", c.At.FileLine(), d.Service, c.Key, e.Key))
			}
		}
	}
	for _, b := range x.Bindings {
		for _, o := range b.Origins {
			bindings = append(bindings, fmt.Sprintf("%s binds %s %s", o.At.FileLine(), o.Service, b.Key))
		}
	}
	return got, bindings
}

func TestEachLineIsTheOneThatAPersonWouldOpen(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	if len(files) == 0 {
		t.Fatal("no systems")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			archive, x := scan(t, file)
			want := marked(archive)
			got, bindings := cited(x)
			for _, line := range want {
				if !slices.Contains(got, line) && !slices.Contains(bindings, line) {
					t.Error("missing:", line)
				}
			}
			for _, line := range got {
				if !slices.Contains(want, line) {
					t.Error("unexpected:", line)
				}
			}
		})
	}
}

func outline(chain catalog.Chain) string {
	var parts []string
	for _, s := range chain {
		part := s.Service + ">" + s.Publishes.Title()
		for mark, set := range map[string]bool{"?": s.Maybe, "!": s.Loops} {
			if set {
				part += mark
			}
		}
		if s.Next != nil {
			part += "(" + outline(s.Next) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestChainsCrossServices(t *testing.T) {
	for _, c := range []struct{ file, start, want string }{
		{"mixed", "order.placed", "stock>stock.reserved(billing>invoice.issued(shipping>parcel.sent(loyalty>points.added(orders>order.placed!))))"},
		{"mixed", "order.cancelled", "stock>stock.released"},
		// One request to a service does not set off all that any request does.
		{"requests", "shop.requests", "shop>cart.emptied?(mail>mail.sent) shop>mail.requests?"},
		{"requests", "cart.emptied", "mail>mail.sent"},
	} {
		_, x := scan(t, "testdata/"+c.file+".txtar")
		i := slices.IndexFunc(x.Events, func(e *catalog.Event) bool { return e.Key == c.start })
		if chain, cut := x.ChainFrom(x.Events[i].EventRef, 20); outline(chain) != c.want || cut {
			t.Errorf("from %s: got %s, want %s", c.start, outline(chain), c.want)
		}
	}
}

func TestALongChainIsCutAtItsFarEnd(t *testing.T) {
	_, x := scan(t, "testdata/mixed.txtar")
	chain, cut := x.ChainFrom(catalog.EventRef{Vhost: "/", Exchange: "shop", Key: "order.placed"}, 2)
	if want := "stock>stock.reserved(billing>invoice.issued)"; outline(chain) != want || !cut {
		t.Errorf("got %s, cut %t", outline(chain), cut)
	}
}

func TestWhatStopsWithAService(t *testing.T) {
	_, x := scan(t, "testdata/mixed.txtar")
	var got []string
	for _, s := range x.Stoppages("shipping") {
		got = append(got, fmt.Sprint(s.Key, s.Receivers, s.Elsewhere))
	}
	// Orders are placed by hand too, so what follows from them goes on in part.
	want := "parcel.sent[loyalty] false, points.added[orders] false, order.placed[stock] true, stock.reserved[billing] true"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %s, want %s", strings.Join(got, ", "), want)
	}
}

func TestNoSecretComesAlongWithAChain(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod": "module example.com/app\n\ngo 1.24\n\nrequire github.com/rabbitmq/amqp091-go v1.10.0\n",
		"main.go": `package main

import amqp "github.com/rabbitmq/amqp091-go"

const incoming, outgoing = "hunter2A", "hunter2B"

func main() {
	var ch *amqp.Channel
	deliveries, _ := ch.Consume("jobs", "", true, false, false, false, nil)
	for d := range deliveries {
		if d.Headers["x-api-token"] == incoming {
			ch.Publish("shop", "job.done", false, false, amqp.Publishing{Headers: amqp.Table{"authorization": outgoing}})
		}
	}
}
`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	found, err := pipeline.Snapshot(t.Context(), pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	if stored, _ := json.Marshal(found); bytes.Contains(stored, []byte("hunter2")) || !bytes.Contains(stored, []byte(`"sends"`)) {
		t.Errorf("the facts are %s", stored)
	}
}
