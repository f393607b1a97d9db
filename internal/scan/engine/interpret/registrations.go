package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// A container sets up all its objects before any message comes, so a table that they fill meanwhile is complete:
//
//	Billing(Router router) { router.on("order.paid", this::charge); }

// register sets up the objects that add to a collection of o. It reports whether anything else may add to it later.
func (m *Machine) register(o *Object, f *ir.Field) (open bool) {
	open = m.language.ChangedFromOutside(f)
	for _, method := range m.changers(f) {
		owners, onlyInSetup := m.setupsThatCall(method, 0)
		for _, owner := range owners {
			m.Instance(owner)
		}
		// Where the names of its callers say nothing, a method that has run while o was set up is taken to be for that.
		open = open || !onlyInSetup && (!m.entered[method] || slices.ContainsFunc(owners, func(c *ir.Class) bool { return c != o.Class }))
	}
	return open
}

// setupsThatCall gives the container's classes whose set-up leads to a method, and whether nothing else does.
func (m *Machine) setupsThatCall(method *ir.Method, depth int) (owners []*ir.Class, only bool) {
	for _, class := range m.Subtypes(method.Class.Name) {
		if m.container.Manages(class) && slices.Contains(m.container.Setup(class), method) {
			owners = append(owners, class)
		}
	}
	const maxDepth = 3
	if owners != nil || depth == maxDepth {
		return owners, owners != nil
	}
	only = true
	for _, caller := range m.Graph.callers[m.Graph.calledAs(method)] {
		if caller != method && m.Graph.mayCall(caller, method) {
			further, onlyThose := m.setupsThatCall(caller, depth+1)
			owners, only = append(owners, further...), only && onlyThose
		}
	}
	return owners, only && owners != nil
}
