package load

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/module"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// MayWrapClient reports whether an import path is that of a package which was not read, and which seems to lead to a client.
func (p *Program) MayWrapClient(importPath string) bool { return p.wrappers[importPath] }

func (r *resolver) requiresClient(m *Module) bool { return r.anyClient(m.requires) }

func (r *resolver) anyClient(requires []module.Version) bool {
	return slices.ContainsFunc(requires, func(v module.Version) bool { return r.opts.IsClient(v.Path) })
}

// cacheDir gives where the module cache has a version, whether or not it is there. It gives "" for one that is not valid.
func (r *resolver) cacheDir(v module.Version) string {
	path, pathErr := module.EscapePath(v.Path)
	version, versionErr := module.EscapeVersion(v.Version)
	if pathErr != nil || versionErr != nil {
		return ""
	}
	return filepath.Join(r.modCache(), path+"@"+version)
}

func (r *resolver) atHand(building *Module, required module.Version) bool {
	if target, replaced := building.replacement(required.Path); replaced && target.Version == "" {
		return true
	} else if replaced {
		required = target
	}
	return slices.ContainsFunc([]string{filepath.Join(building.Dir, "vendor", required.Path), r.cacheDir(required)}, func(dir string) bool {
		_, err := os.Stat(dir)
		return err == nil
	})
}

// suspectWrapper takes an import that has no source here. Only its module's go.mod could say whether it leads to a client, so the name must.
func (r *resolver) suspectWrapper(path string, building *Module) bool {
	if building == nil || !lexicon.WrapperPath.Has(path) && !lexicon.ClientPath(path).Found() || !r.requiresClient(building) {
		return false
	}
	required := building.requirement(path)
	r.prog.wrappers[path] = required.Path != "" && !r.atHand(building, required)
	return r.prog.wrappers[path]
}

// hiddenWrappers reports the modules that need a client although no package of theirs was seen to lead to one.
func (r *resolver) hiddenWrappers(modules []*Module) (problems []facts.Problem) {
	explained := map[*Module]bool{}
	for _, pkg := range r.scanned {
		explained[pkg.Module] = explained[pkg.Module] || r.toClient[pkg]
	}
	for _, m := range modules {
		i := slices.IndexFunc(m.requires, func(v module.Version) bool { return r.opts.IsClient(v.Path) && !slices.Contains(m.direct, v) })
		// A replaced module may need the client in packages that this one never imports.
		if i < 0 || explained[m] || len(m.replaces)+len(m.workspace) > 0 ||
			!slices.ContainsFunc(m.direct, func(v module.Version) bool { return !r.atHand(m, v) }) {
			continue
		}
		problems = append(problems, facts.Problem{
			At: facts.Position{File: r.prog.Relative(filepath.Join(m.Dir, "go.mod"))}, Omits: facts.OmitsFile,
			Message: "this module needs " + m.requires[i].Path + " through a dependency that is not on this machine, so its use of it was not read",
			Fix:     "pass --download",
		})
	}
	return problems
}
