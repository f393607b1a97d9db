package eval

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// packageMember gives a name from a package that has no source.
func (m *machine) packageMember(pkg *types.Package, name string) value {
	if kind, ok := reflectKinds[name]; ok && pkg.Path() == "reflect" {
		return number{n: kind}
	}
	// One identity for each, so that two mentions of pb.StatusDone are equal.
	id := pkg.Path() + "." + name
	if m.foreign[id] == nil {
		m.foreign[id] = &unknown{pkg: pkg.Path(), name: name, why: pkg.Name() + "." + name + " is declared in " + pkg.Path() + ", which was not read"}
	}
	return m.foreign[id]
}

func (m *machine) targetOf(callee *unknown) target {
	t := target{pkg: callee.pkg, name: callee.name, receiver: callee.of, holds: callee.holds}
	if callee.kind == result {
		t.name = cmp.Or(callee.alias, t.name)
	}
	if callee.of == nil {
		return t
	}
	t.receiverType = cmp.Or(typeName(m.typeOf(callee.of)), typeName(callee.abstract), "?")
	if u, ok := m.deref(callee.of).(*unknown); ok {
		t.receiverName, t.holds = u.label(), u.holds
	}
	return t
}

// callUnknown makes a call of something that has no source.
func (m *machine) callUnknown(callee *unknown, c *call) value {
	if callee.native != nil {
		return callee.native(c)
	}
	if wrapped, ok := callee.holds.(*function); ok && callee.kind == result && wrapped.body.signature.Params().Len() == len(c.args) && len(c.args) > 0 {
		return m.invoke(wrapped, c) // a library's middleware calls what it wraps
	}
	t := m.targetOf(callee)
	if worker, ok := t.holds.(*function); ok && lexicon.PoolJob.Has(t.name) && worker.body.signature.Params().Len() == len(c.args) {
		return m.invoke(worker, c)
	}
	if callee.abstract != nil && m.purposeOf(t) != lexicon.Observe {
		if v, ok := m.callImplementers(callee, c); ok {
			return v
		}
	}
	if row, ok := m.clients.Find(t.pkg, t.receiverType, t.name, len(c.args)); ok && m.client.fitsRow(row, t, c) {
		return m.client.perform(row, t.receiver, c)
	}
	for _, known := range [...]func(target, *call) value{m.std.callStandard, m.settings.callSettings, m.callCodec, m.std.callReflect, m.injector.callInjector} {
		if v := known(t, c); v != nil {
			return v
		}
	}
	return m.callUnseen(callee, t, c)
}

func (m *machine) callUnseen(callee *unknown, t target, c *call) value {
	why := m.purposeOf(t)
	carries := m.carried(c.args...)
	if m.writesOut(t, c) {
		why, carries = lexicon.Work, carries&^carriesDelivery
	}
	if i := slices.IndexFunc(c.args, holdsFunction); i >= 0 && lexicon.Retrying.Has(t.name) && givesValue(c.args[i].(*function)) {
		return m.invoke(c.args[i].(*function), &call{pos: c.pos})
	}
	// A call that runs a function, as db.Transaction does, begins before that function.
	given := m.noteUnseenAct(callee, t, c, why, carries)
	if why != lexicon.Observe || !lexicon.Observing.Has(t.name) {
		m.handToUnseen(t, c, why != lexicon.Work && why != lexicon.Read && !lexicon.Registering.Has(t.name))
	}
	if why == lexicon.Work {
		m.openTables(t, c)
	}
	if why != lexicon.Observe && !m.modelled[t.pkg] {
		m.lend(c)
	}
	m.requeues.noteSettled(t.pkg, t.name, t.receiver, c)
	m.noteRejected(t.name, c.pos)
	if why == lexicon.Observe && lexicon.Dying.Has(t.name) && len(c.args) > 0 {
		return m.die(c.pos)
	}
	if isString(t.receiver) && lexicon.SettingsPackage.Has(t.pkg) && lexicon.Accessor.Has(strings.TrimPrefix(t.name, "Must")) {
		return t.receiver
	}
	if v := m.callAccessor(t, c); v != nil {
		return v
	}
	if field, getter := strings.CutPrefix(t.name, "Get"); getter && field != "" && len(c.args) == 0 && t.receiver != nil {
		return m.methodOf(t.receiver, field, c.pos)
	}
	if callee.subject != nil && len(c.args) == 0 || callee.kind == delivery {
		return callee // d.RoutingKey(), on a library's own message type
	}
	r := &unknown{kind: result, name: t.name, pkg: t.pkg, pos: c.pos, query: callee.query}
	if len(c.args) == 0 && (t.name == "String" || t.name == "Hex") && t.receiverName != "" {
		r.name = cmp.Or(m.receiverAsWritten(c), t.receiverName) // order.ID.String() is better known as {ID}
	}
	r.why = "it is the result of " + t.String() + ", which has no source here"
	if from, ok := c.arg(0).(*unknown); ok && from.opensSettings && len(c.args) == 1 && why == lexicon.Quiet { // io.ReadAll(file)
		return from
	}
	r.opensSettings = m.settings.noteFiles(t, c)
	if r.carries = (carries | m.carried(t.receiver)) &^ carriesDelivery; why == lexicon.Observe {
		r.carries = 0
	}
	switch {
	case why == lexicon.Read && m.message != nil:
		r.loaded = true
	case isDigest(t.pkg):
		r.share = min(given.Takes, dispatch.Labels)
	case why != lexicon.Observe:
		r.share, r.loaded = given.Takes, given.Loaded
	}
	if !lexicon.TextPackage.Has(t.pkg) && !lexicon.Testing.Has(t.name) && t.pkg != "" {
		r.carries &^= carriesKey
	}
	if signature, ok := underlying(callee.typ).(*types.Signature); ok {
		return m.unknownResults(signature, r)
	}
	for _, arg := range c.args {
		if f, ok := arg.(*function); ok {
			r.holds = f
		} else if ctx, ok := arg.(*unknown); ok && ctx.scope != nil {
			r.scope = ctx.scope
		}
	}
	if why != lexicon.Observe {
		m.outbox.noteDatabase(t, c, r)
		m.fillArguments(t, c, r)
		m.relay.noteRelayed(t, c)
	}
	if why == lexicon.Work {
		m.client.noteUndescribedClient(t, c)
	}
	return r
}

// givesValue reports whether a function returns a value and an error. A Boolean says whether to try again, and is not passed on.
func givesValue(f *function) bool {
	results := f.body.signature.Results()
	return results.Len() == 2 && !isBasic(results.At(0).Type(), types.IsBoolean)
}

// receiverAsWritten gives the variable or field whose method is called, or "".
func (m *machine) receiverAsWritten(c *call) string {
	if method := selectorOf(c); method != nil && m.variableAt(method.X) != nil {
		return m.variableAt(method.X).Name()
	}
	return ""
}

// selectorOf gives the "x.f" of a call, or nil.
func selectorOf(c *call) *ast.SelectorExpr {
	if c.expr == nil {
		return nil
	}
	method, _ := c.expr.Fun.(*ast.SelectorExpr)
	return method
}

// writesOut reports whether a call of the standard library writes to a file or a
// connection, rather than to the terminal, a buffer or a hash.
func (m *machine) writesOut(t target, c *call) bool {
	if m.message == nil || !lexicon.StreamPackage.Has(t.pkg) || !lexicon.Writing.Has(t.name) {
		return false
	}
	destination := cmp.Or(t.holds, t.receiver, c.arg(0))
	u, ok := destination.(*unknown)
	return ok && u.name != "Stdout" && u.name != "Stderr" && u.name != "Discard" && !isDigest(u.pkg)
}

func isDigest(pkg string) bool {
	return strings.HasPrefix(pkg, "hash") || strings.HasPrefix(pkg, "crypto")
}

// openTables notes that a registry is handed to code that may add to it: by itself,
// or as the field of a router that is passed to a function of a missing package.
func (m *machine) openTables(t target, c *call) {
	depth := 0
	if t.receiver == nil && !lexicon.RegisteringServer.Has(t.name) && !strings.HasPrefix(t.pkg, "net") {
		depth = 2
	}
	for _, arg := range c.args {
		m.walk(arg, depth, func(v value) bool {
			if registry, ok := v.(table); ok && holdsFunctions(element(registry.typ)) {
				m.openTable(registry, c.pos)
			}
			return true
		})
	}
}

func holdsFunctions(item types.Type) bool {
	abstract, isAbstract := underlying(item).(*types.Interface)
	_, isStruct := underlying(pointee(item)).(*types.Struct)
	return holdsHandlers(item) && !isStruct && (!isAbstract || abstract.NumMethods() > 0)
}

func isOutcome(v value) bool {
	u, ok := v.(*unknown)
	return ok && u.kind == result && u.carries != 0
}

// callKnown makes the call of a declared function that is better not entered.
func (m *machine) callKnown(f *function, c *call) (value, bool) {
	b := f.body
	if b.object != nil && m.clients.Names(b.name()) {
		receiver := ""
		if b.signature.Recv() != nil {
			receiver = typeName(b.signature.Recv().Type())
		}
		if row, ok := m.clients.Find(b.pkg.Path, receiver, b.name(), -1); ok {
			return m.client.perform(row, f.receiver, c), true
		}
	}
	switch {
	case b.block == nil:
		m.requeues.noteSettled(b.pkg.Path, b.name(), f.receiver, c)
		m.noteRejected(b.name(), c.pos)
		u := &unknown{name: b.name(), pos: c.pos, why: "it is the result of " + b.name() + ", which has no source here"}
		return m.unknownResults(b.signature, u), true
	case b.object != nil && b.pkg.Origin != load.Model && len(c.args) >= 2 && lexicon.RegisteringServer.Has(b.name()) && m.generated(b.node.Pos()):
		m.handToUnseen(target{name: b.name()}, c, false)
		return null{}, true
	case m.message != nil && !m.probing:
		return m.matchers.callMatcher(f, c)
	}
	return nil, false
}
