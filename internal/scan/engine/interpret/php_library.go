package interpret

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// textFunctions gives PHP's functions as methods of a text: the method, and the places of the text and of its arguments.
var textFunctions = map[string]struct {
	method string
	places []int
}{
	"strtolower": {"toLowerCase", []int{0}}, "mb_strtolower": {"toLowerCase", []int{0}}, "strtoupper": {"toUpperCase", []int{0}}, "mb_strtoupper": {"toUpperCase", []int{0}},
	"str_starts_with": {"startsWith", []int{0, 1}}, "str_ends_with": {"endsWith", []int{0, 1}}, "str_contains": {"contains", []int{0, 1}},
	"str_replace": {"replace", []int{2, 0, 1}}, "substr": {"substring", []int{0, 1}}, "explode": {"split", []int{1, 0}},
	"strlen": {"length", []int{0}}, "trim": {"trim", []int{0}}, "strval": {"toString", []int{0}},
}

// phpFunction models PHP's own functions. It gives nil for one that it does not know.
func (m *Machine) phpFunction(c *Call) Value {
	if f, ok := textFunctions[c.Name]; ok && len(f.places) == len(c.Args) {
		return m.Every(c.Args, func(given []Value) Value {
			var args []Value
			for _, place := range f.places {
				args = append(args, given[place])
			}
			if v := cmp.Or(m.fixedTextFunction(c.Name, given), m.textMethod(args[0], f.method, args[1:])); v != nil {
				return v
			}
			return m.derived(c.Name, "it is the result of "+c.Name, given...)
		})
	}
	if fixedTextFunctions[c.Name] != nil {
		return m.Every(c.Args, func(given []Value) Value {
			return cmp.Or[Value](m.fixedTextFunction(c.Name, given), m.derived(c.Name, "it is the result of "+c.Name, given...))
		})
	}
	switch c.Name {
	case "sprintf":
		return m.Every(c.Args, func(v []Value) Value { return m.format((&Call{Args: v}).arg(0), v[min(1, len(v)):]) })
	case "implode", "join":
		return m.joinWith(c.arg(0), []Value{c.arg(1)})
	case "isset":
		present := True
		for _, arg := range c.Args {
			present.When = m.space.Without(present.When, m.isNull(arg))
		}
		return present
	case "is_null":
		return Bool{m.isNull(c.arg(0))}
	case "empty":
		return Bool{m.space.Not(m.Truth(c.arg(0)))}
	case "is_string", "is_array", "is_object", "is_int": // checks of form, which choose no message
		m.noteOptional(c.arg(0))
		return Bool{m.condition(c.arg(0), func(v Value) *logic.Cond {
			if form := formOf(v); form != "" {
				return BoolOf("is_"+form == c.Name).When
			}
			return m.space.Maybe()
		})}
	case "get_class", "get_debug_type":
		return m.className(c.arg(0))
	case "class_exists":
		return m.Each(c.arg(0), func(name Value) Value {
			if m.ClassOf(m.namedType(name)) != nil {
				return True
			}
			return m.derived("class", "its class is chosen at run time", name)
		})
	case "constant", "defined", "method_exists", "property_exists", "is_a", "is_subclass_of":
		return m.Every([]Value{c.arg(0), c.arg(1)}, func(v []Value) Value {
			return cmp.Or[Value](m.askClass(c.Name, v[0], v[1]), m.derived(c.Name, "it is the result of "+c.Name, v...))
		})
	case "call_user_func":
		return m.Apply(c.arg(0), c.Args[min(1, len(c.Args)):]...)
	}
	return m.phpArrayFunction(c)
}

// formOf gives "" for a value whose form is not known.
func formOf(v Value) string {
	switch v.(type) {
	case *Text:
		return "string"
	case *List:
		return "array"
	case *Object:
		return "object"
	case Null:
		return "null"
	}
	return ""
}

func (m *Machine) phpArrayFunction(c *Call) Value {
	switch c.Name {
	case "in_array":
		return m.contains(c.arg(1), c.arg(0), false)
	case "array_key_exists", "key_exists":
		if isReceived(c.arg(1)) {
			return Bool{m.space.Maybe()}
		}
		return m.contains(c.arg(1), c.arg(0), true)
	case "array_merge", "array_replace":
		return m.Merged(c.Args...)
	case "iterator_to_array", "array_unique":
		return c.arg(0)
	case "array_values":
		return m.transform(c.arg(0), func(_, v Value) Entry { return Entry{Value: v} })
	case "array_keys":
		return m.transform(c.arg(0), func(key, _ Value) Entry { return Entry{Value: key} })
	case "array_flip":
		return m.flip(c.arg(0))
	case "array_search":
		return m.orElse(m.Index(m.flip(c.arg(1)), c.arg(0)), func() Value { return False })
	case "array_map":
		return m.transform(c.arg(1), func(_, v Value) Entry { return Entry{Value: m.Apply(c.arg(0), v)} })
	case "array_column":
		if len(c.Args) == 2 {
			return m.transform(c.arg(0), func(_, row Value) Entry {
				if name, _ := Fixed(c.arg(1)); formOf(row) == "object" {
					return Entry{Value: m.Member(row, name)}
				}
				return Entry{Value: m.Index(row, c.arg(1))}
			})
		}
	case "array_combine":
		if keys, values := plainEntries(c.arg(0)), plainEntries(c.arg(1)); keys != nil && len(keys) == len(values) {
			combined := &List{Entries: slices.Clone(values)}
			for i, key := range keys {
				combined.Entries[i].Key = key.Value
			}
			return combined
		}
	case "end", "array_last", "array_pop":
		if entries := plainEntries(c.arg(0)); entries != nil {
			if c.Name == "array_pop" {
				entries[len(entries)-1].When = m.space.Not(m.path)
			}
			return entries[len(entries)-1].Value
		}
	case "array_push":
		if l := AsList(c.arg(0)); l != nil {
			m.addAll(l, ListOf(c.Args[1:]...), m.guard())
		}
	case "count":
		if l := AsList(c.arg(0)); l != nil {
			return m.size(l)
		}
	}
	return nil
}

func (m *Machine) flip(v Value) *List {
	return m.transform(v, func(key, element Value) Entry { return Entry{Key: element, Value: key} })
}

// plainEntries gives the entries of a list that is wholly known, or nil.
func plainEntries(v Value) []Entry {
	if l := AsList(v); l != nil && !l.Open && len(l.Entries) > 0 && !slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.When != nil }) {
		return l.Entries
	}
	return nil
}
