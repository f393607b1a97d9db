package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// typeOf gives the zero type for one that says nothing.
func (l *lowerer) typeOf(n *syntax.Node) ir.Type {
	if n == nil {
		return ir.Type{}
	}
	switch n.Kind {
	case "type_annotation", "parenthesized_type", "readonly_type":
		return l.typeOf(n.At(0))
	case "predefined_type":
		if n.Text != "any" && n.Text != "unknown" && n.Text != "object" {
			return ir.Type{Name: n.Text}
		}
	case "type_identifier", "nested_type_identifier", "identifier", "member_expression":
		return l.Type(n.Text)
	case "literal_type":
		return ir.Type{Name: map[string]string{"string": "string", "number": "number", "true": "boolean", "false": "boolean"}[n.At(0).Kind]}
	case "template_literal_type":
		return ir.Type{Name: "string"}
	case "array_type":
		return ir.Type{Name: "array", Args: []ir.Type{l.typeOf(n.At(0))}}
	case "generic_type":
		return l.generic(n)
	case "union_type":
		return l.union(n)
	case "object_type":
		return ir.Type{Name: l.record("", n, nil, n).Name}
	}
	return ir.Type{}
}

func (l *lowerer) generic(n *syntax.Node) ir.Type {
	first := n.Get("type_arguments").At(0)
	switch name := n.Get("name").String(); name {
	case "Promise", "Readonly", "Awaited", "NonNullable":
		return l.typeOf(first)
	case "Array", "ReadonlyArray", "Set":
		return ir.Type{Name: "array", Args: []ir.Type{l.typeOf(first)}}
	case "Record", "Map":
		return ir.Type{Name: "map", Args: []ir.Type{l.typeOf(first), l.typeOf(n.Get("type_arguments").At(1))}}
	case "z.infer", "z.output", "z.input":
		return l.typeOf(first.At(0))
	case "Partial", "Omit", "Pick", "ReturnType":
		return ir.Type{}
	default:
		return l.Type(name)
	}
}

// union gives the one type that remains without null, or none.
func (l *lowerer) union(n *syntax.Node) (t ir.Type) {
	var members []ir.Type
	for _, member := range n.Children {
		if member.Text == "null" || member.Text == "undefined" {
			t.Nullable = true
		} else {
			members = append(members, l.typeOf(member))
		}
	}
	if len(members) > 0 && !slices.ContainsFunc(members, func(other ir.Type) bool { return other.Name != members[0].Name }) {
		members[0].Nullable = t.Nullable || members[0].Nullable
		return members[0]
	}
	return t
}

func (l *lowerer) typeAlias(n *syntax.Node) {
	name, given := n.Get("name").String(), n.Get("value")
	switch {
	case given.Is("object_type"):
		l.record(name, n, nil, given)
	case given.Is("intersection_type") && given.At(-1).Is("object_type"):
		l.record(name, n, given.Children[:len(given.Children)-1], given.At(-1))
	default:
		if t := l.typeOf(given); t.Scope != nil && t.Name != name {
			l.File.Bindings[name] = ir.Import{Name: t.Name}
		}
	}
}

// record makes the class of an interface or an object's type. One with a method is no data, and has no objects of its own.
func (l *lowerer) record(name string, n *syntax.Node, supers []*syntax.Node, body *syntax.Node) *ir.Class {
	class := l.NewClass(name, ir.Record, n)
	for _, super := range supers {
		if class.Parent = l.typeOf(super); class.Parent.Name == "" {
			class.Annotations = openType
		}
		class.Supers = append(class.Supers, class.Parent)
	}
	for _, member := range body.All() {
		switch {
		case member.Is("index_signature"):
			class.Annotations = openType
		case !member.Is("property_signature") || member.Get("type").At(0).Is("function_type"):
			class.Kind = ir.Interface
		default:
			field := cmp.Or(stringOf(member.Get("name")), member.Get("name").String())
			class.Fields = append(class.Fields, &ir.Field{
				Declaration: l.Declaration(field, member), Type: l.typeOf(member.Get("type")), Optional: member.Find("?") != nil, Class: class,
			})
		}
	}
	return class
}

var openType = []*ir.Annotation{{Type: ir.Type{Name: script.OpenType}}}

// schemaMark is the annotation of a class that stands for one of zod's schemas.
const schemaMark = "\x00schema"

// chain gives the calls of "z.string().optional()", first to last, and what the first is made on.
func chain(n *syntax.Node) (start *syntax.Node, calls []*syntax.Node) {
	for ; n.Is("call_expression") && n.Get("function").Is("member_expression"); n = n.Get("function").Get("object") {
		calls = append(calls, n)
	}
	slices.Reverse(calls)
	return n, calls
}

func methodOf(call *syntax.Node) string { return call.Get("function").Get("property").String() }

// schema makes a class of z.object({…}) or of a schema that extends another. It gives nil for any other expression.
func (l *lowerer) schema(n *syntax.Node, name string, declaration *syntax.Node) *ir.Class {
	start, calls := chain(n)
	if len(calls) == 0 || !calls[0].Get("arguments").At(0).Is("object") {
		return nil
	}
	extends := methodOf(calls[0]) == "extend" && start.Is("identifier") && strings.Contains(calls[0].Text, "z.")
	if !extends && (start.String() != "z" || !strings.HasSuffix(strings.ToLower(methodOf(calls[0])), "object")) {
		return nil
	}
	class := l.NewClass(name, ir.Record, declaration)
	if class.Annotations = []*ir.Annotation{{Type: ir.Type{Name: schemaMark}}}; extends {
		class.Parent, class.Supers = l.Type(start.Text), []ir.Type{l.Type(start.Text)}
	}
	for i, call := range calls {
		if i > 0 && methodOf(call) != "extend" && methodOf(call) != "strict" || methodOf(call) == "looseObject" {
			class.Annotations = append(class.Annotations, openType...)
		}
		for _, pair := range call.Get("arguments").At(0).All() {
			if !pair.Is("pair") {
				class.Annotations = append(class.Annotations, openType...)
			} else if i == 0 || methodOf(call) == "extend" {
				class.Fields = append(class.Fields, l.schemaField(class, pair))
			}
		}
	}
	return class
}

func (l *lowerer) schemaField(class *ir.Class, pair *syntax.Node) *ir.Field {
	f := &ir.Field{Declaration: l.Declaration(l.key(pair.Get("key")).Text, pair), Type: l.schemaType(pair.Get("value")), Class: class}
	_, calls := chain(pair.Get("value"))
	for _, call := range calls {
		switch methodOf(call) {
		case "optional":
			f.Optional = true
		case "nullable", "nullish":
			f.Type.Nullable = true
		case "default":
			f.Optional, f.Value = true, l.expression(call.Get("arguments").At(0))
		}
	}
	return f
}

func (l *lowerer) schemaType(n *syntax.Node) ir.Type {
	start, calls := chain(n)
	if start.Is("identifier") && start.Text != "z" {
		return l.Type(start.Text)
	} else if len(calls) == 0 || start.String() != "z" {
		return ir.Type{}
	}
	switch kind, first := methodOf(calls[0]), calls[0].Get("arguments").At(0); {
	case kind == "string" || kind == "number" || kind == "boolean":
		return ir.Type{Name: kind}
	case kind == "enum" || kind == "uuid" || kind == "email" || kind == "literal" && first.Is("string"):
		return ir.Type{Name: "string"}
	case kind == "array":
		return ir.Type{Name: "array", Args: []ir.Type{l.schemaType(first)}}
	}
	if nested := l.schema(n, "", n); nested != nil {
		return ir.Type{Name: nested.Name}
	}
	return ir.Type{}
}
