package script

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// Lowering is the state that every dynamic language needs while it lowers a file.
type Lowering struct {
	File *ir.File
	// Class and Function are those being lowered: the module and its top-level code, at first.
	Class    *ir.Class
	Function *ir.Method
	// Bodies is as ir.File.Finish takes it.
	Bodies []*syntax.Node
	// tables holds the classes that stand for maps of constants. They come last, so that a real class keeps its name.
	tables      []*ir.Class
	temporaries int
}

// NewLowering opens a file's module, which is named after its path.
func NewLowering(file string, language ir.Language, root *syntax.Node) Lowering {
	f := &ir.File{Path: file, Language: language, Namespace: ir.Namespace{Bindings: map[string]ir.Import{}, Exports: map[string]ir.Import{}}}
	f.OpenModule(root)
	f.Module.Name, f.Module.At = strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), ".", "-"), f.Script.At
	if path.Ext(file) == ".json" {
		f.Module.Name += "-json"
	}
	f.Classes = []*ir.Class{f.Module}
	return Lowering{File: f, Class: f.Module, Function: f.Script}
}

// Finish completes the file.
func (l *Lowering) Finish(tree syntax.Tree) *ir.File {
	for _, table := range l.tables {
		if len(table.Fields) > 0 {
			l.File.Classes = append(l.File.Classes, table)
		}
	}
	l.File.Finish(tree, l.Bodies)
	return l.File
}

// AtTopLevel reports whether the code being lowered is in no function and no class.
func (l *Lowering) AtTopLevel() bool { return l.Function == l.File.Script && l.Class == l.File.Module }

// Type gives a type by the name that it has in this file.
func (l *Lowering) Type(name string) ir.Type { return ir.Type{Name: name, Scope: l.File.Module} }

// NewClass adds a class to the file. With no name it gets one after its place.
func (l *Lowering) NewClass(name string, kind ir.Kind, n *syntax.Node) *ir.Class {
	if name == "" {
		name = "object@" + strconv.Itoa(int(n.Line)) + ":" + strconv.Itoa(int(n.Column))
	}
	c := &ir.Class{Declaration: l.Declaration(l.File.Module.Name+"."+name, n), Kind: kind, File: l.File}
	if l.Function != l.File.Script {
		c.Outer = l.Class
	}
	l.File.Classes = append(l.File.Classes, c)
	return c
}

// Declaration describes something public.
func (l *Lowering) Declaration(name string, n *syntax.Node) ir.Declaration {
	return ir.Declaration{Name: name, At: l.File.PlaceOf(n), Doc: n.Doc(), Public: true}
}

// NewTable gives the class for a map of constants that a class, or the module, has under a name.
func (l *Lowering) NewTable(in *ir.Class, name string, n *syntax.Node) *ir.Class {
	table := &ir.Class{Declaration: l.Declaration(in.Name+"."+name, n), Kind: ir.Enum, File: l.File, Outer: in}
	if table.Static = true; in.Kind == ir.Module {
		table.Outer = nil
	}
	l.tables = append(l.tables, table)
	return table
}

// Constant makes a value one of a class's constants.
func (l *Lowering) Constant(in *ir.Class, name string, n *syntax.Node, v *ir.Node) *ir.Node {
	f := &ir.Field{Declaration: l.Declaration(name, n), Value: v, Final: true, Class: in}
	f.Static, in.Fields = true, append(in.Fields, f)
	return (&ir.Node{Op: ir.Constant, Line: v.Line, Column: v.Column, Text: name, Kids: []*ir.Node{v}}).Typed(ir.Type{Name: in.Name})
}

// MayBeText reports whether a constant's value is written as a text.
func MayBeText(v *ir.Node) bool {
	return v.Op == ir.String || v.Op == ir.Binary && (v.Text == "." || v.Text == "+") && (MayBeText(v.Kids[0]) || MayBeText(v.Kids[1]))
}

// Temporary gives a statement that keeps a value, and the expression that reads it.
func (l *Lowering) Temporary(n *syntax.Node, v *ir.Node) (keep, read *ir.Node) {
	l.temporaries++
	name := "\x00" + strconv.Itoa(l.temporaries)
	return Declare(n, name, v, ir.Type{}), ir.Make(ir.Name, n, name)
}

// Declare makes a variable. Its value may be nil.
func Declare(n *syntax.Node, name string, v *ir.Node, t ir.Type) *ir.Node {
	return ir.Make(ir.Declare, n, name, v).Typed(t)
}

// Builtin calls a function that the runtime has.
func Builtin(n *syntax.Node, name string, args ...*ir.Node) *ir.Node {
	return ir.Make(ir.Call, n, name, append([]*ir.Node{nil}, args...)...)
}

// ClassValue gives a class as a value.
func ClassValue(n *syntax.Node, c *ir.Class) *ir.Node {
	return ir.Make(ir.TypeName, n, "").Typed(ir.Type{Name: c.Name})
}

// Joined gives the text that the parts make.
func Joined(n *syntax.Node, parts []*ir.Node) *ir.Node {
	if len(parts) == 1 && parts[0].Op == ir.String {
		return parts[0]
	}
	// Halving keeps a text of many parts shallow.
	if half := len(parts) / 2; len(parts) > 2 {
		return ir.Make(ir.Binary, n, ".", Joined(n, parts[:half]), Joined(n, parts[half:]))
	}
	for len(parts) < 2 {
		parts = append(slices.Clip(parts), ir.Make(ir.String, n, ""))
	}
	return ir.Make(ir.Binary, n, ".", parts...)
}

// Logical lowers "and" and "or". They give one of their operands, which matters only where that is no Boolean.
func Logical(n *syntax.Node, operator string, left, right *ir.Node) *ir.Node {
	switch {
	case isTest(left) && (operator == "||" || isTest(right)):
		return ir.Make(ir.Binary, n, operator, left, right)
	case operator == "||":
		return ir.Make(ir.Conditional, n, "", left, nil, right)
	}
	return ir.Make(ir.Conditional, n, "&&", left, right, ir.Make(ir.Null, n, ""))
}

func isTest(n *ir.Node) bool {
	switch n.Op {
	case ir.Binary:
		return slices.Contains([]string{"==", "!=", "<", ">", "<=", ">=", "&&", "||"}, n.Text)
	case ir.Call:
		return n.Text == In || strings.HasSuffix(strings.ToLower(n.Text), "swith") || n.Text == "includes" || n.Text == "has"
	default:
		return n.Op == ir.Not || n.Op == ir.Boolean
	}
}

// Test gives an expression of which only the truth is used.
func Test(n *ir.Node) *ir.Node {
	if n == nil || n.Op != ir.Conditional || n.Kids[1] != nil && n.Text != "&&" {
		return n
	}
	tested := &ir.Node{Op: ir.Binary, Line: n.Line, Column: n.Column, Text: "||", Kids: []*ir.Node{Test(n.Kids[0]), Test(n.Kids[2])}}
	if n.Text == "&&" {
		tested.Text, tested.Kids[1] = "&&", Test(n.Kids[1])
	}
	return tested
}

// Unescaped gives the character that an escape such as \n stands for.
func Unescaped(escape string) string {
	if text, err := strconv.Unquote(`"` + escape + `"`); err == nil {
		return text
	}
	return strings.TrimSuffix(escape[1:], "\n")
}
