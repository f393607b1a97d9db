package golang

import (
	"context"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/golang/eval"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// reader takes what the facts need from packages and programs while they are loaded.
type reader struct {
	prog    *load.Program
	index   *eval.Index
	clients *clients.Table

	// mutex guards the rest.
	mutex      sync.Mutex
	uses       constantUses
	directives map[*load.Package][]directive
	// reached holds the functions that any program has entered, and the client calls that it has made.
	reached map[facts.Position]bool
}

func newReader(prog *load.Program, table *clients.Table) *reader {
	return &reader{
		prog: prog, index: eval.NewIndex(prog, table), clients: table,
		uses: newConstantUses(), directives: map[*load.Package][]directive{}, reached: map[facts.Position]bool{},
	}
}

// Loaded implements load.Reader.
func (r *reader) Loaded(pkg *load.Package) {
	r.index.Add(pkg)
	uses, directives := usesIn(r.prog, pkg), directivesIn(r.prog, pkg)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.uses.add(uses)
	r.directives[pkg] = directives
}

// Releasing implements load.Reader.
func (r *reader) Releasing(pkg *load.Package) {
	r.index.Remove(pkg)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for i := range r.directives[pkg] {
		r.directives[pkg][i].function = nil
	}
}

// follow evaluates a loaded program.
func (r *reader) follow(ctx context.Context, p *program, values map[string][]string) {
	results := deploy.Each(p.deployable, func(deployed *deploy.Environment) eval.Result {
		return eval.Run(ctx, r.index, p.entry, eval.Values{Given: values, Deployed: deployed})
	})
	result := results[0]
	for _, other := range results[1:] {
		result.Absorb(other)
	}
	result.Service.Name, result.Service.Dir, result.Service.Language = p.Service.Name, r.prog.Relative(p.entry.Dir), "go"
	p.Service, p.problems = result.Service, result.Problems
	p.payloads, p.roles = describePayloads(r.prog, result.Payloads), rolesOf(r.prog, result.Roles)
	p.ran = map[facts.Position]bool{}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for function := range result.Entered {
		if pkg := r.prog.PackageAt(function.Pos()); pkg != nil && len(pkg.ClientFiles()) > 0 {
			r.reached[r.prog.Position(function.Pos())] = true
		}
	}
	for call := range result.Called {
		r.reached[r.prog.Position(call)] = true
	}
	for _, pkg := range load.Closure([]*load.Package{p.entry}) {
		for _, d := range r.directives[pkg] {
			if d.function == nil || result.Entered[d.function] {
				p.ran[d.At] = true
			}
		}
	}
}
