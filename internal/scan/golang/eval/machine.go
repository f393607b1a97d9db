// Package eval runs a Go program in the abstract, from its main function, to
// learn which names reach each call of a RabbitMQ client and under which
// conditions a delivery reaches work.
//
// Both sides of a branch run, each under its condition, and values remember the
// conditions that chose them. Calls are inlined, so two uses of one wrapper
// never mix. Goroutines and functions handed to unseen code run after main, and
// then each consumer gets one symbolic message.
//
// It assumes that errors do not happen, though it visits the code that handles
// them and lets a look-up find nothing. It runs the body of a loop once unless it
// knows the items. Whatever it cannot follow becomes an unknown, which remembers
// where it was lost.
package eval

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Result is what one program does with a broker.
type Result struct {
	// Service lacks its name and directory.
	Service facts.Service
	// Payloads holds the types that the service's facts refer to, by ID.
	Payloads map[string]types.Type
	// Roles says how the constants that reached a client call were used.
	Roles map[*types.Const]Role
	// Entered holds the function declarations that ran.
	Entered  map[ast.Node]bool
	Problems []facts.Problem
}

// Role is a set of uses of a constant.
type Role uint8

// The roles.
const (
	AsKey Role = 1 << iota
	AsPartOfKey
	AsExchange
	// AsOther is a queue, a header, a message type or a part of any name but a key.
	AsOther
)

// machine is the state of one run.
type machine struct {
	*Index
	ctx   context.Context //nolint:containedctx // a run is one long call
	entry *load.Package
	linked
	// given holds the values that the configuration gives to run-time names.
	given map[string][]string
	space *logic.Space

	// path is the condition under which the current statement runs.
	path  *logic.Cond
	frame *frame
	loops []*loop
	// message is set while a delivery is being followed.
	message *delivering
	// offer is a value that is on its way to the next receive on its channel.
	offer *offer
	// mishaps are the errors that the condition being evaluated has tested for.
	mishaps []mishap
	failing failing
	// examinations counts the times that a message has been decoded or tested.
	examinations int
	// probing is set while a function is tried out on concrete arguments.
	probing bool
	// initializing is set while a global gets its initial value.
	initializing bool
	// addressing is the frame that is evaluating the target of an assignment, which reads no field.
	addressing *frame
	// contentVariables holds the opaque variables that stand for a part of a message.
	contentVariables map[*logic.Var]content

	serial     int
	trail      *[]change
	trailSince int
	globalCell map[*types.Var]*cell

	budget
	scheduler
	members
	findings
	modes
	history
	// lentTables holds the maps that code without source may have changed.
	lentTables map[*cell]bool
	settings   map[string]value
	// done and syncMaps hold the state of each sync.Once and sync.Map.
	done     map[pointer]bool
	syncMaps map[pointer]*cell
	relay    relay
	injector injector
	outbox   outbox
	matchers map[matcherKey]facts.Op
}

// Run evaluates the program that starts in entry.
func Run(ctx context.Context, x *Index, entry *load.Package, given map[string][]string) Result {
	program := x.link(entry)
	m := newMachine(ctx, x, entry, program, given, nil)
	result := m.run()
	for spent, reruns := m.spent(), 0; reruns < maxReruns && spent < maxStepsToRerun; reruns++ {
		open := m.toOpen()
		if open == nil {
			break
		}
		m = newMachine(ctx, x, entry, program, given, open)
		result.addPublishes(m.run())
		spent += m.spent()
	}
	return result
}

func newMachine(ctx context.Context, x *Index, entry *load.Package, program linked, given map[string][]string, open map[*types.Var]bool) *machine {
	return &machine{
		Index: x, ctx: ctx, entry: entry, given: given, linked: program, history: newHistory(open), space: logic.NewSpace(), path: logic.True,
		globalCell: map[*types.Var]*cell{}, settings: map[string]value{}, matchers: map[matcherKey]facts.Op{},
		done: map[pointer]bool{}, syncMaps: map[pointer]*cell{},
		budget: newBudget(), scheduler: newScheduler(), members: newMembers(), findings: newFindings(),
		modes: modes{harmless: map[token.Pos]bool{}}, lentTables: map[*cell]bool{}, contentVariables: map[*logic.Var]content{},
	}
}

func (m *machine) run() Result {
	m.frame, m.serial = &frame{pkg: m.entry, entry: logic.True}, 1
	m.later(phaseMain, func() {
		for _, pkg := range m.closure {
			m.initialize(pkg)
		}
		m.start()
	})
	m.runTasks()
	return m.finish()
}

// start calls main, or in a library everything that is exported.
func (m *machine) start() {
	if main, ok := m.entry.Types.Scope().Lookup("main").(*types.Func); ok && m.bodyOf(main) != nil {
		m.invoke(&function{body: m.bodyOf(main)}, &call{pos: main.Pos()})
	} else {
		m.startLibrary()
	}
}

// initialize runs the initial values that may register something, and init functions.
func (m *machine) initialize(pkg *load.Package) {
	startup := m.of(pkg.Types).startup
	for _, variable := range startup.variables {
		m.global(variable)
	}
	for _, b := range startup.inits {
		m.invoke(&function{body: b}, &call{pos: b.node.Pos()})
		m.path = logic.True
	}
}

// global gives a package-level variable, initialising it on first use.
func (m *machine) global(variable *types.Var) *cell {
	if c := m.globalCell[variable]; c != nil {
		return c
	}
	init := m.initializerOf(variable)
	if init == nil {
		return nil
	}
	defer m.restore(m.save())
	trail, initializing := m.trail, m.initializing
	defer func() { m.trail, m.initializing = trail, initializing }()
	m.trail, m.initializing = nil, true
	m.restore(state{path: logic.True, frame: &frame{pkg: init.pkg, entry: logic.True, site: variable.Pos()}})
	cells := make([]*cell, len(init.spec.Names))
	for i, name := range init.spec.Names {
		cells[i] = &cell{born: logic.True, value: null{}}
		if each, ok := init.pkg.Info.Defs[name].(*types.Var); ok {
			cells[i].typ, cells[i].value = each.Type(), m.zero(each.Type())
			m.globalCell[each] = cells[i]
		}
	}
	if len(init.spec.Values) > 0 {
		for i, v := range m.evalAll(init.spec.Values, len(cells)) {
			cells[i].value = v
		}
	}
	return m.globalCell[variable]
}

// failing counts the enclosing branches that only an error leads to.
type failing struct{ byChance, atAll int }

// state is where a run stands, apart from the heap.
type state struct {
	path    *logic.Cond
	frame   *frame
	loops   []*loop
	message *delivering
	offer   *offer
	failing failing
	mishaps []mishap
}

func (m *machine) save() state {
	return state{m.path, m.frame, m.loops, m.message, m.offer, m.failing, m.mishaps}
}

func (m *machine) restore(s state) {
	m.path, m.frame, m.loops, m.message, m.offer, m.failing, m.mishaps = s.path, s.frame, s.loops, s.message, s.offer, s.failing, s.mishaps
}
