package pages

import (
	"bytes"
	"cmp"
	"encoding/json"
	"html/template"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/document/markdown"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/payload"
)

// A page shows so many types, and opens no more nested types once a table has so many rows.
const (
	maxPayloads = 12
	maxRows     = 150
)

type payloadView struct {
	catalog.Type
	// Wrapped is set for a type that travels inside another.
	Wrapped         bool
	Rows            []fieldRow
	Example, Schema template.HTML
}

type fieldRow struct {
	facts.TypeField
	// Prefix is the path of the enclosing fields, as in "items[].".
	Prefix string
	// Nested says where the fields of its type are, if they do not follow it.
	Nested string
}

// payloadTypes gives what the publishers send or, if none shows that, what the receivers decode.
func (s *site) payloadTypes(e *catalog.Event) (all []payloadView, decoded bool) {
	add := func(id string, wrapped bool) {
		t, known := s.Type[id]
		if known && len(all) < maxPayloads && !slices.ContainsFunc(all, func(p payloadView) bool { return p.ID == id }) {
			all = append(all, payloadView{Type: t, Wrapped: wrapped})
		}
	}
	for _, p := range e.Publishers {
		for i, id := range p.Payloads {
			add(id, i > 0)
		}
	}
	if all != nil {
		return all, false
	}
	for _, d := range e.Deliveries {
		for _, id := range d.Decodes {
			add(id, false)
		}
	}
	return all, true
}

func (s *site) describePayload(p *payloadView) {
	var schema bytes.Buffer
	encoder := json.NewEncoder(&schema)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(payload.Schema(s.Type, p.ID)) // it holds only strings
	p.Rows = s.fieldRows(p.Type)
	p.Example, p.Schema = markdown.JSON(string(payload.Example(s.Type, p.ID))), markdown.JSON(schema.String())
}

// fieldRows lists each type's fields once, so a type that holds itself ends.
func (s *site) fieldRows(root catalog.Type) (rows []fieldRow) {
	listedAt := map[string]string{root.ID: "the message itself"}
	var list func(t catalog.Type, prefix string)
	list = func(t catalog.Type, prefix string) {
		for _, f := range t.Fields {
			f.JSON = cmp.Or(f.JSON, f.Name)
			row := fieldRow{TypeField: f, Prefix: prefix}
			nested, known := s.Type[f.Ref]
			if earlier := listedAt[f.Ref]; known && earlier != "" {
				row.Nested = "Has the same fields as " + earlier + "."
			} else if known && len(rows) >= maxRows {
				row.Nested = "Its fields are in the schema."
			}
			if rows = append(rows, row); known && row.Nested == "" {
				listedAt[f.Ref] = "“" + prefix + f.JSON + "”"
				list(nested, prefix+f.JSON+elementsOf(f)+".")
			}
		}
	}
	list(root, "")
	return rows
}

// elementsOf gives "[]" for each array that a field's value lies in, and ".*" for each map.
func elementsOf(f facts.TypeField) string {
	var path strings.Builder
	for kind, element := f.Kind, f.Element; element != nil; kind, element = element.Kind, element.Element {
		if kind == "array" {
			path.WriteString("[]")
		} else {
			path.WriteString(".*")
		}
	}
	return path.String()
}
