// Package answer gathers what a catalogue says of one thing, as its page would show it. It reads
// nothing but the catalogue, so that a stored catalog.json answers as a fresh scan does.
package answer

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Answers is what "show --format json" prints. One name can fit several things.
type Answers struct {
	Version int      `json:"version"`
	Query   string   `json:"query"`
	Answers []Answer `json:"answers"`
}

// Kind is what an answer is about.
type Kind string

// The kinds. A type is one of the kinds of message under a key, and a payload a type in the code.
const (
	Event    Kind = "event"
	Type     Kind = "type"
	Payload  Kind = "payload"
	Service  Kind = "service"
	Queue    Kind = "queue"
	Exchange Kind = "exchange"
)

// Answer has the fields that go with its kind.
type Answer struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// FoundBy says how the query led here, where it is not the name.
	FoundBy string `json:"foundBy,omitempty"`

	Event    *catalog.Event    `json:"event,omitempty"`
	Service  *catalog.Service  `json:"service,omitempty"`
	Queue    *catalog.Queue    `json:"queue,omitempty"`
	Exchange *catalog.Exchange `json:"exchange,omitempty"`

	// Causes, Chain and Usages are an event's. Payloads holds the types that it is sent as, and those nested in them.
	Causes   []*catalog.Step `json:"causes,omitempty"`
	Chain    catalog.Chain   `json:"chain,omitempty"`
	Usages   []catalog.Usage `json:"usages,omitempty"`
	Payloads []catalog.Type  `json:"payloads,omitempty"`

	// Receives and Publishes are a service's, a queue's, or those of the events that have a payload.
	Receives  []Received  `json:"receives,omitempty"`
	Publishes []Published `json:"publishes,omitempty"`
	// Stops is what stops while a service is down.
	Stops []catalog.Stoppage `json:"stops,omitempty"`
	// Queues holds those that an event reaches or a service consumes.
	Queues   []*catalog.Queue   `json:"queues,omitempty"`
	Bindings []*catalog.Binding `json:"bindings,omitempty"`
	Findings []catalog.Finding  `json:"findings"`
}

// Received is a delivery with the name of its event.
type Received struct {
	Event catalog.EventRef `json:"event"`
	*catalog.Delivery
}

// Published is a publish with the name of its event.
type Published struct {
	Event catalog.EventRef `json:"event"`
	catalog.Publisher
}

func ofEvent(x *catalog.Index, e *catalog.Event) Answer {
	a := Answer{Kind: Event, Name: e.Title(), Event: e, Causes: x.Causes[e.EventRef]}
	if a.Chain, _ = x.ChainFrom(e.EventRef, -1); e.Type != "" {
		a.Kind = Type
	}
	for _, r := range e.Receipts() {
		if q := x.Queue[r.QueueRef()]; q != nil && !slices.Contains(a.Queues, q) {
			a.Queues = append(a.Queues, q)
		}
	}
	if !e.IsSumOfTypes() { // otherwise each type has its own
		a.Usages = x.UsagesOf(e)
		for _, p := range e.Publishers {
			a.Payloads = withNested(x, a.Payloads, p.Payloads...)
		}
	}
	a.Findings = findings(x, func(s catalog.Subjects) bool { return slices.Contains(s.Events, e.Whole()) })
	return a
}

func withNested(x *catalog.Index, all []catalog.Type, ids ...string) []catalog.Type {
	for _, id := range ids {
		if t, known := x.Type[id]; known && !slices.ContainsFunc(all, func(listed catalog.Type) bool { return listed.ID == id }) {
			all = append(all, t)
			for _, f := range t.Fields {
				all = withNested(x, all, f.Ref)
			}
		}
	}
	return all
}

func ofPayload(x *catalog.Index, t catalog.Type) Answer {
	a := Answer{Kind: Payload, Name: t.Name, Payloads: withNested(x, nil, t.ID), Findings: []catalog.Finding{}}
	for _, e := range x.EventsAndTypes() {
		if e.IsSumOfTypes() {
			continue
		}
		for _, p := range e.Publishers {
			if slices.Contains(p.Payloads, t.ID) {
				a.Publishes = append(a.Publishes, Published{e.EventRef, p})
			}
		}
		a.Receives = append(a.Receives, received(slices.DeleteFunc(e.Receipts(), func(r catalog.Receipt) bool { return !slices.Contains(r.Decodes, t.ID) }))...)
	}
	return a
}

func ofService(x *catalog.Index, s *catalog.Service) Answer {
	a := Answer{Kind: Service, Name: s.Name, Service: s, Receives: received(x.ReceiptsOf[s.Name]), Queues: x.QueuesOf[s.Name], Stops: x.Stoppages(s.Name)}
	for _, p := range x.PublicationsOf[s.Name] {
		a.Publishes = append(a.Publishes, Published{p.Event.EventRef, p.Publisher})
	}
	a.Findings = findings(x, func(about catalog.Subjects) bool { return about.Service == s })
	return a
}

func ofQueue(x *catalog.Index, q *catalog.Queue) Answer {
	ref := catalog.Ref{Vhost: q.Vhost, Name: q.Name}
	a := Answer{Kind: Queue, Name: q.Name, Queue: q, Bindings: x.BindingsToQueue[ref], Receives: received(x.ReceiptsAt[ref])}
	a.Findings = findings(x, func(about catalog.Subjects) bool { return about.Queue == q })
	return a
}

func ofExchange(x *catalog.Index, e *catalog.Exchange) Answer {
	ref := catalog.Ref{Vhost: e.Vhost, Name: e.Name}
	a := Answer{Kind: Exchange, Name: catalog.ExchangeTitle(e.Name), Exchange: e, Bindings: x.BindingsFrom[ref]}
	for _, event := range x.EventsOn[ref] {
		for _, p := range event.Publishers {
			a.Publishes = append(a.Publishes, Published{event.EventRef, p})
		}
	}
	a.Findings = findings(x, func(about catalog.Subjects) bool { return about.Exchange == e })
	return a
}

func received(receipts []catalog.Receipt) (all []Received) {
	for _, r := range catalog.WorstFirst(receipts) {
		all = append(all, Received{r.Event.EventRef, r.Delivery})
	}
	return all
}

func findings(x *catalog.Index, concerns func(catalog.Subjects) bool) []catalog.Finding {
	all := []catalog.Finding{}
	for _, f := range x.Findings {
		if concerns(x.SubjectsOf(f)) {
			all = append(all, f)
		}
	}
	return all
}
