package eval

import (
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// maxInstances bounds the objects of one type that an interface call tries.
const maxInstances = 4

func (m *machine) noteInstance(p pointer) {
	named, ok := pointee(p.cell.typ).(*types.Named)
	if !ok || named.NumMethods() == 0 || m.message != nil {
		return
	}
	known := m.instances[named.Obj()]
	m.instances[named.Obj()] = append(known[max(0, len(known)-maxInstances+1):len(known):len(known)], p)
}

// callImplementers makes a call on an interface whose value was lost: on the
// objects that the program made of any type that fits, else on each such type.
// It over-approximates, so it is kept to calls that can matter.
func (m *machine) callImplementers(method *unknown, c *call) (value, bool) {
	if receiver, ok := method.of.(*unknown); ok && receiver.kind == result && receiver.pkg != "" && receiver.typ == nil && !m.resolvesByType(receiver) {
		return nil, false // a library made it, so it is none of the project's types
	}
	candidates := m.implementersOf(method.abstract, method.name)
	matters := m.message != nil || len(candidates) <= 2 || slices.ContainsFunc(candidates, func(b *body) bool { return m.relevant[b] })
	if len(candidates) == 0 || !matters {
		return nil, false
	}
	var made, possible []value
	for _, b := range candidates {
		receiverType := b.signature.Recv().Type()
		for _, instance := range m.instances[pointee(receiverType).(*types.Named).Obj()] {
			if !isPointer(receiverType) {
				instance = m.deref(instance)
			}
			made = append(made, &function{body: b, receiver: instance})
		}
		receiver := m.lost(c.pos, "the value behind this interface was not seen to be made", receiverType)
		if u, ok := method.of.(*unknown); ok {
			receiver = m.as(u, receiverType)
		}
		if b.pkg.Origin != load.Model || b.block == nil {
			possible = append(possible, &function{body: b, receiver: receiver})
		}
	}
	// A value that comes with a request can be of any type, made here or not.
	if len(made) == 0 {
		made = possible
	}
	if len(made) == 0 {
		return nil, false
	}
	return m.apply(m.oneOf(made), c), true
}

func (m *machine) resolvesByType(u *unknown) bool { return lexicon.Resolving.Has(u.name) }

func (m *machine) implementersOf(abstract types.Type, name string) []*body {
	key := memberKey{typ: abstract, name: name}
	if found, cached := m.implementers[key]; cached {
		return found
	}
	var found []*body
	wanted, _ := abstract.Underlying().(*types.Interface)
	for _, b := range m.methodsNamed(name) {
		named, ok := pointee(b.signature.Recv().Type()).(*types.Named)
		if ok && wanted != nil && !lexicon.TestDouble.Has(named.Obj().Name()) && !lexicon.TestDouble.Has(b.pkg.Name) &&
			m.satisfies(named, wanted) && m.sameParameters(b, wanted) {
			found = append(found, b)
		}
	}
	m.implementers[key] = found
	return found
}

func (m *machine) methodsNamed(name string) (methods []*body) {
	for _, pkg := range m.closure {
		methods = append(methods, m.of(pkg.Types).methods[name]...)
	}
	return methods
}

// sameParameters compares a method with the interface's, where both types are known.
func (m *machine) sameParameters(b *body, wanted *types.Interface) bool {
	declared, ok := m.findMember(wanted, b.name(), b.pkg.Types).object.(*types.Func)
	if !ok || b.pkg.Origin == load.Model || b.signature.RecvTypeParams().Len() > 0 {
		return true
	}
	for i := range min(declared.Signature().Params().Len(), b.signature.Params().Len()) {
		x, y := declared.Signature().Params().At(i).Type(), b.signature.Params().At(i).Type()
		if valid(x) && valid(y) && !types.Identical(x, y) {
			return false
		}
	}
	return true
}
