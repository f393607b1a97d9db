package textfile

import (
	"os"
	"path/filepath"
)

// Namer names the files at or near path without showing where this
// machine keeps them: from the root, else from here, else from path's parent.
func Namer(path, root string) func(file string) string {
	base := filepath.Dir(resolved(path))
	if here := resolved("."); root != "" && holds(root, path) {
		base = root
	} else if holds(here, path) || !filepath.IsAbs(path) {
		base = here
	}
	return func(file string) string {
		relative, err := filepath.Rel(base, resolved(file))
		if err != nil {
			return filepath.Base(file)
		}
		return filepath.ToSlash(relative)
	}
}

func holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

// resolved follows the links among a path's folders, as the scan does for its root.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if dir, err := filepath.EvalSymlinks(path); err == nil {
			return dir
		}
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}
