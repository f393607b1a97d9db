package diff

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// supply is how sure it is that a handler gets its messages.
type supply int

const (
	// starved: no binding lets any in.
	starved supply = iota
	// bound: one would, but nothing shows that they exist.
	bound
	inContracts
	published
)

// revision is one of the two catalogues, indexed by what stays the same when code moves.
type revision struct {
	*catalog.Index
	services map[string]*catalog.Service
	events   map[catalog.EventRef]*catalog.Event
	// templates holds the published events whose key is not known in full.
	templates []*catalog.Event
	// flows holds the deliveries to each service, by type where the event has types.
	flows map[string][]flow
	// handlers holds each service's cases, and supplies the best that each place in the code gets.
	handlers map[string]map[selection]*handler
	supplies map[catalog.Case]supply
}

// flow is an event reaching a service, with the cases that select it there.
type flow struct {
	catalog.Receipt
	supply supply
	cases  []*handler
}

// selection is a case without its place.
type selection struct {
	on, value string
	op        facts.Op
}

type handler struct {
	catalog.Case
	queue  *catalog.Queue
	supply supply
}

func selectionOf(c catalog.Case) selection {
	return selection{c.On, facts.Name{Text: c.Value, Template: c.Template}.Shape(), c.Op}
}

// shapeOf leaves out the names of run-time parts, since renaming a variable changes no message.
func shapeOf(e *catalog.Event) catalog.EventRef {
	ref := e.EventRef
	ref.Key, ref.Exchange, ref.Vhost = e.Name().Shape(), facts.Written(e.Exchange).Shape(), ""
	return ref
}

func newRevision(c *catalog.Catalog) *revision {
	r := &revision{
		Index: catalog.NewIndex(c), services: map[string]*catalog.Service{}, events: map[catalog.EventRef]*catalog.Event{},
		flows: map[string][]flow{}, handlers: map[string]map[selection]*handler{}, supplies: map[catalog.Case]supply{},
	}
	for _, s := range c.Services {
		r.services[s.Name], r.handlers[s.Name] = s, map[selection]*handler{}
	}
	for _, q := range c.Queues {
		for _, consumer := range q.Consumers {
			for _, c := range consumer.Cases {
				if own := r.handlers[consumer.Service]; own != nil && !c.Ignored && own[selectionOf(c)] == nil {
					own[selectionOf(c)] = &handler{Case: c, queue: q}
				}
			}
		}
	}
	all := c.EventsAndTypes()
	for _, e := range all {
		if r.events[shapeOf(e)] = e; e.Type == "" && (e.Template || e.AnyKey) && len(e.Publishers) > 0 {
			r.templates = append(r.templates, e)
		}
	}
	for _, e := range all {
		for _, receipt := range e.Receipts() {
			if !receipt.Presumed && len(receipt.Via) > 0 && (len(e.Types) == 0 || e.SendsUnseenTypes) && r.Queue[receipt.QueueRef()] != nil {
				r.addFlow(receipt)
			}
		}
	}
	return r
}

func (r *revision) addFlow(receipt catalog.Receipt) {
	f := flow{Receipt: receipt, supply: r.supplyOf(receipt.Event), cases: r.casesOf(receipt)}
	for _, h := range f.cases {
		h.supply, r.supplies[h.Case] = max(h.supply, f.supply), max(r.supplies[h.Case], f.supply)
	}
	r.flows[receipt.Service] = append(r.flows[receipt.Service], f)
}

func (r *revision) supplyOf(e *catalog.Event) supply {
	mayBe := func(t *catalog.Event) bool {
		return t.Exchange == e.Exchange && (t.AnyKey || routing.MatchTopic(e.Name(), t.Name()) != routing.No)
	}
	switch {
	case len(e.Publishers) > 0 || slices.ContainsFunc(r.templates, mayBe):
		return published
	case e.Contract:
		return inContracts
	}
	return bound
}

// casesOf gives those that name the key or something that travels with it, or else those at the place of the verdict.
func (r *revision) casesOf(receipt catalog.Receipt) (found []*handler) {
	own, e := r.handlers[receipt.Service], receipt.Event
	add := func(h *handler) {
		if h != nil && !slices.Contains(found, h) {
			found = append(found, h)
		}
	}
	add(own[selection{e.TypedBy, e.Type, facts.OpEquals}])
	add(own[selection{string(facts.FieldKey), e.Name().Shape(), facts.OpEquals}])
	for i := 0; e.Type == "" && i < len(e.Publishers); i++ {
		for _, c := range e.Publishers[i].Carries {
			add(own[selection{c.Part(), c.Value, facts.OpEquals}])
		}
	}
	if found != nil || receipt.Verdict != facts.Handled {
		return found
	}
	for _, consumer := range r.Queue[receipt.QueueRef()].Consumers {
		for _, c := range consumer.Cases {
			if consumer.Service == receipt.Service && c.At == receipt.At && (c.Op != facts.OpEquals || c.On != string(facts.FieldKey) || e.Template) {
				add(own[selectionOf(c)])
			}
		}
	}
	return found
}

// flowOf gives the service's best flow of an event of the other revision, or nil. A type that travels alone is listed as its event.
func (r *revision) flowOf(service string, e *catalog.Event, queue string) (best *flow) {
	wanted, most := shapeOf(e), 0
	for i, f := range r.flows[service] {
		if f.Event.Exchange != e.Exchange && !strings.Contains(e.Exchange, "{") || f.Event.Key != e.Key && !e.Template {
			continue
		}
		shape := shapeOf(f.Event)
		alone := shape == wanted.Whole() && (f.Event.SendsUnseenTypes || len(f.Event.Publishers) == 0 || carries(f.Event, e.Type)) ||
			shape.Whole() == wanted && carries(e, f.Event.Type)
		fit := 0
		if shape == wanted {
			fit = 4
		} else if alone {
			fit = 2
		}
		if fit > 0 && f.Queue == queue {
			fit++
		}
		if fit > most {
			best, most = &r.flows[service][i], fit
		}
	}
	return best
}

func carries(e *catalog.Event, value string) bool {
	return slices.ContainsFunc(e.Publishers, func(p catalog.Publisher) bool {
		return slices.ContainsFunc(p.Carries, func(c facts.Carried) bool { return c.Value == value })
	})
}

// nameOf gives what a handler knows an event by.
func nameOf(e *catalog.Event) string {
	switch {
	case e.Type != "":
		return e.Type
	case e.Key == "":
		return e.Exchange
	}
	return e.Name().Shape()
}

// entrance gives the binding by which a delivery gets into its queue, or nil.
func (r *revision) entrance(receipt catalog.Receipt) *catalog.Binding {
	for _, hop := range slices.Backward(receipt.Via) {
		for _, b := range r.BindingsToQueue[receipt.QueueRef()] {
			if hop.Kind == catalog.ByBinding && hop.To == b.Destination && hop.From == b.Exchange && hop.Key == b.Key {
				return b
			}
		}
	}
	return nil
}

// consumerOf gives the service's first consumer of a queue.
func consumerOf(q *catalog.Queue, service string) (catalog.Consumer, bool) {
	for i := 0; q != nil && i < len(q.Consumers); i++ {
		if q.Consumers[i].Service == service {
			return q.Consumers[i], true
		}
	}
	return catalog.Consumer{}, false
}
