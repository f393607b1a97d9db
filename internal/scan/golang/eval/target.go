package eval

import (
	"cmp"
	"go/token"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// target is the callee of a call without source.
type target struct {
	pkg, name string
	// receiver is nil for a function, and receiverType "?" where it is not known.
	receiver     value
	receiverType string
	receiverName string
	holds        value
}

func (t target) String() string {
	if t.pkg == "" {
		return t.name
	}
	return t.pkg[strings.LastIndex(t.pkg, "/")+1:] + "." + t.name
}

type purposeKey struct{ pkg, name, receiverType, receiverName string }

// judgement is what a call without source is for, and the word that says so.
type judgement struct {
	purpose lexicon.Purpose
	word    lexicon.Match
}

func (m *machine) purposeOf(t target) lexicon.Purpose { return m.judge(t).purpose }

func (m *machine) judge(t target) judgement {
	key := purposeKey{t.pkg, t.name, t.receiverType, t.receiverName}
	p, cached := m.purposes[key]
	if !cached {
		p = t.judge(withoutOwner(t.pkg, m.entry.Path+"/"))
		m.purposes[key] = p
	}
	return p
}

// withoutOwner drops the start that a package's path shares with the program's: a company that is
// called "metrics" says nothing of what its packages do.
func withoutOwner(pkg, program string) string {
	shared := 0
	for i := 0; i < len(pkg) && i < len(program) && pkg[i] == program[i]; i++ {
		if pkg[i] == '/' {
			shared = i
		}
	}
	return pkg[shared:]
}

// judge goes by the package first, since its name says more than that of one call in it.
// pkg is the path without its owner.
func (t target) judge(pkg string) judgement {
	if match := lexicon.ObservingPackage.Find(pkg); match.Found() {
		return judgement{lexicon.Observe, match}
	}
	purpose, match := lexicon.Call{Receiver: t.receiverName, Type: t.receiverType, Name: t.name}.Purpose()
	if makesError := t.name == "Errorf" && t.receiver == nil; purpose == lexicon.Observe && !makesError {
		return judgement{purpose, match}
	} else if makesError {
		purpose, match = lexicon.Work, lexicon.Match{}
	}
	quiet := cmp.Or(lexicon.ComputingStandardPackage.Find(t.pkg), lexicon.ComputingPackage.Find(pkg), lexicon.GoComputing.Find(t.name))
	if _, _, modelled := clients.Model(t.pkg); modelled || quiet.Found() || t.isCancel() {
		return judgement{lexicon.Quiet, quiet}
	}
	return judgement{purpose, match}
}

// isCancel tells a context's "cancel()" from a library's "orders.Cancel(id)".
func (t target) isCancel() bool { return !token.IsExported(t.name) && lexicon.Cancelling.Has(t.name) }
