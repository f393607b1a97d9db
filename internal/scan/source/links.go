package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
)

// SafeLink reports whether a symbolic link leads nowhere, or stays within the bounds and is not
// source code that stands for a file of another kind, such as .env.
func SafeLink(path string, bounds confine.Bounds) bool {
	if _, err := os.Stat(path); err != nil {
		return true
	}
	target, err := filepath.EvalSymlinks(path)
	return err == nil && bounds.Holds(target) && (!isCode(path) || filepath.Ext(target) == filepath.Ext(path))
}

func isCode(path string) bool {
	return slices.Contains(strings.Fields(".go .mod .work .php .java .py .js .mjs .cjs .jsx .ts .mts .cts .tsx"), filepath.Ext(path))
}

func (t *Tree) refuse(link string) {
	if info, err := os.Stat(link); err == nil && info.IsDir() {
		return
	}
	if t.Refused = append(t.Refused, link); isCode(link) {
		t.Problems = append(t.Problems, facts.Problem{
			At: facts.Position{File: t.Relative(link)}, Message: "not read: it is a link that leads out of the scanned folders, or to a " +
				"file of another kind", Fix: "scan its target's folder too, or copy the file", Omits: facts.OmitsFile,
		})
	}
}
