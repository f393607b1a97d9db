// Package golang reads Go services into facts.
package golang

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Options adjusts a scan.
type Options struct {
	source.Options
	Tags        []string
	Download    bool
	Deployments *deploy.Deployments
	// Memo is filled or, if the tree has Changes, used. It may be nil.
	Memo *Memo
}

// program is an entry point and what it was found to do. It refers to nothing that is released with its packages.
type program struct {
	entry      *load.Package
	deployable *deploy.Deployable
	findings
	// recalled is set where the findings are those of another revision.
	recalled bool
}

type findings struct {
	Service  facts.Service
	problems []facts.Problem
	payloads payloads
	roles    roles
	// ran holds the directives whose function it runs, by their place.
	ran map[facts.Position]bool
	// reached holds the functions that it has entered, and the client calls that it has made.
	reached map[facts.Position]bool
	// subscribers holds the functions through which it has come to consume a queue.
	subscribers []subscriber
}

// Scan reads the Go code in a tree. It also gives the patterns of opts.Contracts that name a package.
func Scan(ctx context.Context, tree *source.Tree, opts Options) (found facts.Facts, matched []string, err error) {
	opts.Progress("reading Go packages")
	table, isContracts := clients.NewTable(opts.Libraries), contractsMatcher(opts.Contracts, tree.Base)
	loading := load.Options{Tree: tree, Tags: opts.Tags, Download: opts.Download, Model: clients.Model, IsClient: table.IsClient, IsContracts: isContracts}
	if opts.Memo != nil {
		loading.Memo = &opts.Memo.Memo
	}
	prog, err := load.Find(ctx, loading)
	if err != nil {
		return found, nil, err
	}
	r := newReader(prog, table)
	programs := evaluate(ctx, tree, r, opts)
	if err := ctx.Err(); err != nil {
		return found, nil, err
	}
	found = facts.Facts{Problems: prog.Problems(), Types: mergePayloads(programs), Unreached: r.unreached()}
	found.Problems = append(found.Problems, leftOut(tree, prog, programs)...)
	r.findUnstarted(programs)
	for _, p := range programs {
		dropUndescribedReads(p.Service.Consumers, found.Types)
		if len(p.entry.Filenames()) == 0 {
			p.Service.Library = p.entry.Path
		}
		found.Services = append(found.Services, p.Service)
		found.Problems = append(found.Problems, p.problems...)
	}
	found.Linkage = describeLinkage(prog, readContracts(prog, programs, r.uses()), isContracts)
	found.Constants, found.ExchangeConstants = found.Candidates.Classify()
	found.Contracts = describeContracts(prog, programs)
	addDirectives(prog, r.packages, programs, &found)
	return found, matchedContracts(prog, opts.Contracts, tree.Base), nil
}

// evaluate gives the programs that touch AMQP, named.
func evaluate(ctx context.Context, tree *source.Tree, r *reader, opts Options) []*program {
	var programs []*program
	for i, deployable := range matchDeployments(r.prog, opts.Deployments) {
		entry := r.prog.Entries[i]
		programs = append(programs, newProgram(r.prog, entry))
		programs[i].deployable = deployable
	}
	r.prog.Open(ctx, r, opts.Memo.recall(r, programs, tree.Changes))
	if opts.Memo != nil && tree.Changes == nil {
		defer opts.Memo.remember(r, slices.Clone(programs))
	}
	run := func(programs []*program, values func(*program) map[string][]string) {
		programs = slices.DeleteFunc(slices.Clone(programs), func(p *program) bool { return p.recalled })
		entries := make([]*load.Package, len(programs))
		for i, p := range programs {
			entries[i] = p.entry
		}
		var done atomic.Int32
		r.prog.Visit(ctx, entries, func(i int) {
			r.follow(ctx, programs[i], values(programs[i]))
			opts.Progress(fmt.Sprintf("following programs: %d of %d", done.Add(1), len(programs)))
		})
	}
	shared := opts.Values("", "")
	run(programs, func(*program) map[string][]string { return shared })
	programs = slices.DeleteFunc(programs, func(p *program) bool {
		return !p.Service.TouchesAMQP() && len(p.problems) == 0 && !declaresPublish(r.packages[p.entry].directives)
	})
	nameServices(tree, programs)
	// Names are known only now, so a service with values of its own runs again.
	own := func(p *program) map[string][]string { return opts.Values(p.Service.Name, p.Service.Dir) }
	run(slices.DeleteFunc(slices.Clone(programs), func(p *program) bool { return own(p) == nil }), own)
	return programs
}

func newProgram(prog *load.Program, entry *load.Package) *program {
	return &program{entry: entry, findings: findings{Service: facts.Service{Dir: prog.Relative(entry.Dir), Language: "go"}}}
}

// mainsOf gives the entries, and then the programs that use no broker.
func mainsOf(prog *load.Program) []*load.Package {
	mains := slices.Clone(prog.Entries)
	for _, pkg := range prog.Scanned {
		if pkg.Name == "main" && !slices.Contains(prog.Entries, pkg) {
			mains = append(mains, pkg)
		}
	}
	return mains
}

// matchDeployments gives one for each entry. The programs that use no broker take their own containers out of the running.
func matchDeployments(prog *load.Program, deployments *deploy.Deployments) []*deploy.Deployable {
	if len(prog.Entries) == 0 {
		return nil
	}
	mains := mainsOf(prog)
	programs := make([]deploy.Program, len(mains))
	for i, pkg := range mains {
		programs[i] = deploy.Program{Dir: filepath.Join(pkg.Dir, pkg.Script), Root: pkg.Module.Dir, Module: pkg.Module.Path, Runtime: []string{"golang"}}
	}
	return deployments.Match(programs)[:len(prog.Entries)]
}
