package pages

import (
	"slices"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
)

// site is a catalogue with what its pages look up in it.
type site struct {
	*catalog.Index
	Map *diagram.Map
	// Worst is the severity of the worst finding, and Pressing counts the findings that have it.
	Worst     catalog.Severity
	Pressing  int
	HasOwners bool
	// HasNumbers is set if the broker gave any of a queue.
	HasNumbers bool
	// Pages holds the documents that are attached to nothing.
	Pages []*catalog.Document

	lookups  Lookups
	versions map[catalog.EventRef][]*catalog.Event
	// named gives the paths of the pages that a document can refer to.
	named map[catalog.Reference][]string
	// documentsOn and findingsOn are by a page's path.
	documentsOn map[string][]placedDocument
	findingsOn  map[string][]catalog.Finding
	// homeOf gives a page that shows a file.
	homeOf map[string]placedDocument

	// homeOfPayload gives, by a type's ID, the one event whose page describes it.
	homeOfPayload map[string]catalog.EventRef

	mu      sync.Mutex
	linkers map[int]*linker
}

func newSite(c *catalog.Catalog, lookups Lookups) *site {
	x := catalog.NewIndex(c)
	s := &site{
		Index: x, lookups: lookups, Map: diagram.NewMap(x), linkers: map[int]*linker{},
		versions: map[catalog.EventRef][]*catalog.Event{},
	}
	for _, service := range c.Services {
		s.HasOwners = s.HasOwners || len(service.Owners) > 0
	}
	for _, e := range c.Events {
		fact := e.Fact()
		s.versions[fact] = append(s.versions[fact], e)
	}
	s.HasNumbers = slices.ContainsFunc(c.Queues, func(q *catalog.Queue) bool { return q.Live != nil })
	s.placeDocuments()
	s.placeFindings()
	s.placePayloads()
	return s
}

func (s *site) pages() []page {
	all := []page{
		{path: "index", template: "overview", title: "Overview", section: "index", draw: s.Map.Overview, gather: (*linker).overview},
		{path: "findings", template: "findings", title: "Findings", section: "findings", gather: (*linker).allFindings},
		{path: "matrix", template: "matrix", title: "Matrix", section: "matrix", gather: (*linker).matrix},
		{path: "try", template: "try", title: "Try a key", section: "try"},
		{path: "events", template: "events", title: "Events", section: "events"},
		{path: "services", template: "services", title: "Services", section: "services"},
		{path: "queues", template: "queues", title: "Queues", section: "queues"},
		{path: "exchanges", template: "exchanges", title: "Exchanges", section: "exchanges"},
	}
	if len(s.Documents) > 0 {
		all = append(all, page{path: "docs", template: "docs", title: "Docs", section: "docs"})
	}
	if s.Traffic != nil {
		all = append(all, page{path: "traffic", template: "traffic", title: "Traffic", section: "traffic", gather: (*linker).traffic})
	}
	for _, e := range s.EventsAndTypes() {
		all = append(all, s.eventPage(e))
	}
	for _, service := range s.Services {
		all = append(all, s.servicePage(service))
	}
	for _, g := range s.Map.Groups {
		all = append(all, s.domainPage(g))
	}
	for _, q := range s.Queues {
		all = append(all, s.queuePage(q))
	}
	for _, e := range s.Exchanges {
		all = append(all, s.exchangePage(e))
	}
	for _, d := range s.Pages {
		all = append(all, s.documentPage(d))
	}
	return all
}

// subject is what the page of an event, a service, a queue or an exchange has.
type subject struct {
	frame
	Findings  findingList
	Documents []placedDocument
}

func (s *site) subjectAt(path string) subject {
	const shown = 3
	return subject{Findings: firstFindings(s.findingsOn[path], shown), Documents: s.documentsOn[path]}
}
