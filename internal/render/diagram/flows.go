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
	From, To Node
	// Events counts each once, however many ways it takes. Gaps and Unknown count deliveries.
	Events, Gaps, Unknown int

	receipts  []catalog.Receipt
	events    map[*catalog.Event]bool
	delivered map[*catalog.Delivery]bool
}

type flows struct {
	all  []*Flow
	byID map[[2]Node]*Flow
}

// add takes no receipt for a connection that no known event takes, and one with no delivery where no verdict counts.
func (fs *flows) add(from, to Node, receipts ...catalog.Receipt) {
	f := fs.byID[[2]Node{from, to}]
	if f == nil {
		if f = (&Flow{From: from, To: to, events: map[*catalog.Event]bool{}, delivered: map[*catalog.Delivery]bool{}}); fs.byID == nil {
			fs.byID = map[[2]Node]*Flow{}
		}
		fs.byID[[2]Node{from, to}], fs.all = f, append(fs.all, f)
	}
	for _, r := range receipts {
		f.events[r.Event] = true
		if f.Events = len(f.events); r.Delivery == nil || f.delivered[r.Delivery] {
			continue
		}
		switch f.delivered[r.Delivery], f.receipts = true, append(f.receipts, r); r.Verdict {
		case facts.Unhandled:
			f.Gaps++
		case facts.Unknown:
			f.Unknown++
		}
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
		} else if f.Unknown >= f.Events || f.To.Kind == Outside {
			t = uncertain
		}
		d.connect(f.From, f.To, label, t)
		d.joins[[2]Node{f.From, f.To}].flow = f.Events > 0
	}
}
