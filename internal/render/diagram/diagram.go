// Package diagram draws parts of a catalogue as Graphviz graphs.
//
// A page's graph must be readable as it opens, so it has room for only so many nodes.
// Views add what matters most first, and the graph says what it leaves out.
package diagram

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Kind is what a node stands for.
type Kind string

// The kinds of node. Where messages flow one way across the picture, a service
// has a node for each role. On a map it has one.
const (
	Publisher Kind = "publisher"
	Consumer  Kind = "consumer"
	Service   Kind = "service"
	Domain    Kind = "domain"
	Exchange  Kind = "exchange"
	Queue     Kind = "queue"
	Outside   Kind = "outside"
	Event     Kind = "event"
)

// noun gives the kind as a reader knows it.
func (k Kind) noun() string {
	if k == Publisher || k == Consumer {
		return string(Service)
	}
	return string(k)
}

// Node identifies a node. A service or a domain has no vhost.
type Node struct {
	Kind Kind
	catalog.Ref
	// Of is the event that a node of that kind stands for.
	Of catalog.EventRef
}

// Links gives the URLs of what a graph's parts stand for, or "" where there is no page.
type Links interface {
	Node(Node) string
	// Flow lists the events of an arrow that counts them, and Bindings the keys of one that has no room for them.
	Flow(from, to Node) string
	Bindings(from, to Node) string
}

type tone int

// The tones, from the least to the most alarming.
const (
	ordinary tone = iota
	uncertain
	failure
	loop
	gap
)

type edge struct {
	from, to Node
	labels   []string
	labelled map[string]bool
	tone     tone
	// flow is set for one that stands for events, and not for a binding.
	flow bool
}

// room is how much a graph may hold. Zero is no limit.
type room struct{ perKind, edges int }

// neighbourhood fits a screen without shrinking.
var neighbourhood = room{perKind: 8, edges: 40}

// Diagram is a graph, in the order in which its parts were added.
type Diagram struct {
	// Title says what it shows.
	Title string

	index     *catalog.Index
	focus     Node
	downwards bool
	// unabridged spells out every key, for a graph that need not fit a page.
	unabridged bool
	nodes      []Node
	ids        map[Node]int
	subtitles  map[Node]string
	edges      []*edge
	joins      map[[2]Node]*edge

	room         room
	held         map[Kind]int
	refused      map[Node]bool
	refusedEdges int
}

func newDiagram(x *catalog.Index, title string, focus Node, r room) *Diagram {
	d := &Diagram{
		Title: title, index: x, focus: focus, room: r,
		ids: map[Node]int{}, subtitles: map[Node]string{}, joins: map[[2]Node]*edge{}, held: map[Kind]int{}, refused: map[Node]bool{},
	}
	if focus.Kind != "" {
		d.add(focus)
	}
	return d
}

// Empty reports whether there is nothing to see: a lone node says no more than its page's heading.
func (d *Diagram) Empty() bool { return len(d.edges) == 0 && len(d.nodes) < 2 }

func (d *Diagram) fits(n Node) bool {
	_, known := d.ids[n]
	return known || d.room.perKind == 0 || d.held[n.Kind] < d.room.perKind
}

func (d *Diagram) add(n Node) {
	if !d.fits(n) {
		d.refused[n] = true
	} else if _, known := d.ids[n]; !known {
		d.ids[n], d.nodes = len(d.nodes), append(d.nodes, n)
		d.held[n.Kind]++
		delete(d.refused, n)
	}
}

// connect adds an edge, or a label to the edge that is there.
func (d *Diagram) connect(from, to Node, label string, t tone) {
	e := d.joins[[2]Node{from, to}]
	if e == nil {
		e = &edge{from: from, to: to, labelled: map[string]bool{}}
		d.joins[[2]Node{from, to}] = e
		d.place(e)
	}
	if e.tone = max(e.tone, t); label != "" && !e.labelled[label] {
		e.labelled[label], e.labels = true, append(e.labels, label)
	}
}

func (d *Diagram) place(e *edge) {
	_, hasFrom := d.ids[e.from]
	_, hasTo := d.ids[e.to]
	overflows := !hasFrom && !hasTo && e.from.Kind == e.to.Kind && d.held[e.from.Kind]+1 == d.room.perKind
	if d.fits(e.from) && d.fits(e.to) && !overflows && (d.room.edges == 0 || len(d.edges) < d.room.edges) {
		d.add(e.from)
		d.add(e.to)
		d.edges = append(d.edges, e)
		return
	}
	d.refusedEdges++
	for _, n := range []Node{e.from, e.to} {
		if _, shown := d.ids[n]; !shown {
			d.refused[n] = true
		}
	}
}

// Omitted says what did not fit, as in "3 services and 12 connections", or gives "".
func (d *Diagram) Omitted() string {
	counts := map[string]int{"connection": d.refusedEdges}
	counted := map[Node]bool{}
	for n := range d.refused {
		if n.Kind = Kind(n.Kind.noun()); !counted[n] { // a service may be left out in both its roles
			counted[n] = true
			counts[string(n.Kind)]++
		}
	}
	var parts []string
	for _, noun := range []string{"event", "domain", "service", "exchange", "queue", "connection"} {
		if counts[noun] > 0 {
			parts = append(parts, prose.Count(counts[noun], noun))
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}
