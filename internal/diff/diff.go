// Package diff compares two catalogues by what travels and who gets it.
// Positions, doc comments, findings and a binding's state on the broker are no
// change. Each event is visited once, and each pair of payload types once.
package diff

import (
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Version is the version of a Diff's JSON. Fields are added without changing it.
const Version = 1

// Change is what happened to a thing.
type Change string

// The changes.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
)

// Diff holds only what differs.
type Diff struct {
	Version int     `json:"version"`
	Summary Summary `json:"summary"`
	// Breaking holds what check --against would fail on, besides the newly unhandled deliveries.
	Breaking []Break `json:"breaking,omitempty"`
	// Events has the most urgent first.
	Events   []Event    `json:"events"`
	Payloads []Payload  `json:"payloads"`
	Services []Named    `json:"services"`
	Topology []Declared `json:"topology,omitempty"`
	// SeveralVhosts is set where a name alone may be ambiguous.
	SeveralVhosts bool `json:"-"`
}

// Summary counts the events by change, and the deliveries that need a handler.
type Summary struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
	Changed int `json:"changed"`
	// NewlyUnhandled counts the deliveries that are unhandled, and were not or did not exist.
	NewlyUnhandled int `json:"newlyUnhandled"`
}

// Declared is an exchange or a queue that came, went or changed.
type Declared struct {
	Change     Change     `json:"change"`
	Kind       string     `json:"kind"`
	Vhost      string     `json:"vhost"`
	Name       string     `json:"name"`
	Properties []Property `json:"properties,omitempty"`
}

// Property is a type, a flag or a setting that differs. A side that lacks it is empty.
type Property struct {
	Name string `json:"name"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// Named is a service or a type that came or went.
type Named struct {
	Change Change `json:"change"`
	Name   string `json:"name"`
}

// Event is an event that came or went, or whose senders or receivers did.
type Event struct {
	Change Change `json:"change"`
	catalog.EventRef
	// Deliveries has the most urgent first.
	Deliveries []Delivery `json:"deliveries,omitempty"`
	Publishers []Named    `json:"publishers,omitempty"`
	// Payloads holds the types that have no counterpart on the other side.
	Payloads []Named `json:"payloads,omitempty"`
	// Unpublished and Unreceived say what a new event lacks.
	Unpublished bool `json:"unpublished,omitempty"`
	Unreceived  bool `json:"unreceived,omitempty"`
}

// Delivery is an event reaching one service through one queue. Old or New is
// nil if it was added or removed.
type Delivery struct {
	Change  Change   `json:"change"`
	Service string   `json:"service"`
	Vhost   string   `json:"vhost,omitempty"`
	Queue   string   `json:"queue"`
	Old     *Receipt `json:"old,omitempty"`
	New     *Receipt `json:"new,omitempty"`
}

// Receipt is one side of a Delivery.
type Receipt struct {
	Verdict     facts.Verdict `json:"verdict"`
	Presumed    bool          `json:"presumed,omitempty"`
	Conditional bool          `json:"conditional,omitempty"`
	Via         []Hop         `json:"via"`
}

// Hop is a catalog.Hop without its position.
type Hop struct {
	Kind catalog.HopKind `json:"kind"`
	From string          `json:"from"`
	To   string          `json:"to"`
	Key  string          `json:"key,omitempty"`
}

// Payload is a type whose fields differ, or that holds such a type.
type Payload struct {
	Name string `json:"name"`
	// Was is the old type's name, if that differs.
	Was string `json:"was,omitempty"`
	// Events are those whose body is published or decoded as this type.
	Events []catalog.EventRef `json:"events,omitempty"`
	// Readers are the services that decode a body into it.
	Readers []string `json:"readers,omitempty"`
	Fields  []Field  `json:"fields"`
}

// Field is a field that differs, by its name on the wire.
type Field struct {
	Change Change `json:"change"`
	Name   string `json:"name"`
	// Old and New are both nil if the field differs only within.
	Old *FieldType `json:"old,omitempty"`
	New *FieldType `json:"new,omitempty"`
	// Within names the field's own type, if that is among the Payloads.
	Within string `json:"within,omitempty"`
}

// FieldType is what a field holds.
type FieldType struct {
	Type     string `json:"type"`
	Kind     string `json:"kind"`
	Optional bool   `json:"optional,omitempty"`
}

// Empty reports whether nothing changed.
func (d *Diff) Empty() bool {
	return len(d.Events)+len(d.Payloads)+len(d.Services)+len(d.Topology)+len(d.Breaking) == 0
}

// Breaks reports whether the change breaks something, or opens a gap.
func (d *Diff) Breaks() bool { return len(d.Breaking)+d.Summary.NewlyUnhandled > 0 }

// NewlyUnhandled reports whether the change opens a gap.
func (d Delivery) NewlyUnhandled() bool { return d.becomes(facts.Unhandled) }

func (d Delivery) becomes(v facts.Verdict) bool {
	return d.New != nil && d.New.Verdict == v && (d.Old == nil || d.Old.Verdict != v)
}
