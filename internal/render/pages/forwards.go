package pages

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/render/publish"
)

// forwards gives, by the address that a thing has while its vhost or its exchange is not known, the pages that may now be that thing's.
func (s *site) forwards() map[string][]string {
	to := map[string][]string{}
	add := func(from, path string) { to[from] = append(to[from], path) }
	for _, e := range s.Events {
		anywhere := e.EventRef
		anywhere.Vhost = topology.DefaultVhost
		add(eventPath(anywhere), eventPath(e.EventRef))
		if anywhere.Unplaced = true; e.Contract && len(e.Publishers) == 0 && !e.Unplaced {
			add(eventPath(anywhere), eventPath(e.EventRef))
		}
	}
	for _, q := range s.Queues {
		add(queuePath(catalog.Ref{Vhost: topology.DefaultVhost, Name: q.Name}), queuePath(catalog.Ref{Vhost: q.Vhost, Name: q.Name}))
	}
	for _, e := range s.Exchanges {
		add(exchangePath(catalog.Ref{Vhost: topology.DefaultVhost, Name: e.Name}), exchangePath(catalog.Ref{Vhost: e.Vhost, Name: e.Name}))
	}
	return to
}

// writeForwards keeps a link working once more is known of what it leads to, where only one page can be meant.
func (s *site) writeForwards(pages []page, write publish.WriteFunc) error {
	to := s.forwards()
	for _, p := range pages {
		delete(to, p.path)
	}
	for _, from := range slices.Sorted(maps.Keys(to)) {
		if len(to[from]) > 1 {
			continue
		}
		depth := strings.Count(from, "/")
		l, err := s.linkerAt(depth)
		if err != nil {
			return err
		}
		var html bytes.Buffer
		if err := l.templates.ExecuteTemplate(&html, "forward.html", strings.Repeat("../", depth)+to[from][0]+".html"); err != nil {
			return err
		}
		if err := write(from+".html", html.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
