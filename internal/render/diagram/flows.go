package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Flow is all the events that go from one node to another.
type Flow struct {
	From, To              Node
	Events, Gaps, Unknown int
	// last keeps an event that comes by two ways from counting twice.
	last *catalog.Event
}

type flows struct {
	all  []*Flow
	byID map[[2]Node]*Flow
}

func (fs *flows) of(from, to Node) *Flow {
	f := fs.byID[[2]Node{from, to}]
	if f == nil {
		if f = (&Flow{From: from, To: to}); fs.byID == nil {
			fs.byID = map[[2]Node]*Flow{}
		}
		fs.byID[[2]Node{from, to}], fs.all = f, append(fs.all, f)
	}
	return f
}

// merge adds a flow between parties to that between the nodes that stand for them.
func (fs *flows) merge(from, to Node, added *Flow) {
	f := fs.of(from, to)
	f.Events, f.Gaps, f.Unknown = f.Events+added.Events, f.Gaps+added.Gaps, f.Unknown+added.Unknown
}

// add takes a nil event for a connection that no known event takes.
func (fs *flows) add(from, to Node, e *catalog.Event, v facts.Verdict) {
	f := fs.of(from, to)
	if e != nil && e != f.last {
		f.Events, f.last = f.Events+1, e
	}
	switch v {
	case facts.Unhandled:
		f.Gaps++
	case facts.Unknown:
		f.Unknown++
	}
}

// flows draws the gaps first, then the busiest.
func (d *Diagram) flows(fs flows, counted bool) {
	for _, f := range slices.SortedStableFunc(slices.Values(fs.all), func(a, b *Flow) int { return cmp.Or(b.Gaps-a.Gaps, b.Events-a.Events) }) {
		label, t := "", ordinary
		if counted && f.Events > 0 {
			label = prose.Count(f.Events, "event")
		}
		if f.Gaps > 0 {
			label, t = fmt.Sprint(f.Gaps, " unhandled"), gap
		} else if f.Unknown >= f.Events {
			t = uncertain
		}
		d.connect(f.From, f.To, label, t)
	}
}
