package load

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/evcatalog/evcatalog/internal/repo/confine"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// refusedLinks keeps the go command from opening the links that the walk has refused.
func refusedLinks(tree *source.Tree) map[string][]byte {
	overlay := map[string][]byte{}
	for _, path := range tree.Refused {
		overlay[path] = []byte("//go:build never && !never\n\npackage refused\n")
	}
	return overlay
}

// mayRead reports whether a package's folder is really part of its module. A checkout
// could otherwise reach any folder, by a link, by a replace directive or by ".." in an import path.
func (r *resolver) mayRead(dir string, m *Module) bool {
	tree := r.opts.Tree
	switch {
	case !source.Within(m.Dir, dir), m.From != FromRoots && module.CheckImportPath(m.Path) != nil:
		return false
	case m.From == FromCache, tree.Bounds.Holds(dir):
		return true
	case tree.Bounds.Escapes(dir), !confine.Around(m.Dir).Holds(dir):
		return false
	case m.From == FromReplace:
		return !tree.Confined && modfile.ModulePath(readModFile(filepath.Join(m.Dir, "go.mod"))) == m.Path
	}
	return true
}

// safeEntries lists a folder of a module without the links that lead out of it.
func (r *resolver) safeEntries(dir string, m *Module) (kept []fs.FileInfo, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		isLink := entry.Type()&fs.ModeSymlink != 0
		if info, err := entry.Info(); err == nil && (!isLink || source.SafeLink(filepath.Join(dir, entry.Name()), confine.Around(m.Dir))) {
			kept = append(kept, info)
		}
	}
	return kept, err
}
