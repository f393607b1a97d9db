// Package syntax parses source with tree-sitter, and copies each tree
// into Go values so that the C tree is freed at once. Only this package and the
// grammars, which the language packages give to it, need cgo.
package syntax

import "sync"

// Options says how much of a grammar's trees is copied.
type Options struct {
	// Leaf is a kind of node whose children are not needed.
	Leaf string
	// KeepsTokens holds the kinds of node whose keywords are kept, although they are not named.
	KeepsTokens []string
}

// Rejected is the kind of a node that the grammar does not accept, or that lies too deep.
const Rejected = "ERROR"

// maxDepth keeps every walk over a tree within the stack.
const maxDepth = 500

// Tree is one parsed file.
type Tree struct {
	Root *Node
	// Comments and Rejections are in the order of the source. Root holds no comment.
	Comments, Rejections []*Node

	storage *storage
}

// storage holds a tree's nodes. Most of what a scan allocates would be these, so it is used again.
type storage struct {
	nodes    []Node
	children []*Node
}

var storages = sync.Pool{New: func() any { return &storage{} }}

// Release lets another tree have this one's memory. None of its nodes may be used afterwards.
func (t Tree) Release() {
	if t.storage != nil {
		storages.Put(t.storage)
	}
}

// Node is a named node, an operator or a modifier. Its methods accept nil.
type Node struct {
	Kind, Field string
	Text        string
	// Line, Column and LastLine are one-based.
	Line, Column, LastLine int32
	// Comment is the comment right before the node, if any.
	Comment  *Node
	Children []*Node
}

// Get gives the child in a field.
func (n *Node) Get(field string) *Node {
	for _, child := range n.All() {
		if child.Field == field {
			return child
		}
	}
	return nil
}

// Find gives the first child of a kind.
func (n *Node) Find(kind string) *Node {
	for _, child := range n.All() {
		if child.Kind == kind {
			return child
		}
	}
	return nil
}

// At gives a child by its place; -1 is the last.
func (n *Node) At(i int) *Node {
	all := n.All()
	if i < 0 {
		i += len(all)
	}
	if i < 0 || i >= len(all) {
		return nil
	}
	return all[i]
}

// All gives the children.
func (n *Node) All() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Is reports whether the node has a kind.
func (n *Node) Is(kind string) bool { return n != nil && n.Kind == kind }

func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}
