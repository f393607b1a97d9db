package ir

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Make gives a node at the place of one in the source.
func Make(op Op, from *syntax.Node, text string, kids ...*Node) *Node {
	n := &Node{Op: op, Text: text, Kids: kids}
	if from != nil {
		n.Line, n.Column = from.Line, from.Column
	}
	return n
}

// MarkStub gives a block the text Stub if all that its source holds is a remark such as "// TODO".
func (n *Node) MarkStub(from *syntax.Node) *Node {
	if len(n.Kids) == 0 && from != nil && lexicon.Stub(from.Text).Found() {
		n.Text = Stub
	}
	return n
}

// Typed sets the node's type.
func (n *Node) Typed(t Type) *Node {
	n.Type = &t
	return n
}

// PlaceOf gives the position of a node of the source.
func (f *File) PlaceOf(n *syntax.Node) facts.Position {
	if n == nil {
		return facts.Position{File: f.Path}
	}
	return facts.Position{File: f.Path, Line: int(n.Line), Column: int(n.Column)}
}

// HasRejected reports whether the grammar rejected a node or one of its children.
func HasRejected(n *syntax.Node) bool {
	return n.Is(syntax.Rejected) || n.Find(syntax.Rejected) != nil
}

// Finish reads the directives, and reports what the grammar rejected. Bodies are those of the methods that were lowered.
func (f *File) Finish(tree syntax.Tree, bodies []*syntax.Node) {
	for _, comment := range tree.Comments {
		if strings.Contains(comment.Text, "catalog:") {
			f.readDirectives(tree, comment)
		}
	}
	if len(tree.Rejections) == 0 {
		return
	}
	f.Problems = append(f.Problems, facts.Problem{
		At: f.PlaceOf(tree.Rejections[0]), Message: "this syntax cannot be read, so the construct was skipped", Omits: facts.OmitsFile,
		Fix: "correct it; if it is valid but new, say what it does with //evcatalog:publishes KEY or //evcatalog:handles KEY",
	})
	f.Damaged = slices.ContainsFunc(tree.Rejections, func(rejected *syntax.Node) bool {
		return !slices.ContainsFunc(bodies, func(body *syntax.Node) bool {
			return body.Line <= rejected.Line && rejected.LastLine <= body.LastLine && strings.HasSuffix(body.Text, "}") &&
				strings.Count(body.Text, "{") == strings.Count(body.Text, "}")
		})
	})
}

func (f *File) readDirectives(tree syntax.Tree, comment *syntax.Node) {
	for i, line := range comment.Lines() {
		d, ok, err := facts.ParseDirective(line)
		if d.At = f.PlaceOf(comment); !ok {
			continue
		}
		if d.At.Line += i; err != nil {
			f.Problems = append(f.Problems, facts.MalformedDirective(d.At, err))
			continue
		}
		d.LastLine = int(tree.EndOfNext(comment.LastLine))
		f.Directives = append(f.Directives, d)
	}
}

// OpenModule gives the file a module, with top-level code that starts at the root and is as yet empty.
func (f *File) OpenModule(root *syntax.Node) {
	f.Module, f.Functions = &Class{Kind: Module, File: f}, map[string]*Method{}
	f.Script = &Method{Declaration: Declaration{Name: "top-level code", At: f.PlaceOf(root), Static: true, Public: true}, Class: f.Module}
	f.Module.Methods = []*Method{f.Script}
}

// AddFunction adds a function to the module. Of two with one name, the first counts.
func (f *File) AddFunction(fullName string, function *Method) {
	if f.Functions[fullName] == nil {
		function.Static, function.Class = true, f.Module
		f.Functions[fullName], f.Module.Methods = function, append(f.Module.Methods, function)
	}
}
