package ir

import "github.com/evcatalog/evcatalog/internal/model/facts"

// Op is the kind of a Node. Each comment lists its Kids; one in brackets may be nil.
type Op uint8

// Expressions.
const (
	Opaque       Op = iota // whatever is evaluated for its effects; the value is not known
	Rejected               // source that the grammar rejects
	String                 // Text
	Number                 // Text
	Boolean                // Text
	Null                   //
	Name                   // Text: a variable, or whatever else the language lets stand alone
	This                   //
	Super                  //
	TypeName               // Type, as the receiver of a static member; "static" is the class of the call
	ClassLiteral           // receiver
	Member                 // receiver; Text
	Index                  // receiver, [key]
	Call                   // [receiver], arguments...; Text, and for a function the full names that it may have as the Members of Type
	Invoke                 // callee, arguments...; Text is the callee's name, if it has one
	Dynamic                // receiver, name, arguments...
	New                    // [class], arguments...; Type
	List                   // elements, each maybe a Pair or a Spread
	Pair                   // key, value
	Spread                 // list; Text is ByName or empty
	Named                  // value; Text
	Annotated              // the arguments of a nested annotation; Type
	Binary                 // left, right; Text is the operator, "." for joining text
	Not                    // operand
	Assign                 // target, value
	Conditional            // condition, [then], else
	InstanceOf             // [value], [class], the patterns of a record's components...; Type, and in Text the variable that it binds
	Cast                   // value; Type
	Lambda                 // Method
	Reference              // receiver; Text is the method
	Require                // Text names a module, which is run if it has not been
	Constant               // value; it is the field Text of the class Type
	Decorate               // decorator, function or class
	Switch                 // subject, cases...
	Case                   // body, labels...; the default has no label. Text is FallsThrough or empty
	Block                  // statements...; Text is Stub or empty
	Declare                // [value]; Text, Type
	If                     // condition, then, [else]
	Loop                   // [condition], body, [update]
	Each                   // list, [key], value, body
	Try                    // body, [finally], catches...; the Union of a catch's Type is what it takes
	Return                 // [value]
	Result                 // the value of a switch expression
	Yield                  // an element of a generator
	Throw                  // value
	Break                  // Text is the label, if any
	Continue               // as Break
	Labelled               // a loop or a switch; Text
)

// FallsThrough marks a Case whose body runs on into the next one's.
const FallsThrough = "falls through"

// ByName marks a Spread whose entries are named arguments.
const ByName = "by name"

// Stub marks a Block that has yet to be written.
const Stub = "stub"

// Node is an expression or a statement.
type Node struct {
	Op           Op
	Line, Column int32
	Text         string
	Kids         []*Node
	Type         *Type
	Method       *Method
}

// Walk visits a node and all within it, closures included. The node may be nil.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, kid := range n.Kids {
		kid.Walk(visit)
	}
	if n.Method != nil {
		n.Method.Body.Walk(visit)
	}
}

// Items gives the elements of a list, or else the node itself, as an annotation takes either.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	} else if n.Op == List {
		return n.Kids
	}
	return []*Node{n}
}

// Position gives a node's place in the file.
func (f *File) Position(n *Node) facts.Position {
	return facts.Position{File: f.Path, Line: int(n.Line), Column: int(n.Column)}
}

// Nested gives an Annotated node as an annotation, or nil for any other.
func (f *File) Nested(n *Node) *Annotation {
	if n == nil || n.Op != Annotated {
		return nil
	}
	return &Annotation{Type: *n.Type, Args: n.Kids, At: f.Position(n)}
}
