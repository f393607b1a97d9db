package eval

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// fork is an "if", a clause or a loop.
type fork struct {
	in *body
	// tests are the expressions that decide it.
	tests            []ast.Expr
	entered, skipped bool
}

func (h *history) noteFork(node ast.Node, entered, skipped bool, tests ...ast.Expr) {
	if h.frame.fn == nil || !h.relevant[h.frame.fn.body] || h.probing {
		return
	}
	f := h.forks[node]
	if f == nil {
		f = &fork{in: h.frame.fn.body, tests: slices.Clone(tests)}
		h.forks[node] = f
	}
	f.entered, f.skipped = f.entered || entered, f.skipped || skipped
}

// unreached gives the code that did not run because a fork went only one way.
func (f *fork) unreached(node ast.Node) []ast.Node {
	var taken, other ast.Stmt
	switch node := node.(type) {
	case *ast.IfStmt:
		if taken, other = node.Body, node.Else; !f.entered {
			taken, other = node.Else, node.Body
		}
	default:
		if f.entered {
			return nil
		}
		return []ast.Node{node}
	}
	var dead []ast.Node
	if other != nil {
		dead = append(dead, other)
	}
	if block, ok := taken.(*ast.BlockStmt); ok && len(block.List) > 0 && jumps(block.List[len(block.List)-1]) {
		dead = append(dead, after(node, f.in.block)...)
	}
	return dead
}

func jumps(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}

// after gives the statements of a function that come after a node.
func after(node ast.Node, function *ast.BlockStmt) (later []ast.Node) {
	ast.Inspect(function, func(n ast.Node) bool {
		if n != nil && n.Pos() >= node.End() {
			later = append(later, n)
		}
		return n != nil && n.Pos() < node.Pos() && n.End() >= node.End()
	})
	return later
}

// leadsToClient reports whether code mentions a client's publish, or a function that may lead to a client.
func (h *history) leadsToClient(in *body, code []ast.Node) (leads bool) {
	for _, root := range code {
		ast.Inspect(root, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && !leads {
				if f, ok := in.pkg.Info.Uses[id].(*types.Func); ok && h.bodyOf(f.Origin()) != nil {
					leads = h.relevant[h.bodyOf(f.Origin())]
				} else {
					leads = lexicon.IndirectSender.Has(id.Name) || ok && h.mayLeadToClient(id.Name)
				}
			}
			return !leads
		})
	}
	return leads
}
