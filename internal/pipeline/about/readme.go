package about

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

const maxReadme = 256 << 10

// findReadme looks from dir up to home, both of which are slash paths from the root.
func findReadme(root, dir, home string, roots []string) *catalog.Document {
	for ; ; dir = path.Dir(dir) {
		entries, _ := os.ReadDir(filepath.Join(root, dir))
		for _, e := range entries {
			if !strings.EqualFold(e.Name(), "README.md") {
				continue
			}
			// A link to .git/config or .env stays within the roots, and would publish a secret.
			file := path.Join(dir, e.Name())
			if target := follow(filepath.Join(root, file), roots); strings.EqualFold(filepath.Ext(target), ".md") {
				return readReadme(file, target)
			}
		}
		if dir == home || dir == path.Dir(dir) {
			return nil
		}
	}
}

var (
	frontMatter = regexp.MustCompile(`\A---\n(?s:.*?\n)??---(\n|\z)`)
	title       = regexp.MustCompile(`\A\s*# +(.+)`)
)

func readReadme(file, target string) *catalog.Document {
	text, whole := readStart(target, maxReadme)
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if !whole {
		text = text[:strings.LastIndexByte(text, '\n')+1] + fmt.Sprintf("\n*The rest is left out: the file is larger than %d KiB.*\n", maxReadme>>10)
	}
	text = frontMatter.ReplaceAllStringFunc(strings.ReplaceAll(text, "\r\n", "\n"), func(block string) string {
		return strings.Repeat("\n", strings.Count(block, "\n"))
	})
	d := &catalog.Document{File: file, Markdown: facts.WithoutPasswords(text)}
	if m := title.FindStringSubmatch(d.Markdown); m != nil {
		d.Title = strings.TrimSpace(m[1])
	}
	return d
}
