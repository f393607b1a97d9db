package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// The urgencies of a delivery's change, the greatest first.
const (
	opensGap = iota
	losesVerdict
	routine
)

func (d Delivery) urgency() int {
	switch {
	case d.NewlyUnhandled():
		return opensGap
	case d.Old != nil && d.becomes(facts.Unknown):
		return losesVerdict
	}
	return routine
}

type receiver struct{ service, vhost, queue string }

func compareReceivers(a, b receiver) int {
	return cmp.Or(cmp.Compare(a.service, b.service), cmp.Compare(a.vhost, b.vhost), cmp.Compare(a.queue, b.queue))
}

func compareDeliveries(before, after *catalog.Event, types *typePairs) (changed []Delivery) {
	for to, s := range joined(byReceiver(before), byReceiver(after), compareReceivers) {
		d := Delivery{Change: s.change(), Service: to.service, Vhost: to.vhost, Queue: to.queue, Old: receiptOf(s.old), New: receiptOf(s.new)}
		if d.Change == Changed {
			types.match(s.old.Decodes, s.new.Decodes, after.EventRef, to.service)
			if d.Old.Verdict == d.New.Verdict && !d.Rerouted() {
				continue
			}
		}
		changed = append(changed, d)
	}
	slices.SortStableFunc(changed, func(a, b Delivery) int { return cmp.Compare(a.urgency(), b.urgency()) })
	return changed
}

func byReceiver(e *catalog.Event) map[receiver]*catalog.Delivery {
	deliveries := map[receiver]*catalog.Delivery{}
	for _, d := range e.Deliveries {
		to := receiver{d.Service, d.Vhost, d.Queue}
		if first := deliveries[to]; first == nil || first.Verdict != facts.Unhandled { // a repeat must not hide a gap
			deliveries[to] = d
		}
	}
	return deliveries
}

func receiptOf(d *catalog.Delivery) *Receipt {
	if d == nil {
		return nil
	}
	r := &Receipt{Verdict: d.Verdict, Presumed: d.Presumed, Conditional: d.Conditional, Via: []Hop{}}
	for _, h := range d.Via {
		r.Via = append(r.Via, Hop{h.Kind, h.From, h.To, h.Key})
	}
	return r
}

// Rerouted reports whether the event arrives before and after, but in another way.
func (d Delivery) Rerouted() bool {
	return d.Change == Changed && (d.Old.Conditional != d.New.Conditional || !maps.Equal(d.Old.hops(), d.New.hops()))
}

// hops leaves out the order of the bindings, which follows that of the code.
func (r *Receipt) hops() map[Hop]bool {
	hops := map[Hop]bool{}
	for _, h := range r.Via {
		hops[h] = true
	}
	return hops
}
