package script

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Fixed gives a text that is wholly known, or "".
func Fixed(v value) string {
	text, _ := interpret.Fixed(v)
	return text
}

// IsFunction reports whether a value is one, or may be.
func IsFunction(v value) bool {
	if c, several := v.(*interpret.Choice); several {
		return slices.ContainsFunc(c.Alternatives, func(a interpret.Alternative) bool { return IsFunction(a.Value) })
	}
	_, ok := v.(*interpret.Closure)
	return ok
}

// IsFrom reports whether a dotted name is that of one of the libraries, or of something in it.
func IsFrom(name string, libraries ...string) bool {
	return slices.ContainsFunc(libraries, func(library string) bool {
		rest, within := strings.CutPrefix(name, library)
		return within && (rest == "" || rest[0] == '.' || rest[0] == '/')
	})
}

// Or gives the first value that is not missing or null, or nil.
func Or(values ...value) value {
	for _, v := range values {
		if !interpret.Absent(v) {
			return v
		}
	}
	return nil
}

// Map makes a closed map, without the values that are nil.
func Map(entries map[string]value) *interpret.List {
	l := &interpret.List{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if entries[name] != nil {
			l.Add(interpret.Entry{Key: interpret.Literal(name), Value: entries[name]})
		}
	}
	return l
}

// OpenMap makes a map that has other entries too.
func OpenMap(entries map[string]value) *interpret.List {
	l := Map(entries)
	l.Open = true
	return l
}

// ObjectOf gives a library's object of one of the types, or nil for any other value.
func ObjectOf(v value, types ...string) *interpret.Object {
	if o, ok := v.(*interpret.Object); ok && o.Class == nil && slices.Contains(types, o.Type.Name) {
		return o
	}
	return nil
}

// Named gives the name of what a call makes or runs: its class's for a construction.
func Named(c *interpret.Call) string {
	if c.Name == ir.Constructor {
		return c.Class()
	}
	return c.Name
}

// From reports whether a call is on something that comes from one of the libraries.
func (p *Program) From(c *interpret.Call, libraries ...string) bool {
	return IsFrom(p.LibraryOf(c.Receiver), libraries...)
}

// Option gives a member of a map of options, or of an object. It is nil where that is sure not to be there.
func (p *Program) Option(options value, names ...string) value {
	for _, name := range names {
		if options = p.Present(options); interpret.Absent(options) {
			return nil
		} else if l := interpret.AsList(options); l != nil && !p.Traits().EntriesAreMembers {
			options = p.Index(l, interpret.Literal(name))
		} else {
			options = p.Member(options, name)
		}
	}
	return Or(p.Present(options))
}

// Model makes a library's object, whose calls go to a function.
func (p *Program) Model(typeName string, fields map[string]value, model func(*interpret.Call) value) *interpret.Object {
	o := p.NewObject(typeName, fields)
	o.Model = model
	return o
}

// Function makes a library's function.
func (p *Program) Function(run func(*interpret.Call) value) *interpret.Object {
	return p.Model("function", nil, func(c *interpret.Call) value {
		if c.Name != ir.CallOperator {
			return nil
		}
		return run(c)
	})
}

// Items visits the elements of a list, or any other value as the only one.
func (p *Program) Items(v value, visit func(value)) {
	p.Each(p.Present(v), func(v value) value {
		if l := interpret.AsList(v); l != nil && (len(l.Entries) == 0 || l.Entries[0].Key == nil) {
			p.Elements(l, func(_, item value) { visit(item) })
		} else if !interpret.Absent(v) {
			visit(v)
		}
		return nil
	})
}
