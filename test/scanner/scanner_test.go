// Package scanner_test runs small programs through the whole pipeline.
//
// Each archive in testdata is a tree of files. A comment "// want A; B" lists
// the results that must point at its line, and any other result of a kind that
// the archive mentions fails the test. Findings about the scan itself always
// count.
package scanner_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/rules"
)

// common is added to every Go tree that has no go.mod of its own.
const common = `-- go.mod --
module example.com/app

go 1.26
-- mq/mq.go --
package mq

import (
	"database/sql"

	amqp "github.com/rabbitmq/amqp091-go"
)

var Channel *amqp.Channel
var db *sql.DB

func Publish(key string) { Channel.Publish("events", key, false, false, amqp.Publishing{}) }

func Consume(queue string, keys ...string) <-chan amqp.Delivery {
	for _, key := range keys {
		Channel.QueueBind(queue, key, "events", false, nil)
	}
	deliveries, _ := Channel.Consume(queue, "", false, false, false, false, nil)
	return deliveries
}

func Save(v any) error {
	_, err := db.Exec("CALL save($1)", v)
	return err
}
`

func write(t testing.TB, archive string) (dir string) {
	t.Helper()
	if !regexp.MustCompile(`(go\.mod|\.php|\.java|\.[jt]s|\.py) --`).MatchString(archive) {
		archive += common
	}
	dir = t.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, file.Name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func scan(t testing.TB, dir string) *catalog.Catalog {
	t.Helper()
	in := pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}}
	if _, err := os.Stat(filepath.Join(dir, config.FileName)); err == nil {
		if in.Config, err = pipeline.ReadConfig(filepath.Join(dir, config.FileName)); err != nil {
			t.Fatal(err)
		}
	}
	// These programs are about names and dispatch, and leave out what a robust one would have.
	in.Config.Rules = map[string]catalog.Severity{"no-prefetch": rules.Off, "no-publisher-confirms": rules.Off}
	g, err := pipeline.Run(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return g.Catalog
}

// scannerRules report on the scan itself, rather than on the system that it read.
var scannerRules = []string{"unresolved-name", "stale-directive", "incomplete-input"}

func quoted(s string) string { return cmp.Or(s, `""`) }

// results gives "file:line: statement" for everything in a catalogue, by kind.
func results(c *catalog.Catalog) map[string][]string {
	found := map[string][]string{}
	add := func(kind string, at catalog.At, words ...string) {
		found[kind] = append(found[kind], at.FileLine()+": "+strings.Join(words, " "))
	}
	defaults := func(e catalog.Evidence) (words []string) {
		for _, name := range e.Defaults {
			words = append(words, "default", name)
		}
		return words
	}
	for _, b := range c.Bindings {
		for _, o := range b.Origins {
			add("binds", o.At, append([]string{"binds", b.Destination, b.Exchange, quoted(b.Key)}, defaults(o.Evidence)...)...)
		}
	}
	for _, e := range c.Events {
		if e.Constant != nil {
			add("event", e.Constant.At, "event", quoted(e.Exchange))
		}
		for _, p := range e.Publishers {
			add("publishes", p.At, append([]string{"publishes", quoted(e.Exchange), quoted(e.Key)}, defaults(p.Evidence)...)...)
		}
		for _, d := range e.Deliveries {
			if !d.Presumed {
				add("verdict", d.At, string(d.Verdict), quoted(e.Key))
			}
		}
	}
	for _, f := range c.Findings {
		if slices.Contains(scannerRules, f.Rule) {
			add("finding", f.At, "finding", f.Rule)
		}
	}
	return found
}

func expectations(archive string) (wanted []string, kinds map[string]bool) {
	kinds = map[string]bool{"finding": true}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			_, statements, _ := strings.Cut(strings.TrimSpace(line), "// want ")
			for statement := range strings.FieldsFuncSeq(statements, func(r rune) bool { return r == ';' }) {
				kind := strings.Fields(statement)[0]
				if !slices.Contains([]string{"binds", "event", "publishes", "finding"}, kind) {
					kind = "verdict"
				}
				kinds[kind], wanted = true, append(wanted, fmt.Sprintf("%s:%d: %s", file.Name, i+1, strings.TrimSpace(statement)))
			}
		}
	}
	return wanted, kinds
}

func verify(t *testing.T, archive string, c *catalog.Catalog) {
	t.Helper()
	wanted, kinds := expectations(archive)
	if len(wanted) == 0 {
		t.Fatal("the archive expects nothing")
	}
	var got []string
	for kind, statements := range results(c) {
		if kinds[kind] {
			got = append(got, statements...)
		}
	}
	slices.Sort(got)
	for _, statement := range wanted {
		if !slices.Contains(got, statement) {
			t.Error("missing:   ", statement)
		}
	}
	for _, statement := range got {
		if !slices.Contains(wanted, statement) {
			t.Error("unexpected:", statement)
		}
	}
	for i := 0; t.Failed() && i < len(c.Findings); i++ {
		t.Log(c.Findings[i].At, c.Findings[i].Message, c.Findings[i].Related)
	}
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	archive, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return string(archive)
}

// eachFixture runs a test, in parallel, on every archive in testdata that a pattern matches.
func eachFixture(t *testing.T, pattern string, run func(t *testing.T, archive string)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern+".txtar"))
	if len(paths) == 0 {
		t.Fatal("no fixtures match", pattern)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, fixture(t, filepath.Join(filepath.Dir(pattern), name)))
		})
	}
}

func TestFixtures(t *testing.T) {
	eachFixture(t, "*", func(t *testing.T, archive string) { verify(t, archive, scan(t, write(t, archive))) })
}
