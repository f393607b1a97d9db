// Package source finds the files that scanners read, in one walk for all languages.
package source

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/checkout"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
)

// Tree is the files under the scanned roots. All its paths are absolute.
type Tree struct {
	Roots []string
	// Base is what positions are relative to.
	Base string
	// Files is sorted. It leaves out dependencies, test data and hidden folders.
	Files []string
	// Hidden holds the hidden folders, where deployment files may be.
	Hidden   []string
	Problems []facts.Problem
	// Bounds are what a link may lead to, and Refused holds the links to files that lead elsewhere.
	Bounds  confine.Bounds
	Refused []string
	// Confined keeps a scanner from following a manifest to a folder outside the bounds.
	Confined bool
	// Changes is set where the scan may use what that of another revision has found.
	Changes *Changes
}

// Walk lists the roots. Like the go command, it follows no link to a folder.
func Walk(roots []string, base string) (*Tree, error) {
	t := &Tree{Roots: roots, Base: base, Bounds: confine.Around(roots...)}
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil && path == root:
				return fmt.Errorf("reading %s: %w", root, err)
			case err != nil:
				t.Problems = append(t.Problems, facts.Problem{At: facts.Position{File: t.Relative(path)}, Message: "this folder cannot be read",
					Omits: facts.OmitsFile,
					Fix:   "give read access to it"})
			case entry.Type()&fs.ModeSymlink != 0 && !SafeLink(path, t.Bounds):
				t.refuse(path)
			case !entry.IsDir():
				t.Files = append(t.Files, path)
			case path != root && Skipped(entry.Name()):
				if entry.Name()[0] == '.' {
					t.Hidden = append(t.Hidden, path)
				}
				return filepath.SkipDir
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(t.Files)
	t.Files = slices.Compact(t.Files)
	return t, nil
}

// Skipped reports whether a folder of this name is left out.
func Skipped(name string) bool {
	return name == "vendor" || name == "testdata" || name == "node_modules" || name == "site-packages" || name[0] == '.' || name[0] == '_'
}

var testPath = regexp.MustCompile(`(?i)(^|/)(tests?|specs?|mocha_spec|\w+[_-]tests|e2e|cypress|fixtures|mocks?|[\w.]+\.tests)/|` +
	`[._-](test|spec)\.\w+$|(^|/)(test_\w+|conftest)\.py$`)

// IsTest reports whether a path, as it appears in results, is that of a test or of something that serves one.
func IsTest(relative string) bool { return testPath.MatchString(relative) }

// Under gives the files below a folder.
func (t *Tree) Under(dir string) []string {
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	first, _ := slices.BinarySearch(t.Files, prefix)
	end := first
	for end < len(t.Files) && strings.HasPrefix(t.Files[end], prefix) {
		end++
	}
	return t.Files[first:end:end]
}

// Relative gives a path as it appears in results.
func (t *Tree) Relative(path string) string {
	if rel, err := filepath.Rel(t.Base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Within reports whether path is parent, or lies below it.
func Within(parent, path string) bool {
	return path == parent || strings.HasPrefix(path, strings.TrimSuffix(parent, string(filepath.Separator))+string(filepath.Separator))
}

// Checkout gives the start of a position's folder that is a git work tree, where the scan
// is of several that lie side by side. Otherwise it gives "".
func (t *Tree) Checkout(dir string) string {
	if _, within := checkout.Around(t.Base); within {
		return ""
	}
	tree, found := checkout.Around(filepath.Join(t.Base, dir))
	if relative, err := filepath.Rel(t.Base, tree.Root); found && err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return ""
}
