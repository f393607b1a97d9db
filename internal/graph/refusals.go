package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// declaration is what one source says of an exchange or a queue.
type declaration struct {
	routing.Declaration
	item   catalog.Subject
	origin topology.Origin
}

func (d declaration) what() string {
	if d.Exchange {
		return "exchange " + d.Name
	}
	return "queue " + d.Name
}

func (g *Graph) declarations(t topology.Topology) (all []declaration) {
	for _, e := range t.Exchanges {
		if len(e.Origins) > 0 {
			all = append(all, declaration{routing.Declaration{
				Name: e.Name, Exchange: true, Type: e.Type, Durable: e.Durable, AutoDelete: e.AutoDelete, Internal: e.Internal, Whole: e.Whole,
				Arguments: e.Arguments,
			}, catalog.Subject{Vhost: e.Vhost, Exchange: e.Name}, e.Origins[0]})
		}
	}
	defaultType := t.DefaultQueueTypes()
	for _, q := range t.Queues {
		if len(q.Origins) == 0 {
			continue
		}
		// With no x-queue-type the vhost's default decides, which an older broker does not show.
		kind := q.Type
		if kind == "" && q.Whole && (!g.live || defaultType[q.Vhost] != "" || q.Origins[0].Source != topology.FromCode) {
			if kind = cmp.Or(defaultType[q.Vhost], "classic"); facts.IsFalse(q.Durable) || q.AutoDelete || q.Exclusive {
				kind = "classic"
			}
		}
		all = append(all, declaration{routing.Declaration{
			Name: q.Name, Type: kind, Durable: q.Durable, AutoDelete: q.AutoDelete, Exclusive: q.Exclusive, Whole: q.Whole, Arguments: q.Arguments,
		}, catalog.Subject{Vhost: q.Vhost, Queue: q.Name}, q.Origins[0]})
	}
	return all
}

// refusals judges each declaration in the code by itself and beside the first of the same item,
// as the broker does before it closes the channel.
func (g *Graph) refusals(t topology.Topology) (problems []catalog.Problem) {
	first := map[catalog.Subject]declaration{}
	for _, d := range g.declarations(t) {
		known, seen := first[d.item]
		described := len(d.Properties()) > 0
		if d.origin.Source == topology.FromCode && described {
			if fault, refused := d.Fault(routing.ReleaseOf(t.Version), seen && known.origin.Source != topology.FromCode); refused {
				problems = append(problems, d.invalid(fault))
				continue
			}
		}
		if !seen && described {
			first[d.item] = d
		} else if seen && d.origin.Source == topology.FromCode && d.origin.At != known.origin.At && !g.templates[d.Name] {
			problems = append(problems, d.conflictWith(known)...)
		}
	}
	return problems
}

func (d declaration) refusal(property, message string) catalog.Problem {
	item := d.item
	item.Service, item.Detail = d.origin.Service, property
	return catalog.Problem{Kind: catalog.Refusal, Subject: item, Note: catalog.Note{At: catalog.At(d.origin.At), Message: message}}
}

func (d declaration) invalid(fault routing.Fault) catalog.Problem {
	p := d.refusal(fault.Property, fmt.Sprintf("%s declares %s, which the broker would refuse: %s", d.origin.Service, d.what(), fault.Why))
	p.Fix = fault.Fix
	return p
}

// conflictWith gives one problem, for the first property that differs, or none.
func (d declaration) conflictWith(existing declaration) []catalog.Problem {
	own, other, differs := d.Differs(existing.Declaration)
	if !differs {
		return nil
	}
	holder := map[topology.Source]string{
		topology.FromBroker: "the broker has", topology.FromFile: "the topology has", topology.FromCode: existing.origin.Service + " declares",
	}
	p := d.refusal(own.Name, fmt.Sprintf("%s declares %s with %s, which the broker would refuse", d.origin.Service, d.what(), own))
	p.Related = []catalog.Note{{At: catalog.At(existing.origin.At), Message: fmt.Sprintf("%s it with %s", holder[existing.origin.Source], other)}}
	return []catalog.Problem{p}
}

// refusedBindings gives those to the default exchange, and those of a queue that does not exist yet.
func (g *Graph) refusedBindings(t topology.Topology) (problems []catalog.Problem) {
	for _, s := range g.facts.Services {
		refuse := func(queue facts.Name, detail string, at facts.Position, how, fix string) *catalog.Problem {
			problems = append(problems, catalog.Problem{
				Kind: catalog.Refusal, Subject: catalog.Subject{Vhost: g.vhostOf[s.Name], Service: s.Name, Queue: queue.Text, Detail: detail}, Fix: fix,
				Note: catalog.Note{At: catalog.At(at), Message: fmt.Sprintf("%s binds %s %s, which the broker would refuse", s.Name, queue.Text, how)},
			})
			return &problems[len(problems)-1]
		}
		for _, b := range s.Bindings {
			if b.Exchange.Text == "" {
				refuse(b.Destination, "default exchange", b.At, "to the default exchange",
					"name the exchange, or remove the binding: the default exchange already reaches each queue by its name")
			}
		}
		for _, q := range s.Queues {
			elsewhere := func(other topology.Queue) bool {
				return other.Name == q.Name.Text && len(other.Origins) > 0 && other.Origins[0].Service != s.Name
			}
			if !q.BoundBefore.IsZero() && !q.Name.Unresolved() && !slices.ContainsFunc(t.Queues, elsewhere) {
				p := refuse(q.Name, "order", q.BoundBefore, "before it declares it", "declare the queue first: this works only on a broker that has it already")
				p.Related = []catalog.Note{{At: catalog.At(q.At), Message: "it is declared here"}}
			}
		}
	}
	return problems
}
