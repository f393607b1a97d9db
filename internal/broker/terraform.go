package broker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/broker/terraform"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

var terraformLists = map[string]string{
	"rabbitmq_vhost": "vhosts", "rabbitmq_exchange": "exchanges", "rabbitmq_queue": "queues", "rabbitmq_binding": "bindings",
	"rabbitmq_policy": "policies", "rabbitmq_operator_policy": "operator_policies", "rabbitmq_shovel": "shovel", "rabbitmq_federation_upstream": "federation",
}

// addTerraform takes the resources of the cyrilgdn/rabbitmq provider.
func (b *builder) addTerraform(result terraform.Result, err error) error {
	if err != nil {
		return err
	}
	if len(result.Resources)+len(result.Unknown) == 0 {
		return errNoTopology
	}
	b.Unseen = append(b.Unseen, result.Unknown...)
	for _, r := range result.Resources {
		if list := terraformLists[r.Type]; list != "" {
			if err := b.addResource(list, r); err != nil {
				return fmt.Errorf("%s: %s: %w", r.At, r.Address, err)
			}
		} else if p := unreadResource(r); !aboutAccess.MatchString(r.Type) && !slices.Contains(b.Unseen[max(0, len(b.Unseen)-1):], p) {
			b.Unseen = append(b.Unseen, p)
		}
	}
	return nil
}

// aboutAccess matches the resources that say who may do what, and nothing of where a message goes.
var aboutAccess = regexp.MustCompile(`user|permission|limit`)

func unreadResource(r *terraform.Resource) facts.Problem {
	return facts.Problem{
		At: r.At, Message: "the resource type " + r.Type + " is not read, so what it declares is missing",
		Fix: "read the broker with --broker, or pass the definitions that it exports",
	}
}

func (b *builder) addResource(list string, r *terraform.Resource) error {
	it := item{Name: r.Text("name"), Vhost: topology.DefaultVhost}
	switch list {
	case "bindings":
		it.Source, it.Destination = r.Text("source"), r.Text("destination")
		it.DestinationType, it.RoutingKey = orEmpty(r.Text("destination_type")), orEmpty(r.Text("routing_key"))
		it.Arguments = argumentsOf(r, "")
	case "policies", "operator_policies":
		it.Pattern, it.ApplyTo, it.Priority = r.Text("policy.pattern"), orEmpty(r.Text("policy.apply_to")), json.Number(orEmpty(r.Text("policy.priority")))
		it.Definition = policyDefinition(r.TextMap("policy.definition"))
	}
	if b.noteUnknown(r, "so it is left out") {
		return nil
	}
	if vhost := r.Text("vhost"); b.noteUnknown(r, fmt.Sprintf("so it is taken to be in vhost %q", b.vhost)) {
		it.Vhost = b.vhost
	} else if vhost != nil {
		it.Vhost = *vhost
	}
	switch list {
	case "vhosts":
		it.Metadata.DefaultQueueType = orEmpty(r.Text("default_queue_type"))
	case "exchanges", "queues":
		if durable := orEmpty(r.Text("settings.durable")); len(r.Unknown) == 0 {
			it.Durable = new(flag(durable == "true"))
		}
		it.Type, it.AutoDelete, it.Arguments = orEmpty(r.Text("settings.type")), orEmpty(r.Text("settings.auto_delete")) == "true", argumentsOf(r, "settings.")
	case "shovel", "federation":
		b.addLink(linkOf(r, list, topology.Ref{Vhost: it.Vhost, Name: orEmpty(it.Name)}))
	}
	b.noteUnknown(r, "so it is read without that")
	return b.add(list, it, fileOrigin(r.At))
}

func orEmpty(text *string) string { return *cmp.Or(text, new("")) }

// noteUnknown reports the attributes that were found unknown since it was last called.
func (b *builder) noteUnknown(r *terraform.Resource, consequence string) bool {
	if len(r.Unknown) == 0 {
		return false
	}
	what := strings.Join(slices.Compact(r.Unknown), " and ")
	// The instances of one block follow each other, and share one note.
	if p := terraform.UnknownProblem(r.At, what, r.Address, consequence); !slices.Contains(b.Unseen[max(0, len(b.Unseen)-3):], p) {
		b.Unseen = append(b.Unseen, p)
	}
	r.Unknown = nil
	return true
}

// argumentsOf keeps types only for arguments_json: the provider sends each value of arguments as text.
func argumentsOf(r *terraform.Resource, block string) arguments {
	all := arguments{}
	if text := orEmpty(r.Text(block + "arguments_json")); text != "" && json.Unmarshal([]byte(text), &all) != nil {
		r.Unknown = append(r.Unknown, block+"arguments_json")
	}
	for name, text := range r.TextMap(block + "arguments") {
		if all == nil {
			all = arguments{}
		}
		all[name] = text
	}
	return all
}

// policyDefinition turns whole numbers back into numbers, as the provider does.
func policyDefinition(texts map[string]string) arguments {
	definition := arguments{}
	for name, text := range texts {
		definition[name] = text
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			definition[name] = float64(number)
		}
	}
	return definition
}

func linkOf(r *terraform.Resource, kind string, ref topology.Ref) topology.Link {
	end := func(prefix string) topology.End {
		return uris{orEmpty(r.Text(prefix + "uri"))}.end(orEmpty(r.Text(prefix+"queue")), orEmpty(r.Text(prefix+"exchange")), r.Text(prefix+"exchange_key"))
	}
	link := topology.Link{Ref: ref, Kind: kind, Origins: []topology.Origin{fileOrigin(r.At)}, From: end("definition."), To: topology.End{Vhost: ref.Vhost}}
	if kind == "shovel" {
		link.From, link.To = end("info.source_"), end("info.destination_")
	}
	if len(r.Unknown) > 0 { // routing through it would be a guess
		link.From.Host = cmp.Or(link.From.Host, unknownHost)
	}
	return link
}
