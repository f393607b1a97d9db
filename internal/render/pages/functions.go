package pages

import (
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/document/markdown"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
	"github.com/evcatalog/evcatalog/internal/render/report"
)

// functions gives what the templates can call.
func (l *linker) functions() template.FuncMap {
	return template.FuncMap{
		"site": func() *site { return l.site }, "root": func() string { return l.root },
		"ref":       func(vhost, name string) catalog.Ref { return catalog.Ref{Vhost: vhost, Name: name} },
		"toService": func(name string) template.HTML { return l.toService(name).HTML() + l.evidenceTag(name) },
		"traffic":   func() string { return report.Traffic(l.Catalog) },
		"moment":    moment, "amount": prose.Amount, "number": prose.Number,
		"queueReadings": queueReadings, "exchangeReadings": exchangeReadings, "vhostReadings": vhostReadings,
		"firstAlerts": firstOf[catalog.Alert](6), "firstEvents": firstOf[catalog.EventRef](6),
		"unread":     func() string { return report.Unread(l.Catalog) },
		"toEvent":    func(e catalog.EventRef) template.HTML { return l.toEvent(e).styled(asKey) },
		"toQueue":    func(vhost, name string) template.HTML { return l.toQueue(vhost, name).HTML() },
		"toExchange": func(vhost, name string) template.HTML { return l.toExchange(vhost, name).HTML() },
		"toNode":     func(n diagram.Node) template.HTML { return l.toNode(n).HTML() },
		"toReceiver": func(r catalog.Receipt) template.HTML { return l.toReceiver(r).HTML() + l.evidenceTag(r.Service) },
		"toDocument": func(d catalog.Document) template.HTML {
			return link{d.Title, l.documentURL(l.homeOf[d.File], "")}.HTML()
		},
		"flow": l.flowLink, "domains": l.domains, "isRelayed": facts.IsRelayed,
		"name":        func(text string) template.HTML { return template.HTML(breakable(text, betweenWords)) },
		"firstUsages": firstOf[usage](8), "firstSteps": firstOf[*catalog.Step](6), "firstStoppages": firstOf[catalog.Stoppage](12),
		"at": l.at, "subjectsOf": l.subjectsOf, "document": l.document, "statsOf": l.statsOf, "endNode": diagram.EndNode,
		"markdown": markdown.Comment, "count": prose.Count, "quoted": prose.QuotedList, "summary": summary, "table": table, "value": value,
		"isTrue": facts.IsTrue, "isFalse": facts.IsFalse, "worstFirst": catalog.WorstFirst, "gapsIn": gapsIn, "anchorOf": anchorOf,
		"firstOrigins": firstOf[catalog.Origin](3), "firstRepositories": firstOf[catalog.Repository](3),
		"firstNames": firstOf[string](4), "firstReceipts": firstOf[catalog.Receipt](6), "firstNotes": firstOf[catalog.Note](8),
	}
}

// evidenceTag marks a service that is known by something other than its code.
func (l *linker) evidenceTag(service string) template.HTML {
	switch s := l.Service[service]; {
	case s != nil && s.Declared:
		return ` <span class="tag" title="described in the configuration">declared</span>`
	case s != nil && s.Observed:
		return ` <span class="tag" title="Only traffic shows it">observed</span>`
	}
	return ""
}

func (l *linker) at(at catalog.At) template.HTML {
	if at.IsZero() {
		return ""
	}
	return l.toSource(at).styled(asPlace)
}

// flowLink counts a flow's events, and leads to them.
func (l *linker) flowLink(f *diagram.Flow) template.HTML {
	if f.Events == 0 {
		return "no known event"
	}
	return link{prose.Count(f.Events, "event"), l.Flow(f.From, f.To)}.HTML()
}

// domains gives the domain of each party of the map, as JSON.
func (s *site) domains() string {
	of := map[string]string{}
	for _, g := range s.Map.Groups {
		for _, member := range g.Members {
			of[member.Name] = g.Name
		}
	}
	return value(of)
}

// excerpt is the start of a list, and the rest.
type excerpt[T any] struct{ Shown, Rest []T }

// More counts the rest.
func (e excerpt[T]) More() int { return len(e.Rest) }

// firstOf shows n, or all where "and 1 more" would take the room of the last.
func firstOf[T any](n int) func([]T) excerpt[T] {
	return func(all []T) excerpt[T] {
		if len(all) <= n+1 {
			return excerpt[T]{Shown: all}
		}
		return excerpt[T]{all[:n], all[n:]}
	}
}

// table opens a table, and names its columns for the style sheet too: on a phone each cell gets its heading.
func table(headings ...string) template.HTML {
	var labels, cells strings.Builder
	for i, heading := range headings {
		heading = template.HTMLEscapeString(heading)
		fmt.Fprintf(&labels, "--c%d:'%s';", i+1, heading)
		cells.WriteString("<th>" + heading + "</th>")
	}
	return template.HTML(`<table class="rows" style="` + labels.String() + `"><thead><tr>` + cells.String() + "</tr></thead>")
}

// value writes a setting or an argument as a policy would, but a string without its quotes.
func value(v any) string {
	if text, ok := v.(string); ok && text != "" {
		return text
	}
	encoded, _ := json.Marshal(v) // it was decoded from JSON
	return string(encoded)
}

// summary gives a comment's first paragraph on one line, and cuts a long one.
func summary(doc string) string {
	const longest = 160
	paragraph, _, _ := strings.Cut(strings.TrimSpace(doc), "\n\n")
	return shorten(markdown.Plain(paragraph), longest)
}

func shorten(text string, longest int) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) <= longest {
		return string(letters)
	}
	return string(letters[:longest-1]) + "…"
}

func gapsIn(receipts []catalog.Receipt) int {
	return len(slices.DeleteFunc(slices.Clone(receipts), func(r catalog.Receipt) bool { return r.Verdict != facts.Unhandled }))
}
