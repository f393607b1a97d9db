package load

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// readImports finds the package's name and what it imports. It leaves syntax errors for the full parse to report.
func (pkg *Package) readImports(isClient func(importPath string) bool) {
	slices.Sort(pkg.filenames)
	for _, name := range pkg.filenames {
		var clause string
		var paths []string
		if pkg.Origin == Model {
			clause, paths = readHead([]byte(pkg.source))
		} else if err := withText(name, func(text []byte) { clause, paths = readHead(text) }); err != nil {
			pkg.unreadable = true
		}
		if pkg.Name == "" || clause == "main" {
			pkg.Name = clause
		}
		if pkg.importPaths = append(pkg.importPaths, paths...); slices.ContainsFunc(paths, isClient) {
			pkg.clientFiles = append(pkg.clientFiles, name)
		}
	}
	slices.Sort(pkg.importPaths)
	pkg.importPaths = slices.DeleteFunc(slices.Compact(pkg.importPaths), func(path string) bool { return path == "" })
}

// readHead gives the name in a file's package clause, and the strings before its first declaration. It goes by
// tokens and not by the grammar, so that a slip among the imports cannot make a service vanish.
func readHead(text []byte) (clause string, paths []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for before := token.ILLEGAL; ; {
		_, kind, literal := s.Scan()
		switch kind {
		case token.EOF, token.FUNC, token.CONST, token.VAR, token.TYPE:
			if before == token.SEMICOLON || kind == token.EOF {
				return clause, paths
			}
		case token.IDENT:
			if before == token.PACKAGE && clause == "" {
				clause = literal
			}
		case token.STRING:
			paths = append(paths, strings.Trim(literal, "\"`\r"))
		default:
		}
		before = kind
	}
}

// ClientFiles gives the files that import a client themselves.
func (pkg *Package) ClientFiles() []string { return pkg.clientFiles }
