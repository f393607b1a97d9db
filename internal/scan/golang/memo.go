package golang

import (
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Memo keeps what one scan has found, so that the scan of another revision follows only the programs
// whose input differs. It goes by load.Program.ID, and holds no syntax or types. The zero value is empty.
type Memo struct {
	load.Memo
	// mains are what deployments were matched to.
	mains    []string
	programs map[string]followed
	packages map[string]packageFindings
}

// followed is what a program was found to do, and the packages that it is built from.
type followed struct {
	findings
	packages []string
}

func (m *Memo) remember(r *reader, programs []*program) {
	r.prog.Remember(&m.Memo)
	m.mains, m.programs, m.packages = idsOf(r.prog, mainsOf(r.prog)), map[string]followed{}, map[string]packageFindings{}
	for _, p := range programs {
		found := p.findings
		found.Service = p.Service.Clone()
		m.programs[r.prog.ID(p.entry)] = followed{found, idsOf(r.prog, load.Closure([]*load.Package{p.entry}))}
	}
	for pkg, found := range r.packages {
		m.packages[r.prog.ID(pkg)] = found
	}
}

// recall fills in the programs that are as they were, and gives the packages that the others need.
func (m *Memo) recall(r *reader, programs []*program, changes *source.Changes) (wanted []*load.Package) {
	prog := r.prog
	if m == nil || !changes.SameSettings() || !slices.Equal(m.mains, idsOf(prog, mainsOf(prog))) {
		return prog.Packages
	}
	needed := map[*load.Package]bool{}
	for _, p := range programs {
		packages, known := load.Closure([]*load.Package{p.entry}), m.programs[prog.ID(p.entry)]
		p.recalled = slices.Equal(known.packages, idsOf(prog, packages)) &&
			!slices.ContainsFunc(packages, func(pkg *load.Package) bool { return !prog.Unchanged(pkg, changes) })
		if p.recalled {
			p.findings = known.findings
			maps.Copy(r.reached, p.reached)
		}
		for _, pkg := range packages {
			needed[pkg] = needed[pkg] || !p.recalled
		}
	}
	for _, pkg := range prog.Packages {
		if needed[pkg] || pkg.Permanent {
			wanted = append(wanted, pkg)
		} else {
			prog.Recall(&m.Memo, pkg)
			r.packages[pkg] = m.packages[prog.ID(pkg)]
		}
	}
	return wanted
}

func idsOf(prog *load.Program, packages []*load.Package) (ids []string) {
	for _, pkg := range packages {
		ids = append(ids, prog.ID(pkg))
	}
	return ids
}
