package php

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

func (l *lowerer) optional(n *syntax.Node) *ir.Node {
	if n == nil {
		return nil
	}
	return l.expression(n)
}

func (l *lowerer) expressions(op ir.Op, n *syntax.Node) *ir.Node {
	made := ir.Make(op, n, "")
	for _, child := range n.Children {
		made.Kids = append(made.Kids, l.expression(child))
	}
	return made
}

var operators = map[string]string{"===": "==", "!==": "!=", "<>": "!=", "and": "&&", "or": "||"}

func (l *lowerer) expression(n *syntax.Node) *ir.Node {
	if n == nil {
		return ir.Make(ir.Opaque, nil, "")
	} else if ir.HasRejected(n) {
		return ir.Make(ir.Rejected, n, "")
	}
	get := func(field string) *ir.Node { return l.expression(n.Get(field)) }
	switch operator := strings.ToLower(n.Get("operator").String()); n.Kind {
	case "string", "encapsed_string":
		return l.text(n)
	case "integer", "float":
		return ir.Make(ir.Number, n, n.Text)
	case "boolean":
		return ir.Make(ir.Boolean, n, strings.ToLower(n.Text))
	case "null":
		return ir.Make(ir.Null, n, "")
	case "variable_name":
		if n.Text == "$this" {
			return ir.Make(ir.This, n, "")
		}
		return ir.Make(ir.Name, n, strings.TrimPrefix(n.Text, "$"))
	case "name", "qualified_name": // a constant outside any class, such as AMQP_DURABLE
		return ir.Make(ir.Member, n, ir.ShortName(n.Text), ir.Make(ir.TypeName, n, "").Typed(ir.Type{}))
	case "parenthesized_expression", "by_ref", "error_suppression_expression", "clone_expression":
		return l.expression(n.At(0))
	case "array_creation_expression":
		return l.expressions(ir.List, n)
	case "list_literal":
		return l.destructuring(n)
	case "array_element_initializer":
		if len(n.Children) == 2 {
			return l.expressions(ir.Pair, n)
		}
		return l.expression(n.At(0))
	case "variadic_unpacking":
		return ir.Make(ir.Spread, n, "", l.expression(n.At(0)))
	case "subscript_expression":
		return ir.Make(ir.Index, n, "", l.expression(n.At(0)), l.optional(n.At(1)))
	case "binary_expression":
		if operator == "instanceof" {
			return ir.Make(ir.InstanceOf, n, "", get("left"), l.scope(n.Get("right")))
		}
		left, right := get("left"), get("right")
		if operator == "<<" && right != nil && (right.Op == ir.Lambda || right.Op == ir.Reference) { // $name |> trim(...)
			return ir.Make(ir.Invoke, n, "", right, left)
		}
		return ir.Make(ir.Binary, n, cmp.Or(operators[operator], operator), left, right)
	case "unary_op_expression":
		if operator == "!" {
			return ir.Make(ir.Not, n, "", get("argument"))
		}
		return ir.Make(ir.Binary, n, operator, ir.Make(ir.Number, n, "0"), get("argument"))
	case "assignment_expression", "reference_assignment_expression":
		return ir.Make(ir.Assign, n, "", get("left"), get("right"))
	case "augmented_assignment_expression":
		target := get("left")
		return ir.Make(ir.Assign, n, "", target, ir.Make(ir.Binary, n, strings.TrimSuffix(operator, "="), target, get("right")))
	case "update_expression":
		target := get("argument")
		return ir.Make(ir.Assign, n, "", target, ir.Make(ir.Binary, n, operator[:min(1, len(operator))], target, ir.Make(ir.Number, n, "1")))
	case "conditional_expression":
		return ir.Make(ir.Conditional, n, "", get("condition"), l.optional(n.Get("body")), get("alternative"))
	case "cast_expression":
		return ir.Make(ir.Cast, n, "", get("value")).Typed(ir.Type{Name: n.Get("type").String()})
	case "match_expression":
		return l.match(n)
	case "throw_expression":
		return ir.Make(ir.Throw, n, "", l.expression(n.At(0)))
	case "yield_expression":
		if n.At(0).Is("array_element_initializer") {
			return ir.Make(ir.Yield, n, "", l.expression(n.At(0)))
		}
		return ir.Make(ir.Yield, n, "", ir.Make(ir.Spread, n, "", l.expression(n.At(0))))
	case "anonymous_function", "arrow_function":
		lambda := ir.Make(ir.Lambda, n, "")
		lambda.Method = l.function(n)
		return lambda
	}
	return l.access(n)
}

// destructuring lowers ['type' => $type] and [, $action], whose arrows and gaps show only in the text.
func (l *lowerer) destructuring(n *syntax.Node) *ir.Node {
	list, rest, place := ir.Make(ir.List, n, ""), n.Text[min(1, len(n.Text)):], 0
	for _, child := range n.Children {
		var before string
		before, rest, _ = strings.Cut(rest, child.Text)
		place += strings.Count(before, ",")
		if last := len(list.Kids) - 1; last >= 0 && strings.Contains(before, "=>") {
			list.Kids[last].Kids = []*ir.Node{list.Kids[last].Kids[1], l.expression(child)}
		} else {
			list.Kids = append(list.Kids, ir.Make(ir.Pair, child, "", ir.Make(ir.Number, child, strconv.Itoa(place)), l.expression(child)))
		}
	}
	return list
}

// access lowers what reaches into an object or a class.
func (l *lowerer) access(n *syntax.Node) *ir.Node {
	name := n.Get("name")
	switch n.Kind {
	case "member_access_expression", "nullsafe_member_access_expression":
		if name.Is("name") {
			return ir.Make(ir.Member, n, name.Text, l.expression(n.Get("object")))
		}
	case "scoped_property_access_expression":
		return ir.Make(ir.Member, n, strings.TrimPrefix(name.String(), "$"), l.scope(n.Get("scope")))
	case "class_constant_access_expression":
		if strings.EqualFold(n.At(1).String(), "class") {
			return ir.Make(ir.ClassLiteral, n, "", l.scope(n.At(0)))
		}
		return ir.Make(ir.Member, n, n.At(1).String(), l.scope(n.At(0)))
	case "member_call_expression", "nullsafe_member_call_expression":
		return l.call(n, l.expression(n.Get("object")), name)
	case "scoped_call_expression":
		return l.call(n, l.scope(n.Get("scope")), name)
	case "function_call_expression":
		if callee := n.Get("function"); callee.Is("name") || callee.Is("qualified_name") || callee.Is("relative_name") {
			return l.functionCall(n, l.functionNames(callee.Text))
		}
		return ir.Make(ir.Invoke, n, "", append([]*ir.Node{l.expression(n.Get("function"))}, l.arguments(n.Get("arguments"))...)...)
	case "object_creation_expression":
		if class := n.Find("anonymous_class"); class != nil {
			return ir.Make(ir.New, n, "", append([]*ir.Node{nil},
				l.arguments(class.Find("arguments"))...)...).Typed(ir.Type{Name: l.classDeclaration(class).Name})
		}
		made := ir.Make(ir.New, n, "", append([]*ir.Node{l.scope(n.At(0))}, l.arguments(n.Find("arguments"))...)...)
		if made.Kids[0].Op == ir.TypeName {
			made.Type, made.Kids[0] = made.Kids[0].Type, nil
		}
		return made
	}
	return l.expressions(ir.Opaque, n)
}

// emit($bus, $event), or emit(...), which is fn (...$all) => emit(...$all)
func (l *lowerer) functionCall(n *syntax.Node, names ir.Type) *ir.Node {
	call := ir.Make(ir.Call, n, strings.ToLower(names.Members()[0].Short()), nil).Typed(names)
	if arguments := n.Get("arguments"); arguments.Find("variadic_placeholder") == nil {
		call.Kids = append(call.Kids, l.arguments(arguments)...)
		return call
	}
	all := &ir.Field{Declaration: ir.Declaration{Name: "all"}, Variadic: true, Class: l.class}
	call.Kids = append(call.Kids, ir.Make(ir.Spread, n, "", ir.Make(ir.Name, n, all.Name)))
	lambda := ir.Make(ir.Lambda, n, "")
	lambda.Method = &ir.Method{Params: []*ir.Field{all}, Body: ir.Make(ir.Return, n, "", call), Class: l.class}
	lambda.Method.At = l.file.PlaceOf(n)
	return lambda
}

func (l *lowerer) call(n *syntax.Node, receiver *ir.Node, name *syntax.Node) *ir.Node {
	arguments := n.Get("arguments")
	switch {
	case !name.Is("name"):
		return ir.Make(ir.Dynamic, n, "", append([]*ir.Node{receiver, l.expression(name)}, l.arguments(arguments)...)...)
	case arguments.Find("variadic_placeholder") != nil:
		return ir.Make(ir.Reference, n, name.Text, receiver)
	}
	return ir.Make(ir.Call, n, name.Text, append([]*ir.Node{receiver}, l.arguments(arguments)...)...)
}

// scope lowers what stands before "::" or after "new".
func (l *lowerer) scope(n *syntax.Node) *ir.Node {
	switch {
	case strings.EqualFold(n.String(), "parent"):
		return ir.Make(ir.Super, n, "")
	case n.Is("name"), n.Is("qualified_name"), n.Is("relative_name"), n.Is("relative_scope"):
		return ir.Make(ir.TypeName, n, "").Typed(l.named(n.Text))
	}
	return l.expression(n)
}

func (l *lowerer) arguments(n *syntax.Node) (arguments []*ir.Node) {
	for _, argument := range n.All() {
		value := l.expression(argument.At(-1))
		if name := argument.Get("name"); ir.HasRejected(argument) {
			value = ir.Make(ir.Rejected, argument, "")
		} else if name != nil {
			value = ir.Make(ir.Named, argument, name.Text, value)
		}
		arguments = append(arguments, value)
	}
	return arguments
}

var (
	singleQuoted = strings.NewReplacer(`\\`, `\`, `\'`, `'`)
	doubleQuoted = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, `\n`, "\n", `\t`, "\t")
)

// "order.{$status}.v1" becomes a join.
func (l *lowerer) text(n *syntax.Node) *ir.Node {
	escapes, joined := doubleQuoted, ir.Make(ir.String, n, "")
	if n.Is("string") {
		escapes = singleQuoted
	}
	for _, part := range n.Children {
		switch fixed := part.Is("string_content") || part.Is("escape_sequence"); {
		case fixed && joined.Op == ir.String:
			joined.Text += escapes.Replace(part.Text)
		case fixed:
			joined = ir.Make(ir.Binary, n, ".", joined, ir.Make(ir.String, n, escapes.Replace(part.Text)))
		default:
			joined = ir.Make(ir.Binary, n, ".", joined, l.expression(part))
		}
	}
	return joined
}
