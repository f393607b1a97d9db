package asyncapi

import (
	"bytes"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/payload"
)

// addMessages gives the channel a message for each type that is sent, else for each that is
// decoded, else one without a payload. It returns their identifiers by type.
func (b *builder) addMessages(ch *channel, e *catalog.Event) map[string]string {
	ids := map[string]string{}
	newMessage := func() *message {
		m := &message{Title: e.Title(), Deprecated: e.Deprecated != "" || e.Retired != ""}
		if e.Constant != nil {
			m.Name = e.Constant.Name
		}
		return m
	}
	addTypes := func(types []string, description string) {
		bodies, wrapped := b.unwrap(types)
		for _, id := range bodies {
			if ids[id] == "" {
				m := newMessage()
				m.Description, m.Payload, m.Examples = description, &reference{b.schemaRef(id)}, b.examples(id)
				ids[id] = add(ch.Messages, m, b.Type[id].Name)
			}
			for _, inner := range wrapped {
				if m, ref := ch.Messages[ids[id]], (reference{b.schemaRef(inner)}); !slices.Contains(m.Wraps, ref) {
					m.Wraps = append(m.Wraps, ref)
				}
			}
		}
	}
	for _, p := range e.Publishers {
		addTypes(p.Payloads, "")
	}
	if len(ids) == 0 {
		for _, d := range e.Deliveries {
			addTypes(d.Decodes, "No publisher shows the payload. This is how a receiver decodes it.")
		}
	}
	if len(ids) == 0 {
		ch.Messages["message"] = newMessage()
	}
	return ids
}

// unwrap takes the first type for an envelope of the others if it has a field that can hold them.
func (b *builder) unwrap(types []string) (bodies, wrapped []string) {
	types = slices.DeleteFunc(slices.Clone(types), func(id string) bool { return b.Type[id].ID == "" })
	if len(types) > 1 && slices.ContainsFunc(b.Type[types[0]].Fields, holdsAnything) {
		return types[:1], types[1:]
	}
	return types, nil
}

func holdsAnything(f facts.TypeField) bool { return f.Kind == "any" || f.Format == "byte" }

func (b *builder) examples(id string) []example {
	text := payload.Example(b.Type, id)
	// Parsers follow a member named $ref even in an example.
	if len(b.Type[id].Fields) == 0 || bytes.Contains(text, []byte(`"$ref"`)) {
		return nil
	}
	return []example{{"Made up from the type.", text}}
}
