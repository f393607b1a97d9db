// Package formats_test holds evcatalog to the files that users keep. The samples in testdata/v1 were written by the
// first release and are never regenerated: a new version of a format gets a folder of its own.
package formats_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
)

func run(t *testing.T, settings config.Config, dirs ...string) *catalog.Catalog {
	t.Helper()
	g, err := pipeline.Run(t.Context(), pipeline.Input{Dirs: dirs, Config: settings, WithContext: true, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	return g.Catalog
}

// frozen joins the sample's facts, by its configuration and its baseline, outside any repository.
func frozen(t *testing.T) *catalog.Catalog {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	settings, err := pipeline.ReadConfig(config.FileName)
	if err != nil {
		t.Fatal(err)
	}
	return run(t, settings)
}

func asJSON(t *testing.T, value any) (decoded any) {
	t.Helper()
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestAnOldBaselineStillCoversItsFindings(t *testing.T) {
	c := frozen(t)
	for _, f := range c.Findings {
		if f.Severity == catalog.Error || f.Rule == "fixed-finding" {
			t.Errorf("%s: %s", f.Rule, f.Message)
		}
	}
	if !slices.ContainsFunc(c.Suppressed, func(f catalog.Suppressed) bool { return f.Rule == "unhandled-event" && f.By == catalog.ByBaseline }) {
		t.Errorf("the known gap is not among %v", c.Suppressed)
	}
}

func TestAnOldCatalogueIsReadAndShowsNoChange(t *testing.T) {
	now := frozen(t)
	old, err := diff.Read("catalog.json", nil)
	if err != nil {
		t.Fatal(err)
	}
	if d := diff.Compare(old, now); len(old.Events) != 5 || len(d.Events)+len(d.Payloads)+len(d.Services) > 0 {
		t.Errorf("of %d events, these changed: %+v", len(old.Events), d)
	}
}

func TestEveryFieldOfAnOldCatalogueKeepsItsNameAndValue(t *testing.T) {
	now := asJSON(t, frozen(t))
	text, err := os.ReadFile("catalog.json")
	if err != nil {
		t.Fatal(err)
	}
	if lost := firstLost(asJSON(t, json.RawMessage(text)), now); lost != "" {
		t.Errorf("catalog.json no longer has %s", lost)
	}
}

// firstLost names a part of old that now lacks. Fields and items may be added, and sentences reworded.
func firstLost(old, now any) string {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, value := range old {
			if _, isText := fields[name].(string); isText && slices.Contains([]string{"message", "fix", "reason", "stale"}, name) {
				continue
			}
			if lost := firstLost(value, fields[name]); lost != "" {
				return "." + name + lost
			}
		}
	case []any:
		items, _ := now.([]any)
		for i, item := range old {
			if !slices.ContainsFunc(items, func(other any) bool { return firstLost(item, other) == "" }) {
				return fmt.Sprintf("[%d]%s", i, firstLost(item, append(items, nil)[min(i, len(items))]))
			}
		}
	default:
		if old != now {
			return fmt.Sprintf(" = %v", old)
		}
	}
	return ""
}
