package eval

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// value is what an expression may evaluate to. Values never change; only cells do.
type value interface{ isValue() }

type (
	number struct {
		n   int64
		typ types.Type
	}
	boolean struct{ when *logic.Cond }
	null    struct{}
	// failure is an error that is certainly not nil.
	failure struct{}
	tuple   []value

	// record is a struct. A field that is not listed is zero, or else rest's.
	record struct {
		typ    types.Type
		fields []field
		rest   *unknown
	}
	field struct {
		name  string
		value value
	}

	// pointer leads to a cell, and through a dotted path of fields within it.
	pointer struct {
		cell *cell
		path string
	}

	// list is a slice or an array. Each item is there when its guard holds.
	list struct {
		typ   types.Type
		items sequence[alt]
		// more stands for any number of further items.
		more value
	}

	// table is a map. Its cell holds *entries.
	table struct {
		typ  types.Type
		cell *cell
	}
	entries struct {
		items sequence[entry]
		more  *unknown
		// uncertain counts the stores whose key or whose happening is not known.
		uncertain int
	}
	entry struct {
		when       *logic.Cond
		key, value value
		at         token.Pos
		// command is the subcommand that registered a handler. No other finds it there.
		command *body
	}

	// function is a function that has a declaration, with what it has captured.
	function struct {
		body     *body
		env      *binding
		receiver value
		typeArgs typeArgs
		typ      types.Type
		// isCommand is set on what a subcommand runs.
		isCommand bool
	}

	// encoded is a value after marshalling.
	encoded struct {
		payload value
		typ     types.Type
	}
	// reflected is a reflect.Type.
	reflected struct{ typ types.Type }

	// choice is one of several values, none of them a choice.
	choice struct{ alts []alt }
	alt    struct {
		when  *logic.Cond
		value value
	}
)

func (*text) isValue()     {}
func (*unknown) isValue()  {}
func (*channel) isValue()  {}
func (number) isValue()    {}
func (boolean) isValue()   {}
func (null) isValue()      {}
func (failure) isValue()   {}
func (*tuple) isValue()    {}
func (*record) isValue()   {}
func (pointer) isValue()   {}
func (*list) isValue()     {}
func (table) isValue()     {}
func (*entries) isValue()  {}
func (*function) isValue() {}
func (*encoded) isValue()  {}
func (reflected) isValue() {}
func (*choice) isValue()   {}

var (
	yes = boolean{logic.True}
	no  = boolean{logic.False}
)

func tupleOf(values ...value) value {
	if len(values) == 1 {
		return values[0]
	}
	t := tuple(values)
	return &t
}

func (r *record) lookup(name string) (value, bool) {
	for _, f := range r.fields {
		if f.name == name {
			return f.value, true
		}
	}
	return nil, false
}

func (r *record) with(name string, v value) *record {
	changed := *r
	changed.fields = slices.Clone(r.fields)
	if i := slices.IndexFunc(r.fields, func(f field) bool { return f.name == name }); i >= 0 {
		changed.fields[i].value = v
	} else {
		changed.fields = append(changed.fields, field{name, v})
	}
	return &changed
}

func (p pointer) to(name string) pointer {
	return pointer{p.cell, strings.TrimPrefix(p.path+"."+name, ".")}
}

func listOf(typ types.Type, values ...value) *list {
	l := &list{typ: typ}
	for _, v := range values {
		l.items = l.items.push(alt{logic.True, v})
	}
	return l
}

// sequence is an immutable slice that grows in constant time, as long as it is
// the latest version that grows.
type sequence[T any] struct {
	all []T
	// longest is the length of the latest version that shares the array.
	longest *int
}

func (s sequence[T]) push(item T) sequence[T] {
	if s.longest == nil || *s.longest != len(s.all) {
		s = sequence[T]{slices.Clip(s.all), new(int)}
	}
	s.all = append(s.all, item)
	*s.longest = len(s.all)
	return s
}

// retyped gives v as a value of a named type, so that its methods can be found.
func retyped(v value, typ types.Type) value {
	switch v := v.(type) {
	case *text:
		changed := *v
		changed.typ = typ
		return &changed
	case number:
		return number{v.n, typ}
	case *list:
		return &list{typ, v.items, v.more}
	case table:
		return table{typ, v.cell}
	case *function:
		changed := *v
		changed.typ = typ
		return &changed
	case *record:
		return &record{typ, v.fields, v.rest}
	}
	return v
}
