// Package php lowers PHP source to the object language. Class names are
// resolved here, since a file alone decides them.
package php

import (
	"cmp"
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
	// functions holds what "use function" imports, by its name here in lower case.
	functions map[string]string
}

// Lower reads one file. Path is as it appears in results.
func Lower(path, text string) *ir.File {
	tree := parse(text)
	defer tree.Release()
	l := &lowerer{file: &ir.File{Path: path, Language: names, Imports: map[string]string{}}, functions: map[string]string{}}
	l.file.OpenModule(tree.Root)
	l.class = l.file.Module
	l.file.Script.Body = l.block(tree.Root)
	l.file.Finish(tree, l.bodies)
	return l.file
}

func (l *lowerer) imports(n *syntax.Node) {
	prefix, clauses := "", n
	if group := n.Get("body"); group != nil {
		prefix, clauses = n.Find("namespace_name").String()+`\`, group
	}
	for _, clause := range clauses.All() {
		kind := strings.ToLower(cmp.Or(clause.Get("type").String(), n.Get("type").String()))
		if !clause.Is("namespace_use_clause") || kind == "const" {
			continue
		}
		full := strings.TrimPrefix(prefix+cmp.Or(clause.Find("qualified_name"), clause.Find("name")).String(), `\`)
		short := ir.ShortName(full)
		if alias := clause.Get("alias"); alias != nil {
			short = alias.Text
		}
		if kind == "function" {
			l.functions[strings.ToLower(short)] = full
		} else {
			l.file.Imports[strings.ToLower(short)] = full
		}
	}
}

func (l *lowerer) declaration(n *syntax.Node, name string) ir.Declaration {
	d := ir.Declaration{Name: strings.TrimPrefix(name, "$"), Doc: n.Doc(), At: l.file.PlaceOf(n), Static: n.Find("static_modifier") != nil}
	if named := n.Get("name"); named != nil {
		d.At = l.file.PlaceOf(named)
	}
	visibility := strings.ToLower(n.Find("visibility_modifier").String())
	d.Public = visibility != "private" && visibility != "protected"
	for _, group := range n.Get("attributes").All() {
		for _, a := range group.All() {
			d.Annotations = append(d.Annotations,
				&ir.Annotation{Type: l.named(a.At(0).String()), Args: l.arguments(a.Get("parameters")), At: l.file.PlaceOf(a)})
		}
	}
	return d
}

var kinds = map[string]ir.Kind{"interface_declaration": ir.Interface, "trait_declaration": ir.Abstract, "enum_declaration": ir.Enum}

func (l *lowerer) classDeclaration(n *syntax.Node) *ir.Class {
	name := strings.TrimPrefix(l.file.Package+`\`+n.Get("name").String(), `\`)
	if n.Is("anonymous_class") {
		name = fmt.Sprintf("class@%s:%d:%d", l.file.Path, n.Line, n.Column)
	}
	c := &ir.Class{Declaration: l.declaration(n, name), Kind: kinds[n.Kind], File: l.file}
	if n.Find("abstract_modifier") != nil {
		c.Kind = ir.Abstract
	}
	for _, super := range slices.Concat(n.Find("base_clause").All(), n.Find("class_interface_clause").All()) {
		c.Supers = append(c.Supers, l.named(super.Text))
	}
	if n.Find("base_clause").At(0) != nil {
		c.Parent = c.Supers[0]
	}
	defer func(outer *ir.Class) { l.class = outer }(l.class)
	l.class, l.file.Classes = c, append(l.file.Classes, c)
	for _, member := range n.Get("body").All() {
		l.member(member)
	}
	return c
}

func (l *lowerer) member(n *syntax.Node) {
	c := l.class
	switch n.Kind {
	case "use_declaration":
		for _, trait := range n.Children {
			if !trait.Is("use_list") {
				c.Supers = slices.Insert(c.Supers, 0, l.named(trait.Text))
			}
		}
	case "method_declaration":
		c.Methods = append(c.Methods, l.function(n))
	case "enum_case":
		f := &ir.Field{Declaration: l.declaration(n, n.Get("name").String()), Value: l.optional(n.Get("value")), Case: true, Final: true, Class: c}
		f.Static, c.Fields = true, append(c.Fields, f)
	case "const_declaration", "property_declaration":
		for _, element := range n.Children {
			if !element.Is("const_element") && !element.Is("property_element") {
				continue
			}
			f := &ir.Field{Declaration: l.declaration(n, element.At(0).String()), Value: l.optional(element.Get("default_value")), Class: c}
			if f.At, f.Type = l.file.PlaceOf(element), l.documented(l.typeOf(n.Get("type")), f.Doc, "var", ""); element.Is("const_element") {
				f.Static, f.Final, f.Value = true, true, l.expression(element.At(1))
			}
			c.Fields = append(c.Fields, f)
		}
	case syntax.Rejected:
		for _, child := range n.Children {
			l.member(child)
		}
	}
}

func (l *lowerer) function(n *syntax.Node) *ir.Method {
	m := &ir.Method{Declaration: l.declaration(n, n.Get("name").String()), Class: l.class}
	m.Returns = l.documented(l.typeOf(n.Get("return_type")), m.Doc, "return", "")
	for _, p := range n.Get("parameters").All() {
		param := &ir.Field{
			Declaration: l.declaration(p, strings.TrimLeft(p.Get("name").String(), "& ")), Value: l.optional(p.Get("default_value")), Class: l.class,
			Promoted: p.Is("property_promotion_parameter"), Variadic: p.Is("variadic_parameter"), ByReference: p.Get("reference_modifier") != nil,
		}
		param.Type = l.documented(l.documented(l.typeOf(p.Get("type")), m.Doc, "param", param.Name), param.Doc, "var", "")
		if m.Params = append(m.Params, param); param.Promoted {
			l.class.Fields = append(l.class.Fields, param)
		}
	}
	switch body := n.Get("body"); {
	case n.Is("arrow_function"):
		m.Body = ir.Make(ir.Return, body, "", l.expression(body))
	case body != nil:
		m.Body, l.bodies = l.block(body), append(l.bodies, body)
	}
	return m
}

// function emit(MessageBusInterface $bus, object $event): void { … }
func (l *lowerer) functionDefinition(n *syntax.Node) {
	defer func(outer *ir.Class) { l.class = outer }(l.class)
	l.class = l.file.Module
	l.file.AddFunction(strings.TrimPrefix(l.file.Package+`\`+n.Get("name").String(), `\`), l.function(n))
}
