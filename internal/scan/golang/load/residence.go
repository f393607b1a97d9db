package load

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
)

// Reader is told of each package as it comes and goes, from any goroutine.
type Reader interface {
	// Loaded follows the same call for the package's imports.
	Loaded(*Package)
	// Releasing must drop whatever refers to the package's syntax or types.
	Releasing(*Package)
}

// residence keeps a package in memory from the first program that needs it to the last.
type residence struct {
	loading sync.Mutex
	loaded  atomic.Bool
	// users counts the programs that import the package and are yet to finish.
	users atomic.Int32
	// height is the length of the longest chain of imports below it.
	height int
}

// Open loads the permanent packages, and has reader told of them and of all that follow.
// Wanted holds every package that will be visited, and the permanent ones.
func (p *Program) Open(ctx context.Context, reader Reader, wanted []*Package) {
	p.preview(ctx, wanted)
	p.reader = reader
	p.loadAll(ctx, slices.DeleteFunc(slices.Clone(p.Packages), func(pkg *Package) bool { return !pkg.Permanent }))
}

// Visit calls visit for each entry, on every core, while the entry and all that it imports are loaded.
func (p *Program) Visit(ctx context.Context, entries []*Package, visit func(i int)) {
	closures := make([][]*Package, len(entries))
	for i := range entries {
		closures[i] = Closure(entries[i : i+1])
		for _, pkg := range closures[i] {
			pkg.users.Add(1)
		}
	}
	parallel.Each(len(entries), func(i int) {
		p.guard(entries[i], func() {
			if p.loadAll(ctx, closures[i]); ctx.Err() == nil {
				visit(i)
			}
		})
		for _, pkg := range closures[i] {
			if pkg.users.Add(-1) == 0 && !pkg.Permanent {
				p.release(pkg)
			}
		}
	})
}

// guard reports a fault in the scan of one program, so that the others go on.
func (p *Program) guard(entry *Package, scan func()) {
	if fault := bounds.Guard(func() facts.Position { return facts.Position{File: p.Relative(entry.Dir)} }, scan); fault != nil {
		p.reporting.Lock()
		defer p.reporting.Unlock()
		p.problems = append(p.problems, *fault)
	}
}

// loadAll starts with the lowest packages, which wait for no others.
func (p *Program) loadAll(ctx context.Context, packages []*Package) {
	pending := slices.DeleteFunc(slices.Clone(packages), func(pkg *Package) bool { return pkg.loaded.Load() })
	slices.SortStableFunc(pending, func(a, b *Package) int { return cmp.Compare(a.height, b.height) })
	parallel.Each(len(pending), func(i int) {
		if ctx.Err() == nil {
			p.load(pending[i])
		}
	})
}

// load cannot deadlock, as locks are taken along imports and those have no cycle.
func (p *Program) load(pkg *Package) {
	pkg.loading.Lock()
	defer pkg.loading.Unlock()
	if pkg.loaded.Load() {
		return
	}
	if !pkg.parsed {
		p.parse(pkg)
	}
	for _, imported := range pkg.Imports {
		p.load(imported)
	}
	p.check(pkg)
	p.reader.Loaded(pkg)
	pkg.loaded.Store(true)
}

func (p *Program) release(pkg *Package) {
	p.reader.Releasing(pkg)
	pkg.contents = contents{}
	pkg.loaded.Store(false)
}
