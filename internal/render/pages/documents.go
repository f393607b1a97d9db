package pages

import (
	"html/template"
	"net/url"
	"slices"

	"github.com/evcatalog/evcatalog/internal/document/markdown"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

func (s *site) placeDocuments() {
	s.named, s.documentsOn, s.homeOf = map[catalog.Reference][]string{}, map[string][]*catalog.Document{}, map[string]string{}
	name := func(kind catalog.ReferenceKind, name, path string) {
		ref := catalog.Reference{Kind: kind, Name: name}
		s.named[ref] = append(s.named[ref], path)
	}
	for _, e := range s.Events {
		name(catalog.ToEvent, e.Key, eventPath(e.EventRef))
	}
	for _, q := range s.Queues {
		name(catalog.ToQueue, q.Name, queuePath(catalog.Ref{Vhost: q.Vhost, Name: q.Name}))
	}
	for _, e := range s.Exchanges {
		name(catalog.ToExchange, e.Name, exchangePath(catalog.Ref{Vhost: e.Vhost, Name: e.Name}))
	}
	for _, service := range s.Services {
		if name(catalog.ToService, service.Name, servicePath(service.Name)); service.Readme != nil {
			s.homeOf[service.Readme.File] = servicePath(service.Name)
		}
	}
	for i := range s.Documents {
		d := &s.Documents[i]
		var paths []string
		for _, about := range d.About {
			paths = append(paths, s.named[catalog.Reference{Kind: about.Kind, Name: about.Name}]...)
		}
		for _, path := range paths {
			if !slices.Contains(s.documentsOn[path], d) {
				s.documentsOn[path] = append(s.documentsOn[path], d)
			}
		}
		if paths == nil {
			paths, s.Pages = []string{documentPath(d)}, append(s.Pages, d)
		}
		s.homeOf[d.File] = paths[0]
	}
}

// document renders one with its highest heading at a level.
func (l *linker) document(d *catalog.Document, level int) (template.HTML, error) {
	return markdown.Document(d.Markdown, markdown.Placement{TopLevel: level, WithoutTitle: true, Resolve: func(destination string) string {
		ref, ok := d.Target(destination)
		switch paths, home := l.named[catalog.Reference{Kind: ref.Kind, Name: ref.Name}], l.homeOf[ref.Name]; {
		case len(paths) > 0:
			return l.url(paths[0])
		case !ok || ref.Kind.InCatalogue():
			return ""
		case home != "" && ref.Anchor != "":
			return l.url(home) + "#" + markdown.AnchorPrefix + url.PathEscape(ref.Anchor)
		case home != "":
			return l.url(home)
		}
		return l.toSource(catalog.At{File: ref.Name}).URL
	}})
}

type documentView struct {
	frame
	Document *catalog.Document
	Source   link
}

func documentPage(d *catalog.Document) page {
	return page{path: documentPath(d), template: "document", title: d.Title, section: "docs", gather: func(l *linker) view {
		return &documentView{Document: d, Source: l.toSource(catalog.At{File: d.File})}
	}}
}
