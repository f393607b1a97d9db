package eval

import (
	"cmp"
	"go/token"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// unknown is a value that only the running program knows. It has an identity:
// what a branch learns about it holds wherever it is used.
type unknown struct {
	typ types.Type
	// name is the function, field or variable that it came from.
	name string
	// alias is the first variable that was given the result of a call.
	alias string
	// item is set on one item of such a result, which is also better known by its variable.
	item bool
	// pos and why say where the value was lost.
	pos token.Pos
	why string
	// pkg is the package without source that it belongs to or came from.
	pkg string
	// of is the value that it is a field or a method of.
	of value

	kind    unknownKind
	carries carried
	// share is how much of the message went into the call that made it, and loaded is set on what was looked up for the message.
	share  dispatch.Share
	loaded bool
	// subject is the part of the message being consumed that it is.
	subject *facts.Subject
	// decoded is set on what JSON was decoded into from the message, and on its parts.
	decoded bool
	// separator is set on a subject that was split into words.
	separator string
	// offset is added to a subject that counts words.
	offset int64
	// query is the SQL that a result came from.
	query string

	variable *logic.Var
	children map[string]value
	// assigned holds what the code stored through the unknown, if a pointer.
	assigned *cell
	// source is set on a setting: how it can be given, and what the repository's files say.
	source *settingSource
	// opensSettings is set on the content of a file of settings that has been found.
	opensSettings bool
	// native, if set, is what calling the unknown does.
	native func(*call) value
	// holds is what went into an object of a known library: a pattern, a
	// template, the input of a decoder, the function that a wrapper calls.
	holds value
	// measures is the string or list whose length this is.
	measures *unknown
	// position is set for the index of a string within a subject.
	position *position
	// scope holds the values of a context.
	scope []entry
	// abstract is the interface that declares this method.
	abstract types.Type
}

type unknownKind uint8

const (
	// result is what a call returned.
	result unknownKind = iota + 1
	// setting is read from the environment, a flag or a configuration file.
	setting
	// delivery is a whole message being consumed.
	delivery
	// stored is read back from a database.
	stored
	// serverNamed is the name that the broker gives to a queue.
	serverNamed
)

// carried says which parts of the message being consumed a value depends on.
type carried uint8

const (
	carriesID carried = 1 << iota
	carriesContent
	carriesKey
	carriesDelivery
)

func (m *machine) lost(pos token.Pos, why string, typ types.Type) *unknown {
	u := &unknown{pos: pos, why: why}
	u.setType(typ)
	return u
}

func (u *unknown) setType(typ types.Type) {
	if !valid(typ) {
		return
	}
	u.typ = typ
	if named, ok := pointee(typ).(*types.Named); ok && load.IsOpaque(named) && named.Obj().Pkg() != nil {
		u.pkg = named.Obj().Pkg().Path()
	}
}

// derived gives a new unknown that was lost where u was.
func (u *unknown) derived(name string, typ types.Type) *unknown {
	d := &unknown{name: name, pos: u.pos, why: u.why, pkg: u.pkg, of: u, carries: u.carries &^ carriesDelivery, query: u.query, decoded: u.decoded}
	if d.loaded = u.loaded; u.kind != delivery {
		d.share = u.shareOfMessage()
	}
	if u.kind == setting || u.kind == stored {
		d.kind = u.kind
	}
	if valid(typ) {
		d.pkg = ""
	}
	d.setType(typ)
	return d
}

// as gives u with a more exact type, and the same identity.
func (m *machine) as(u *unknown, typ types.Type) *unknown {
	if !valid(typ) || u.typ != nil && types.Identical(u.typ, typ) {
		return u
	}
	if u.subject == nil {
		m.variableOf(u)
	}
	typed := *u
	typed.children, typed.pkg = nil, ""
	typed.setType(typ)
	return &typed
}

// edited gives the subject u after an edit.
func (u *unknown) edited(edit facts.Edit) *unknown {
	subject := *u.subject
	subject.Edits = append(subject.Edits[:len(subject.Edits):len(subject.Edits)], edit)
	d := u.derived(u.name, nil)
	d.subject = &subject
	return d
}

// label names the hole that u leaves in a template.
func (u *unknown) label() string {
	return cmp.Or(u.alias, u.name, "value")
}

// variableOf gives the variable that stands for u in conditions.
func (m *machine) variableOf(u *unknown) *logic.Var {
	if u.variable == nil {
		u.variable = m.space.NewVar(nil)
		if u.subject != nil || u.decoded {
			m.contentVariables[u.variable] = contentValue
		}
	}
	return u.variable
}

// carried gives what v holds of the message being consumed.
func (m *machine) carried(values ...value) (c carried) {
	if m.message == nil {
		return 0
	}
	for _, v := range values {
		m.walk(v, reach, func(v value) bool {
			switch v := v.(type) {
			case *unknown:
				c |= v.carries
			case pointer:
				// What existed before the message arrived holds none of it.
				return v.cell.serial > m.message.since || v.cell.touchedBy == m.message
			}
			return true
		})
	}
	return c
}

// reach is how many fields and items deep a value is searched.
const reach = 4

// walk visits v and what it holds, to a depth, where visit returns true.
func (m *machine) walk(v value, depth int, visit func(value) bool) {
	if v == nil || depth < 0 || !visit(v) {
		return
	}
	const widest = 64
	switch v := v.(type) {
	case *text:
		for _, p := range v.parts {
			if p.hole != nil {
				visit(p.hole)
			}
		}
	case *choice:
		for _, a := range v.alts[:min(len(v.alts), widest)] {
			m.walk(a.value, depth, visit)
		}
	case *tuple:
		for _, item := range *v {
			m.walk(item, depth, visit)
		}
	case pointer:
		m.walk(m.peek(v), depth-1, visit)
	case *encoded:
		m.walk(v.payload, depth-1, visit)
	case *record:
		if v.rest != nil {
			visit(v.rest)
		}
		for _, f := range v.fields {
			m.walk(f.value, depth-1, visit)
		}
	case *list:
		m.walk(v.more, depth-1, visit)
		for _, item := range v.items.all[:min(len(v.items.all), widest)] {
			m.walk(item.value, depth-1, visit)
		}
	case table:
		items := v.entries().items.all
		for _, e := range items[:min(len(items), widest)] {
			m.walk(e.value, depth-1, visit)
		}
	}
}
