package javascript

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// extensions is in the order in which a module is looked for, so that a compiled twin is never read.
var extensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"}

// IsSource leaves out declarations and minified code.
func IsSource(path string) bool {
	return slices.Contains(extensions, filepath.Ext(path)) && !strings.HasSuffix(path, ".d.ts") && !strings.Contains(filepath.Base(path), ".min.")
}

// IsManifest also takes the files by which a monorepo's tools mark a project.
func IsManifest(path string) bool {
	return slices.Contains([]string{"package.json", "project.json", "tsconfig.app.json", "tsconfig.lib.json", "deno.json"}, filepath.Base(path))
}

// IsEntry goes by the usual names.
func IsEntry(path string) bool {
	return slices.Contains([]string{"main", "index", "server", "app", "worker"}, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

type resolver struct {
	packages
	// named holds the folders of the repository's own packages.
	named   map[string][]string
	located sync.Map
}

// NewResolver finds modules as Node and TypeScript's compiler do, but prefers source to what is built from it.
func NewResolver(loader *application.Loader, _ []string) script.Resolver {
	r := &resolver{packages: packages{loader: loader}, named: map[string][]string{}}
	for _, path := range loader.Files {
		if dir := filepath.Dir(path); filepath.Base(path) == "package.json" && !lexicon.BuildFolder.Has(filepath.Base(dir)) {
			r.named[r.manifestIn(dir).Name] = append(r.named[r.manifestIn(dir).Name], dir)
		}
	}
	return r
}

func (r *resolver) Describe(dir string) (name string, starts bool) {
	m := r.manifestIn(dir)
	starts = r.exists(filepath.Join(dir, "tsconfig.app.json"))
	for command := range m.Scripts {
		starts = starts || command == "start" || strings.HasPrefix(command, "start:")
	}
	return strings.TrimPrefix(m.Name, "@"), starts
}

func (r *resolver) Package(module string) string {
	words := strings.Split(module, "/")
	switch {
	case module == "" || strings.ContainsAny(module[:1], "./#~") || words[0] == "@":
		return ""
	case module[0] == '@' && len(words) > 1:
		return words[0] + "/" + words[1]
	}
	return words[0]
}

const installed = string(filepath.Separator) + "node_modules" + string(filepath.Separator)

func (r *resolver) Installed(path string) (facts.Contracts, bool) {
	at := strings.LastIndex(path, installed)
	if at < 0 {
		return facts.Contracts{}, false
	}
	name := r.Package(filepath.ToSlash(path[at+len(installed):]))
	return facts.Contracts{Module: name, Version: r.manifestIn(filepath.Join(path[:at]+installed, name)).Version, From: "vendor"}, true
}

// Locate gives the file itself for the empty name, unless it is a compiled twin.
func (r *resolver) Locate(from, module string) string {
	if module == "" {
		return r.file(from)
	}
	request := [2]string{filepath.Dir(from), module}
	known, found := r.located.Load(request)
	if !found {
		known, _ = r.located.LoadOrStore(request, r.locate(request[0], module))
	}
	path, _ := known.(string)
	return path
}

func (r *resolver) locate(dir, module string) string {
	if module[0] == '.' || module[0] == '/' {
		if found := r.module(filepath.Join(dir, module)); found != "" {
			return found
		}
		return r.relocated(dir, module)
	}
	name := r.Package(module)
	within := "." + strings.TrimPrefix(module, name)
	for _, above := range r.ancestors(dir) {
		a := r.aliasesIn(above)
		paths := expand(a.paths, module)
		if a.base != "" && !slices.Contains(slices.Collect(maps.Keys(r.manifestIn(above).Dependencies)), name) {
			paths = append(paths, filepath.Join(a.base, module))
		}
		for _, path := range paths {
			if found := r.module(path); found != "" {
				return found
			}
		}
		if link := linked.FindStringSubmatch(r.manifestIn(above).Dependencies[name]); link != nil {
			if found := r.inPackage(filepath.Join(above, link[1]), within); found != "" {
				return found
			}
		}
	}
	// Of several copies, the nearest counts. A package's own name is no import of itself, but of a library that it is named after.
	candidates := slices.DeleteFunc(slices.Clone(r.named[name]), func(other string) bool { return name == "" || within == "." && source.Within(other, dir) })
	for _, above := range r.ancestors(dir) {
		if i := slices.IndexFunc(candidates, func(other string) bool { return source.Within(above, other) }); i >= 0 && r.isOwn(dir, name) {
			return r.inPackage(candidates[i], within)
		}
	}
	return r.inInstalled(dir, name, within)
}

var linked = regexp.MustCompile(`^(?:file:|link:|portal:)(.*)`)

// isOwn is false for a name such as "redis" that a package of the repository shares with a library which is required by version.
func (r *resolver) isOwn(dir, name string) bool {
	return name[0] == '@' || !slices.ContainsFunc(r.ancestors(dir), func(above string) bool {
		version := strings.TrimLeft(r.manifestIn(above).Dependencies[name], "^~>=")
		return version != "" && version[0] >= '2' && version[0] <= '9'
	})
}

// inInstalled reads an installed package only if it holds contracts, or is of the same scope as the code that imports it.
func (r *resolver) inInstalled(dir, name, within string) string {
	scope, _, scoped := strings.Cut(name, "/")
	ofTeam := scoped && slices.ContainsFunc(r.ancestors(dir), func(above string) bool { return strings.HasPrefix(r.manifestIn(above).Name, scope+"/") })
	if name == "" || !ofTeam && !contracts.Match(r.loader.Contracts, "", name) {
		return ""
	}
	for _, above := range r.ancestors(dir) {
		if found := r.inPackage(filepath.Join(above, "node_modules", name), within); found != "" {
			return found
		}
	}
	return ""
}

func (r *resolver) ancestors(dir string) (all []string) {
	for ; source.Within(r.loader.Base, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		all = append(all, dir)
	}
	return all
}

// relocated finds shared code that an image has in another place than the repository, as after "COPY shared /app/shared".
func (r *resolver) relocated(dir, module string) string {
	words := strings.Split(module, "/")
	first := slices.IndexFunc(words, lexicon.SharedFolder.Has)
	if first < 0 {
		return ""
	}
	for _, above := range r.ancestors(dir) {
		if found := r.module(filepath.Join(append([]string{above}, words[first:]...)...)); found != "" {
			return found
		}
	}
	return ""
}

func (r *resolver) inPackage(dir, module string) string {
	for _, entry := range r.manifestIn(dir).entries(module) {
		if found := r.sourceOf(filepath.Join(dir, entry)); found != "" {
			return found
		}
	}
	return ""
}

func (r *resolver) module(path string) string {
	if found := r.sourceOf(path); found != "" || r.manifestIn(path).Name == "" {
		return found
	}
	return r.inPackage(path, ".")
}

var built = regexp.MustCompile(`^(.*)/(?:dist|build|lib|out)(?:/(?:esm|cjs|src))?(/.*|$)`)

// sourceOf gives the file at a path, or the one that it is built from.
func (r *resolver) sourceOf(path string) string {
	paths := []string{path}
	if match := built.FindStringSubmatch(filepath.ToSlash(path)); match != nil && source.Within(r.loader.Base, filepath.FromSlash(match[1])) {
		paths = []string{filepath.Join(match[1], "src", match[2]), path, filepath.Join(match[1], match[2])}
		if strings.Contains(filepath.ToSlash(path)+"/", "/lib/") { // more often a folder of source
			paths[0], paths[1] = paths[1], paths[0]
		}
	}
	for _, path := range paths {
		for _, file := range []string{path, filepath.Join(path, "index")} {
			if found := r.file(file); found != "" {
				return found
			}
		}
	}
	return ""
}

func (r *resolver) file(path string) string {
	if slices.Contains(extensions, filepath.Ext(path)) {
		path = strings.TrimSuffix(strings.TrimSuffix(path, filepath.Ext(path)), ".d")
	}
	for _, extension := range extensions {
		if r.exists(path + extension) {
			return path + extension
		}
	}
	if path = strings.TrimSuffix(path, ".json") + ".json"; r.exists(path) {
		return path
	}
	return ""
}

func (r *resolver) exists(path string) bool { return script.Exists(r.loader, path) }
