package eval

import (
	"go/types"
	"reflect"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

func valid(t types.Type) bool {
	if p, ok := t.(*types.Pointer); ok {
		t = p.Elem()
	}
	return t != nil && t != types.Typ[types.Invalid]
}

// pointee gives what t points to, or t if it is no pointer.
func pointee(t types.Type) types.Type {
	t = types.Unalias(t)
	if p, ok := t.(*types.Pointer); ok {
		return types.Unalias(p.Elem())
	}
	return t
}

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func isInterface(t types.Type) bool { return t != nil && types.IsInterface(t) }

var errorType = types.Universe.Lookup("error").Type()

func isBasic(t types.Type, kind types.BasicInfo) bool {
	basic, ok := underlying(t).(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func typeName(t types.Type) string {
	if named, ok := pointee(t).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}

func opaque(t types.Type) bool { return t != nil && load.IsOpaque(pointee(t)) }

// element gives the type of the items of a slice, array, map or channel.
func element(t types.Type) types.Type {
	if container, ok := underlying(pointee(t)).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}

// holdsNoName reports whether a value of the type can hold neither a name nor a message.
func holdsNoName(t types.Type) bool {
	if s, ok := underlying(t).(*types.Struct); ok && s.NumFields() == 0 {
		return true
	}
	if named, ok := pointee(t).(*types.Named); ok && opaque(named) {
		path := named.Obj().Pkg().Path()
		return path == "os" || path == "time"
	}
	return t == errorType || isBasic(t, types.IsBoolean|types.IsNumeric)
}

// zero gives the zero value of a type.
func (m *machine) zero(t types.Type) value {
	t = m.resolve(t)
	switch u := underlying(t).(type) {
	case *types.Struct:
		return &record{typ: t}
	case *types.Array:
		return &list{typ: t}
	case *types.Basic:
		switch {
		case u.Info()&types.IsString != 0:
			return unsetText
		case u.Info()&types.IsBoolean != 0:
			return no
		case u.Info()&types.IsNumeric != 0:
			return number{0, t}
		case opaque(t):
			return &record{typ: t}
		}
	case nil:
	default:
		if _, generic := t.(*types.TypeParam); !generic {
			return null{}
		}
	}
	return m.lost(m.frame.site, "its type is not in the scanned code", nil)
}

// typeOf gives the type of v as an interface would hold it, or nil.
func (m *machine) typeOf(v value) types.Type {
	switch v := v.(type) {
	case *record:
		return v.typ
	case *text:
		if v.typ == nil {
			return types.Typ[types.String]
		}
		return v.typ
	case number:
		return v.typ
	case boolean:
		return types.Typ[types.Bool]
	case *list:
		return v.typ
	case table:
		return v.typ
	case *function:
		if v.typ == nil {
			return v.body.signature
		}
		return v.typ
	case *unknown:
		if !isInterface(v.typ) {
			return v.typ
		}
	case *choice:
		return m.typeOf(v.alts[len(v.alts)-1].value)
	case pointer:
		if v.path == "" && valid(v.cell.typ) {
			return types.NewPointer(v.cell.typ)
		}
		if target := m.load(v); target != value(v) {
			if _, again := target.(pointer); !again && m.typeOf(target) != nil {
				return types.NewPointer(m.typeOf(target))
			}
		}
	}
	return nil
}

// satisfies reports whether t has the methods of an interface. It compares
// names and counts: with types missing, types.Implements says yes too easily.
func (m *machine) satisfies(t types.Type, wanted *types.Interface) bool {
	for method := range wanted.Methods() {
		found, ok := m.findMember(t, method.Name(), method.Pkg()).object.(*types.Func)
		if !ok || found.Signature().Params().Len() != method.Signature().Params().Len() ||
			found.Signature().Results().Len() != method.Signature().Results().Len() {
			return false
		}
	}
	return true
}

// wireName gives the name under which a struct's field is marshalled.
func wireName(s *types.Struct, i int) string {
	name, _, _ := strings.Cut(reflect.StructTag(s.Tag(i)).Get("json"), ",")
	if name == "" {
		return s.Field(i).Name()
	}
	return name
}

func fieldIndex(t types.Type, name string) (*types.Struct, int) {
	s, ok := underlying(pointee(t)).(*types.Struct)
	for i := 0; ok && i < s.NumFields(); i++ {
		if s.Field(i).Name() == name {
			return s, i
		}
	}
	return nil, -1
}
