// Package checkout finds the git work tree that scanned code lies in. Only
// its commit and its remote need git to be installed.
package checkout

import (
	"os"
	"path/filepath"
)

// Checkout is a work tree, or a folder that stands in for one.
type Checkout struct {
	// Root is absolute, with its links followed.
	Root string
}

// Find gives the work tree around dir, else the one around the current folder,
// else the current folder. The second serves a scan of several repositories,
// whose common folder lies in none.
func Find(dir string) Checkout {
	for _, start := range []string{dir, "."} {
		if c, found := Around(start); found {
			return c
		}
	}
	return Checkout{Resolved(".")}
}

// Around gives the innermost work tree that holds dir.
func Around(dir string) (c Checkout, found bool) {
	for dir, below := Resolved(dir), ""; dir != below; dir, below = filepath.Dir(dir), dir {
		// In a linked work tree or a submodule, .git is a file.
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return Checkout{dir}, true
		}
	}
	return Checkout{}, false
}

// Path gives a file's slash path from the root, or "" if it is not in the
// checkout. The file is looked for in each of the folders in turn.
func (c Checkout) Path(file string, folders ...string) string {
	for _, folder := range folders {
		path := filepath.Join(Resolved(folder), filepath.FromSlash(file))
		if _, err := os.Stat(path); err != nil {
			continue
		}
		if relative, err := filepath.Rel(c.Root, path); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
		break
	}
	return ""
}

// Resolved gives a path as absolute, with its links followed.
func Resolved(dir string) string {
	dir, _ = filepath.Abs(dir)
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}
