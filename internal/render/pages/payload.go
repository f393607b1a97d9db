package pages

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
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
	// Anchor is the ID of its heading. Home is set where another event's page describes it, and this one only names its fields.
	Anchor string
	Home   link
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

// usage is a row of "who reads what".
type usage struct {
	catalog.Usage
	// Others names the fields of the type that are not seen to be read, where the page does not describe that type.
	Others []string
}

func (s *site) usagesOf(e *catalog.Event, described []payloadView) (all []usage) {
	for _, u := range s.UsagesOf(e) {
		row, read := usage{Usage: u}, map[string]bool{}
		for _, r := range u.Reads {
			field, _, _ := strings.Cut(r.Field, ".")
			read[field] = true
		}
		isDescribed := slices.ContainsFunc(described, func(p payloadView) bool { return p.ID == u.Type.ID })
		for _, f := range u.Type.Fields {
			if name := cmp.Or(f.JSON, f.Name); !isDescribed && !read[name] {
				row.Others = append(row.Others, name)
			}
		}
		all = append(all, row)
	}
	return all
}

// escapeText is enough between tags, and leaves the many quotes of a schema short. A schema is for copying, so it has no colours either.
var escapeText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// placePayloads finds the large types that many events share, and gives each the first of those events as its home.
func (s *site) placePayloads() {
	const manyEvents, manyRows = 3, 10
	s.homeOfPayload = map[string]catalog.EventRef{}
	first, uses := map[string]catalog.EventRef{}, map[string]int{}
	for _, e := range s.EventsAndTypes() {
		types, _ := s.payloadTypes(e)
		for i := 0; i < len(types) && !e.IsSumOfTypes(); i++ {
			id := types[i].ID
			if uses[id]++; uses[id] == 1 {
				first[id] = e.EventRef
			} else if uses[id] == manyEvents && len(s.fieldRows(types[i].Type)) > manyRows {
				s.homeOfPayload[id] = first[id]
			}
		}
	}
}

func (l *linker) describePayload(p *payloadView, of catalog.EventRef) {
	p.Anchor = fmt.Sprintf("type-%.4x", sha256.Sum256([]byte(p.ID)))
	if home, shared := l.homeOfPayload[p.ID]; shared && home != of {
		p.Home = link{home.Title(), l.toEvent(home).URL + "#" + p.Anchor}
		return
	}
	var schema bytes.Buffer
	encoder := json.NewEncoder(&schema)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(payload.Schema(l.Type, p.ID)) // it holds only strings
	p.Rows = l.fieldRows(p.Type)
	p.Example, p.Schema = markdown.JSON(string(payload.Example(l.Type, p.ID))), template.HTML(`<pre tabindex="0">`+escapeText.Replace(schema.String())+"</pre>")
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
