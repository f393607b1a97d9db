package eval

import (
	"go/ast"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

func (m *machine) evalComposite(e *ast.CompositeLit, typ types.Type) value {
	m.steps += len(e.Elts) / 4
	if p, elided := underlying(typ).(*types.Pointer); elided { // []*T{{…}}
		target := pointer{cell: m.newCell(m.evalComposite(e, p.Elem()), p.Elem())}
		m.noteInstance(target)
		return target
	}
	switch u := underlying(typ).(type) {
	case *types.Struct:
		return m.evalStruct(e, typ, u)
	case *types.Map:
		return m.evalMap(e, typ)
	case *types.Slice, *types.Array:
		return m.evalList(e, typ)
	}
	// The type has no source, so the elements must tell what kind it is.
	_, isMap := e.Type.(*ast.MapType)
	_, isList := e.Type.(*ast.ArrayType)
	if len(e.Elts) > 0 && !isMap && !isList {
		kv, keyed := e.Elts[0].(*ast.KeyValueExpr)
		if isList = !keyed; keyed {
			_, named := kv.Key.(*ast.Ident)
			isMap = !named
		}
	}
	switch {
	case isMap:
		return m.evalMap(e, typ)
	case isList:
		return m.evalList(e, typ)
	}
	r := m.evalStruct(e, typ, nil)
	m.settings.noteFlagLiteral(r)
	return r
}

// evalElement evaluates an item whose type the literal may leave out.
func (m *machine) evalElement(e ast.Expr, typ types.Type) value {
	if lit, ok := e.(*ast.CompositeLit); ok && lit.Type == nil {
		return m.evalComposite(lit, typ)
	}
	return m.assignable(m.component(m.eval(e), 0), typ)
}

func (m *machine) evalStruct(e *ast.CompositeLit, typ types.Type, s *types.Struct) *record {
	r := &record{typ: typ}
	for i, elt := range e.Elts {
		name := ""
		if kv, ok := elt.(*ast.KeyValueExpr); ok {
			if id, ok := kv.Key.(*ast.Ident); ok {
				name, elt = id.Name, kv.Value
			}
		} else if s != nil && i < s.NumFields() {
			name = s.Field(i).Name()
		}
		if name != "" {
			r.fields = append(r.fields, field{name, m.evalElement(elt, fieldType(typ, name))})
		}
	}
	return r
}

func fieldType(t types.Type, name string) types.Type {
	if s, i := fieldIndex(t, name); s != nil {
		return s.Field(i).Type()
	}
	return nil
}

func (m *machine) evalList(e *ast.CompositeLit, typ types.Type) value {
	l := &list{typ: typ}
	for _, elt := range e.Elts {
		if kv, ok := elt.(*ast.KeyValueExpr); ok { // [...]string{Created: "…"} is a map by number
			if _, numbered := m.eval(kv.Key).(number); numbered {
				return m.evalMap(e, typ)
			}
			elt = kv.Value
		}
		l.items = l.items.push(alt{logic.True, m.evalElement(elt, element(typ))})
	}
	return l
}

func (m *machine) evalMap(e *ast.CompositeLit, typ types.Type) value {
	var keyType types.Type
	if t, ok := underlying(typ).(*types.Map); ok {
		keyType = t.Key()
	}
	content := &entries{}
	for _, elt := range e.Elts {
		if kv, ok := elt.(*ast.KeyValueExpr); ok {
			key, v := m.evalElement(kv.Key, keyType), m.evalElement(kv.Value, element(typ))
			content.items = content.items.push(entry{when: logic.True, key: key, value: v, at: kv.Pos()})
		}
	}
	return table{typ, m.newCell(content, nil)}
}
