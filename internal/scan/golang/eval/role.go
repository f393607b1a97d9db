package eval

import (
	"go/types"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// role is what one of the project's functions is for, as far as its name tells.
// It limits how much anything done within the function says about handling.
type role uint8

const (
	roleOrdinary role = iota
	roleDecodes
	roleValidates
	roleObserves
)

func roleOf(b *body) role {
	observer := lexicon.OwnLoggingPackage.Has(b.pkg.Name) || b.signature.Recv() != nil && lexicon.Instrument.Has(typeName(b.signature.Recv().Type()))
	switch name := b.name(); {
	case observer && lexicon.OwnObserving.Has(name):
		return roleObserves
	case lexicon.Decoder.Has(name):
		return roleDecodes
	case lexicon.Validator.Has(name):
		return roleValidates
	}
	return roleOrdinary
}

func (r role) limit(act dispatch.Act) dispatch.Act {
	switch {
	case r == roleObserves:
		return min(act, dispatch.Observe)
	case r != roleOrdinary && (act == dispatch.Call || act == dispatch.Change):
		return dispatch.Classify
	case r == roleValidates && act == dispatch.Work:
		return dispatch.Prepare
	}
	return act
}

// callAct gives what merely calling a function says. One that returns data, as a
// factory does, has only prepared the way; what it does inside counts on its own.
func (b *body) callAct() dispatch.Act {
	for r := range b.signature.Results().Variables() {
		if _, isList := r.Type().Underlying().(*types.Slice); !holdsNoName(r.Type()) && !isList {
			return dispatch.Classify
		}
	}
	return dispatch.Call
}
