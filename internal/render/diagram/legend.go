package diagram

import "slices"

// Symbol is a shape or a kind of arrow, with the class that draws it in a legend.
type Symbol struct{ Class, Meaning string }

var arrowSymbols = map[tone]Symbol{
	uncertain: {"arrow uncertain", "not verified"},
	failure:   {"arrow failure", "failure path"},
	loop:      {"arrow loop", "back to the start"},
	gap:       {"arrow gap", "unhandled"},
}

// Legend explains the shapes and the arrows that the graph has.
func (d *Diagram) Legend() (symbols []Symbol) {
	for _, noun := range []string{"event", "domain", "service", "exchange", "queue"} {
		if slices.ContainsFunc(d.nodes, func(n Node) bool { return n.Kind.noun() == noun }) {
			symbols = append(symbols, Symbol{"shape " + noun, noun})
		}
	}
	if d.focus.Kind == Event {
		symbols = append(symbols, Symbol{"arrow", "service that gets one and publishes the next"})
	}
	for t := uncertain; t <= gap; t++ {
		if slices.ContainsFunc(d.edges, func(e *edge) bool { return e.tone == t }) {
			symbols = append(symbols, arrowSymbols[t])
		}
	}
	return symbols
}
