// Package bounds says how the evaluators report that they stopped short, so that all languages do it alike.
//
// Most bounds only make a value unknown, and that shows as an unresolved name or an unknown verdict.
// Those here can hide a client call altogether, so each is a problem of its own.
package bounds

import (
	"fmt"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Bound is a limit on an evaluator's effort, as a message words it.
type Bound string

// The bounds.
const (
	Steps  Bound = "its limit of steps"
	Depth  Bound = "its limit of nested calls"
	Rounds Bound = "its limit of stores that a key can pass through"
	Rows   Bound = "its limit of stored messages"
)

// Reached reports the place at which the bound stopped a scan.
func (b Bound) Reached(at facts.Position) facts.Problem {
	return facts.Problem{
		At: at, Message: "the scan gave up here at " + string(b) + ", so publishes and bindings may be missing", Stopped: true,
		Fix: "say what the code does with //evcatalog:publishes KEY or //evcatalog:handles KEY, or pass the topology with --definitions",
	}
}

// Guard keeps a fault in a scanner, on code that it was never tried on, from taking the other services with it.
// It gives the problem to report, or nil if run came to its end.
func Guard(at func() facts.Position, run func()) (problem *facts.Problem) {
	defer func() {
		if fault := recover(); fault != nil {
			problem = &facts.Problem{
				At: at(), Message: "the scan gave up here on an internal error: " + facts.WithoutLiterals(fmt.Sprint(fault)), Stopped: true, Broken: true,
				Fix: "please report this; meanwhile, describe the service in evcatalog.yaml and ignore this finding",
			}
		}
	}()
	run()
	return nil
}
