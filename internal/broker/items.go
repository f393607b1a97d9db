// Package broker reads a topology from a live broker or from files.
//
// It decodes only the fields that it needs, so users, password hashes and the
// credentials in URIs never get as far as a record.
package broker

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// item is any entry of a definitions file, of a management API list or of
// list_bindings' JSON; each kind uses some of the fields.
type item struct {
	Name       *string   `json:"name"`
	Vhost      string    `json:"vhost"`
	Type       string    `json:"type"`
	Durable    *flag     `json:"durable"`
	AutoDelete flag      `json:"auto_delete"`
	Internal   flag      `json:"internal"`
	Exclusive  flag      `json:"exclusive"`
	Arguments  arguments `json:"arguments"`

	Source          *string `json:"source"`
	Destination     *string `json:"destination"`
	DestinationType string  `json:"destination_type"`
	RoutingKey      string  `json:"routing_key"`
	SourceName      *string `json:"source_name"`
	DestinationName *string `json:"destination_name"`
	DestinationKind string  `json:"destination_kind"`

	Pattern    *string     `json:"pattern"`
	ApplyTo    string      `json:"apply-to"`
	Priority   json.Number `json:"priority"`
	Definition arguments   `json:"definition"`

	Component string          `json:"component"`
	Value     json.RawMessage `json:"value"`

	Metadata struct {
		DefaultQueueType string `json:"default_queue_type"`
	} `json:"metadata"`
}

// flag is a Boolean, which the broker also imports as a string.
type flag bool

func (f *flag) UnmarshalJSON(data []byte) error {
	switch strings.ToLower(strings.Trim(string(data), `"`)) {
	case "true":
		*f = true
	case "false", "null":
	default:
		return errors.New("a flag such as durable must be true or false")
	}
	return nil
}

// arguments is an object or, from Erlang's side, a list of [name, value] or [name, type, value].
type arguments facts.Arguments

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*facts.Arguments)(a))
	}
	var pairs [][]any
	if err := json.Unmarshal(data, &pairs); err != nil {
		return errors.New(`arguments must be an object such as {"x-match": "all"}`)
	}
	*a = arguments{}
	for _, pair := range pairs {
		if name, ok := first(pair).(string); ok && len(pair) > 1 {
			(*a)[name] = untyped(pair[1:])
		}
	}
	return nil
}

// untyped takes [value] or [type, value]. The elements of an array have types too.
func untyped(typed []any) any {
	value := typed[len(typed)-1]
	if elements, ok := value.([]any); ok && first(typed) == "array" {
		for i, element := range elements {
			if pair, ok := element.([]any); ok && len(pair) == 2 {
				elements[i] = untyped(pair)
			}
		}
	}
	return value
}

func first(values []any) any {
	if len(values) == 0 {
		return nil
	}
	return values[0]
}

// builder collects the items of one source.
type builder struct {
	topology.Topology
	// vhost is for the items that name none.
	vhost string
	// clusters holds the brokers that Operator manifests name.
	clusters     map[string]bool
	firstCluster facts.Step
}

func fileOrigin(at facts.Position) topology.Origin {
	return topology.Origin{Source: topology.FromFile, Evidence: facts.Evidence{At: at}}
}

// add takes an item of one of a definitions file's lists.
func (b *builder) add(list string, it item, origin topology.Origin) error {
	origins, vhost := []topology.Origin{origin}, cmp.Or(it.Vhost, b.vhost)
	if list == "bindings" {
		return b.addBinding(it, vhost, origins)
	}
	if it.Name == nil {
		return fmt.Errorf("this entry of %s has no name", list)
	}
	ref, live := topology.Ref{Vhost: vhost, Name: *it.Name}, origin.Source == topology.FromBroker
	whole := live || it.Durable != nil && it.Arguments != nil
	switch list {
	case "vhosts":
		b.Vhosts = append(b.Vhosts, topology.Vhost{Name: ref.Name, DefaultQueueType: it.Metadata.DefaultQueueType})
	case "exchanges":
		b.Exchanges = append(b.Exchanges, topology.Exchange{
			Ref: ref, Type: strings.ToLower(it.Type), Durable: (*bool)(it.Durable), AutoDelete: bool(it.AutoDelete), Internal: bool(it.Internal),
			Arguments: facts.Arguments(it.Arguments).WithoutSecrets(), Whole: whole, Origins: origins,
		})
	case "queues":
		b.Queues = append(b.Queues, topology.Queue{
			Ref: ref, Type: queueType(it.Type), Durable: (*bool)(it.Durable), AutoDelete: bool(it.AutoDelete), Exclusive: bool(it.Exclusive),
			Arguments: facts.Arguments(it.Arguments).WithoutSecrets(), Whole: whole, Origins: origins,
		})
	case "policies", "operator_policies":
		return b.addPolicy(ref, it, list != "policies", origins)
	case "parameters":
		return b.addParameter(ref, it, origins)
	}
	return nil
}

// queueType also takes the module names that rabbitmqctl exports, such as rabbit_quorum_queue.
func queueType(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "rabbit_"), "_queue")
}

func (b *builder) addBinding(it item, vhost string, origins []topology.Origin) error {
	source, destination := cmp.Or(it.Source, it.SourceName), cmp.Or(it.Destination, it.DestinationName)
	to := topology.DestinationType(strings.ToLower(cmp.Or(it.DestinationType, it.DestinationKind)))
	if source == nil || destination == nil {
		return errors.New("a binding needs a source and a destination")
	}
	if to != topology.ToQueue && to != topology.ToExchange && to != topology.ToEither {
		return fmt.Errorf("a binding's destination type is queue or exchange, not %q", to)
	}
	b.Bindings = append(b.Bindings, topology.Binding{
		Vhost: vhost, Exchange: *source, Destination: *destination, To: to, Key: facts.Literal(it.RoutingKey),
		Arguments: facts.Arguments(it.Arguments).WithoutPasswords(), Origins: origins,
	})
	return nil
}

func (b *builder) addPolicy(ref topology.Ref, it item, operator bool, origins []topology.Origin) error {
	if it.Pattern == nil {
		return fmt.Errorf("policy %s has no pattern", ref.Name)
	}
	priority, _ := it.Priority.Float64() // none is zero
	b.Policies = append(b.Policies, topology.Policy{
		Ref: ref, Pattern: *it.Pattern, ApplyTo: strings.ToLower(it.ApplyTo), Priority: int(priority),
		Definition: facts.Arguments(it.Definition).WithoutSecrets(), Operator: operator, Origins: origins,
	})
	return nil
}

// kind names the list that an item belongs in, going by its fields, or gives "".
func (it item) kind() string {
	switch {
	case it.Source != nil && it.Destination != nil || it.SourceName != nil:
		return "bindings"
	case it.Pattern != nil && it.Definition != nil:
		return "policies"
	case it.Name == nil:
		return ""
	case it.Component != "" && it.Value != nil:
		return "parameters"
	case slices.Contains([]string{"direct", "topic", "fanout", "headers"}, it.Type) || strings.HasPrefix(it.Type, "x-"):
		return "exchanges"
	case slices.Contains([]string{"classic", "quorum", "stream"}, queueType(it.Type)) || it.Durable != nil:
		return "queues"
	}
	return ""
}
