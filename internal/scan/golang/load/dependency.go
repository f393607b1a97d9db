package load

import (
	"go/build"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"

	"golang.org/x/mod/module"
)

// moduleCache asks the go command at most once, and only when needed.
func moduleCache() func() string {
	return sync.OnceValue(func() string {
		cmd := exec.Command("go", "env", "GOMODCACHE")
		cmd.Dir, cmd.Env = os.TempDir(), append(os.Environ(), offline...)
		out, _ := cmd.Output() // with no cache, its modules are merely missing
		return strings.TrimSpace(string(out))
	})
}

// replaced finds a package through a replace directive that names a directory.
func (r *resolver) replaced(path string, building *Module) *Package {
	for prefix := path; prefix != "." && prefix != "/"; prefix = filepath.ToSlash(filepath.Dir(prefix)) {
		// A replace directive does nothing for a module that is not required, which counts where a required one has the package.
		_, inWorkspace := building.workspace[prefix]
		required := building.requirement(path).Path
		if target, ok := building.replacement(prefix); ok && target.Version == "" && (inWorkspace || required == "" || len(prefix) <= len(required)) {
			return r.read(path, r.outsideModule(prefix, target.Path, "", FromReplace))
		}
	}
	return nil
}

func (m *Module) requirement(path string) (found module.Version) {
	for _, required := range m.requires {
		if _, ok := under(required.Path, path); ok && len(required.Path) > len(found.Path) {
			found = required
		}
	}
	return found
}

func (m *Module) requiresPackage(path string) bool { return m.requirement(path).Path != "" }

// dependency finds a package in an enclosing module, vendor or the module cache.
func (r *resolver) dependency(path string, from *Package, building *Module) *Package {
	if pkg := r.read(path, from.Module); pkg != nil {
		return pkg
	}
	required := building.requirement(path)
	if required.Path == "" {
		return nil
	}
	stored := required
	if target, ok := building.replacement(required.Path); ok {
		stored = target
	}
	vendored := filepath.Join(building.Dir, "vendor", required.Path)
	if pkg := r.read(path, r.outsideModule(required.Path, vendored, stored.Version, FromVendor)); pkg != nil {
		return pkg
	}
	dir := r.cacheDir(stored)
	if dir == "" {
		return nil
	}
	m := r.outsideModule(required.Path, dir, stored.Version, FromCache)
	mayWrap := len(m.requires) == 0 && (lexicon.WrapperPath.Has(path) || r.opts.IsClient(path)) // it has no go.mod to say so
	if r.requiresClient(m) || mayWrap || sameOwner(path, building.Path) || r.opts.IsContracts(&Package{Path: path, Module: m, Origin: Dependency}) {
		return r.read(path, m)
	}
	return nil
}

func (r *resolver) outsideModule(path, dir, version string, from Source) *Module {
	if r.outside[dir] == nil {
		r.outside[dir] = &Module{Path: path, Dir: dir, Version: version, From: from}
		if from == FromCache {
			r.outside[dir].requires = (&Program{}).readModule(dir).requires
		}
	}
	return r.outside[dir]
}

// read gives a package of a module, whether or not it is under the roots.
func (r *resolver) read(path string, m *Module) *Package {
	rest, ok := under(m.Path, path)
	if !ok {
		return nil
	}
	dir := filepath.Join(m.Dir, rest)
	if pkg, known := r.byDir[dir]; known {
		return pkg
	}
	if r.byDir[dir] = nil; !r.mayRead(dir, m) {
		return nil
	}
	target := build.Default
	target.ReadDir = func(dir string) ([]fs.FileInfo, error) { return r.safeEntries(dir, m) }
	target.GOOS, target.GOARCH, target.CgoEnabled, target.BuildTags = targetOS, targetArch, true, r.opts.Tags
	listed, _ := target.ImportDir(dir, 0) // it lists the files that it could read
	pkg := &Package{Path: path, Name: listed.Name, Dir: dir, Module: m, Origin: Dependency, importPaths: listed.Imports}
	for _, name := range slices.Concat(listed.GoFiles, listed.CgoFiles) {
		pkg.filenames = append(pkg.filenames, filepath.Join(dir, name))
	}
	if len(pkg.filenames) > 0 {
		r.byDir[dir] = pkg
	}
	return r.byDir[dir]
}

// worthReading keeps out third-party code that has nothing to do with a broker.
func (r *resolver) worthReading(pkg, from *Package, building *Module) bool {
	_, local := building.replacement(pkg.Module.Path)
	return local && pkg.Module.From != FromCache || pkg.Contracts || r.toClient[pkg] || pkg.Module == from.Module || sameOwner(pkg.Path, building.Path)
}

// sameOwner reports whether two paths start with the same host and account.
func sameOwner(a, b string) bool {
	aWords, bWords := strings.Split(a, "/"), strings.Split(b, "/")
	n := 1
	if slices.Contains([]string{"github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "gitee.com"}, aWords[0]) {
		n = 2
	}
	return len(aWords) >= n && len(bWords) >= n && slices.Equal(aWords[:n], bWords[:n])
}

// siblings gives the contracts packages at and below one beyond the roots.
func (r *resolver) siblings(pkg *Package) []*Package {
	if pkg.Origin != Dependency {
		return nil
	}
	m, top := pkg.Module, pkg.Dir
	if r.opts.IsContracts(&Package{Path: m.Path, Module: m, Origin: Dependency}) {
		top = m.Dir
	}
	var found []*Package
	_ = filepath.WalkDir(top, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if dir != top && source.Skipped(entry.Name()) {
			return filepath.SkipDir
		}
		if sibling := r.read(m.Path+filepath.ToSlash(strings.TrimPrefix(dir, m.Dir)), m); sibling != nil {
			if r.link(sibling, m); sibling.Contracts {
				found = append(found, sibling)
			}
		}
		return nil
	})
	return found
}
