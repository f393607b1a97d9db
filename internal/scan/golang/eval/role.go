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

var (
	decodingFunction   = lexicon.Compile(`^(?i:decode|unmarshal|parse)`)
	validatingFunction = lexicon.Compile(`^(?i:validate|verify|isvalid)`)
	// doesMore matches the names that promise a second thing, such as ValidateAndSave.
	doesMore       = lexicon.Compile(`And[A-Z]`)
	loggingPackage = lexicon.Compile(`^(log|logger|logging|logs|metrics|tracing|telemetry)$`)
)

func roleOf(b *body) role {
	switch name := b.name(); {
	case doesMore.MatchString(name):
		return roleOrdinary
	// "Log" and "Trace" alone may as well be an audit service's work, or middleware.
	case observingName.MatchString(name) && (loggingPackage.MatchString(b.pkg.Name) || b.signature.Recv() != nil && lexicon.Instrument.Has(typeName(b.signature.Recv().Type()))) &&
		name != "Log" && name != "Trace":
		return roleObserves
	case decodingFunction.MatchString(name):
		return roleDecodes
	case validatingFunction.MatchString(name):
		return roleValidates
	}
	return roleOrdinary
}

func (r role) limit(act dispatch.Act) dispatch.Act {
	switch {
	case r == roleObserves:
		return min(act, dispatch.Observe)
	case r != roleOrdinary && act == dispatch.Call:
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
		if _, isList := r.Type().Underlying().(*types.Slice); !dull(r.Type()) && !isList {
			return dispatch.Classify
		}
	}
	return dispatch.Call
}
