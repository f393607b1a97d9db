package application

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// describeLinkage says what the applications take from other repositories. Each file counts
// as a package, named after its first class, since that is what an import names.
func describeLinkage(apps []*Application, runs []*Run, l *facts.Linkage) {
	seen := map[*ir.File]bool{}
	for i, r := range runs {
		for _, file := range r.Files {
			library := r.library[file]
			isContracts := slices.ContainsFunc(file.Classes, func(c *ir.Class) bool { return r.isContracts(c, r.Loader.Contracts) })
			if len(file.Classes) == 0 || seen[file] || library == nil && !isContracts {
				continue
			}
			source := facts.Source{At: facts.Position{File: file.Path}, Package: packageOf(file), Contracts: isContracts, OnDisk: r.paths[file]}
			if library != nil {
				source.Module, source.Copy = library.Module, library.From == "vendor"
			}
			seen[file], l.Sources = true, append(l.Sources, source)
		}
		if r.Service.Name == "" {
			continue
		}
		for _, name := range apps[i].Uninstalled {
			l.Unread = append(l.Unread, facts.Unread{Package: name, At: r.Loader.At(apps[i].Manifest, 0), Needed: true, Contracts: true})
		}
		l.Unread = append(l.Unread, r.unread()...)
	}
}

func packageOf(file *ir.File) string { return file.Classes[0].Name }

// unread gives the imported classes that have no source here, and whose names say that they are contracts.
func (r *Run) unread() (all []facts.Unread) {
	seen := map[string]bool{}
	for _, file := range r.Files {
		for _, name := range slices.Concat(slices.Sorted(maps.Values(file.Imports)), file.Statics, file.Wildcards) {
			if seen[name] || !contracts.Match(r.Loader.Contracts, "", name, asPath.Replace(name)) || r.hasSourceFor(name) {
				continue
			}
			own := r.sameOwner(file, name)
			seen[name], all = true, append(all, facts.Unread{Package: name, At: facts.Position{File: file.Path}, Needed: true, Contracts: own})
		}
	}
	return all
}

func (r *Run) sameOwner(file *ir.File, imported string) bool {
	if r.language.Owner == nil {
		return false
	}
	owner := r.language.Owner(file.Package)
	return owner != "" && strings.HasPrefix(imported, owner)
}

// hasSourceFor takes a class, a member of one, or a package. Generated code may be missing from a package that is there.
func (r *Run) hasSourceFor(name string) bool {
	return r.Class(name) != nil || slices.ContainsFunc(r.Files, func(f *ir.File) bool {
		return f.Package != "" && contracts.Match(r.Loader.Contracts, "", f.Package, asPath.Replace(f.Package)) &&
			strings.HasPrefix(asPath.Replace(name)+"/", asPath.Replace(f.Package)+"/")
	})
}

var asPath = strings.NewReplacer(`\`, "/", ".", "/")

// OnlyContracts gives a stand-in for an application that includes the libraries, as in a repository that holds nothing else.
func OnlyContracts(language *Language, libraries []Library) []*Application {
	if len(libraries) == 0 {
		return nil
	}
	return []*Application{{Language: language, Libraries: libraries, Evaluate: func(*Run) {}, standIn: true}}
}
