package php

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

func (l *lowerer) block(n *syntax.Node) *ir.Node { return l.statements(n, n.All()).MarkStub(n) }

func (l *lowerer) statements(at *syntax.Node, all []*syntax.Node) *ir.Node {
	block := ir.Make(ir.Block, at, "")
	for _, child := range all {
		block.Kids = append(block.Kids, l.statement(child))
	}
	return block
}

func (l *lowerer) statement(n *syntax.Node) *ir.Node {
	if n == nil {
		return ir.Make(ir.Block, nil, "")
	}
	switch n.Kind {
	case "compound_statement", "colon_block":
		return l.block(n)
	case "namespace_definition":
		l.file.Package, l.file.Imports = n.Get("name").String(), map[string]string{}
		clear(l.functions)
		return l.block(n.Get("body"))
	case "function_definition":
		l.functionDefinition(n)
	case "namespace_use_declaration":
		l.imports(n)
	case "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration":
		l.classDeclaration(n)
	case "php_tag", "text", "declare_statement", "empty_statement":
	case syntax.Rejected:
		l.block(n) // for the declarations in it
		return ir.Make(ir.Rejected, n, "")
	default:
		if ir.HasRejected(n) {
			return ir.Make(ir.Block, n, "", ir.Make(ir.Rejected, n, ""), l.control(n))
		}
		return l.control(n)
	}
	return ir.Make(ir.Block, n, "")
}

func (l *lowerer) control(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case "expression_statement":
		return l.expression(n.At(0))
	case "return_statement":
		return ir.Make(ir.Return, n, "", l.optional(n.At(0)))
	case "break_statement":
		return ir.Make(ir.Break, n, "")
	case "continue_statement":
		return ir.Make(ir.Continue, n, "")
	case "unset_statement": // a field's element that is gone reads as null
		block := ir.Make(ir.Block, n, "")
		for _, target := range n.All() {
			if element := l.expression(target); element.Op == ir.Index && element.Kids[0].Op == ir.Member {
				block.Kids = append(block.Kids, ir.Make(ir.Assign, target, "", element, ir.Make(ir.Null, target, "")))
			}
		}
		return block
	case "exit_statement":
		return ir.Make(ir.Throw, n, "", ir.Make(ir.Null, n, ""))
	case "if_statement":
		return l.ifStatement(n)
	case "switch_statement":
		return l.switchStatement(n)
	case "while_statement", "do_statement":
		return ir.Make(ir.Loop, n, "", ir.Make(ir.Opaque, n, "", l.expression(n.Get("condition"))), l.statement(n.Get("body")), nil)
	case "for_statement":
		loop := ir.Make(ir.Loop, n, "", l.optional(n.Get("condition")), l.statement(n.Get("body")), l.optional(n.Get("update")))
		return ir.Make(ir.Block, n, "", l.expression(n.Get("initialize")), loop)
	case "foreach_statement":
		var key *ir.Node
		value := n.At(1)
		if value.Is("pair") {
			key, value = l.expression(value.At(0)), value.At(1)
		}
		return ir.Make(ir.Each, n, "", l.expression(n.At(0)), key, l.expression(value), l.statement(n.Get("body")))
	case "try_statement":
		try := ir.Make(ir.Try, n, "", l.block(n.Get("body")), l.block(n.Find("finally_clause").Get("body")))
		for _, clause := range n.Children {
			if clause.Is("catch_clause") {
				var taken ir.Type
				for _, t := range clause.Get("type").All() {
					taken.Union = append(taken.Union, l.typeOf(t))
				}
				try.Kids = append(try.Kids, ir.Make(ir.Block, clause, "", l.block(clause.Get("body"))).Typed(taken))
			}
		}
		return try
	}
	return l.expression(n)
}

func (l *lowerer) ifStatement(n *syntax.Node) *ir.Node {
	var otherwise *ir.Node
	for _, clause := range slices.Backward(n.Children) {
		if clause.Is("else_clause") {
			otherwise = l.statement(clause.Get("body"))
		} else if clause.Is("else_if_clause") {
			otherwise = ir.Make(ir.If, clause, "", l.expression(clause.Get("condition")), l.statement(clause.Get("body")), otherwise)
		}
	}
	return ir.Make(ir.If, n, "", l.expression(n.Get("condition")), l.statement(n.Get("body")), otherwise)
}

func (l *lowerer) switchStatement(n *syntax.Node) *ir.Node {
	s := ir.Make(ir.Switch, n, "", l.expression(n.Get("condition")))
	for _, c := range n.Get("body").All() {
		switch c.Kind {
		case "case_statement":
			s.Kids = append(s.Kids, ir.Make(ir.Case, c, ir.FallsThrough, l.statements(c, c.Children[min(1, len(c.Children)):]), l.expression(c.Get("value"))))
		case "default_statement":
			s.Kids = append(s.Kids, ir.Make(ir.Case, c, ir.FallsThrough, l.block(c)))
		default:
			s.Kids[0] = ir.Make(ir.Rejected, c, "")
		}
	}
	return s
}

// match ($key) { 'a', 'b' => x(), default => y() }
func (l *lowerer) match(n *syntax.Node) *ir.Node {
	s := ir.Make(ir.Switch, n, "", l.expression(n.Get("condition")))
	// Without a default, a value that no arm names is an error.
	otherwise := ir.Make(ir.Case, n, "", ir.Make(ir.Throw, n, "", ir.Make(ir.New, n, "", nil).Typed(ir.Type{Name: "UnhandledMatchError"})))
	for _, arm := range n.Get("body").All() {
		c := ir.Make(ir.Case, arm, "", ir.Make(ir.Result, arm, "", l.expression(arm.Get("return_expression"))))
		for _, label := range arm.Get("conditional_expressions").All() {
			c.Kids = append(c.Kids, l.expression(label))
		}
		switch {
		case ir.HasRejected(arm):
			s.Kids[0] = ir.Make(ir.Rejected, arm, "")
		case arm.Is("match_default_expression"):
			otherwise = c
		default:
			s.Kids = append(s.Kids, c)
		}
	}
	s.Kids = append(s.Kids, otherwise)
	return s
}
