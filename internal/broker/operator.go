package broker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

const operatorGroup = "rabbitmq.com/"

// manifest is any Kubernetes object, or a List of them.
type manifest struct {
	APIVersion string      `yaml:"apiVersion"`
	Kind       string      `yaml:"kind"`
	Spec       yaml.Node   `yaml:"spec"`
	Items      []yaml.Node `yaml:"items"`
}

// spec is that of any of the Messaging Topology Operator's kinds.
type spec struct {
	Name             *string `json:"name"`
	Vhost            string  `json:"vhost"`
	Type             string  `json:"type"`
	Durable          flag    `json:"durable"`
	AutoDelete       flag    `json:"autoDelete"`
	DefaultQueueType string  `json:"defaultQueueType"`

	Source          string    `json:"source"`
	Destination     *string   `json:"destination"`
	DestinationType string    `json:"destinationType"`
	RoutingKey      string    `json:"routingKey"`
	Arguments       arguments `json:"arguments"`

	Pattern    *string     `json:"pattern"`
	ApplyTo    string      `json:"applyTo"`
	Priority   json.Number `json:"priority"`
	Definition arguments   `json:"definition"`

	SrcQueue     string `json:"srcQueue"`
	SrcExchange  string `json:"srcExchange"`
	DestQueue    string `json:"destQueue"`
	DestExchange string `json:"destExchange"`
	Exchange     string `json:"exchange"`
	Queue        string `json:"queue"`

	Cluster struct {
		Name   string                `json:"name"`
		Secret struct{ Name string } `json:"connectionSecret"`
	} `json:"rabbitmqClusterReference"`
}

var operatorLists = map[string]string{
	"vhost": "vhosts", "exchange": "exchanges", "queue": "queues", "binding": "bindings", "policy": "policies", "operatorpolicy": "operator_policies",
	"shovel": "shovel", "federation": "federation", "superstream": "superstream",
}

// otherKinds have no say in routing.
var otherKinds = regexp.MustCompile(`(?i)^(RabbitmqCluster|User|(Topic)?Permission|SchemaReplication|\w+List)$`)

// helmAction matches a line on which "{{" opens a value or stands alone. YAML may well accept it, as a map.
var helmAction = regexp.MustCompile(`^\s*(- +)?([\w./-]+: +)?(\{\{|\{%)`)

func (b *builder) readManifests(path string, text []byte) error {
	documents, err := yamlfile.Parse(path, text)
	found, seen := false, map[[2]int]bool{}
	for i := 0; err == nil && i < len(documents); i++ {
		var m manifest
		if documents[i].Kind != yaml.MappingNode {
			continue
		}
		at := facts.Position{File: path, Line: documents[i].Line}
		if err = documents[i].Decode(&m); err != nil {
			err = fmt.Errorf("%s: %w", at, describeDecoding(err))
		} else if list := operatorLists[strings.ToLower(m.Kind)]; list != "" && strings.HasPrefix(m.APIVersion, operatorGroup) {
			if found, err = true, b.addManifest(list, m, at); err != nil {
				err = fmt.Errorf("%s: %w", at, err)
			}
		} else if strings.HasPrefix(m.APIVersion, operatorGroup) && !otherKinds.MatchString(m.Kind) {
			b.Unseen = append(b.Unseen, facts.Problem{
				At: at, Message: fmt.Sprintf("the kind %q is not known, so this manifest is left out", m.Kind), Fix: "check its spelling",
			})
		}
		for j := range m.Items {
			// An alias can make a list its own item.
			if place := [2]int{m.Items[j].Line, m.Items[j].Column}; !seen[place] {
				seen[place], documents = true, append(documents, &m.Items[j])
			}
		}
	}
	if err != nil || !found {
		return cmp.Or(firstHelmAction(path, text), err, errNoTopology)
	}
	return nil
}

func firstHelmAction(path string, text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; helmAction.Match(line) {
			return templateOnLine(path, text, number)
		}
	}
	return nil
}

func describeDecoding(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must not be a %s: put text in quotes", strings.TrimSuffix("spec."+mismatch.Field, "."), mismatch.Value)
	}
	return fmt.Errorf("not a valid manifest: %s", facts.WithoutLiterals(strings.Join(strings.Fields(err.Error()), " ")))
}

// decodeSpec goes through JSON, as Kubernetes does, so that values get the types that the broker sees.
func decodeSpec(node yaml.Node) (s spec, err error) {
	var fields map[string]any
	if err := node.Decode(&fields); err != nil {
		return s, describeDecoding(err)
	}
	data, err := json.Marshal(fields)
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return s, describeDecoding(err)
	}
	return s, nil
}

func (b *builder) addManifest(list string, m manifest, at facts.Position) error {
	if m.Spec.IsZero() {
		return fmt.Errorf("this %s has no spec: check the indentation", m.Kind)
	}
	s, err := decodeSpec(m.Spec)
	if err != nil {
		return err
	}
	it := item{
		Name: s.Name, Vhost: cmp.Or(s.Vhost, topology.DefaultVhost), Type: s.Type, Durable: &s.Durable, AutoDelete: s.AutoDelete, Arguments: s.Arguments,
		Source: &s.Source, Destination: s.Destination, DestinationType: s.DestinationType, RoutingKey: s.RoutingKey,
		Pattern: s.Pattern, ApplyTo: s.ApplyTo, Priority: s.Priority, Definition: s.Definition,
	}
	if found := it.placeholder(); found != "" {
		return unrendered(found)
	}
	if s.Name == nil && list != "bindings" {
		return fmt.Errorf("this %s has no spec.name: add one; metadata.name does not reach the broker", m.Kind)
	}
	b.noteCluster(cmp.Or(s.Cluster.Name, s.Cluster.Secret.Name), at)
	switch it.Metadata.DefaultQueueType = s.DefaultQueueType; list {
	case "exchanges":
		it.Type = cmp.Or(it.Type, "direct")
	case "bindings":
		if s.Source == "" {
			return errors.New("this Binding has no spec.source: name the exchange")
		}
	case "superstream":
		b.Unseen = append(b.Unseen, facts.Problem{At: at, Message: "super stream " + *s.Name + " is left out", Fix: "read its partitions with --broker"})
	case "shovel", "federation": // their URIs are in a Secret
		link := topology.Link{Ref: topology.Ref{Vhost: it.Vhost, Name: *s.Name}, Kind: list, Origins: []topology.Origin{fileOrigin(at)}}
		link.From, link.To = uris{}.end(cmp.Or(s.SrcQueue, s.Queue), cmp.Or(s.SrcExchange, s.Exchange), nil), uris{}.end(s.DestQueue, s.DestExchange, nil)
		if list == "federation" {
			link.To = topology.End{Vhost: it.Vhost}
		}
		b.addLink(link)
	}
	return b.add(list, it, fileOrigin(at))
}

// noteCluster warns once for each further broker that the manifests name.
func (b *builder) noteCluster(name string, at facts.Position) {
	if name == "" || b.clusters[name] {
		return
	}
	if b.clusters == nil {
		b.clusters, b.firstCluster = map[string]bool{}, facts.Step{At: at, What: name}
	} else {
		b.Unseen = append(b.Unseen, facts.Problem{
			At: at, Fix: "pass the manifests of one cluster at a time",
			Message: fmt.Sprintf("this manifest is for cluster %s and %s is for %s, but they are read as one broker",
				name, b.firstCluster.At, b.firstCluster.What),
		})
	}
	b.clusters[name] = true
}
