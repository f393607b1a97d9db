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
	graph  *CallGraph
	wanted map[*ir.Class]bool
	// last holds what the round before made, and is only read. filling is what this one makes.
	last, filling map[*ir.Class][]*Object
	// overflowed is set once an object has found no room.
	overflowed bool
	// lastRows and rows are the same for the rows that have no class. They count once readsRows is set.
	lastRows, rows []*List
	readsRows      bool
}

func (p *pools) summary() string {
	var lines []string
	for class := range p.wanted {
		lines = append(lines, class.Name)
		for _, o := range p.filling[class] {
			lines = append(lines, fmt.Sprint(o.At, textFields(o)))
		}
	}
	for i := 0; p.readsRows && i < len(p.rows); i++ {
		lines = append(lines, describeRow(p.rows[i]))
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
func (p *pools) want(text *Text, unresolved bool) {
	for _, piece := range text.Pieces {
		if piece.Hole == nil || piece.Hole.fieldOf == nil || piece.Hole.external || piece.Hole.FromMessage {
			continue
		}
		class := piece.Hole.fieldOf
		name := ir.ShortName(class.Name)
		// In a template such as "order.{id}.paid" the hole is data, and stays one.
		if !p.wanted[class] && (unresolved || lexicon.Carrier.Has(name) && lexicon.Discriminator.Has(piece.Hole.Name)) {
			p.wanted[class] = true
			p.graph.mark(p.graph.callers[p.graph.program.Fold(name)]...)
		}
	}
}

// wantRows asks for the rows of an outbox whose relay chooses the key by their type, so that it takes only the branches that they do.
func (p *pools) wantRows(tested *Unknown) {
	if tested.fieldOf != nil && lexicon.Outbox.Has(ir.ShortName(tested.fieldOf.Name)) {
		p.want(&Text{Pieces: []Piece{{Hole: tested}}}, false)
	}
}

func (p *pools) add(o *Object) {
	if len(p.filling[o.Class]) >= maxAlternatives {
		p.overflowed = true
	} else if p.wanted[o.Class] {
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
func (p *pools) hasNoRows(class *ir.Class) bool {
	_, constructed := p.graph.constructions[class]
	return constructed && p.wanted[class] && len(p.last[class]) == 0 && p.graph.onlyIdleCodeUses(p.graph.program.Fold(ir.ShortName(class.Name)), 0)
}
