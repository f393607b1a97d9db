package terraform

import (
	"fmt"
	"path/filepath"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
)

// Files says what an evaluation may read, and what to call it.
type Files struct {
	// Show gives the name by which positions call a file.
	Show func(path string) string
	// Untrusted are the scanned checkouts, and Named is around the path that the user gave.
	Untrusted, Named confine.Bounds
}

// LinkError says that a file was not read.
func LinkError(name string) error {
	return fmt.Errorf("%s is a link that leads out of the scanned folders, and is not followed: pass its target with --definitions", name)
}

func (f Files) read(path string) ([]byte, error) {
	if f.Untrusted.Escapes(path) {
		return nil, LinkError(f.Show(path))
	}
	return textfile.Read(path)
}

// mayInclude is for file(), which can put any text into a queue's name.
func (f Files) mayInclude(path string) bool { return f.Untrusted.Holds(path) || f.Named.Holds(path) }

func (f Files) mayCall(dir, source string) bool {
	return !f.Untrusted.Holds(dir) || f.Untrusted.Holds(filepath.Join(dir, source))
}
