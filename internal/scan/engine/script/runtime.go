package script

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// The functions without a receiver that lowering makes of a language's operators.
const (
	// In takes an element and a collection, or a part and a text.
	In = "\x00in"
	// Iterate gives what a loop runs over.
	Iterate = "\x00iterate"
	// Remove takes a collection from which something is deleted.
	Remove = "\x00remove"
)

// AnyException is the type of a catch clause that takes everything.
var AnyException = ir.Type{Union: []ir.Type{{Name: "Exception"}}}

// Runtime is what dynamic languages have in common when code runs. Each embeds it.
type Runtime struct{ interpret.Base }

// Global takes a name that nothing declares for one of the language's own.
func (m Runtime) Global(name string) value {
	return &interpret.Static{Type: ir.Type{Name: ir.Builtins + "." + name}}
}

// EnumCase is never asked for: an enum's members are lowered to constants.
func (m Runtime) EnumCase(f *ir.Field) *interpret.Object { return m.Allocate(f.Class) }

// Catches goes by the names.
func (m Runtime) Catches(caught string, thrown []string) bool {
	return lexicon.BroadException.Has(caught) || slices.Contains(thrown, caught)
}

// Operate joins a text whose type is declared.
func (m Runtime) Operate(operator string, left, right value) value {
	isText := func(v value) bool { return m.Scalar(interpret.TypeOf(v)).Kind == "string" }
	if operator == "+" && (isText(left) || isText(right)) {
		return m.Join(left, right)
	} else if operator == "+" && interpret.AsList(left) != nil {
		return m.Merged(left, right)
	}
	return nil
}

// Common is the last resort of Standard: texts, collections, and the libraries that only compute or observe.
func (m Runtime) Common(c *interpret.Call) value {
	switch r := c.Receiver.(type) {
	case nil:
		return m.operator(c)
	case *interpret.List:
		return m.listMethod(r, c)
	case *interpret.Text, *interpret.Received, *interpret.Encoded:
		if v := m.textMethod(c); v != nil {
			return v
		}
		return m.higherOrder(c)
	case *interpret.Unknown:
		if v := m.higherOrder(c); v != nil {
			return v
		} else if r.Suggested != nil || r.Setting {
			return m.textMethod(c)
		}
	}
	return m.ofLibrary(c)
}

func (m Runtime) operator(c *interpret.Call) value {
	switch c.Name {
	case In:
		return interpret.Bool{When: m.Condition(c.At(1), func(container value) *logic.Cond { return m.Has(container, c.At(0)) })}
	case Remove:
		if l := interpret.AsList(c.At(0)); l != nil {
			m.NoteChanged(l, c.At(1))
		}
		return interpret.Null{}
	}
	return nil
}

// Has tests a text for a part, a map for a key, or a list for an element.
func (m Runtime) Has(container, wanted value) *logic.Cond {
	if table := m.Table(container); table != nil {
		return m.Contains(table, wanted, m.Traits().EntriesAreMembers).When
	}
	switch r := container.(type) {
	case *interpret.Text:
		return m.Condition(wanted, func(part value) *logic.Cond { return m.Compare(facts.OpContains, r, part) })
	case *interpret.Received:
		if r.Subject.Path != "" || r.Subject.Field == facts.FieldKey {
			return m.Condition(wanted, func(part value) *logic.Cond { return m.Compare(facts.OpContains, r, part) })
		}
		return m.Conditions().Maybe()
	case *interpret.Object:
		m.Doubt(wanted)
		return m.Conditions().Maybe()
	}
	return m.Contains(container, wanted, IsMap(container)).When
}

// IsMap reports whether a value is a collection with keys.
func IsMap(v value) bool {
	return slices.ContainsFunc(interpret.AsList(v).All(), func(e interpret.Entry) bool { return e.Key != nil })
}

// ofLibrary keeps the calls that leave no mark from counting as work. It gives nil for a call that is to be judged by its names.
func (m Runtime) ofLibrary(c *interpret.Call) value {
	library := m.LibraryOf(c.Receiver)
	module, _, _ := strings.Cut(strings.TrimPrefix(library, "node:"), ".")
	u, isUnknown := c.Receiver.(*interpret.Unknown)
	_, isStatic := c.Receiver.(*interpret.Static)
	switch {
	case lexicon.Spawning.Has(c.Name) && slices.ContainsFunc(c.Args, IsFunction):
		i := slices.IndexFunc(c.Args, IsFunction)
		return m.Invoke(c.Args[i], &interpret.Call{Args: c.Args[i+1:], Named: c.Named})
	case slices.ContainsFunc(c.Args, IsFunction) || c.Name == ir.Constructor:
	case lexicon.ObservingModule.Has(module) && (isStatic || isUnknown):
		logger := m.Unknown("logger", "it is a logger")
		logger.Library = library
		return m.Unseen(c.On(logger), nil)
	case lexicon.ComputingModule.Has(module) && !lexicon.Console.Has(ir.ShortName(library)) && !lexicon.Queueing.Has(c.Name),
		isUnknown && (u.Library == "" || !u.Injected) && lexicon.PureMethod.Has(c.Name):
		result := m.Derived(c.Name, "it is the result of "+c.Name+", which has no source here", append([]value{c.Receiver}, c.Args...)...)
		if result.Library = library; isUnknown && len(c.Args) == 0 {
			result.Name, result.Lost = u.Name, u.Lost
		}
		m.Do(dispatch.Classify)
		return result
	}
	return nil
}

// Scalar knows the names that lowering gives to the plain types.
func (m Runtime) Scalar(t ir.Type) facts.Element {
	switch t.Short() {
	case "string", "str", "EmailStr", "date", "HttpUrl", "AnyUrl":
		return facts.Element{Kind: "string"}
	case "int", "bigint":
		return facts.Element{Kind: "integer"}
	case "number", "float":
		return facts.Element{Kind: "number"}
	case "boolean", "bool":
		return facts.Element{Kind: "boolean"}
	case "UUID", "UUID4":
		return facts.Element{Kind: "string", Format: "uuid"}
	case "Date", "datetime":
		return facts.Element{Kind: "string", Format: "date-time"}
	}
	return facts.Element{}
}

// IsCollection knows the names that lowering gives to lists and maps.
func (m Runtime) IsCollection(t ir.Type) bool {
	return t.Name == "array" || t.Name == "map" && len(t.Args) == 2
}

// WireName is the field's own.
func (m Runtime) WireName(f *ir.Field) string { return f.Name }

// Omits knows of no such field.
func (m Runtime) Omits(*ir.Field) bool { return false }

// EncodesItself knows of no such class.
func (m Runtime) EncodesItself(*ir.Class) bool { return false }

// OpenType is the annotation that lowering gives a type which allows other fields.
const OpenType = "\x00open"

// Reshapes holds for a type that allows other fields.
func (m Runtime) Reshapes(class *ir.Class) bool {
	return slices.ContainsFunc(m.Lineage(class), func(above *ir.Class) bool { return above.Annotation(OpenType) != nil })
}

// StandsForValue knows of no such class.
func (m Runtime) StandsForValue(*ir.Class) bool { return false }

// KindOf gives "string", "number", "boolean", "function", "null", "list" or "map", or "" where a value's kind is not known.
func KindOf(v value) string {
	switch v := v.(type) {
	case *interpret.Text, *interpret.Encoded:
		return "string"
	case interpret.Number:
		return "number"
	case interpret.Bool:
		return "boolean"
	case *interpret.Closure:
		return "function"
	case interpret.Null:
		return "null"
	case *interpret.Received:
		if v.Subject.Field == facts.FieldKey || lexicon.Discriminator.Has(ir.ShortName(v.Subject.Path)) {
			return "string"
		}
	case *interpret.List:
		if IsMap(v) {
			return "map"
		} else if len(v.Entries) > 0 {
			return "list"
		}
	}
	return ""
}

// Undecided gives a result that follows from a value, and says nothing of which message this is.
func (m Runtime) Undecided(name string, from ...value) *interpret.Unknown {
	u := m.Derived(name, "it is computed at run time", from...)
	u.Selects = false
	return u
}
