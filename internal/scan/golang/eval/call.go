package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// frame is one call of a function. It outlives the call, as evidence.
type frame struct {
	fn     *function
	pkg    *load.Package
	caller *frame
	// site and args are those of the call that made the frame.
	site     token.Pos
	args     []value
	typeArgs typeArgs

	env *binding
	// entry is the path on which the function was called.
	entry    *logic.Cond
	failing  failing
	role     role
	results  []*cell
	exits    []exit
	deferred []task
	// started holds the goroutines that have not been waited for.
	started []*task
	// jumps holds the paths that a goto has sent ahead to each label.
	jumps map[string]*logic.Cond
	// endless is set where a path stopped to wait, rather than died.
	endless bool
	// turn tells apart the turns of the loops that are being unrolled.
	turn int
	// failedAt is where a handler may return an error to its library.
	failedAt token.Pos
	// examinations is the machine's count when the function was called.
	examinations int
	// message is the one that was being followed then, and tests how often it had been tested.
	message *delivering
	tests   int
	// left is the frame by which the calls have left the service's own code, if they have.
	left *frame
	// command is the subcommand that is running, of which a process runs only one.
	command *body
}

// call is a call whose arguments have been evaluated.
type call struct {
	pos  token.Pos
	args []value
	// spread is set for f(args...).
	spread bool
	// expr is nil where the call is made by code without source.
	expr *ast.CallExpr
}

func (c *call) arg(i int) value {
	if i < 0 || i >= len(c.args) {
		return &unknown{pos: c.pos, why: "the call has no such argument"}
	}
	return c.args[i]
}

// projectSite gives the innermost call that is made outside any model.
func (f *frame) projectSite(m *machine) token.Pos {
	for ; f != nil; f = f.caller {
		if m.inProject(f.site) {
			return f.site
		}
	}
	return token.NoPos
}

func (m *machine) inProject(pos token.Pos) bool {
	pkg := m.prog.PackageAt(pos)
	return pkg != nil && pkg.Origin != load.Model
}

func (b *body) typeParams() []*types.TypeParam {
	return slices.Collect(b.signature.TypeParams().TypeParams())
}

func (m *machine) evalCall(e *ast.CallExpr) value {
	if v, ok := m.evalConversion(e); ok {
		return v
	}
	if id, ok := ast.Unparen(e.Fun).(*ast.Ident); ok {
		if builtin, ok := m.frame.pkg.Info.Uses[id].(*types.Builtin); ok {
			return m.evalBuiltin(builtin.Name(), e)
		}
	}
	callee, c := m.prepareCall(e)
	return m.askedOfError(m.apply(callee, c), e)
}

// callPosition tells apart the calls of a chain, which all start at one place.
func callPosition(e *ast.CallExpr) token.Pos {
	if sel, ok := e.Fun.(*ast.SelectorExpr); ok {
		if _, chained := sel.X.(*ast.CallExpr); chained {
			return sel.Sel.Pos()
		}
	}
	return e.Pos()
}

func (m *machine) prepareCall(e *ast.CallExpr) (value, *call) {
	callee := m.eval(e.Fun)
	c := &call{pos: callPosition(e), spread: e.Ellipsis.IsValid(), expr: e}
	if sel := selectorOf(c); sel != nil && m.clients.MayMoveMessages(sel.Sel.Name) {
		m.result.Called[sel.Sel.Pos()] = true
	}
	for _, arg := range e.Args {
		v := m.eval(arg)
		if results, ok := v.(*tuple); ok && len(e.Args) == 1 {
			c.args = *results
		} else {
			c.args = append(c.args, m.boxed(m.component(v, 0), arg, callee, len(c.args)))
		}
	}
	return callee, c
}

// boxed gives an argument the type that an interface parameter would remember,
// where the value has lost its own.
func (m *machine) boxed(v value, arg ast.Expr, callee value, i int) value {
	f, declared := callee.(*function)
	if !declared || i >= f.body.signature.Params().Len() || !isInterface(f.body.signature.Params().At(i).Type()) {
		return v
	}
	static := m.staticType(arg)
	if _, named := pointee(static).(*types.Named); !named || isInterface(static) || opaque(static) && !isPointer(static) {
		return v
	}
	return m.each(m.nonNil(v), func(v value) value {
		if u, ok := v.(*unknown); ok && m.typeOf(u) == nil {
			return m.as(u, static)
		} else if v == (null{}) && isPointer(static) {
			return m.lost(arg.Pos(), "it was not seen to be made", static)
		}
		return v
	})
}

// apply calls any value.
func (m *machine) apply(callee value, c *call) value {
	m.steps++
	if several, ok := m.narrow(callee).(*choice); ok && !several.alts[0].when.ReadsMessage() {
		m.failing.guessed++
		defer func() { m.failing.guessed-- }()
	}
	return m.each(callee, func(callee value) value {
		if m.path == logic.False {
			return null{}
		}
		switch callee := callee.(type) {
		case *function:
			return m.invoke(callee, c)
		case *unknown:
			return m.callUnknown(callee, c)
		case null:
			m.callNil(c)
		}
		return m.lost(c.pos, "it comes from a function value that could not be followed", nil)
	})
}

func (m *machine) enter(f *function, c *call, used *usage) value {
	caller, message, errorTests := m.frame, m.message, m.errorTests
	fr := &frame{
		fn: f, pkg: f.body.pkg, caller: caller, site: c.pos, args: c.args, typeArgs: m.infer(f, c.args),
		env: f.env, entry: m.path, failing: m.failing, role: max(f.body.role(), caller.role), examinations: m.examinations,
	}
	if fr.command, fr.left = caller.command, m.leaving(fr, c); f.isCommand {
		fr.command = f.body
	}
	if message != nil {
		fr.message, fr.tests = message, message.recorder.Tests()
	}
	m.frame, used.active = fr, append(used.active, fr)
	m.effort.depth++
	m.bindParameters(f, c)
	m.noteStub(f.body.block.List, f.body.block.Lbrace, f.body.block.Rbrace)
	m.block(f.body.block.List)
	v := m.leave()
	m.requeues.noteHandlerLeft(fr)
	m.effort.depth--
	m.frame, m.errorTests, used.active = caller, errorTests, used.active[:len(used.active)-1]
	// A message that was received within the call stays there unless it is returned.
	if m.message != message && m.carried(v) == 0 {
		m.message, m.path = message, fr.entry
	}
	return v
}

func (m *machine) bindParameters(f *function, c *call) {
	signature := f.body.signature
	if signature.Recv() != nil && f.receiver != nil {
		m.declare(signature.Recv(), f.receiver)
	}
	last := signature.Params().Len() - 1
	for i := range last + 1 {
		param := signature.Params().At(i)
		switch {
		case i == last && signature.Variadic() && !c.spread && c.expr == nil && len(c.args) <= i:
			m.declare(param, m.parameter(param))
		case i == last && signature.Variadic() && !c.spread:
			m.declare(param, listOf(param.Type(), c.args[min(i, len(c.args)):]...))
		case i < len(c.args) && c.args[i] != nil:
			m.declare(param, m.assignable(c.args[i], param.Type()))
		default:
			m.declare(param, m.parameter(param))
		}
	}
	for r := range signature.Results().Variables() {
		if r.Name() != "" {
			m.frame.results = append(m.frame.results, m.declare(r, m.zero(r.Type())))
		}
	}
}

// parameter gives an argument that code without source passes in.
func (m *machine) parameter(param *types.Var) *unknown {
	u := m.lost(param.Pos(), "it is a parameter of a function that is called from outside the scanned code", m.resolve(param.Type()))
	u.name = param.Name()
	return u
}

// assignable gives v the named type of where it goes, as assignment does.
func (m *machine) assignable(v value, target types.Type) value {
	named, ok := types.Unalias(target).(*types.Named)
	if !ok || named.NumMethods() == 0 || types.IsInterface(named) {
		return v
	}
	if _, isRecord := v.(*record); isRecord {
		return v
	}
	return retyped(v, m.resolve(named))
}
