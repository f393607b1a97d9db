package javascript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
)

// manifest is what is used of a package.json.
type manifest struct {
	Name, Version, Main, Module string
	Scripts, Dependencies       map[string]string
	Exports                     json.RawMessage
	Imports                     map[string]json.RawMessage
	Aliases                     map[string]string `json:"_moduleAliases"`
}

// compilerSettings is what is used of a tsconfig.json.
type compilerSettings struct {
	Extends         json.RawMessage
	CompilerOptions struct {
		BaseURL *string
		Paths   map[string][]string
	}
}

// aliases gives the folders that the names of modules may stand for. All its paths are absolute.
type aliases struct {
	base  string
	paths map[string][]string
}

// packages reads the manifests and the compiler's settings, each once.
type packages struct {
	loader    *application.Loader
	manifests sync.Map
	settings  sync.Map
}

// read takes JSON with comments, as both kinds of file may have them. A field of another type than is expected is left out.
func (p *packages) read(path string, into any) bool {
	text := p.loader.Peek(path)
	if strings.TrimSpace(text) == "" {
		return false
	}
	plain, err := hujson.Standardize([]byte(text))
	if err != nil {
		problem := facts.BrokenFile(p.loader.At(path, 0), "not valid JSON, so the modules that it names are not found", "check its commas, quotes and braces")
		problem.Broken = false
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &problem.At.Line) // the line stays 0 if the error has none
		p.loader.Report(problem)
		return false
	}
	_ = json.Unmarshal(plain, into)
	return true
}

// manifestIn gives the zero value for a folder that has none.
func (p *packages) manifestIn(dir string) *manifest {
	known, found := p.manifests.Load(dir)
	if !found {
		m := &manifest{}
		p.read(filepath.Join(dir, "package.json"), m)
		known, _ = p.manifests.LoadOrStore(dir, m)
	}
	m, _ := known.(*manifest)
	return m
}

// aliasesIn gives those that a folder's own files declare.
func (p *packages) aliasesIn(dir string) aliases {
	known, found := p.settings.Load(dir)
	if !found {
		a := aliases{paths: map[string][]string{}}
		for _, name := range []string{"jsconfig.json", "tsconfig.base.json", "tsconfig.json"} {
			p.addCompilerPaths(&a, filepath.Join(dir, name), 0)
		}
		for name, target := range p.manifestIn(dir).Aliases {
			a.paths[name], a.paths[name+"/*"] = []string{filepath.Join(dir, target)}, []string{filepath.Join(dir, target, "*")}
		}
		for name, targets := range p.manifestIn(dir).Imports {
			for _, target := range textsIn(targets) {
				a.paths[name] = append(a.paths[name], filepath.Join(dir, target))
			}
		}
		known, _ = p.settings.LoadOrStore(dir, a)
	}
	a, _ := known.(aliases)
	return a
}

func (p *packages) addCompilerPaths(a *aliases, path string, depth int) {
	const maxDepth = 8
	var s compilerSettings
	if depth > maxDepth || !p.read(path, &s) {
		return
	}
	dir := filepath.Dir(path)
	for _, parent := range textsIn(s.Extends) {
		if strings.HasPrefix(parent, ".") {
			p.addCompilerPaths(a, filepath.Join(dir, strings.TrimSuffix(parent, ".json")+".json"), depth+1)
		}
	}
	if base := s.CompilerOptions.BaseURL; base != nil {
		a.base = filepath.Join(dir, *base)
	}
	for name, targets := range s.CompilerOptions.Paths {
		a.paths[name] = nil
		for _, target := range targets {
			a.paths[name] = append(a.paths[name], filepath.Join(cmp.Or(a.base, dir), target))
		}
	}
}

// textsIn gives the strings of a value that may be one, a list of them, or a map by conditions.
func textsIn(raw json.RawMessage) (texts []string) {
	var text string
	var list []json.RawMessage
	var byName map[string]json.RawMessage
	if json.Unmarshal(raw, &text) == nil {
		return []string{text}
	} else if json.Unmarshal(raw, &list) != nil && json.Unmarshal(raw, &byName) == nil {
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			list = append(list, byName[name])
		}
	}
	for _, item := range list {
		texts = append(texts, textsIn(item)...)
	}
	return texts
}

// expand gives the paths that a table of patterns has for a name, by its longest pattern first.
func expand(patterns map[string][]string, name string) (paths []string) {
	for _, pattern := range slices.Backward(slices.Sorted(maps.Keys(patterns))) {
		before, after, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(name, before)
		if rest, ends := strings.CutSuffix(rest, after); starts && ends && (wild || rest == "") {
			for _, target := range patterns[pattern] {
				paths = append(paths, strings.Replace(target, "*", rest, 1))
			}
		}
	}
	return paths
}

// entries gives the paths that a package has for one of its modules, such as "." or "./events".
func (m *manifest) entries(module string) []string {
	var byModule map[string]json.RawMessage
	patterns := map[string][]string{}
	_ = json.Unmarshal(m.Exports, &byModule) // a plain string is for "." alone
	for name, targets := range byModule {
		patterns[name] = textsIn(targets)
	}
	paths := expand(patterns, module)
	if module == "." && paths == nil {
		paths = append(textsIn(m.Exports), m.Module, m.Main)
	}
	return append(slices.DeleteFunc(paths, func(path string) bool { return path == "" }), module, filepath.Join("src", module))
}
