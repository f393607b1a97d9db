package diagram

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// onMap is what one screen of a map holds.
var onMap = room{perKind: 16, edges: 36}

// Map is who sends events to whom. Where no publisher or consumer is in sight,
// the exchange or the queue stands in.
type Map struct {
	// Groups is empty unless there are too many parties for one picture.
	Groups  []*Group
	GroupOf map[Node]*Group
	// Into and OutOf hold each party's flows.
	Into, OutOf map[Node][]*Flow

	index   *catalog.Index
	parties []Node
	flows
}

// NewMap works the map out.
func NewMap(x *catalog.Index) *Map {
	m := &Map{index: x, GroupOf: map[Node]*Group{}, Into: map[Node][]*Flow{}, OutOf: map[Node][]*Flow{}}
	for _, s := range x.Services {
		m.parties = append(m.parties, service(Service, s.Name))
	}
	m.findFlows()
	for _, f := range m.all {
		if f.To.Kind == Queue && m.Into[f.To] == nil {
			m.parties = append(m.parties, f.To)
		}
		m.OutOf[f.From], m.Into[f.To] = append(m.OutOf[f.From], f), append(m.Into[f.To], f)
	}
	if len(m.parties) > onMap.perKind {
		m.group()
	}
	return m
}

func (m *Map) findFlows() {
	for _, e := range m.index.Events {
		from := senders(e, Service)
		for _, r := range e.Receipts() {
			for _, sender := range from {
				m.add(sender, Receiver(r), r)
			}
		}
	}
	for _, b := range m.index.Bindings {
		q := m.index.Queue[catalog.Ref{Vhost: b.Vhost, Name: b.Destination}]
		if len(b.LetsIn) > 0 || b.FailurePath || b.DestinationType != "queue" || q.Role != "" {
			continue
		}
		if len(q.Consumers) == 0 {
			m.add(exchange(b.Vhost, b.Exchange), queue(q.Vhost, q.Name))
		}
		for _, c := range q.Consumers {
			m.add(exchange(b.Vhost, b.Exchange), service(Service, c.Service))
		}
	}
}

// Overview draws the system in as much detail as is readable: its topology, its services or its domains.
func (m *Map) Overview() *Diagram {
	const smallSystem = 16
	x := m.index
	if len(x.Services)+len(x.Queues)+len(x.Exchanges) <= smallSystem {
		if d := system(x, false); len(d.edges) <= onMap.edges {
			return d
		}
	}
	d := newDiagram(x, "Which service sends events to which", Node{}, onMap)
	if len(m.Groups) > 0 {
		d.Title = "Which domain sends events to which"
	}
	var fs flows
	for _, f := range m.all {
		fs.add(m.standIn(f.From, nil), m.standIn(f.To, nil), f.receipts...)
	}
	m.draw(d, fs, m.parties, nil)
	return d
}

// OfGroup draws a domain's services, and the domains that they exchange events with.
func (m *Map) OfGroup(g *Group) *Diagram {
	d := newDiagram(m.index, "The services of this domain and their neighbours", Node{}, onMap)
	var fs flows
	for _, member := range g.Members {
		for _, f := range m.OutOf[member] {
			fs.add(member, m.standIn(f.To, g), f.receipts...)
		}
		for _, f := range m.Into[member] {
			if m.GroupOf[f.From] != g {
				fs.add(m.standIn(f.From, g), member, f.receipts...)
			}
		}
	}
	m.draw(d, fs, g.Members, g)
	return d
}

// standIn gives a party's domain, unless it has none or that is the open one.
func (m *Map) standIn(party Node, open *Group) Node {
	if g := m.GroupOf[party]; g != nil && g != open {
		return service(Domain, g.Name)
	}
	return party
}

func (m *Map) draw(d *Diagram, fs flows, parties []Node, open *Group) {
	// What stays within a node is no edge, unless it is a gap.
	fs.all = slices.DeleteFunc(fs.all, func(f *Flow) bool { return f.From == f.To && f.Gaps == 0 })
	const fewArrows = 12 // more have no room for their counts
	d.flows(fs, len(fs.all) <= fewArrows)
	// Only so many names fit side by side, be they a chain or its widest step.
	const abreast = 10
	length := d.longestChain()
	d.downwards = length > abreast || length > 3 && length < 7
	for _, party := range parties {
		if n := m.standIn(party, open); !d.refused[n] { // without its arrows it would seem to have none
			d.add(n)
		}
	}
	for _, g := range m.Groups {
		d.subtitles[service(Domain, g.Name)] = prose.Count(len(g.Members), g.Members[0].Kind.noun())
	}
}

// longestChain counts the nodes on the longest way, with cycles cut where they close, much as Graphviz does.
func (d *Diagram) longestChain() (longest int) {
	from := map[Node]int{}
	var measure func(n Node) int
	measure = func(n Node) int {
		if length, seen := from[n]; seen {
			return length
		}
		from[n] = 0
		rest := 0
		for _, e := range d.edges {
			if e.from == n {
				rest = max(rest, measure(e.to))
			}
		}
		from[n] = rest + 1
		return rest + 1
	}
	for _, n := range d.nodes {
		longest = max(longest, measure(n))
	}
	return longest
}
