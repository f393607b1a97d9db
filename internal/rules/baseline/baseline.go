// Package baseline stores the findings that a team already knows, and the
// deliveries that were verified then. It holds no positions, so moved lines change nothing.
package baseline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Version is the newest format that this release reads and the one that it writes.
const Version = 1

// Baseline is the content of the file.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
	// Verified holds the deliveries that were handled or ignored on purpose.
	Verified []catalog.Subject `json:"verified"`
	// File is where it was read, as a position.
	File string `json:"-"`
}

// Entry is a known fault. It stands once for each time that the fault occurs.
type Entry struct {
	Rule     string           `json:"rule"`
	Severity catalog.Severity `json:"severity"`
	catalog.Subject
}

// Identity leaves out the vhost, so that one baseline serves runs with and without a broker.
func Identity(s catalog.Subject) catalog.Subject {
	s.Vhost = ""
	return s
}

// Fault is one key or part of a finding, or all of a finding that has neither.
type Fault struct {
	catalog.Subject
	// Name is that key or part.
	Name string
}

// Faults gives an identity for each key or part of a finding, so that a known finding cannot grow unnoticed.
func Faults(f catalog.Finding) (faults []Fault) {
	whole := Identity(f.Subject)
	for _, key := range f.Keys {
		fault := whole
		fault.Key = key
		faults = append(faults, Fault{fault, key})
	}
	for _, part := range f.Parts {
		fault := whole
		fault.Detail = strings.TrimSpace(whole.Detail + " " + part)
		faults = append(faults, Fault{fault, part})
	}
	if faults == nil {
		return []Fault{{Subject: whole}}
	}
	return faults
}

// IdentityOf names a delivery.
func IdentityOf(e *catalog.Event, d *catalog.Delivery) catalog.Subject {
	return catalog.Subject{Service: d.Service, Exchange: e.Exchange, Queue: d.Queue, Key: e.Key, Detail: e.Type}
}

// Of records a catalogue. With a service in focus, only its own deliveries count as verified.
func Of(c *catalog.Catalog) *Baseline {
	b := &Baseline{Version: Version, Findings: []Entry{}, Verified: []catalog.Subject{}}
	for _, f := range c.Findings {
		for _, fault := range Faults(f) {
			b.Findings = append(b.Findings, Entry{f.Rule, f.Severity, fault.Subject})
		}
	}
	for _, e := range c.EventsAndTypes() {
		for _, d := range e.Deliveries {
			if (d.Verdict == facts.Handled || d.Verdict == facts.Ignored) && !e.Observed && (c.Focus == "" || d.Service == c.Focus) {
				b.Verified = append(b.Verified, IdentityOf(e, d))
			}
		}
	}
	slices.SortStableFunc(b.Findings, func(x, y Entry) int { return cmp.Or(cmp.Compare(x.Rule, y.Rule), compare(x.Subject, y.Subject)) })
	slices.SortFunc(b.Verified, compare)
	b.Verified = slices.Compact(b.Verified)
	return b
}

func compare(a, b catalog.Subject) int {
	return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Queue, b.Queue),
		cmp.Compare(a.Exchange, b.Exchange), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Detail, b.Detail))
}
