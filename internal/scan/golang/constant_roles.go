package golang

import (
	"go/types"
	"maps"

	"github.com/evcatalog/evcatalog/internal/scan/golang/eval"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// symbol names a constant or a type without keeping its package in memory, and is the same in every revision.
type symbol struct{ pkg, name string }

func symbolOf(o types.Object) symbol { return symbol{o.Pkg().Path(), o.Name()} }

// typeSymbol is zero for a type that no package declares.
func typeSymbol(typ types.Type) symbol {
	if named, ok := types.Unalias(typ).(*types.Named); ok && named.Obj().Pkg() != nil {
		return symbolOf(named.Obj())
	}
	return symbol{}
}

// roles is how the contracts' constants reached client calls.
type roles struct {
	byConstant map[symbol]eval.Role
	// keyTypes have a constant that is used as a key. typedKeys is set if any type has, in the contracts or not.
	keyTypes  map[symbol]bool
	typedKeys bool
}

func newRoles() roles {
	return roles{byConstant: map[symbol]eval.Role{}, keyTypes: map[symbol]bool{}}
}

func rolesOf(prog *load.Program, all map[*types.Const]eval.Role) roles {
	r := newRoles()
	for c, role := range all {
		if inContracts(prog, c) {
			r.byConstant[symbolOf(c)] = role
		}
		if named, ok := types.Unalias(c.Type()).(*types.Named); ok && role&eval.AsKey != 0 {
			if r.typedKeys = true; mayTypeContracts(prog, named) {
				r.keyTypes[typeSymbol(named)] = true
			}
		}
	}
	return r
}

func (r *roles) add(other roles) {
	for c, role := range other.byConstant {
		r.byConstant[c] |= role
	}
	maps.Copy(r.keyTypes, other.keyTypes)
	r.typedKeys = r.typedKeys || other.typedKeys
}

func inContracts(prog *load.Program, c *types.Const) bool {
	pkg := prog.PackageAt(c.Pos())
	return pkg != nil && pkg.Contracts
}

// mayTypeContracts reports whether typ is a named type that a constant of the contracts can have.
func mayTypeContracts(prog *load.Program, typ types.Type) bool {
	named, ok := types.Unalias(typ).(*types.Named)
	if !ok {
		return false
	}
	_, basic := named.Underlying().(*types.Basic)
	pkg := prog.PackageAt(named.Obj().Pos())
	return basic && pkg != nil && pkg.Permanent
}
