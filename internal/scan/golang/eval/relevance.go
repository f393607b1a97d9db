package eval

import (
	"go/types"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// linked joins the mentions of one program's packages. Those of other programs have no say in it.
type linked struct {
	// closure lists the packages, imports first.
	closure []*load.Package
	mentions
	// byName holds the indirect calls of each name, each with a body that stands for whatever it calls.
	byName map[string][]indirectCallee
	// relevant holds the functions that may lead to a client call. It only
	// decides how much effort a call is worth.
	relevant map[*body]bool
	own      map[*load.Package]bool
}

type indirectCallee struct {
	indirectCall
	*body
}

func (x *Index) link(entry *load.Package) linked {
	l := linked{closure: load.Closure([]*load.Package{entry}), mentions: newMentions(), byName: map[string][]indirectCallee{}, relevant: map[*body]bool{}}
	l.own = ownPackages(entry, l.closure)
	for _, pkg := range l.closure {
		l.add(&x.of(pkg.Types).mentions)
	}
	for called, callers := range l.callers {
		l.byName[called.name] = append(l.byName[called.name], indirectCallee{called, &body{users: callers}})
	}
	for pending := slices.Clone(l.seeds); len(pending) > 0; {
		b := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !l.relevant[b] {
			l.relevant[b] = true
			pending = append(pending, l.usersOf(b)...)
		}
	}
	return l
}

func (all *mentions) add(some *mentions) {
	for used, users := range some.importers {
		all.importers[used] = append(all.importers[used], users...)
	}
	for called, users := range some.callers {
		all.callers[called] = append(all.callers[called], users...)
	}
	maps.Copy(all.volatile, some.volatile)
	maps.Copy(all.reassigned, some.reassigned)
	maps.Copy(all.filled, some.filled)
	all.seeds, all.modeSites = append(all.seeds, some.seeds...), append(all.modeSites, some.modeSites...)
}

// usersOf gives the functions that mention b, or its name through an interface.
func (l *linked) usersOf(b *body) []*body {
	users := append(slices.Clip(b.users), l.importers[b]...)
	if b.object == nil || b.signature.Recv() == nil {
		return users
	}
	for _, callee := range l.byName[b.name()] {
		if callee.mayBe(b) {
			users = append(users, callee.body)
		}
	}
	return users
}

// mayBe goes by the name alone, unless that is one which all kinds of objects have: every req.Header.Get would lead to the broker.
func (c indirectCall) mayBe(method *body) bool {
	if !lexicon.EverydayMethod.Has(c.name) {
		return true
	} else if c.through == nil {
		return false
	}
	for wanted := range c.through.Methods() {
		found, _, _ := types.LookupFieldOrMethod(method.signature.Recv().Type(), true, wanted.Pkg(), wanted.Name())
		if own, isMethod := found.(*types.Func); !isMethod || own.Signature().Params().Len() != wanted.Signature().Params().Len() {
			return false
		}
	}
	return true
}

// mayLeadToClient reports whether an indirect call of that name may.
func (l *linked) mayLeadToClient(name string) bool {
	return slices.ContainsFunc(l.byName[name], func(callee indirectCallee) bool { return l.relevant[callee.body] })
}

// mentioned reports whether b has a user other than itself.
func (l *linked) mentioned(b *body) bool {
	return slices.ContainsFunc(l.usersOf(b), func(user *body) bool { return user != b })
}
