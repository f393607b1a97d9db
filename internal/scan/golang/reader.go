package golang

import (
	"context"
	"maps"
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
	mutex    sync.Mutex
	packages map[*load.Package]packageFindings
	// reached holds the functions that any program has entered, and the client calls that it has made.
	reached map[facts.Position]bool
}

// packageFindings is what a package shows without being run.
type packageFindings struct {
	uses       constantUses
	directives []directive
}

func newReader(prog *load.Program, table *clients.Table) *reader {
	return &reader{
		prog: prog, index: eval.NewIndex(prog, table), clients: table,
		packages: map[*load.Package]packageFindings{}, reached: map[facts.Position]bool{},
	}
}

// Loaded implements load.Reader.
func (r *reader) Loaded(pkg *load.Package) {
	r.index.Add(pkg)
	found := packageFindings{usesIn(r.prog, pkg), directivesIn(r.prog, pkg)}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.packages[pkg] = found
}

func (r *reader) uses() constantUses {
	all := newConstantUses()
	for _, found := range r.packages {
		all.add(found.uses)
	}
	return all
}

// Releasing implements load.Reader.
func (r *reader) Releasing(pkg *load.Package) {
	r.index.Remove(pkg)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for i := range r.packages[pkg].directives {
		r.packages[pkg].directives[i].function = nil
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
	p.ran, p.reached, p.subscribers = map[facts.Position]bool{}, map[facts.Position]bool{}, r.subscribersOf(result)
	for function := range result.Entered {
		p.reached[r.prog.Position(function.Pos())] = true
	}
	for call := range result.Called {
		p.reached[r.prog.Position(call)] = true
	}

	r.mutex.Lock()
	defer r.mutex.Unlock()
	maps.Copy(r.reached, p.reached)
	for _, pkg := range load.Closure([]*load.Package{p.entry}) {
		for _, d := range r.packages[pkg].directives {
			if d.function == nil || result.Entered[d.function] {
				p.ran[d.At] = true
			}
		}
	}
}
