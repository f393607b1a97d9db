package catalog

import (
	"net/url"
	"path"
	"strings"
)

// Document is a Markdown file that people wrote.
type Document struct {
	// File is a position's file, and Name the path within its docs folder, without the extension.
	File  string `json:"file"`
	Name  string `json:"name,omitempty"`
	Title string `json:"title,omitempty"`
	// About holds what it is attached to. With nothing, it stands as a page.
	About []Reference `json:"about,omitempty"`
	// Links holds its links to the catalogue, and those to Markdown files that do not exist.
	Links []Reference `json:"-"`
	// Markdown is the text, with blank lines in the place of any front matter.
	Markdown string   `json:"-"`
	Anchors  []string `json:"-"`
	// Faults holds the lines of its front matter that are not as they should be.
	Faults []Note `json:"-"`
}

// ReferenceKind is what a reference names.
type ReferenceKind string

// The kinds of reference.
const (
	ToEvent    ReferenceKind = "event"
	ToService  ReferenceKind = "service"
	ToQueue    ReferenceKind = "queue"
	ToExchange ReferenceKind = "exchange"
	ToDocument ReferenceKind = "document"
	ToFile     ReferenceKind = "file"
)

// InCatalogue reports whether the kind is one that the catalogue derives.
func (k ReferenceKind) InCatalogue() bool {
	return k == ToEvent || k == ToService || k == ToQueue || k == ToExchange
}

// Reference is a document naming something: an event by its key, or a file as a position does.
type Reference struct {
	Kind   ReferenceKind `json:"kind"`
	Name   string        `json:"name"`
	Anchor string        `json:"-"`
	Line   int           `json:"-"`
}

// Target reads a link's destination: KIND:NAME, or a path from the document's folder.
func (d *Document) Target(destination string) (Reference, bool) {
	scheme, name, _ := strings.Cut(destination, ":")
	if kind := ReferenceKind(strings.ToLower(scheme)); kind.InCatalogue() && name != "" {
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		return Reference{Kind: kind, Name: name}, true
	}
	u, err := url.Parse(destination)
	if err != nil || u.Scheme != "" || u.Host != "" || u.Path == "" || path.IsAbs(u.Path) {
		return Reference{}, false
	}
	ref := Reference{Kind: ToFile, Name: path.Join(path.Dir(d.File), u.Path), Anchor: u.Fragment}
	if extension := strings.ToLower(path.Ext(u.Path)); extension == ".md" || extension == ".markdown" {
		ref.Kind = ToDocument
	}
	return ref, true
}

// Names lists what a reference of a kind can name.
func (c *Catalog) Names(kind ReferenceKind) (names []string) {
	switch kind {
	case ToEvent:
		for _, e := range c.Events {
			names = append(names, e.Key)
		}
	case ToService:
		for _, s := range c.Services {
			names = append(names, s.Name)
		}
	case ToQueue:
		for _, q := range c.Queues {
			names = append(names, q.Name)
		}
	case ToExchange:
		for _, e := range c.Exchanges {
			names = append(names, e.Name)
		}
	}
	return names
}
