package interpret

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// In a dynamic language a payload is a map, and its type is only what the code says of it.

// shaped gives a map or a body the type of data that is declared for it. It gives nil for any other value.
func (m *Machine) shaped(v Value, t ir.Type) Value {
	if !m.Language.Dynamic {
		return nil
	}
	class := m.ClassOf(t)
	isData := class != nil && class.Instantiable() && class.Kind != ir.Enum
	switch v := v.(type) {
	case *List:
		if isData && (v.Shape == nil || len(m.InstanceFields(class)) > len(m.InstanceFields(v.Shape))) {
			v.Shape = class
		}
		return v
	case *Received:
		if !isData || v.Subject.Field != facts.FieldBody || m.ClassOf(v.Type) == class {
			return v
		}
		return m.Decoded(v.Subject, t)
	}
	return nil
}

// spreadable gives what a value adds to a map: an object its members, and false nothing.
func (m *Machine) spreadable(v Value) Value {
	if _, isFlag := v.(Bool); isFlag {
		return Null{}
	} else if u, unknown := v.(*Unknown); unknown && m.ClassOf(u.Type) != nil {
		return &List{Open: true}
	} else if table := m.Table(v); table != nil {
		table.Open = Underlying(v) != v
		return table
	}
	return v
}

// current gives a map's entries without those that a later one has replaced. The list may be nil.
func (m *Machine) current(l *List) (entries []Entry) {
	replaced := map[string]bool{}
	for _, e := range slices.Backward(l.All()) {
		if name, fixed := Fixed(e.Key); !fixed || !replaced[name] {
			replaced[name], entries = fixed && (e.When == nil || m.space.Implies(m.path, e.When)), append(entries, e)
		}
	}
	slices.Reverse(entries)
	return entries
}

// Current is the entries of a map that no later one has replaced.
func (m *Machine) Current(l *List) []Entry { return m.current(l) }

// literalTypes is payloadTypes for a map. With no declared type, or more fields than that has, it gets one that is named after a place.
func (m *Machine) literalTypes(l *List, at facts.Position, depth int) (ids []string) {
	t := facts.Type{ID: fmt.Sprintf("%s%s:%d", facts.AnonymousType, at.File, at.Line), Name: "object", At: at, Open: l.Open}
	fits := l.Shape != nil
	for _, e := range m.current(l) {
		name, fixed := Fixed(e.Key)
		if t.Open = t.Open || !fixed; !fixed || slices.ContainsFunc(t.Fields, func(f facts.TypeField) bool { return f.Name == name }) {
			continue
		}
		v := m.Narrow(e.Value)
		kind := m.kindOf(v)
		t.Fields = append(t.Fields, facts.TypeField{
			Name: name, JSON: name, Type: kind, Kind: kind, Optional: e.When != nil && !m.space.Implies(m.path, e.When),
		})
		fits = fits && slices.ContainsFunc(m.InstanceFields(l.Shape), func(f *ir.Field) bool { return m.language.WireName(f) == name })
		if lexicon.Payload.Has(name) && depth < 2 {
			ids = append(ids, m.payloadTypes(v, depth+1)...)
		}
	}
	if fits {
		return append([]string{m.schemas.describe(l.Shape)}, ids...)
	} else if t.Fields == nil || at.IsZero() {
		return nil
	}
	if depth > 0 {
		t.ID = fmt.Sprintf("%s%s:%d.%d", facts.AnonymousType, at.File, at.Line, at.Column)
	}
	known, seen := m.Types[t.ID]
	for _, f := range known.Fields { // one place may send several
		if i := slices.IndexFunc(t.Fields, func(own facts.TypeField) bool { return own.Name == f.Name }); i < 0 {
			f.Optional, t.Fields = true, append(t.Fields, f)
		} else if t.Fields[i].Kind != f.Kind {
			t.Fields[i].Kind, t.Fields[i].Type = "any", "any"
		}
	}
	t.Open = t.Open || seen && known.Open
	m.Types[t.ID] = t
	return append([]string{t.ID}, ids...)
}

// kindOf gives the JSON kind of a value.
func (m *Machine) kindOf(v Value) string {
	switch v := v.(type) {
	case *Text:
		if !v.Setting {
			return "string"
		}
	case Number:
		return map[bool]string{true: "integer", false: "number"}[v == Number(int64(v))]
	case Bool:
		return "boolean"
	case *List:
		if len(v.Entries) > 0 {
			return map[bool]string{true: "array", false: "object"}[v.Entries[0].Key == nil]
		}
	}
	return "any"
}
