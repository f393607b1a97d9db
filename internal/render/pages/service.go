package pages

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
)

type serviceView struct {
	subject
	Service              *catalog.Service
	Source, ReadmeSource link
	Readme               placedDocument
	Stoppages            []catalog.Stoppage
	Contracts            []facts.Contracts
	Stats                serviceStats
	Receipts             []catalog.Receipt
	Publications         []catalog.Publication
	Queues               []*catalog.Queue
	Upstream, Downstream []*diagram.Flow
}

// serviceStats is a service's row in a list.
type serviceStats struct {
	Domain                    link
	Publishes, Receives, Gaps int
}

func serviceNode(name string) diagram.Node {
	return diagram.Node{Kind: diagram.Service, Ref: catalog.Ref{Name: name}}
}

func (s *site) servicePage(service *catalog.Service) page {
	name, path := service.Name, servicePath(service.Name)
	return page{
		path: path, template: "service", title: name, section: "services",
		draw: func() *diagram.Diagram { return diagram.OfService(s.Index, name) },
		gather: func(l *linker) view {
			v := &serviceView{
				subject: s.subjectAt(path), Service: service, Source: s.toSource(catalog.At{File: service.Dir}), Stats: l.statsOf(name),
				Receipts: catalog.WorstFirst(s.ReceiptsOf[name]), Publications: s.PublicationsOf[name], Queues: s.QueuesOf[name],
				Upstream: s.Map.Into[serviceNode(name)], Downstream: s.Map.OutOf[serviceNode(name)],
			}
			if service.Readme != nil {
				v.Readme, v.ReadmeSource = s.readmeOf(service), s.toSource(catalog.At{File: service.Readme.File})
			}
			v.Stoppages = s.Stoppages(name)
			for _, c := range s.Contracts {
				if slices.Contains(c.Services, name) {
					v.Contracts = append(v.Contracts, c)
				}
			}
			return v
		},
	}
}

func (l *linker) statsOf(name string) serviceStats {
	published, received := map[*catalog.Event]bool{}, map[*catalog.Event]bool{}
	for _, p := range l.PublicationsOf[name] {
		published[p.Event] = true
	}
	for _, r := range l.ReceiptsOf[name] {
		received[r.Event] = true
	}
	stats := serviceStats{Publishes: len(published), Receives: len(received), Gaps: gapsIn(l.ReceiptsOf[name])}
	if g := l.Map.GroupOf[serviceNode(name)]; g != nil {
		stats.Domain = link{g.Name, l.url(domainPath(g.Name))}
	}
	return stats
}

type domainView struct {
	frame
	Services []*catalog.Service
	Queues   []*catalog.Queue
	Flows    []*diagram.Flow
}

func (s *site) domainPage(g *diagram.Group) page {
	return page{
		path: domainPath(g.Name), template: "domain", title: g.Name, section: "services",
		draw: func() *diagram.Diagram { return s.Map.OfGroup(g) },
		gather: func(*linker) view {
			v := &domainView{}
			for _, member := range g.Members {
				if member.Kind == diagram.Service {
					v.Services = append(v.Services, s.Service[member.Name])
				} else {
					v.Queues = append(v.Queues, s.Queue[member.Ref])
				}
				v.Flows = append(v.Flows, s.Map.OutOf[member]...)
				for _, f := range s.Map.Into[member] {
					if s.Map.GroupOf[f.From] != g {
						v.Flows = append(v.Flows, f)
					}
				}
			}
			return v
		},
	}
}
