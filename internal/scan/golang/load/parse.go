package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// MaxFileSize is above the largest generated files that people check in.
const MaxFileSize = 32 << 20

// Damaged reports whether a syntax error lies within a node.
func (pkg *Package) Damaged(n ast.Node) bool {
	return slices.ContainsFunc(pkg.damage, func(pos token.Pos) bool { return n.Pos() <= pos && pos <= n.End() })
}

func (p *Program) parse(pkg *Package) {
	pkg.parsed, pkg.problems = true, nil
	for _, name := range pkg.filenames {
		if problem := pkg.parseFile(p.Fset, pkg, name, parser.ParseComments); problem != nil {
			problem.At.File, problem.Omits, problem.Broken = p.Relative(name), facts.OmitsFile, true
			pkg.problems, pkg.broken = append(pkg.problems, *problem), true
		}
	}
	for _, file := range pkg.Files {
		p.indexFile(pkg, p.Fset.File(file.FileStart))
		pkg.nameModelImports(file)
	}
}

// nameModelImports is needed because one model serves libraries whose packages have different names.
func (pkg *Package) nameModelImports(file *ast.File) {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if imported := pkg.resolved[path]; imported != nil && imported.Origin == Model && spec.Name == nil {
			spec.Name = &ast.Ident{NamePos: spec.Pos(), Name: conventionalName(path)}
		}
	}
}

// parseFile keeps what it can of a file with a syntax error. The problem lacks the file's name.
func (c *contents) parseFile(fset *token.FileSet, pkg *Package, name string, mode parser.Mode) *facts.Problem {
	if info, err := os.Stat(name); err == nil && info.Size() > MaxFileSize {
		return &facts.Problem{Message: fmt.Sprintf("not read: it is larger than %d MiB", MaxFileSize>>20), Fix: "split the file"}
	}
	file, err := pkg.syntaxOf(fset, name, mode)
	surveyed := &survey{}
	if file != nil {
		ast.Walk(surveyed, file)
	}
	if surveyed.tooDeep {
		return &facts.Problem{Message: fmt.Sprintf("not read: it nests more than %d deep", maxNesting), Fix: "split the expression"}
	}
	if file != nil && file.Name.Name == pkg.Name {
		c.Files, c.surveys = append(c.Files, file), append(c.surveys, surveyed)
	}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			c.damage = append(c.damage, file.FileStart+token.Pos(e.Pos.Offset))
		}
		at := facts.Position{Line: list[0].Pos.Line, Column: list[0].Pos.Column}
		return &facts.Problem{At: at, Message: "does not parse, so only part of it was read: " + facts.WithoutLiterals(list[0].Msg), Fix: "correct the syntax"}
	}
	if err != nil {
		return &facts.Problem{Message: "cannot be opened", Fix: "give read access to it"}
	}
	if file.Name.Name != pkg.Name {
		at := facts.Position{Line: fset.Position(file.Package).Line}
		return &facts.Problem{At: at, Message: "not read: it is in package " + file.Name.Name + ", and not in " + pkg.Name, Fix: "correct the package clause"}
	}
	return nil
}
