//go:build !cgo

package syntax

// Available reports whether this build can parse.
const Available = false

// Parse gives a tree in which everything is rejected.
func Parse(Grammar, string) Tree {
	root := &Node{Kind: Rejected, Line: 1, Column: 1}
	return Tree{Root: root, Rejections: []*Node{root}}
}
