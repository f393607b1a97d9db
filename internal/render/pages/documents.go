package pages

import (
	"html/template"
	"net/url"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/document/markdown"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// placedDocument is a document on one of the pages that show it.
type placedDocument struct {
	*catalog.Document
	path string
	// ID is that of its section, and starts those of its headings. It differs from that of any other document on the page.
	ID string
}

// placeAfter gives the document that comes after so many others on a page.
func placeAfter(others int, d *catalog.Document, path string) placedDocument {
	if others == 0 {
		return placedDocument{d, path, "doc"}
	}
	return placedDocument{d, path, "doc" + strconv.Itoa(others+1)}
}

func (s *site) placeDocuments() {
	s.named, s.documentsOn, s.homeOf = map[catalog.Reference][]string{}, map[string][]placedDocument{}, map[string]placedDocument{}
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
		name(catalog.ToService, service.Name, servicePath(service.Name))
	}
	for i := range s.Documents {
		d := &s.Documents[i]
		var paths []string
		for _, about := range d.About {
			paths = append(paths, s.named[catalog.Reference{Kind: about.Kind, Name: about.Name}]...)
		}
		if paths == nil {
			paths, s.Pages = []string{documentPath(d)}, append(s.Pages, d)
		}
		for _, path := range paths {
			if others := s.documentsOn[path]; len(others) == 0 || others[len(others)-1].Document != d {
				s.documentsOn[path] = append(others, placeAfter(len(others), d, path))
			}
		}
		s.homeOf[d.File] = s.documentsOn[paths[0]][len(s.documentsOn[paths[0]])-1]
	}
	for _, service := range s.Services {
		if service.Readme != nil && s.homeOf[service.Readme.File].Document == nil {
			s.homeOf[service.Readme.File] = s.readmeOf(service)
		}
	}
}

func (s *site) readmeOf(service *catalog.Service) placedDocument {
	path := servicePath(service.Name)
	return placeAfter(len(s.documentsOn[path]), service.Readme, path)
}

// documentURL leads to a heading, or with no anchor to the start.
func (l *linker) documentURL(d placedDocument, anchor string) string {
	switch {
	case anchor != "":
		return l.url(d.path) + "#" + d.ID + "-" + url.PathEscape(anchor)
	case d.path == documentPath(d.Document):
		return l.url(d.path)
	}
	return l.url(d.path) + "#" + d.ID
}

// document renders one with its highest heading at a level.
func (l *linker) document(d placedDocument, level int) (template.HTML, error) {
	placement := markdown.Placement{TopLevel: level, AnchorPrefix: d.ID + "-", WithoutTitle: true}
	placement.Resolve = func(destination string) string {
		ref, ok := d.Target(destination)
		switch paths, home := l.named[catalog.Reference{Kind: ref.Kind, Name: ref.Name}], l.homeOf[ref.Name]; {
		case len(paths) > 0:
			return l.url(paths[0])
		case !ok || ref.Kind.InCatalogue():
			return ""
		case home.Document != nil:
			return l.documentURL(home, ref.Anchor)
		}
		return l.toSource(catalog.At{File: ref.Name}).URL
	}
	return markdown.Document(d.Markdown, placement)
}

type documentView struct {
	frame
	Document placedDocument
	Source   link
}

func (s *site) documentPage(d *catalog.Document) page {
	return page{path: documentPath(d), template: "document", title: d.Title, section: "docs", gather: func(l *linker) view {
		return &documentView{Document: s.homeOf[d.File], Source: l.toSource(catalog.At{File: d.File})}
	}}
}
