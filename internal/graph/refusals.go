package graph

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// The arguments that must be the same when an item is declared again. The broker ignores others.
var (
	comparedForExchanges = []string{"alternate-exchange"}
	comparedForQueues    = []string{
		"x-dead-letter-exchange", "x-dead-letter-routing-key", "x-message-ttl", "x-expires", "x-max-length", "x-max-length-bytes",
		"x-max-priority", "x-overflow", "x-single-active-consumer",
	}
)

// declaration is what one source says of an exchange or a queue.
type declaration struct {
	origin topology.Origin
	// properties holds only those that are known.
	properties []property
}

type property struct {
	name  string
	value any
}

// absent is the value of an argument that a declaration is known not to have.
type absent struct{}

func (d *declaration) add(name string, value any, known bool) {
	if known {
		d.properties = append(d.properties, property{name, value})
	}
}

func (d *declaration) addCommon(durable *bool, autoDelete, whole bool, arguments facts.Arguments, compared []string) {
	d.add("durable", facts.IsTrue(durable), durable != nil)
	d.add("auto-delete", autoDelete, whole)
	for _, name := range compared {
		value, given := arguments[name]
		if !given {
			value = absent{}
		}
		d.add(name, value, given || whole)
	}
}

// refusals compares each declaration in the code with the first of the same item,
// as the broker does before it closes the channel with PRECONDITION_FAILED.
func (g *Graph) refusals(t topology.Topology) (problems []catalog.Problem) {
	first := map[catalog.Subject]declaration{}
	judge := func(item catalog.Subject, d declaration) {
		if known, seen := first[item]; !seen && len(d.properties) > 0 {
			first[item] = d
		} else if seen && d.origin.Source == topology.FromCode && d.origin.At != known.origin.At {
			problems = append(problems, refusal(item, known, d)...)
		}
	}
	for _, e := range t.Exchanges {
		if len(e.Origins) > 0 && !g.templates[e.Name] {
			d := declaration{origin: e.Origins[0]}
			d.add("type", e.Type, e.Type != "")
			d.add("internal", e.Internal, e.Whole)
			d.addCommon(e.Durable, e.AutoDelete, e.Whole, e.Arguments, comparedForExchanges)
			judge(catalog.Subject{Vhost: e.Vhost, Exchange: e.Name}, d)
		}
	}
	defaultType := t.DefaultQueueTypes()
	for _, q := range t.Queues {
		if len(q.Origins) > 0 && !g.templates[q.Name] {
			// With no x-queue-type the vhost's default decides, which a live broker does not show.
			declared, _ := q.Arguments.Text("x-queue-type")
			d, kind := declaration{origin: q.Origins[0]}, cmp.Or(declared, q.Type)
			if kind == "" && q.Whole && (!g.live || d.origin.Source != topology.FromCode) {
				kind = cmp.Or(defaultType[q.Vhost], "classic")
			}
			d.add("type", kind, kind != "")
			d.addCommon(q.Durable, q.AutoDelete, q.Whole, q.Arguments, comparedForQueues)
			judge(catalog.Subject{Vhost: q.Vhost, Queue: q.Name}, d)
		}
	}
	return problems
}

// refusedBindings gives the bindings to the default exchange, for which the broker closes the channel with ACCESS_REFUSED.
func (g *Graph) refusedBindings() (problems []catalog.Problem) {
	for _, s := range g.facts.Services {
		for _, b := range s.Bindings {
			if b.Exchange.Text == "" {
				problems = append(problems, catalog.Problem{
					Kind: catalog.Refusal, Subject: catalog.Subject{
						Vhost: g.vhostOf[s.Name], Service: s.Name, Queue: b.Destination.Text, Detail: "default exchange",
					},
					Note: catalog.Note{
						At:      catalog.At(b.At),
						Message: fmt.Sprintf("%s binds %s to the default exchange, which the broker would refuse", s.Name, b.Destination.Text),
					},
					Fix: "name the exchange, or remove the binding: the default exchange already reaches each queue by its name",
				})
			}
		}
	}
	return problems
}

// refusal gives one problem, for the first property that differs, or none.
func refusal(item catalog.Subject, existing, d declaration) []catalog.Problem {
	what := "queue " + item.Queue
	if item.Queue == "" {
		what = "exchange " + item.Exchange
	}
	holder := map[topology.Source]string{
		topology.FromBroker: "the broker has", topology.FromFile: "the topology has", topology.FromCode: existing.origin.Service + " declares",
	}
	for _, own := range d.properties {
		for _, other := range existing.properties {
			if own.name == other.name && !reflect.DeepEqual(own.value, other.value) {
				item.Service, item.Detail = d.origin.Service, own.name
				return []catalog.Problem{{
					Kind: catalog.Refusal, Subject: item,
					Note: catalog.Note{
						At: catalog.At(d.origin.At), Message: fmt.Sprintf("%s declares %s with %s, which the broker would refuse", d.origin.Service, what, own),
					},
					Related: []catalog.Note{{At: catalog.At(existing.origin.At), Message: fmt.Sprintf("%s it with %s", holder[existing.origin.Source], other)}},
				}}
			}
		}
	}
	return nil
}

func (p property) String() string {
	switch value := p.value.(type) {
	case absent:
		return "no " + p.name
	case float64:
		return p.name + " " + strconv.FormatFloat(value, 'f', -1, 64)
	case string:
		return p.name + " " + strconv.Quote(value)
	}
	return fmt.Sprint(p.name, " ", p.value)
}
