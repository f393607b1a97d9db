package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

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
