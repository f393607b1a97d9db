package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// A value that other code may have set is no longer the constant that it started as. Otherwise this would never publish:
//
//	entities.persist(post)
//	if (post.getId() != null) bus.send(…)

// lend gives objects to a call that is not followed. It may fill in any field that is still null, 0 or false, and some calls fill in all.
func (m *Machine) lend(c *Call) {
	for _, arg := range c.Args {
		o, ok := arg.(*Object)
		if !ok || o.Class == nil || o.Managed || o.Case != nil {
			continue
		}
		for _, f := range m.InstanceFields(o.Class) {
			old, set := o.Fields[f.Name]
			if set && !f.Final && (Absent(old) || old == Number(0) || old == False || lexicon.Populating.Has(c.Name)) {
				u := m.Unknown(f.Name, c.Name+" may set it, and has no source here")
				u.Type = f.Type
				o.Fields[f.Name] = m.overwrite(old, u, o.born)
			}
		}
	}
}

// passBack assigns to the variables that a call was given by reference, as in preg_match($pattern, $key, $matches).
func (m *Machine) passBack(c *Call, arguments []*ir.Node) {
	for place, v := range c.assigned {
		if v != nil && place < len(arguments) && slices.Contains([]ir.Op{ir.Name, ir.Member, ir.Index}, arguments[place].Op) {
			m.assign(arguments[place], v)
		}
	}
}

// Assign gives a value to the variable that is one of the call's arguments.
func (c *Call) Assign(place int, v Value) {
	if place < len(c.assigned) {
		c.assigned[place] = v
	}
}
