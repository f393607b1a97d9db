package java

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// collectionMethod models collections, streams and Optional. It gives nil for a method that it does not know.
func (m *runtime) collectionMethod(c *interpret.Call) interpret.Value {
	from, l := c.Receiver, interpret.AsList(c.Receiver)
	switch c.Name {
	case "stream", "parallelStream", "toList", "toArray", "distinct", "sorted", "limit", "getContent", "boxed":
		return from
	case "forEach", "ifPresent", "ifPresentOrElse":
		m.visit(c)
		return interpret.Null{}
	case "map", "mapToObj":
		return m.Transform(from, func(_, v interpret.Value) interpret.Entry { return interpret.Entry{Value: m.Apply(c.At(0), v)} })
	case "flatMap":
		flat := &interpret.List{}
		m.Elements(from, func(_, v interpret.Value) { m.AddAll(flat, m.Apply(c.At(0), v), m.Guard()) })
		return flat
	case "filter":
		kept := m.Transform(from, func(_, v interpret.Value) interpret.Entry {
			return interpret.Entry{Value: v, When: m.Truth(m.Apply(c.At(0), v))}
		})
		m.Selecting(m.Filled(kept))
		return kept
	case "anyMatch", "noneMatch":
		some := m.Filled(m.Transform(from, func(_, v interpret.Value) interpret.Entry {
			return interpret.Entry{Value: v, When: m.Truth(m.Apply(c.At(0), v))}
		}))
		if c.Name == "noneMatch" {
			return interpret.Bool{When: m.Conditions().Not(some)}
		}
		return interpret.Bool{When: some}
	case "collect":
		return m.collect(from, c.At(0))
	case "contains", "containsKey":
		return m.Contains(from, c.At(0), c.Name == "containsKey")
	case "get", "getOrDefault":
		if len(c.Args) > 0 && c.Name == "get" {
			return m.Index(from, c.Args[0])
		} else if len(c.Args) > 0 {
			return m.OrElse(m.Index(from, c.Args[0]), func() interpret.Value { return c.At(1) })
		}
	}
	if l == nil {
		if c.Name == "orElseGet" { // "find it or make it" may publish
			m.Under(m.Conditions().Maybe(), func() { m.Apply(c.At(0)) })
		}
		if c.Name == "get" || c.Name == "orElse" || c.Name == "orElseThrow" || c.Name == "orElseGet" {
			return m.Element(from)
		}
		return nil
	}
	return m.listMethod(l, c)
}

func (m *runtime) listMethod(l *interpret.List, c *interpret.Call) interpret.Value {
	switch c.Name {
	case "add", "addLast":
		m.Put(l, nil, c.At(max(len(c.Args)-1, 0)))
		return interpret.Bool{When: m.Conditions().Maybe()} // a set may hold it already
	case "put", "putIfAbsent":
		m.Put(l, c.At(0), c.At(1))
	case "computeIfAbsent":
		if _, fixed := interpret.Fixed(c.At(0)); !fixed {
			l.Open = true
			m.NoteChanged(l, c.At(0))
			return nil
		}
		return m.OrElse(m.Index(&interpret.List{Entries: l.Entries}, c.At(0)), func() interpret.Value {
			made := m.Apply(c.At(1), c.At(0))
			m.Put(l, c.At(0), made)
			return made
		})
	case "addAll", "putAll":
		m.AddAll(l, c.At(0), m.Guard())
	case "size":
		return m.Size(l)
	case "isPresent":
		return interpret.Bool{When: m.Filled(l)}
	case "isEmpty":
		return interpret.Bool{When: m.Conditions().Not(m.Filled(l))}
	case "keySet":
		return m.Transform(l, func(key, _ interpret.Value) interpret.Entry { return interpret.Entry{Value: key} })
	case "values":
		return m.Transform(l, func(_, v interpret.Value) interpret.Entry { return interpret.Entry{Value: v} })
	case "entrySet":
		return m.Transform(l, func(key, v interpret.Value) interpret.Entry {
			return interpret.Entry{Value: m.NewObject("Entry", map[string]interpret.Value{"key": key, "value": v})}
		})
	case "findFirst", "findAny":
		return m.optional(m.First(l))
	case "get", "getFirst", "orElse", "orElseGet", "orElseThrow":
		return m.OrElse(m.First(l), func() interpret.Value {
			switch c.Name {
			case "orElse":
				return c.At(0)
			case "orElseGet":
				return m.Apply(c.At(0))
			}
			thrown := ir.Type{Name: "NoSuchElementException"}
			if len(c.Args) > 0 {
				thrown = interpret.TypeOf(m.Apply(c.Args[0]))
			}
			m.Raise(thrown)
			return interpret.Null{}
		})
	default:
		if lexicon.Removing.Has(c.Name) {
			m.NoteChanged(l, c.Args...)
		}
		// Whatever else it is may have filled the collection.
		l.Open = l.Open || mayChange(c.Name)
		return nil
	}
	return interpret.True
}

// Receiver makes one Optional of a choice among several, so that a test in the callback is seen to choose among their values.
func (m *runtime) Receiver(receiver interpret.Value, method string) interpret.Value {
	c, several := receiver.(*interpret.Choice)
	if !several || method != "ifPresent" && method != "ifPresentOrElse" && method != "filter" && method != "map" ||
		slices.ContainsFunc(c.Alternatives, func(a interpret.Alternative) bool {
			return interpret.AsList(a.Value) == nil || len(interpret.AsList(a.Value).Entries) > 1
		}) {
		return receiver
	}
	return m.optional(m.Each(c, func(one interpret.Value) interpret.Value { return m.First(interpret.AsList(one)) }))
}

func (m *runtime) visit(c *interpret.Call) {
	action, _ := c.At(0).(*interpret.Closure)
	m.Elements(c.Receiver, func(key, v interpret.Value) {
		if _, numbered := key.(interpret.Number); action != nil &&
			(len(action.Params()) == 2 || action.IsReference() && !numbered && interpret.AsList(c.Receiver) != nil) {
			m.Apply(action, key, v)
		} else {
			m.Apply(c.At(0), v)
		}
	})
	if l := interpret.AsList(c.Receiver); c.Name == "ifPresentOrElse" {
		empty := m.Conditions().Maybe()
		if l != nil {
			empty = m.Conditions().Not(m.Filled(l))
		}
		m.Under(empty, func() { m.Apply(c.At(1)) })
	}
}

func (m *runtime) collect(from, collector interpret.Value) interpret.Value {
	o, known := collector.(*interpret.Object)
	if !known || o.Type.Name != "Collector" {
		return nil
	} else if o.Fields["key"] == nil {
		return from
	}
	return m.Transform(from, func(_, v interpret.Value) interpret.Entry {
		e := interpret.Entry{Key: m.Apply(o.Fields["key"], v), Value: m.Apply(o.Fields["value"], v), When: logic.True}
		if handler, ok := v.(*interpret.Object); ok {
			e.At = handler.At
		}
		return e
	})
}

// optional is an Optional of a value that may be null.
func (m *runtime) optional(v interpret.Value) *interpret.List {
	return &interpret.List{Entries: []interpret.Entry{{Value: v, When: m.Conditions().Not(m.IsNull(v))}}}
}

func isCollection(class string) bool {
	return (class == "array" || ir.IsCapitalized(class)) && lexicon.Collection.Has(class)
}

// mayChange reports whether a method that is not modelled may change its collection or text.
func mayChange(method string) bool {
	return !lexicon.Reading.Has(method) && !lexicon.Converting.Has(method)
}
