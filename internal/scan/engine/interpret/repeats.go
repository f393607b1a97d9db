package interpret

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Without types, little shows which calls of a dynamic program cannot matter. So each is followed once for the names that it is given,
// one that cannot lead to the framework is cut short soon, and an entry point that has run for long leaves its further calls for later.

// The bounds, in steps.
const (
	// glanceSteps is for a call that neither leads to the framework nor seems to give a name, and settingsSteps for one that reads the settings.
	glanceSteps   = 400
	settingsSteps = 40_000
	// asideSteps is for a statement that cannot lead to it, in a function that can.
	asideSteps = 12_000
	// patienceSteps is what an entry point may take before it puts calls off.
	patienceSteps = 15_000
)

// dynamicBudget gives the steps for a call that cannot lead to the framework.
func (m *Machine) dynamicBudget(method *ir.Method) int {
	switch name := m.Graph.calledAs(method); {
	case lexicon.SettingsType.Has(name) || lexicon.SettingsType.Has(ir.ShortName(method.Class.Name)):
		return settingsSteps
	case method.Name == ir.Constructor || lexicon.Naming.Has(name) || m.atTopLevel() || m.recorder != nil && !m.recorder.Worked(m.path):
		return irrelevantSteps
	}
	return glanceSteps
}

// statement runs one of a block. If it cannot matter and takes long, it is left, and what it assigns is unknown.
func (m *Machine) statement(n *ir.Node) {
	if !m.Language.Dynamic || m.limit-m.steps <= settingsSteps+asideSteps || m.recorder != nil && !m.recorder.Worked(m.path) ||
		m.Graph.mayLeadOn(n, m.frame.method) {
		m.eval(n)
		return
	}
	limit, conditions, entry := m.limit, m.space.Limit, m.path
	m.limit = m.steps + map[bool]int{true: settingsSteps}[m.atTopLevel()] + asideSteps
	m.space.Limit = min(conditions, m.space.Work+m.limit-m.steps)
	lent := m.lent
	m.eval(n)
	gaveUp := m.exhausted()
	limit = min(limit+m.lent-lent, max(limit, m.ceiling))
	if m.limit, m.space.Limit = limit, conditions; !gaveUp {
		return
	}
	m.path = entry
	n.Walk(func(inner *ir.Node) {
		if inner.Op == ir.Assign && inner.Kids[0].Op == ir.Name && m.frame.variables[inner.Kids[0].Text] != nil {
			inner = inner.Kids[0]
		} else if inner.Op != ir.Declare {
			return
		}
		m.declare(inner.Text, m.Unknown(inner.Text, "the code that gives it is too large to follow"))
	})
}

// dynamicSignature is signature for a dynamic language. It holds only what can become a name, or choose one.
func (m *Machine) dynamicSignature(method *ir.Method, c *Call, this Value, captured *frame) (followedCall, bool) {
	if m.recorder != nil && (!m.recorder.Worked(m.path) || m.mayChoose(method, c) && slices.ContainsFunc(c.Args, m.carriesChoice)) ||
		method.Name == ir.Constructor {
		return followedCall{}, false
	}
	var described strings.Builder
	if len(c.Args) == 0 {
		fmt.Fprint(&described, m.additions)
	}
	if !method.Static {
		fmt.Fprintf(&described, "%p", captured)
	}
	for _, v := range slices.Concat([]Value{this}, c.Args, valuesByName(c.Named)) {
		describeNames(&described, v, 0)
		described.WriteByte(';')
	}
	return followedCall{method: method, arguments: described.String()}, true
}

func (m *Machine) carriesChoice(v Value) bool {
	selects, _ := m.taint(v, 0)
	return selects
}

func describeNames(to *strings.Builder, v Value, depth int) {
	const maxDepth, widest = 3, 200
	if depth > maxDepth {
		return
	}
	switch v := v.(type) {
	case *Text:
		for _, p := range v.Pieces {
			if !strings.Contains(p.Text, " ") && p.Text != "" {
				fmt.Fprint(to, p.Text, v.origin.at.Line, v.origin.at.File, "|")
			}
		}
	case *Closure:
		fmt.Fprintf(to, "%p%p%s", v.method, v.captured, v.name)
		describeNames(to, v.receiver, depth+1)
	case *Static:
		to.WriteString(v.Type.Name)
	case *Object:
		if to.WriteString(v.Type.Name); v.Managed {
			fmt.Fprint(to, v.At)
		}
		for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
			if _, isText := v.Fields[name].(*Text); !v.Placeholder && (!v.Managed || isText) {
				describeNames(to, v.Fields[name], depth+1)
			}
		}
	case *List:
		for _, e := range v.Entries[:min(len(v.Entries), widest)] {
			describeNames(to, e.Value, depth+1)
		}
	case *Choice:
		for _, a := range v.Alternatives[:min(len(v.Alternatives), widest)] {
			describeNames(to, a.Value, depth+1)
		}
	case *Encoded:
		describeNames(to, v.Value, depth)
	case Bool, Null:
		if depth == 0 {
			fmt.Fprint(to, v == True, v == False, v == Null{})
		}
	}
}

// putOff leaves a call for an entry point of its own, and reports whether it has.
func (m *Machine) putOff(method *ir.Method, call followedCall, run func()) bool {
	if !m.Language.Dynamic || !m.Graph.relevant[method] || m.steps-m.began < patienceSteps && !m.coarse || m.frame.depth == 0 || m.frame.method.Body == nil {
		return false
	}
	if !m.postponed[call] {
		m.postponed[call] = true
		m.waiting = append(m.waiting, &turn{
			early: m.atTopLevel() || m.running != nil && m.running.early, resume: func() { m.Enter(method.Class, method.At, run) },
		})
	}
	return true
}
