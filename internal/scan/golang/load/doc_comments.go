package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Doc gives the comment on a constant, a type or a field of a loaded package.
func (p *Program) Doc(obj types.Object) string {
	pkg := p.PackageAt(obj.Pos())
	if pkg == nil {
		return ""
	}
	pkg.docsOnce.Do(func() { pkg.readDocs(p.Fset) })
	return facts.WithoutPasswords(pkg.docs[obj.Pos()])
}

// Constant describes a string constant.
func (p *Program) Constant(c *types.Const, value string) facts.Constant {
	return facts.Constant{Name: c.Name(), Value: value, Doc: p.Doc(c), At: p.Position(c.Pos())}
}

func (pkg *Package) readDocs(fset *token.FileSet) {
	pkg.docs = map[token.Pos]string{}
	note := func(names []*ast.Ident, comments ...*ast.CommentGroup) {
		var lines []string
		for line := range strings.Lines(cmp.Or(comments...).Text()) {
			if !strings.HasPrefix(strings.TrimSpace(line), "evcatalog:") {
				lines = append(lines, line)
			}
		}
		for _, name := range names {
			pkg.docs[name.Pos()] = strings.TrimSpace(strings.Join(lines, ""))
		}
	}
	for _, file := range pkg.Files {
		// The comment on a declaration belongs to its spec only when it has no parentheses.
		var outer *ast.CommentGroup
		var specs []ast.Spec
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.GenDecl:
				if outer, specs = n.Doc, n.Specs; n.Lparen.IsValid() {
					outer = nil
				}
			case *ast.ValueSpec:
				if specs = specs[min(1, len(specs)):]; len(specs) > 0 && headsGroup(fset, n, specs[0]) {
					note(n.Names, n.Comment)
				} else {
					note(n.Names, n.Doc, outer, n.Comment)
				}
			case *ast.TypeSpec:
				note([]*ast.Ident{n.Name}, n.Doc, outer, n.Comment)
			case *ast.Field:
				note(n.Names, n.Doc, n.Comment)
			}
			return true
		})
	}
}

// headsGroup reports whether the comment above a constant is as much about the next: it does not name
// its constant, as a doc comment would, and the next follows at once with none above it.
func headsGroup(fset *token.FileSet, spec *ast.ValueSpec, following ast.Spec) bool {
	next, isValue := following.(*ast.ValueSpec)
	comment := spec.Doc.Text()
	if !isValue || comment == "" || next.Doc != nil || strings.Contains(comment, spec.Names[0].Name) ||
		strings.Contains(strings.ToLower(comment), "deprecated") {
		return false
	}
	return fset.Position(next.Pos()).Line == fset.Position(spec.End()).Line+1
}
