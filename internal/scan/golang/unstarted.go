package golang

import (
	"bytes"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/eval"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// subscriber is a function that was seen to consume a queue for a handler that it was given.
type subscriber struct {
	pkg, name string
	arity     int
	// site is the call, and is left out where subscribers are compared.
	site facts.Position
}

func (r *reader) subscribersOf(result eval.Result) (found []subscriber) {
	for site, function := range result.Subscribers {
		if pkg := r.prog.PackageAt(function.Pos()); pkg != nil {
			found = append(found, subscriber{pkg.Path, function.Name.Name, function.Type.Params.NumFields(), r.prog.Position(site)})
		}
	}
	return found
}

// findUnstarted gives each service the functions of its own that would subscribe a handler, and that no program calls.
func (r *reader) findUnstarted(programs []*program) {
	subscribers := map[string]map[subscriber]bool{}
	seen, callsIn := map[facts.Position]bool{}, map[string]int{}
	for _, p := range programs {
		for _, s := range p.subscribers {
			if !seen[s.site] {
				seen[s.site] = true
				callsIn[s.site.File]++
			}
			if subscribers[s.pkg] == nil {
				subscribers[s.pkg] = map[subscriber]bool{}
			}
			subscribers[s.pkg][subscriber{name: s.name, arity: s.arity}] = true
		}
	}
	// A program that is no service may be the one that a package belongs to.
	candidates := slices.Clone(programs)
	for _, main := range mainsOf(r.prog) {
		if !slices.ContainsFunc(programs, func(p *program) bool { return p.entry == main }) {
			candidates = append(candidates, newProgram(r.prog, main))
		}
	}
	found, owners := make([][]facts.Step, len(r.prog.Scanned)), make([]*program, len(r.prog.Scanned))
	parallel.Each(len(found), func(i int) {
		pkg := r.prog.Scanned[i]
		callable := map[subscriber]bool{}
		for _, near := range append(slices.Clip(pkg.Imports), pkg) {
			maps.Copy(callable, subscribers[near.Path])
			for _, behind := range near.Imports { // an interface may stand for a type of another package
				maps.Copy(callable, subscribers[behind.Path])
			}
		}
		if len(callable)+len(pkg.ClientFiles()) == 0 || lexicon.TestDouble.Has(pkg.Name) || source.IsTest(r.prog.Relative(pkg.Dir)+"/") {
			return
		}
		if found[i] = r.unstartedIn(pkg, callable, callsIn); found[i] != nil {
			owners[i] = ownerOf(pkg, candidates)
		}
	})
	for i, owner := range owners {
		if owner != nil {
			owner.Service.Unstarted = append(owner.Service.Unstarted, found[i]...)
		}
	}
}

// ownerOf gives the one program that a package belongs to by its place, or nil.
func ownerOf(pkg *load.Package, programs []*program) *program {
	shared := func(p *program) (length int) {
		for dir := p.entry.Dir; p.entry.Module == pkg.Module && length == 0 && source.Within(pkg.Module.Dir, dir); dir = filepath.Dir(dir) {
			if source.Within(dir, pkg.Dir) {
				length = len(dir)
			}
		}
		return length
	}
	longest := 0
	for _, p := range programs {
		longest = max(longest, shared(p))
	}
	nearest := slices.DeleteFunc(slices.Clone(programs), func(p *program) bool { return longest == 0 || shared(p) < longest })
	// A service often has a command-line tool beside it, which consumes nothing but replies.
	if len(nearest) > 1 {
		nearest = slices.DeleteFunc(nearest, func(p *program) bool {
			return !slices.ContainsFunc(p.Service.Consumers, func(c facts.Consumer) bool { return !c.Queue.IsFresh() })
		})
	}
	if len(nearest) != 1 || nearest[0].Service.Name == "" || len(nearest[0].entry.Filenames()) == 0 {
		return nil
	}
	return nearest[0]
}

// unstartedIn goes by names alone, as the package may be one that no program imports.
// CallsIn counts each file's calls of subscribers that were seen to be made, which spares parsing one that has no other.
func (r *reader) unstartedIn(pkg *load.Package, callable map[subscriber]bool, callsIn map[string]int) (found []facts.Step) {
	for _, name := range pkg.Filenames() {
		mayHaveOne := func(text []byte) bool {
			calls := 0
			for s := range callable {
				calls += bytes.Count(text, []byte(s.name+"("))
			}
			return calls > callsIn[r.prog.Relative(name)] || bytes.Contains(text, []byte(".Consume")) && bytes.Contains(text, []byte(".RoutingKey"))
		}
		for function := range r.functionsIn(name, mayHaveOne) {
			if r.reached[function.position(function.Pos())] {
				continue
			}
			for n := range ast.Preorder(function.Body) {
				if call, ok := n.(*ast.CallExpr); ok && function.subscribes(call, callable) {
					found = append(found, facts.Step{At: function.position(call.Pos()), What: function.Name.Name})
					break
				}
			}
		}
	}
	return found
}

// subscribes reports whether a call hands over a handler of the file's own, or starts to consume for a switch on the key.
func (f declared) subscribes(call *ast.CallExpr, callable map[subscriber]bool) bool {
	name := lastName(call.Fun)
	if callable[subscriber{name: name, arity: len(call.Args)}] {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			_, literal := arg.(*ast.FuncLit)
			return literal && f.Type.Params.NumFields() == 0 || slices.ContainsFunc(f.file.Decls, func(decl ast.Decl) bool {
				handler, ok := decl.(*ast.FuncDecl)
				return ok && handler.Name.Name == lastName(arg)
			})
		})
	}
	selects := false
	for n := range ast.Preorder(f.Body) {
		choice, ok := n.(*ast.SwitchStmt)
		if selects = selects || ok && lastName(choice.Tag) == "RoutingKey"; !strings.HasPrefix(name, "Consume") {
			return false
		}
	}
	return selects
}

// lastName gives the c of c or a.b.c, or "".
func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}
