package catalog

import (
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Ref names an exchange or a queue.
type Ref struct{ Vhost, Name string }

// Receipt is a delivery with its event.
type Receipt struct {
	Event *Event
	*Delivery
}

// QueueRef names the queue that the event reaches.
func (r Receipt) QueueRef() Ref {
	if r.Vhost != "" {
		return Ref{r.Vhost, r.Queue}
	}
	return Ref{r.Event.Vhost, r.Queue}
}

// Receipts gives the event's deliveries.
func (e *Event) Receipts() []Receipt {
	all := make([]Receipt, len(e.Deliveries))
	for i, d := range e.Deliveries {
		all[i] = Receipt{e, d}
	}
	return all
}

// WorstFirst gives a copy with the gaps first, then the unknown, and otherwise in order.
func WorstFirst(receipts []Receipt) []Receipt {
	urgency := map[facts.Verdict]int{facts.Unhandled: 2, facts.Unknown: 1}
	return slices.SortedStableFunc(slices.Values(receipts), func(a, b Receipt) int { return urgency[b.Verdict] - urgency[a.Verdict] })
}

// PublisherNames gives each service that publishes the event once.
func (e *Event) PublisherNames() (names []string) {
	for _, p := range e.Publishers {
		names = append(names, p.Service)
	}
	return slices.Compact(names)
}

// Publication is a publisher with its event.
type Publication struct {
	Event *Event
	Publisher
}

// Index answers the questions that a catalogue's lists do not, in its order.
type Index struct {
	*Catalog
	Exchange map[Ref]*Exchange
	Queue    map[Ref]*Queue
	Type     map[string]Type
	Service  map[string]*Service
	// Event holds the types of message too.
	Event map[EventRef]*Event
	// Causes holds the steps that publish an event.
	Causes map[EventRef][]*Step

	EventsOn           map[Ref][]*Event
	BindingsFrom       map[Ref][]*Binding
	BindingsToQueue    map[Ref][]*Binding
	BindingsToExchange map[Ref][]*Binding
	ReceiptsAt         map[Ref][]Receipt
	ReceiptsOf         map[string][]Receipt
	PublicationsOf     map[string][]Publication
	QueuesOf           map[string][]*Queue
	// DeadLettersInto holds the queues that dead-letter into an exchange, and DeadLettersFrom those whose dead letters reach a queue.
	DeadLettersInto, DeadLettersFrom map[Ref][]*Queue
	Vhosts                           []string
	// SeveralVhosts is set where a name alone may be ambiguous.
	SeveralVhosts bool
}

// NewIndex indexes a catalogue.
func NewIndex(c *Catalog) *Index {
	x := &Index{
		Catalog: c, Exchange: map[Ref]*Exchange{}, Queue: map[Ref]*Queue{}, Type: map[string]Type{}, EventsOn: map[Ref][]*Event{},
		BindingsFrom: map[Ref][]*Binding{}, BindingsToQueue: map[Ref][]*Binding{}, BindingsToExchange: map[Ref][]*Binding{},
		ReceiptsAt: map[Ref][]Receipt{}, ReceiptsOf: map[string][]Receipt{}, PublicationsOf: map[string][]Publication{}, QueuesOf: map[string][]*Queue{},
		DeadLettersInto: map[Ref][]*Queue{}, DeadLettersFrom: map[Ref][]*Queue{}, Event: map[EventRef]*Event{}, Causes: map[EventRef][]*Step{},
	}
	x.Service = map[string]*Service{}
	for _, s := range c.Services {
		x.Service[s.Name] = s
	}
	vhosts := map[string]bool{}
	for _, e := range c.Exchanges {
		x.Exchange[Ref{e.Vhost, e.Name}], vhosts[e.Vhost] = e, true
	}
	for _, q := range c.Queues {
		x.Queue[Ref{q.Vhost, q.Name}], vhosts[q.Vhost] = q, true
		if exchange, ok := q.DeadLetterExchange(); ok {
			file(x.DeadLettersInto, exchange, q)
		}
		for _, name := range q.DeadLettersTo {
			file(x.DeadLettersFrom, Ref{q.Vhost, name}, q)
		}
		for _, service := range q.ConsumerNames() {
			file(x.QueuesOf, service, q)
		}
	}
	x.Vhosts, x.SeveralVhosts = slices.Sorted(maps.Keys(vhosts)), len(vhosts) > 1
	for _, t := range c.Types {
		x.Type[t.ID] = t
	}
	for _, b := range c.Bindings {
		if file(x.BindingsFrom, Ref{b.Vhost, b.Exchange}, b); b.DestinationType == "queue" {
			file(x.BindingsToQueue, Ref{b.Vhost, b.Destination}, b)
		} else {
			file(x.BindingsToExchange, Ref{b.Vhost, b.Destination}, b)
		}
	}
	for _, e := range c.Events {
		x.addEvent(e)
	}
	return x
}

func (x *Index) addEvent(e *Event) {
	if x.indexCauses(e); !e.Unplaced {
		file(x.EventsOn, Ref{e.Vhost, e.Exchange}, e)
	}
	for _, p := range e.Publishers {
		file(x.PublicationsOf, p.Service, Publication{e, p})
	}
	for _, d := range e.Deliveries {
		r := Receipt{e, d}
		if file(x.ReceiptsAt, r.QueueRef(), r); !d.Presumed {
			file(x.ReceiptsOf, d.Service, r)
		}
	}
}

func file[K comparable, V any](under map[K][]V, key K, v V) { under[key] = append(under[key], v) }
