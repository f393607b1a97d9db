package load

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// resolver links import paths to packages.
type resolver struct {
	prog    *Program
	opts    Options
	scanned []*Package
	byDir   map[string]*Package
	byPath  map[string][]*Package
	models  map[string]*Package
	// outside caches modules beyond the roots by directory.
	outside  map[string]*Module
	linking  map[*Package]bool
	toClient map[*Package]bool
	modCache func() string
}

func newResolver(prog *Program, opts Options, scanned []*Package) *resolver {
	r := &resolver{
		prog: prog, opts: opts, scanned: scanned, modCache: moduleCache(),
		byDir: map[string]*Package{}, byPath: map[string][]*Package{}, models: map[string]*Package{},
		outside: map[string]*Module{}, linking: map[*Package]bool{}, toClient: map[*Package]bool{},
	}
	for _, pkg := range scanned {
		r.byDir[pkg.Dir] = pkg
		r.byPath[pkg.Path] = append(r.byPath[pkg.Path], pkg)
	}
	return r
}

// link resolves a package's imports as the module that is being built would.
func (r *resolver) link(pkg *Package, building *Module) {
	if pkg.resolved != nil {
		return
	}
	if pkg.Origin == Scanned {
		building = pkg.Module
	}
	pkg.resolved = map[string]*Package{}
	pkg.Contracts = pkg.Origin != Model && r.opts.IsContracts(pkg)
	r.linking[pkg], r.toClient[pkg] = true, pkg.unreadable
	defer delete(r.linking, pkg)
	for _, path := range pkg.importPaths {
		r.toClient[pkg] = r.toClient[pkg] || r.opts.IsClient(path)
		imported := r.find(path, pkg, building)
		if imported == nil && pkg.Origin != Model && r.suspectWrapper(path, building) {
			r.toClient[pkg] = true
		}
		if imported == nil || r.linking[imported] { // an import cycle is cut where it closes
			continue
		}
		r.link(imported, building)
		if imported.Origin == Dependency && !r.worthReading(imported, pkg, building) {
			continue
		}
		pkg.resolved[path] = imported
		pkg.Imports = append(pkg.Imports, imported)
		r.toClient[pkg] = r.toClient[pkg] || r.toClient[imported]
	}
}

func (r *resolver) find(path string, from *Package, building *Module) *Package {
	if canonical, source, ok := r.opts.Model(path); ok && len(r.byPath[path]) == 0 {
		if r.models[canonical] == nil {
			r.models[canonical] = &Package{Path: canonical, Origin: Model, source: source, filenames: []string{canonical + "/model.go"}}
			r.models[canonical].readImports(func(string) bool { return false })
		}
		return r.models[canonical]
	}
	if from.Origin == Model {
		return nil
	}
	own, inOwnModule := under(from.Module.Path, path)
	if pkg := r.byDir[filepath.Join(from.Module.Dir, own)]; inOwnModule && pkg != nil && pkg.Path == path {
		return pkg
	}
	if pkg := r.replaced(path, building); pkg != nil {
		return pkg
	}
	if pkg := nearest(r.byPath[path], from); pkg != nil {
		return pkg
	}
	if pkg := r.dependency(path, from, building); pkg != nil {
		return pkg
	}
	if from.Module.Path == "" && !IsStandard(path) {
		return r.bySuffix(path, from)
	}
	if inOwnModule && from.Origin == Scanned && !building.requiresPackage(path) {
		from.missing = append(from.missing, path)
	}
	return nil
}

// bySuffix resolves an import in a tree with no go.mod, whose own path is unknown.
func (r *resolver) bySuffix(path string, from *Package) *Package {
	if strings.HasPrefix(path, ".") {
		return r.byDir[filepath.Join(from.Dir, path)]
	}
	for rest, more := path, true; more; _, rest, more = strings.Cut(rest, "/") {
		if pkg := nearest(r.byPath[rest], from); pkg != nil {
			return pkg
		}
	}
	// The package at the root has no folder of its own to go by, only its name.
	for dir := from.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if pkg := r.byDir[filepath.Dir(dir)]; pkg != nil && pkg.Module.Path == "" && strings.HasSuffix(path, "/"+pkg.Name) {
			return pkg
		}
	}
	return nil
}

// nearest chooses among copies of one module by their distance in the tree.
func nearest(candidates []*Package, from *Package) *Package {
	if len(candidates) == 0 {
		return nil
	}
	distance := func(pkg *Package) int {
		rel, _ := filepath.Rel(from.Dir, pkg.Dir)
		return strings.Count(rel, "..")
	}
	return slices.MinFunc(candidates, func(a, b *Package) int { return cmp.Compare(distance(a), distance(b)) })
}

// under gives the rest of an import path within a module.
func under(modulePath, path string) (string, bool) {
	rest, ok := strings.CutPrefix(path, modulePath)
	return rest, ok && modulePath != "" && (rest == "" || rest[0] == '/')
}

// IsStandard reports whether a path looks like the standard library's.
func IsStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return slices.Contains(standardRoots, first)
}

var standardRoots = strings.Fields(`C archive bufio bytes cmp compress container context crypto database debug embed
	encoding errors expvar flag fmt go hash html image index io iter log maps math mime net os path plugin reflect
	regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`)

func (r *resolver) entries() []*Package {
	var mains, libraries []*Package
	imported := map[*Package]bool{}
	for _, pkg := range r.scanned {
		for _, other := range pkg.Imports {
			imported[other] = true
		}
	}
	for _, pkg := range r.scanned {
		switch {
		case !r.toClient[pkg]:
		case pkg.Name == "main":
			mains = append(mains, pkg)
		case !imported[pkg] && (pkg.Name == "" || slices.ContainsFunc(pkg.filenames, declaresMain)): // its package clause is wrong
			pkg.Name = "main"
			mains = append(mains, pkg)
		default:
			libraries = append(libraries, pkg)
		}
	}
	if len(mains) > 0 {
		return mains
	}
	return standIns(libraries)
}

// standIns gives an empty main package for each module that no other one uses,
// which imports all of that module's packages.
func standIns(libraries []*Package) (mains []*Package) {
	used, mainOf := map[*Module]bool{}, map[*Module]*Package{}
	for _, pkg := range libraries {
		for _, imported := range pkg.Imports {
			used[imported.Module] = used[imported.Module] || imported.Module != pkg.Module
		}
	}
	for _, pkg := range libraries {
		if m := pkg.Module; !used[m] && !strings.Contains(pkg.Name, "mock") {
			if mainOf[m] == nil {
				mainOf[m] = &Package{Path: m.Path, Name: "main", Dir: m.listed[0], Module: m}
				mains = append(mains, mainOf[m])
			}
			mainOf[m].Imports = append(mainOf[m].Imports, pkg)
		}
	}
	return mains
}

// contracts gives the contracts under the roots, and the rest of any contracts
// module that they import from: a new event may be in a package of its own.
func (r *resolver) contracts() []*Package {
	var found []*Package
	for _, pkg := range Closure(r.scanned) {
		if pkg.Contracts {
			found = append(append(found, pkg), r.siblings(pkg)...)
		}
	}
	return found
}
