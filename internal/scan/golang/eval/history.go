package eval

import (
	"go/ast"
	"go/types"
	"maps"
)

// A run follows one request, one message and one turn of an endless loop. So it sees
// state as it is at first, and never gets to a publish that waits for earlier turns:
//
//	if len(b.pending) == 0 {
//		return
//	}
//	publish(b.pending)
//
// The same goes for what a library may have set, as in "db.Reload(&order)" before "if order.Paid".
//
// Where that seems to have happened, the program is run again with those variables
// open: they hold what they did, or anything else. Only new publishes are taken from
// that run, as it knows less of everything else.

// history is what a run learns of the state that outlasts a turn.
type history struct {
	*machine
	// assigning is the variable or field that is being assigned, or one of whose items is.
	assigning *types.Var
	// turnSince is the serial of the last cell that existed before the innermost loop of unknown length.
	turnSince int
	// lasting holds the variables that a turn leaves changed for later ones.
	lasting map[*types.Var]bool
	// lent holds the variables that code without source may have set, and lentTypes the structs whose fields are among them.
	lent      map[*types.Var]bool
	lentTypes map[*types.Struct]bool
	// forks holds the ways that each branching statement went, in the functions that may lead to a client.
	forks map[ast.Node]*fork
	// open holds the variables that are open in this run, and earlier what each may hold.
	open    map[*types.Var]bool
	earlier map[*types.Var]alt
}

func newHistory(m *machine, open map[*types.Var]bool) history {
	return history{
		machine: m, lasting: map[*types.Var]bool{}, lent: map[*types.Var]bool{}, lentTypes: map[*types.Struct]bool{},
		forks: map[ast.Node]*fork{}, open: open, earlier: map[*types.Var]alt{},
	}
}

// assignTo says what the stores that follow are to, until the function that it gives is called.
func (h *history) assignTo(target ast.Expr) (done func()) {
	outer := h.assigning
	h.assigning = h.variableAt(target)
	return func() { h.assigning = outer }
}

func (h *history) noteLasting(c *cell) {
	outlasts := c.serial <= h.turnSince || h.tasks.phase > phaseHook && c.serial <= h.tasks.taskSince || h.message != nil && c.serial <= h.message.since
	if h.assigning != nil && outlasts && !h.probing && !h.initializing {
		h.lasting[h.assigning.Origin()] = true
	}
}

// noteLent takes a call that is not followed. It may write through any pointer that it is given.
func (h *history) noteLent(c *call) {
	for i, arg := range c.args {
		if _, isPointer := arg.(pointer); !isPointer {
			continue
		}
		if takesAddress(c, i) {
			if variable := h.variableAt(c.expr.Args[i].(*ast.UnaryExpr).X); variable != nil && !hasFields(variable.Type()) {
				h.lent[variable.Origin()] = true
			}
		}
		h.lendFields(h.typeOf(arg))
	}
}

func hasFields(t types.Type) bool {
	_, ok := underlying(pointee(t)).(*types.Struct)
	return ok
}

// lendFields takes only exported fields, as no other package can set the rest.
func (h *history) lendFields(t types.Type) {
	s, ok := underlying(pointee(t)).(*types.Struct)
	if !ok || h.lentTypes[s] || h.inModel(t) {
		return
	}
	h.lentTypes[s] = true
	for f := range s.Fields() {
		if _, nested := f.Type().Underlying().(*types.Struct); nested {
			h.lendFields(f.Type())
		} else if f.Exported() && h.isState(f) {
			h.lent[f.Origin()] = true
		}
	}
}

func (h *history) isOpen(variable *types.Var) bool {
	return h.open != nil && variable != nil && h.open[variable.Origin()] && !h.probing
}

// withHistory gives what a variable may hold, given that it holds v in this turn.
func (h *history) withHistory(v value, variable *types.Var) value {
	if !h.isOpen(variable) {
		return v
	}
	past, made := h.earlier[variable.Origin()]
	if !made {
		u := h.lost(variable.Pos(), variable.Name()+" changes while the program runs", h.resolve(variable.Type()))
		u.name = variable.Name()
		h.variableOf(u)
		past = alt{h.space.Maybe(), u}
		h.earlier[variable.Origin()] = past
	}
	return h.narrow(h.choose([]alt{past, {h.space.Not(past.when), v}}))
}

// toOpen gives the variables to open in another run, or nil if none would show more.
func (h *history) toOpen() map[*types.Var]bool {
	maps.DeleteFunc(h.lasting, func(v *types.Var, _ bool) bool { return !h.isState(v) })
	if maps.Copy(h.lasting, h.lent); len(h.lasting) == 0 {
		return nil
	}
	causes := newCauses(h.machine)
	for node, f := range h.forks {
		if f.entered && f.skipped || !h.leadsToClient(f.in, f.unreached(node)) {
			continue
		}
		for _, test := range f.tests {
			causes.of(test, f.in, 0)
		}
	}
	maps.Copy(causes.found, h.open)
	if len(causes.found) == len(h.open) {
		return nil
	}
	return causes.found
}

// isState leaves out what the run already takes as unknown, and what a program is wired from.
func (h *history) isState(v *types.Var) bool {
	_, isChan := v.Type().Underlying().(*types.Chan)
	_, isFunction := v.Type().Underlying().(*types.Signature)
	counter := !v.IsField() && isBasic(v.Type(), types.IsNumeric|types.IsBoolean)
	return !h.volatile[v] && !counter && !isChan && !isFunction && !isClientObject(v.Type()) && !holdsFunctions(element(v.Type())) && v.Type() != errorType
}
