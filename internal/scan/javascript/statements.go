package javascript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

func nothing(n *syntax.Node) *ir.Node { return ir.Make(ir.Block, n, "") }

func (l *lowerer) statement(n *syntax.Node) *ir.Node {
	switch {
	case n == nil:
		return nothing(n)
	case n.Is(syntax.Rejected):
		return ir.Make(ir.Block, n, "", ir.Make(ir.Rejected, n, ""), l.block(n, slices.DeleteFunc(slices.Clone(n.Children), isFragment), false))
	case ir.HasRejected(n) && !n.Is("statement_block"):
		return ir.Make(ir.Block, n, "", ir.Make(ir.Rejected, n, ""), l.declaration(n))
	}
	return l.declaration(n)
}

func isFragment(n *syntax.Node) bool {
	return !strings.HasSuffix(n.Kind, "_statement") && !strings.HasSuffix(n.Kind, "_declaration")
}

func (l *lowerer) declaration(n *syntax.Node) *ir.Node {
	name := n.Get("name").String()
	switch n.Kind {
	case "import_statement":
		return l.importStatement(n)
	case "export_statement":
		return l.exportStatement(n)
	case "lexical_declaration", "variable_declaration":
		block := nothing(n)
		for _, declarator := range n.Children {
			if declarator.Is("variable_declarator") {
				block.Kids = append(block.Kids, l.declarator(declarator, n)...)
			}
		}
		return block
	case "function_declaration", "generator_function_declaration":
		return script.Declare(n, l.variable(name), l.lambda(n, name), ir.Type{})
	case "class_declaration", "abstract_class_declaration":
		class, decorations := l.class(n, name)
		return ir.Make(ir.Block, n, "", append([]*ir.Node{script.Declare(n, l.variable(name), script.ClassValue(n, class), ir.Type{})}, decorations...)...)
	case "enum_declaration":
		return script.Declare(n, l.variable(name), script.ClassValue(n, l.enum(n)), ir.Type{})
	case "interface_declaration":
		l.record(name, n, n.Find("extends_type_clause").All(), n.Get("body"))
	case "type_alias_declaration":
		l.typeAlias(n)
	case "internal_module", "module":
		return l.namespace(n)
	case "empty_statement", "function_signature", "ambient_declaration", "hash_bang_line", "debugger_statement", "import_alias":
	default:
		return l.control(n)
	}
	return nothing(n)
}

func (l *lowerer) declarator(n, statement *syntax.Node) []*ir.Node {
	target, given := n.Get("name"), n.Get("value")
	n.Comment, n.Line = statement.Comment, min(n.Line, statement.Line)
	l.noteRequire(target, given)
	var v *ir.Node
	switch {
	case given == nil:
	case target.Is("identifier") && l.AtTopLevel() && statement.Get("kind").String() != "let":
		v = l.constant(l.File.Module, target.Text, n, given)
	default:
		v = l.named(given, target.String())
	}
	if statement.Is("variable_declaration") && target.Is("identifier") { // "var" belongs to the whole function
		if !slices.Contains(l.Function.Locals, target.Text) {
			l.Function.Locals = append(l.Function.Locals, target.Text)
		}
		if v == nil {
			return nil
		}
		return l.bind(target, v, false)
	} else if target.Is("identifier") {
		return []*ir.Node{script.Declare(n, l.variable(target.Text), v, l.typeOf(n.Get("type")))}
	}
	return l.bind(target, l.cast(v, n.Get("type")), true)
}

// bind takes a value apart as a pattern says. With declares it makes the variables, and else assigns to them.
func (l *lowerer) bind(pattern *syntax.Node, v *ir.Node, declares bool) []*ir.Node {
	if pattern == nil || v == nil {
		return nil
	}
	switch pattern.Kind {
	case "identifier", "shorthand_property_identifier_pattern":
		if declares {
			return []*ir.Node{script.Declare(pattern, l.variable(pattern.Text), v, ir.Type{})}
		}
	case "assignment_pattern", "object_assignment_pattern":
		return l.bind(pattern.Get("left"), ir.Make(ir.Binary, pattern, "??", v, l.expression(pattern.Get("right"))), declares)
	case "object_pattern", "array_pattern":
		keep, whole := l.Temporary(pattern, v)
		statements := []*ir.Node{keep}
		for i, part := range pattern.Children {
			statements = append(statements, l.bindPart(part, pattern, whole, i, declares)...)
		}
		return statements
	}
	return []*ir.Node{ir.Make(ir.Assign, pattern, "", l.expression(pattern), v)}
}

func (l *lowerer) bindPart(part, pattern *syntax.Node, whole *ir.Node, i int, declares bool) []*ir.Node {
	if pattern.Is("array_pattern") { // a hole leaves no node, only its comma
		before, _, _ := strings.Cut(pattern.Text, part.Text)
		if !strings.ContainsAny(before[1:], "[{(") {
			i = max(i, strings.Count(before, ","))
		}
	}
	place := ir.Make(ir.Number, part, strconv.Itoa(i))
	switch {
	case part.Is("rest_pattern") && pattern.Is("array_pattern"):
		return l.bind(part.At(0), ir.Make(ir.Call, part, "slice", whole, place), declares)
	case part.Is("rest_pattern"):
		return l.bind(part.At(0), ir.Make(ir.List, part, "", ir.Make(ir.Spread, part, "", whole)), declares)
	case pattern.Is("array_pattern"):
		return l.bind(part, ir.Make(ir.Index, part, "", whole, place), declares)
	case part.Is("pair_pattern") && part.Get("key").Is("property_identifier"):
		return l.bind(part.Get("value"), ir.Make(ir.Member, part, part.Get("key").Text, whole), declares)
	case part.Is("pair_pattern"):
		return l.bind(part.Get("value"), ir.Make(ir.Index, part, "", whole, l.key(part.Get("key"))), declares)
	case part.Is("object_assignment_pattern"):
		return l.bind(part, ir.Make(ir.Member, part, part.Get("left").String(), whole), declares)
	}
	return l.bind(part, ir.Make(ir.Member, part, part.Text, whole), declares)
}

func (l *lowerer) control(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case "statement_block":
		return l.block(n, n.Children, false)
	case "expression_statement":
		if n.At(0).Is("internal_module") {
			return l.namespace(n.At(0))
		} else if n.At(0).Is("assignment_expression") {
			n.At(0).Comment = n.Comment
		}
		return l.expression(n.At(0))
	case "return_statement":
		return ir.Make(ir.Return, n, "", l.optional(n.At(0)))
	case "throw_statement":
		return ir.Make(ir.Throw, n, "", l.expression(n.At(0)))
	case "break_statement":
		return ir.Make(ir.Break, n, n.Get("label").String())
	case "continue_statement":
		return ir.Make(ir.Continue, n, n.Get("label").String())
	case "labeled_statement":
		return ir.Make(ir.Labelled, n, n.Get("label").String(), l.statement(n.Get("body")))
	case "if_statement":
		var otherwise *ir.Node
		if clause := n.Get("alternative"); clause != nil {
			otherwise = l.statement(clause.At(0))
		}
		return ir.Make(ir.If, n, "", script.Test(l.expression(n.Get("condition"))), l.statement(n.Get("consequence")), otherwise)
	case "switch_statement":
		return l.switchStatement(n)
	case "while_statement", "do_statement":
		return ir.Make(ir.Loop, n, "", ir.Make(ir.Opaque, n, "", l.expression(n.Get("condition"))), l.statement(n.Get("body")), nil)
	case "for_statement":
		return l.forStatement(n)
	case "for_in_statement":
		return l.forEach(n)
	case "try_statement":
		return l.tryStatement(n)
	}
	return l.expression(n)
}

func (l *lowerer) switchStatement(n *syntax.Node) *ir.Node {
	s := ir.Make(ir.Switch, n, "", l.expression(n.Get("value")))
	var all []*syntax.Node
	for _, c := range n.Get("body").All() {
		all = append(all, c.Children...)
	}
	l.open(false, slices.DeleteFunc(all, isFragment)...)
	defer l.close()
	for _, c := range n.Get("body").All() {
		body := nothing(c)
		for _, statement := range c.Children {
			if statement.Field != "value" {
				body.Kids = append(body.Kids, l.statement(statement))
			}
		}
		switch c.Kind {
		case "switch_case":
			s.Kids = append(s.Kids, ir.Make(ir.Case, c, ir.FallsThrough, body, l.expression(c.Get("value"))))
		case "switch_default":
			s.Kids = append(s.Kids, ir.Make(ir.Case, c, ir.FallsThrough, body))
		default:
			s.Kids[0] = ir.Make(ir.Rejected, c, "")
		}
		if len(body.Kids) == 1 && body.Kids[0].Op == ir.Break { // all that it holds may be a remark
			body.Text = nothing(c).MarkStub(c.At(-1).Comment).Text
		}
	}
	return s
}

// forStatement unrolls only a loop over a list. One that counts attempts does the same in every round.
func (l *lowerer) forStatement(n *syntax.Node) *ir.Node {
	l.open(false, n.Get("initializer"))
	defer l.close()
	start, condition := l.statement(n.Get("initializer")), l.statement(n.Get("condition"))
	if !strings.Contains(n.Get("condition").String(), ".length") {
		condition = ir.Make(ir.Opaque, n, "", condition)
	}
	return ir.Make(ir.Block, n, "", start, ir.Make(ir.Loop, n, "", condition, l.statement(n.Get("body")), l.optional(n.Get("increment"))))
}

func (l *lowerer) forEach(n *syntax.Node) *ir.Node {
	over := script.Builtin(n, script.Iterate, l.expression(n.Get("right")))
	if n.Get("operator").String() == "in" {
		over.Text = keysCall
	}
	l.open(false, n.Get("left"))
	defer l.close()
	_, element := l.Temporary(n, nil)
	body := append(l.bind(n.Get("left"), element, true), l.statement(n.Get("body")))
	return ir.Make(ir.Each, n, "", over, nil, element, ir.Make(ir.Block, n, "", body...))
}

func (l *lowerer) tryStatement(n *syntax.Node) *ir.Node {
	try := ir.Make(ir.Try, n, "", l.statement(n.Get("body")), l.statement(n.Get("finalizer").Get("body")))
	if clause := n.Get("handler"); clause != nil {
		l.open(false, clause.Get("parameter"))
		defer l.close()
		body := append(l.bind(clause.Get("parameter"), ir.Make(ir.Opaque, clause, ""), true), l.statement(clause.Get("body")))
		try.Kids = append(try.Kids, ir.Make(ir.Block, clause, "", body...).Typed(script.AnyException))
	}
	return try
}
