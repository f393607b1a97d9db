package golang

import (
	"cmp"
	"fmt"
	"go/constant"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// matchedContracts gives the patterns that name a package.
func matchedContracts(prog *load.Program, patterns []string, base string) []string {
	return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		matches := contractsMatcher([]string{pattern}, base)
		return !slices.ContainsFunc(prog.Packages, func(pkg *load.Package) bool { return pkg.Contracts && matches(pkg) })
	})
}

// describeContracts says which copy of each module the constants were read from.
func describeContracts(prog *load.Program, programs []*program) (described []facts.Contracts) {
	users := map[*load.Module][]string{}
	for _, p := range programs {
		for _, pkg := range load.Closure([]*load.Package{p.entry}) {
			if pkg.Contracts {
				users[pkg.Module] = append(users[pkg.Module], p.Service.Name)
			}
		}
	}
	lines := map[*load.Module][]string{}
	for _, pkg := range prog.Packages {
		for _, c := range contractsConstants(pkg) {
			lines[pkg.Module] = append(lines[pkg.Module], fmt.Sprintf("%s.%s=%q", pkg.Path, c.Name(), constant.StringVal(c.Val())))
		}
	}
	for module, constants := range lines {
		described = append(described, facts.Contracts{
			Module: cmp.Or(module.Path, prog.Relative(module.Dir)), Version: module.Version, From: string(module.From), Digest: contracts.Digest(constants),
			Services: users[module],
		})
	}
	return facts.MergeContracts(described)
}
