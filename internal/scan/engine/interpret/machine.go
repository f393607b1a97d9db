package interpret

import (
	"cmp"
	"context"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// The bounds, in evaluated nodes unless named otherwise.
const (
	entrySteps      = 600_000
	irrelevantSteps = 3_000   // for a call that cannot lead to the framework
	dispatcherSteps = 100_000 // for such a call that may choose the handler
	programSteps    = 8_000_000
	maxCallDepth    = 40
	maxAlternatives = 1024
	// MaxIterations bounds the rounds of a loop, and MaxTextLength the bytes of a text.
	MaxIterations = 256
	maxEntries    = 10_000
	MaxTextLength = 4096
)

// Machine evaluates one program. It is not safe for concurrent use.
type Machine struct {
	*ir.Program
	Findings

	// Values holds what config gives for run-time names.
	Values map[string][]string
	// Shared holds the paths of the files that belong to a library, and not to the application.
	Shared map[string]bool
	// Thorough follows every call in full, as declarations need.
	Thorough bool
	// Renames is set where the application's serializer may give any field another name.
	Renames bool
	Graph   *CallGraph
	Tests   MessageTests

	language  Language
	traits    Traits
	framework Framework
	container Container
	cancelled func() error
	space     *logic.Space

	pools     pools
	sending   sending
	schemas   schemas
	instances map[*ir.Class]*Object
	statics   map[*ir.Class]*Object
	entered   map[*ir.Method]bool
	made      map[*ir.Node]bool
	// charged is how much of the space's work the steps include.
	steps, charged int
	// entries counts the entry points that have been started.
	entries int
	effort
	world
	activity
	lastBound bound
}

// activity is the state of the one entry point that is being followed.
type activity struct {
	// sends gathers the publishes of the innermost running call that may be spared the next time.
	sends   *dispatch.Sends
	handler handlerPlace
	path    *logic.Cond
	frame   *frame
	limit   int
	// entry tells it from all others, and began is the step at which it did.
	entry, began int
	// ceiling is the limit of the whole entry point, and lent what calls have taken beyond the budgets of their callers.
	ceiling, lent int
	// recorder is set while a consumer is followed.
	recorder *dispatch.Recorder
	// tests counts its tests of the message.
	tests int
	// preparing is set in code that runs before any handler.
	preparing bool
	// coarse is set in a second attempt, which keeps only the tests of the message.
	coarse bool
	// observing is set within the project's own logger or counter.
	observing bool
	// handling is set within a call that has a share of the consumer's steps.
	handling bool
	// byContent holds the messages whose way has depended on a field of the payload. It may be nil.
	byContent *logic.Cond
	// troubled counts the enclosing branches for a bad, old or redelivered message, and guessed the calls that may be on another object.
	troubled, guessed int
	unwinding
}

// Sinks are a framework's calls that matter.
type Sinks struct {
	// Names are those of methods, or the short names of classes that are constructed.
	Names []string
	// Packages are what a class imports, or inherits an import of, if it can make such a call.
	Packages []string
	// Anywhere holds names that count whatever the class imports.
	Anywhere []string
}

// New makes a machine that knows no framework until it is told to Use one.
func New(ctx context.Context, program *ir.Program, language func(Core) Language, sinks Sinks) *Machine {
	m := &Machine{Program: program, cancelled: ctx.Err, space: logic.NewSpace(), Graph: newCallGraph(program, sinks), made: map[*ir.Node]bool{}}
	m.Tests = MessageTests{space: m.space, variables: map[string]*logic.Var{}, spellings: map[classPart]func(string) string{}}
	m.pools = pools{graph: m.Graph}
	m.language = language(Core{m})
	m.traits = m.language.Traits()
	m.schemas = schemas{program: program, form: m.language, found: &m.Findings, renames: &m.Renames}
	m.Use(noFramework{})
	return m
}

func (m *Machine) exhausted() bool { return m.steps > m.limit || m.space.Work > m.space.Limit }

func (m *Machine) halted() bool { return m.path == logic.False || m.exhausted() }

// Isolated runs code that does not depend on what is being followed, such as an initializer.
// It reports whether the code ran to its end. Its result is kept for other entry points, so it starts on a
// path of its own and has no recorder, and its steps do not count against the code that happened to need it.
func (m *Machine) Isolated(in *ir.Class, run func()) bool {
	outer, start, conditions := m.activity, m.steps, m.space.Limit
	depth := 0
	if outer.frame != nil {
		depth = outer.frame.depth + 1
	}
	m.entries++
	m.activity = activity{
		entry: m.entries, began: m.steps, path: logic.True, limit: min(m.steps+entrySteps, programSteps),
		frame: &frame{method: &ir.Method{Class: in}, static: in, at: in.At, depth: depth},
	}
	if m.space.Limit = m.space.Work + entrySteps; depth > 4*maxCallDepth || m.cancelled() != nil {
		m.limit = -1
	}
	work := m.space.Work
	m.ceiling = m.limit
	run()
	finished := !m.exhausted()
	m.charged = m.space.Work // or the next entry point would pay for the last expression of this one
	m.activity, m.space.Limit = outer, max(conditions, conditions+m.space.Work-work)
	spent := m.steps - start
	m.limit, m.began, m.ceiling = m.limit+spent, m.began+spent, m.ceiling+spent
	return finished
}

// Enter follows an entry point of the program. If that runs out of steps it starts again, and then forgets at once
// what any test has said of other things than the message. That loses no call, but may pair names that never meet.
func (m *Machine) Enter(in *ir.Class, at facts.Position, run func()) bool {
	attempt := func(coarse bool) bool {
		return m.Isolated(in, func() {
			// What one entry point stores in a shared object, another may or may not find.
			m.path, m.frame.at, m.coarse = m.space.Maybe(), at, coarse
			run()
		})
	}
	finished := attempt(false) || attempt(true)
	if !finished && !m.spent {
		m.spent = m.steps > programSteps // reported once, as nothing more will run
		m.Report(bounds.Steps.Reached(at))
	}
	return finished
}

// Report adds a problem, once.
func (m *Machine) Report(p facts.Problem) {
	if !slices.Contains(m.Problems, p) {
		m.Problems = append(m.Problems, p)
	}
}

// Evaluate gives the value of an annotation's argument, or nil if there is none.
func (m *Machine) Evaluate(in *ir.Class, n *ir.Node) (v Value) {
	if n != nil {
		m.Isolated(in, func() { v = m.eval(n) })
	}
	return v
}

// Sinks gives those that the machine was made with.
func (m *Machine) Sinks() Sinks { return m.Graph.sinks }

// Here is the place of the call that is being evaluated.
func (m *Machine) Here() facts.Position { return m.frame.at }

// Callers gives the methods that are running, innermost first.
func (m *Machine) Callers() (methods []*ir.Method) {
	for f := m.frame; f != nil; f = f.caller {
		methods = append(methods, f.method)
	}
	return methods
}

// Unknown makes a value that is lost here.
func (m *Machine) Unknown(name, why string) *Unknown {
	return &Unknown{Name: name, Lost: facts.Step{At: m.frame.at, What: why}}
}

// derived makes an unknown value that follows from others.
func (m *Machine) derived(name, why string, from ...Value) *Unknown {
	u := m.Unknown(name, why)
	for _, v := range from {
		selects, fromMessage := m.taint(v, 0)
		u.Selects, u.FromMessage = u.Selects || selects, u.FromMessage || fromMessage
		if source, ok := v.(*Unknown); ok {
			u.unused, u.external, u.stored = u.unused || source.unused, u.external || source.external, u.stored || source.stored
			u.statement = cmp.Or(u.statement, source.statement)
		}
		if m.recorder != nil {
			var d dispatch.Unseen
			addTo(&d, v, 1)
			u.share, u.loaded = max(u.share, d.Takes), u.loaded || d.Loaded
		}
	}
	return u
}

// NewObject makes an object of a library's class.
func (m *Machine) NewObject(typeName string, fields map[string]Value) *Object {
	if fields == nil {
		fields = map[string]Value{}
	}
	return &Object{Type: ir.Type{Name: typeName}, Fields: fields, At: m.frame.at, born: m.path, origin: m.here()}
}

// Store sets a field on the current path.
func (m *Machine) Store(o *Object, name string, v Value) {
	old := o.Fields[name]
	if m.Language.Dynamic && o.Managed {
		o.Fields[name] = m.settle(old, v, o.born)
		return
	}
	if old == nil && o.Class != nil && (o.Managed || o.Placeholder) && !m.space.Implies(o.born, m.path) {
		old = m.field(o, name)
	} else if old == nil {
		old = Null{}
	}
	o.Fields[name] = m.overwrite(old, v, o.born)
}
