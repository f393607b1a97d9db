package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Evidence cites the service's own code wherever it has a line to show: the call of a shared
// wrapper, and the callback that a shared loop is given. Nothing here can change a verdict.

// ownPackages tells a program's own packages from those that it may share with others.
//
// They are those below the folder that holds its "cmd", or below its own where there is none. Where
// packages elsewhere are named after it, as internal/billing is for cmd/billing, they are those.
func ownPackages(entry *load.Package, closure []*load.Package) map[*load.Package]bool {
	dir := filepath.ToSlash(entry.Dir) + "/"
	home, name := dir, "/"+filepath.Base(entry.Dir)+"/"
	if cmd := strings.LastIndex(dir, "/cmd/"); cmd >= len(entry.Module.Dir) {
		home = dir[:cmd+1]
	}
	below, named := map[*load.Package]bool{}, map[*load.Package]bool{}
	for _, pkg := range closure {
		if pkg.Origin == load.Model || pkg.Module != entry.Module {
			continue
		}
		other := filepath.ToSlash(pkg.Dir) + "/"
		if strings.HasPrefix(other, home) {
			below[pkg] = true
		}
		if strings.HasPrefix(other, dir) || strings.Contains(other[min(len(entry.Module.Dir), len(other)):], name) && name != "/cmd/" {
			named[pkg] = true
		}
	}
	namedElsewhere := slices.ContainsFunc(closure, func(pkg *load.Package) bool {
		return named[pkg] && !strings.HasPrefix(filepath.ToSlash(pkg.Dir)+"/", dir)
	})
	if namedElsewhere && (home == dir || len(home) == len(entry.Module.Dir)+1) {
		return named
	}
	return below
}

// leaving gives the frame by which a call of f has left the service's own code, or nil if it has not, or if a library makes the call.
func (m *machine) leaving(f *frame, c *call) *frame {
	switch {
	case m.own[f.pkg] || c.expr == nil && m.message == nil:
		return nil
	case m.own[f.caller.pkg] && c.expr != nil:
		return f
	}
	return f.caller.left
}

// ownCall gives the place in the service's own code that has led to the running code, if that is shared.
// The call that started a loop has not led to what the loop does with a message.
func (m *machine) ownCall() token.Pos {
	if left := m.frame.left; left != nil && left.message == m.message {
		return left.site
	}
	return token.NoPos
}

// publishedFrom gives facts.Publish.From for the client call at pos.
func (m *machine) publishedFrom(pos token.Pos, key *text, body value) (from facts.Position) {
	if own := m.ownCall(); own.IsValid() && !m.own[m.prog.PackageAt(m.siteOf(pos, key, body))] {
		return m.prog.Position(own)
	}
	return from
}

// noteHandedOn moves a consumer's place to the callback that is given every message before any work is done:
//
//	for d := range deliveries { handle(ctx, d) }
//
// Middleware hands on in its turn. A closure within the present handler is a part of it, and the place never moves back to shared code.
func (m *machine) noteHandedOn(f *function, c *call, carries carried) {
	message := m.message
	if message == nil || m.probing || carries < carriesContent || c.expr == nil || !m.inProject(f.body.node.Pos()) || !message.receivedAt.IsValid() {
		return
	}
	fromOwn, toOwn := m.own[m.prog.PackageAt(message.receivedAt)], m.own[f.body.pkg]
	within := m.frame.fn != nil && m.frame.fn.body.node.Pos() <= f.body.node.Pos() && f.body.node.End() <= m.frame.fn.body.node.End()
	// An own handler hands on all of the message, or is a closure that adapts it for the real one.
	adapts := m.frame.fn != nil && m.frame.fn.body.object == nil && m.frame.fn.body.node.Pos() == message.receivedAt
	if within || fromOwn && (!toOwn || carries < carriesKey && !adapts) || (fromOwn || !toOwn) && !m.callsValue(c.expr) {
		return
	}
	if m.space.Project(m.path) == logic.True && m.failing.atAll == 0 && m.carried(c.args...) >= carriesContent && !message.recorder.Worked(m.path) {
		message.receivedAt, message.handedOn = f.body.node.Pos(), true
	}
}

// callsValue reports whether a call is of a variable or a field, and not of a function or a method that it names.
func (m *machine) callsValue(e *ast.CallExpr) bool {
	_, isVariable := m.frame.pkg.Info.Uses[lastName(e.Fun)].(*types.Var)
	return isVariable
}

// pickedHere gives a text that is read from another package's table or variable the place where it is read, as a constant has:
//
//	events.Keys[events.OrderPaid]
func (m *machine) pickedHere(v value, e ast.Expr) value {
	t, ok := v.(*text)
	if !ok || t.origin == nil || len(t.origin.from) > 0 || len(t.defaults) > 0 || t.origin.declared.IsValid() || !m.namesForeignVariable(e) {
		return v
	}
	picked := *t
	picked.origin = &origin{pos: e.Pos(), constant: t.origin.constant, frame: m.frame, declared: t.origin.pos}
	if entry, ok := e.(*ast.IndexExpr); ok {
		picked.origin.index = m.constantNamed(entry.Index)
	}
	return &picked
}

// namesForeignVariable reports whether an expression is a fixed path into a variable of another package.
func (m *machine) namesForeignVariable(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.IndexExpr:
		_, isLiteral := e.Index.(*ast.BasicLit)
		return (isLiteral || m.constantNamed(e.Index) != nil) && m.namesForeignVariable(e.X)
	case *ast.SelectorExpr:
		v, ok := m.frame.pkg.Info.Uses[e.Sel].(*types.Var)
		return ok && !v.IsField() || m.namesForeignVariable(e.X)
	}
	return false
}

func (m *machine) constantNamed(e ast.Expr) *types.Const {
	c, _ := m.frame.pkg.Info.Uses[lastName(e)].(*types.Const)
	return c
}

// lastName gives the name in "name" or "x.name", or nil.
func lastName(e ast.Expr) *ast.Ident {
	if sel, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		return sel.Sel
	}
	name, _ := ast.Unparen(e).(*ast.Ident)
	return name
}
