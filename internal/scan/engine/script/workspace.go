package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// workspace is the files of one language, with what each imports.
type workspace struct {
	*Dialect
	Resolver
	loader *application.Loader
	// roots holds each folder that is a package or a program, with its manifest. owner gives the root of each file.
	roots map[string]string
	owner map[string]string
	files []string
	// usesClient, imports and unfound are filled as files are looked at.
	usesClient       map[string]bool
	imports, unfound map[string][]string
}

func open(loader *application.Loader, dialect *Dialect) *workspace {
	w := &workspace{
		Dialect: dialect, loader: loader, roots: map[string]string{}, owner: map[string]string{},
		usesClient: map[string]bool{}, imports: map[string][]string{}, unfound: map[string][]string{},
	}
	for _, path := range loader.Files {
		dir := filepath.Dir(path)
		switch {
		case dialect.IsSource(path) && !source.IsTest(loader.Relative(path)):
			w.files = append(w.files, path)
		case dialect.IsManifest(path) && !isManifestOf(w.roots[dir], dialect), isDockerfile(path) && w.roots[dir] == "":
			w.roots[dir] = path
		}
	}
	return w
}

func isManifestOf(path string, dialect *Dialect) bool { return path != "" && dialect.IsManifest(path) }

func isDockerfile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasPrefix(name, "dockerfile") || name == "containerfile"
}

// mayUseClient spares a repository whose scripts have nothing to do with the broker all further work.
func (w *workspace) mayUseClient() bool {
	found := make([]bool, len(w.files))
	parallel.Each(len(w.files), func(i int) { found[i] = w.mentionsClient(w.loader.Peek(w.files[i])) })
	return slices.Contains(found, true)
}

func (w *workspace) mentionsClient(text string) bool {
	for _, row := range w.loader.Libraries {
		if module, _, _ := row.Split(); strings.Contains(text, module) {
			return true
		}
	}
	return slices.ContainsFunc(w.Signs, func(sign string) bool { return strings.Contains(text, sign) })
}

// link gives each file its root and its imports.
func (w *workspace) link() {
	w.Resolver = w.Open(w.loader, w.files)
	for _, root := range w.loader.Roots {
		if _, known := w.roots[root]; !known {
			w.roots[root] = ""
		}
	}
	w.assignOwners()
	w.read(slices.DeleteFunc(slices.Clone(w.files), func(path string) bool { return !w.isProgramCode(path) }))
	w.splitPrograms()
}

func (w *workspace) assignOwners() {
	for _, path := range w.files {
		w.owner[path] = w.rootOf(path)
	}
}

func (w *workspace) rootOf(path string) string {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, isRoot := w.roots[dir]; isRoot {
			return dir
		}
	}
	return filepath.Dir(path)
}

// read looks at files, and at all that they import.
func (w *workspace) read(paths []string) {
	for len(paths) > 0 {
		uses, found, unfound := make([]bool, len(paths)), make([][]string, len(paths)), make([][]string, len(paths))
		parallel.Each(len(paths), func(i int) {
			text := w.loader.Peek(paths[i])
			if isBundle(text) {
				return
			}
			uses[i], found[i] = w.mentionsClient(text), []string{}
			for _, module := range w.Imports(text) {
				if target := w.Locate(paths[i], module); target != "" && !isGenerated(w.loader.Relative(target)) {
					found[i] = append(found[i], target)
				} else if target == "" {
					unfound[i] = append(unfound[i], module)
				}
			}
		})
		var next []string
		for i, path := range paths {
			w.usesClient[path], w.imports[path], w.unfound[path] = uses[i], found[i], unfound[i]
			next = append(next, found[i]...)
		}
		paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(next))), func(path string) bool {
			_, seen := w.imports[path]
			return seen
		})
	}
}

// isBundle tells what a build has packed by its lines, which no person would make so long.
func isBundle(text string) bool {
	const longLine, small = 400, 20_000
	return len(text) > small && len(text)/(1+strings.Count(text, "\n")) > longLine || strings.Contains(text, "__webpack_require__")
}

func isGenerated(relative string) bool { return strings.Contains("/"+relative, "/generated/") }

// isProgramCode is false for a file that counts only if another imports it.
func (w *workspace) isProgramCode(path string) bool {
	within, _ := filepath.Rel(w.owner[path], path)
	above := strings.Split(w.loader.Relative(w.owner[path]), "/")
	return !lexicon.IsSideline(filepath.ToSlash(within)) && !slices.ContainsFunc(above, lexicon.BuildFolder.Has) && w.Locate(path, "") == path
}

// closure gives files with all that they import.
func (w *workspace) closure(start []string) []string {
	all, seen := slices.Clone(start), map[string]bool{}
	for _, path := range start {
		seen[path] = true
	}
	for i := 0; i < len(all); i++ {
		for _, target := range w.imports[all[i]] {
			if !seen[target] && w.imports[target] != nil {
				seen[target], all = true, append(all, target)
			}
		}
	}
	return all
}
