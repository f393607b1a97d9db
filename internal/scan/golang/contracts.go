package golang

import (
	"go/constant"
	"go/types"
	"path/filepath"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// contractsMatcher accepts the packages that a pattern names or lies above: by
// folder, by import path, or by the end of either.
func contractsMatcher(patterns []string, base string) func(*load.Package) bool {
	return func(pkg *load.Package) bool {
		dir, _ := filepath.Rel(base, pkg.Dir)
		if pkg.Origin != load.Scanned {
			dir = ""
		}
		return pkg.Name != "main" && (contracts.Match(patterns, pkg.Dir, pkg.Path, filepath.ToSlash(dir)) ||
			len(patterns) == 0 && contracts.Match(nil, "", pkg.Name))
	}
}

// readContracts describes the contracts' exported string constants, and how this scan's code uses them.
func readContracts(prog *load.Program, programs []*program, uses constantUses) facts.Candidates {
	roles := newRoles()
	for _, p := range programs {
		roles.add(p.roles)
	}
	found := facts.Candidates{KeysAreTyped: roles.typedKeys}
	for _, pkg := range prog.Packages {
		for _, c := range contractsConstants(pkg) {
			candidate := facts.Candidate{Constant: prog.Constant(c, constant.StringVal(c.Val())), Package: pkg.Path, Uses: uses.of(c, roles)}
			if facts.Literal(candidate.Value).IsPattern() {
				continue
			}
			if named, ok := types.Unalias(c.Type()).(*types.Named); ok {
				candidate.Enumerated = !lexicon.KeyName.Has(named.Obj().Name())
			}
			candidate.Looks = looks(c, candidate.Value)
			found.All = append(found.All, candidate)
		}
	}
	return found
}

func contractsConstants(pkg *load.Package) (found []*types.Const) {
	if !pkg.Contracts {
		return nil
	}
	for _, name := range pkg.Types.Scope().Names() {
		if c, ok := pkg.Types.Scope().Lookup(name).(*types.Const); ok && c.Exported() && c.Val().Kind() == constant.String {
			found = append(found, c)
		}
	}
	return found
}

// looks says what a constant's name and value suggest.
func looks(c *types.Const, value string) facts.Meaning {
	names := []string{c.Name()}
	if named, ok := types.Unalias(c.Type()).(*types.Named); ok {
		names = append(names, named.Obj().Name())
	}
	switch {
	case contracts.NamesNoEvent(value, names):
		return facts.MeansOther
	case contracts.NamesExchange(names):
		return facts.MeansExchange
	}
	return facts.MeansKey
}
