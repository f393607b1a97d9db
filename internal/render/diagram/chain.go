package diagram

import "github.com/evcatalog/evcatalog/internal/model/catalog"

// inChain is what one screen of a chain holds.
var inChain = room{perKind: 10, edges: 14}

func event(e catalog.EventRef) Node {
	return Node{Kind: Event, Ref: catalog.Ref{Name: e.Title()}, Of: e}
}

// OfChain draws what causes an event and what follows it. Each arrow is a service that gets one event and publishes the next.
func OfChain(x *catalog.Index, e catalog.EventRef, chain catalog.Chain) *Diagram {
	const causesShown = 3
	d := newDiagram(x, "What leads to this event, and what follows it", event(e), inChain)
	step := func(s *catalog.Step, to Node) {
		t := ordinary
		if s.Loops {
			t = loop
		} else if s.Maybe {
			t = uncertain
		}
		d.connect(event(s.On), to, s.Service, t)
	}
	causes := x.Causes[e]
	for _, s := range causes[:min(len(causes), causesShown)] {
		step(s, d.focus)
	}
	for _, s := range chain.Steps() {
		if s.Loops {
			step(s, d.focus)
		} else {
			step(s, event(s.Publishes))
		}
	}
	for _, s := range causes[min(len(causes), causesShown):] {
		step(s, d.focus)
	}
	d.downwards = d.longestChain() > 3
	return d
}
