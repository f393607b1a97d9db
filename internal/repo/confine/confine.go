// Package confine keeps what a checkout says from leading out of it. A pull request's author chooses
// its links, its paths and its configuration, and what those reach may end up in a site or a log.
package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/repo/checkout"
)

// Bounds are folders, absolute and with their links followed.
type Bounds []string

// Around gives the folders, each widened to the git work tree that it lies in.
func Around(dirs ...string) (b Bounds) {
	for _, dir := range dirs {
		if tree, found := checkout.Around(dir); found {
			dir = tree.Root
		}
		if dir = checkout.Resolved(dir); !slices.Contains(b, dir) {
			b = append(b, dir)
		}
	}
	return b
}

// Holds reports whether a path leads to a place within the bounds. Git's own folder, where CI keeps its token, is not one.
func (b Bounds) Holds(path string) bool {
	target, ok := follow(path)
	return ok && b.Has(target)
}

// Has is Holds for a path whose links have been followed.
func (b Bounds) Has(target string) bool {
	return slices.ContainsFunc(b, func(dir string) bool {
		inside, err := filepath.Rel(dir, target)
		return err == nil && filepath.IsLocal(inside) && !slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(inside)), "/"), ".git")
	})
}

// Escapes reports whether a path starts within the bounds, and leaves them by a link.
func (b Bounds) Escapes(path string) bool {
	path, _ = filepath.Abs(path)
	if target, _ := follow(path); target == path || b.Holds(path) {
		return false
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 && b.Holds(filepath.Dir(path)) && !b.Holds(path) {
			return true
		}
	}
	return false
}

// follow resolves as much of a path as exists. It fails for a link that opens but names no file, as /dev/stdin may.
func follow(path string) (string, bool) {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target, true
	}
	if _, err := os.Stat(path); err == nil || path == filepath.Dir(path) {
		return "", false
	}
	dir, ok := follow(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), ok
}
