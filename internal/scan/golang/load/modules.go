package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Module is a Go module.
type Module struct {
	// Path is empty for code that has no go.mod.
	Path string
	Dir  string
	// Version is set for a copy in vendor or the module cache.
	Version string
	From    Source

	// listed holds the directories within the module that were asked for.
	listed []string
	// sourceDirs holds the directories at and below those that have Go files.
	sourceDirs []string
	// direct holds those of requires that are not marked as indirect.
	requires, direct []module.Version
	// workspace comes before replaces, and is shared by the modules under one go.work.
	replaces, workspace replacements
}

// Source is where a module was found.
type Source string

// The sources.
const (
	FromRoots   Source = "scanned"
	FromReplace Source = "replace"
	FromVendor  Source = "vendor"
	FromCache   Source = "module cache"
)

// findModules gives the modules under the roots, and those that enclose a root.
func (p *Program) findModules(tree *source.Tree) []*Module {
	var modules []*Module
	byDir := map[string]*Module{}
	add := func(dir, listed string) {
		if byDir[dir] == nil {
			byDir[dir] = p.readModule(dir)
			modules = append(modules, byDir[dir])
		}
		if !slices.Contains(byDir[dir].listed, listed) {
			byDir[dir].listed = append(byDir[dir].listed, listed)
		}
	}
	for _, root := range tree.Roots {
		moduleDirs, sourceDirs := goDirs(tree.Under(root))
		isModule := map[string]bool{}
		for _, dir := range moduleDirs {
			isModule[dir] = true
			add(dir, dir)
		}
		outer, found := enclosing(root, "go.mod")
		if !found {
			outer = root
		}
		for _, dir := range sourceDirs {
			owner := dir
			for owner != root && !isModule[owner] {
				owner = filepath.Dir(owner)
			}
			if !isModule[owner] {
				owner = outer
				add(outer, root)
			}
			byDir[owner].sourceDirs = append(byDir[owner].sourceDirs, dir)
		}
	}
	return modules
}

// goDirs gives the directories that hold a go.mod, and those that hold Go files.
func goDirs(files []string) (moduleDirs, sourceDirs []string) {
	for _, path := range files {
		if filepath.Base(path) == "go.mod" {
			moduleDirs = append(moduleDirs, filepath.Dir(path))
		} else if strings.HasSuffix(path, ".go") {
			sourceDirs = append(sourceDirs, filepath.Dir(path))
		}
	}
	slices.Sort(sourceDirs)
	return moduleDirs, slices.Compact(sourceDirs)
}

// enclosing finds the nearest directory, from dir upward, that holds a file.
func enclosing(dir, name string) (string, bool) {
	for {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

func (p *Program) report(at facts.Position, message, fix string) {
	p.problems = append(p.problems, facts.Problem{At: at, Message: message, Fix: fix, Omits: facts.OmitsFile})
}

func readModFile(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() && !source.SafeLink(path, confine.Around(filepath.Dir(path))) {
		return nil
	}
	data, _ := textfile.Read(path) // a file that cannot be read has nothing to say
	return data
}

func (p *Program) readModule(dir string) *Module {
	path := filepath.Join(dir, "go.mod")
	data := readModFile(path)
	m := &Module{Path: modfile.ModulePath(data), Dir: dir, From: FromRoots, replaces: replacements{}}
	asWritten := func(_, version string) (string, error) { return version, nil }
	file, err := modfile.Parse(p.Relative(path), data, asWritten)
	if err != nil {
		// A newer Go may add directives; the lax parser skips them, and replace too.
		file, err = modfile.ParseLax(p.Relative(path), data, asWritten)
	}
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		p.report(facts.Position{File: p.Relative(path)}, "go.mod does not parse, so its dependencies were not read: "+facts.WithoutLiterals(first),
			"correct the file")
		return m
	}
	for _, r := range file.Require {
		if m.requires = append(m.requires, r.Mod); !r.Indirect {
			m.direct = append(m.direct, r.Mod)
		}
	}
	m.replaces.add(dir, file.Replace)
	m.workspace = p.workspaceAround(dir)
	return m
}
