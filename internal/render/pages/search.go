package pages

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/document/markdown"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/publish"
)

// writeScript writes data as a script: a page opened from disk may load one, but may not fetch JSON.
func writeScript[T any](write publish.WriteFunc, file, variable string, data T) error {
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	return write(file, slices.Concat([]byte("window."+variable+" = "), encoded, []byte(";\n")))
}

// entry is something that search finds. site/types.d.ts has its twin.
type entry struct {
	Kind  string `json:"kind"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Where tells apart entries with one title.
	Where  string   `json:"where,omitempty"`
	Pieces []string `json:"pieces,omitempty"`
	// Symbols holds the constants and types that stand for it in code.
	Symbols []symbol `json:"symbols,omitempty"`
	Fields  []string `json:"fields,omitempty"`
	Text    string   `json:"text,omitempty"`
}

// symbol is a name, and the file that declares it, by which a qualifier is checked.
type symbol struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	File string `json:"file"`
}

// maxText bounds what the index holds of one description, or one section of a document.
const maxText = 8000

// piecesOf gives the fixed text around a template's run-time parts, and nil for any other name.
func piecesOf(name string, template bool) []string {
	if !template {
		return nil
	}
	return strings.Split(facts.Name{Text: name, Template: true}.Shape(), facts.Hole)
}

func (l *linker) searchIndex() []entry {
	all := []entry{}
	add := func(e entry, path string) {
		if e.Pieces != nil && (facts.Name{Text: e.Title, Template: true}).Unresolved() { // it would fit anything
			e.Pieces = nil
		}
		e.URL, e.Text = l.url(path), shorten(markdown.Plain(e.Text), maxText)
		all = append(all, e)
	}
	in := func(vhost string) string {
		if l.SeveralVhosts {
			return " in " + vhost
		}
		return ""
	}
	for _, e := range l.EventsAndTypes() {
		found := entry{Kind: "event", Title: e.Title(), Pieces: piecesOf(e.Key, e.Template), Text: e.Doc}
		found.Symbols, found.Fields = l.wordsOf(e)
		if !e.Unplaced {
			found.Where = "on " + catalog.ExchangeTitle(e.Exchange) + in(e.Vhost)
		}
		if e.Type != "" {
			found.Pieces, found.Where = nil, "a type of "+e.Whole().Title()
		}
		add(found, eventPath(e.EventRef))
	}
	for _, s := range l.Services {
		found := entry{Kind: "service", Title: s.Name, Where: s.Dir, Text: strings.Join(s.Owners, " ")}
		if s.Readme != nil {
			const opening = 300
			found.Text += " " + shorten(markdown.Plain(s.Readme.Markdown), opening)
		}
		add(found, servicePath(s.Name))
	}
	for _, q := range l.Queues {
		add(entry{Kind: "queue", Title: q.Name, Where: strings.TrimSpace(string(q.Role) + in(q.Vhost)), Pieces: piecesOf(q.Name, q.Template)},
			queuePath(catalog.Ref{Vhost: q.Vhost, Name: q.Name}))
	}
	for _, e := range l.Exchanges {
		add(entry{Kind: "exchange", Title: catalog.ExchangeTitle(e.Name), Where: strings.TrimSpace(e.Type + in(e.Vhost)), Pieces: piecesOf(e.Name, e.Template)},
			exchangePath(catalog.Ref{Vhost: e.Vhost, Name: e.Name}))
	}
	for _, g := range l.Map.Groups {
		add(entry{Kind: "domain", Title: g.Name}, domainPath(g.Name))
	}
	for _, d := range l.Documents {
		all = append(all, l.sectionsOf(l.homeOf[d.File])...)
	}
	return all
}

// sectionsOf gives an entry for a document's start and one for each heading, so that a hit opens where its words are.
func (l *linker) sectionsOf(d placedDocument) (all []entry) {
	for _, s := range markdown.Sections(d.Markdown) {
		found := entry{Kind: "doc", Title: d.Title, URL: l.documentURL(d, s.Anchor), Text: shorten(s.Text, maxText)}
		if s.Heading != "" {
			found.Title, found.Where = s.Heading, "in "+d.Title
		} else if len(d.About) > 0 {
			found.Where = "about " + d.About[0].Name
		}
		all = append(all, found)
	}
	return all
}

// wordsOf gives what code calls an event, and the names of its payload's fields.
func (s *site) wordsOf(e *catalog.Event) (symbols []symbol, fields []string) {
	for _, c := range e.Constants() {
		symbols = append(symbols, symbol{"constant", c.Name, c.At.File})
	}
	if e.IsSumOfTypes() {
		return symbols, nil
	}
	for _, t := range s.TypesOf(e) {
		symbols = append(symbols, symbol{"type", t.Name, t.At.File})
	}
	types, _ := s.payloadTypes(e)
	for _, t := range types {
		for _, row := range s.fieldRows(t.Type) {
			fields = append(fields, row.JSON)
		}
	}
	slices.Sort(fields)
	return symbols, slices.Compact(fields)
}
