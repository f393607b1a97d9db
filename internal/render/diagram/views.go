package diagram

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// System draws everything, however large.
func System(x *catalog.Index) *Diagram { return system(x, true) }

func system(x *catalog.Index, unabridged bool) *Diagram {
	d := newDiagram(x, "Publishers, exchanges, queues and consumers", Node{}, room{})
	d.unabridged = unabridged
	for _, e := range x.Events {
		d.publishers(e)
		for _, r := range e.Receipts() {
			d.receipt(r, false)
		}
	}
	for _, b := range x.Bindings {
		d.binding(b)
	}
	for _, q := range x.Queues {
		d.consumers(q)
		d.deadLetters(q)
	}
	for _, l := range x.Links {
		d.link(l)
	}
	return d
}

// OfEvent draws an event's way from its publishers to its receivers.
func OfEvent(x *catalog.Index, e *catalog.Event) *Diagram {
	d := newDiagram(x, "The way of this event from its publishers to its receivers", Node{}, neighbourhood)
	if e.Unplaced {
		return d
	}
	d.publishers(e)
	for _, r := range catalog.WorstFirst(e.Receipts()) {
		d.receipt(r, true)
	}
	for _, name := range e.FailurePath {
		d.connect(exchange(e.Vhost, e.Exchange), queue(e.Vhost, name), "", failure)
	}
	return d
}

// OfService draws whose events a service gets, through which queues, and who gets its own.
func OfService(x *catalog.Index, name string) *Diagram {
	d := newDiagram(x, "What this service receives and who receives its events", service(Service, name), neighbourhood)
	var in, through, out flows
	for _, r := range x.ReceiptsOf[name] {
		for _, from := range senders(r.Event, Publisher) {
			in.add(from, Node{Kind: Queue, Ref: r.QueueRef()}, catalog.Receipt{Event: r.Event})
		}
		through.add(Node{Kind: Queue, Ref: r.QueueRef()}, d.focus, r)
	}
	for _, q := range x.QueuesOf[name] {
		through.add(queue(q.Vhost, q.Name), d.focus)
	}
	for _, p := range x.PublicationsOf[name] {
		for _, r := range p.Event.Receipts() {
			out.add(d.focus, receiver(r, Consumer), r)
		}
		if len(p.Event.Deliveries) == 0 {
			out.add(d.focus, service(Outside, "no known receiver"), catalog.Receipt{Event: p.Event})
		}
	}
	d.flows(through, false)
	d.flows(out, true)
	d.flows(in, true)
	return d
}

// OfQueue draws what feeds a queue and what drains it.
func OfQueue(x *catalog.Index, q *catalog.Queue) *Diagram {
	d := newDiagram(x, "What feeds this queue and what drains it", queue(q.Vhost, q.Name), neighbourhood)
	for _, r := range catalog.WorstFirst(x.ReceiptsAt[d.focus.Ref]) {
		d.receipt(r, false)
		d.publishers(r.Event)
	}
	for _, b := range x.BindingsToQueue[d.focus.Ref] {
		d.binding(b)
	}
	d.consumers(q)
	d.deadLetters(q)
	for _, from := range x.DeadLettersFrom[d.focus.Ref] {
		d.deadLetters(from)
	}
	d.linksAt(d.focus)
	return d
}

// OfExchange draws what is published to an exchange and where it leads.
func OfExchange(x *catalog.Index, e *catalog.Exchange) *Diagram {
	d := newDiagram(x, "Who publishes to this exchange and where it leads", exchange(e.Vhost, e.Name), neighbourhood)
	var receipts []catalog.Receipt
	for _, event := range x.EventsOn[d.focus.Ref] {
		receipts = append(receipts, event.Receipts()...)
	}
	for _, r := range catalog.WorstFirst(receipts) {
		d.receipt(r, false)
	}
	for _, event := range x.EventsOn[d.focus.Ref] {
		d.publishers(event)
	}
	for _, b := range slices.Concat(x.BindingsToExchange[d.focus.Ref], x.BindingsFrom[d.focus.Ref]) {
		d.binding(b)
	}
	for _, q := range x.DeadLettersInto[d.focus.Ref] {
		d.connect(queue(q.Vhost, q.Name), d.focus, "", failure)
	}
	d.linksAt(d.focus)
	return d
}

// senders gives an event's publishers or, with none in sight, its exchange.
func senders(e *catalog.Event, kind Kind) (nodes []Node) {
	for _, name := range e.PublisherNames() {
		nodes = append(nodes, service(kind, name))
	}
	if nodes == nil {
		return []Node{exchange(e.Vhost, e.Exchange)}
	}
	return nodes
}

// Receiver gives a delivery's service or, with none in sight, its queue.
func Receiver(r catalog.Receipt) Node { return receiver(r, Service) }

func receiver(r catalog.Receipt, kind Kind) Node {
	if r.Presumed {
		return Node{Kind: Queue, Ref: r.QueueRef()}
	}
	return service(kind, r.Service)
}
