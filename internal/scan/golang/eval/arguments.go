package eval

import (
	"go/token"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// arguments gives the entries of an amqp.Table that are known.
func (cl *client) arguments(v value, pos token.Pos) facts.Arguments {
	var found facts.Arguments
	set := func(name string, v any) {
		if found == nil {
			found = facts.Arguments{}
		}
		found[name] = v
	}
	cl.eachEntry(v, func(name string, v value) {
		if n, ok := v.(number); ok {
			set(name, float64(n.n))
		} else if b := cl.flag(v); b != nil {
			set(name, *b)
		} else if isString(v) {
			cl.spell(v, pos, func(t *text) {
				if t.fromFiles() && !strings.HasPrefix(name, "x-") && name != "alternate-exchange" {
					return // what a deployment says is kept only where it is a name
				}
				if name == "x-dead-letter-exchange" || name == "alternate-exchange" {
					cl.noteRole(t, AsExchange)
				} else {
					cl.noteRole(t, AsOther)
				}
				set(name, t.name().Text)
			})
		}
	})
	return found
}

// eachEntry visits the entries of a map that have a known name.
func (m *machine) eachEntry(v value, visit func(name string, v value)) {
	for _, a := range alternativesOf(m.narrow(v)) {
		if t, ok := a.value.(table); ok {
			for _, e := range m.liveEntries(t) {
				if name, ok := literal(e.key); ok {
					m.noteRole(e.key.(*text), AsOther)
					visit(name, m.narrow(e.value))
				}
			}
		}
	}
}

// allArguments reports whether a table holds exactly what arguments gives.
func (cl *client) allArguments(v value) bool {
	v = cl.narrow(v)
	t, ok := v.(table)
	if !ok {
		return v == (null{})
	}
	if t.entries().more != nil || cl.lentTables[t.cell] {
		return false
	}
	for _, e := range cl.liveEntries(t) {
		if !isFixed(e.key) || !cl.space.Implies(cl.path, e.when) {
			return false
		}
		v := cl.narrow(e.value)
		if _, isNumber := v.(number); !isNumber && !isFixed(v) && cl.flag(v) == nil {
			return false
		}
	}
	return true
}

// isFixed reports whether v is a string that no setting can change.
func isFixed(v value) bool {
	_, ok := literal(v)
	return ok && len(v.(*text).defaults) == 0
}
