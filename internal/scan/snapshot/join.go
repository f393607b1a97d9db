package snapshot

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// System is the snapshots as one scan. Its positions are those of checkouts that lie side by side.
type System struct {
	Facts facts.Facts
	// Programs is by the services' names in Facts.
	Programs map[string]Program
	// Repositories holds each scan of one that still counts.
	Repositories []*Repository
	// Replaced says which stored facts gave way to scanned source.
	Replaced []string

	base   string
	places map[string]Place
}

// Join uses up the snapshots. The one of source that was scanned just now may be nil.
func Join(scanned *Snapshot, stored []*Snapshot) (*System, error) {
	// The result must not depend on what the files are called.
	all := slices.SortedStableFunc(slices.Values(stored), func(a, b *Snapshot) int {
		x, y := a.Repositories[0], b.Repositories[0]
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Site, y.Site), slices.Compare(x.Modules, y.Modules), slices.Compare(x.Folders, y.Folders))
	})
	if scanned != nil {
		all = slices.Insert(all, 0, scanned)
	}
	groups, replaced, err := settle(all)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(s *Snapshot) bool { return len(s.Repositories) == 0 })
	if scanned != nil && scanned.Empty() { // as in a job that only joins
		groups = slices.DeleteFunc(groups, func(g []*Repository) bool { return len(g) == 1 && g[0].onDisk != "" })
	}
	layOut(groups)
	j := newJoiner(all)
	if err := j.checkImports(); err != nil {
		return nil, err
	}
	system := &System{Replaced: replaced, base: j.base, places: j.places}
	for _, s := range j.all {
		if !s.Empty() {
			system.Repositories = append(system.Repositories, s.Repositories...)
		}
	}
	j.dropUsedLibraries()
	j.nameServices()
	for _, s := range j.all {
		j.relocate(s)
	}
	j.joinContracts(&system.Facts)
	system.Facts.Types = j.joinTypes()
	j.gather(system)
	return system, nil
}

// dropUsedLibraries drops what was run for want of a main package, where another repository has one that uses it.
func (j *joiner) dropUsedLibraries() {
	used := map[string]bool{}
	for _, s := range j.all {
		for _, source := range s.Facts.Sources {
			used[source.Module] = used[source.Module] || source.Copy
		}
	}
	for _, s := range j.all {
		s.dropServices(func(service facts.Service) bool { return service.Library != "" && used[service.Library] })
	}
}

func (j *joiner) gather(system *System) {
	f := &system.Facts
	system.Programs = map[string]Program{}
	directives := map[facts.Position]facts.Directive{}
	for _, s := range j.all {
		f.Services, f.Problems = append(f.Services, s.Facts.Services...), append(f.Problems, s.Facts.Problems...)
		f.ContractsNamed = append(f.ContractsNamed, s.Facts.ContractsNamed...)
		f.Sources, f.Unreached = append(f.Sources, s.Facts.Sources...), append(f.Unreached, s.Facts.Unreached...)
		maps.Copy(system.Programs, s.Programs)
		for _, d := range s.Facts.Directives { // one in a shared package comes with each of its users
			d.Services = append(directives[d.At].Services, d.Services...)
			directives[d.At] = d
		}
	}
	slices.SortStableFunc(f.Services, func(a, b facts.Service) int { return cmp.Compare(a.Dir, b.Dir) })
	f.Directives = slices.SortedFunc(maps.Values(directives), func(a, b facts.Directive) int { return a.At.Compare(b.At) })
}

// Locate gives where a file that the facts name is kept. It reports false for any other file.
func (s *System) Locate(file string) (Place, bool) {
	place, known := s.places[file]
	return place, known
}

// Guess gives the place of a file that the facts do not name, such as one that a README links to.
func (s *System) Guess(file string) Place {
	for _, r := range s.Repositories {
		if inside, ok := below(r.folder, path.Join(s.base, file)); ok && r.folder != "" {
			return Place{r, inside}
		}
	}
	return Place{}
}

// OnDisk gives the path of a file that the facts name, or "" if it was not scanned just now. It reports false for any other file.
func (s *System) OnDisk(file string) (string, bool) {
	place, known := s.places[file]
	if !known || place.Repository.onDisk == "" {
		return "", known
	}
	return filepath.Join(place.Repository.onDisk, filepath.FromSlash(place.Path)), true
}
