package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/eval"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// constantUses is how the source uses the contracts' constants, which tells an
// event that nobody publishes yet from a constant that was never meant for AMQP.
type constantUses struct {
	// fragments are joined into longer strings.
	fragments map[symbol]bool
	// foreign are used by code that speaks another protocol, and domestic by any other code.
	foreign, domestic map[symbol]bool
	// fieldTypes are those of struct fields.
	fieldTypes map[symbol]bool
}

func newConstantUses() constantUses {
	return constantUses{map[symbol]bool{}, map[symbol]bool{}, map[symbol]bool{}, map[symbol]bool{}}
}

func (u constantUses) add(other constantUses) {
	maps.Copy(u.fragments, other.fragments)
	maps.Copy(u.foreign, other.foreign)
	maps.Copy(u.domestic, other.domestic)
	maps.Copy(u.fieldTypes, other.fieldTypes)
}

func (u constantUses) of(c *types.Const, roles roles) facts.Uses {
	typ, role := typeSymbol(c.Type()), roles.byConstant[symbolOf(c)]
	return facts.Uses{
		AsKey: role&eval.AsKey != 0, AsExchange: role&eval.AsExchange != 0, AsOther: role&^(eval.AsKey|eval.AsExchange) != 0,
		Fragment: u.fragments[symbolOf(c)], Foreign: u.foreign[symbolOf(c)], Domestic: u.domestic[symbolOf(c)], KeyType: roles.keyTypes[typ],
		FieldType: u.fieldTypes[typ],
	}
}

func usesIn(prog *load.Program, pkg *load.Package) constantUses {
	u := newConstantUses()
	if !pkg.Contracts && !slices.ContainsFunc(pkg.Imports, func(imported *load.Package) bool { return imported.Contracts }) {
		return u
	}
	for _, object := range pkg.Info.Defs {
		if f, ok := object.(*types.Var); ok && f.IsField() && mayTypeContracts(prog, f.Type()) {
			u.fieldTypes[typeSymbol(f.Type())] = true
		}
	}
	var mentions []token.Pos
	for id, object := range pkg.Info.Uses {
		if c, ok := object.(*types.Const); ok && inContracts(prog, c) {
			mentions = append(mentions, id.Pos())
		}
	}
	slices.Sort(mentions)
	for _, file := range pkg.Files {
		u.readFile(pkg, file, mentions)
	}
	return u
}

// readFile enters only the functions that hold one of the mentions of a constant.
func (u constantUses) readFile(pkg *load.Package, file *ast.File, mentions []token.Pos) {
	speaksOther := false
	for _, spec := range file.Imports {
		speaksOther = speaksOther || lexicon.OtherProtocolPackage.Has(strings.Trim(spec.Path.Value, `"`))
	}
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		if f, ok := n.(*ast.FuncDecl); ok {
			next, _ := slices.BinarySearch(mentions, f.Pos())
			return next < len(mentions) && mentions[next] < f.End()
		}
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		if _, mentioned := slices.BinarySearch(mentions, id.Pos()); !mentioned {
			return true
		}
		c, ok := pkg.Info.Uses[id].(*types.Const)
		if !ok {
			return true
		}
		switch place := placeOf(stack); {
		case place.logged:
		case place.joined:
			u.fragments[symbolOf(c)] = true
		case pkg.Contracts:
		case (place.foreign || speaksOther) && !place.brokered:
			u.foreign[symbolOf(c)] = true
		default:
			u.domestic[symbolOf(c)] = true
		}
		return true
	})
}

// place is what surrounds the use of a constant.
type place struct {
	logged, joined bool
	// foreign and brokered are set where a name nearby says which protocol is meant.
	foreign, brokered bool
}

func placeOf(stack []ast.Node) (p place) {
	name := func(e ast.Expr) {
		if e == nil {
			return
		}
		ast.Inspect(e, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok {
				p.foreign = p.foreign || lexicon.OtherProtocol.Has(id.Name)
				p.brokered = p.brokered || lexicon.Broker.Has(id.Name)
			}
			_, isBody := n.(*ast.BlockStmt)
			return !isBody
		})
	}
	for _, n := range stack {
		switch n := n.(type) {
		case *ast.FuncDecl:
			p.foreign = lexicon.OtherProtocol.Has(n.Name.Name)
		case *ast.FuncLit:
			p.logged = false
		case *ast.BinaryExpr:
			p.joined = n.Op == token.ADD
		case *ast.CompositeLit:
			name(n.Type)
		case *ast.SwitchStmt:
			name(n.Tag)
		case *ast.CallExpr:
			if sel, ok := n.Fun.(*ast.SelectorExpr); ok {
				p.logged = p.logged || lexicon.LoggedArgument.Has(sel.Sel.Name)
				name(sel)
			}
		}
	}
	return p
}
