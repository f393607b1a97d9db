//go:build !cgo

package syntax

// Available reports whether this build can parse.
const Available = false

// Grammar is a language that another build can parse.
type Grammar struct{}

// Parse gives a tree in which everything is rejected.
func Parse(Grammar, string) Tree {
	root := &Node{Kind: Rejected, Line: 1, Column: 1}
	return Tree{Root: root, Rejections: []*Node{root}}
}
