// Package script holds what dynamic languages share: how their programs are found, the part
// of their standard libraries that is alike, their settings, and the ground on which each client's model stands.
package script

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
	"github.com/evcatalog/evcatalog/internal/scan/source"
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

// splitPrograms finds the programs that share one manifest: folders that each have an entry, and that nothing around them imports.
func (w *workspace) splitPrograms() {
	parts := map[string][]string{}
	for _, path := range w.files {
		if !w.IsEntry(path) || w.imports[path] == nil {
			continue
		}
		root, dir := w.owner[path], filepath.Dir(path)
		for dir != root && lexicon.UntellingFolder.Has(filepath.Base(dir)) {
			dir = filepath.Dir(dir)
		}
		above := filepath.Dir(dir)
		if dir == root || above == root || filepath.Dir(above) == root && lexicon.ProgramsFolder.Has(filepath.Base(above)) || w.roots[root] == "" {
			parts[root] = append(parts[root], dir)
		}
	}
	for root, dirs := range parts {
		if slices.Contains(dirs, root) && w.roots[root] != "" {
			continue
		}
		dirs = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(dirs))), func(dir string) bool { return dir == root || w.entryIsImported(dir) })
		for _, dir := range dirs {
			if len(dirs) > 1 || w.roots[root] == "" || lexicon.ProgramsFolder.Has(filepath.Base(filepath.Dir(dir))) {
				w.roots[dir] = w.roots[root]
			}
		}
	}
	w.assignOwners()
}

func (w *workspace) entryIsImported(dir string) bool {
	for from, targets := range w.imports {
		if !source.Within(dir, from) && slices.ContainsFunc(targets, func(target string) bool { return source.Within(dir, target) && w.IsEntry(target) }) {
			return true
		}
	}
	return false
}

// ownFiles gives a root's code, entries first. A folder of it that the roots below share is none of its own.
func (w *workspace) ownFiles(root string) (own []string) {
	shared, user := map[string]bool{}, map[string]string{}
	folderOf := func(path string) string {
		folder, _, _ := strings.Cut(strings.TrimPrefix(path, root+string(filepath.Separator)), string(filepath.Separator))
		return folder
	}
	for from, targets := range w.imports {
		for _, target := range targets {
			if w.owner[target] == root && w.owner[from] != root && source.Within(root, from) {
				folder := folderOf(target)
				several := user[folder] != "" && user[folder] != w.owner[from] && !lexicon.UntellingFolder.Has(folder)
				shared[folder], user[folder] = shared[folder] || several || lexicon.SharedFolder.Has(folder) || lexicon.Contracts.Has(folder), w.owner[from]
			}
		}
	}
	for _, entries := range []bool{true, false} {
		for _, path := range w.loader.Under(root) {
			if w.owner[path] == root && w.imports[path] != nil && w.IsEntry(path) == entries && !shared[folderOf(path)] && w.isProgramCode(path) {
				own = append(own, path)
			}
		}
	}
	return own
}

// runs reports whether something shows that a root is started.
func (w *workspace) runs(root string) bool {
	_, starts := w.Describe(root)
	return starts || slices.ContainsFunc(w.loader.Under(root), func(path string) bool { return isDockerfile(path) && filepath.Dir(path) == root })
}

func (w *workspace) importedFromOutside(root string) bool {
	for from, targets := range w.imports {
		isToolAbove := source.Within(w.owner[from], root) && w.owner[from] != root && !w.runs(w.owner[from]) && w.roots[root] == w.roots[w.owner[from]]
		if w.owner[from] != root && !isToolAbove && slices.ContainsFunc(targets, func(target string) bool { return w.owner[target] == root }) {
			return true
		}
	}
	return false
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

func (w *workspace) application(root string, own []string) *application.Application {
	all := w.closure(own)
	if !slices.ContainsFunc(all, func(path string) bool { return w.usesClient[path] }) {
		return nil
	}
	name, _ := w.Describe(root)
	app := &application.Application{
		Program: naming.Program{Dir: w.loader.Relative(root), Module: name}, Language: w.Language, Framework: w.Title, Manifest: w.roots[root],
		Sources: own, Sinks: w.Sinks, Signs: w.Signs, Runtime: w.Runtime, Locate: w.Locate,
	}
	if i := slices.IndexFunc(all, func(path string) bool { return w.usesClient[path] }); name == "" && app.Dir != "." {
		app.Module = filepath.Base(root)
	} else if name == "" { // its package serves
		app.Module, _, _ = strings.Cut(strings.TrimPrefix(w.loader.Relative(all[i]), "src/"), "/")
		app.Module = strings.TrimSuffix(app.Module, filepath.Ext(app.Module))
	}
	if app.Manifest == "" {
		app.Manifest = own[0]
	}
	app.Sinks.Anywhere = slices.Clone(app.Sinks.Anywhere)
	for _, row := range w.loader.Libraries {
		_, _, call := row.Split()
		app.Sinks.Anywhere = append(app.Sinks.Anywhere, call)
	}
	app.Libraries = w.libraries(all[len(own):])
	for _, path := range all {
		for _, module := range w.unfound[path] {
			if name := w.Package(module); name != "" && contracts.Match(w.loader.Contracts, "", name) && !slices.Contains(app.Uninstalled, name) {
				app.Uninstalled = append(app.Uninstalled, name)
			}
		}
	}
	app.Evaluate = func(r *application.Run) { evaluate(r, w.Dialect) }
	return app
}

// libraries groups files by their package.
func (w *workspace) libraries(paths []string) (all []application.Library) {
	for _, path := range slices.Sorted(slices.Values(paths)) {
		origin, installed := w.Installed(path)
		if !installed {
			root := w.rootOf(path)
			origin.From = "scanned"
			if origin.Module, _ = w.Describe(root); origin.Module == "" {
				origin.Module = w.loader.Relative(root)
			}
		}
		i := slices.IndexFunc(all, func(l application.Library) bool { return l.Module == origin.Module })
		if i < 0 {
			i, all = len(all), append(all, application.Library{Contracts: origin})
		}
		all[i].Sources = append(all[i].Sources, path)
	}
	return all
}
