package interpret

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// pools carries objects from where they are made to where they are read back, as the rows of an outbox are.
// A class is wanted once a key is found to come from a field of one of its objects.
type pools struct {
	wanted        map[*ir.Class]bool
	last, filling map[*ir.Class][]*Object
}

// maxRounds allows for a key that passes through three stores.
const maxRounds = 8

// Repeat runs the whole program until the objects that it reads back are those that it makes.
// Only the last round's findings remain.
func (m *Machine) Repeat(round func()) {
	m.pools.wanted = map[*ir.Class]bool{}
	summary := ""
	for range maxRounds {
		m.Findings = Findings{Types: m.Types, Modules: m.Modules, Roles: map[*ir.Field]Role{}}
		m.instances, m.statics, m.entered = map[*ir.Class]*Object{}, map[*ir.Class]*Object{}, map[*ir.Method]bool{}
		m.effort = effort{followed: map[followedCall]bool{}, abandoned: map[*ir.Method]int{}}
		m.pools.last, m.pools.filling = m.pools.filling, map[*ir.Class][]*Object{}
		start := m.steps
		round()
		next := m.summarizePools()
		// Another round that ran out of steps would replace these findings with fewer.
		if next == summary || 2*m.steps-start > programSteps {
			return
		}
		summary = next
	}
}

func (m *Machine) summarizePools() string {
	var lines []string
	for class := range m.pools.wanted {
		lines = append(lines, class.Name)
		for _, o := range m.pools.filling[class] {
			lines = append(lines, fmt.Sprint(o.At, textFields(o)))
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

func textFields(o *Object) map[string]string {
	fields := map[string]string{}
	for name, v := range o.Fields {
		if text, ok := Fixed(v); ok {
			fields[name] = text
		} else if inner, ok := v.(*Object); ok && inner.Case != nil {
			fields[name] = inner.Case.Name
		} else if c, ok := v.(*Choice); ok {
			fields[name] = fmt.Sprint(len(c.Alternatives))
		}
	}
	return fields
}

// want asks for the objects that a name's holes come from.
func (m *Machine) want(text *Text, unresolved bool) {
	for _, p := range text.Pieces {
		if p.Hole == nil || p.Hole.fieldOf == nil || p.Hole.external || p.Hole.FromMessage {
			continue
		}
		class := p.Hole.fieldOf
		name := ir.ShortName(class.Name)
		// In a template such as "order.{id}.paid" the hole is data, and stays one.
		if !m.pools.wanted[class] && (unresolved || lexicon.Carrier.Has(name) && lexicon.Discriminator.Has(p.Hole.Name)) {
			m.pools.wanted[class] = true
			m.index.mark(m.index.callers[m.Fold(name)]...)
		}
	}
}

// wantRows asks for the rows of an outbox whose relay chooses the key by their type, so that it takes only the branches that they do.
func (m *Machine) wantRows(tested *Unknown) {
	if tested.fieldOf != nil && lexicon.Outbox.Has(ir.ShortName(tested.fieldOf.Name)) {
		m.want(m.Text(tested), false)
	}
}

func (p *pools) add(m *Machine, o *Object) {
	if p.wanted[o.Class] && len(p.filling[o.Class]) < maxAlternatives && !m.halted() {
		p.filling[o.Class] = append(p.filling[o.Class], o)
	}
}

// objects gives copies, so that what one reader stores no other sees.
func (p *pools) objects(class *ir.Class) (objects []Value) {
	for _, o := range p.last[class] {
		copied := *o
		copied.Fields = maps.Clone(o.Fields)
		objects = append(objects, &copied)
	}
	return objects
}

// hasNoRows reports whether a class is an outbox that comes with a library, and that this application never writes to.
func (m *Machine) hasNoRows(class *ir.Class) bool {
	_, constructed := m.index.constructions[class]
	return constructed && m.pools.wanted[class] && len(m.pools.last[class]) == 0 && m.onlyIdleCodeUses(m.Fold(ir.ShortName(class.Name)), 0)
}
