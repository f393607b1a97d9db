package load

import (
	"path/filepath"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Memo keeps what was found out about packages, for the scan of another revision. The zero value is empty.
type Memo struct {
	// listed holds the packages of each folder, with the names of their files alone.
	listed   map[string][]listing
	problems map[string][]facts.Problem
}

type listing struct {
	name, script                        string
	filenames, clientFiles, importPaths []string
}

// ID is the same for a package in two revisions, if it comes from the same place.
func (p *Program) ID(pkg *Package) string {
	if pkg.Origin == Model {
		return pkg.Path
	} else if pkg.Module.Version != "" {
		return pkg.Path + "@" + pkg.Module.Version
	}
	return pkg.Path + " " + p.Relative(pkg.Dir) + " " + pkg.Script
}

// Unchanged reports whether a package has the files that it had in the revision before.
func (p *Program) Unchanged(pkg *Package, changes *source.Changes) bool {
	return pkg.Origin == Model || changes.SameFolder(p.Relative(pkg.Dir))
}

// Remember fills a memo, once every entry has been visited.
func (p *Program) Remember(m *Memo) {
	m.listed, m.problems = map[string][]listing{}, map[string][]facts.Problem{}
	for _, pkg := range p.Scanned {
		dir := p.Relative(pkg.Dir)
		m.listed[dir] = append(m.listed[dir], listing{pkg.Name, pkg.Script, baseNames(pkg.filenames), baseNames(pkg.clientFiles), pkg.importPaths})
	}
	for _, pkg := range p.Packages {
		m.problems[p.ID(pkg)] = pkg.problems
	}
}

// Recall gives a package that will not be loaded the problems that it had.
func (p *Program) Recall(m *Memo, pkg *Package) { pkg.problems = m.problems[p.ID(pkg)] }

// recallFolder gives the packages of a folder that has not changed, which spares asking the go command.
func (p *Program) recallFolder(opts Options, m *Module, dir string) (found []*Package) {
	if opts.Memo == nil || !opts.Tree.Changes.SameFolder(p.Relative(dir)) {
		return nil
	}
	for _, l := range opts.Memo.listed[p.Relative(dir)] {
		found = append(found, &Package{
			Name: l.name, Dir: dir, Script: l.script, Module: m, Path: m.pathOf(dir),
			filenames: within(dir, l.filenames), clientFiles: within(dir, l.clientFiles), importPaths: slices.Clone(l.importPaths),
		})
	}
	return found
}

func baseNames(paths []string) (names []string) {
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return names
}

func within(dir string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}
