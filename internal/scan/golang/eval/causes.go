package eval

import (
	"go/ast"
	"go/types"
)

// causes finds, from the source alone, the lasting variables that a test depends on.
type causes struct {
	m     *machine
	found map[*types.Var]bool
	// locals and functions hold what has been read, the latter with its least depth.
	locals    map[*types.Var]bool
	functions map[*body]int
	// methods holds the methods that ran, by name.
	methods map[string][]*body
}

func newCauses(m *machine) *causes {
	c := &causes{m: m, found: map[*types.Var]bool{}, locals: map[*types.Var]bool{}, functions: map[*body]int{}, methods: map[string][]*body{}}
	for b := range m.effort.usage {
		if b.object != nil && b.signature.Recv() != nil {
			c.methods[b.name()] = append(c.methods[b.name()], b)
		}
	}
	return c
}

// of reads an expression or, at a depth of calls, a whole function.
func (c *causes) of(code ast.Node, in *body, depth int) {
	ast.Inspect(code, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		switch object := in.pkg.Info.Uses[id].(type) {
		case *types.Var:
			if c.m.history.lasting[object.Origin()] && (depth <= 1 || object.Kind() != types.LocalVar) {
				c.found[object.Origin()] = true
			}
			if depth == 0 && object.Kind() == types.LocalVar && !c.locals[object] {
				c.locals[object] = true
				c.ofLocal(object, in)
			}
		case *types.Func:
			if b := c.m.bodyOf(object.Origin()); b != nil {
				c.ofFunction(b, depth+1)
				break
			}
			for _, b := range c.methods[id.Name] {
				c.ofFunction(b, depth+1)
			}
		}
		return true
	})
}

func (c *causes) ofFunction(b *body, depth int) {
	const maxDepth = 3
	if least, read := c.functions[b]; depth <= maxDepth && (!read || depth < least) && c.m.effort.usage[b] != nil {
		c.functions[b] = depth
		c.of(b.block, b, depth)
	}
}

// ofLocal reads whatever is assigned to a local variable.
func (c *causes) ofLocal(local *types.Var, in *body) {
	for in.object == nil && len(in.users) > 0 { // it may belong to the function around a literal
		in = in.users[0]
	}
	names := func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return ok && (in.pkg.Info.Defs[id] == local || in.pkg.Info.Uses[id] == local)
	}
	read := func(target ast.Expr, sources ...ast.Expr) {
		for i := 0; names(target) && i < len(sources); i++ {
			c.of(sources[i], in, 0)
		}
	}
	ast.Inspect(in.node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				read(target, n.Rhs...)
			}
		case *ast.ValueSpec:
			for _, name := range n.Names {
				read(name, n.Values...)
			}
		case *ast.RangeStmt:
			read(n.Key, n.X)
			read(n.Value, n.X)
		}
		return true
	})
}
