package interpret

import (
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// world is what a dynamic program has built so far. It starts anew in each round.
type world struct {
	// modules holds the frame of each file's top-level code, from the moment that starts.
	modules map[*ir.File]*frame
	// closures holds the latest of each function.
	closures map[*ir.Method]*Closure
	// attached holds, by the field's name, what the code has stored on objects that have no source.
	attached map[string]Value
	// constructed holds the classes of which an object has been made.
	constructed map[*ir.Class]bool
	// missed holds the names that were called on something unknown.
	missed map[string]bool
	// results holds what costly calls have given, and postponed the calls that have been put off.
	results   map[followedCall]Value
	postponed map[followedCall]bool
	// additions counts what start-up has put into shared collections, after which a call may do more than it did before.
	additions int
	agenda
}

func newWorld() world {
	return world{
		modules: map[*ir.File]*frame{}, closures: map[*ir.Method]*Closure{}, attached: map[string]Value{}, missed: map[string]bool{},
		constructed: map[*ir.Class]bool{}, results: map[followedCall]Value{}, postponed: map[followedCall]bool{}, agenda: agenda{turns: map[*ir.Method]int{}},
	}
}

func (m *Machine) file() *ir.File { return m.frame.method.Class.File }

func (m *Machine) atTopLevel() bool { return m.Language.Dynamic && m.frame == m.modules[m.file()] }

// Load runs a file's top-level code, unless that has started.
func (m *Machine) Load(file *ir.File) {
	if m.modules[file] != nil {
		return
	}
	top := &frame{method: file.Script, static: file.Module, at: file.Script.At}
	m.modules[file], m.entered[file.Script] = top, true
	importer := m.frame
	m.frame = nil // a chain of imports is no depth of calls
	attempt := func(coarse bool) bool {
		return m.Isolated(file.Module, func() {
			top.caller, top.jumps, m.frame, m.coarse = m.frame, nil, top, coarse
			m.declareLocals(file.Script)
			m.eval(file.Script.Body)
		})
	}
	if !attempt(false) && !attempt(true) && m.Graph.relevant[file.Script] {
		m.Report(bounds.Steps.Reached(file.Script.At))
	}
	m.frame = importer
}

// Loaded reports whether a file's top-level code has started.
func (m *Machine) Loaded(file *ir.File) bool { return m.modules[file] != nil }

func (m *Machine) declareLocals(method *ir.Method) {
	for _, name := range method.Locals {
		m.declare(name, nil)
	}
}

// slot finds a variable of the running code, or of its module.
func (m *Machine) slot(name string) *variable {
	if slot := m.frame.lookup(name); slot != nil || !m.Language.Dynamic {
		return slot
	}
	m.Load(m.file())
	return m.modules[m.file()].variables[name]
}

// variable is name for a dynamic language.
func (m *Machine) variable(name string) Value {
	slot := m.slot(name)
	if slot != nil && slot.value != nil {
		return m.readVariable(slot, place{m.file(), name})
	} else if v := m.imported(m.file(), name, map[place]bool{}); v != nil {
		return v
	} else if slot != nil {
		return m.readVariable(slot, place{m.file(), name})
	}
	return m.language.Global(name)
}

// imported gives a name that a file takes from another, or nil. Seen ends cycles.
func (m *Machine) imported(file *ir.File, name string, seen map[place]bool) Value {
	if from, bound := file.Bindings[name]; bound && from.From != "" {
		return m.follow(file, from, seen)
	}
	for _, module := range slices.Backward(file.Everything) {
		if target := m.Locate(file, module); target != nil {
			if v := m.export(target, name, seen); v != nil {
				return v
			}
		}
	}
	return nil
}

func (m *Machine) follow(file *ir.File, from ir.Import, seen map[place]bool) Value {
	target := m.Locate(file, from.From)
	if target != nil && from.Name == "" {
		return m.moduleValue(target)
	} else if target != nil {
		if v := m.export(target, from.Name, seen); v != nil {
			return v
		}
	}
	if from.Name == ir.DefaultExport {
		from.Name = ""
	}
	return m.outside(file, ir.Dotted(from.From, from.Name))
}

// outside gives what a dotted name stands for that no file exports: the module of that name, or else a library's.
func (m *Machine) outside(from *ir.File, name string) Value {
	if m.Language.Submodules {
		if target := m.Locate(from, name); target != nil {
			return m.moduleValue(target)
		}
	}
	member := ir.ShortName(name)
	if v := m.framework.Constant(strings.TrimSuffix(name, "."+member), member); v != nil {
		return v
	}
	return &Static{ir.Type{Name: name}}
}

// export gives what a module has under a name, or nil.
func (m *Machine) export(file *ir.File, name string, seen map[place]bool) Value {
	if seen[place{file, name}] {
		return nil
	}
	seen[place{file, name}] = true
	m.Load(file)
	variables := m.modules[file].variables
	if built := m.builtExports(file); built != nil {
		if l := AsList(built); name == ir.DefaultExport && l.Entry(name).Value == nil {
			return built
		} else if l == nil || l.Entry(name).Value != nil {
			return m.Member(built, name)
		}
	}
	if from, aliased := file.Exports[name]; aliased && from.From != "" {
		return m.follow(file, from, seen)
	} else if aliased {
		name = from.Name
	}
	if slot := variables[name]; slot != nil && slot.value != nil {
		return m.readVariable(slot, place{file, name})
	} else if v := m.imported(file, name, seen); v != nil || slot == nil {
		return v
	}
	return m.readVariable(variables[name], place{file, name})
}

// Export gives what a module has under a name, or nil.
func (m *Machine) Export(file *ir.File, name string) Value {
	return m.export(file, name, map[place]bool{})
}

// builtExports gives nil for a module that declares its exports.
func (m *Machine) builtExports(file *ir.File) Value {
	if slot := m.modules[file].variables[ir.ExportsVariable]; slot != nil && m.traits.EntriesAreMembers {
		return m.readVariable(slot, place{})
	}
	return nil
}

func (m *Machine) moduleValue(file *ir.File) Value {
	if m.Load(file); m.builtExports(file) != nil {
		return m.builtExports(file)
	}
	return &Static{ir.Type{Name: file.Module.Name}}
}

func (m *Machine) require(module string) Value {
	return m.follow(m.file(), ir.Import{From: module}, nil)
}

// moduleMember gives what a module exports, or else the module below it.
func (m *Machine) moduleMember(file *ir.File, name string) Value {
	if v := m.export(file, name, map[place]bool{}); v != nil {
		return v
	} else if m.Language.Submodules && m.Locate(file, "."+name) != nil {
		return m.moduleValue(m.Locate(file, "."+name))
	}
	return m.Unknown(name, name+" is not found in "+file.Path)
}

// Table gives the members of a module, a class or an object as a map, or nil for any other value.
func (m *Machine) Table(v Value) *List {
	class := m.ClassOf(TypeOf(v))
	if _, static := v.(*Static); class == nil || !static && !isObject(v) {
		return nil
	}
	var names []string
	if class.Kind == ir.Module {
		m.Load(class.File)
		names = slices.Sorted(maps.Keys(m.modules[class.File].variables))
	}
	for _, above := range slices.Backward(m.Lineage(class)) {
		for _, f := range above.Fields {
			if f.Static != isObject(v) && class.Kind != ir.Module {
				names = append(names, f.Name)
			}
		}
	}
	if o, ok := v.(*Object); ok {
		names = append(names, slices.Sorted(maps.Keys(o.Fields))...)
	}
	table := &List{}
	for _, name := range names {
		if table.Entry(name).Value == nil && name != underlyingField && !strings.HasPrefix(name, "__") {
			table.Add(Entry{Key: Literal(name), Value: m.Member(v, name), At: class.At})
		}
	}
	return table
}

// constant evaluates a value that a file declares under a name.
func (m *Machine) constant(n *ir.Node) Value {
	v := m.eval(n.Kids[0])
	if f := m.Field(m.Class(n.Type.Name), n.Text); f != nil {
		return named(v, f)
	}
	return v
}

// closure makes one of the running code. In a loop it keeps the variables of this round, as it may run after the last.
func (m *Machine) closure(method *ir.Method) *Closure {
	f := &Closure{method: method, captured: m.frame}
	if !m.Language.Dynamic {
		return f
	}
	if len(m.frame.jumps) > 0 {
		f.captured = m.snapshot()
	}
	m.closures[method] = f
	return f
}

func (m *Machine) snapshot() *frame {
	copied := *m.frame
	copied.variables, copied.captured = maps.Clone(m.frame.variables), m.frame
	return &copied
}

// loopBody gives the body of a loop over messages as something that can run once the program has started.
func (m *Machine) loopBody(n *ir.Node) func(Value) {
	around := m.snapshot()
	yields := false
	n.Kids[3].Walk(func(inner *ir.Node) { yields = yields || inner.Op == ir.Yield })
	return func(element Value) {
		caller, entry := m.frame, m.path
		m.frame = &frame{
			method: around.method, this: around.this, static: around.static, captured: around, caller: caller,
			depth: caller.depth + 1, at: m.position(n), receives: true,
		}
		m.frame.at = around.method.Class.File.Position(n)
		n.Kids[3].Walk(func(inner *ir.Node) { // what a round assigns does not outlive it
			if inner.Op == ir.Assign && inner.Kids[0].Op == ir.Name {
				if slot := around.variables[inner.Kids[0].Text]; slot != nil && slot.entry != 0 {
					m.declare(inner.Kids[0].Text, slot.value)
				}
			}
		})
		if yields {
			m.Lose("a generator passes the message on, which is not followed")
		}
		m.jumping(true, func(j *jumps) {
			m.bindLoopVariable(n.Kids[2], element)
			m.iterate(j, n.Kids[3])
		})
		m.frame, m.path = caller, entry
	}
}
