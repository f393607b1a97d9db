package load

import "strings"

// Filenames gives the absolute paths of the package's files. A stand-in for a main package has none.
func (pkg *Package) Filenames() []string { return pkg.filenames }

// Unread gives the imports from other modules whose source was not read.
func (pkg *Package) Unread() (paths []string) {
	for _, path := range pkg.importPaths {
		if pkg.resolved[path] == nil && !IsStandard(path) && (!Under(pkg.Module.Path, path) || pkg.Module.requiresPackage(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

// SharesOwner reports whether an import path is likely to be kept by those who keep the module.
func (m *Module) SharesOwner(path string) bool {
	host, _, _ := strings.Cut(path, "/")
	target, replaced := m.replaces[m.requirement(path).Path]
	return sameOwner(path, m.Path) || replaced && target.Version == "" || !strings.Contains(host, ".")
}

// Under reports whether an import path lies within a module.
func Under(modulePath, path string) bool {
	_, ok := under(modulePath, path)
	return ok
}
