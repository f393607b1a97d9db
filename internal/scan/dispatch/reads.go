package dispatch

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// PayloadField is a payload type's ID, and a field's name on the wire.
type PayloadField struct{ Type, Name string }

// reads holds the uses of payload fields, each where it first adds messages.
type reads struct {
	all      []read
	covered  map[PayloadField]*logic.Cond
	optional map[PayloadField]bool
}

type read struct {
	field PayloadField
	cond  *logic.Cond
	at    facts.Position
}

// HasRead reports whether every message on path is known to have the field read.
func (r *Recorder) HasRead(path *logic.Cond, field PayloadField) bool {
	covered := r.reads.covered[field]
	return covered != nil && r.space.Implies(r.space.Project(path), covered)
}

// Read records that a field is used for the messages in path.
func (r *Recorder) Read(path *logic.Cond, field PayloadField, at facts.Position) {
	reach := r.space.Project(path)
	r.reads.all = append(r.reads.all, read{field, reach, at})
	if earlier := r.reads.covered[field]; earlier != nil {
		reach = r.space.Or(reach, earlier)
	}
	r.reads.covered[field] = reach
}

// Optional records that the code copes without a field, so that no use of it is listed.
func (r *Recorder) Optional(field PayloadField) { r.reads.optional[field] = true }

func (r reads) export() (exported []facts.Read) {
	for _, read := range r.all {
		if !r.optional[read.field] && read.cond.Size() <= maxUseComparisons {
			exported = append(exported, facts.Read{When: read.cond.Export(), Type: read.field.Type, Field: read.field.Name, At: read.at})
		}
	}
	return exported
}
