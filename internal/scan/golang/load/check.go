package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// check type-checks a package whose imports are loaded.
func (p *Program) check(pkg *Package) {
	var real []types.Error
	config := types.Config{
		DisableUnusedImportCheck: true,
		Sizes:                    types.SizesFor("gc", targetArch),
		Importer: importer(func(path string) (*types.Package, error) {
			if imported := pkg.resolved[path]; imported != nil {
				return imported.Types, nil
			}
			if path == "unsafe" {
				return types.Unsafe, nil
			}
			return p.opaque[path], nil
		}),
		Error: func(err error) {
			if typeErr, ok := errors.AsType[types.Error](err); ok && pkg.Origin == Scanned && certain(typeErr.Msg) {
				real = append(real, typeErr)
			}
		},
	}
	identifiers := 0
	for _, s := range pkg.surveys {
		identifiers += s.identifiers
	}
	pkg.Info = collectInfo(identifiers, func(info *types.Info) {
		pkg.checkWithArguments(info, func() {
			real = nil
			pkg.Types, _ = config.Check(pkg.Path, p.Fset, pkg.Files, info)
		})
		p.checkAssertedTypes(pkg, info)
	})
	pkg.surveys = nil
	real = slices.DeleteFunc(real, pkg.blamesMissingImport)
	if len(real) == 0 || pkg.broken {
		return
	}
	first := slices.MinFunc(real, func(a, b types.Error) int { return p.Position(a.Pos).Compare(p.Position(b.Pos)) })
	message := "type error: " + facts.WithoutLiterals(first.Msg)
	if len(real) > 1 {
		message += fmt.Sprintf(" (and %d more in this package)", len(real)-1)
	}
	pkg.problems = append(pkg.problems, facts.Problem{
		At: p.Position(first.Pos), Message: message,
		Fix: "the rest of the package was read; correct the error, or generate the code that is missing",
	})
}

const basicType = `(?:untyped )?(?:string|bool|int\d*|uint\d*|float\d*)`

var (
	undefinedName = regexp.MustCompile(`^undefined: [\pL_]`)
	basicAsBasic  = regexp.MustCompile(`^cannot use .*[( ]` + basicType + `(?: constant.*)?\) as ` + basicType + ` value`)
	basicMismatch = regexp.MustCompile(`\(mismatched types ` + basicType + ` and ` + basicType + `\)$`)
)

// certain reports whether no missing dependency can cause an error: it is an
// undefined or repeated name, or a clash between basic types.
func certain(message string) bool {
	return undefinedName.MatchString(message) || strings.HasSuffix(message, "redeclared in this block") ||
		basicAsBasic.MatchString(message) || basicMismatch.MatchString(message)
}

// blamesMissingImport reports whether an undefined name may come from a package
// that was not read: a model, a dot import, or one whose name was guessed wrong.
func (pkg *Package) blamesMissingImport(err types.Error) bool {
	i := slices.IndexFunc(pkg.Files, func(f *ast.File) bool { return f.FileStart <= err.Pos && err.Pos <= f.FileEnd })
	if i < 0 {
		return true
	}
	unread := func(path string) bool { return pkg.resolved[path] == nil || pkg.resolved[path].Origin != Scanned }
	blamed := slices.ContainsFunc(pkg.Files[i].Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		return spec.Name != nil && spec.Name.Name == "." && unread(path)
	})
	ast.Inspect(pkg.Files[i], func(n ast.Node) bool {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			x, _ := sel.X.(*ast.Ident)
			name, qualified := pkg.Info.Uses[x].(*types.PkgName)
			blamed = blamed || x != nil && x.Pos() == err.Pos || qualified && sel.Sel.Pos() == err.Pos && unread(name.Imported().Path())
		}
		return !blamed && n != nil && n.Pos() <= err.Pos && err.Pos <= n.End()
	})
	return blamed
}
