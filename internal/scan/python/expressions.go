package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// The functions that lowering makes of syntax.
const (
	enterCall = "\x00enter"
	sliceCall = "\x00slice"
)

func (l *lowerer) optional(n *syntax.Node) *ir.Node {
	if n == nil {
		return nil
	}
	return l.expression(n)
}

func (l *lowerer) expression(n *syntax.Node) *ir.Node {
	if n == nil {
		return ir.Make(ir.Null, nil, "")
	} else if literal := l.literal(n); literal != nil {
		return literal
	}
	switch n.Kind {
	case "identifier":
		return l.name(n)
	case "dotted_name":
		v := l.name(n.At(0))
		for _, part := range n.Children[1:] {
			v = ir.Make(ir.Member, n, part.Text, v)
		}
		return v
	case "attribute":
		return ir.Make(ir.Member, n, n.Get("attribute").String(), l.expression(n.Get("object")))
	case "subscript":
		return l.subscript(n)
	case "call":
		return l.call(n)
	case "parenthesized_expression", "await":
		return l.expression(n.At(0))
	case "lambda":
		return l.named(n, "")
	case "list_splat":
		return ir.Make(ir.Spread, n, "", script.Builtin(n, script.Iterate, l.expression(n.At(0))))
	case "dictionary_splat":
		return ir.Make(ir.Spread, n, ir.ByName, l.expression(n.At(0)))
	case "keyword_argument":
		return ir.Make(ir.Named, n, n.Get("name").String(), l.expression(n.Get("value")))
	case "pair":
		return ir.Make(ir.Pair, n, "", l.expression(n.Get("key")), l.expression(n.Get("value")))
	case "yield":
		if strings.HasPrefix(n.Text, "yield from") {
			return ir.Make(ir.Yield, n, "", ir.Make(ir.Spread, n, "", l.expression(n.At(0))))
		}
		return ir.Make(ir.Yield, n, "", l.expression(n.At(0)))
	case syntax.Rejected:
		return ir.Make(ir.Rejected, n, "")
	}
	return l.operation(n)
}

func (l *lowerer) name(n *syntax.Node) *ir.Node {
	switch {
	case n.Text == l.self:
		return ir.Make(ir.This, n, "")
	case l.classBody && slices.ContainsFunc(l.Class.Fields, func(f *ir.Field) bool { return f.Name == n.Text }):
		return ir.Make(ir.Member, n, n.Text, script.ClassValue(n, l.Class))
	}
	return ir.Make(ir.Name, n, n.Text)
}

func (l *lowerer) literal(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case "string", "concatenated_string":
		return script.Joined(n, l.pieces(n))
	case "integer", "float":
		return ir.Make(ir.Number, n, n.Text)
	case "true", "false":
		return ir.Make(ir.Boolean, n, n.Kind)
	case "none", "ellipsis":
		return ir.Make(ir.Null, n, "")
	case "list", "tuple", "set", "expression_list", "dictionary":
		list := ir.Make(ir.List, n, "")
		for _, element := range n.Children {
			list.Kids = append(list.Kids, l.expression(element))
		}
		return list
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return l.comprehension(n)
	}
	return nil
}

func (l *lowerer) pieces(n *syntax.Node) (parts []*ir.Node) {
	for _, part := range n.Children {
		switch {
		case part.Is("string"):
			parts = append(parts, l.pieces(part)...)
		case part.Is("string_content"):
			parts = append(parts, ir.Make(ir.String, n, content(part)))
		case part.Is("interpolation") && len(part.Children) == 1:
			parts = append(parts, l.expression(part.At(0)))
		case part.Is("interpolation"):
			parts = append(parts, ir.Make(ir.Opaque, part, "", l.expression(part.At(0))))
		}
	}
	if parts == nil {
		return []*ir.Node{ir.Make(ir.String, n, "")}
	}
	return parts
}

func content(n *syntax.Node) string {
	var text strings.Builder
	rest := n.Text
	for _, escape := range n.Children {
		before, after, _ := strings.Cut(rest, escape.Text)
		text.WriteString(before + script.Unescaped(escape.Text))
		rest = after
	}
	return text.String() + rest
}

// stringOf gives the text of a plain string, or "".
func stringOf(n *syntax.Node) string {
	if text := n.Find("string_content"); n.Is("string") && text != nil {
		return content(text)
	}
	return ""
}

// comprehension is a generator that is run at once.
func (l *lowerer) comprehension(n *syntax.Node) *ir.Node {
	method := &ir.Method{Declaration: ir.Declaration{At: l.File.PlaceOf(n)}, Class: l.Class}
	outer := l.Function
	l.Function, method.Body = method, ir.Make(ir.Yield, n, "", l.expression(n.Get("body")))
	for _, clause := range slices.Backward(n.Children) {
		if clause.Is("if_clause") {
			method.Body = ir.Make(ir.If, clause, "", script.Test(l.expression(clause.At(0))), method.Body, nil)
		} else if clause.Is("for_in_clause") {
			over := script.Builtin(clause, script.Iterate, l.expression(clause.Get("right")))
			method.Body = ir.Make(ir.Each, clause, "", over, nil, l.target(clause.Get("left")), method.Body)
		}
	}
	l.Function = outer
	return ir.Make(ir.List, n, "", ir.Make(ir.Spread, n, "", ir.Make(ir.Invoke, n, "", &ir.Node{Op: ir.Lambda, Method: method})))
}

func (l *lowerer) subscript(n *syntax.Node) *ir.Node {
	container, key := l.expression(n.Get("value")), n.Get("subscript")
	if !key.Is("slice") {
		return ir.Make(ir.Index, n, "", container, l.expression(key))
	}
	places, at := []*ir.Node{ir.Make(ir.Null, n, ""), ir.Make(ir.Null, n, ""), nil}, 0
	for _, part := range key.Children {
		if part.Is(":") {
			at++
		} else {
			places[min(at, 2)] = l.expression(part)
		}
	}
	return script.Builtin(n, sliceCall, container, places[0], places[1])
}

func (l *lowerer) call(n *syntax.Node) *ir.Node {
	callee, arguments := n.Get("function"), n.Get("arguments")
	kids := []*ir.Node{nil}
	if arguments.Is("generator_expression") {
		arguments = &syntax.Node{Children: []*syntax.Node{arguments}}
	}
	for _, argument := range arguments.All() {
		kids = append(kids, l.expression(argument))
	}
	if !callee.Is("attribute") {
		kids[0] = l.expression(callee)
		return ir.Make(ir.Invoke, n, map[bool]string{true: callee.String()}[callee.Is("identifier")], kids...)
	}
	name, receiver := methodName(callee.Get("attribute").String()), callee.Get("object")
	switch kids[0] = l.expression(receiver); {
	case receiver.Is("call") && receiver.Get("function").String() == "super":
		kids[0] = ir.Make(ir.Super, n, "")
	case kids[0].Op == ir.Index && (name == "append" || name == "add" || name == "extend"): // the map may be a defaultdict
		kids[0] = ir.Make(ir.Call, n, "setdefault", kids[0].Kids[0], kids[0].Kids[1], ir.Make(ir.List, n, ""))
	}
	return ir.Make(ir.Call, n, name, kids...)
}

func methodName(name string) string {
	return cmp.Or(map[string]string{"__init__": ir.Constructor, "__call__": ir.CallOperator}[name], name)
}

func (l *lowerer) operation(n *syntax.Node) *ir.Node {
	operator := n.Get("operator").String()
	switch n.Kind {
	case "assignment":
		return l.assignment(n)
	case "named_expression":
		return ir.Make(ir.Assign, n, "", l.target(n.Get("name")), l.expression(n.Get("value")))
	case "augmented_assignment":
		target := l.target(n.Get("left"))
		return ir.Make(ir.Assign, n, "", target, ir.Make(ir.Binary, n, strings.TrimSuffix(operator, "="), target, l.expression(n.Get("right"))))
	case "boolean_operator":
		return script.Logical(n, map[string]string{"and": "&&", "or": "||"}[operator], l.expression(n.Get("left")), l.expression(n.Get("right")))
	case "not_operator":
		return ir.Make(ir.Not, n, "", script.Test(l.expression(n.Get("argument"))))
	case "binary_operator":
		return ir.Make(ir.Binary, n, operator, l.expression(n.Get("left")), l.expression(n.Get("right")))
	case "conditional_expression":
		return ir.Make(ir.Conditional, n, "", script.Test(l.expression(n.At(1))), l.expression(n.At(0)), l.expression(n.At(2)))
	case "comparison_operator":
		if len(n.Children) == 3 {
			return comparison(n, strings.Join(strings.Fields(n.At(1).Text), " "), l.expression(n.At(0)), l.expression(n.At(2)))
		}
	case "unary_operator":
		if operator == "-" && n.Get("argument").Is("integer") {
			return ir.Make(ir.Number, n, "-"+n.Get("argument").Text)
		}
	}
	opaque := ir.Make(ir.Opaque, n, "")
	for _, child := range n.Children {
		opaque.Kids = append(opaque.Kids, l.expression(child))
	}
	return opaque
}

func comparison(n *syntax.Node, operator string, left, right *ir.Node) *ir.Node {
	switch operator {
	case "in":
		return script.Builtin(n, script.In, left, right)
	case "not in":
		return ir.Make(ir.Not, n, "", script.Builtin(n, script.In, left, right))
	case "is":
		operator = "=="
	case "is not":
		operator = "!="
	}
	return ir.Make(ir.Binary, n, operator, left, right)
}
