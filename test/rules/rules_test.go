//go:build unix

// Package rules_test runs each rule's example and near misses, and makes the rule reference from them.
package rules_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/repo/revision"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

var update = flag.Bool("update", false, "rewrite the examples' output and the rule reference")

func TestMain(m *testing.M) {
	defer rabbittest.Stop()
	m.Run()
}

// advice holds the rules that nearly any small program breaks. They count only in their own examples.
var advice = []string{"no-publisher-confirms", "not-mandatory", "no-dead-letter", "no-prefetch"}

// check judges the files against the example's own, if that has a change.
func (e *example) check(t *testing.T, rule string, files map[string]string) (c *catalog.Catalog, vhost string) {
	t.Helper()
	dir, run := t.TempDir(), pipeline.Run
	if e.change != "" {
		writeFiles(t, dir, e.files)
		run = commit(t, dir)
	}
	writeFiles(t, dir, files)
	in := pipeline.Input{Dirs: []string{dir}, Progress: func(string) {}}
	if files[config.FileName] != "" {
		var err error
		if in.Config, err = pipeline.ReadConfig(filepath.Join(dir, config.FileName)); err != nil {
			t.Fatal(err)
		}
	}
	if files["definitions.json"] != "" {
		in.Config.Definitions = []string{filepath.Join(dir, "definitions.json")}
	}
	if files["baseline.json"] != "" {
		in.Config.Baseline = filepath.Join(dir, "baseline.json")
	}
	if files["broker.json"] != "" {
		node := rabbittest.Shared(t)
		vhost = node.Vhost(t)
		node.Import(t, vhost, []byte(files["broker.json"]))
		in.Config.Vhost, in.Broker = vhost, broker.Connection{URL: node.AdminURL(), Vhost: vhost, Timeout: time.Minute, Now: time.Now()}
	}
	g, err := run(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	g.Catalog.Findings = slices.DeleteFunc(g.Catalog.Findings, func(f catalog.Finding) bool {
		return f.Rule != rule && slices.Contains(advice, f.Rule)
	})
	return g.Catalog, vhost
}

// commit gives a function that judges later changes to a folder.
func commit(t *testing.T, dir string) func(context.Context, pipeline.Input) (*pipeline.Result, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm base")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return func(ctx context.Context, in pipeline.Input) (*pipeline.Result, error) {
		in.Stdin = strings.NewReader("")
		return pipeline.RunAgainst(ctx, in, pipeline.Base{Name: "HEAD", Settle: func(base *revision.Copy) (pipeline.Input, error) {
			return pipeline.Input{Dirs: []string{base.Dir}}, nil
		}})
	}
}

func printed(t *testing.T, c *catalog.Catalog) string {
	t.Helper()
	var out bytes.Buffer
	(&report.Terminal{Out: &out}).Findings(c.Findings)
	return out.String()[:max(0, strings.LastIndex(out.String(), "\n\n")+1)]
}

func TestExamples(t *testing.T) {
	for _, rule := range rules.All {
		t.Run(rule.ID, func(t *testing.T) {
			e := readExample(t, rule.ID)
			changed := maps.Clone(e.files)
			vary(t, changed, e.change)
			c, vhost := e.check(t, rule.ID, changed)
			output := printed(t, c)
			if vhost != "" {
				output = strings.ReplaceAll(output, vhost, "%2F")
			}
			if len(c.Findings) == 0 || slices.ContainsFunc(c.Findings, func(f catalog.Finding) bool { return f.Rule != rule.ID }) {
				t.Fatalf("the example should break this rule and no other:\n%s", output)
			}
			if *update {
				e.output.Data = []byte(output)
				writeFile(t, e.path, txtar.Format(e.archive))
			} else if output != string(e.output.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", output, e.output.Data)
			}
			if !slices.ContainsFunc(e.cases, func(f txtar.File) bool { return !bytes.Contains(f.Data, []byte(" "+rule.ID+" ")) }) {
				t.Error("the example has no near miss")
			}
			for _, variation := range e.cases {
				t.Run(variation.Name, func(t *testing.T) {
					files := maps.Clone(e.files)
					want := vary(t, files, string(variation.Data))
					c, _ := e.check(t, rule.ID, files)
					expectFindings(t, c, want)
				})
			}
		})
	}
}

func expectFindings(t *testing.T, c *catalog.Catalog, want []string) {
	t.Helper()
	unexpected := slices.Clone(c.Findings)
	for _, w := range want {
		parts := strings.SplitN(w, " ", 3)
		i := slices.IndexFunc(unexpected, func(f catalog.Finding) bool {
			return string(f.Severity) == parts[0] && f.Rule == parts[1] && strings.Contains(fmt.Sprint(f.Message, f.Related, f.Fix), parts[2])
		})
		if i < 0 {
			t.Fatalf("no finding is %s:\n%s", w, printed(t, c))
		}
		unexpected = slices.Delete(unexpected, i, i+1)
	}
	if c.Findings = unexpected; len(unexpected) > 0 {
		t.Errorf("unexpected:\n%s", printed(t, c))
	}
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
}
