package about

import (
	"io"
	"os"
	"path/filepath"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
)

// holder gives the first of the roots that holds a path, or "".
func holder(roots []string, path string) string {
	for _, root := range roots {
		if relative, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(relative) {
			return root
		}
	}
	return ""
}

// follow gives the regular file that a path leads to, or "" if that is not within the roots.
func follow(path string, roots []string) string {
	target, err := filepath.EvalSymlinks(path)
	if err != nil || holder(roots, target) == "" {
		return ""
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return target
}

// readStart gives the text of up to limit bytes of a file, and whether that is all of it.
func readStart(path string, limit int64) (text string, whole bool) {
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	start := &io.LimitedReader{R: file, N: limit + 1}
	decoded, err := textfile.ReadFrom(start, path)
	return string(decoded), err == nil && start.N > 0
}
