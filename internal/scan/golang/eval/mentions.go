package eval

import (
	"go/ast"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// mentions is what the source of a package, or of a whole program, says without being run.
type mentions struct {
	// importers holds the functions that mention one of another package.
	importers map[*body][]*body
	// callers holds the functions that call a method whose body is not known where it is called.
	callers map[indirectCall][]*body
	// seeds are the functions that call a client themselves, or seem to.
	seeds []*body
	// volatile holds the flags and counters that other goroutines may change.
	volatile map[*types.Var]bool
	// reassigned holds the fields and globals that any statement assigns.
	reassigned map[*types.Var]bool
	// filled holds the fields and globals of which any statement assigns an item.
	filled    map[*types.Var]bool
	modeSites []modeSite
}

// indirectCall is one through an interface or, where that is nil, on a value whose type is missing.
type indirectCall struct {
	name    string
	through *types.Interface
}

func newMentions() mentions {
	return mentions{
		importers: map[*body][]*body{}, callers: map[indirectCall][]*body{},
		volatile: map[*types.Var]bool{}, reassigned: map[*types.Var]bool{}, filled: map[*types.Var]bool{},
	}
}

// mentionFinder reads one package.
type mentionFinder struct {
	*Index
	*packageIndex
}

func (g *mentionFinder) inspect(b *body, root ast.Node) {
	info := b.pkg.Info
	if b.object != nil && (b.pkg.Origin == load.Model && g.clients.Names(b.name()) || lexicon.IndirectSender.Has(b.name()) || keepsOutbox(b)) {
		g.seeds = append(g.seeds, b)
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			if signature, ok := info.TypeOf(n).(*types.Signature); ok {
				lit := &body{pkg: b.pkg, node: n, block: n.Body, signature: signature, users: []*body{b}, role: func() role { return roleOrdinary }}
				g.lits[n] = lit
				g.inspect(lit, n.Body)
			}
			return false
		case *ast.Ident:
			g.use(b, info.Uses[n])
		case *ast.BasicLit:
			if insertsIntoOutbox(n.Value) {
				g.seeds = append(g.seeds, b)
			}
		case *ast.CallExpr:
			g.callWithoutSource(b, n)
			if sel, ok := n.Fun.(*ast.SelectorExpr); ok {
				g.noteModeSite(b, sel, len(n.Args))
			}
		case *ast.SelectorExpr:
			g.noteModeSite(b, n, -1)
		case *ast.IncDecStmt:
			g.assigned(b, n.X)
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				g.assigned(b, target)
			}
		}
		return true
	})
}

func (g *mentionFinder) use(b *body, object types.Object) {
	var used *body
	switch object := object.(type) {
	case *types.Func:
		if used = g.bodyOf(object.Origin()); used == nil {
			called := indirectCall{name: object.Name()}
			if receiver := object.Origin().Signature().Recv(); receiver != nil {
				called.through, _ = receiver.Type().Underlying().(*types.Interface)
			}
			g.callers[called] = withUser(g.callers[called], b)
		}
	case *types.Var:
		if init := g.initializerOf(object); init != nil {
			used = init.uses
		} else if _, callable := object.Type().Underlying().(*types.Signature); callable && lexicon.IndirectSender.Has(object.Name()) {
			g.seeds = append(g.seeds, b)
		}
	}
	switch {
	case used == nil:
	case used.pkg == b.pkg:
		used.users = withUser(used.users, b)
	default:
		g.importers[used] = withUser(g.importers[used], b)
	}
}

func withUser(users []*body, b *body) []*body {
	if len(users) > 0 && users[len(users)-1] == b {
		return users
	}
	return append(users, b)
}

func (g *mentionFinder) callWithoutSource(b *body, call *ast.CallExpr) {
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || b.pkg.Info.Uses[sel.Sel] != nil {
		return
	}
	name := sel.Sel.Name
	_, mayBeMode := g.clients.ModeSetter(name, -1) // Tx and Confirm are everyday names
	if g.clients.Names(name) && name != "Get" && !mayBeMode || lexicon.IndirectSender.Has(name) {
		g.seeds = append(g.seeds, b)
	}
	if x, ok := sel.X.(*ast.Ident); ok {
		if _, qualified := b.pkg.Info.Uses[x].(*types.PkgName); qualified {
			return
		}
	}
	if !valid(b.pkg.Info.TypeOf(sel.X)) {
		g.callers[indirectCall{name: name}] = withUser(g.callers[indirectCall{name: name}], b)
	}
}

// assigned notes state that outlives the statement: "c.closed = true" in a
// method, a global, or a variable that a function literal has captured.
func (g *mentionFinder) assigned(b *body, target ast.Expr) {
	var variable *types.Var
	shared := false
	switch target := ast.Unparen(target).(type) {
	case *ast.Ident:
		if variable, _ = b.pkg.Info.Uses[target].(*types.Var); variable != nil {
			shared = variable.Pos() < b.node.Pos() || variable.Pos() > b.node.End()
		}
	case *ast.SelectorExpr:
		variable, _ = b.pkg.Info.Uses[target.Sel].(*types.Var)
		if x, ok := target.X.(*ast.Ident); ok {
			base, _ := b.pkg.Info.Uses[x].(*types.Var)
			shared = base == nil || base.Kind() == types.RecvVar
		}
	case *ast.IndexExpr:
		if container := variableIn(b.pkg.Info, target.X); container != nil && container.Kind() != types.LocalVar {
			g.filled[container.Origin()] = true
		}
	}
	if variable == nil || b.pkg.Origin == load.Model {
		return
	}
	if variable = variable.Origin(); variable.IsField() || g.initializerOf(variable) != nil {
		g.reassigned[variable] = true
	}
	if shared && isBasic(variable.Type(), types.IsBoolean|types.IsNumeric) {
		g.volatile[variable] = true
	}
}
