// Package load finds, parses and type-checks Go programs without their
// dependencies.
//
// Only programs that import a client library are parsed in full. A client
// library is replaced by its model, and every other missing package, the
// standard library included, by opaque types. The type information is therefore
// partial, and its readers must expect gaps.
package load

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Options says what to load.
type Options struct {
	Tree *source.Tree
	Tags []string
	// Download lets the go command fetch the modules that lead to a client.
	Download bool
	// Model gives the source that stands in for a client library.
	Model func(importPath string) (canonicalPath, source string, ok bool)
	// IsClient reports whether importing a package can mean using a broker.
	IsClient    func(importPath string) bool
	IsContracts func(*Package) bool
	// Memo may be nil.
	Memo *Memo
}

// Program is every package that a scan needs. Their syntax and types are in memory only during Visit.
type Program struct {
	Fset *token.FileSet
	// Entries are the main packages that import a client, however indirectly.
	// Where there is none, each module gets an empty one.
	Entries []*Package
	// Packages lists every parsed package after those that it imports.
	Packages []*Package
	// Scanned lists every package under the roots, parsed or not.
	Scanned []*Package
	Tagged  []Tagged

	base      string
	reporting sync.Mutex
	problems  []facts.Problem
	// byFile holds the sourceFile of each *token.File.
	byFile sync.Map
	opaque map[string]*types.Package
	reader Reader
	// wrappers marks the imports that MayWrapClient.
	wrappers map[string]bool
	// workspaces holds each go.work by its directory.
	workspaces map[string]replacements
}

// Origin says where a package's source came from.
type Origin int

// The origins.
const (
	Scanned Origin = iota
	// Dependency is read from a replace target, vendor or the module cache.
	Dependency
	Model
)

// Package is one Go package.
type Package struct {
	Path, Name string
	// Dir is absolute. It is empty for a model.
	Dir string
	// Script is set where one folder holds several programs, each run by naming its file.
	Script    string
	Module    *Module
	Origin    Origin
	Contracts bool
	// Permanent is set for the contracts and what they import, which stay loaded.
	Permanent bool
	Imports   []*Package
	contents
	residence

	filenames   []string
	clientFiles []string
	// unreadable is set where a file cannot be opened, so that nothing shows what it imports.
	unreadable  bool
	source      string
	importPaths []string
	resolved    map[string]*Package
	problems    []facts.Problem
	// missing holds the imports of its own module that have no files.
	missing []string
}

// contents is what a package holds only while it is loaded.
type contents struct {
	Files []*ast.File
	Types *types.Package
	Info  *Info

	// surveys has one for each of Files, until the package is checked.
	surveys        []*survey
	parsed, broken bool
	damage         []token.Pos
	docsOnce       sync.Once
	docs           map[token.Pos]string
}

// Find lists and links the Go packages under the roots.
func Find(ctx context.Context, opts Options) (*Program, error) {
	prog := &Program{Fset: token.NewFileSet(), base: opts.Tree.Base, wrappers: map[string]bool{}}
	modules := prog.findModules(opts.Tree)
	scanned, err := prog.list(ctx, modules, opts)
	if err != nil {
		return nil, err
	}
	r := newResolver(prog, opts, scanned)
	if opts.Download {
		r.download(ctx, modules)
	}
	for _, pkg := range scanned {
		r.link(pkg, pkg.Module)
	}
	prog.problems = append(prog.problems, r.hiddenWrappers(modules)...)
	prog.Scanned, prog.Entries, prog.Tagged = scanned, r.entries(), r.tagged(modules)
	contracts := r.contracts()
	prog.Packages = Closure(slices.Concat(prog.Entries, contracts))
	for _, pkg := range Closure(contracts) {
		pkg.Permanent = true
	}
	for _, pkg := range prog.Packages {
		for _, imported := range pkg.Imports {
			pkg.height = max(pkg.height, imported.height+1)
		}
	}
	return prog, ctx.Err()
}

// Problems gives what kept source from being read. It is complete once every entry has been visited.
func (p *Program) Problems() []facts.Problem {
	p.reporting.Lock()
	defer p.reporting.Unlock()
	problems := slices.Clone(p.problems)
	for _, pkg := range p.Packages {
		problems = append(problems, pkg.problems...)
	}
	return append(problems, p.missingPackages()...)
}

// missingPackages makes one problem of a module's missing packages: they usually have one cause.
func (p *Program) missingPackages() (problems []facts.Problem) {
	missing := map[*Module][]string{}
	for _, pkg := range p.Packages {
		missing[pkg.Module] = append(missing[pkg.Module], pkg.missing...)
	}
	for _, pkg := range p.Packages {
		paths := slices.Compact(slices.Sorted(slices.Values(missing[pkg.Module])))
		if delete(missing, pkg.Module); len(paths) == 0 {
			continue
		}
		message := "there are no Go files for the imported package " + paths[0]
		if len(paths) > 1 {
			message += fmt.Sprintf(", nor for %d more", len(paths)-1)
		}
		problems = append(problems, facts.Problem{
			At: facts.Position{File: p.Relative(filepath.Join(pkg.Module.Dir, "go.mod"))}, Message: message,
			Fix: "if such a package is generated and holds keys or handlers, generate it first; if it needs a build tag, pass --tags",
		})
	}
	return problems
}

// Closure lists the packages and all that they import, imports first.
func Closure(roots []*Package) []*Package {
	var order []*Package
	seen := map[*Package]bool{}
	var visit func(*Package)
	visit = func(pkg *Package) {
		if seen[pkg] {
			return
		}
		seen[pkg] = true
		for _, imported := range pkg.Imports {
			visit(imported)
		}
		order = append(order, pkg)
	}
	for _, pkg := range roots {
		visit(pkg)
	}
	return order
}
