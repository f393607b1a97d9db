// Package asyncapi presents a catalogue as an AsyncAPI 3 document, with a channel for each event.
package asyncapi

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/render/payload"
)

type builder struct {
	*catalog.Index
	doc      *Document
	schemaID map[string]string
	// undescribed holds the types that are referred to, and have no schema yet.
	undescribed []string
}

// Of describes the system, or the service in the catalogue's Focus.
func Of(c *catalog.Catalog) *Document {
	b := &builder{Index: catalog.NewIndex(c), schemaID: map[string]string{}, doc: &Document{
		AsyncAPI: specVersion, Info: describe(c), Channels: map[string]*channel{}, Operations: map[string]*operation{},
		Components: components{map[string]*payload.Node{}},
	}}
	for _, e := range c.Events {
		publishers := slices.DeleteFunc(slices.Clone(e.Publishers), func(p catalog.Publisher) bool { return !b.covers(p.Service) })
		deliveries := slices.DeleteFunc(slices.Clone(e.Deliveries), func(d *catalog.Delivery) bool { return !b.covers(d.Service) })
		if c.Focus == "" || len(publishers)+len(deliveries) > 0 {
			b.addEvent(e, publishers, deliveries)
		}
	}
	describer := payload.NewDescriber(b.Type, b.schemaRef)
	for i := 0; i < len(b.undescribed); i++ { // describing one may add more
		id := b.undescribed[i]
		schema := describer.Describe(id)
		// The official parser mistakes this property for the schema's own prototype.
		schema.Properties = slices.DeleteFunc(schema.Properties, func(p payload.Member[*payload.Node]) bool { return p.Name == "__proto__" })
		b.doc.Components.Schemas[b.schemaID[id]] = schema
	}
	return b.doc
}

func describe(c *catalog.Catalog) info {
	i := info{Title: cmp.Or(c.Focus, "Events"), Version: "unversioned", Description: "Derived by evcatalog from source code and the RabbitMQ topology."}
	if c.Environment != "" {
		i.Title += " (" + c.Environment + ")"
	}
	if len(c.Repositories) == 1 {
		i.Version = cmp.Or(c.Repositories[0].Commit, i.Version)
	}
	return i
}

func (b *builder) covers(service string) bool { return b.Focus == "" || service == b.Focus }

func (b *builder) addEvent(e *catalog.Event, publishers []catalog.Publisher, deliveries []*catalog.Delivery) {
	ch := b.channel(e)
	id := add(b.doc.Channels, ch, channelName(e)...)
	messages := b.addMessages(ch, e)
	for len(publishers) > 0 { // a service's call sites make one operation
		service := publishers[0].Service
		same := func(p catalog.Publisher) bool { return p.Service == service }
		sites := slices.DeleteFunc(slices.Clone(publishers), func(p catalog.Publisher) bool { return !same(p) })
		add(b.doc.Operations, b.send(e, id, sites, messages), service, "send", id)
		publishers = slices.DeleteFunc(publishers, same)
	}
	for _, d := range deliveries {
		add(b.doc.Operations, b.receive(catalog.Receipt{Event: e, Delivery: d}, id), cmp.Or(d.Service, "unknown"), "receive", id, d.Queue)
	}
}

func (b *builder) schemaRef(id string) string {
	if b.schemaID[id] == "" {
		b.schemaID[id], b.undescribed = add(b.doc.Components.Schemas, nil, b.Type[id].Name), append(b.undescribed, id)
	}
	return "#/components/schemas/" + b.schemaID[id]
}
