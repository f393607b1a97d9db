//go:build cgo

package scanner_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// TestSystems runs the archives in testdata/systems, whose results lie in files of many formats. Each starts with
// comments and with the statements that hold of it, which are all that hold of the kinds that it mentions:
//
//	publishes SERVICE EXCHANGE KEY
//	binds QUEUE EXCHANGE KEY
//	verdict SERVICE KEY [TYPE] VERDICT
//	payload KEY TYPE FIELD...
//	finding RULE
//
// The findings are those on routing, and on the scan itself.
func TestSystems(t *testing.T) { eachFixture(t, "systems/*", holdStatements) }

// TestSystemsAsWindowsSavesThem adds a byte-order mark and CRLF to settings, manifests and scripts.
func TestSystemsAsWindowsSavesThem(t *testing.T) {
	for _, pattern := range []string{"names_*", "node_*", "python_*"} {
		eachFixture(t, "systems/"+pattern, func(t *testing.T, clean string) {
			archive := txtar.Parse([]byte(clean))
			for i, f := range archive.Files {
				if !slices.Contains([]string{".go", ".mod", ".java", ".php"}, filepath.Ext(f.Name)) {
					archive.Files[i].Data = []byte("\ufeff" + strings.ReplaceAll(string(f.Data), "\n", "\r\n"))
				}
			}
			holdStatements(t, string(txtar.Format(archive)))
		})
	}
}

func holdStatements(t *testing.T, archive string) {
	t.Helper()
	var want []string
	kinds := map[string]bool{"finding": true}
	for line := range strings.Lines(string(txtar.Parse([]byte(archive)).Comment)) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			want, kinds[words[0]] = append(want, strings.Join(words, " ")), true
		}
	}
	if len(want) == 0 {
		t.Fatal("the archive expects nothing")
	}
	got := slices.DeleteFunc(statementsOf(scan(t, write(t, archive))), func(s string) bool { return !kinds[strings.Fields(s)[0]] })
	for _, s := range want {
		if !slices.Contains(got, s) {
			t.Error("missing:   ", s)
		}
	}
	for _, s := range got {
		if !slices.Contains(want, s) {
			t.Error("unexpected:", s)
		}
	}
}

func statementsOf(c *catalog.Catalog) (all []string) {
	add := func(words ...string) { all = append(all, strings.Join(words, " ")) }
	for _, b := range c.Bindings {
		add("binds", b.Destination, b.Exchange, quoted(b.Key))
	}
	for _, e := range c.Events {
		for _, p := range e.Publishers {
			add("publishes", p.Service, quoted(e.Exchange), quoted(e.Key))
			for _, id := range p.Payloads {
				add("payload", quoted(e.Key), describeType(c, id))
			}
		}
		for _, d := range e.Deliveries {
			if len(e.Types) == 0 {
				add("verdict", quoted(d.Service), quoted(e.Key), string(d.Verdict))
			}
		}
		for _, typ := range e.Types {
			for _, d := range typ.Deliveries {
				add("verdict", quoted(d.Service), quoted(e.Key), typ.Name, string(d.Verdict))
			}
		}
	}
	for _, f := range c.Findings {
		if f.Concern != catalog.Advice && f.Rule != "unlimited-requeue" {
			add("finding", f.Rule)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func describeType(c *catalog.Catalog, id string) string {
	t := c.Types[slices.IndexFunc(c.Types, func(t catalog.Type) bool { return t.ID == id })]
	words := []string{t.Name}
	for _, f := range t.Fields {
		words = append(words, strings.TrimSuffix(fmt.Sprint(f.JSON, "=", f.Number), "=0"))
	}
	return strings.Join(words, " ")
}
