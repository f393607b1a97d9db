package script

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Get looks a key up. The default may be nil.
func (m Runtime) Get(container, key, fallback value) value {
	found := m.Index(container, key)
	if fallback == nil {
		if !m.Traits().EntriesAreMembers {
			m.NoteOptional(found)
		}
		return found
	}
	return m.OrElse(found, func() value { return fallback })
}

// View gives a map's keys, its values or, with both, its pairs.
func (m Runtime) View(v value, keys, values bool) value {
	return m.Each(v, func(v value) value {
		l := interpret.AsList(v)
		if table := m.Table(v); table != nil {
			l = table
		} else if l == nil {
			return m.Derived("entries", "it comes from a collection that is filled at run time", v)
		} else if IsMap(l) {
			l = &interpret.List{Entries: m.Current(l), Open: l.Open}
		}
		view := m.Transform(l, func(key, element value) interpret.Entry {
			if keys && values {
				element = interpret.ListOf(key, element)
			} else if keys {
				element = key
			}
			return interpret.Entry{Value: element}
		})
		return view
	})
}

// FromPairs makes a map of a list of pairs, or copies another.
func (m Runtime) FromPairs(v value) *interpret.List {
	if IsMap(v) || interpret.AsList(v) == nil {
		return m.Merged(v)
	}
	return m.Transform(v, func(_, pair value) interpret.Entry {
		return interpret.Entry{Key: m.Index(pair, interpret.Number(0)), Value: m.Index(pair, interpret.Number(1)), At: m.Here()}
	})
}

// Update adds to a collection all that another holds.
func (m Runtime) Update(l *interpret.List, from value) {
	added := m.Merged(from)
	l.Open = l.Open || added.Open
	for _, e := range added.Entries {
		m.Under(e.When, func() { m.Put(l, e.Key, e.Value) })
	}
}

// listMethod takes the methods of lists, sets and maps under the names of any language.
func (m Runtime) listMethod(l *interpret.List, c *interpret.Call) value {
	switch c.Name {
	case "push", "append", "add", "unshift", "appendleft":
		for _, arg := range c.Args {
			m.Put(l, nil, arg)
		}
	case "insert":
		m.Put(l, nil, c.At(1))
	case "set":
		m.Put(l, c.At(0), c.At(1))
	case "extend", "update":
		m.Update(l, c.At(0))
		m.Update(l, m.Keywords(c))
	case "setdefault":
		return m.OrElse(m.Index(l, c.At(0)), func() value {
			m.Put(l, c.At(0), c.At(1))
			return Or(m.Present(m.Index(l, c.At(0))), c.At(1))
		})
	case "get", "at":
		return m.Get(l, c.At(0), c.Arg(1, "default"))
	case "has", "includes", "hasOwnProperty", "__contains__":
		return interpret.Bool{When: m.Has(l, c.At(0))}
	case "indexOf":
		return m.Either(m.Has(l, c.At(0)), interpret.Number(0), interpret.Number(-1))
	case "keys", "values", "items", "entries":
		return m.View(l, c.Name != "values" && (IsMap(l) || c.Name == "entries"), c.Name != "keys" || !IsMap(l))
	case "concat", "union", "copy", "flat", "sort", "reverse":
		return m.flattened(l, c)
	case "slice":
		return m.Slice(l, c.At(0), c.At(1))
	case "join":
		return Or(m.JoinWith(Or(c.At(0), interpret.Literal(",")), []value{l}), m.Derived("value", "it is joined at run time", l))
	case "delete", "clear", "remove", "discard", "splice", "pop", "shift", "popleft":
		return m.take(l, c)
	default:
		return m.higherOrder(c)
	}
	return l
}

func (m Runtime) flattened(l *interpret.List, c *interpret.Call) value {
	if c.Name == "flat" {
		return m.flatten(l)
	}
	merged := m.Merged(l)
	merged.Shape = l.Shape
	for _, arg := range c.Args {
		if KindOf(arg) == "string" {
			arg = interpret.ListOf(arg)
		}
		if !IsFunction(arg) {
			m.AddAll(merged, arg, nil)
		}
	}
	return merged
}

func (m Runtime) flatten(l *interpret.List) value {
	flat := &interpret.List{Open: l.Open}
	for _, e := range l.Entries {
		if interpret.AsList(e.Value) != nil && !IsMap(e.Value) {
			m.AddAll(flat, e.Value, e.When)
		} else {
			flat.Add(e)
		}
	}
	return flat
}

// take gives what is taken out of a collection. Its entries stay, as they may.
func (m Runtime) take(l *interpret.List, c *interpret.Call) value {
	m.NoteChanged(l, c.Args...)
	switch {
	case c.Name == "splice":
		return m.Merged(l)
	case c.Name == "pop" && len(c.Args) > 0:
		return m.Get(l, c.At(0), c.Arg(1, "default"))
	case c.Name == "pop" && len(l.Entries) > 0:
		return m.Index(l, interpret.Number(-1))
	case len(l.Entries) > 0:
		return m.First(l)
	}
	return m.Element(l)
}

// higherOrder runs a function over a collection, or over anything that may be one. It gives nil for any other call.
func (m Runtime) higherOrder(c *interpret.Call) value {
	f := c.At(0)
	if !slices.Contains([]string{"forEach", "map", "flatMap", "filter", "find", "some", "every", "reduce"}, c.Name) ||
		!IsFunction(f) && interpret.AsList(c.Receiver) == nil {
		return nil
	}
	from := c.Receiver
	if l := interpret.AsList(from); IsMap(l) {
		from = &interpret.List{Entries: m.Current(l), Open: l.Open}
	}
	total := c.At(1)
	results := m.Transform(from, func(key, element value) interpret.Entry {
		switch c.Name {
		case "reduce":
			total = Or(m.Apply(f, total, element), total)
			return interpret.Entry{}
		case "filter", "find", "some":
			return interpret.Entry{Value: element, When: m.Selecting(m.Truth(m.Apply(f, element, key)))}
		case "every":
			return interpret.Entry{Value: element, When: m.Conditions().Not(m.Truth(m.Apply(f, element, key)))}
		}
		return interpret.Entry{Value: m.Apply(f, element, key)}
	})
	if interpret.AsList(c.Receiver) == nil && len(results.Entries) > 0 && c.Name != "some" && c.Name != "every" {
		results.Open = c.Name == "find"
	}
	return m.gathered(c.Name, results, total)
}

func (m Runtime) gathered(method string, results *interpret.List, total value) value {
	var holds *logic.Cond
	switch method {
	case "reduce":
		return orNull(total)
	case "flatMap":
		return m.flatten(results)
	case "find":
		return m.First(results)
	case "some":
		holds = m.Filled(results)
	case "every":
		holds = m.Conditions().Not(m.Filled(results))
	default:
		return results
	}
	return interpret.Bool{When: holds}
}
