package diagram

import (
	"cmp"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

func service(kind Kind, name string) Node { return Node{Kind: kind, Ref: catalog.Ref{Name: name}} }
func exchange(vhost, name string) Node {
	return Node{Kind: Exchange, Ref: catalog.Ref{Vhost: vhost, Name: name}}
}
func queue(vhost, name string) Node {
	return Node{Kind: Queue, Ref: catalog.Ref{Vhost: vhost, Name: name}}
}

func (d *Diagram) publishers(e *catalog.Event) {
	for _, p := range e.Publishers {
		if !e.Unplaced {
			d.connect(service(Publisher, p.Service), exchange(e.Vhost, e.Exchange), "", ordinary)
		}
	}
}

// receipt labels the last edge with the verdict if detailed, else only if it is a gap.
func (d *Diagram) receipt(r catalog.Receipt, detailed bool) {
	for _, hop := range r.Via {
		from, to := exchange(hop.FromVhost, hop.From), exchange(hop.ToVhost, hop.To)
		if hop.FromQueue {
			from.Kind = Queue
		}
		if hop.ToQueue {
			to.Kind = Queue
		}
		switch hop.Kind {
		case catalog.ByBinding:
			if detailed && hop.Key == r.Event.Key && hop.Key != "" {
				d.connect(from, to, "exact key", toneOf(hop.Binding))
			} else {
				d.binding(hop.Binding)
			}
		case catalog.ByAlternate:
			d.connect(from, to, "unrouted", failure)
		case catalog.ByShovel:
			d.connect(from, to, "shovel "+hop.Key, uncertain)
		case catalog.ByName:
			d.connect(from, to, "", ordinary)
		}
	}
	if r.Presumed {
		return
	}
	label, t := "", map[facts.Verdict]tone{facts.Unknown: uncertain, facts.Unhandled: gap}[r.Verdict]
	switch {
	case t == gap && d.unabridged:
		label = "unhandled: " + r.Event.Title()
	case t == gap || detailed:
		label = string(r.Verdict)
	}
	d.connect(Node{Kind: Queue, Ref: r.QueueRef()}, service(Consumer, r.Service), label, t)
}

func (d *Diagram) binding(b *catalog.Binding) {
	d.connect(exchange(b.Vhost, b.Exchange), Node{Kind: Kind(b.DestinationType), Ref: catalog.Ref{Vhost: b.Vhost, Name: b.Destination}}, b.Key, toneOf(b))
}

func toneOf(b *catalog.Binding) tone {
	if b.FailurePath {
		return failure
	} else if b.State == catalog.Pending || b.State == catalog.Stale {
		return uncertain
	}
	return ordinary
}

func (d *Diagram) consumers(q *catalog.Queue) {
	for _, c := range q.Consumers {
		d.connect(queue(q.Vhost, q.Name), service(Consumer, c.Service), "", ordinary)
	}
}

func (d *Diagram) deadLetters(q *catalog.Queue) {
	through, _ := q.DeadLetterExchange()
	from := queue(q.Vhost, q.Name)
	for _, next := range q.DeadLettersTo {
		to, direct := queue(q.Vhost, next), true
		for _, b := range d.index.BindingsToQueue[to.Ref] {
			if b.Exchange == through.Name {
				d.connect(from, Node{Kind: Exchange, Ref: through}, "", failure)
				d.binding(b)
				direct = false
			}
		}
		if direct {
			d.connect(from, to, "dead letters", failure)
		}
	}
}

// EndNode gives what is at one end of a link.
func EndNode(end catalog.End) Node {
	switch {
	case end.Host != "" || end.Queue == "" && end.Exchange == "":
		return Node{Kind: Outside, Ref: catalog.Ref{Name: cmp.Or(end.Host, "vhost "+end.Vhost)}}
	case end.Queue != "":
		return queue(end.Vhost, end.Queue)
	}
	return exchange(end.Vhost, end.Exchange)
}

func (d *Diagram) link(l catalog.Link) {
	d.connect(EndNode(l.From), EndNode(l.To), l.Kind+" "+l.Name, uncertain)
}

func (d *Diagram) linksAt(n Node) {
	for _, l := range LinksAt(d.index, n) {
		d.link(l)
	}
}

// LinksAt gives the shovels and federation links that start or end at a queue or an exchange.
func LinksAt(x *catalog.Index, n Node) (links []catalog.Link) {
	for _, l := range x.Links {
		if EndNode(l.From) == n || EndNode(l.To) == n {
			links = append(links, l)
		}
	}
	return links
}
