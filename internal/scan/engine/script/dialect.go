// Package script holds what dynamic languages share: how their programs are found, the part
// of their standard libraries that is alike, their settings, and the ground on which each client's model stands.
package script

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
)

// Dialect is a dynamic language with its clients.
type Dialect struct {
	Language *application.Language
	// Title is its name for people, and Runtime is as in deploy.Program.
	Title   string
	Runtime []string
	// IsSource, IsManifest and IsEntry judge a file by its path. An entry is where a program is likely to start.
	IsSource, IsManifest, IsEntry func(path string) bool
	// Imports gives the modules that a text seems to import. It need not parse, and may give too many.
	Imports func(text string) []string
	// Open prepares to find modules among the files.
	Open func(loader *application.Loader, files []string) Resolver
	// Signs are words of which a file that uses a client has one.
	Signs []string
	Sinks interpret.Sinks
	// Clients gives the models for one pass over a program.
	Clients func(*Program) []Client
}

// Resolver knows a language's modules and manifests. It must be safe for concurrent use.
type Resolver interface {
	// Locate gives the path of the module that an import in a file names, or "".
	Locate(from, module string) string
	// Describe gives the name of the package in a folder, and whether its manifest says how to start it.
	Describe(dir string) (name string, starts bool)
	// Installed gives the package that a path is in, if that was installed and is not the repository's own.
	Installed(path string) (facts.Contracts, bool)
	// Package gives the name of the package that an import is from, or "" for a relative one.
	Package(module string) string
}

// Exists reports whether there is a file that may be read. It asks the disk only for one in a folder that the walk has left out.
func Exists(loader *application.Loader, path string) bool {
	if _, walked := slices.BinarySearch(loader.Files, path); walked {
		return true
	}
	relative := filepath.ToSlash(strings.TrimPrefix(filepath.Dir(path), loader.Base)) + "/"
	if !strings.Contains(relative, "/_") && !strings.Contains(relative, "/node_modules/") {
		return false
	}
	info, err := os.Stat(path)
	_, allowed := loader.Resolve(path)
	return err == nil && allowed && info.Mode().IsRegular()
}

// Find gives the programs that use a client, by their own code or by what they import.
func Find(loader *application.Loader, dialect *Dialect) (apps []*application.Application) {
	w := open(loader, dialect)
	if len(w.files) == 0 || !w.mayUseClient() {
		return nil
	}
	w.link()
	for _, root := range slices.Sorted(maps.Keys(w.roots)) {
		if own := w.ownFiles(root); len(own) > 0 && (w.runs(root) || !w.importedFromOutside(root)) {
			if app := w.application(root, own); app != nil {
				apps = append(apps, app)
			}
		}
	}
	return apps
}

// Contracts gives a stand-in that includes the contracts, for a repository that has no program.
func Contracts(loader *application.Loader, dialect *Dialect) []*application.Application {
	w := open(loader, dialect)
	w.link()
	var chosen []string
	for _, path := range w.files {
		name, _ := w.Describe(w.owner[path])
		if contracts.Match(loader.Contracts, path, loader.Relative(path), name) && w.isProgramCode(path) {
			chosen = append(chosen, path)
		}
	}
	apps := application.OnlyContracts(dialect.Language, w.libraries(w.closure(chosen)))
	for _, app := range apps {
		app.Locate, app.Evaluate = w.Locate, func(r *application.Run) { r.Repeat(facts.Position{}, func() {}) }
	}
	return apps
}
