package load

import (
	"context"
	"go/token"
	"go/types"
	"sync"
	"sync/atomic"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
)

// maxKeptSource bounds the source, in bytes, whose syntax waits in memory for its program's turn.
const maxKeptSource = 6 << 20

// preview parses the packages for the opaque types that it names, which must all be
// declared before any package is checked. What it has no room for is parsed again later.
func (p *Program) preview(ctx context.Context, packages []*Package) {
	p.opaque = map[string]*types.Package{}
	var declaring sync.Mutex
	var kept atomic.Int64
	largest := p.largestProgram()
	parallel.Each(len(packages), func(i int) {
		if ctx.Err() != nil {
			return
		}
		pkg := packages[i]
		syntax := &pkg.contents
		if pkg.Permanent || largest[pkg] || kept.Load() < maxKeptSource {
			p.parse(pkg)
			for _, file := range pkg.Files {
				kept.Add(int64(file.FileEnd - file.FileStart))
			}
		} else {
			syntax = &contents{}
			for _, name := range pkg.filenames {
				syntax.parseFile(token.NewFileSet(), pkg, name, 0)
			}
		}
		declaring.Lock()
		defer declaring.Unlock()
		p.declareOpaque(pkg, syntax)
	})
}

// largestProgram gives the packages of the entry with the most files. They will be in memory together anyway.
func (p *Program) largestProgram() map[*Package]bool {
	var largest []*Package
	most := 0
	for i := range p.Entries {
		closure, files := Closure(p.Entries[i:i+1]), 0
		for _, pkg := range closure {
			files += len(pkg.filenames)
		}
		if files > most {
			largest, most = closure, files
		}
	}
	packages := map[*Package]bool{}
	for _, pkg := range largest {
		packages[pkg] = true
	}
	return packages
}
