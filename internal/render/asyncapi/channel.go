package asyncapi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

func channelName(e *catalog.Event) (words []string) {
	if e.Vhost != topology.DefaultVhost {
		words = append(words, e.Vhost)
	}
	if !e.Unplaced {
		words = append(words, cmp.Or(e.Exchange, "amq.default"))
	}
	if e.Key != "" || e.Unplaced {
		words = append(words, e.Key)
	}
	return words
}

func (b *builder) channel(e *catalog.Event) *channel {
	ch := &channel{Title: e.Title(), Description: e.Doc, Messages: map[string]*message{}}
	if !e.AnyKey {
		if ch.Address, ch.Parameters = address(e); ch.Address == nil {
			ch.RoutingKey = e.Key
		}
	}
	if e.Deprecated != "" {
		ch.Tags = append(ch.Tags, tag{"deprecated", e.Deprecated})
	}
	if e.Retired != "" {
		ch.Tags = append(ch.Tags, tag{"retired", e.Retired})
	}
	const longestName = 255
	if !e.Unplaced && len(e.Exchange) <= longestName {
		ch.Bindings.AMQP = &channelBinding{Is: "routingKey", Exchange: b.exchange(e), Version: bindingVersion}
	}
	return ch
}

var notInParameter = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// address gives nil for a key that would be read as having a query, a fragment or parameters that it lacks.
func address(e *catalog.Event) (*string, map[string]parameter) {
	text, parameters := "", map[string]parameter{}
	for _, part := range e.Name().Parts() {
		switch {
		case part.Hole:
			name := cmp.Or(strings.Trim(notInParameter.ReplaceAllString(part.Text, "_"), "_"), "value")
			text += "{" + addAs(parameters, parameter{"Known only at run time: " + part.Text}, name) + "}"
		case strings.ContainsAny(part.Text, "{}?#"):
			return nil, nil
		default:
			text += part.Text
		}
	}
	return &text, parameters
}

func (b *builder) exchange(e *catalog.Event) *exchange {
	described := &exchange{Name: e.Exchange, Vhost: e.Vhost}
	switch x := b.Exchange[catalog.Ref{Vhost: e.Vhost, Name: e.Exchange}]; {
	case e.Exchange == "":
		described.Type = "default"
	case x != nil:
		// The binding has no word for a plugin's type.
		if described.Durable = x.Durable; slices.Contains([]string{"topic", "direct", "fanout", "headers"}, x.Type) {
			described.Type = x.Type
		}
	}
	return described
}
