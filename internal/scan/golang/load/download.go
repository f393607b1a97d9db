package load

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// download has the go command fetch the modules that lead to a client, and those that hold contracts. Of a module's
// other direct dependencies it fetches only the go.mod, which is what says whether they do.
func (r *resolver) download(ctx context.Context, modules []*Module) {
	for _, m := range modules {
		asked := map[string]bool{}
		for pending := m.direct; len(pending) > 0; {
			pending = r.downloadAmong(ctx, m, pending, asked)
		}
	}
}

// downloadAmong gives the dependencies of those that it has fetched, in the versions that the scanned module has.
func (r *resolver) downloadAmong(ctx context.Context, m *Module, candidates []module.Version, asked map[string]bool) (next []module.Version) {
	var missing, wanted []string
	for _, v := range candidates {
		if target, replaced := m.replacement(v.Path); replaced && target.Version != "" && !r.atHand(m, v) {
			v = target
		}
		if _, _, modelled := r.opts.Model(v.Path); modelled || asked[v.Path] || module.Check(v.Path, v.Version) != nil {
			continue
		}
		if asked[v.Path] = true; r.atHand(m, v) {
			if requires := requirementsIn(filepath.Join(r.cacheDir(v), "go.mod")); r.anyClient(requires) {
				next = append(next, m.ownVersions(requires)...)
			}
			continue
		}
		if r.opts.IsClient(v.Path) || r.opts.IsContracts(&Package{Path: v.Path, Origin: Dependency}) {
			wanted = append(wanted, v.String())
		} else if r.requiresClient(m) {
			missing = append(missing, v.String())
		}
	}
	for _, listed := range goModules(ctx, missing, "list", "-m", "-e", "-json") {
		requires := requirementsIn(listed.GoMod)
		if r.anyClient(requires) || len(requires) == 0 && lexicon.WrapperPath.Has(listed.Path) {
			wanted = append(wanted, listed.Path+"@"+listed.Version)
		}
	}
	fetched := goModules(ctx, wanted, "mod", "download", "-json")
	for _, name := range wanted {
		i := slices.IndexFunc(fetched, func(f listedModule) bool { return f.Path+"@"+f.Version == name && f.Dir != "" })
		if i < 0 { // the go command's own words are left out, as they may hold a proxy's credentials
			r.prog.problems = append(r.prog.problems, facts.Problem{
				At: facts.Position{File: r.prog.Relative(filepath.Join(m.Dir, "go.mod"))}, Message: name + " could not be downloaded",
				// Without the contracts, the events that would be gaps are not known.
				Omits: facts.OmitsFile, Broken: r.opts.IsContracts(&Package{Path: strings.Split(name, "@")[0], Origin: Dependency}),
				Fix: "run go mod download " + name + " to see why; a private module needs GOPRIVATE and access to its repository",
			})
			continue
		}
		next = append(next, m.ownVersions(requirementsIn(fetched[i].GoMod))...)
	}
	return next
}

// ownVersions gives a dependency's requirements in the versions that this module builds with.
func (m *Module) ownVersions(requires []module.Version) (own []module.Version) {
	for _, v := range requires {
		if found := m.requirement(v.Path); found.Path == v.Path {
			own = append(own, found)
		}
	}
	return own
}

type listedModule struct{ Path, Version, GoMod, Dir string }

// goModules runs the go command outside any module, so that no file of the scanned code is read or written.
func goModules(ctx context.Context, versions []string, command ...string) (all []listedModule) {
	if len(versions) == 0 {
		return nil
	}
	dir, err := os.MkdirTemp("", "evcatalog")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(dir)
	cmd := exec.CommandContext(ctx, "go", append(command, versions...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GO111MODULE=on", "GOWORK=off", "GOTOOLCHAIN=local", "GOFLAGS=-modcacherw")
	out, _ := cmd.Output() // it fails if any one module does, and lists the others all the same
	for decoder := json.NewDecoder(bytes.NewReader(out)); ; {
		var listed listedModule
		if decoder.Decode(&listed) != nil {
			return all
		}
		all = append(all, listed)
	}
}

func requirementsIn(goMod string) (all []module.Version) {
	if file, err := modfile.ParseLax(goMod, readModFile(goMod), nil); err == nil {
		for _, required := range file.Require {
			all = append(all, required.Mod)
		}
	}
	return all
}
