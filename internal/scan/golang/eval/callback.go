package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// handToUnseen treats the functions and objects passed to code without source
// as called by it: routes, commands, hooks, gRPC services.
func (m *machine) handToUnseen(t target, c *call, onlyFunctions bool) {
	if m.probing {
		return
	}
	handed := c.args
	if opaque(m.typeOf(t.receiver)) || holdsFunction(t.receiver) { // cmd.Execute(), next.ServeHTTP(w, r)
		handed = append(slices.Clip(handed), t.receiver)
	}
	var visit func(v value, p phase, depth int)
	visit = func(v value, p phase, depth int) {
		m.walk(v, reach, func(v value) bool {
			if _, isChoice := v.(*choice); isChoice {
				return true
			}
			typ := m.typeOf(v)
			if f, ok := v.(*function); ok {
				m.callBack(f, t, p, c.pos)
			} else if r, ok := v.(*record); ok && depth < reach && (typ == nil || opaque(typ) || !m.inProject(typePos(typ))) {
				for _, f := range r.fields {
					visit(asCommand(typ, f), hookPhase(f.name, p), depth+1)
				}
				return false
			} else if named, ok := pointee(typ).(*types.Named); ok && m.inProject(named.Obj().Pos()) {
				if !onlyFunctions && m.message == nil {
					m.callMethods(v, named, lexicon.Registering.Has(t.name), c.pos)
				}
				return false
			}
			return true
		})
	}
	for _, v := range handed {
		visit(v, hookPhase(t.name, phaseCallback), 0)
	}
}

// handByField treats what is stored in a field of a library's object as handed to that
// library. So is a function that is stored in a generated server, as go-swagger's routes are.
func (m *machine) handByField(p pointer, v value) {
	r, ok := p.cell.value.(*record)
	if !ok || m.message != nil || p.path == "" {
		return
	}
	if r.rest != nil && r.rest.assigned == p.cell && r.rest.pkg != "" {
		m.handToUnseen(target{pkg: r.rest.pkg, name: p.path}, &call{pos: r.rest.pos, args: []value{v}}, false)
	} else if f, ok := v.(*function); ok && m.relevant[f.body] && m.generated(typePos(r.typ)) {
		m.handToUnseen(target{name: p.path}, &call{pos: f.body.node.Pos(), args: []value{v}}, true)
	}
}

func typePos(t types.Type) token.Pos {
	if named, ok := pointee(t).(*types.Named); ok {
		return named.Obj().Pos()
	}
	return token.NoPos
}

// asCommand gives the value of a library's field, marked if it is what a subcommand runs: cobra.Command{Run: serve}.
func asCommand(owner types.Type, f field) value {
	run, ok := f.value.(*function)
	if !ok || typeName(owner) != "Command" || !lexicon.CommandBody.Has(f.name) {
		return f.value
	}
	marked := *run
	marked.isCommand = true
	return &marked
}

func hookPhase(name string, otherwise phase) phase {
	if lexicon.EarlyHook.Has(name) {
		return phaseHook
	}
	return otherwise
}

func (m *machine) callBack(f *function, by target, p phase, pos token.Pos) {
	run := func() { m.invoke(f, &call{pos: pos}) }
	if m.message != nil || lexicon.CallsAtOnce.Has(by.name) && by.receiverType != "Command" {
		defer m.restore(m.save())
		run()
		return
	}
	if id := m.fingerprint(f, nil); m.tasks.handed[id] == nil && !m.rearms(f) {
		m.tasks.handed[id] = f
		m.tasks.later(p, run)
		if slices.ContainsFunc(slices.Collect(f.body.signature.Params().Variables()), isDelivery) {
			m.client.strayHandlers = append(m.client.strayHandlers,
				strayHandler{f.body, m.step(pos, "the handler is passed to "+by.String()+", which has no source here")})
		}
	}
}

// rearms reports whether a callback is scheduling itself again, as a timer does.
func (m *machine) rearms(callback *function) bool {
	const maxGenerations = 2
	generations := 0
	for f := m.frame; f != nil; f = f.caller {
		if f.fn != nil && f.fn.body == callback.body {
			generations++
		}
	}
	return generations >= maxGenerations
}

// strayHandler takes deliveries, but only from a library that no row describes.
type strayHandler struct {
	body *body
	lost facts.Step
}

func isDelivery(param *types.Var) bool {
	named, ok := pointee(param.Type()).(*types.Named)
	return ok && named.Obj().Name() == "Delivery" && named.Obj().Pkg().Path() == clients.AMQP
}

// callMethods schedules the methods by which a framework may enter an object.
func (m *machine) callMethods(object value, named *types.Named, all bool, pos token.Pos) {
	for _, name := range m.exportedMethods(named) {
		if !all && !lexicon.EntryMethod.Has(name) {
			continue
		}
		if f, ok := m.methodOf(object, name, pos).(*function); ok {
			m.callBack(f, target{}, phaseCallback, pos)
			m.relay.noteRelayHandler(f, pos)
		}
	}
}

func (m *machine) exportedMethods(named *types.Named) []string {
	names, cached := m.methodNames[named]
	if !cached {
		for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
			if selection.Obj().Exported() {
				names = append(names, selection.Obj().Name())
			}
		}
		m.methodNames[named] = names
	}
	return names
}

func (m *machine) generated(pos token.Pos) bool {
	pkg := m.prog.PackageAt(pos)
	return pkg != nil && slices.ContainsFunc(pkg.Files, func(file *ast.File) bool {
		return file.FileStart <= pos && pos < file.FileEnd && ast.IsGenerated(file)
	})
}

// startLibrary enters a tree that has no main by what it exports and does not
// call itself: functions first, then methods, on the objects that those made.
func (m *machine) startLibrary() {
	for _, pkg := range m.closure {
		if pkg.Origin != load.Scanned || pkg.Module != m.entry.Module {
			continue
		}
		for _, file := range pkg.Files {
			for _, decl := range file.Decls {
				if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.IsExported() {
					if object, ok := pkg.Info.Defs[decl.Name].(*types.Func); ok && !m.mentioned(m.bodyOf(object)) {
						m.enterExported(m.bodyOf(object))
					}
				}
			}
		}
	}
}

func (m *machine) enterExported(b *body) {
	c := &call{pos: b.node.Pos()}
	if b.signature.Recv() == nil {
		m.tasks.later(phaseMain, func() { m.invoke(&function{body: b}, c) })
		return
	}
	named, ok := pointee(b.signature.Recv().Type()).(*types.Named)
	if !ok || !m.relevant[b] {
		return
	}
	m.tasks.later(phaseCallback, func() {
		var receiver value = m.parameter(b.signature.Recv())
		if made := m.instances[named.Obj()]; len(made) > 0 {
			receiver = m.oneOf(made)
		}
		m.apply(m.methodOf(receiver, b.name(), c.pos), c)
	})
}
