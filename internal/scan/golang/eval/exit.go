package eval

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// exit is one way out of a function.
type exit struct {
	path   *logic.Cond
	result value
	// failed marks an exit that is left out of the result if any other is not.
	failed bool
	// inLoop marks an exit from a loop of unknown length, after which the function goes on as if there were none.
	inLoop bool
}

func (m *machine) execReturn(s *ast.ReturnStmt) {
	fr := m.frame
	var results []value
	if fr.fn != nil && len(s.Results) > 0 {
		declared := fr.fn.body.signature.Results()
		results = m.evalAll(s.Results, declared.Len())
		for i, v := range results {
			if len(s.Results) == len(results) && declared.At(i).Type() == errorType && m.makesError(s.Results[i], v) {
				v = failure{}
			}
			results[i] = m.assignable(v, declared.At(i).Type())
			m.noteClassified(v, declared.At(i).Type())
			m.noteResult(s.Results[min(i, len(s.Results)-1)], v, declared.At(i).Type())
			m.requeues.noteAnswer(v, declared.At(i).Type(), s.Pos())
		}
	}
	exits := len(fr.exits)
	if m.exitWith(results); len(fr.exits) > exits && m.onlyReportsError(s, results) {
		fr.exits[exits].failed = fr.exits[exits].failed || !m.space.Within(fr.exits[exits].path, fr.entry).ReadsMessage()
	}
}

func (m *machine) exitWith(results []value) {
	fr := m.frame
	if m.path == logic.False {
		return
	}
	if results == nil {
		for _, c := range fr.results {
			results = append(results, m.narrow(c.value))
		}
	}
	failed := m.failing.byChance > fr.failing.byChance
	if n := len(results); n > 0 && results[n-1] == (failure{}) && !m.space.Within(m.path, fr.entry).ReadsMessage() {
		failed = true
	}
	fr.exits = append(fr.exits, exit{path: m.path, result: tupleOf(results...), failed: failed})
	m.path = logic.False
}

// leave ends the current function and gives its result.
func (m *machine) leave() value {
	fr := m.frame
	if fr.fn.body.signature.Results().Len() == 0 {
		m.exitWith(nil)
	} else if m.path != logic.False { // only an endless loop leads here, and it gives no result
		fr.exits = append(fr.exits, exit{path: m.path})
	}
	exits, failures := withoutFailures(fr.exits)
	for _, t := range slices.Backward(fr.deferred) {
		m.path = t.path
		t.run()
	}
	alts, paths := make([]alt, len(exits)), make([]*logic.Cond, len(exits))
	found := logic.False
	for i, e := range exits {
		paths[i] = m.space.Project(e.path)
		if alts[i] = (alt{logic.True, e.result}); len(exits) == 1 {
			break
		}
		alts[i].when = m.space.Within(e.path, fr.entry)
		if e.inLoop && e.result != nil {
			found = m.space.Blur(m.space.Or(found, alts[i].when), m.effort.detail(maxGuard))
		} else if rest := m.space.Without(alts[i].when, found); rest != logic.False {
			alts[i].when = rest
		}
	}
	// Only a message can keep the caller from going on: the rest is assumed to go well.
	m.path = m.space.And(fr.entry, m.space.AnyOf(paths))
	if len(exits) == 0 && fr.endless {
		m.path = fr.entry
	}
	fr.exits, fr.deferred = nil, nil
	if fr.fn.body.signature.Results().Len() == 0 {
		return null{}
	}
	if len(failures) > 0 && m.looksUp(fr) {
		return m.mayNotFind(m.choose(alts), failures)
	}
	return m.choose(alts)
}

// withoutFailures sets the failed exits apart, unless there is no other.
func withoutFailures(exits []exit) (kept, failures []exit) {
	kept = exits[:0]
	for _, e := range exits {
		if e.failed {
			failures = append(failures, e)
		} else {
			kept = append(kept, e)
		}
	}
	if len(kept) == 0 {
		return failures, nil
	}
	return kept, failures
}

// die ends the path, as panic and os.Exit do.
func (m *machine) die(pos token.Pos) value {
	m.refuse(pos, "the program ends here")
	m.path = logic.False
	return null{}
}
