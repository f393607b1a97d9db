package php

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// function models PHP's own functions. It gives nil for one that it does not know.
func (m *runtime) function(c *interpret.Call) interpret.Value {
	if f, ok := textFunctions[c.Name]; ok && f.arguments == len(c.Args) {
		return m.Every(c.Args, func(given []interpret.Value) interpret.Value {
			if v := cmp.Or(m.fixedTextFunction(c.Name, given), f.call(m, given)); v != nil {
				return v
			}
			return m.Derived(c.Name, "it is the result of "+c.Name, given...)
		})
	}
	if fixedTextFunctions[c.Name] != nil {
		return m.Every(c.Args, func(given []interpret.Value) interpret.Value {
			return cmp.Or[interpret.Value](m.fixedTextFunction(c.Name, given), m.Derived(c.Name, "it is the result of "+c.Name, given...))
		})
	}
	switch c.Name {
	case "sprintf":
		return m.Every(c.Args, func(v []interpret.Value) interpret.Value {
			return m.Format((&interpret.Call{Args: v}).At(0), v[min(1, len(v)):])
		})
	case "implode", "join":
		return m.JoinWith(c.At(0), []interpret.Value{c.At(1)})
	case "isset":
		present := interpret.True
		for _, arg := range c.Args {
			present.When = m.Conditions().Without(present.When, m.IsNull(arg))
		}
		return present
	case "is_null":
		return interpret.Bool{When: m.IsNull(c.At(0))}
	case "empty":
		return interpret.Bool{When: m.Conditions().Not(m.Truth(c.At(0)))}
	case "is_string", "is_array", "is_object", "is_int": // checks of form, which choose no message
		m.NoteOptional(c.At(0))
		return interpret.Bool{When: m.Condition(c.At(0), func(v interpret.Value) *logic.Cond {
			if form := formOf(v); form != "" {
				return interpret.BoolOf("is_"+form == c.Name).When
			}
			return m.Conditions().Maybe()
		})}
	case "get_class", "get_debug_type":
		return m.ClassName(c.At(0))
	case "class_exists":
		return m.Each(c.At(0), func(name interpret.Value) interpret.Value {
			if m.ClassOf(m.NamedType(name)) != nil {
				return interpret.True
			}
			return m.Derived("class", "its class is chosen at run time", name)
		})
	case "constant", "defined", "method_exists", "property_exists", "is_a", "is_subclass_of":
		return m.Every([]interpret.Value{c.At(0), c.At(1)}, func(v []interpret.Value) interpret.Value {
			return cmp.Or[interpret.Value](m.askClass(c.Name, v[0], v[1]), m.Derived(c.Name, "it is the result of "+c.Name, v...))
		})
	case "preg_match", "preg_match_all", "parse_str", "exec", "similar_text": // each fills its last argument
		if len(c.Args) > 2 || len(c.Args) == 2 && (c.Name == "parse_str" || c.Name == "exec") {
			c.Assign(min(len(c.Args)-1, 2), m.Derived("matches", "it is filled by "+c.Name, c.Args...))
		}
	case "call_user_func":
		return m.Apply(c.At(0), c.Args[min(1, len(c.Args)):]...)
	}
	return m.arrayFunction(c)
}

func (m *runtime) arrayFunction(c *interpret.Call) interpret.Value {
	switch c.Name {
	case "in_array":
		return m.Contains(c.At(1), c.At(0), false)
	case "array_key_exists", "key_exists":
		if interpret.IsReceived(c.At(1)) {
			return interpret.Bool{When: m.Conditions().Maybe()}
		}
		return m.Contains(c.At(1), c.At(0), true)
	case "array_merge", "array_replace":
		return m.Merged(c.Args...)
	case "iterator_to_array", "array_unique":
		return c.At(0)
	case "array_values":
		return m.Transform(c.At(0), func(_, v interpret.Value) interpret.Entry { return interpret.Entry{Value: v} })
	case "array_keys":
		return m.Transform(c.At(0), func(key, _ interpret.Value) interpret.Entry { return interpret.Entry{Value: key} })
	case "array_flip":
		return m.flip(c.At(0))
	case "array_search":
		return m.OrElse(m.Index(m.flip(c.At(1)), c.At(0)), func() interpret.Value { return interpret.False })
	case "array_map":
		return m.Transform(c.At(1), func(_, v interpret.Value) interpret.Entry { return interpret.Entry{Value: m.Apply(c.At(0), v)} })
	case "array_column":
		if len(c.Args) == 2 {
			return m.Transform(c.At(0), func(_, row interpret.Value) interpret.Entry {
				if name, _ := interpret.Fixed(c.At(1)); formOf(row) == "object" {
					return interpret.Entry{Value: m.Member(row, name)}
				}
				return interpret.Entry{Value: m.Index(row, c.At(1))}
			})
		}
	case "array_combine":
		if keys, values := plainEntries(c.At(0)), plainEntries(c.At(1)); keys != nil && len(keys) == len(values) {
			combined := &interpret.List{Entries: slices.Clone(values)}
			for i, key := range keys {
				combined.Entries[i].Key = key.Value
			}
			return combined
		}
	case "end", "array_last", "array_pop":
		if interpret.IsReceived(c.At(0)) {
			return m.Index(c.At(0), interpret.Number(-1))
		}
		if entries := plainEntries(c.At(0)); entries != nil {
			if c.Name == "array_pop" {
				entries[len(entries)-1].When = m.Conditions().Not(m.Path())
			}
			return entries[len(entries)-1].Value
		}
	case "array_push":
		if l := interpret.AsList(c.At(0)); l != nil {
			m.AddAll(l, interpret.ListOf(c.Args[1:]...), m.Guard())
		}
	case "count":
		if l := interpret.AsList(c.At(0)); l != nil {
			return m.Size(l)
		}
	}
	return nil
}

func (m *runtime) flip(v interpret.Value) *interpret.List {
	return m.Transform(v, func(key, element interpret.Value) interpret.Entry { return interpret.Entry{Key: element, Value: key} })
}

// plainEntries gives the entries of a list that is wholly known, or nil.
func plainEntries(v interpret.Value) []interpret.Entry {
	if l := interpret.AsList(v); l != nil && !l.Open && len(l.Entries) > 0 &&
		!slices.ContainsFunc(l.Entries, func(e interpret.Entry) bool { return e.When != nil }) {
		return l.Entries
	}
	return nil
}

// formOf gives "" for a value whose form is not known.
func formOf(v interpret.Value) string {
	switch v.(type) {
	case *interpret.Text:
		return "string"
	case *interpret.List:
		return "array"
	case *interpret.Object:
		return "object"
	case interpret.Null:
		return "null"
	}
	return ""
}
