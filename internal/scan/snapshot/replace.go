package snapshot

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// member is a repository in the snapshot that holds it.
type member struct {
	*Repository
	in *Snapshot
}

// settle lets scanned source replace stored facts, and refuses two stored scans of the same code.
// It gives the checkouts of each repository, and a line for each replacement.
func settle(all []*Snapshot) (groups [][]*Repository, replaced []string, err error) {
	byMark, groupOf := map[string][]member{}, map[*Repository]int{}
	for _, s := range all { // the scanned one is first
		members := slices.DeleteFunc(slices.Clone(s.Repositories), func(r *Repository) bool { return r.Embedded })
		for _, r := range members {
			groupOf[r] = len(groups)
			for _, earlier := range candidates(byMark, r) {
				if !earlier.is(r) && (earlier.in.isLive() || !r.is(earlier.Repository)) {
					continue
				}
				if groupOf[r] = groupOf[earlier.Repository]; !earlier.overlaps(r) {
					continue
				}
				if err := mayReplace(earlier, member{r, s}); err != nil {
					return nil, nil, err
				}
				if s.without(r, earlier); earlier.in.isLive() {
					replaced = append(replaced, fmt.Sprintf("the scanned source replaces the facts of %s in %s", r.Describe(), s.file))
				}
			}
			if groupOf[r] == len(groups) {
				groups = append(groups, nil)
			}
			groups[groupOf[r]] = append(groups[groupOf[r]], r)
		}
		for _, r := range members {
			own, _ := r.marks()
			for _, mark := range own {
				byMark[mark] = append(byMark[mark], member{r, s})
			}
		}
	}
	return groups, replaced, nil
}

func candidates(byMark map[string][]member, r *Repository) (found []member) {
	seen := map[member]bool{}
	_, sought := r.marks()
	for _, mark := range sought {
		for _, m := range byMark[mark] {
			if !seen[m] {
				seen[m], found = true, append(found, m)
			}
		}
	}
	return found
}

func mayReplace(earlier, later member) error {
	switch {
	case earlier.in.isLive() && earlier.in.Empty() && later.holdsFactsUnder(earlier.Repository):
		return fmt.Errorf("the scan of %s found no service and no contracts, but its facts in %s have some: "+
			"scan it with the --tags and --contracts that those were made with, or delete that file", earlier.Name, later.in.file)
	case earlier.in.isLive():
		return nil
	// As after "scan a contracts" and "scan b contracts".
	case len(earlier.in.Repositories)+len(later.in.Repositories) > 2 && earlier.Commit == later.Commit && earlier.Name == later.Name:
		return nil
	}
	return fmt.Errorf("%s and %s hold the facts of one repository, as %s and as %s: keep only the newer file. "+
		"If they are two repositories, scan each with its own --repository NAME", earlier.in.file, later.in.file, earlier.Describe(), later.Describe())
}

func (m member) holdsFactsUnder(scanned *Repository) bool {
	covered := func(file string) bool {
		r, inside := m.in.holder(file, false)
		return r == m.Repository && scanned.covers(inside)
	}
	return slices.ContainsFunc(m.in.Facts.Services, func(s facts.Service) bool { return covered(s.Dir) }) ||
		slices.ContainsFunc(m.in.Facts.Constants, func(c facts.Constant) bool { return covered(c.At.File) })
}

// without drops what another scan has read of one of its repositories.
func (s *Snapshot) without(r *Repository, by member) {
	read := map[string]bool{} // a scan also reads the packages that its folders import
	for _, source := range by.in.Facts.Sources {
		if holder, inside := by.in.holder(source.At.File, false); holder == by.Repository && !source.Copy {
			read[inside] = true
		}
	}
	covered := func(file string) bool {
		holder, inside := s.holder(file, false)
		return holder == r && (by.covers(inside) || read[inside])
	}
	r.Folders = slices.DeleteFunc(r.Folders, by.covers)
	if !slices.ContainsFunc(s.Repositories, func(r *Repository) bool { return len(r.Folders) > 0 && !r.Embedded }) {
		s.Facts, s.Programs, s.Repositories = facts.Facts{}, nil, nil
		return
	}
	f := &s.Facts
	s.dropServices(func(service facts.Service) bool { return covered(service.Dir) })
	f.Unreached = slices.DeleteFunc(f.Unreached, func(call facts.Step) bool { return covered(call.At.File) })
	f.Problems = slices.DeleteFunc(f.Problems, func(p facts.Problem) bool { return covered(p.At.File) })
	f.Unread = slices.DeleteFunc(f.Unread, func(u facts.Unread) bool { return covered(u.At.File) })
	f.Directives = slices.DeleteFunc(f.Directives, func(d facts.Directive) bool { return len(d.Services) == 0 && covered(d.At.File) })
	for _, constants := range []*[]facts.Constant{&f.Constants, &f.ExchangeConstants} {
		*constants = slices.DeleteFunc(*constants, func(c facts.Constant) bool { return covered(c.At.File) })
	}
	for i, source := range f.Sources { // the remaining services were built with this state of it
		f.Sources[i].Copy = source.Copy || covered(source.At.File)
	}
}

// dropServices also drops the directives and the types that only they had.
func (s *Snapshot) dropServices(gone func(facts.Service) bool) {
	f := &s.Facts
	if !slices.ContainsFunc(f.Services, gone) {
		return
	}
	f.Services = slices.DeleteFunc(f.Services, gone)
	kept, types, used := map[string]string{}, typesByID(f.Types), map[string]bool{}
	for _, service := range f.Services {
		kept[service.Name] = service.Name
		eachTypeIDOf(service, func(id *string) { reach(types, *id, used, func(facts.Type) {}) })
	}
	f.RenameMentions(kept)
	f.Types = slices.DeleteFunc(f.Types, func(t facts.Type) bool { return !used[t.ID] })
}
