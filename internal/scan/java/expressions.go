package java

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// oneLineBlock matches the only text block that can be a name.
var oneLineBlock = regexp.MustCompile(`^"""\s*\n[ \t]*([^\n\\"]*)"""$`)

func (l *lowerer) optional(n *syntax.Node) *ir.Node {
	if n == nil {
		return nil
	}
	return l.expression(n)
}

func (l *lowerer) arguments(n *syntax.Node) (arguments []*ir.Node) {
	for _, child := range n.All() {
		arguments = append(arguments, l.expression(child))
	}
	return arguments
}

func (l *lowerer) expression(n *syntax.Node) *ir.Node {
	if n == nil {
		return ir.Make(ir.Opaque, nil, "")
	} else if ir.HasRejected(n) {
		return ir.Make(ir.Rejected, n, "")
	}
	get := func(field string) *ir.Node { return l.expression(n.Get(field)) }
	switch operator := n.Get("operator").String(); n.Kind {
	case "string_literal", "character_literal":
		if text, err := strconv.Unquote(strings.ReplaceAll(n.Text, `\'`, `'`)); err == nil {
			return ir.Make(ir.String, n, text)
		} else if block := oneLineBlock.FindStringSubmatch(n.Text); block != nil {
			return ir.Make(ir.String, n, block[1])
		}
		return ir.Make(ir.Opaque, n, "")
	case "decimal_integer_literal", "decimal_floating_point_literal":
		return ir.Make(ir.Number, n, strings.TrimRight(n.Text, "lLfFdD"))
	case "true", "false":
		return ir.Make(ir.Boolean, n, n.Kind)
	case "null_literal":
		return ir.Make(ir.Null, n, "")
	case "identifier":
		return ir.Make(ir.Name, n, n.Text)
	case "this":
		return ir.Make(ir.This, n, "")
	case "super":
		return ir.Make(ir.Super, n, "")
	case "type_identifier", "scoped_type_identifier", "generic_type", "array_type":
		return ir.Make(ir.TypeName, n, "").Typed(l.typeOf(n))
	case "class_literal":
		return ir.Make(ir.ClassLiteral, n, "", l.expression(n.At(0)))
	case "parenthesized_expression":
		return l.expression(n.At(0))
	case "annotation", "marker_annotation":
		return l.annotation(n)
	case "element_value_pair":
		return ir.Make(ir.Named, n, n.Get("key").String(), get("value"))
	case "array_initializer", "element_value_array_initializer":
		return ir.Make(ir.List, n, "", l.arguments(n)...)
	case "array_creation_expression":
		return get("value")
	case "array_access":
		return ir.Make(ir.Index, n, "", get("array"), get("index"))
	case "field_access":
		return ir.Make(ir.Member, n, n.Get("field").String(), get("object"))
	case "method_invocation":
		return ir.Make(ir.Call, n, n.Get("name").String(), append([]*ir.Node{l.optional(n.Get("object"))}, l.arguments(n.Get("arguments"))...)...)
	case "method_reference":
		if len(n.Children) == 1 {
			return ir.Make(ir.Reference, n, ir.Constructor, l.expression(n.At(0)))
		}
		return ir.Make(ir.Reference, n, n.At(-1).String(), l.expression(n.At(0)))
	case "object_creation_expression":
		return ir.Make(ir.New, n, "", append([]*ir.Node{nil},
			l.arguments(n.Get("arguments"))...)...).Typed(l.anonymous(l.typeOf(n.Get("type")), n.Find("class_body")))
	case "binary_expression":
		return ir.Make(ir.Binary, n, operator, get("left"), get("right"))
	case "unary_expression":
		if operator == "!" {
			return ir.Make(ir.Not, n, "", get("operand"))
		}
		return ir.Make(ir.Binary, n, operator, ir.Make(ir.Number, n, "0"), get("operand"))
	case "assignment_expression":
		target, value := get("left"), get("right")
		if operator != "=" {
			value = ir.Make(ir.Binary, n, strings.TrimSuffix(operator, "="), target, value)
		}
		return ir.Make(ir.Assign, n, "", target, value)
	case "update_expression":
		target := l.expression(n.At(0))
		if operator = "-"; strings.Contains(n.Text, "++") {
			operator = "+"
		}
		return ir.Make(ir.Assign, n, "", target, ir.Make(ir.Binary, n, operator, target, ir.Make(ir.Number, n, "1")))
	case "ternary_expression":
		return ir.Make(ir.Conditional, n, "", get("condition"), get("consequence"), get("alternative"))
	case "instanceof_expression":
		test := ir.Make(ir.InstanceOf, n, n.Get("name").String(), nil, nil).Typed(l.typeOf(n.Get("right")))
		if pattern := n.Get("pattern"); pattern != nil {
			test = l.pattern(pattern)
		}
		test.Kids[0] = get("left")
		return test
	case "cast_expression":
		return ir.Make(ir.Cast, n, "", get("value")).Typed(l.typeOf(n.Get("type")))
	case "switch_expression":
		return l.switchOf(n)
	case "lambda_expression":
		return l.lambda(n)
	}
	return ir.Make(ir.Opaque, n, "", l.arguments(n)...)
}

func (l *lowerer) lambda(n *syntax.Node) *ir.Node {
	params, body := n.Get("parameters"), n.Get("body")
	if params.Is("identifier") {
		params = &syntax.Node{Children: []*syntax.Node{params}}
	}
	lambda := ir.Make(ir.Lambda, n, "")
	lambda.Method = &ir.Method{Declaration: ir.Declaration{At: l.file.PlaceOf(n)}, Params: l.parameters(params), Class: l.class, Body: l.statement(body)}
	if !body.Is("block") {
		lambda.Method.Body = ir.Make(ir.Return, body, "", lambda.Method.Body)
	}
	return lambda
}
