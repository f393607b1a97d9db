// Package catalog is the result model: what catalog.json holds, and what every
// report and page is made from.
package catalog

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Version is the version of catalog.json. Fields are added without changing it.
const Version = 1

// Catalog says who receives and handles what. Every list is sorted.
type Catalog struct {
	Version int `json:"version"`
	// BrokerReadAt is set when a live broker was read.
	BrokerReadAt time.Time `json:"brokerReadAt,omitzero"`
	// BrokerVersion is RabbitMQ's, where the broker or its definitions tell it.
	BrokerVersion string `json:"brokerVersion,omitempty"`
	Context
	Summary    Summary           `json:"summary"`
	Alerts     []Alert           `json:"alerts,omitempty"`
	LiveVhosts []Vhost           `json:"vhosts,omitempty"`
	Traffic    *Traffic          `json:"traffic,omitempty"`
	Services   []*Service        `json:"services"`
	Exchanges  []*Exchange       `json:"exchanges"`
	Queues     []*Queue          `json:"queues"`
	Bindings   []*Binding        `json:"bindings"`
	Events     []*Event          `json:"events"`
	Links      []Link            `json:"links,omitempty"`
	Policies   []Policy          `json:"policies,omitempty"`
	Contracts  []facts.Contracts `json:"contracts,omitempty"`
	Types      []Type            `json:"types"`
	Unresolved []Unresolved      `json:"unresolved"`
	Directives []Directive       `json:"directives,omitempty"`
	Problems   []Problem         `json:"problems,omitempty"`
	// Unreached holds the client calls that no entry point led to.
	Unreached []Note    `json:"unreached,omitempty"`
	Findings  []Finding `json:"findings"`
	// Suppressed holds the findings that an ignore or a baseline lets pass.
	Suppressed []Suppressed   `json:"suppressed,omitempty"`
	Profiles   facts.Profiles `json:"profiles,omitzero"`
	// GapsElsewhere holds the gaps that only another profile has, until they become findings.
	GapsElsewhere []Finding `json:"-"`
	// Replaced says which stored facts gave way to scanned source.
	Replaced []string `json:"-"`
	// Against names the base that the findings were held against, and Unscannable says why that could not be done.
	Against, Unscannable string `json:"-"`
	// Focus names the one service that the findings and the summary have been narrowed to.
	Focus string `json:"-"`
}

// Summary counts the deliveries by verdict.
type Summary struct {
	Deliveries int `json:"deliveries"`
	Handled    int `json:"handled"`
	CatchAll   int `json:"catchAll"`
	Ignored    int `json:"ignored"`
	Unhandled  int `json:"unhandled"`
	Unknown    int `json:"unknown"`
	// Unpublished counts those of the handled and catch-all ones whose event nothing is seen to publish.
	Unpublished int `json:"unpublished,omitempty"`
}

// Count adds a delivery.
func (s *Summary) Count(e *Event, d *Delivery) {
	if !e.Published() && (d.Verdict == facts.Handled || d.Verdict == facts.CatchAll) {
		s.Unpublished++
	}
	switch s.Deliveries++; d.Verdict {
	case facts.Handled:
		s.Handled++
	case facts.CatchAll:
		s.CatchAll++
	case facts.Ignored:
		s.Ignored++
	case facts.Unhandled:
		s.Unhandled++
	case facts.Unknown:
		s.Unknown++
	}
}

// At is a place in a file. In JSON it is "path:line".
type At facts.Position

// IsZero reports whether a names no file.
func (a At) IsZero() bool { return a.File == "" }

// String gives the place with its column, as a compiler would.
func (a At) String() string { return facts.Position(a).String() }

// FileLine gives "path:line".
func (a At) FileLine() string { return facts.Position(a).FileLine() }

// Compare orders places by file, line and column.
func (a At) Compare(b At) int { return facts.Position(a).Compare(facts.Position(b)) }

// MarshalText implements encoding.TextMarshaler.
func (a At) MarshalText() ([]byte, error) { return []byte(a.FileLine()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *At) UnmarshalText(text []byte) error {
	*a = At{File: string(text)}
	if colon := strings.LastIndex(a.File, ":"); colon >= 0 {
		if line, err := strconv.Atoi(a.File[colon+1:]); err == nil {
			a.File, a.Line = a.File[:colon], line
		}
	}
	return nil
}

// Note is a statement about a place.
type Note struct {
	At      At     `json:"at,omitzero"`
	Message string `json:"message"`
}

// Evidence says where a fact stands and how far to trust it.
type Evidence struct {
	At At `json:"at,omitzero"`
	// Defaults names the settings whose default values the fact rests on.
	Defaults []string `json:"defaults,omitempty"`
	// Inferred is set when no client call shows the fact, and says what does.
	Inferred string `json:"inferred,omitempty"`
	Trace    []Note `json:"trace,omitempty"`
}

// Service is a program that touches AMQP.
type Service struct {
	Name     string `json:"name"`
	Dir      string `json:"dir"`
	Language string `json:"language"`
	// Declared is set where the configuration says what it does, in whole or in part.
	Declared bool `json:"declared,omitempty"`
	// Observed is set for one that only traffic shows.
	Observed bool `json:"observed,omitempty"`
	// Owners come from the configuration, else from CODEOWNERS.
	Owners []string  `json:"owners,omitempty"`
	Readme *Document `json:"readme,omitempty"`
	// Unstarted holds each place where it would subscribe a handler, with the name of the function there that nothing calls.
	Unstarted []Note `json:"unstarted,omitempty"`
}

// Type is a payload type.
type Type struct {
	ID     string            `json:"id"`
	Name   string            `json:"name"`
	Doc    string            `json:"doc,omitempty"`
	At     At                `json:"at,omitzero"`
	Fields []facts.TypeField `json:"fields"`
	// Open is set where the wire may have other fields.
	Open bool `json:"open,omitempty"`
}

// Unresolved is a publish, binding or consumer with a part that is not known.
type Unresolved struct {
	Service string `json:"service"`
	Kind    string `json:"kind"`
	Part    string `json:"part"`
	At      At     `json:"at"`
	Lost    Note   `json:"lost"`
	// Exchange is set where that much is known.
	Exchange *string `json:"exchange,omitempty"`
	// Value is the name under which the configuration can give the value.
	Value string `json:"value,omitempty"`
	// FromMessage is set where the name comes with a message being consumed.
	FromMessage bool `json:"fromMessage,omitempty"`
}

// Directive is a correcting comment.
type Directive struct {
	Kind facts.DirectiveKind `json:"kind"`
	Key  string              `json:"key"`
	At   At                  `json:"at"`
	// Stale says why the directive changes nothing, if it does not.
	Stale string `json:"stale,omitempty"`
}

// ProblemKind says where a problem lies.
type ProblemKind string

// The kinds of problem.
const (
	// InSource kept some source code from being read.
	InSource ProblemKind = "source"
	// InTopology kept some of a broker or a file from being read.
	InTopology ProblemKind = "topology"
	// InTraffic kept some recorded messages from being counted.
	InTraffic ProblemKind = "traffic"
	// Conflict is a disagreement between sources or policies.
	Conflict ProblemKind = "conflict"
	// Refusal is a declaration in the code that the broker would not accept.
	Refusal ProblemKind = "refusal"
	// Unwritable is a publish whose message cannot be encoded.
	Unwritable ProblemKind = "unwritable"
)

// Problem is something that may have left the catalogue incomplete or wrong.
type Problem struct {
	Kind ProblemKind `json:"kind"`
	Note
	Subject
	Related []Note `json:"related,omitempty"`
	Fix     string `json:"fix,omitempty"`
	// Unscanned names the service that is left out. The rest is as in facts.Problem.
	Unscanned string         `json:"unscanned,omitempty"`
	Omits     facts.Omission `json:"omits,omitempty"`
	Broken    bool           `json:"broken,omitempty"`
	Stopped   bool           `json:"stopped,omitempty"`
	NoParser  bool           `json:"noParser,omitempty"`
	Minor     bool           `json:"minor,omitempty"`
}

// Omitted gives the problems that leave out a service, or those that leave out a file.
func (c *Catalog) Omitted(what facts.Omission) []Problem {
	return slices.DeleteFunc(slices.Clone(c.Problems), func(p Problem) bool { return p.Omits != what })
}
