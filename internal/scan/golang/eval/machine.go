package eval

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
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
	Entered map[ast.Node]bool
	// Called holds the place of the name of each call that was made, if a client's call has such a name.
	Called map[token.Pos]bool
	// Subscribers holds the functions that were on the way to a new consumer, by the place of each call.
	Subscribers map[token.Pos]*ast.FuncDecl
	Problems    []facts.Problem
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

// machine is the state of one run. Its own methods give Go's semantics. Whatever else
// keeps state is a part, which reaches the rest of the run through the machine that it embeds.
type machine struct {
	*Index
	ctx   context.Context //nolint:containedctx // a run is one long call
	entry *load.Package
	linked

	space *logic.Space

	// path is the condition under which the current statement runs.
	path  *logic.Cond
	frame *frame
	loops []*loop
	// message is set while a delivery is being followed.
	message *delivering
	// sends gathers the publishes of the innermost running call that may be spared the next time.
	sends *dispatch.Sends
	// offer is a value that is on its way to the next receive on its channel.
	offer *offer
	// errorTests are the errors that the condition being evaluated has tested for.
	errorTests []errorTest
	failing    failing
	// examinations counts the times that a message has been decoded or tested.
	examinations int
	// probing is set while a function is tried out on concrete arguments.
	probing bool
	// initializing is set while a global gets its initial value.
	initializing bool
	// addressing is the frame that is evaluating the target of an assignment, which reads no field.
	addressing *frame
	assigning  assigning
	// contentVariables holds the opaque variables that stand for a part of a message.
	contentVariables map[*logic.Var]content

	serial     int
	trail      *[]change
	trailSince int
	globalCell map[*types.Var]*cell

	// lentTables holds the maps that code without source may have changed.
	lentTables map[*cell]bool
	// steps counts statements and calls, and works the acts of work, to tell whether a call did any.
	steps, works int
	seed         maphash.Seed
	members
	result Result

	client   client
	effort   effort
	history  history
	injector injector
	matchers matchers
	modes    modes
	outbox   outbox
	relay    relay
	requeues requeueSearch
	settings settings
	std      standardLibrary
	tasks    scheduler
}

// Values is what is known of a program's settings from outside its code.
type Values struct {
	// Given holds those of evcatalog's configuration, by the name of a setting or of a run-time part.
	Given    map[string][]string
	Deployed *deploy.Environment
}

// Run evaluates the program that starts in entry.
func Run(ctx context.Context, x *Index, entry *load.Package, given Values) Result {
	program := x.link(entry)
	m := newMachine(ctx, x, entry, program, given, nil)
	result := m.run()
	for spent, reruns := m.spent(), 0; reruns < maxReruns && spent < maxStepsToRerun; reruns++ {
		open := m.history.toOpen()
		if open == nil {
			break
		}
		m = newMachine(ctx, x, entry, program, given, open)
		result.addPublishes(m.run())
		spent += m.spent()
	}
	return result
}

func newMachine(ctx context.Context, x *Index, entry *load.Package, program linked, given Values, open map[*types.Var]bool) *machine {
	m := &machine{
		Index: x, ctx: ctx, entry: entry, linked: program, space: logic.NewSpace(), path: logic.True, seed: maphash.MakeSeed(),
		globalCell: map[*types.Var]*cell{}, lentTables: map[*cell]bool{}, contentVariables: map[*logic.Var]content{}, members: newMembers(),
		result: Result{
			Payloads: map[string]types.Type{}, Roles: map[*types.Const]Role{},
			Entered: map[ast.Node]bool{}, Called: map[token.Pos]bool{}, Subscribers: map[token.Pos]*ast.FuncDecl{},
		},
	}
	m.client, m.effort, m.history = newClient(m), newEffort(m), newHistory(m, open)
	m.injector, m.outbox, m.relay = injector{machine: m}, outbox{machine: m}, relay{machine: m}
	m.matchers = matchers{m, map[matcherKey]facts.Op{}}
	m.modes = modes{machine: m, harmless: map[token.Pos]bool{}}
	m.requeues = requeueSearch{m, map[ast.Expr]topics{}}
	m.settings = newSettings(m, given)
	m.std = standardLibrary{m, map[pointer]bool{}, map[pointer]*cell{}}
	m.tasks = scheduler{machine: m, handed: map[uint64]*function{}, fed: map[ast.Stmt]bool{}}
	return m
}

func (m *machine) run() Result {
	m.frame, m.serial = &frame{pkg: m.entry, entry: logic.True}, 1
	m.tasks.later(phaseMain, func() {
		for _, pkg := range m.closure {
			m.initialize(pkg)
		}
		m.start()
	})
	m.tasks.runTasks()
	return m.client.finish()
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
	if slices.ContainsFunc(pkg.Unread(), func(path string) bool { return strings.HasSuffix(path, "dotenv/autoload") }) {
		m.settings.deployed.Load(".env")
	}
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

// failing counts the enclosing branches that are off a message's ordinary way.
type failing struct {
	// byChance and atAll count those that only an error leads to.
	byChance, atAll int
	// troubled counts those for a bad, old or redelivered message, and guessed the calls that may be of another function.
	troubled, guessed int
}

// state is where a run stands, apart from the heap.
type state struct {
	path       *logic.Cond
	frame      *frame
	loops      []*loop
	message    *delivering
	offer      *offer
	failing    failing
	errorTests []errorTest
}

func (m *machine) save() state {
	return state{m.path, m.frame, m.loops, m.message, m.offer, m.failing, m.errorTests}
}

func (m *machine) restore(s state) {
	m.path, m.frame, m.loops, m.message, m.offer, m.failing, m.errorTests = s.path, s.frame, s.loops, s.message, s.offer, s.failing, s.errorTests
}
