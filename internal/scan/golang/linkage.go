package golang

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// describeLinkage says what the scanned code offers to other repositories, and what it takes from them.
func describeLinkage(prog *load.Program, candidates facts.Candidates, isContracts func(*load.Package) bool) facts.Linkage {
	l := facts.Linkage{Candidates: candidates}
	loaded, contractsModules := map[*load.Package]bool{}, []string(nil)
	for _, pkg := range prog.Packages {
		if loaded[pkg] = true; pkg.Origin == load.Model || pkg.Name == "main" {
			continue
		}
		if pkg.Contracts && !slices.Contains(contractsModules, pkg.Module.Path) {
			contractsModules = append(contractsModules, pkg.Module.Path)
		}
		cached := pkg.Module.From == load.FromCache
		for _, name := range pkg.Filenames() {
			l.Sources = append(l.Sources, facts.Source{
				At: facts.Position{File: prog.Relative(name)}, Module: pkg.Module.Path, Package: pkg.Path, Contracts: pkg.Contracts,
				Copy: cached || pkg.Module.From == load.FromVendor, Cached: cached, OnDisk: name,
			})
		}
	}
	modules, unread := map[*load.Module]bool{}, map[facts.Unread]bool{}
	for _, pkg := range prog.Scanned {
		if m := pkg.Module; !modules[m] && m.Path != "" {
			modules[m], l.Modules = true, append(l.Modules, facts.Module{Path: m.Path, At: facts.Position{File: prog.Relative(m.Dir)}})
		}
		for _, path := range pkg.Unread() {
			own := pkg.Module.SharesOwner(path)
			saysContracts := isContracts(&load.Package{Path: path, Name: path[strings.LastIndex(path, "/")+1:], Origin: load.Dependency})
			// What is missing from a module that was read is generated code, which no download would bring.
			inReadModule := slices.ContainsFunc(contractsModules, func(module string) bool { return load.Under(module, path) })
			u := facts.Unread{Package: path, Needed: loaded[pkg], Contracts: own && saysContracts && !inReadModule}
			if (own || saysContracts) && !unread[u] && len(pkg.Filenames()) > 0 {
				unread[u] = true
				u.At.File = prog.Relative(pkg.Filenames()[0])
				l.Unread = append(l.Unread, u)
			}
		}
	}
	return l
}
