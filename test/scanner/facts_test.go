package scanner_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	scanner "github.com/evcatalog/evcatalog/internal/scan"
	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// flag writes "name" for true, "!name" for false, and nothing for unknown.
func flag(name string, v *bool) string {
	switch {
	case v == nil:
		return ""
	case *v:
		return name
	}
	return "!" + name
}

func arguments(known facts.Arguments, all bool) string {
	text := []byte("{}")
	if known != nil {
		text, _ = json.Marshal(known)
	}
	if !all {
		return string(text) + "+"
	}
	return string(text)
}

func comparedValues(when facts.Condition) (values []string) {
	when.Tests(func(test facts.Condition) {
		for _, v := range test.Values {
			values = append(values, v.Text)
		}
	})
	return values
}

// statements gives "file:line: statement" for what the catalogue's results leave out, by kind.
func statements(f facts.Facts) map[string][]string {
	found := map[string][]string{}
	add := func(at facts.Position, words ...string) {
		found[words[0]] = append(found[words[0]], at.FileLine()+": "+strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	for _, s := range f.Services {
		for _, p := range s.Publishes {
			add(p.At, "sends", flag("persistent", p.Persistent), flag("mandatory", p.Mandatory), flag("confirmed", p.Confirmed))
		}
		for _, e := range s.Exchanges {
			add(e.At, "exchange", e.Type, flag("durable", e.Durable), flag("auto-delete", e.AutoDelete), flag("internal", e.Internal),
				arguments(e.Arguments, e.AllArguments))
		}
		for _, q := range s.Queues {
			add(q.At, "queue", flag("durable", q.Durable), flag("auto-delete", q.AutoDelete), flag("exclusive", q.Exclusive),
				arguments(q.Arguments, q.AllArguments))
		}
		for _, c := range s.Consumers {
			add(c.At, "receives", flag("auto-ack", c.AutoAck), flag("prefetch", c.Prefetch))
			add(c.At, "attempts", flag("counted", c.CountsAttempts))
			if c.Requeues.File != "" {
				add(c.Requeues, "requeues")
			}
			for _, r := range c.Dispatch.Reads {
				add(r.At, append([]string{"reads", r.Type[strings.LastIndex(r.Type, ".")+1:] + "." + r.Field}, comparedValues(r.When)...)...)
			}
		}
	}
	for _, t := range f.Types {
		for _, field := range t.Fields {
			add(t.At, "field", field.JSON, field.Kind)
		}
	}
	return found
}

func scanFacts(t *testing.T, archive string, opts scanner.Options) facts.Facts {
	t.Helper()
	found, err := scanner.Scan(t.Context(), []string{write(t, archive)}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// TestFacts reads "// want" as TestFixtures does, but a fact that is listed twice fails too.
func TestFacts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/facts/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	libraries := []rows.Row{
		{Call: "corp.test/bus.Send", Does: rows.Publish, Key: "$1"},
		{Call: "corp.test/bus.Listen", Does: rows.Consume, Queue: "$1", Handler: "$2"},
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive := fixture(t, "facts/"+name)
			found := statements(scanFacts(t, archive, scanner.Options{Libraries: libraries}))
			wanted, _ := expectations(archive)
			var got []string
			for _, statement := range wanted {
				kind := strings.Fields(statement)[1]
				got = append(got, found[kind]...)
				delete(found, kind)
			}
			for _, statement := range wanted {
				if i := slices.Index(got, statement); i >= 0 {
					got = slices.Delete(got, i, i+1)
				} else {
					t.Error("missing:   ", statement)
				}
			}
			for _, statement := range got {
				t.Error("unexpected:", statement)
			}
		})
	}
}

const usesContracts = `-- app/go.mod --
module example.com/app

require corp.test/contracts v1.4.0
%s
-- app/main.go --
package main

import (
	"corp.test/contracts"
	amqp "github.com/rabbitmq/amqp091-go"
)

var ch *amqp.Channel

func main() { ch.Publish("events", contracts.Placed, false, false, amqp.Publishing{}) }
-- %[2]s/go.mod --
module corp.test/contracts
-- %[2]s/keys.go --
package contracts

const Placed = %[3]q
`

func TestContractsOrigin(t *testing.T) {
	read := func(directive, dir, key, root string) facts.Contracts {
		t.Helper()
		tree := write(t, fmt.Sprintf(usesContracts, directive, dir, key))
		t.Setenv("GOMODCACHE", filepath.Join(tree, "cache"))
		found, err := scanner.Scan(t.Context(), []string{filepath.Join(tree, root)}, scanner.Options{})
		if err != nil || len(found.Contracts) != 1 {
			t.Fatalf("in %s: %v, %v", dir, found.Contracts, err)
		}
		return found.Contracts[0]
	}
	digest := read("", "keys", "order.placed", ".").Digest
	for _, c := range []struct{ directive, dir, root, from, version string }{
		{"", "keys", ".", "scanned", ""},
		{"replace corp.test/contracts => ../keys", "keys", "app", "replace", ""},
		{"", "app/vendor/corp.test/contracts", "app", "vendor", "v1.4.0"},
		{"", "cache/corp.test/contracts@v1.4.0", "app", "module cache", "v1.4.0"},
	} {
		want := facts.Contracts{Module: "corp.test/contracts", Version: c.version, From: c.from, Digest: digest, Services: []string{"app"}}
		if got := read(c.directive, c.dir, "order.placed", c.root); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if read("", "keys", "order.made", ".").Digest == digest {
		t.Error("the digest does not follow a constant's value")
	}
}

func TestEachContractsPatternMustMatch(t *testing.T) {
	dir := write(t, fmt.Sprintf(usesContracts, "", "keys", "order.placed"))
	_, err := scanner.Scan(t.Context(), []string{dir}, scanner.Options{Contracts: []string{"keys", "absent"}})
	if err == nil || !strings.Contains(err.Error(), `--contracts "absent"`) {
		t.Errorf("got %v, want an error that names the pattern", err)
	}
}
