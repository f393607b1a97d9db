// Package javascript lowers TypeScript and JavaScript to the engine's object language, and says what they do when they run.
package javascript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

type lowerer struct {
	script.Lowering
	// scopes holds, for each open block, the variable that each of its names stands for.
	scopes []map[string]string
	// taken holds the variables of the function being lowered.
	taken map[string]bool
	// buildsExports is set for a CommonJS module.
	buildsExports bool
}

// Lower reads one file.
func Lower(file, text string) *ir.File {
	grammar := withMarkup
	switch path.Ext(file) {
	case ".ts", ".mts", ".cts":
		grammar = typed
	case ".json":
		text = "module.exports=" + text
	}
	tree := parse(grammar, text)
	defer tree.Release()
	l := &lowerer{Lowering: script.NewLowering(file, names, tree.Root), taken: map[string]bool{}}
	statements, classes := l.prototypes(tree.Root.All())
	l.File.Script.Body = l.block(tree.Root, statements, true)
	l.File.Script.Body.Kids = append(classes, l.File.Script.Body.Kids...)
	if body := l.File.Script.Body; l.buildsExports {
		body.Kids = slices.Insert(body.Kids, 0, script.Declare(tree.Root, ir.ExportsVariable, ir.Make(ir.List, tree.Root, ""), ir.Type{}))
	}
	l.File.Script.Body.Text = "" // a module that is still to be written refuses no message
	return l.Finish(tree)
}

// newerSyntax is what the grammar rejects, and what says nothing of messages: "export type *", variance, and a bare "&" in markup.
var newerSyntax = regexp.MustCompile(`(export )type( \*)|([<,]\s*)(?:in|out)( [A-Z])|( )&( )`)

func parse(grammar syntax.Grammar, text string) syntax.Tree {
	tree := syntax.Parse(grammar, text)
	if len(tree.Rejections) == 0 {
		return tree
	}
	repaired := syntax.Parse(grammar, newerSyntax.ReplaceAllStringFunc(text,
		strings.NewReplacer("type", "    ", "in ", "   ", "out ", "    ", "&", "|").Replace))
	if len(repaired.Rejections) < len(tree.Rejections) {
		return repaired
	}
	return tree
}

// variable gives what a name stands for here. A frame has one variable of each name, so one that hides another in a block is renamed.
func (l *lowerer) variable(name string) string {
	for _, scope := range slices.Backward(l.scopes) {
		if renamed, declared := scope[name]; declared {
			return renamed
		}
	}
	return name
}

func (l *lowerer) isDeclared(name string) bool {
	_, imported := l.File.Bindings[name]
	return imported || slices.ContainsFunc(l.scopes, func(scope map[string]string) bool { return scope[name] != "" })
}

// open starts a scope with the names that patterns declare. The outermost one of a function renames nothing.
func (l *lowerer) open(outermost bool, patterns ...*syntax.Node) {
	scope := map[string]string{}
	for _, pattern := range patterns {
		eachName(pattern, func(name string) {
			renamed := name
			for !outermost && (l.taken[renamed] || renamed == name && l.isDeclared(name)) {
				renamed += "'"
			}
			scope[name], l.taken[renamed] = renamed, true
		})
	}
	l.scopes = append(l.scopes, scope)
}

func (l *lowerer) close() { l.scopes = l.scopes[:len(l.scopes)-1] }

// eachName visits the names that a pattern, a parameter or a statement declares.
func eachName(n *syntax.Node, visit func(string)) {
	if n == nil {
		return
	}
	switch n.Kind {
	case "identifier", "shorthand_property_identifier_pattern", "type_identifier":
		visit(n.Text)
	case "variable_declarator", "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration", "enum_declaration":
		eachName(n.Get("name"), visit)
	case "export_statement":
		eachName(n.Get("declaration"), visit)
	case "required_parameter", "optional_parameter":
		eachName(n.Get("pattern"), visit)
	case "pair_pattern":
		eachName(n.Get("value"), visit)
	case "assignment_pattern", "object_assignment_pattern":
		eachName(n.Get("left"), visit)
	case "lexical_declaration", "object_pattern", "array_pattern", "rest_pattern", "formal_parameters":
		for _, child := range n.Children {
			eachName(child, visit)
		}
	}
}

// block lowers statements in a scope of their own. Functions come first, as they may be called before they are written.
func (l *lowerer) block(at *syntax.Node, statements []*syntax.Node, outermost bool) *ir.Node {
	l.open(outermost, statements...)
	defer l.close()
	block := ir.Make(ir.Block, at, "")
	for _, hoisted := range []bool{true, false} {
		for _, statement := range statements {
			if isHoisted(statement) == hoisted {
				block.Kids = append(block.Kids, l.statement(statement))
			}
		}
	}
	return block.MarkStub(at)
}

func isHoisted(n *syntax.Node) bool {
	if n.Is("export_statement") {
		n = n.Get("declaration")
	}
	return n.Is("function_declaration") || n.Is("generator_function_declaration")
}
