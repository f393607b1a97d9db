package pages

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
)

type queueView struct {
	subject
	Queue      *catalog.Queue
	Management string
	Bindings   []*catalog.Binding
	Receipts   []catalog.Receipt
	Alerts     []catalog.Alert
	// Sources holds the queues whose dead letters come here.
	Sources []*catalog.Queue
	Links   []catalog.Link
}

func (s *site) queuePage(q *catalog.Queue) page {
	ref := catalog.Ref{Vhost: q.Vhost, Name: q.Name}
	return page{
		path: queuePath(ref), template: "queue", title: q.Name, section: "queues",
		draw: func() *diagram.Diagram { return diagram.OfQueue(s.Index, q) },
		gather: func(*linker) view {
			return &queueView{
				subject: s.subjectAt(queuePath(ref)), Queue: q, Management: s.managementURL("queues", ref, q.Origins, q.Template),
				Bindings: s.BindingsToQueue[ref], Receipts: catalog.WorstFirst(s.ReceiptsAt[ref]), Sources: s.DeadLettersFrom[ref],
				Links:  diagram.LinksAt(s.Index, diagram.Node{Kind: diagram.Queue, Ref: ref}),
				Alerts: slices.DeleteFunc(slices.Clone(s.Alerts), func(a catalog.Alert) bool { return a.Vhost != q.Vhost || a.Queue != q.Name }),
			}
		},
	}
}

type exchangeView struct {
	subject
	Exchange          *catalog.Exchange
	Management        string
	Events            []*catalog.Event
	Outbound, Inbound []*catalog.Binding
	// Sources holds the queues that dead-letter into it.
	Sources []*catalog.Queue
	Links   []catalog.Link
}

func (s *site) exchangePage(e *catalog.Exchange) page {
	ref := catalog.Ref{Vhost: e.Vhost, Name: e.Name}
	return page{
		path: exchangePath(ref), template: "exchange", title: catalog.ExchangeTitle(e.Name), section: "exchanges",
		draw: func() *diagram.Diagram { return diagram.OfExchange(s.Index, e) },
		gather: func(*linker) view {
			return &exchangeView{
				subject: s.subjectAt(exchangePath(ref)), Exchange: e, Management: s.managementURL("exchanges", ref, e.Origins, e.Template),
				Events: s.EventsOn[ref], Outbound: s.BindingsFrom[ref], Inbound: s.BindingsToExchange[ref], Sources: s.DeadLettersInto[ref],
				Links: diagram.LinksAt(s.Index, diagram.Node{Kind: diagram.Exchange, Ref: ref}),
			}
		},
	}
}
