package broker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// linkValue is the value of a shovel or a federation upstream.
type linkValue struct {
	SourceURI           uris    `json:"src-uri,omitempty"`
	SourceQueue         string  `json:"src-queue,omitempty"`
	SourceAddress       string  `json:"src-address,omitempty"`
	SourceExchange      string  `json:"src-exchange,omitempty"`
	SourceKey           *string `json:"src-exchange-key,omitempty"`
	DestinationURI      uris    `json:"dest-uri,omitempty"`
	DestinationQueue    string  `json:"dest-queue,omitempty"`
	DestinationAddress  string  `json:"dest-address,omitempty"`
	DestinationExchange string  `json:"dest-exchange,omitempty"`
	DestinationKey      *string `json:"dest-exchange-key,omitempty"`

	URI      uris   `json:"uri,omitempty"`
	Exchange string `json:"exchange,omitempty"`
	Queue    string `json:"queue,omitempty"`
}

// uris is one URI, or several for the nodes of one cluster.
type uris []string

func (u *uris) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]string)(u))
	}
	*u = make(uris, 1)
	return json.Unmarshal(data, &(*u)[0])
}

// unknownHost stands for a host that a source does not show.
const unknownHost = "another broker"

// end keeps only the host and the vhost.
func (u uris) end(queue, exchange string, key *string) topology.End {
	end := topology.End{Host: unknownHost, Vhost: topology.DefaultVhost, Queue: queue, Exchange: exchange, Key: key}
	if len(u) == 0 {
		return end
	}
	// A password may hold any character, so all that precedes the last @ goes unread.
	_, address, isURI := strings.Cut(u[0], "://")
	// An @ after a ? may instead lie inside a password in the query, so nothing is safe to show.
	at := strings.LastIndex(address, "@")
	parsed, err := url.Parse("amqp://" + address[at+1:])
	if err != nil || !isURI || strings.Contains(address[:at+1], "?") {
		return end
	}
	end.Host, end.Vhost = parsed.Host, cmp.Or(strings.TrimPrefix(parsed.Path, "/"), topology.DefaultVhost)
	return end
}

// loopbackPort gives "" for a host that is not a loopback address.
func loopbackPort(host string) string {
	u := url.URL{Host: host}
	if u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return ""
	}
	return cmp.Or(u.Port(), "5672")
}

// addLink takes a loopback host for this broker. Of two on different ports, only the source is.
func (b *builder) addLink(link topology.Link) {
	from, to := loopbackPort(link.From.Host), loopbackPort(link.To.Host)
	if to != "" && (from == "" || from == to) {
		link.To.Host = ""
	}
	if from != "" {
		link.From.Host = ""
	}
	b.Links = append(b.Links, link)
}

func (b *builder) addParameter(ref topology.Ref, it item, origins []topology.Origin) error {
	if it.Component == "operator_policy" {
		var policy item
		if err := json.Unmarshal(it.Value, &policy); err != nil {
			return fmt.Errorf("operator policy %s is malformed", ref.Name)
		}
		return b.addPolicy(ref, policy, true, origins)
	}
	if it.Component != "shovel" && it.Component != "federation-upstream" {
		return nil
	}
	var v linkValue
	if json.Unmarshal(it.Value, &v) != nil { // the cause could quote a URI
		return fmt.Errorf("%s %s is malformed", it.Component, ref.Name)
	}
	link := topology.Link{Ref: ref, Kind: "shovel", Origins: origins}
	link.From = v.SourceURI.end(cmp.Or(v.SourceQueue, strings.TrimPrefix(v.SourceAddress, "/queues/")), v.SourceExchange, v.SourceKey)
	link.To = v.DestinationURI.end(cmp.Or(v.DestinationQueue, strings.TrimPrefix(v.DestinationAddress, "/queues/")), v.DestinationExchange, v.DestinationKey)
	if it.Component != "shovel" {
		link.Kind, link.From, link.To = "federation", v.URI.end(v.Queue, v.Exchange, nil), topology.End{Vhost: ref.Vhost}
	}
	b.addLink(link)
	return nil
}
