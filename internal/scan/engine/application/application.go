// Package application reads applications into facts. A framework's
// package finds them and says what its calls mean; this one does the rest:
// files, names, contracts, directives and payload types.
package application

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// Language is all that the engine needs of a source language.
type Language struct {
	ir.Language
	// Lower reads one file. Path is as it appears in results.
	Lower func(path, text string) *ir.File
	// Runtime gives what the language does when code runs, for one machine.
	Runtime func(interpret.Core) interpret.Language
	// Owner gives the start of a package's name that all of one organization's packages share, or "". It may be nil.
	Owner func(pkg string) string
}

// Application is a deployable program that seems to use AMQP.
type Application struct {
	naming.Program
	Language *Language
	// Framework is its name for people, and Manifest a file that shows its use.
	Framework, Manifest string
	Sources             []string
	Libraries           []Library
	Sinks               interpret.Sinks
	// Signs are words of which a file that uses the framework has one. If such a file is damaged, so is the service.
	Signs []string
	// Runtime and AlwaysComposed are as in deploy.Program.
	Runtime        []string
	AlwaysComposed bool
	// Evaluate follows the whole application once, and may be called again.
	Evaluate func(*Run)
	// Locate gives the path of the module that an import in a file names, or "". Only a dynamic language has it.
	Locate func(from, module string) string
	// Uninstalled holds the packages of contracts that it requires, and that are not on this machine.
	Uninstalled []string
	standIn     bool
}

// Library is shared code that an application includes.
type Library struct {
	facts.Contracts
	Sources []string
}

// Run is one application being read.
type Run struct {
	*interpret.Machine
	Loader *Loader
	// Deployed answers from the repository's deployment files.
	Deployed *deploy.Environment
	// library holds the library of each file that is not the application's own, and paths where each file is.
	library  map[*ir.File]*Library
	paths    map[*ir.File]string
	standIn  bool
	language *Language
}

// Owns reports whether a class is the application's own rather than a library's.
func (r *Run) Owns(c *ir.Class) bool { return r.library[c.File] == nil }

// Read gives the facts of the applications, and the patterns for contracts that name a class. Taken holds the names of other services.
func Read(ctx context.Context, loader *Loader, apps []*Application, taken []string) (found facts.Facts, matched []string) {
	if !syntax.Available {
		for _, app := range slices.DeleteFunc(apps, func(app *Application) bool { return app.standIn }) {
			found.Problems = append(found.Problems, facts.Problem{
				At: loader.At(app.Manifest, 0), Stopped: true, NoParser: true, Omits: facts.OmitsService,
				Message: "this " + app.Framework + " application was not read: this build of evcatalog has no parser for its language",
				Fix:     "install a C compiler, and build evcatalog with CGO_ENABLED=1",
			})
		}
		if len(apps) > 0 {
			matched = loader.Contracts
		}
		return found, matched
	}
	name(loader.Tree, apps, taken)
	apps, runs := evaluate(ctx, loader, apps)
	types := map[string]facts.Type{}
	for i, r := range runs {
		r.addTo(&found, apps[i])
		for id, t := range r.Types { // a library's class may be written in another way by each application
			t.Open = t.Open || types[id].Open
			types[id] = t
		}
		matched = append(matched, r.matchedContracts()...)
	}
	readContracts(runs, &found)
	found.Unreached = unreached(apps, runs)
	describeLinkage(apps, runs, &found.Linkage)
	found.Types = slices.SortedFunc(maps.Values(types), func(a, b facts.Type) int { return cmp.Compare(a.ID, b.ID) })
	found.Problems = append(found.Problems, loader.problems...)
	slices.SortFunc(found.Problems, func(a, b facts.Problem) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Message, b.Message)) })
	found.Problems = slices.Compact(found.Problems)
	return found, matched
}

// evaluate leaves out an application whose scan has failed.
func evaluate(ctx context.Context, loader *Loader, all []*Application) (apps []*Application, runs []*Run) {
	finished, deployables := loader.Memo.recall(loader, all), matchDeployments(loader, all)
	parallel.Each(len(all), func(i int) {
		app := all[i]
		if finished[i] != nil {
			return
		}
		loader.Progress("reading " + app.Name)
		if fault := bounds.Guard(func() facts.Position { return loader.At(app.Manifest, 0) }, func() {
			ways := deploy.Each(deployables[i], func(deployed *deploy.Environment) *Run { return follow(ctx, loader, app, deployed) })
			for _, other := range ways[1:] {
				ways[0].Service.Absorb(other.Service)
				ways[0].Service.DropRepeats()
			}
			finished[i] = ways[0]
		}); fault != nil {
			loader.Report(*fault)
		}
	})
	if loader.Memo != nil && loader.Changes == nil {
		loader.Memo.remember(loader, all, finished)
	}
	for i, r := range finished {
		if r != nil {
			apps, runs = append(apps, all[i]), append(runs, r)
		}
	}
	return apps, runs
}

func follow(ctx context.Context, loader *Loader, app *Application, deployed *deploy.Environment) *Run {
	r := start(ctx, loader, app)
	r.Deployed = deployed
	r.Repeat(loader.At(app.Manifest, 0), func() { app.Evaluate(r) })
	for name := range r.Settings {
		deployed.Use(SettingNamed(name))
	}
	return r
}

// SettingNamed gives the ways in which a container can give a setting: as a variable in any spelling, or as a flag.
func SettingNamed(name string) deploy.Setting {
	return deploy.Setting{Flag: name, Variable: name, Derived: name}
}

// matchDeployments gives one for each application.
func matchDeployments(loader *Loader, apps []*Application) []*deploy.Deployable {
	all, byLanguage := make([]*deploy.Deployable, len(apps)), map[*Language][]int{}
	for i, app := range apps {
		byLanguage[app.Language] = append(byLanguage[app.Language], i)
	}
	for _, indexes := range byLanguage {
		var programs []deploy.Program
		for _, i := range indexes {
			dir := filepath.Join(loader.Base, apps[i].Dir)
			programs = append(programs, deploy.Program{Dir: dir, Root: dir, Module: apps[i].Module, Runtime: apps[i].Runtime,
				AlwaysComposed: apps[i].AlwaysComposed})
		}
		for n, deployable := range loader.Deployments.Match(programs) {
			all[indexes[n]] = deployable
		}
	}
	return all
}

// fileProblems gives those of the files that the application is built from. A newer syntax in a file that
// has nothing to do with the broker must not stop a check, so only the damage to the others counts as breaking.
func (r *Run) fileProblems(app *Application) (problems []facts.Problem) {
	for _, file := range r.Files {
		usesFramework := func(sign string) bool { return strings.Contains(r.Loader.Peek(r.paths[file]), sign) }
		for _, p := range file.Problems {
			p.Broken = p.Omits != "" && file.Damaged && slices.ContainsFunc(app.Signs, usesFramework)
			problems = append(problems, p)
		}
	}
	return problems
}

func name(tree *source.Tree, apps []*Application, taken []string) {
	programs := make([]*naming.Program, len(apps))
	for i, app := range apps {
		app.Checkout, programs[i] = tree.Checkout(app.Dir), &app.Program
	}
	naming.Assign(programs)
	for _, app := range apps {
		for slices.Contains(taken, app.Name) {
			app.Name += "-" + app.Language.Name
		}
		taken = append(taken, app.Name)
	}
}

func start(ctx context.Context, loader *Loader, app *Application) *Run {
	paths, libraries := slices.Clone(app.Sources), make([]*Library, len(app.Sources))
	for i, library := range app.Libraries {
		for _, path := range library.Sources {
			paths, libraries = append(paths, path), append(libraries, &app.Libraries[i])
		}
	}
	lowered := make([]*ir.File, len(paths))
	parallel.Each(len(paths), func(i int) { lowered[i] = loader.Lower(app.Language, paths[i]) })
	r := &Run{Loader: loader, language: app.Language, standIn: app.standIn, library: map[*ir.File]*Library{}, paths: map[*ir.File]string{}}
	var files []*ir.File
	modules := map[*ir.File]string{}
	for i, file := range lowered {
		if r.paths[file] == "" {
			files, r.paths[file], r.library[file], modules[file] = append(files, file), paths[i], libraries[i], app.Name
			if libraries[i] != nil {
				modules[file] = libraries[i].Module
			}
		}
	}
	r.Machine = interpret.New(ctx, ir.NewProgram(app.Language.Language, files, r.locator(app)), app.Language.Runtime, app.Sinks)
	r.Types, r.Modules, r.Shared = map[string]facts.Type{}, modules, map[string]bool{}
	for file, library := range r.library {
		r.Shared[file.Path] = library != nil
	}
	if r.Values = loader.Values(app.Name, app.Dir); r.Values == nil {
		r.Values = loader.Values("", "")
	}
	return r
}

func (r *Run) addTo(found *facts.Facts, app *Application) {
	service := r.Service
	service.Name, service.Dir, service.Language = app.Name, app.Dir, app.Language.Name
	service.Publishes = distinct(service.Publishes, func(p facts.Publish) string {
		return fmt.Sprint(p.At, p.From, p.Exchange, p.Key, p.Carries, p.Fields, p.Payloads)
	})
	if app.Language.Dynamic { // the same set-up often runs on several ways
		service.DropRepeats()
	}
	service.Bindings = distinct(service.Bindings, func(b facts.Binding) string { return fmt.Sprint(b.At, b.Exchange, b.Destination, b.Key, b.Arguments) })
	found.Problems = append(found.Problems, r.Problems...)
	declaresPublish := slices.ContainsFunc(r.Files, func(f *ir.File) bool {
		return slices.ContainsFunc(f.Directives, func(d facts.Directive) bool { return d.Kind == facts.DirectivePublishes })
	})
	problems := r.fileProblems(app)
	if !service.TouchesAMQP() && !declaresPublish && !slices.ContainsFunc(problems, func(p facts.Problem) bool { return p.Broken }) {
		return
	}
	found.Problems = append(found.Problems, problems...)
	r.Service, found.Services = service, append(found.Services, service)
	for _, file := range r.Files {
		for _, d := range file.Directives {
			i := slices.IndexFunc(found.Directives, func(known facts.Directive) bool { return known.At == d.At })
			if i < 0 {
				i, found.Directives = len(found.Directives), append(found.Directives, d)
			}
			if r.obeys(file, d) {
				found.Directives[i].Services = append(found.Directives[i].Services, service.Name)
			}
		}
	}
}

// obeys reports whether a directive is for this service. In a library, one in or on a method is for those that run the method.
func (r *Run) obeys(file *ir.File, d facts.Directive) bool {
	for _, method := range r.Graph.FunctionsOf(file) {
		if method == file.Script || r.library[file] == nil || method.At.IsZero() {
			continue
		}
		last := method.At.Line
		method.Body.Walk(func(n *ir.Node) { last = max(last, int(n.Line)) })
		on := d.At.Line < method.At.Line && method.At.Line <= d.LastLine && (method.Class.At.Line < d.At.Line || method.Class.Kind == ir.Module)
		if on || method.At.Line <= d.At.Line && d.At.Line <= last {
			return r.Entered(method)
		}
	}
	return true
}

// locator finds the file of an import among those of the application.
func (r *Run) locator(app *Application) func(*ir.File, string) *ir.File {
	type request struct {
		from   *ir.File
		module string
	}
	files, found := map[string]*ir.File{}, map[request]*ir.File{}
	for file, path := range r.paths {
		files[path] = file
	}
	return func(from *ir.File, module string) *ir.File {
		file, asked := found[request{from, module}]
		if !asked && app.Locate != nil && module != "" {
			file = files[app.Locate(r.paths[from], module)]
			found[request{from, module}] = file
		}
		return file
	}
}

func distinct[T any](all []T, identity func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(item T) bool {
		id := identity(item)
		defer func() { seen[id] = true }()
		return seen[id]
	})
}

// Path gives where a file is.
func (r *Run) Path(f *ir.File) string { return r.paths[f] }
