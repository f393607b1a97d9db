// Package java lowers Java source to the object language. Only explicit imports
// are resolved here; the rest needs the other files, and is left to ir.Program.
package java

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

type lowerer struct {
	file   *ir.File
	class  *ir.Class
	bodies []*syntax.Node
}

// Lower reads one file. Path is as it appears in results.
func Lower(path, text string) *ir.File {
	tree := parse(text)
	defer tree.Release()
	l := &lowerer{file: &ir.File{Path: path, Language: names, Imports: map[string]string{}}}
	l.class = &ir.Class{Kind: ir.Abstract, File: l.file}
	for _, n := range tree.Root.All() {
		switch n.Kind {
		case "package_declaration":
			l.file.Package, l.class.Name = n.At(-1).String(), n.At(-1).String()
		case "import_declaration":
			l.addImport(n)
		default:
			l.member(n)
		}
	}
	l.file.Finish(tree, l.bodies)
	return l.file
}

func (l *lowerer) addImport(n *syntax.Node) {
	name, wildcard := n.At(0).String(), n.Find("asterisk") != nil
	if static := slices.Contains(strings.Fields(n.Text), "static"); static && wildcard {
		l.file.Statics = append(l.file.Statics, name+".*")
	} else if static {
		l.file.Statics = append(l.file.Statics, name)
	}
	if wildcard {
		l.file.Wildcards = append(l.file.Wildcards, name)
	} else {
		l.file.Imports[ir.ShortName(name)] = name
	}
}

func (l *lowerer) named(name string) ir.Type {
	first, _, _ := strings.Cut(name, ".")
	if full := l.file.Imports[first]; full != "" {
		name = full + name[len(first):]
	}
	return ir.Type{Name: name, Scope: l.class}
}

func (l *lowerer) typeOf(n *syntax.Node) ir.Type {
	switch {
	case n == nil || n.Text == "var":
		return ir.Type{}
	case n.Is("array_type"):
		return ir.Type{Name: "array", Args: []ir.Type{l.typeOf(n.Get("element"))}}
	case n.Is("generic_type"):
		t := l.typeOf(n.At(0))
		for _, arg := range n.Find("type_arguments").All() {
			t.Args = append(t.Args, l.typeOf(arg))
		}
		return t
	case n.Is("annotated_type"), n.Is("wildcard"):
		return l.typeOf(n.At(-1))
	}
	return l.named(n.Text)
}

func has(n *syntax.Node, modifier string) bool { return n.Find("modifiers").Find(modifier) != nil }

func (l *lowerer) declaration(n, name *syntax.Node) ir.Declaration {
	d := ir.Declaration{Name: name.String(), Doc: n.Doc(), At: l.file.PlaceOf(name), Static: has(n, "static"), Public: has(n, "public") ||
		l.class.Kind == ir.Interface}
	for _, modifier := range n.Find("modifiers").All() {
		if strings.HasSuffix(modifier.Kind, "annotation") {
			d.Annotations = append(d.Annotations, l.file.Nested(l.annotation(modifier)))
		}
	}
	return d
}

func (l *lowerer) annotation(n *syntax.Node) *ir.Node {
	return ir.Make(ir.Annotated, n, "", l.arguments(n.Get("arguments"))...).Typed(l.named(n.Get("name").String()))
}

var kinds = map[string]ir.Kind{
	"class_declaration": ir.Concrete, "interface_declaration": ir.Interface, "annotation_type_declaration": ir.Interface,
	"enum_declaration": ir.Enum, "record_declaration": ir.Record,
}

func (l *lowerer) classDeclaration(n *syntax.Node) {
	c := &ir.Class{Declaration: l.declaration(n, n.Get("name")), Kind: kinds[n.Kind]}
	if has(n, "abstract") {
		c.Kind = ir.Abstract
	}
	defer l.open(c)()
	if parent := n.Get("superclass"); parent != nil {
		c.Parent = l.typeOf(parent.At(0))
		c.Supers = []ir.Type{c.Parent}
	}
	for _, super := range slices.Concat(n.Get("interfaces").At(0).All(), n.Find("extends_interfaces").At(0).All()) {
		c.Supers = append(c.Supers, l.typeOf(super))
	}
	if c.Kind == ir.Record {
		c.Fields = l.parameters(n.Get("parameters"))
	}
	l.members(n.Get("body"))
	addLombokModifiers(c)
}

// open makes a class the current one, until the function that it gives is called.
func (l *lowerer) open(c *ir.Class) func() {
	outer := l.class
	if c.Name, c.File = strings.TrimPrefix(outer.Name+"."+c.Name, "."), l.file; !outer.At.IsZero() {
		c.Outer = outer
	}
	l.class, l.file.Classes = c, append(l.file.Classes, c)
	return func() { l.class = outer }
}

// anonymous lowers the body after "new Listener()" or an enum's case, and gives the type to construct.
func (l *lowerer) anonymous(parent ir.Type, body *syntax.Node) ir.Type {
	if body == nil {
		return parent
	}
	c := &ir.Class{
		Declaration: ir.Declaration{Name: fmt.Sprintf("@%d:%d", body.Line, body.Column), At: l.file.PlaceOf(body)}, Parent: parent, Supers: []ir.Type{parent},
	}
	defer l.open(c)()
	l.members(body)
	return ir.Type{Name: c.Name}
}

func (l *lowerer) members(body *syntax.Node) {
	for _, n := range body.All() {
		l.member(n)
	}
}

func (l *lowerer) member(n *syntax.Node) {
	c := l.class
	if _, isClass := kinds[n.Kind]; isClass {
		l.classDeclaration(n)
	}
	switch n.Kind {
	case "enum_body_declarations", syntax.Rejected:
		l.members(n)
	case "enum_constant":
		value := ir.Make(ir.New, n, "", append([]*ir.Node{nil}, l.arguments(n.Get("arguments"))...)...).Typed(l.anonymous(ir.Type{Name: c.Name}, n.Get("body")))
		f := &ir.Field{Declaration: l.declaration(n, n.Get("name")), Value: value, Case: true, Final: true, Class: c}
		f.Static, f.Public, c.Fields = true, true, append(c.Fields, f)
	case "field_declaration", "constant_declaration":
		for _, d := range n.Children {
			if d.Is("variable_declarator") {
				f := &ir.Field{Declaration: l.declaration(n, d.Get("name")), Type: l.typeOf(n.Get("type")), Value: l.optional(d.Get("value")), Class: c}
				f.Static, f.Final = f.Static || c.Kind == ir.Interface, has(n, "final") || c.Kind == ir.Interface
				c.Fields = append(c.Fields, f)
			}
		}
	case "static_initializer":
		if c.Initializer == nil {
			c.Initializer = &ir.Method{Declaration: ir.Declaration{At: l.file.PlaceOf(n), Static: true}, Class: c, Body: ir.Make(ir.Block, n, "")}
		}
		c.Initializer.Body.Kids = append(c.Initializer.Body.Kids, l.statement(n.At(0)))
	case "compact_constructor_declaration":
		l.statement(n.Get("body")).Walk(func(assignment *ir.Node) {
			for _, f := range c.Fields {
				f.Adjusted = f.Adjusted || assignment.Op == ir.Assign && assignment.Kids[0].Text == f.Name
			}
		})
	case "annotation_type_element_declaration":
		c.Methods = append(c.Methods, &ir.Method{Declaration: l.declaration(n, n.Get("name")), Class: c})
	case "method_declaration", "constructor_declaration", "block":
		c.Methods = append(c.Methods, l.method(n))
	}
}

func (l *lowerer) method(n *syntax.Node) *ir.Method {
	m := &ir.Method{Declaration: l.declaration(n, n.Get("name")), Params: l.parameters(n.Get("parameters")), Returns: l.typeOf(n.Get("type")), Class: l.class}
	body := n.Get("body")
	if n.Is("block") { // new HashMap<>() {{ put("a", b); }}
		body = n
	}
	if !n.Is("method_declaration") {
		m.Name = ir.Constructor
	}
	if body != nil {
		m.Body, l.bodies = l.statement(body), append(l.bodies, body)
	}
	return m
}

func (l *lowerer) parameters(n *syntax.Node) (params []*ir.Field) {
	for _, p := range n.All() {
		name, typ := p.Get("name"), p.Get("type")
		if p.Is("spread_parameter") {
			name, typ = p.At(-1).Get("name"), p.At(-2)
		} else if p.Is("identifier") {
			name = p
		}
		params = append(params, &ir.Field{
			Declaration: l.declaration(p, name), Type: l.typeOf(typ), Final: true, Variadic: p.Is("spread_parameter"), Class: l.class,
		})
	}
	return params
}
