package load

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Tagged is a file that leads to a client, and that is built only with tags that were not given.
type Tagged struct {
	// Package stands for the file's own, which may have no other.
	Package *Package
	File    string
	Tags    []string
	HasMain bool
}

// tagged looks at the Go files that are in no package. A program counts if it leads to a client in any way, and another
// file only if it imports one itself: much of a service leads to its broker, and has nothing to do with it.
func (r *resolver) tagged(modules []*Module) (found []Tagged) {
	built, owner := map[string]bool{}, map[string]*Module{}
	for _, pkg := range r.scanned {
		for _, name := range pkg.filenames {
			built[name] = true
		}
	}
	for _, m := range modules {
		for _, dir := range m.sourceDirs {
			owner[dir] = m
		}
	}
	for _, name := range r.opts.Tree.Files {
		dir := filepath.Dir(name)
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || built[name] || owner[dir] == nil {
			continue
		}
		pkg := &Package{Dir: dir, Module: owner[dir], Path: owner[dir].pathOf(dir), filenames: []string{name}}
		file, _ := pkg.syntaxOf(token.NewFileSet(), name, parser.ImportsOnly|parser.ParseComments)
		if file == nil {
			continue
		}
		tags := r.tagsFor(name, file)
		if tags == nil {
			continue
		}
		pkg.readImports(r.opts.IsClient)
		r.link(pkg, pkg.Module)
		if hasMain := pkg.Name == "main" && declaresMain(name); hasMain && r.toClient[pkg] || len(pkg.clientFiles) > 0 {
			found = append(found, Tagged{pkg, name, tags, hasMain})
		}
	}
	return found
}

// tagsFor gives the tags that would have a file built. It gives nil for one that is for another system, a test or a tool.
func (r *resolver) tagsFor(name string, file *ast.File) []string {
	var wanted []string
	for _, group := range file.Comments {
		for _, c := range group.List {
			if expr, err := constraint.Parse(c.Text); err == nil && c.Pos() < file.Package {
				wanted = append(wanted, positiveTags(expr)...)
			}
		}
	}
	wanted = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(wanted))), func(tag string) bool {
		return slices.Contains(r.opts.Tags, tag) || lexicon.NoServiceTag.Has(tag) || strings.HasPrefix(tag, "go1")
	})
	target := build.Default
	target.GOOS, target.GOARCH, target.CgoEnabled, target.BuildTags = targetOS, targetArch, true, slices.Concat(r.opts.Tags, wanted)
	if builds, _ := target.MatchFile(filepath.Split(name)); !builds || len(wanted) == 0 {
		return nil
	}
	return wanted
}

func positiveTags(expr constraint.Expr) []string {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return []string{expr.Tag}
	case *constraint.AndExpr:
		return append(positiveTags(expr.X), positiveTags(expr.Y)...)
	case *constraint.OrExpr:
		return append(positiveTags(expr.X), positiveTags(expr.Y)...)
	}
	return nil
}
