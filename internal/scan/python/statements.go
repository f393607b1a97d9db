// Package python lowers Python to the engine's object language, and says what it does when it runs.
package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

type lowerer struct {
	script.Lowering
	// self is the name of the running method's first parameter, and outer holds the names that it has declared global or nonlocal.
	self  string
	outer []string
	// classBody is set outside a class's methods, where its fields go by their bare names.
	classBody bool
	// loop is the label of the loop being lowered.
	loop string
}

// Lower reads one file.
func Lower(file, text string) *ir.File {
	tree := syntax.Parse(grammar, text)
	defer tree.Release()
	l := &lowerer{Lowering: script.NewLowering(file, names, tree.Root)}
	l.File.Script.Body = l.block(tree.Root)
	l.File.Script.Body.Text = "" // a module that is still to be written refuses no message
	return l.Finish(tree)
}

func (l *lowerer) block(n *syntax.Node) *ir.Node {
	block := ir.Make(ir.Block, n, "")
	for i, statement := range n.All() {
		if statement.Is("pass_statement") || statement.Is("expression_statement") && (statement.At(0).Is("string") || statement.At(0).Is("ellipsis")) {
			continue
		} else if i == 0 && statement.Comment == nil {
			statement.Comment = n.Comment
		}
		if ir.HasRejected(statement) {
			block.Kids = append(block.Kids, ir.Make(ir.Rejected, statement, ""))
		}
		block.Kids = append(block.Kids, l.statement(statement))
	}
	if n == nil {
		return block
	}
	return block.MarkStub(&syntax.Node{Text: n.Comment.String() + n.Text})
}

func (l *lowerer) statement(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case syntax.Rejected:
		return l.block(&syntax.Node{
			Children: slices.DeleteFunc(slices.Clone(n.Children), func(c *syntax.Node) bool { return !strings.HasSuffix(c.Kind, "_definition") }),
		})
	case "import_statement", "import_from_statement":
		return l.imports(n)
	case "function_definition", "class_definition", "decorated_definition":
		return l.definition(n)
	case "expression_statement":
		if n.At(0).Is("assignment") {
			n.At(0).Comment = n.Comment
		}
		return l.expression(n.At(0))
	case "return_statement":
		return ir.Make(ir.Return, n, "", l.optional(n.At(0)))
	case "raise_statement":
		return l.raise(n)
	case "break_statement":
		return ir.Make(ir.Break, n, l.loop)
	case "continue_statement":
		return ir.Make(ir.Continue, n, "")
	case "global_statement", "nonlocal_statement":
		for _, name := range n.Children {
			if l.outer = append(l.outer, name.Text); n.Is("global_statement") {
				addLocal(l.File.Script, name.Text)
			}
		}
	case "delete_statement":
		if target := l.expression(n.At(0)); target.Op == ir.Index {
			return script.Builtin(n, script.Remove, target.Kids...)
		}
	case "assert_statement", "future_import_statement", "type_alias_statement":
	default:
		return l.control(n)
	}
	return ir.Make(ir.Block, n, "")
}

func (l *lowerer) raise(n *syntax.Node) *ir.Node {
	switch raised := n.At(0); {
	case raised == nil:
		return ir.Make(ir.Throw, n, "", ir.Make(ir.Name, n, "error"))
	case raised.Is("identifier") && ir.IsCapitalized(raised.Text):
		return ir.Make(ir.Throw, n, "", ir.Make(ir.Invoke, n, raised.Text, l.expression(raised)))
	default:
		return ir.Make(ir.Throw, n, "", l.expression(raised))
	}
}

func (l *lowerer) control(n *syntax.Node) *ir.Node {
	switch n.Kind {
	case "if_statement":
		return l.ifStatement(n)
	case "for_statement":
		over, target := script.Builtin(n, script.Iterate, l.expression(n.Get("right"))), l.target(n.Get("left"))
		return l.looping(n, func(body *ir.Node) *ir.Node { return ir.Make(ir.Each, n, "", over, nil, target, body) })
	case "while_statement":
		condition := ir.Make(ir.Opaque, n, "", l.expression(n.Get("condition")))
		return l.looping(n, func(body *ir.Node) *ir.Node { return ir.Make(ir.Loop, n, "", condition, body, nil) })
	case "try_statement":
		return l.tryStatement(n)
	case "with_statement":
		return l.withStatement(n)
	case "match_statement":
		return l.match(n)
	}
	return l.expression(n)
}

// looping labels a loop, as "break" within a match leaves the loop and not the match. Its "else" runs as though it might.
func (l *lowerer) looping(n *syntax.Node, loop func(body *ir.Node) *ir.Node) *ir.Node {
	outer := l.loop
	l.loop = "loop"
	labelled := ir.Make(ir.Labelled, n, l.loop, loop(l.block(n.Get("body"))))
	if l.loop = outer; n.Get("alternative") == nil {
		return labelled
	}
	return ir.Make(ir.Block, n, "", labelled, ir.Make(ir.If, n, "", ir.Make(ir.Opaque, n, ""), l.block(n.Get("alternative").Get("body")), nil))
}

func (l *lowerer) ifStatement(n *syntax.Node) *ir.Node {
	first := ir.Make(ir.If, n, "", script.Test(l.expression(n.Get("condition"))), l.block(n.Get("consequence")), nil)
	last := first
	for _, clause := range n.Children {
		if clause.Is("else_clause") {
			last.Kids[2] = l.block(clause.Get("body"))
		} else if clause.Is("elif_clause") {
			last.Kids[2] = ir.Make(ir.If, clause, "", script.Test(l.expression(clause.Get("condition"))), l.block(clause.Get("consequence")), nil)
			last = last.Kids[2]
		}
	}
	return first
}

func (l *lowerer) tryStatement(n *syntax.Node) *ir.Node {
	body := ir.Make(ir.Block, n, "", l.block(n.Get("body")), l.block(n.Find("else_clause").Get("body")))
	try := ir.Make(ir.Try, n, "", body, l.block(n.Find("finally_clause").Find("block")))
	for _, clause := range n.Children {
		caught := clause.At(0)
		if !strings.HasPrefix(clause.Kind, "except") {
			continue
		} else if l.AtTopLevel() && (strings.Contains(caught.String(), "ImportError") || strings.Contains(caught.String(), "ModuleNotFoundError")) &&
			!caught.Is("block") {
			l.block(clause.Find("block")) // its imports stand in for those that are not found; its other names would hide them
			continue
		}
		catch := ir.Make(ir.Block, clause, "").Typed(script.AnyException)
		if caught.Is("as_pattern") {
			catch.Kids, caught = []*ir.Node{script.Declare(clause, caught.Get("alias").String(), ir.Make(ir.Opaque, clause, ""), ir.Type{})}, caught.At(0)
		}
		if !caught.Is("block") {
			catch.Type = &ir.Type{}
			for _, class := range append([]*syntax.Node{caught}, caught.Children...) {
				catch.Type.Union = append(catch.Type.Union, l.Type(class.Text))
			}
		}
		catch.Kids = append(catch.Kids, l.block(clause.Find("block")))
		try.Kids = append(try.Kids, catch)
	}
	return try
}

func (l *lowerer) withStatement(n *syntax.Node) *ir.Node {
	block := ir.Make(ir.Block, n, "")
	for _, item := range n.Find("with_clause").All() {
		manager := item.Get("value")
		if manager.Is("parenthesized_expression") {
			manager = manager.At(0)
		}
		if !manager.Is("as_pattern") {
			block.Kids = append(block.Kids, script.Builtin(item, enterCall, l.expression(manager)))
			continue
		}
		entered := script.Builtin(item, enterCall, l.expression(manager.At(0)))
		block.Kids = append(block.Kids, ir.Make(ir.Assign, item, "", l.target(manager.Get("alias").At(0)), entered))
	}
	block.Kids = append(block.Kids, l.block(n.Get("body")))
	return block
}

func addLocal(method *ir.Method, name string) {
	if !slices.Contains(method.Locals, name) && !slices.ContainsFunc(method.Params, func(p *ir.Field) bool { return p.Name == name }) {
		method.Locals = append(method.Locals, name)
	}
}

// target lowers what is assigned to. A name that a function assigns to is its own, unless it says otherwise.
func (l *lowerer) target(n *syntax.Node) *ir.Node {
	switch {
	case n.Is("identifier"):
		if !slices.Contains(l.outer, n.Text) {
			addLocal(l.Function, n.Text)
		}
		return ir.Make(ir.Name, n, n.Text)
	case n.Is("pattern_list"), n.Is("tuple_pattern"), n.Is("list_pattern"), n.Is("tuple"):
		list := ir.Make(ir.List, n, "")
		for _, part := range n.Children {
			list.Kids = append(list.Kids, l.target(part))
		}
		return list
	case n.Is("list_splat_pattern"):
		return l.target(n.At(0))
	}
	return l.expression(n)
}

func (l *lowerer) assignment(n *syntax.Node) *ir.Node {
	target, t := n.Get("left"), l.typeOf(n.Get("type"))
	if target.Get("object").String() == l.self && l.self != "" && t.Name != "" && l.Class.Kind != ir.Module {
		l.Class.Fields = append(l.Class.Fields, &ir.Field{Declaration: l.Declaration(target.Get("attribute").String(), n), Type: t, Class: l.Class})
	}
	if n.Get("right") == nil {
		return ir.Make(ir.Block, n, "")
	}
	v := l.named(n.Get("right"), cmp.Or(target.Get("attribute"), target).String())
	if l.AtTopLevel() && target.Is("identifier") {
		l.noteAlias(target.Text, n.Get("right"))
		if script.MayBeText(v) && target.Text == strings.ToUpper(target.Text) {
			v = l.Constant(l.File.Module, target.Text, n, v)
		}
		if t.Name != "" && n.Column == 1 {
			return script.Declare(n, target.Text, v, t)
		}
	}
	if t.Scope != nil {
		v = ir.Make(ir.Cast, n, "", v).Typed(t)
	}
	return ir.Make(ir.Assign, n, "", l.target(target), v)
}
