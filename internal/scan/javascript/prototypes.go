package javascript

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// Older code writes a class as a function, with methods on its prototype:
//
//	function Bus() { … }
//	Bus.prototype.send = function (key) { … }

// prototypeMethod gives the class and the name of the method that a statement assigns, and its function. All are zero for any other.
func prototypeMethod(statement *syntax.Node) (class, name string, function *syntax.Node) {
	assignment := statement.At(0)
	class, name, onPrototype := strings.Cut(assignment.Get("left").String(), ".prototype.")
	if function = assignment.Get("right"); !statement.Is("expression_statement") || !onPrototype || !strings.Contains(function.Kind, "function") {
		return "", "", nil
	}
	return class, name, function
}

// prototypes makes such classes of a file's top-level statements. It gives the statements that remain, and those that declare the classes.
func (l *lowerer) prototypes(statements []*syntax.Node) (rest []*syntax.Node, declarations []*ir.Node) {
	constructors, classes := map[string]*syntax.Node{}, map[string]*ir.Class{}
	for _, n := range statements {
		if n.Is("function_declaration") {
			constructors[n.Get("name").String()] = n
		}
	}
	addMethod := func(class *ir.Class, name string, function *syntax.Node) {
		l.Class = class
		class.Methods = append(class.Methods, l.function(function, name))
		l.Class = l.File.Module
	}
	for _, n := range statements {
		owner, name, function := prototypeMethod(n)
		if constructors[owner] == nil {
			rest = append(rest, n)
			continue
		} else if classes[owner] == nil {
			classes[owner] = l.NewClass(owner, ir.Concrete, constructors[owner])
			addMethod(classes[owner], ir.Constructor, constructors[owner])
			declarations = append(declarations, script.Declare(n, owner, script.ClassValue(n, classes[owner]), ir.Type{}))
		}
		addMethod(classes[owner], name, function)
	}
	return slices.DeleteFunc(rest, func(n *syntax.Node) bool {
		call := n.At(0)
		if class := classes[call.Get("arguments").At(0).String()]; class != nil && strings.HasSuffix(call.Get("function").String(), "inherits") {
			class.Parent = l.Type(call.Get("arguments").At(1).String())
			class.Supers = []ir.Type{class.Parent}
		}
		return n.Is("function_declaration") && classes[n.Get("name").String()] != nil
	}), declarations
}
