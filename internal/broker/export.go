package broker

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// Definitions is a topology in the broker's file format, with no users or secrets.
type Definitions struct {
	ExportedBy string      `json:"exported_by"`
	Version    string      `json:"rabbitmq_version,omitempty"`
	Vhosts     []vhostJSON `json:"vhosts"`
	Exchanges  []entry     `json:"exchanges"`
	Queues     []entry     `json:"queues"`
	Bindings   []binding   `json:"bindings"`
	Policies   []policy    `json:"policies"`
	Parameters []parameter `json:"parameters"`
}

type vhostJSON struct {
	Name     string `json:"name"`
	Metadata struct {
		DefaultQueueType string `json:"default_queue_type"`
	} `json:"metadata,omitzero"`
}

// entry is an exchange or a queue. It leaves out what no source gives.
type entry struct {
	Vhost      string          `json:"vhost"`
	Name       string          `json:"name"`
	Type       string          `json:"type,omitempty"`
	Durable    *bool           `json:"durable,omitempty"`
	AutoDelete bool            `json:"auto_delete"`
	Internal   bool            `json:"internal,omitempty"`
	Exclusive  bool            `json:"exclusive,omitempty"`
	Arguments  facts.Arguments `json:"arguments"`
}

type binding struct {
	Vhost           string                   `json:"vhost"`
	Source          string                   `json:"source"`
	Destination     string                   `json:"destination"`
	DestinationType topology.DestinationType `json:"destination_type"`
	RoutingKey      string                   `json:"routing_key"`
	Arguments       facts.Arguments          `json:"arguments"`
}

type policy struct {
	Vhost      string          `json:"vhost,omitempty"`
	Name       string          `json:"name,omitempty"`
	Pattern    string          `json:"pattern"`
	ApplyTo    string          `json:"apply-to"`
	Priority   int             `json:"priority"`
	Definition facts.Arguments `json:"definition"`
}

type parameter struct {
	Vhost     string `json:"vhost"`
	Component string `json:"component"`
	Name      string `json:"name"`
	// Value is a policy or a linkValue.
	Value any `json:"value"`
}

// Export merges a topology and sorts it, so that a saved copy changes only when the topology does.
func Export(t topology.Topology) Definitions {
	n := routing.New(t)
	d := Definitions{
		ExportedBy: "evcatalog", Version: t.Version, Vhosts: []vhostJSON{}, Exchanges: []entry{},
		Queues: []entry{}, Bindings: []binding{}, Policies: []policy{}, Parameters: []parameter{},
	}
	defaultType := t.DefaultQueueTypes()
	for _, name := range t.VhostNames() {
		v := vhostJSON{Name: name}
		v.Metadata.DefaultQueueType = defaultType[name]
		d.Vhosts = append(d.Vhosts, v)
	}
	for _, e := range n.Exchanges {
		if len(e.Origins) > 0 && !routing.Predeclared(e.Name) {
			d.Exchanges = append(d.Exchanges, entry{
				Vhost: e.Vhost, Name: e.Name, Type: e.Type, Durable: e.Durable, AutoDelete: e.AutoDelete, Internal: e.Internal, Arguments: copyOf(e.Arguments),
			})
		}
	}
	for _, q := range n.Queues {
		saved := entry{Vhost: q.Vhost, Name: q.Name, Durable: q.Durable, AutoDelete: q.AutoDelete, Exclusive: q.Exclusive, Arguments: copyOf(q.Arguments)}
		if q.Type != cmp.Or(defaultType[q.Vhost], "classic") {
			saved.Arguments["x-queue-type"] = q.Type
		}
		d.Queues = append(d.Queues, saved)
	}
	for _, b := range n.Bindings {
		d.Bindings = append(d.Bindings, binding{b.Vhost, b.Exchange, b.Destination, b.To, b.Key.Text, copyOf(b.Arguments)})
	}
	d.addPolicies(t.Policies)
	for _, link := range n.Links {
		d.Parameters = append(d.Parameters, linkParameter(link))
	}
	d.sort()
	return d
}

// copyOf never gives nil, which JSON would write as null.
func copyOf(arguments facts.Arguments) facts.Arguments {
	copied := facts.Arguments{}
	maps.Copy(copied, arguments)
	return copied
}

func (d *Definitions) addPolicies(policies []topology.Policy) {
	for _, p := range policies {
		saved := policy{Pattern: p.Pattern, ApplyTo: cmp.Or(p.ApplyTo, "all"), Priority: p.Priority, Definition: copyOf(p.Definition)}
		if p.Operator {
			d.Parameters = append(d.Parameters, parameter{p.Vhost, "operator_policy", p.Name, saved})
		} else {
			saved.Vhost, saved.Name = p.Vhost, p.Name
			d.Policies = append(d.Policies, saved)
		}
	}
}

func linkParameter(l topology.Link) parameter {
	if l.Kind == "federation" {
		return parameter{l.Vhost, "federation-upstream", l.Name, linkValue{URI: uriOf(l.From), Exchange: l.From.Exchange, Queue: l.From.Queue}}
	}
	return parameter{l.Vhost, "shovel", l.Name, linkValue{
		SourceURI: uriOf(l.From), SourceQueue: l.From.Queue, SourceExchange: l.From.Exchange, SourceKey: l.From.Key,
		DestinationURI: uriOf(l.To), DestinationQueue: l.To.Queue, DestinationExchange: l.To.Exchange, DestinationKey: l.To.Key,
	}}
}

func uriOf(end topology.End) uris {
	if end.Host == unknownHost {
		return nil
	}
	return uris{"amqp://" + end.Host + "/" + strings.ReplaceAll(url.PathEscape(end.Vhost), "@", "%40")}
}

// sort also drops all but the first of the policies that share a name.
func (d *Definitions) sort() {
	byName := func(a, b entry) int { return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Name, b.Name)) }
	slices.SortFunc(d.Exchanges, byName)
	slices.SortFunc(d.Queues, byName)
	slices.SortStableFunc(d.Bindings, func(a, b binding) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Destination, b.Destination),
			cmp.Compare(a.DestinationType, b.DestinationType), cmp.Compare(a.RoutingKey, b.RoutingKey))
	})
	d.Policies = sortedOnce(d.Policies, func(a, b policy) int { return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Name, b.Name)) })
	d.Parameters = sortedOnce(d.Parameters, func(a, b parameter) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Component, b.Component), cmp.Compare(a.Name, b.Name))
	})
}

func sortedOnce[T any](items []T, compare func(a, b T) int) []T {
	slices.SortStableFunc(items, compare)
	return slices.CompactFunc(items, func(a, b T) bool { return compare(a, b) == 0 })
}
