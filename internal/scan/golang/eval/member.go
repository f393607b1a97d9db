package eval

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// members caches what is asked of types again and again.
type members struct {
	found       map[memberKey]member
	loopTargets map[ast.Stmt][]*types.Var
	// instances holds the latest objects made of each type that has methods.
	instances    map[*types.TypeName][]value
	implementers map[memberKey][]*body
	methodNames  map[*types.Named][]string
	purposes     map[purposeKey]judgement
	// foreign holds the names used from packages without source.
	foreign map[string]*unknown
}

func newMembers() members {
	return members{
		found: map[memberKey]member{}, loopTargets: map[ast.Stmt][]*types.Var{},
		instances: map[*types.TypeName][]value{}, implementers: map[memberKey][]*body{},
		methodNames: map[*types.Named][]string{}, purposes: map[purposeKey]judgement{}, foreign: map[string]*unknown{},
	}
}

type memberKey struct {
	typ  types.Type
	name string
	pkg  *types.Package
}

// member is a field or a method, and the embedded fields that lead to it.
type member struct {
	object  types.Object
	through []*types.Var
}

func (m *machine) findMember(typ types.Type, name string, from *types.Package) member {
	if typ = pointee(typ); !valid(typ) {
		return member{}
	}
	if token.IsExported(name) {
		from = nil
	}
	key := memberKey{typ, name, from}
	found, cached := m.found[key]
	if cached {
		return found
	}
	var index []int
	found.object, index, _ = types.LookupFieldOrMethod(typ, true, from, name)
	for i := 0; found.object != nil && i < len(index)-1; i++ {
		embedded := pointee(typ).Underlying().(*types.Struct).Field(index[i])
		found.through, typ = append(found.through, embedded), embedded.Type()
	}
	m.found[key] = found
	return found
}

// packageOf gives the package that qualifies a name, or nil.
func (m *machine) packageOf(e *ast.SelectorExpr) *types.Package {
	id, ok := e.X.(*ast.Ident)
	if !ok {
		return nil
	}
	if name, ok := m.frame.pkg.Info.Uses[id].(*types.PkgName); ok {
		return name.Imported()
	}
	return nil
}

func (m *machine) evalSelector(e *ast.SelectorExpr) value {
	info, name := m.frame.pkg.Info, e.Sel.Name
	if pkg := m.packageOf(e); pkg != nil {
		if _, isType := info.Uses[e.Sel].(*types.TypeName); info.Uses[e.Sel] != nil && !isType {
			return m.evalObject(e.Sel, e.Pos())
		}
		return m.packageMember(pkg, name)
	}
	if name == "DeliveryCount" { // AMQP 1.0 has it outside the headers
		m.noteAttemptsIn(name)
	}
	static := m.staticType(e.X)
	if info.IsMethodExpr(e) {
		from := m.frame.pkg.Types
		return &unknown{native: func(c *call) value {
			method := m.each(c.arg(0), func(x value) value { return m.selectMember(selector{x, static, name, from, nil, c.pos}) })
			return m.apply(method, &call{pos: c.pos, args: c.args[min(1, len(c.args)):], expr: c.expr})
		}}
	}
	selected := m.each(m.nonNil(m.eval(e.X)), func(x value) value {
		v := m.selectMember(selector{x, static, name, m.frame.pkg.Types, e.X, e.Pos()})
		m.noteRead(v, name, e.Sel.Pos())
		return v
	})
	if m.history.open == nil {
		return selected
	}
	return m.history.withHistory(selected, m.variableAt(e))
}

// selector is "x.name".
type selector struct {
	x      value
	static types.Type
	name   string
	from   *types.Package
	// expr is x's expression, for when its address is needed.
	expr ast.Expr
	pos  token.Pos
}

// methodOf gives x's exported method.
func (m *machine) methodOf(x value, name string, pos token.Pos) value {
	return m.each(x, func(x value) value { return m.selectMember(selector{x: x, name: name, pos: pos}) })
}

// receiverType gives the type to look a member up in. An interface is the last resort.
func (m *machine) receiverType(s selector) types.Type {
	if s.static != nil && !isInterface(s.static) && !opaque(s.static) {
		return s.static
	}
	if typ := m.typeOf(s.x); typ != nil {
		return typ
	}
	if u, ok := s.x.(*unknown); ok && s.static == nil {
		return u.typ
	}
	return s.static
}

func (m *machine) selectMember(s selector) value {
	typ := m.receiverType(s)
	if u, ok := s.x.(*unknown); ok && u.kind == delivery && u.typ == nil {
		typ = nil
	}
	found := m.findMember(typ, s.name, s.from)
	switch object := found.object.(type) {
	case *types.Var:
		if m.volatile[object.Origin()] && !m.probing {
			return &unknown{name: s.name, pos: s.pos, why: s.name + " changes while the program runs", typ: object.Type()}
		}
		v := s.x
		for _, embedded := range found.through {
			v = m.fieldOf(v, embedded.Name(), s.pos)
		}
		return m.fieldOf(v, s.name, s.pos)
	case *types.Func:
		return m.bindMethod(s, typ, found, object)
	}
	return m.memberWithoutSource(s, typ)
}

func (m *machine) bindMethod(s selector, typ types.Type, found member, method *types.Func) value {
	b := m.bodyOf(method.Origin())
	if b == nil && len(found.through) == 0 {
		u := m.memberWithoutSource(s, typ)
		if u, ok := u.(*unknown); ok && isInterface(typ) {
			abstract := *u
			abstract.abstract = typ
			return &abstract
		}
		return u
	}
	receiver := s.x
	wantsPointer := b != nil && isPointer(b.signature.Recv().Type())
	if wantsPointer {
		receiver = m.addressIfPossible(s)
	}
	for _, embedded := range found.through {
		if p, ok := receiver.(pointer); ok && !isPointer(embedded.Type()) && !isInterface(embedded.Type()) {
			receiver = p.to(embedded.Name())
		} else {
			receiver = m.fieldOf(receiver, embedded.Name(), s.pos)
		}
	}
	if b == nil { // the method of an embedded interface
		static := found.through[len(found.through)-1].Type()
		return m.each(m.nonNil(receiver), func(x value) value { return m.selectMember(selector{x, static, s.name, s.from, nil, s.pos}) })
	}
	if !wantsPointer {
		receiver = m.deref(receiver)
	}
	return &function{body: b, receiver: receiver}
}

func isPointer(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.Pointer)
	return ok
}

func (m *machine) addressIfPossible(s selector) value {
	switch s.x.(type) {
	case pointer:
		return s.x
	case *unknown, null:
		if s.static == nil || isPointer(s.static) || isInterface(s.static) {
			return s.x
		}
	}
	switch ast.Unparen(s.expr).(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return m.address(s.expr)
	}
	return pointer{cell: m.newCell(s.x, m.typeOf(s.x))}
}

// memberWithoutSource gives a field or a method that no declaration describes.
func (m *machine) memberWithoutSource(s selector, typ types.Type) value {
	x := s.x
	switch target := m.deref(x).(type) {
	case *unknown:
		if target.assigned != nil {
			if v := m.peek(pointer{target.assigned, s.name}); v != nil {
				return m.narrow(v)
			}
		}
		child := m.child(target, s.name)
		if u, ok := child.(*unknown); ok && u.pkg == "" && u.subject == nil {
			u.pkg = m.libraryOf(typ)
		}
		return child
	case *record:
		if v, ok := target.lookup(s.name); ok {
			return m.narrow(v)
		}
		if target.rest != nil && target.rest.carries != 0 {
			return m.child(target.rest, s.name)
		}
		x = m.addressIfPossible(s)
	case reflected:
		return &unknown{name: s.name, pkg: "reflect", of: x, pos: s.pos}
	}
	return &unknown{name: s.name, pkg: m.libraryOf(typ), of: x, pos: s.pos, why: s.name + " is set by code that was not scanned"}
}

// libraryOf gives the package without source that a type, or one that it embeds, belongs to.
func (m *machine) libraryOf(typ types.Type) string {
	named, ok := pointee(typ).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	if pkg := m.prog.PackageAt(named.Obj().Pos()); pkg == nil || pkg.Origin == load.Model {
		return named.Obj().Pkg().Path()
	}
	if s, ok := named.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			if inner, ok := pointee(f.Type()).(*types.Named); ok && f.Embedded() && !m.inProject(inner.Obj().Pos()) && inner.Obj().Pkg() != nil {
				return inner.Obj().Pkg().Path()
			}
		}
	}
	return ""
}

// fieldOf reads a field through any pointers.
func (m *machine) fieldOf(x value, name string, pos token.Pos) value {
	return m.each(m.nonNil(x), func(x value) value {
		switch x := x.(type) {
		case pointer:
			return m.fieldOf(m.loadOnce(x), name, pos)
		case *unknown:
			if x.assigned != nil {
				return m.ownField(x.assigned.value, name)
			}
		case *record:
		default:
			return &unknown{name: name, pos: pos, why: "the struct that holds " + name + " was not seen to be made"}
		}
		return m.ownField(x, name)
	})
}

// loadOnce loads what a pointer leads to, unless that is the pointer again.
func (m *machine) loadOnce(p pointer) value {
	v := m.load(p)
	if m.steps++; v == value(p) || m.exhausted() {
		return null{}
	}
	return v
}

func (m *machine) ownField(x value, name string) value { return m.narrow(m.rawField(x, name)) }

func (m *machine) rawField(x value, name string) value {
	switch x := x.(type) {
	case *unknown:
		return m.child(x, name)
	case *record:
		if v, ok := x.lookup(name); ok {
			return v
		}
		if x.rest != nil {
			return m.child(x.rest, name)
		}
		if typ := fieldType(x.typ, name); typ != nil && m.zero(typ) == value(unsetText) && m.leftOutForGood(x, name) {
			return neverSetText
		} else if typ != nil {
			return m.zero(typ)
		}
	}
	return null{}
}

// child gives a field of an unknown: the same one each time.
func (m *machine) child(u *unknown, name string) value {
	if known := u.children[name]; known != nil {
		return known
	}
	d := u.derived(name, fieldType(u.typ, name))
	m.describeMessagePart(u, d)
	if u.children == nil {
		u.children = map[string]value{}
	}
	u.children[name] = d
	return d
}

// fieldAddress evaluates "&x.name".
func (m *machine) fieldAddress(e *ast.SelectorExpr) value {
	return m.each(m.nonNil(m.eval(e.X)), func(x value) value {
		s := selector{x, m.staticType(e.X), e.Sel.Name, m.frame.pkg.Types, e.X, e.Pos()}
		base := m.addressIfPossible(s)
		for _, embedded := range m.findMember(m.receiverType(s), s.name, s.from).through {
			if p, ok := base.(pointer); ok && !isPointer(embedded.Type()) {
				base = p.to(embedded.Name())
			} else {
				base = m.fieldOf(base, embedded.Name(), s.pos)
			}
		}
		return m.each(base, func(base value) value {
			switch base := base.(type) {
			case pointer:
				return base.to(s.name)
			case *unknown:
				if base.assigned == nil {
					base.assigned = m.newCell(&record{typ: pointee(base.typ), rest: base}, nil)
				}
				return pointer{base.assigned, s.name}
			}
			return null{}
		})
	})
}

// leftOutForGood reports whether a literal has given other fields and not this one, which no statement assigns and no tag offers to a decoder.
func (m *machine) leftOutForGood(r *record, name string) bool {
	s, at := fieldIndex(r.typ, name)
	return s != nil && len(r.fields) > 0 && s.Tag(at) == "" && !m.reassigned[s.Field(at).Origin()]
}
