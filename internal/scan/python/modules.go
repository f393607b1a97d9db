package python

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// imports runs the modules, and gives the file their names. In a function the names are its own variables.
func (l *lowerer) imports(n *syntax.Node) *ir.Node {
	block, module := ir.Make(ir.Block, n, ""), n.Get("module_name").String()
	if n.Find("wildcard_import") != nil {
		l.File.Everything, block.Kids = append(l.File.Everything, module), []*ir.Node{ir.Make(ir.Require, n, module)}
	}
	for _, part := range n.Children {
		if part.Field != "name" {
			continue
		}
		name := cmp.Or(part.Get("name"), part).Text
		local, from := cmp.Or(part.Get("alias").String(), name), ir.Import{From: module, Name: name}
		if module == "" {
			from = ir.Import{From: name}
		}
		block.Kids = append(block.Kids, ir.Make(ir.Require, n, ir.Dotted(module, name)), ir.Make(ir.Require, n, from.From))
		if module == "" && local == name { // import a.b gives a
			local, _, _ = strings.Cut(name, ".")
			from.From = local
		}
		if known, bound := l.File.Bindings[local]; !bound {
			l.File.Bindings[local] = from
		} else if known != from && l.Function != l.File.Script {
			v := ir.Make(ir.Require, n, from.From)
			if from.Name != "" {
				v = ir.Make(ir.Member, n, from.Name, v)
			}
			block.Kids = append(block.Kids, script.Declare(n, local, v, ir.Type{}))
		}
	}
	return block
}

var importStatement = regexp.MustCompile(`^\s*(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*\)|(?:[^\n\\]|\\\n)*)`)

// Imports gives the modules that a text may import. What is imported from a package may be a module too.
func Imports(text string) (modules []string) {
	for start := 0; start < len(text); {
		line, _, _ := strings.Cut(text[start:], "\n")
		if words := strings.TrimSpace(line); strings.HasPrefix(words, "import ") || strings.HasPrefix(words, "from ") {
			modules = append(modules, modulesOf(importStatement.FindStringSubmatch(text[start:min(len(text), start+8000)]))...)
		}
		start += len(line) + 1
	}
	return modules
}

func modulesOf(match []string) (modules []string) {
	if match == nil {
		return nil
	}
	for line := range strings.Lines(strings.Trim(match[2], "()")) {
		names, _, _ := strings.Cut(line, "#")
		for name := range strings.SplitSeq(names, ",") {
			if words := strings.Fields(name); len(words) > 0 && plainName.MatchString(words[0]) {
				modules = append(modules, ir.Dotted(match[1], words[0]))
			}
		}
	}
	if match[1] != "" {
		return append(modules, match[1])
	}
	for _, module := range modules { // import a.b runs a too
		if first, _, nested := strings.Cut(module, "."); nested {
			modules = append(modules, first)
		}
	}
	return modules
}

// IsSource leaves out what only installs a package.
func IsSource(path string) bool {
	return filepath.Ext(path) == ".py" && filepath.Base(path) != "setup.py"
}

// IsManifest reports whether a file marks a project.
func IsManifest(path string) bool {
	return slices.Contains([]string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile"}, filepath.Base(path))
}

// IsEntry goes by the usual names.
func IsEntry(path string) bool {
	return slices.Contains([]string{"main.py", "app.py", "manage.py", "__main__.py", "server.py", "worker.py", "run.py"}, filepath.Base(path))
}

type resolver struct {
	loader *application.Loader
	// homes holds, for each name of a package or a module, the folders outside any package that have one.
	homes   map[string][]string
	located sync.Map
	// names holds those of all the repository's modules and their folders.
	names map[string]bool
}

// NewResolver finds modules without an interpreter: in the folders around the importing file, and then in the repository's other projects.
func NewResolver(loader *application.Loader, files []string) script.Resolver {
	r := &resolver{loader: loader, homes: map[string][]string{}, names: map[string]bool{}}
	for _, path := range files {
		name, dir := strings.TrimSuffix(filepath.Base(path), ".py"), filepath.Dir(path)
		for ; source.Within(loader.Base, dir) && dir != filepath.Dir(dir); name, dir = filepath.Base(dir), filepath.Dir(dir) {
			if r.names[name] = true; r.offers(dir, filepath.Join(dir, name)) && !slices.Contains(r.homes[name], dir) {
				r.homes[name] = append(r.homes[name], dir)
			}
		}
	}
	return r
}

// offers reports whether a folder has a package, or a module, for other projects.
func (r *resolver) offers(dir, path string) bool {
	if r.isPackage(dir) {
		return lexicon.SharedFolder.Has(filepath.Base(dir)) && !r.isPackage(filepath.Dir(dir))
	}
	return lexicon.SharedFolder.Has(filepath.Base(dir)) || r.isPackage(path) && !lexicon.UntellingFolder.Has(filepath.Base(path))
}

func (r *resolver) isPackage(dir string) bool {
	return script.Exists(r.loader, filepath.Join(dir, "__init__.py"))
}

func (r *resolver) Locate(from, module string) string {
	if module == "" {
		return from
	}
	request := [2]string{filepath.Dir(from), module}
	known, found := r.located.Load(request)
	if !found {
		known, _ = r.located.LoadOrStore(request, r.locate(request[0], module))
	}
	if path, _ := known.(string); path != from || module[0] == '.' {
		return path
	}
	return "" // pika.py imports the library
}

func (r *resolver) locate(dir, module string) string {
	name := strings.TrimLeft(module, ".")
	if name != module {
		for range len(module) - len(name) - 1 {
			dir = filepath.Dir(dir)
		}
		return r.module(dir, name)
	}
	first, _, _ := strings.Cut(name, ".")
	var around []string
	for above := dir; source.Within(r.loader.Base, above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		around = append(around, above)
	}
	// Within a package a module of the same name is no rival of a library, as app/logging.py is none.
	for _, inPackage := range []bool{false, true} {
		for _, above := range around {
			found := cmp.Or(r.module(above, name), r.module(filepath.Join(above, "src"), name))
			if found != "" && r.isPackage(above) == inPackage && (!inPackage || !lexicon.CommonLibrary.Has(first)) {
				return found
			}
		}
	}
	for _, above := range around {
		for _, home := range r.homes[first] {
			if found := r.module(home, name); found != "" && source.Within(above, home) && !lexicon.CommonLibrary.Has(first) {
				return found
			}
		}
	}
	return ""
}

func (r *resolver) module(dir, name string) string {
	path := filepath.Join(append([]string{dir}, strings.Split(name, ".")...)...)
	for _, file := range []string{filepath.Join(path, "__init__.py"), path + ".py"} {
		if script.Exists(r.loader, file) {
			return file
		}
	}
	return ""
}

func (r *resolver) Describe(dir string) (name string, starts bool) {
	type project struct{ Name string }
	var manifest struct {
		Project project
		Tool    struct{ Poetry project }
	}
	_ = toml.Unmarshal([]byte(r.loader.Peek(filepath.Join(dir, "pyproject.toml"))), &manifest) // without a name, the folder's serves
	return cmp.Or(manifest.Project.Name, manifest.Tool.Poetry.Name), script.Exists(r.loader, filepath.Join(dir, "manage.py"))
}

// Installed is false for every file, as no virtual environment is read.
func (r *resolver) Installed(string) (facts.Contracts, bool) { return facts.Contracts{}, false }

func (r *resolver) Package(module string) string {
	first, _, _ := strings.Cut(module, ".")
	if r.names[first] {
		return ""
	}
	return first
}
