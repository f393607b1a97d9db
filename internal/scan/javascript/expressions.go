package javascript

import (
	"cmp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// The functions that lowering makes of operators.
const (
	typeOfCall     = "\x00typeof"
	instanceOfCall = "\x00instanceof"
	keysCall       = "\x00keys"
	patternCall    = "\x00pattern"
)

func (l *lowerer) optional(n *syntax.Node) *ir.Node {
	if n == nil {
		return nil
	}
	return l.expression(n)
}

// unwrapped gives an expression without what leaves its value as it is.
func unwrapped(n *syntax.Node) *syntax.Node {
	for {
		switch {
		case n.Is("parenthesized_expression"), n.Is("non_null_expression"), n.Is("await_expression"), n.Is("satisfies_expression"), n.Is("as_expression"):
			n = n.At(0)
		case n.Is("call_expression") && n.Get("function").String() == "Object.freeze":
			n = n.Get("arguments").At(0)
		default:
			return n
		}
	}
}

func (l *lowerer) expression(n *syntax.Node) *ir.Node {
	if n == nil {
		return ir.Make(ir.Null, nil, "")
	} else if literal := l.literal(n); literal != nil {
		return literal
	}
	switch n.Kind {
	case "identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		if n.Text == ir.ExportsVariable && !l.isDeclared(n.Text) {
			return l.exports(n)
		}
		return ir.Make(ir.Name, n, l.variable(n.Text))
	case "this":
		return ir.Make(ir.This, n, "")
	case "super":
		return ir.Make(ir.Super, n, "")
	case "parenthesized_expression", "non_null_expression", "await_expression", "instantiation_expression":
		return l.expression(n.At(0))
	case "as_expression", "satisfies_expression":
		return l.cast(l.expression(n.At(0)), n.At(1))
	case "type_assertion":
		return l.cast(l.expression(n.At(1)), n.At(0).At(0))
	case "member_expression":
		if isExports(n) {
			return l.exports(n)
		}
		return ir.Make(ir.Member, n, n.Get("property").String(), l.expression(n.Get("object")))
	case "subscript_expression":
		return ir.Make(ir.Index, n, "", l.expression(n.Get("object")), l.expression(n.Get("index")))
	case "call_expression":
		return l.call(n)
	case "new_expression":
		return ir.Make(ir.New, n, "", l.withArguments(l.expression(n.Get("constructor")), n)...)
	case "arrow_function", "function_expression", "generator_function", "class":
		return l.named(n, "")
	case "spread_element":
		return ir.Make(ir.Spread, n, "", script.Builtin(n, script.Iterate, l.expression(n.At(0))))
	case "yield_expression":
		if strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(n.Text, "yield")), "*") {
			return ir.Make(ir.Yield, n, "", ir.Make(ir.Spread, n, "", l.expression(n.At(0))))
		}
		return ir.Make(ir.Yield, n, "", l.expression(n.At(0)))
	case syntax.Rejected:
		return ir.Make(ir.Rejected, n, "")
	}
	return l.operation(n)
}

func (l *lowerer) literal(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case "string":
		return ir.Make(ir.String, n, stringOf(n))
	case "template_string":
		var parts []*ir.Node
		for _, part := range n.Children {
			if part.Is("template_substitution") {
				parts = append(parts, l.expression(part.At(0)))
			} else {
				parts = append(parts, ir.Make(ir.String, n, fragment(part)))
			}
		}
		return script.Joined(n, parts)
	case "number":
		return ir.Make(ir.Number, n, n.Text)
	case "true", "false":
		return ir.Make(ir.Boolean, n, n.Kind)
	case "null", "undefined":
		return ir.Make(ir.Null, n, "")
	case "regex":
		return script.Builtin(n, patternCall, ir.Make(ir.String, n, n.Get("pattern").String()), ir.Make(ir.String, n, n.Get("flags").String()))
	case "object":
		return l.object(n, nil)
	case "array":
		list := ir.Make(ir.List, n, "")
		for _, element := range n.Children {
			list.Kids = append(list.Kids, l.expression(element))
		}
		return list
	}
	return nil
}

// stringOf gives the text of a string without substitutions, or "".
func stringOf(n *syntax.Node) string {
	var text strings.Builder
	if !n.Is("string") && (!n.Is("template_string") || n.Find("template_substitution") != nil) {
		return ""
	}
	for _, part := range n.Children {
		text.WriteString(fragment(part))
	}
	return text.String()
}

func fragment(n *syntax.Node) string {
	if n.Is("escape_sequence") {
		return script.Unescaped(n.Text)
	}
	return n.Text
}

func (l *lowerer) key(n *syntax.Node) *ir.Node {
	switch {
	case n.Is("computed_property_name"):
		return l.expression(n.At(0))
	case n.Is("string"), n.Is("number"):
		return l.expression(n)
	}
	return ir.Make(ir.String, n, n.String())
}

// object lowers an object's literal. With a table, its texts are that table's constants.
func (l *lowerer) object(n *syntax.Node, table *ir.Class) *ir.Node {
	object := ir.Make(ir.List, n, "")
	for _, member := range n.Children {
		key, v := l.key(cmp.Or(member.Get("key"), member.Get("name"), member)), member.Get("value")
		name := map[bool]string{true: key.Text}[key.Op == ir.String]
		switch {
		case member.Is("spread_element"):
			object.Kids = append(object.Kids, ir.Make(ir.Spread, member, "", l.expression(member.At(0))))
		case member.Is("method_definition"):
			object.Kids = append(object.Kids, ir.Make(ir.Pair, member, "", key, l.lambda(member, name)))
		case v == nil:
			object.Kids = append(object.Kids, ir.Make(ir.Pair, member, "", key, l.expression(member)))
		case table != nil && name != "":
			object.Kids = append(object.Kids, ir.Make(ir.Pair, member, "", key, l.constant(table, name, member, v)))
		default:
			object.Kids = append(object.Kids, ir.Make(ir.Pair, member, "", key, l.named(v, name)))
		}
	}
	return object
}

// constant lowers what a module or a table has under a name. Declaration is where that is written.
func (l *lowerer) constant(in *ir.Class, name string, declaration, given *syntax.Node) *ir.Node {
	plain := unwrapped(given)
	if plain.Is("object") {
		return l.object(plain, l.NewTable(in, name, declaration))
	} else if schema := l.schema(plain, name, declaration); schema != nil && in.Kind == ir.Module {
		return script.ClassValue(given, schema)
	}
	v := l.named(given, name)
	if script.MayBeText(v) {
		return l.Constant(in, name, declaration, v)
	}
	return v
}

// named lowers a value that is given a name, which a function or a class then goes by. So does a function that a call wraps.
func (l *lowerer) named(n *syntax.Node, name string) *ir.Node {
	switch plain := unwrapped(n); {
	case plain.Is("arrow_function"), plain.Is("function_expression"), plain.Is("generator_function"):
		return l.lambda(plain, cmp.Or(name, plain.Get("name").String()))
	case plain.Is("class"):
		class, _ := l.class(plain, cmp.Or(plain.Get("name").String(), name))
		return script.ClassValue(n, class)
	}
	v := l.expression(n)
	if last := len(v.Kids) - 1; (v.Op == ir.Invoke || v.Op == ir.Call) && last > 0 && v.Kids[last].Op == ir.Lambda && l.Function == l.File.Script {
		v.Kids[last].Method.Name = cmp.Or(v.Kids[last].Method.Name, name)
	}
	return v
}

func (l *lowerer) cast(v *ir.Node, to *syntax.Node) *ir.Node {
	if t := l.typeOf(to); t.Scope != nil && v != nil {
		return ir.Make(ir.Cast, to, "", v).Typed(t)
	}
	return v
}

func (l *lowerer) withArguments(first *ir.Node, call *syntax.Node) []*ir.Node {
	kids, arguments := []*ir.Node{first}, call.Get("arguments")
	if arguments.Is("template_string") {
		return append(kids, l.expression(arguments))
	}
	for _, argument := range arguments.All() {
		kids = append(kids, l.expression(argument))
	}
	return kids
}

func (l *lowerer) call(n *syntax.Node) *ir.Node {
	callee := n.Get("function")
	for callee.Is("await_expression") || callee.Is("non_null_expression") { // the grammar binds "await f<T>()" to f
		callee = callee.At(0)
	}
	switch module := requiredModule(n); {
	case module != "":
		return l.require(n, module)
	case callee.Is("super"):
		return ir.Make(ir.Call, n, ir.Constructor, l.withArguments(ir.Make(ir.Super, n, ""), n)...)
	case callee.Is("member_expression"):
		return l.methodCall(ir.Make(ir.Call, n, callee.Get("property").String(), l.withArguments(l.expression(callee.Get("object")), n)...), n)
	case callee.Is("identifier"):
		return ir.Make(ir.Invoke, n, callee.Text, l.withArguments(l.expression(callee), n)...)
	}
	return ir.Make(ir.Invoke, n, "", l.withArguments(l.expression(callee), n)...)
}

// methodCall takes a promise for its value, so that its methods become calls and try statements.
func (l *lowerer) methodCall(call *ir.Node, n *syntax.Node) *ir.Node {
	if len(call.Kids) < 2 {
		return call
	}
	promise, f := call.Kids[0], call.Kids[1]
	recovered := func(body, recover *ir.Node) *ir.Node {
		catch := ir.Make(ir.Block, n.Get("arguments"), "", ir.Make(ir.Invoke, n, "", recover, ir.Make(ir.Opaque, n, ""))).Typed(script.AnyException)
		return ir.Make(ir.Try, n, "", body, nil, catch)
	}
	switch call.Text {
	case "then":
		if then := ir.Make(ir.Invoke, n, f.Text, f, promise); len(call.Kids) == 2 {
			return then
		}
		return recovered(ir.Make(ir.Invoke, n, f.Text, f, promise), call.Kids[2])
	case "catch":
		return recovered(promise, f)
	case "finally":
		return ir.Make(ir.Try, n, "", promise, ir.Make(ir.Block, n, "", ir.Make(ir.Invoke, n, "", f)))
	}
	return call
}

func (l *lowerer) operation(n *syntax.Node) *ir.Node {
	operator := n.Get("operator").String()
	switch n.Kind {
	case "binary_expression":
		return binary(n, operator, l.expression(n.Get("left")), l.expression(n.Get("right")))
	case "unary_expression":
		return l.unary(n, operator)
	case "ternary_expression":
		return ir.Make(ir.Conditional, n, "", script.Test(l.expression(n.Get("condition"))), l.expression(n.Get("consequence")),
			l.expression(n.Get("alternative")))
	case "assignment_expression":
		return l.assignment(n, n.Get("left"), n.Get("right"))
	case "augmented_assignment_expression":
		target := l.expression(n.Get("left"))
		return ir.Make(ir.Assign, n, "", target, binary(n, strings.TrimSuffix(operator, "="), target, l.expression(n.Get("right"))))
	case "update_expression":
		target := l.expression(n.Get("argument"))
		return ir.Make(ir.Assign, n, "", target, ir.Make(ir.Binary, n, operator[:min(1, len(operator))], target, ir.Make(ir.Number, n, "1")))
	case "sequence_expression": // (0, module.f)(x), as compilers write it
		if len(n.Children) == 2 && n.At(0).Is("number") {
			return l.expression(n.At(1))
		}
	}
	opaque := ir.Make(ir.Opaque, n, "")
	for i := 0; i < len(n.Children) && !strings.HasPrefix(n.Kind, "jsx_"); i++ {
		opaque.Kids = append(opaque.Kids, l.expression(n.Children[i]))
	}
	return opaque
}

func binary(n *syntax.Node, operator string, left, right *ir.Node) *ir.Node {
	switch operator {
	case "&&", "||":
		return script.Logical(n, operator, left, right)
	case "===", "!==":
		operator = operator[:2]
	case "in":
		return script.Builtin(n, script.In, left, right)
	case "instanceof":
		return script.Builtin(n, instanceOfCall, left, right)
	}
	return ir.Make(ir.Binary, n, operator, left, right)
}

func (l *lowerer) unary(n *syntax.Node, operator string) *ir.Node {
	operand := l.expression(n.Get("argument"))
	switch {
	case operator == "!":
		return ir.Make(ir.Not, n, "", script.Test(operand))
	case operator == "typeof":
		return script.Builtin(n, typeOfCall, operand)
	case operator == "void":
		return ir.Make(ir.Block, n, "", operand)
	case operator == "delete" && len(operand.Kids) > 0:
		return script.Builtin(n, script.Remove, operand.Kids...)
	case operator == "-" && operand.Op == ir.Number:
		return ir.Make(ir.Number, n, "-"+operand.Text)
	case operator == "+":
		return operand
	}
	return ir.Make(ir.Opaque, n, "", operand)
}

func (l *lowerer) assignment(n, target, given *syntax.Node) *ir.Node {
	name := cmp.Or(target.Get("property"), target).String()
	switch {
	case target.String() == "module.exports":
		return l.setExports(n, []*syntax.Node{given})
	case target.Is("object_pattern"), target.Is("array_pattern"):
		return ir.Make(ir.Block, n, "", l.bind(target, l.expression(given), false)...)
	case target.Is("member_expression") && isExports(target.Get("object")) && l.AtTopLevel():
		return ir.Make(ir.Assign, n, "", l.expression(target), l.constant(l.File.Module, name, n, given))
	}
	return ir.Make(ir.Assign, n, "", l.expression(target), l.named(given, name))
}
