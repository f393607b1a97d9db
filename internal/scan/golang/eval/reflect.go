package eval

import (
	"go/types"
	"reflect"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

var reflectKinds = map[string]int64{"Ptr": int64(reflect.Pointer), "Pointer": int64(reflect.Pointer), "Struct": int64(reflect.Struct)}

// callReflect follows a type's name, and a value made from a type, or gives nil:
//
//	key := reflect.TypeOf(event).Elem().Name()
//
// A reflect.Type is always a reflected or an unknown. A reflect.Value is always an unknown whose holds is
// the value, with a variable of its own so that flatten never takes two of them for one.
func (lib *standardLibrary) callReflect(t target, c *call) value {
	if t.pkg != "reflect" {
		return nil
	}
	// A reflect.Value is an unknown that holds the value.
	wrap := func(v value) value {
		return &unknown{kind: result, pkg: t.pkg, pos: c.pos, why: "it is made by reflection", holds: v, variable: lib.space.NewVar(nil),
			carries: lib.carried(v)}
	}
	typeOf := func(v value) value {
		return lib.each(v, func(v value) value {
			if typ := lib.typeOf(v); typ != nil {
				return reflected{typ}
			}
			return &unknown{kind: result, pkg: t.pkg, name: "type", pos: c.pos, why: "the type of this value is known only at run time"}
		})
	}
	if typ, ok := t.receiver.(reflected); ok {
		return lib.describeType(typ.typ, t.name, c)
	}
	switch {
	case t.name == "TypeOf":
		return typeOf(c.arg(0))
	case t.name == "TypeFor" && t.holds != nil:
		return t.holds
	case t.name == "ValueOf":
		return wrap(c.arg(0))
	case t.name == "New":
		return lib.each(c.arg(0), func(v value) value {
			if typ, ok := v.(reflected); ok {
				return wrap(pointer{cell: lib.newCell(lib.zero(typ.typ), typ.typ)})
			}
			return v
		})
	case t.name == "Indirect":
		if v, ok := c.arg(0).(*unknown); ok && v.holds != nil {
			return wrap(lib.deref(v.holds))
		}
	case t.holds == nil:
	case t.name == "Type":
		return typeOf(t.holds)
	case t.name == "Elem":
		// A program that takes its settings apart by reflection does so to fill them.
		if p, ok := t.holds.(pointer); ok && lib.message == nil && hasFields(lib.typeOf(p)) && lexicon.SettingsType.Has(typeName(lib.typeOf(p))) {
			lib.store(p, lib.settings.configured(lib.load(p), pointee(lib.typeOf(p)), lib.settings.fillingBy(t, c, nil), c.pos))
		}
		return wrap(lib.deref(t.holds))
	case t.name == "Interface":
		return t.holds
	case t.name == "Kind":
		return lib.describeType(lib.typeOf(t.holds), t.name, c)
	}
	return nil
}

func (lib *standardLibrary) describeType(typ types.Type, method string, c *call) value {
	if !valid(typ) {
		return nil
	}
	named, isNamed := types.Unalias(typ).(*types.Named)
	switch method {
	case "Elem":
		if isPointer(typ) {
			return reflected{pointee(typ)}
		}
		return reflected{element(typ)}
	case "String":
		return lib.written(types.TypeString(typ, (*types.Package).Name), c.pos)
	case "Name":
		if isNamed {
			return lib.written(named.Obj().Name(), c.pos)
		}
		return lib.written("", c.pos)
	case "PkgPath":
		if isNamed && named.Obj().Pkg() != nil {
			return lib.written(named.Obj().Pkg().Path(), c.pos)
		}
	case "Kind":
		if isPointer(typ) {
			return number{n: reflectKinds["Pointer"]}
		}
		if _, isStruct := typ.Underlying().(*types.Struct); isStruct || opaque(typ) {
			return number{n: reflectKinds["Struct"]}
		}
	}
	return nil
}
