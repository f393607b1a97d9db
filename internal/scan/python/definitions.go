package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// undecorated gives a definition and its decorators, outermost first.
func (l *lowerer) undecorated(n *syntax.Node) (definition *syntax.Node, decorators []*ir.Annotation) {
	for _, child := range n.Children {
		if child.Is("decorator") {
			name := cmp.Or(child.At(0).Get("function"), child.At(0)).String()
			decorators = append(decorators, &ir.Annotation{Type: l.Type(name), At: l.File.PlaceOf(child), Code: l.expression(child.At(0))})
		}
	}
	if definition = cmp.Or(n.Get("definition"), n); definition != n {
		definition.Comment = n.Comment
	}
	return definition, decorators
}

// definition gives the statement that assigns a function or a class to its name.
func (l *lowerer) definition(n *syntax.Node) *ir.Node {
	n, decorators := l.undecorated(n)
	if n.Get("name") == nil {
		return ir.Make(ir.Rejected, n, "")
	}
	var v *ir.Node
	if n.Is("class_definition") {
		v = script.ClassValue(n, l.class(n, n.Get("name").Text, decorators))
	} else {
		v = l.named(n, n.Get("name").Text)
	}
	for _, a := range slices.Backward(decorators) {
		v = &ir.Node{Op: ir.Decorate, Line: a.Code.Line, Column: a.Code.Column, Kids: []*ir.Node{a.Code, v}}
	}
	return ir.Make(ir.Assign, n, "", l.target(n.Get("name")), v)
}

// named lowers a value that is given a name, which a function then goes by.
func (l *lowerer) named(n *syntax.Node, name string) *ir.Node {
	if !n.Is("lambda") && !n.Is("function_definition") {
		return l.expression(n)
	}
	lambda := ir.Make(ir.Lambda, n, "")
	isTopLevel := l.AtTopLevel()
	lambda.Method = l.function(n, name, false)
	lambda.Method.Static = isTopLevel
	return lambda
}

// function lowers a definition or a lambda. With takesSelf, its first parameter is its object or its class.
func (l *lowerer) function(n *syntax.Node, name string, takesSelf bool) *ir.Method {
	method := &ir.Method{Declaration: l.documented(name, n), Class: l.Class, Returns: l.typeOf(n.Get("return_type"))}
	method.Public = !strings.HasPrefix(name, "_")
	params, self := n.Get("parameters").All(), l.self
	for i, param := range params {
		if f := l.parameter(param); f == nil {
			continue
		} else if i == 0 && takesSelf && !f.Variadic {
			self = f.Name
		} else if method.Params = append(method.Params, f); f.Name == self {
			self = ""
		}
	}
	around := *l
	l.Function, l.self, l.outer, l.classBody, l.loop = method, self, nil, false, ""
	if body := n.Get("body"); body.Is("block") {
		method.Body = l.block(body)
	} else {
		method.Body = ir.Make(ir.Return, n, "", l.expression(body))
	}
	l.Function, l.self, l.outer, l.classBody, l.loop = around.Function, around.self, around.outer, around.classBody, around.loop
	return method
}

// documented prefers a docstring to the comment above.
func (l *lowerer) documented(name string, n *syntax.Node) ir.Declaration {
	d := l.Declaration(name, n)
	if first := n.Get("body").At(0); first.Is("expression_statement") && stringOf(first.At(0)) != "" {
		d.Doc = facts.WithoutPasswords(strings.Join(strings.Fields(stringOf(first.At(0))), " "))
	}
	return d
}

// parameter gives nil for a mark such as "*".
func (l *lowerer) parameter(n *syntax.Node) *ir.Field {
	name := cmp.Or(n.Get("name"), n)
	if n.Is("typed_parameter") {
		name = n.At(0)
	}
	f := &ir.Field{Type: l.typeOf(n.Get("type")), Value: l.optional(n.Get("value")), Class: l.Class}
	if f.Variadic, f.Keywords = name.Is("list_splat_pattern"), name.Is("dictionary_splat_pattern"); f.Variadic || f.Keywords {
		name = name.At(0)
	}
	if !name.Is("identifier") {
		return nil
	}
	if f.Name, f.At = name.Text, l.File.PlaceOf(n); f.Value == nil {
		f.Value = l.dependency(n.Get("type"))
	}
	return f
}

func (l *lowerer) class(n *syntax.Node, name string, decorators []*ir.Annotation) *ir.Class {
	class := l.NewClass(name, ir.Concrete, n)
	class.Doc, class.Annotations = l.documented(name, n).Doc, decorators
	total := true
	for _, base := range n.Get("superclasses").All() {
		if base.Is("keyword_argument") {
			total = total && strings.ReplaceAll(base.Text, " ", "") != "total=False"
			continue
		}
		super := l.Type(cmp.Or(base.Get("value"), base).Text)
		if class.Supers = append(class.Supers, super); class.Parent.Name == "" {
			class.Parent = super
		}
		class.Kind = cmp.Or(kindUnder(super.Short()), class.Kind)
	}
	around := *l
	l.Class, l.self, l.classBody = class, "", true
	for _, member := range n.Get("body").All() {
		l.member(member, name, total)
	}
	l.Class, l.self, l.classBody = around.Class, around.self, around.classBody
	return class
}

func kindUnder(base string) ir.Kind {
	switch {
	case strings.HasSuffix(base, "Enum"), strings.HasSuffix(base, "Choices"):
		return ir.Enum
	case base == "Protocol":
		return ir.Interface
	case base == "TypedDict":
		return ir.Record
	}
	return ir.Concrete
}

func (l *lowerer) member(n *syntax.Node, className string, total bool) {
	class := l.Class
	switch definition, decorators := l.undecorated(n); {
	case definition.Get("name") == nil:
		if assignment := n.At(0); assignment.Is("assignment") && assignment.Get("left").Is("identifier") {
			assignment.Comment = n.Comment
			l.field(assignment, total)
		}
	case definition.Is("class_definition"):
		l.class(definition, className+"."+definition.Get("name").Text, decorators)
	default:
		has := func(names ...string) bool {
			return (&ir.Declaration{Annotations: decorators}).Annotation(names...) != nil
		}
		if has("setter", "deleter", "overload") {
			return
		}
		method := l.function(definition, methodName(definition.Get("name").Text), !has("staticmethod"))
		method.Annotations, method.Static, method.Getter = decorators, has("staticmethod", "classmethod"), has("property", "cached_property")
		if has("abstractmethod") {
			class.Kind = max(class.Kind, ir.Abstract)
		}
		if class.Kind != ir.Concrete && len(method.Body.Kids) == 0 {
			method.Body = nil
		}
		class.Methods = append(class.Methods, method)
	}
}

// field takes a name with a type for a field of each object, and any other for one of the class.
func (l *lowerer) field(n *syntax.Node, total bool) {
	class, name, declared := l.Class, n.Get("left").Text, n.Get("type").String()
	f := &ir.Field{Declaration: l.Declaration(name, n), Type: l.typeOf(n.Get("type")), Class: class}
	isConstant := name == strings.ToUpper(name)
	f.Static = declared == "" || strings.HasPrefix(declared, "ClassVar") || strings.HasPrefix(declared, "Final") ||
		isConstant && class.Supers == nil && class.Annotations == nil
	f.Final, f.Optional = f.Static && (isConstant || class.Kind == ir.Enum), !total || strings.HasPrefix(declared, "NotRequired")
	switch given := n.Get("right"); {
	case given == nil:
	case given.Is("call") && slices.Contains([]string{"Field", "field"}, ir.ShortName(given.Get("function").String())):
		options := &ir.Annotation{Type: ir.Type{Name: fieldOptions}, Args: l.expression(given).Kids[1:]}
		if f.Annotations, f.Value = []*ir.Annotation{options}, options.Arg(0, "default"); options.Arg(-1, "default_factory") != nil {
			f.Value = ir.Make(ir.Invoke, given, "", options.Arg(-1, "default_factory"))
		} else if given.Get("arguments").At(0).Is("ellipsis") {
			f.Value = nil
		}
	case given.Is("call") && ir.ShortName(given.Get("function").String()) == "auto" && class.Kind == ir.Enum:
		f.Value = ir.Make(ir.String, given, strings.ToLower(name))
	default:
		f.Value = l.named(given, name)
	}
	f.Optional = f.Optional || f.Value != nil
	class.Fields = append(class.Fields, f)
}

// fieldOptions is the annotation that holds the arguments of a field's Field(…).
const fieldOptions = "Field"
