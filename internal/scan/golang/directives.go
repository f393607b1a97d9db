package golang

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// directive is a comment line that starts with "evcatalog:".
type directive struct {
	facts.Directive
	err error
	// function is the one that it is in or on, while its package is loaded.
	function ast.Node
}

// comment is where a directive stands.
type comment struct {
	file  *ast.File
	group *ast.CommentGroup
	node  *ast.Comment
}

func directivesIn(prog *load.Program, pkg *load.Package) (found []directive) {
	for _, file := range pkg.Files {
		for _, group := range file.Comments {
			for _, c := range group.List {
				line := strings.TrimSuffix(c.Text[2:], "*/")
				if !strings.Contains(line, "catalog:") {
					continue
				}
				if d, ok, err := facts.ParseDirective(line); ok {
					function, subject := comment{file, group, c}.surroundings(prog)
					d.At = prog.Position(c.Pos())
					d.LastLine = max(d.At.Line, prog.Position(subject.End()).Line)
					found = append(found, directive{d, err, function})
				}
			}
		}
	}
	return found
}

// declaresPublish keeps as a service a program whose only publishes are declared ones.
func declaresPublish(inMain []directive) bool {
	return slices.ContainsFunc(inMain, func(d directive) bool { return d.Kind == facts.DirectivePublishes })
}

func addDirectives(prog *load.Program, packages map[*load.Package]packageFindings, programs []*program, found *facts.Facts) {
	users := map[*load.Package][]*program{}
	for _, p := range programs {
		for _, pkg := range load.Closure([]*load.Package{p.entry}) {
			users[pkg] = append(users[pkg], p)
		}
	}
	for _, pkg := range prog.Packages {
		for _, d := range packages[pkg].directives {
			if d.err != nil {
				found.Problems = append(found.Problems, facts.MalformedDirective(d.At, d.err))
				continue
			}
			for _, p := range users[pkg] {
				// In a shared package, a directive is for the services that run its function.
				if p.ran[d.At] || len(users[pkg]) == 1 {
					d.Services = append(d.Services, p.Service.Name)
				}
			}
			found.Directives = append(found.Directives, d.Directive)
		}
	}
}

// surroundings gives the function that a comment is in or on, and the node on the next line.
func (c comment) surroundings(prog *load.Program) (function, subject ast.Node) {
	subject = c.node
	next := prog.Position(c.group.End()).Line + 1
	ast.Inspect(c.file, func(n ast.Node) bool {
		if n == nil || n.End() < c.node.Pos() || subject != c.node {
			return false
		}
		line := prog.Position(n.Pos()).Line
		if decl, ok := n.(*ast.FuncDecl); ok && line <= next {
			function = decl
		}
		if _, isComment := n.(*ast.CommentGroup); line == next && !isComment {
			subject = n
		}
		return line < next
	})
	return function, subject
}
