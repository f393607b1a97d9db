package formats_test

import (
	"bytes"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/document"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/repo/codeowners"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

// fuzzFile wants a file either read, or refused with its name.
func fuzzFile(f *testing.F, name string, read func(path string) error) {
	if sample, err := os.ReadFile(filepath.Join("testdata/v1", name)); err == nil {
		f.Add(sample)
	}
	path := filepath.Join(f.TempDir(), name)
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		if err := read(path); err != nil && !strings.Contains(err.Error(), name) {
			t.Errorf("the message does not name the file: %v", err)
		}
	})
}

func FuzzConfig(f *testing.F) {
	fuzzFile(f, config.FileName, func(path string) error {
		c, err := pipeline.ReadConfig(path)
		if err == nil {
			_, _ = c.Apply(facts.Facts{Services: []facts.Service{{Name: "order", Dir: "tools/order"}}})
		}
		return err
	})
}

func FuzzBaseline(f *testing.F) {
	fuzzFile(f, "baseline.json", func(path string) error {
		_, err := baseline.Read(path)
		return err
	})
}

func FuzzDocument(f *testing.F) {
	f.Add([]byte("---\ntitle: A\nevents: [a.b, c]\n---\n# A\n\n[b](event:a.b) [c](../c.md#d)\n"))
	fuzzFile(f, "page.md", func(path string) error {
		_, err := document.Read([]string{filepath.Dir(path)}, "")
		return err
	})
}

func FuzzCatalogue(f *testing.F) {
	sound, err := diff.Read("testdata/v1/catalog.json", nil)
	if err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(`{"version":1,"services":[{"name":"a"}],"types":[{"id":"t","fields":[{"json":"f","kind":"array","ref":"t"}]}],
"events":[{"exchange":"app.events","key":"order.order.placed.v1","publishers":[{"service":"a","payloads":["t"]}],
		"deliveries":[{"queue":"q","verdict":"handled","decodes":["t"],"via":[{"kind":"binding"}]}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := diff.Read("-", bytes.NewReader(text))
		if err != nil {
			return
		}
		if same := diff.Compare(c, c); len(same.Events)+len(same.Payloads)+len(same.Services) > 0 {
			t.Errorf("it differs from itself: %+v", same)
		}
		_, _ = report.DiffMarkdown(io.Discard, diff.Compare(sound, c)), report.DiffMarkdown(io.Discard, diff.Compare(c, sound))
	})
}

func FuzzCodeowners(f *testing.F) {
	f.Add("* @a\n^[Docs][2] @b\n/docs/**/a\\ b?.md\n!*.go\n", "docs/x/a b1.md")
	f.Fuzz(func(t *testing.T, text, path string) {
		for _, owner := range codeowners.Parse(text).Owners(path) {
			if !strings.Contains(text, owner) || !strings.Contains(owner, "@") {
				t.Errorf("%q is no owner", owner)
			}
		}
	})
}

func FuzzRemote(f *testing.F) {
	f.Add("https://ci:", "@github.com/acme/shop.git")
	f.Add("ssh://git:", "@gitlab.com:22/acme/shop")
	f.Fuzz(func(t *testing.T, before, after string) {
		remote := forge.ParseRemote(before + "planted" + after)
		if u, err := url.Parse(before + "planted" + after); err == nil && strings.Contains(u.User.String(), "planted") &&
			!strings.Contains(strings.ToLower(before+after), "planted") &&
			strings.Contains(remote.Site+remote.Path, "planted") {
			t.Errorf("%+v holds the password", remote)
		}
	})
}

func FuzzOneLiners(f *testing.F) {
	f.Add(`evcatalog:ignore "order.{id}.*" queue=a -- why`, "order.{{x}.{id}")
	f.Add("<context>.<past-tense fact>[.<region...>].v<N>", "order.paid.v1")
	f.Fuzz(func(t *testing.T, line, key string) {
		_, _, _ = facts.ParseDirective(line)
		_, _ = convention.Parse(line)
		name := facts.NameOf(facts.Name{Text: key, Template: true}.Parts()...)
		if again := facts.NameOf(name.Parts()...); again.Shape() != name.Shape() {
			t.Errorf("%+v is read back as %+v", name, again)
		}
	})
}
