package eval

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// callCodec follows a value into bytes and back, or gives nil.
func (m *machine) callCodec(t target, c *call) value {
	switch {
	case lexicon.Encoding.Has(t.name) && len(c.args) > 0:
		return tupleOf(m.encode(c.args[0]), null{})
	case lexicon.AnyPackage.Has(t.pkg) && lexicon.Packing.Has(t.name) && len(c.args) == 1:
		return tupleOf(m.encode(c.args[0]), null{})
	case (t.name == "NewDecoder" || t.name == "NewEncoder") && len(c.args) > 0:
		return &unknown{kind: result, pkg: t.pkg, name: t.name, pos: c.pos, holds: c.args[0], variable: m.space.NewVar(nil)}
	case lexicon.JSONPackage.Has(t.pkg) && lexicon.PathReader.Has(t.name):
		return m.readPath(t, c)
	case t.name == "Encode" && len(c.args) == 1:
		if out, ok := t.holds.(pointer); ok && opaque(out.cell.typ) {
			m.store(out.to(bufferContent), m.encode(c.args[0]))
			return null{}
		}
	}
	return nil
}

func (m *machine) encode(v value) value {
	return m.each(m.nonNil(v), func(v value) value {
		payload := m.deref(v)
		if u, ok := payload.(*unknown); ok && u.assigned != nil {
			payload = u.assigned.value
		}
		return &encoded{payload, pointee(m.typeOf(v))}
	})
}

// fillArguments gives values to what a call without source writes through its
// pointer arguments: a decoded message, settings, a row, or just an unknown.
func (m *machine) fillArguments(t target, c *call, outcome *unknown) {
	// Any call may write to what is still blank, as a gRPC client does to its reply.
	decodes := lexicon.Filling.Has(t.name) || lexicon.SettingsPackage.Has(t.pkg)
	if !decodes && lexicon.Registering.Has(t.name) || m.frame.pkg.Origin == load.Model && m.modelled[t.pkg] {
		return
	}
	source := t.holds
	if reader, ok := source.(pointer); ok {
		source = m.std.buffered(reader)
	}
	for i, arg := range m.spreadOut(c) {
		filled := false
		m.each(arg, func(arg value) value {
			p, ok := arg.(pointer)
			if ok && (decodes || m.blank(p)) && (i > 0 || len(c.args) == 1 || c.spread || takesAddress(c, i) || lexicon.SettingsPackage.Has(t.pkg)) &&
				m.fillable(p, c, i) {
				m.store(p, m.filledBy(t, c, cmp.Or(source, t.receiver), p, outcome.column(i), outcome.opensSettings))
				filled = true
			}
			return null{}
		})
		if !filled && (source == nil || m.carried(source) == 0) {
			source = arg
		}
	}
}

// spreadOut gives the arguments of f(args...) one by one.
func (m *machine) spreadOut(c *call) []value {
	last := len(c.args) - 1
	if l, ok := c.arg(last).(*list); ok && c.spread {
		args := slices.Clone(c.args[:last])
		for _, item := range l.items.all {
			args = append(args, item.value)
		}
		return args
	}
	return c.args
}

func (m *machine) blank(p pointer) bool {
	switch v := m.load(p).(type) {
	case *record:
		return len(v.fields) == 0 && v.rest == nil && !opaque(v.typ)
	case *list:
		return len(v.items.all) == 0 && v.more == nil
	case number, boolean, null:
		return true
	default:
		return isUnset(v)
	}
}

func takesAddress(c *call, i int) bool {
	if c.expr == nil || i >= len(c.expr.Args) {
		return false
	}
	unary, ok := c.expr.Args[i].(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}

// fillable keeps a library's own objects, such as a request or a buffer, from being overwritten.
func (m *machine) fillable(p pointer, c *call, i int) bool {
	r, isRecord := m.load(p).(*record)
	return !isRecord || !opaque(r.typ) || len(r.fields) == 0 && (i > 0 || takesAddress(c, i))
}

// filledBy gives what a call leaves behind one pointer. namesSettings is set where the call itself names a file of settings.
func (m *machine) filledBy(t target, c *call, source value, p pointer, outcome *unknown, namesSettings bool) value {
	before := m.load(p)
	if inner, ok := before.(pointer); ok { // Unmarshal(data, &ptr)
		m.store(inner, m.filledBy(t, c, source, inner, outcome, namesSettings))
		return inner
	}
	typ := p.cell.typ
	if p.path != "" || isInterface(typ) || !valid(typ) {
		typ = m.typeOf(before)
	}
	if e, ok := source.(*encoded); ok && e.typ != nil && typ != nil && types.Identical(e.typ, pointee(typ)) {
		return e.payload
	}
	u := outcome.derived(p.path[strings.LastIndex(p.path, ".")+1:], typ)
	u.kind, u.of, u.why = 0, nil, "it is filled at run time by "+t.String()
	from, _ := source.(*unknown)
	switch _, isStruct := underlying(pointee(typ)).(*types.Struct); {
	case from != nil && from.subject != nil && from.subject.Field == facts.FieldBody && m.message != nil:
		u.subject, u.carries, u.why = from.subject, carriesContent, "it comes from the body of the message being consumed"
		u.decoded = lexicon.JSONPackage.Has(t.pkg)
		m.examinations++
		if !lexicon.Unmarshalling.Has(t.name) || !m.following() {
			break
		}
		if id := m.payloadID(typ); id != "" {
			m.message.recorder.Decode(m.path, id)
		}
	case (isStruct || from != nil && from.opensSettings) && m.carried(source) == 0 && (lexicon.SettingsPackage.Has(t.pkg) || namesSettings ||
		!lexicon.ReadingRows.Has(t.name) && (lexicon.SettingsType.Has(typeName(typ)) || fromFile(from))):
		filling := m.settings.fillingBy(t, c, from)
		parsesFile := lexicon.SettingsFormat.Has(t.pkg) || fromFile(from)
		if filling.readsFiles = filling.readsFiles || namesSettings; !filling.readsFiles && parsesFile && lexicon.SettingsType.Has(typeName(typ)) {
			filling.readsFiles = true
			m.settings.deployed.LoadAny()
		}
		return m.settings.configured(before, typ, filling, c.pos)
	case lexicon.ReadingRows.Has(t.name) || strings.Contains(t.pkg, "mongo"):
		u.loaded, u.share = m.message != nil, dispatch.Nothing
		if u.kind, u.why = stored, "it is read from a database, and no insert of it was found"; outcome.kind == stored {
			u.name = outcome.name
		}
	}
	return u
}

func fromFile(source *unknown) bool {
	return source != nil && (source.pkg == "os" || source.pkg == "io/ioutil" && source.name == "ReadFile")
}

// payloadID names a struct type that a message holds, or gives "".
func (m *machine) payloadID(typ types.Type) string {
	typ = pointee(typ)
	if item := element(typ); item != nil {
		typ = pointee(item)
	}
	if _, isStruct := underlying(typ).(*types.Struct); !isStruct && !opaque(typ) {
		return ""
	}
	if named, ok := typ.(*types.Named); ok && opaque(named) && holdsNoPayload(named.Obj().Pkg().Path()) {
		return ""
	}
	id := PayloadID(m.prog, typ)
	m.result.Payloads[id] = typ
	return id
}

// holdsNoPayload is true of the standard library, of protobuf's interfaces, and of its Any, which only wraps one.
func holdsNoPayload(path string) bool {
	isProtobuf := strings.HasPrefix(path, "google.golang.org/protobuf/") || strings.HasPrefix(path, "github.com/golang/protobuf/")
	return load.IsStandard(path) || lexicon.AnyPackage.Has(path) || isProtobuf && !strings.Contains(path, "/types/known/")
}

// PayloadID names a struct type the same way in every service.
func PayloadID(prog *load.Program, typ types.Type) string {
	if s, anonymous := typ.(*types.Struct); anonymous && s.NumFields() > 0 {
		return facts.AnonymousType + prog.Position(s.Field(0).Pos()).FileLine()
	}
	return types.TypeString(typ, nil)
}
