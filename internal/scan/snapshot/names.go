package snapshot

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
)

// nameServices makes the names unique across repositories.
func (j *joiner) nameServices() {
	type entry struct {
		in          *Snapshot
		service     *facts.Service
		dir, folder string
	}
	var entries []entry
	for _, s := range j.all {
		for i, service := range s.Facts.Services {
			e := entry{s, &s.Facts.Services[i], j.name(s, service.Dir), ""}
			if r, _ := s.holder(service.Dir, false); r != nil {
				e.folder = relative(j.base, path.Join(r.folder, commonFolder(r.Folders)))
			}
			entries = append(entries, e)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.dir, b.dir) })
	names, folders := make([]string, len(entries)), make([]string, len(entries))
	for i, e := range entries {
		names[i], folders[i] = e.service.Name, e.folder
	}
	newNames, programs := map[*Snapshot]map[string]string{}, map[*Snapshot]map[string]Program{}
	for _, s := range j.all {
		newNames[s], programs[s] = map[string]string{}, map[string]Program{}
	}
	for i, name := range naming.Distinguish(names, folders) {
		e := entries[i]
		if name != names[i] && e.service.Language != "go" {
			renameOwnCode(&e.in.Facts, names[i], name)
		}
		newNames[e.in][names[i]], programs[e.in][name], e.service.Name = name, e.in.Programs[names[i]], name
	}
	for _, s := range j.all {
		s.Facts.RenameMentions(newNames[s])
		s.Programs = programs[s]
	}
}

// renameOwnCode follows a service's name into its types and contracts. PHP and Java have no module path, so the name stands in for one.
func renameOwnCode(f *facts.Facts, old, name string) {
	eachTypeID(f, func(id *string) {
		if class, own := strings.CutPrefix(*id, old+"/"); own && !strings.Contains(class, "/") {
			*id = name + "/" + class
		}
	})
	for i, c := range f.Contracts {
		if c.Module == old {
			f.Contracts[i].Module = name
		}
	}
}
