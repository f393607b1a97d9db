package golang

import (
	"cmp"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/eval"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// maxPayloadTypes ends the expansion of a generic type that nests itself.
const maxPayloadTypes = 100_000

// payloads is the types that one program sends and receives.
type payloads struct {
	roots []string
	// types holds the roots and those that their fields refer to, by ID.
	types map[string]*payloadType
}

type payloadType struct {
	facts.Type
	refs []string
}

type payloadDescriber struct {
	prog  *load.Program
	types map[string]*payloadType
	// refs collects the IDs that the type being described refers to.
	refs *[]string
}

func describePayloads(prog *load.Program, roots map[string]types.Type) payloads {
	p := payloads{types: map[string]*payloadType{}}
	for _, id := range slices.Sorted(maps.Keys(roots)) {
		payloadDescriber{prog, p.types, &p.roots}.describe(roots[id])
	}
	return p
}

// mergePayloads takes each type from the first program that has it.
func mergePayloads(programs []*program) []facts.Type {
	merged := map[string]*payloadType{}
	var add func(from payloads, ids []string)
	add = func(from payloads, ids []string) {
		for _, id := range ids {
			if merged[id] == nil {
				merged[id] = from.types[id]
				add(from, merged[id].refs)
			}
		}
	}
	for _, p := range programs {
		add(p.payloads, p.payloads.roots)
	}
	var described []facts.Type
	for _, id := range slices.Sorted(maps.Keys(merged)) {
		described = append(described, merged[id].Type)
	}
	return described
}

// dropUndescribedReads leaves out the fields that never come from the wire, such as unexported ones.
func dropUndescribedReads(consumers []facts.Consumer, described []facts.Type) {
	for i := range consumers {
		d := &consumers[i].Dispatch
		d.Reads = slices.DeleteFunc(d.Reads, func(r facts.Read) bool {
			at, found := slices.BinarySearchFunc(described, r.Type, func(t facts.Type, id string) int { return cmp.Compare(t.ID, id) })
			return !found || !slices.ContainsFunc(described[at].Fields, func(f facts.TypeField) bool { return f.JSON == r.Field })
		})
	}
}

func (d payloadDescriber) describe(typ types.Type) (id string) {
	const longestID = 1 << 10
	id = eval.PayloadID(d.prog, typ)
	if d.types[id] == nil && (len(d.types) >= maxPayloadTypes || len(id) > longestID) {
		return ""
	}
	if *d.refs = append(*d.refs, id); d.types[id] != nil {
		return id
	}
	t := &payloadType{Type: facts.Type{ID: id, Name: "struct"}}
	d.types[id], d.refs = t, &t.refs
	if named, ok := typ.(*types.Named); ok {
		t.Name, t.Doc, t.At = types.TypeString(named, (*types.Package).Name), d.prog.Doc(named.Obj()), d.prog.Position(named.Obj().Pos())
	}
	t.Fields = d.fields(typ, nil)
	if s, isStruct := typ.Underlying().(*types.Struct); isStruct {
		t.Open = embedsUnread(s)
	}
	if hasMethod(typ, "MarshalJSON", "UnmarshalJSON") {
		t.Open = true
		for i := range t.Fields {
			f := &t.Fields[i]
			f.Kind, f.Format, f.Element = "any", "", nil
		}
	}
	return id
}

// fields lists a struct's fields as encoding/json does.
func (d payloadDescriber) fields(typ types.Type, enclosing []types.Type) []facts.TypeField {
	fields := []facts.TypeField{}
	s, ok := typ.Underlying().(*types.Struct)
	if !ok || slices.Contains(enclosing, typ) {
		return fields
	}
	var promoted []facts.TypeField
	for i := range s.NumFields() {
		f, tag := s.Field(i), reflect.StructTag(s.Tag(i)).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		base, isPointer := withoutPointer(f.Type())
		if _, isStruct := base.Underlying().(*types.Struct); f.Embedded() && isStruct && name == "" {
			promoted = append(promoted, d.fields(base, append(enclosing, typ))...)
		} else if reflect.StructTag(s.Tag(i)).Get("protobuf_oneof") != "" {
			fields = append(fields, d.oneofFields(f.Type())...)
		} else if f.Exported() && tag != "-" {
			field := facts.TypeField{
				Name: f.Name(), JSON: cmp.Or(name, f.Name()), Type: typeTitle(f.Type()),
				Optional: isPointer || strings.Contains(options, "omit"), Doc: d.prog.Doc(f.Origin()),
			}
			var shape facts.Element
			shape, field.Ref = d.shapeOf(base, 0)
			field.Kind, field.Format, field.Element = shape.Kind, shape.Format, shape.Element
			field.Nullable = hasNil(f.Type()) && !strings.Contains(options, "omit")
			if quotable[field.Kind] && slices.Contains(strings.Split(options, ","), "string") {
				field.Kind = "string"
			}
			fields = append(fields, withProtobuf(field, reflect.StructTag(s.Tag(i))))
		}
	}
	for _, f := range promoted {
		if !slices.ContainsFunc(fields, func(own facts.TypeField) bool { return own.JSON == f.JSON }) {
			fields = append(fields, f)
		}
	}
	return fields
}

func withoutPointer(typ types.Type) (types.Type, bool) {
	if p, ok := types.Unalias(typ).(*types.Pointer); ok {
		return types.Unalias(p.Elem()), true
	}
	return types.Unalias(typ), false
}

func hasNil(typ types.Type) bool {
	switch typ.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

// quotable holds the kinds that the ",string" option changes.
var quotable = map[string]bool{"integer": true, "number": true, "boolean": true}

var wellKnownShapes = map[string]facts.Element{
	"time.Time": {Kind: "string", Format: "date-time"}, "time.Duration": {Kind: "integer"},
	"uuid.UUID": {Kind: "string", Format: "uuid"}, "ulid.ULID": {Kind: "string"},
}

func hasMethod(typ types.Type, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(typ, true, nil, name)
		return method != nil
	})
}

// embedsUnread reports whether a struct may get fields, or its whole encoding, from a type without source.
func embedsUnread(s *types.Struct) bool {
	for f := range s.Fields() {
		if base, _ := withoutPointer(f.Type()); f.Embedded() && base.Underlying() == types.Typ[types.Invalid] {
			return true
		}
	}
	return false
}

func (d payloadDescriber) shapeOf(typ types.Type, depth int) (shape facts.Element, ref string) {
	const maxDepth = 8
	if known, ok := wellKnownShapes[types.TypeString(typ, (*types.Package).Name)]; ok {
		return known, ""
	}
	switch {
	case depth > maxDepth, hasMethod(typ, "MarshalJSON", "UnmarshalJSON"):
		return facts.Element{Kind: "any"}, ""
	case hasMethod(typ, "MarshalText") && hasMethod(typ, "UnmarshalText"):
		return facts.Element{Kind: "string"}, ""
	case hasMethod(typ, "MarshalText", "UnmarshalText"): // it is written one way and read another
		return facts.Element{Kind: "any"}, ""
	}
	switch u := typ.Underlying().(type) {
	case *types.Struct:
		if embedsUnread(u) {
			return facts.Element{Kind: "any"}, d.describe(typ)
		}
		return facts.Element{Kind: "object"}, d.describe(typ)
	case *types.Basic:
		for info, kind := range map[types.BasicInfo]string{types.IsString: "string", types.IsBoolean: "boolean", types.IsInteger: "integer",
			types.IsFloat: "number"} {
			if u.Info()&info != 0 {
				return facts.Element{Kind: kind}, ""
			}
		}
	case *types.Pointer, *types.Chan:
	case interface{ Elem() types.Type }:
		item, _ := withoutPointer(u.Elem())
		if _, isSlice := u.(*types.Slice); isSlice && types.Identical(u.Elem().Underlying(), types.Typ[types.Byte]) {
			if hasMethod(item, "MarshalJSON", "MarshalText") {
				return facts.Element{Kind: "array"}, ""
			}
			return facts.Element{Kind: "string", Format: "byte"}, ""
		}
		element, ref := d.shapeOf(item, depth+1)
		if _, isMap := u.(*types.Map); isMap {
			return facts.Element{Kind: "object", Element: &element}, ref
		}
		return facts.Element{Kind: "array", Element: &element}, ref
	}
	return facts.Element{Kind: "any"}, ""
}

// typeTitle gives a field's type as its source has it, but without the fields of an anonymous struct, which are listed as fields.
func typeTitle(t types.Type) string {
	title := types.TypeString(t, (*types.Package).Name)
	if before, _, anonymous := strings.Cut(title, "struct{"); anonymous {
		return before + "struct"
	}
	return title
}
