package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"os"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/parallel"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// unreached gives the client calls that no program was seen to make. It reads the
// files that import a client anew, and goes by names alone, so it owes nothing to the evaluator.
func (r *reader) unreached() []facts.Step {
	inProgram := map[*load.Package]bool{}
	for _, pkg := range load.Closure(r.prog.Entries) {
		inProgram[pkg] = true
	}
	found := make([][]facts.Step, len(r.prog.Scanned))
	parallel.Each(len(found), func(i int) {
		pkg := r.prog.Scanned[i]
		for _, name := range pkg.ClientFiles() {
			if !lexicon.TestDouble.Has(pkg.Name) {
				found[i] = append(found[i], r.unreachedIn(name, inProgram[pkg])...)
			}
		}
	})
	all := slices.Concat(found...)
	slices.SortFunc(all, func(a, b facts.Step) int { return a.At.Compare(b.At) })
	return slices.Compact(all)
}

// declared is a function in a file that was parsed on its own.
type declared struct {
	*ast.FuncDecl
	file     *ast.File
	position func(token.Pos) facts.Position
}

// functionsIn leaves out test doubles, and all of a file whose text is not worth parsing.
func (r *reader) functionsIn(filename string, worthParsing func(text []byte) bool) iter.Seq[declared] {
	return func(yield func(declared) bool) {
		if info, err := os.Stat(filename); err != nil || info.Size() > load.MaxFileSize {
			return
		}
		text, err := os.ReadFile(filename)
		if err != nil || !worthParsing(text) {
			return
		}
		fset := token.NewFileSet()
		file, _ := parser.ParseFile(fset, filename, text, parser.SkipObjectResolution) // its errors are reported where it is loaded
		position := func(pos token.Pos) facts.Position {
			at := fset.PositionFor(pos, false)
			return facts.Position{File: r.prog.Relative(filename), Line: at.Line, Column: at.Column}
		}
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if ok && function.Body != nil && (function.Recv == nil || !lexicon.TestDouble.Has(receiverName(function))) &&
				!yield(declared{function, file, position}) {
				return
			}
		}
	}
}

func (r *reader) unreachedIn(filename string, inProgram bool) (missed []facts.Step) {
	for function := range r.functionsIn(filename, func([]byte) bool { return true }) {
		position := function.position
		why := "nothing that runs calls " + function.Name.Name
		if !inProgram {
			why = "no program imports its package"
		} else if r.reached[position(function.Pos())] {
			why = "no path through " + function.Name.Name + " leads here"
		}
		for n := range ast.Preorder(function.Body) {
			if call, ok := n.(*ast.CallExpr); ok {
				if sel, ok := call.Fun.(*ast.SelectorExpr); ok && r.clients.MayMoveMessages(sel.Sel.Name) && !r.reached[position(sel.Sel.Pos())] {
					missed = append(missed, facts.Step{At: position(sel.Sel.Pos()), What: sel.Sel.Name + " is never reached: " + why})
				}
			}
		}
	}
	return missed
}

func receiverName(method *ast.FuncDecl) (name string) {
	for n := range ast.Preorder(method.Recv) {
		if id, ok := n.(*ast.Ident); ok {
			name = id.Name
		}
	}
	return name
}
