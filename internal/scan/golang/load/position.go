package load

import (
	"go/token"
	"path/filepath"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// sourceFile is a file's package, and its path as it appears in results.
type sourceFile struct {
	pkg  *Package
	path string
}

// indexFile names a file in the module cache by its module's path, which is the same on every machine.
func (p *Program) indexFile(pkg *Package, file *token.File) {
	if pkg.Module != nil && pkg.Module.From == FromCache {
		p.byFile.Store(file, sourceFile{pkg, pkg.Path + "/" + filepath.Base(file.Name())})
	} else {
		p.byFile.Store(file, sourceFile{pkg, p.Relative(file.Name())})
	}
}

func (p *Program) sourceOf(file *token.File) sourceFile {
	stored, _ := p.byFile.Load(file)
	found, _ := stored.(sourceFile)
	return found
}

// Position gives a place in the source, whatever //line comments claim.
func (p *Program) Position(pos token.Pos) facts.Position {
	file := p.Fset.File(pos)
	if file == nil {
		return facts.Position{}
	}
	at := file.PositionFor(pos, false)
	return facts.Position{File: p.sourceOf(file).path, Line: at.Line, Column: at.Column}
}

// PackageAt gives the package whose source holds pos, or nil.
func (p *Program) PackageAt(pos token.Pos) *Package { return p.sourceOf(p.Fset.File(pos)).pkg }

// Relative gives a path as it appears in results.
func (p *Program) Relative(path string) string {
	if rel, err := filepath.Rel(p.base, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
