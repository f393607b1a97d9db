package java

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

func (l *lowerer) statement(n *syntax.Node) *ir.Node {
	switch {
	case n == nil:
		return ir.Make(ir.Block, nil, "")
	case n.Is("block"), n.Is("constructor_body"):
		block := ir.Make(ir.Block, n, "")
		for _, child := range n.Children {
			block.Kids = append(block.Kids, l.statement(child))
		}
		return block.MarkStub(n)
	case ir.HasRejected(n):
		return ir.Make(ir.Block, n, "", ir.Make(ir.Rejected, n, ""), l.control(n))
	}
	return l.control(n)
}

func (l *lowerer) control(n *syntax.Node) *ir.Node {
	body := func() *ir.Node { return l.statement(n.Get("body")) }
	switch n.Kind {
	case "expression_statement":
		return l.expression(n.At(0))
	case "labeled_statement":
		if inner := n.At(-1); !inner.Is("block") && !inner.Is("if_statement") && !inner.Is("try_statement") {
			return ir.Make(ir.Labelled, n, n.At(0).String(), l.statement(inner))
		}
		return l.statement(n.At(-1))
	case "synchronized_statement":
		return l.statement(n.At(-1))
	case "class_declaration", "record_declaration", "enum_declaration", "interface_declaration":
		l.classDeclaration(n)
		return ir.Make(ir.Block, n, "")
	case "resource":
		return ir.Make(ir.Declare, n, n.Get("name").String(), l.optional(n.Get("value"))).Typed(l.typeOf(n.Get("type")))
	case "local_variable_declaration":
		block := ir.Make(ir.Block, n, "")
		for _, d := range n.Children {
			if d.Is("variable_declarator") {
				block.Kids = append(block.Kids, ir.Make(ir.Declare, d, d.Get("name").String(), l.optional(d.Get("value"))).Typed(l.typeOf(n.Get("type"))))
			}
		}
		return block
	case "explicit_constructor_invocation":
		return ir.Make(ir.Call, n, ir.Constructor, append([]*ir.Node{l.expression(n.Get("constructor"))}, l.arguments(n.Get("arguments"))...)...)
	case "return_statement":
		return ir.Make(ir.Return, n, "", l.optional(n.At(0)))
	case "yield_statement":
		return ir.Make(ir.Result, n, "", l.expression(n.At(0)))
	case "throw_statement":
		return ir.Make(ir.Throw, n, "", l.expression(n.At(0)))
	case "break_statement":
		return ir.Make(ir.Break, n, n.At(0).String())
	case "continue_statement":
		return ir.Make(ir.Continue, n, n.At(0).String())
	case "if_statement":
		return ir.Make(ir.If, n, "", l.expression(n.Get("condition")), l.statement(n.Get("consequence")), l.statement(n.Get("alternative")))
	case "while_statement", "do_statement":
		return ir.Make(ir.Loop, n, "", ir.Make(ir.Opaque, n, "", l.expression(n.Get("condition"))), body(), nil)
	case "for_statement":
		return ir.Make(ir.Block, n, "", l.statement(n.Get("init")),
			ir.Make(ir.Loop, n, "", l.optional(n.Get("condition")), body(), l.optional(n.Get("update"))))
	case "enhanced_for_statement":
		variable := ir.Make(ir.Declare, n, n.Get("name").String(), nil).Typed(l.typeOf(n.Get("type")))
		return ir.Make(ir.Each, n, "", l.expression(n.Get("value")), nil, variable, body())
	case "try_statement", "try_with_resources_statement":
		return l.try(n)
	}
	return l.expression(n)
}

func (l *lowerer) try(n *syntax.Node) *ir.Node {
	body := l.statement(n.Get("body"))
	for _, resource := range slices.Backward(n.Get("resources").All()) {
		if name := resource.Get("name"); name != nil {
			closing := ir.Make(ir.Call, resource, "close", ir.Make(ir.Name, name, name.String()))
			body = ir.Make(ir.Block, n, "", l.statement(resource), ir.Make(ir.Try, n, "", body, ir.Make(ir.Block, resource, "", closing)))
		}
	}
	try := ir.Make(ir.Try, n, "", body, l.statement(n.Find("finally_clause").At(0)))
	for _, clause := range n.Children {
		if !clause.Is("catch_clause") {
			continue
		}
		var taken ir.Type
		for _, t := range clause.At(0).Find("catch_type").All() {
			taken.Union = append(taken.Union, l.typeOf(t))
		}
		caught := ir.Make(ir.Declare, clause, clause.At(0).Get("name").String(), ir.Make(ir.Opaque, clause, "")).Typed(ir.Type{Name: "Exception"})
		try.Kids = append(try.Kids, ir.Make(ir.Block, clause, "", caught, l.statement(clause.Get("body"))).Typed(taken))
	}
	return try
}

func (l *lowerer) switchOf(n *syntax.Node) *ir.Node {
	s := ir.Make(ir.Switch, n, "", l.expression(n.Get("condition")))
	for _, group := range n.Get("body").All() {
		c := ir.Make(ir.Case, group, ir.FallsThrough, ir.Make(ir.Block, group, ""))
		isDefault := false
		for _, child := range group.All() {
			switch {
			case child.Is("switch_label"):
				c.Kids, isDefault = append(c.Kids, l.labels(child)...), isDefault || strings.HasSuffix(child.Text, "default")
			case group.Is("switch_rule") && child.Is("expression_statement"):
				c.Kids[0].Kids = append(c.Kids[0].Kids, ir.Make(ir.Result, child, "", l.statement(child)))
			default:
				c.Kids[0].Kids = append(c.Kids[0].Kids, l.statement(child))
			}
		}
		if group.Is("switch_rule") {
			c.Text = ""
		}
		if isDefault {
			c.Kids = c.Kids[:1]
		}
		if s.Kids = append(s.Kids, c); ir.HasRejected(group) {
			s.Kids[0] = ir.Make(ir.Rejected, group, "")
		}
	}
	return s
}

// labels lowers `case "a", "b"` and `case Paid p when p.total() > 0`. A pattern is an InstanceOf without a value.
func (l *lowerer) labels(n *syntax.Node) (labels []*ir.Node) {
	for _, child := range n.Children {
		switch last := len(labels) - 1; {
		case ir.HasRejected(n):
			return []*ir.Node{ir.Make(ir.Rejected, n, "")}
		case child.Is("guard") && last >= 0:
			labels[last] = ir.Make(ir.Binary, child, "&&", labels[last], l.expression(child.At(0)))
		case child.Is("pattern"):
			labels = append(labels, l.pattern(child.At(0)))
		case strings.HasSuffix(child.Text, unnamedPattern):
			labels = append(labels, ir.Make(ir.InstanceOf, child, "", nil, nil).Typed(l.named(strings.TrimSuffix(child.Text, unnamedPattern))))
		default:
			labels = append(labels, l.expression(child))
		}
	}
	return labels
}

// pattern lowers `Paid p`, `Paid(var id, _)` or one of its components.
func (l *lowerer) pattern(n *syntax.Node) *ir.Node {
	test := ir.Make(ir.InstanceOf, n, "", nil, nil).Typed(l.typeOf(n.At(0)))
	if !n.Is("record_pattern") {
		test.Text = n.At(1).String()
		return test
	}
	if !n.At(0).Is("generic_type") {
		test.Typed(l.named(strings.ReplaceAll(n.At(0).String(), patternDot, ".")))
	}
	for _, component := range n.At(1).All() {
		test.Kids = append(test.Kids, l.pattern(component))
	}
	return test
}
