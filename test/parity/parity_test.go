// Package parity holds every language to one verdict for one way of writing a consumer.
//
// A file in testdata/languages is a small system that publishes order.placed, order.paid and
// order.refunded, and binds them all to one queue. Its consumer is left out, at the line "CONSUMER".
//
// A file in testdata/scenarios starts with a sentence and the verdict for each key, which hold in all languages:
//
//	# A switch with no case for one key.
//	order.placed handled
//	order.paid handled
//	order.refunded unhandled
//
// Its section "-- go --" is the consumer for testdata/languages/go.txtar. A section such as
// "-- go/billing/binding.go --" replaces a file of that system, or adds one.
//
// Where a language is known to disagree, a line such as "but symfony order.paid handled" pins what it says
// instead, with a comment that says why. The test fails once the language agrees, so that the line is removed.
package parity

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/pipeline"
)

const consumerLine = "CONSUMER\n"

func TestEveryLanguageGivesTheSameVerdicts(t *testing.T) {
	languages := archives(t, "languages")
	for name, scenario := range archives(t, "scenarios") {
		t.Run(name, func(t *testing.T) {
			for _, f := range scenario.Files {
				if language, _, _ := strings.Cut(f.Name, "/"); languages[language] == nil {
					t.Errorf("section %q is for no language in testdata/languages", f.Name)
				}
			}
			for language, system := range languages {
				t.Run(language, func(t *testing.T) {
					t.Parallel()
					want := wantedVerdicts(t, scenario, language)
					if got := verdicts(t, write(t, language, system, scenario)); !maps.Equal(got, want) {
						t.Errorf("got  %v\nwant %v", got, want)
					}
				})
			}
		})
	}
}

func archives(t *testing.T, folder string) map[string]*txtar.Archive {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if len(paths) == 0 {
		t.Fatalf("testdata/%s is empty", folder)
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[strings.TrimSuffix(filepath.Base(path), ".txtar")] = archive
	}
	return all
}

func wantedVerdicts(t *testing.T, scenario *txtar.Archive, language string) map[string]facts.Verdict {
	t.Helper()
	want := map[string]facts.Verdict{}
	for line := range strings.Lines(string(scenario.Comment)) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0] == "#":
		case len(words) == 2:
			want[words[0]] = facts.Verdict(words[1])
		case len(words) == 4 && words[0] == "but" && want[words[2]] != "":
			if words[1] == language {
				want[words[2]] = facts.Verdict(words[3])
			}
		default:
			t.Fatalf("%q is not a comment, a key with its verdict, or an exception to one", line)
		}
	}
	if len(want) == 0 {
		t.Fatal("the scenario expects no verdict")
	}
	return want
}

// write puts a language's system, with the scenario's consumer and files, into a new folder.
func write(t *testing.T, language string, system, scenario *txtar.Archive) string {
	t.Helper()
	files := map[string][]byte{}
	for _, f := range system.Files {
		files[f.Name] = f.Data
	}
	var consumer []byte
	for _, f := range scenario.Files {
		if path, own := strings.CutPrefix(f.Name, language+"/"); own {
			files[path] = f.Data
		} else if f.Name == language {
			consumer = f.Data
		}
	}
	if len(consumer) == 0 {
		t.Fatalf("the scenario lacks this language: add a section -- %s --", language)
	}
	dir := t.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, bytes.Replace(data, []byte(consumerLine), consumer, 1), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// verdicts gives the verdict for each key. Code that was not read whole fails, as it could give any verdict.
func verdicts(t *testing.T, dir string) map[string]facts.Verdict {
	t.Helper()
	g, err := pipeline.Run(t.Context(), pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range g.Catalog.Problems {
		t.Errorf("%s: %s", p.At, p.Message)
	}
	got := map[string]facts.Verdict{}
	for _, e := range g.Catalog.Events {
		for _, d := range e.Deliveries {
			if _, repeated := got[e.Key]; repeated || d.Presumed {
				t.Errorf("%s does not reach exactly one consumer", e.Key)
			}
			got[e.Key] = d.Verdict
			t.Logf("%s: %s", e.Key, d.Describe())
		}
	}
	return got
}
