// Package site_test builds sites, and uses them in a real browser.
package site_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/pages"
	"github.com/evcatalog/evcatalog/test/synthetic"
)

type site struct {
	dir   string
	files map[string]string
	graph *pipeline.Result
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func build(t *testing.T, source string) site {
	t.Helper()
	in := pipeline.Input{Dirs: []string{source}, WithContext: true, Progress: func(string) {}}
	if _, err := os.Stat(filepath.Join(source, config.FileName)); err == nil {
		in.Config = must(pipeline.ReadConfig(filepath.Join(source, config.FileName)))
	}
	in.Config.Traffic = must(filepath.Glob(filepath.Join(source, "traffic.log")))
	s := site{dir: t.TempDir(), files: map[string]string{}, graph: must(pipeline.Run(t.Context(), in))}
	check(t, pages.Write(t.Context(), s.graph.Catalog, s.graph, func(name string, content []byte) error {
		s.files[name], name = string(content), filepath.Join(s.dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		return os.WriteFile(name, content, 0o666)
	}, in.Progress))
	return s
}

func buildArchive(t *testing.T, archive string) site {
	t.Helper()
	source := t.TempDir()
	check(t, os.CopyFS(source, must(txtar.FS(txtar.Parse([]byte(archive))))))
	return build(t, source)
}

func parcelsArchive() string { return string(must(os.ReadFile("testdata/system.txtar"))) }

func parcels(t *testing.T) site { return buildArchive(t, parcelsArchive()) }

func generated(t *testing.T, events int) site {
	t.Helper()
	source := t.TempDir()
	check(t, synthetic.Write(source, events))
	return build(t, source)
}

type item = map[string]any

func binding(from, to, kind, key string) item {
	return item{"source": from, "destination": to, "destination_type": kind, "routing_key": key}
}

func fromDefinitions(t *testing.T, definitions item) site {
	t.Helper()
	return buildArchive(t, "-- evcatalog.yaml --\ndefinitions: d.json\n-- d.json --\n"+string(must(json.Marshal(definitions))))
}

var longKey = strings.Repeat("k", 255)

// extremes has an event with 200 receivers, and names that are long, non-Latin or markup.
func extremes(t *testing.T) site {
	t.Helper()
	var bindings []item
	for _, name := range []string{longKey, "注文.作成済み", `<img src=x onerror="document.title='run'">`} {
		bindings = append(bindings, binding("events", name, "queue", name))
	}
	for i := range 200 {
		bindings = append(bindings, binding("events", fmt.Sprintf("team%d.queue-%c%c", i%20, 'a'+i/26, 'a'+i%26), "queue", "popular"))
	}
	return fromDefinitions(t, item{"bindings": bindings})
}

// text gives what a page says, with single spaces.
func (s site) text(page string) string {
	var text strings.Builder
	for n := range must(html.Parse(strings.NewReader(s.files[page]))).Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		} else if n.Data == "td" || n.Data == "dd" || n.Data == "div" {
			text.WriteString(" ")
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func (s site) says(t *testing.T, page string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if text := s.text(page); !strings.Contains(text, phrase) && !strings.Contains(s.files[page], phrase) {
			t.Errorf("%s lacks %q:\n%.3000s", page, phrase, text)
		}
	}
}

// pageOf gives the path of the one page whose path begins so.
func (s site) pageOf(t *testing.T, prefix string) string {
	t.Helper()
	for name := range s.files {
		if strings.HasPrefix(name, prefix) && strings.HasSuffix(name, ".html") {
			return name
		}
	}
	t.Fatalf("there is no page %s", prefix)
	return ""
}
