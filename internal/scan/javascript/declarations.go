package javascript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// within lowers the code of a function.
func (l *lowerer) within(method *ir.Method, lower func()) {
	outer, taken := l.Function, l.taken
	l.Function, l.taken = method, map[string]bool{}
	lower()
	l.Function, l.taken = outer, taken
}

func (l *lowerer) lambda(n *syntax.Node, name string) *ir.Node {
	lambda := ir.Make(ir.Lambda, n, "")
	isTopLevel := l.AtTopLevel()
	lambda.Method = l.function(n, name)
	lambda.Method.Static, lambda.Method.TakesThis = isTopLevel, !n.Is("arrow_function")
	return lambda
}

// function lowers anything with parameters and a body, which may be missing.
func (l *lowerer) function(n *syntax.Node, name string) *ir.Method {
	method := &ir.Method{Declaration: l.Declaration(name, n), Class: l.Class, Returns: l.typeOf(n.Get("return_type")), Getter: n.Find("get") != nil}
	params, body := n.Get("parameters").All(), n.Get("body")
	if only := n.Get("parameter"); only != nil {
		params = []*syntax.Node{only}
	}
	l.within(method, func() {
		l.open(true, params...)
		defer l.close()
		var unpacking []*ir.Node
		for _, param := range params {
			if !param.Get("pattern").Is("this") {
				unpacking = append(unpacking, l.parameter(method, param)...)
			}
		}
		switch {
		case body.Is("statement_block"):
			l.Bodies, method.Body = append(l.Bodies, body), l.block(body, body.Children, true)
		case body != nil:
			method.Body = ir.Make(ir.Return, body, "", l.expression(body))
		}
		if body != nil && unpacking != nil {
			method.Body = ir.Make(ir.Block, body, "", append(unpacking, method.Body)...)
		}
	})
	return method
}

// parameter adds one, and gives the statements that take it apart.
func (l *lowerer) parameter(method *ir.Method, n *syntax.Node) (unpacking []*ir.Node) {
	pattern := cmp.Or(n.Get("pattern"), n)
	param := &ir.Field{Type: l.typeOf(n.Get("type")), Value: l.optional(n.Get("value")), Class: l.Class, Optional: n.Is("optional_parameter")}
	if param.Variadic = pattern.Is("rest_pattern"); param.Variadic {
		pattern, param.Type = pattern.At(0), param.Type.Element()
	}
	param.Name, param.At, param.Annotations = pattern.String(), l.File.PlaceOf(n), l.annotations(n.Children)
	if !pattern.Is("identifier") {
		_, whole := l.Temporary(n, nil)
		param.Name, unpacking = whole.Text, l.bind(pattern, whole, true)
	}
	if param.Promoted = n.Find("accessibility_modifier") != nil || n.Find("readonly") != nil; param.Promoted {
		l.Class.Fields = append(l.Class.Fields, param)
	}
	method.Params = append(method.Params, param)
	return unpacking
}

func (l *lowerer) annotations(nodes []*syntax.Node) (all []*ir.Annotation) {
	for _, n := range nodes {
		if !n.Is("decorator") {
			continue
		}
		a := &ir.Annotation{Type: l.Type(cmp.Or(n.At(0).Get("function"), n.At(0)).String()), At: l.File.PlaceOf(n), Code: l.expression(n.At(0))}
		if n.At(0).Is("call_expression") && len(a.Code.Kids) > 0 {
			a.Args = a.Code.Kids[1:]
		}
		all = append(all, a)
	}
	return all
}

// class gives a class, and the statements that call its decorators and those of its methods.
func (l *lowerer) class(n *syntax.Node, name string) (class *ir.Class, decorations []*ir.Node) {
	class = l.NewClass(name, map[bool]ir.Kind{true: ir.Abstract}[n.Is("abstract_class_declaration")], n)
	if parent := n.Find("class_heritage").Find("extends_clause").Get("value"); parent != nil {
		class.Parent = l.Type(parent.Text)
		if module := requiredModule(parent); module != "" {
			l.File.Bindings[module], class.Parent = ir.Import{From: module}, l.Type(module)
		}
		class.Supers = append(class.Supers, class.Parent)
	}
	for _, implemented := range n.Find("class_heritage").Find("implements_clause").All() {
		class.Supers = append(class.Supers, l.typeOf(implemented))
	}
	class.Annotations = l.annotations(n.Children)
	outer := l.Class
	l.Class = class
	var decorators []*syntax.Node
	for _, member := range n.Get("body").All() {
		if member.Is("decorator") {
			decorators = append(decorators, member)
			continue
		} else if decorators != nil {
			member.Comment = decorators[0].Comment
		}
		decorations, decorators = append(decorations, l.member(member, decorators)...), nil
	}
	l.Class = outer
	for _, a := range slices.Backward(class.Annotations) {
		decorations = append(decorations, &ir.Node{
			Op: ir.Invoke, Line: a.Code.Line, Column: a.Code.Column, Kids: []*ir.Node{a.Code, script.ClassValue(n, class)},
		})
	}
	return class, decorations
}

func (l *lowerer) member(n *syntax.Node, decorators []*syntax.Node) (decorations []*ir.Node) {
	class, name := l.Class, cmp.Or(stringOf(n.Get("name")), n.Get("name").String())
	isPublic := !strings.HasPrefix(name, "#") && !slices.Contains([]string{"private", "protected"}, n.Find("accessibility_modifier").String())
	switch n.Kind {
	case "method_definition", "abstract_method_signature":
		if name == "constructor" {
			name = ir.Constructor
		} else if n.Find("set") != nil {
			return nil
		}
		method := l.function(n, name)
		method.Static, method.Public, method.Annotations = n.Find("static") != nil, isPublic, l.annotations(decorators)
		class.Methods = append(class.Methods, method)
		for _, a := range slices.Backward(method.Annotations) {
			target, key := script.ClassValue(n, class), ir.Make(ir.String, n, name)
			descriptor := ir.Make(ir.List, n, "", ir.Make(ir.Pair, n, "", ir.Make(ir.String, n, "value"), ir.Make(ir.Reference, n, name, target)))
			decorations = append(decorations, &ir.Node{
				Op: ir.Invoke, Line: a.Code.Line, Column: a.Code.Column, Kids: []*ir.Node{a.Code, target, key, descriptor},
			})
		}
	case "public_field_definition":
		class.Fields = append(class.Fields, l.field(n, name, isPublic))
	case "class_static_block":
		decorations = append(decorations, l.statement(n.Get("body")))
	}
	return decorations
}

func (l *lowerer) field(n *syntax.Node, name string, isPublic bool) *ir.Field {
	f := &ir.Field{Declaration: l.Declaration(name, n), Type: l.typeOf(n.Get("type")), Class: l.Class, Optional: n.Find("?") != nil}
	f.Static, f.Public, f.Annotations = n.Find("static") != nil, isPublic, l.annotations(n.Children)
	f.Final = n.Find("readonly") != nil || f.Static && name == strings.ToUpper(name)
	f.Optional = f.Optional || f.Annotation("IsOptional") != nil
	if given := n.Get("value"); given != nil && f.Static && unwrapped(given).Is("object") {
		f.Value = l.object(unwrapped(given), l.NewTable(l.Class, name, n))
	} else if given != nil {
		f.Value = l.named(given, name)
	}
	return f
}

// enum makes a class of constants, as that is all that an enum is when the code runs.
func (l *lowerer) enum(n *syntax.Node) *ir.Class {
	class := l.NewClass(n.Get("name").String(), ir.Enum, n)
	for i, member := range n.Get("body").All() {
		name, v := cmp.Or(member.Get("name"), member), ir.Make(ir.Number, member, strconv.Itoa(i))
		if given := member.Get("value"); given != nil {
			v = l.expression(given)
		}
		l.Constant(class, cmp.Or(stringOf(name), name.Text), member, v)
	}
	return class
}
