// Package scan reads source code into plain facts. No syntax tree leaves it.
package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/census"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/java"
	"github.com/evcatalog/evcatalog/internal/scan/javascript/node"
	"github.com/evcatalog/evcatalog/internal/scan/php"
	"github.com/evcatalog/evcatalog/internal/scan/python/clients"
	"github.com/evcatalog/evcatalog/internal/scan/rows"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/golang"
	"github.com/evcatalog/evcatalog/internal/scan/java/spring"
	"github.com/evcatalog/evcatalog/internal/scan/php/symfony"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Options adjusts a scan. The zero value suits most repositories.
type Options struct {
	// Tags and Download are for Go.
	Tags     []string
	Download bool
	// ContractsMayBeElsewhere lets a pattern match nothing, as another repository's facts may hold the package.
	ContractsMayBeElsewhere bool
	// ForOthers is set where the facts will be joined, so that contracts count although no application here includes them.
	ForOthers  bool
	Deployment deploy.Options
	// Confined is as in source.Tree.
	Confined bool
	// Memo may be nil.
	Memo *Memo
	// The rest is as in source.Options.
	Contracts []string
	Values    func(service, dir string) map[string][]string
	Progress  func(status string)
	Libraries []rows.Row
}

func (o Options) shared() source.Options {
	if o.Progress == nil {
		o.Progress = func(string) {}
	}
	if o.Values == nil {
		o.Values = func(string, string) map[string][]string { return nil }
	}
	return source.Options{Contracts: o.Contracts, Values: o.Values, Progress: o.Progress, Libraries: o.Libraries}
}

// Scan reads the code under the directories. Positions are relative to the
// deepest directory that holds them all.
func Scan(ctx context.Context, dirs []string, opts Options) (found facts.Facts, err error) {
	// Each service has a guard of its own. This one is for what comes before and after them.
	if fault := bounds.Guard(func() facts.Position { return facts.Position{} }, func() { found, err = scan(ctx, dirs, opts) }); fault != nil {
		return facts.Facts{}, errors.New(fault.Message + "; please report this")
	}
	return found, err
}

func scan(ctx context.Context, dirs []string, opts Options) (facts.Facts, error) {
	var roots []string
	for _, dir := range dirs {
		root, err := resolve(dir)
		if err != nil {
			return facts.Facts{}, err
		}
		roots = append(roots, root)
	}
	if len(roots) == 0 {
		return facts.Facts{}, nil
	}
	tree, err := source.Walk(roots, commonAncestor(roots))
	if err != nil {
		return facts.Facts{}, err
	}
	tree.Confined = opts.Confined
	deployments, err := deploy.New(tree, opts.Deployment)
	if err != nil {
		return facts.Facts{}, err
	}
	programs, applications := opts.Memo.open(tree)
	found, matched, err := golang.Scan(ctx, tree, golang.Options{
		Options: opts.shared(), Tags: opts.Tags, Download: opts.Download, Deployments: deployments, Memo: programs,
	})
	if err != nil {
		return facts.Facts{}, err
	}
	var taken []string
	for _, s := range found.Services {
		taken = append(taken, s.Name)
	}
	loader := application.NewLoader(tree, opts.shared(), deployments)
	loader.Memo = applications
	apps := slices.Concat(symfony.Find(loader), spring.Find(loader), script.Find(loader, node.Dialect), script.Find(loader, clients.Dialect))
	if len(apps) == 0 && opts.ForOthers {
		apps = slices.Concat(application.OnlyContracts(php.Language, symfony.Packages(loader)),
			application.OnlyContracts(java.Language, spring.Modules(loader)),
			script.Contracts(loader, node.Dialect), script.Contracts(loader, clients.Dialect))
	}
	others, alsoMatched := application.Read(ctx, loader, apps, taken)
	if err := ctx.Err(); err != nil {
		return facts.Facts{}, err
	}
	found.Services, found.Types = append(found.Services, others.Services...), append(found.Types, others.Types...)
	found.Directives = append(found.Directives, others.Directives...)
	found.Constants, found.ExchangeConstants = append(found.Constants, others.Constants...), append(found.ExchangeConstants, others.ExchangeConstants...)
	found.Contracts, found.Problems = append(found.Contracts, others.Contracts...), slices.Concat(found.Problems, others.Problems, tree.Problems)
	found.Candidates.All = append(found.Candidates.All, others.Candidates.All...)
	found.Sources, found.Unread = append(found.Sources, others.Sources...), append(found.Unread, others.Unread...)
	found.Problems, found.Unreached = append(found.Problems, census.Take(tree, &found)...), append(found.Unreached, others.Unreached...)
	matched = slices.Compact(slices.Sorted(slices.Values(append(matched, alsoMatched...))))
	// In the order of a join of stored facts, so that the two give the same catalogue.
	slices.SortStableFunc(found.Services, func(a, b facts.Service) int { return cmp.Compare(a.Dir, b.Dir) })
	for i := range found.Services {
		found.Services[i].HideSecrets()
	}
	profiles, problems, err := opts.Memo.describe(tree, deployments)
	found.Profiles, found.Problems, found.Definitions = profiles, append(found.Problems, problems...), deployments.Definitions()
	if err != nil {
		return found, err
	}
	if found.ContractsNamed = matched; opts.ContractsMayBeElsewhere {
		return found, nil
	}
	return found, checkContractsFound(opts.Contracts, matched)
}

// checkContractsFound fails on any pattern that names nothing: its events would be missed in silence.
func checkContractsFound(patterns, matched []string) error {
	for _, pattern := range patterns {
		if !slices.Contains(matched, pattern) {
			return fmt.Errorf("no package or class matches --contracts %q: give a folder, an import path, a namespace or the end of one; "+
				"if it is a dependency, run \"go mod download\" or \"composer install\" first", pattern)
		}
	}
	return nil
}

func resolve(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && strings.HasSuffix(dir, "..."):
		return "", fmt.Errorf("there is no folder %s: name the folder without the dots; everything below it is scanned", dir)
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s: name the folder that holds the services' source", dir)
	case err != nil:
		return "", fmt.Errorf("opening the folder to scan: %w", err)
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file: name a folder of source code, and pass a topology with --definitions", dir)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func commonAncestor(dirs []string) string {
	ancestor := dirs[0]
	for _, dir := range dirs[1:] {
		for {
			rel, err := filepath.Rel(ancestor, dir)
			if err != nil || filepath.IsLocal(rel) {
				break
			}
			ancestor = filepath.Dir(ancestor)
		}
	}
	return ancestor
}
