package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// A dynamic program keeps its state in variables and fields that one entry point fills and another reads:
//
//	let channel = null
//	async function connect() { channel = await open() }
//	function send(key) { if (!channel) return; channel.publish(…) }
//
// In which order they run is not known. So the first value that is stored stays for all, storing null takes nothing
// away, and until then the place holds something unknown rather than null.

func (m *Machine) readVariable(slot *variable, at place) Value {
	if slot.entry == m.entry {
		return m.Narrow(orNull(slot.value))
	}
	var declared ir.Type
	if slot.declared != nil {
		declared = *slot.declared
	}
	return m.usedHere(m.readShared(orNull(slot.value), at, declared))
}

func orNull(v Value) Value {
	if v == nil {
		return Null{}
	}
	return v
}

// readShared gives what a place holds that outlives the running entry point.
func (m *Machine) readShared(v Value, at place, declared ir.Type) Value {
	if !m.Language.Dynamic {
		return m.Narrow(v)
	}
	asField := place{name: at.name}
	return m.Each(m.present(v), func(v Value) Value {
		switch v := v.(type) {
		case Null, Bool, Number:
			if m.Graph.assigned[at] || at.file == nil && m.Graph.assigned[asField] {
				u := m.Unknown(at.name, at.name+" is set at run time")
				u.Type, u.Injected, u.vacant = declared, true, true
				return u
			}
		case *List:
			if v.shared = true; v.fillers == nil && at.name != "" {
				v.fillers = slices.Concat(m.Graph.fillers[at], m.Graph.fillers[asField])
			}
		case *Unknown:
			if !v.Setting && !v.FromMessage && !v.Injected {
				kept := *v
				if kept.Injected = true; v.Library != "" {
					kept.Name = at.name
				}
				return &kept
			}
		}
		return v
	})
}

func (m *Machine) storeVariable(slot *variable, v Value) {
	switch {
	case slot.value == nil:
		slot.value = v
	case slot.entry == m.entry || m.atTopLevel():
		slot.value = m.overwrite(slot.value, v, slot.born)
	default:
		slot.value = m.settle(slot.value, v, slot.born)
	}
	if slot.entry != m.entry {
		m.keep(v)
		m.noteStore(false, v)
	}
}

// settle is overwrite for a shared place. Old is nil where nothing has been stored.
func (m *Machine) settle(old, stored Value, born *logic.Cond) Value {
	m.keep(stored)
	_, fromMessage := m.taint(stored, 0)
	switch {
	case old == nil && !fromMessage:
		return stored
	case m.frame.method.Name == ir.Constructor || fromMessage:
	case Absent(stored):
		return orNull(old)
	case m.replaces(old, stored):
		return stored
	}
	return m.overwrite(orNull(old), stored, born)
}

// replaces reports whether nothing is lost if a value takes the place of another for good.
func (m *Machine) replaces(old, stored Value) bool {
	switch old := old.(type) {
	case nil, Null, Bool, Number:
		return true
	case *Unknown:
		_, unknown := stored.(*Unknown)
		return old.vacant || unknown
	case *Object:
		again, _ := m.present(stored).(*Object)
		return again != nil && again.At == old.At
	case *Closure:
		again, _ := stored.(*Closure)
		return again != nil && again.method == old.method && again.name == old.name
	}
	return false
}

// keep makes an object one that lives as long as the program, unless it is only data.
func (m *Machine) keep(v Value) {
	if o, ok := v.(*Object); ok && o.Class != nil && !o.Placeholder && m.container.Manages(o.Class) {
		if o.Managed = true; m.instances[o.Class] == nil {
			m.instances[o.Class] = o
		}
	}
}

// constructInstance makes the object of a class that a framework would, or that the code makes out of sight.
func (m *Machine) constructInstance(class *ir.Class) *Object {
	m.Isolated(class, func() {
		c := &Call{}
		if constructor := m.Method(class, ir.Constructor); constructor != nil {
			c = m.Injected(class, constructor)
		}
		if m.instances[class] == nil { // one of its arguments may have needed it
			m.keep(m.construct(ir.Type{Name: class.Name}, c))
		}
	})
	if m.instances[class] == nil {
		m.instances[class] = &Object{Class: class, Type: ir.Type{Name: class.Name}, Fields: map[string]Value{}, At: class.At, Managed: true, born: logic.True}
	}
	return m.instances[class]
}

// present leaves out the null that a value is only where something has failed, since using it would throw.
func (m *Machine) present(v Value) Value {
	c, several := v.(*Choice)
	if !several || !m.Language.Dynamic {
		return v
	}
	kept := slices.DeleteFunc(slices.Clone(c.Alternatives), func(a Alternative) bool { return Absent(a.Value) && !a.When.ReadsMessage() })
	for i := 0; len(kept) == 2 && i < 2; i++ { // if (!setting) setting = "default"
		if u, unknown := kept[i].Value.(*Unknown); unknown && u.Setting && u.variable != nil && TypeOf(kept[1-i].Value).Name == "String" {
			return m.OrDefault(u, kept[1-i].Value)
		}
	}
	if len(kept) == len(c.Alternatives) || len(kept) == 1 && kept[0].When.ReadsMessage() {
		return v
	}
	return m.choose(kept)
}

// Present gives a name without the null that it is only where something has failed.
func (m *Machine) Present(v Value) Value { return m.present(m.Narrow(v)) }

// mayHold reports whether a shared collection may have an entry for a key that is not among those in sight.
// A table of handlers is complete once all that fills it has run. Any other is a store of data.
func (m *Machine) mayHold(l *List, key Value) bool {
	if _, fixed := Fixed(key); fixed || l.fillers == nil {
		return false
	}
	selects, _ := m.taint(key, 0)
	holdsCode := slices.ContainsFunc(l.Entries, func(e Entry) bool { return isObject(e.Value) || informative(e.Value) })
	return !selects || !holdsCode || m.anyPending(l.fillers)
}

// namesEntry is false for a key such as an ID, which says nothing of what a table holds for it.
func (m *Machine) namesEntry(key Value) bool {
	switch key := key.(type) {
	case *Unknown:
		return key.Selects || key.Setting
	case *Received:
		return key.selects()
	case *Text:
		return !slices.ContainsFunc(key.Pieces, func(p Piece) bool { return p.Hole != nil && !m.namesEntry(p.Hole) })
	}
	return true
}

// isOtherEntry keeps a cache from answering for a known key with what was made for one that is not. The list may be nil.
func (m *Machine) isOtherEntry(l *List, wanted, key Value) bool {
	_, known := Fixed(wanted)
	_, fixed := Fixed(key)
	return m.Language.Dynamic && l != nil && l.shared && known && !fixed
}

// anyEntry gives what a store of data may hold for such a key: the latest object that was put there, or something unknown.
func (m *Machine) anyEntry(l *List, key Value) Value {
	for _, e := range slices.Backward(l.Entries) {
		if o, ok := e.Value.(*Object); ok && !m.namesEntry(e.Key) && o.Managed {
			return o
		}
	}
	kept := m.derived("element", "it comes from a collection that is filled at run time", key)
	kept.share, kept.loaded, kept.vacant = dispatch.Nothing, kept.FromMessage, true
	return kept
}

// holdsRecords reports whether a shared collection seems to be a store of data, of which those in sight are only the first.
func (m *Machine) holdsRecords(l *List) bool {
	return !slices.ContainsFunc(l.fillers, func(f *ir.Method) bool { return f.Name == ir.Constructor }) &&
		!slices.ContainsFunc(l.Entries, func(e Entry) bool { return len(m.functionsIn(e.Value, 0)) > 0 || TypeOf(e.Value).Name == "String" })
}

// anyPending reports whether one of the functions has not run, although something mentions it.
func (m *Machine) anyPending(functions []*ir.Method) bool {
	return slices.ContainsFunc(functions, func(f *ir.Method) bool {
		mentioned := slices.ContainsFunc(m.Graph.calls[f.Name], func(c callIn) bool { return !m.made[c.node] })
		return !m.entered[f] && (f.Name == "" || mentioned || !lexicon.Registering.Has(f.Name) && !m.Graph.relevant[f])
	})
}

// isSwitch reports whether a comparison asks for a setting that has only its default. A deployment may well turn that the other way.
func (m *Machine) isSwitch(a, b Value) bool {
	assumed := func(v, other Value) bool {
		text, _ := v.(*Text)
		_, fixed := Fixed(other)
		return text != nil && text.Setting && text.Defaults != nil && fixed
	}
	return m.Language.Dynamic && (assumed(a, b) || assumed(b, a))
}
