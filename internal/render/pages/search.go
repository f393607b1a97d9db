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
	Where     string   `json:"where,omitempty"`
	Pieces    []string `json:"pieces,omitempty"`
	Constants []string `json:"constants,omitempty"`
	Fields    []string `json:"fields,omitempty"`
	Text      string   `json:"text,omitempty"`
}

// maxText bounds what the index holds of one description or document.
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
		for _, d := range l.documentsOn[path] {
			e.Text += "\n\n" + d.Markdown
		}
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
		found := entry{Kind: "event", Title: e.Title(), Pieces: piecesOf(e.Key, e.Template), Constants: constantsOf(e), Fields: l.fieldsOf(e), Text: e.Doc}
		if !e.Unplaced {
			found.Where = "on " + catalog.ExchangeTitle(e.Exchange) + in(e.Vhost)
		}
		if e.Type != "" {
			found.Pieces, found.Constants, found.Where = nil, nil, "a type of "+e.Whole().Title()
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
	for _, d := range l.Pages {
		add(entry{Kind: "doc", Title: d.Title, Text: d.Markdown}, documentPath(d))
	}
	return all
}

func constantsOf(e *catalog.Event) (names []string) {
	if e.Constant != nil {
		names = append(names, e.Constant.Name)
	}
	for _, p := range e.Publishers {
		if p.Constant != nil && !slices.Contains(names, p.Constant.Name) {
			names = append(names, p.Constant.Name)
		}
	}
	return names
}

// fieldsOf gives the names of the payload's types and fields.
func (s *site) fieldsOf(e *catalog.Event) (names []string) {
	types, _ := s.payloadTypes(e)
	for _, t := range types {
		names = append(names, t.Name)
		for _, row := range s.fieldRows(t.Type) {
			names = append(names, row.JSON)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
