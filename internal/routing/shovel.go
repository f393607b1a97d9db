package routing

import (
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// addLinks keeps the first of the links that share a name.
func (n *Network) addLinks(links []topology.Link) {
	type identity struct {
		topology.Ref
		kind string
	}
	seen := map[identity]bool{}
	for _, link := range links {
		if id := (identity{link.Ref, link.Kind}); !seen[id] {
			seen[id], n.Links = true, append(n.Links, link)
		}
	}
}

func (n *Network) attachShovels() {
	for i := range n.Links {
		link := &n.Links[i]
		if link.Kind == "shovel" && link.To.Host == "" && link.To.Queue != "" {
			n.mentionQueue(topology.Ref{Vhost: link.To.Vhost, Name: link.To.Queue}) // the shovel declares it
		}
		switch {
		case link.Kind != "shovel" || link.From.Host != "":
		case link.From.Queue != "":
			q := n.mentionQueue(topology.Ref{Vhost: link.From.Vhost, Name: link.From.Queue})
			q.Shovels = append(q.Shovels, link)
		default:
			e := n.Mention(topology.Ref{Vhost: link.From.Vhost, Name: link.From.Exchange})
			e.shovels = append(e.shovels, link)
		}
	}
}

// shovel publishes the message anew, if the shovel's destination is on this broker.
func (r *router) shovel(v *visit, from topology.Ref, link *topology.Link, answer Answer) {
	if link.To.Host != "" {
		r.Hops = append(r.Hops, &Hop{From: from, FromQueue: v.queue != nil, Shovel: link})
		return
	}
	m := v.message
	m.Exchange.Vhost = link.To.Vhost
	switch {
	case link.To.Queue != "":
		m.Exchange.Name, m.Key, m.AnyKey = "", facts.Literal(link.To.Queue), false
	case link.To.Exchange != "":
		m.Exchange.Name = link.To.Exchange
	}
	if link.To.Key != nil && link.To.Queue == "" {
		m.Key, m.AnyKey = facts.Literal(*link.To.Key), false
	}
	r.follow(v, &Hop{From: from, FromQueue: v.queue != nil, To: m.Exchange, Shovel: link}, m, answer)
}
