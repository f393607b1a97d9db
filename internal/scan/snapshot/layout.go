package snapshot

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// layOut gives each repository the folder that git clone would, or where two would share one, its whole name.
func layOut(groups [][]*Repository) {
	count, taken := map[string]int{}, map[string]bool{}
	names := make([]string, len(groups))
	for i, checkouts := range groups {
		// A pull request's checkout can be called anything, so the stored name wins.
		if names[i] = checkouts[0].Name; len(checkouts) == 2 || checkouts[0].onDisk == "" {
			names[i] = checkouts[len(checkouts)-1].Name
		}
		if checkouts[0].Remote == "" && !checkouts[0].Named {
			checkouts[0].Name = names[i]
		}
		names[i] = strings.TrimPrefix(path.Clean("/"+names[i]), "/")
		count[path.Base(names[i])]++
	}
	for i, checkouts := range groups {
		wanted := path.Base(names[i])
		if count[wanted] > 1 {
			wanted = names[i]
		}
		folder := wanted
		for n := 2; taken[folder]; n++ {
			folder = wanted + "-" + strconv.Itoa(n)
		}
		taken[folder] = true
		for _, r := range checkouts {
			r.folder = folder
		}
	}
}

// Place is where a file of the joined facts is kept. It is zero for one in no repository.
type Place struct {
	Repository *Repository
	// Path is from the repository's root.
	Path string
}

// joiner holds what is known across the snapshots.
type joiner struct {
	all []*Snapshot
	// base is the deepest folder that holds everything that was scanned.
	base string
	// originals holds, by package, the files in the repository that keeps it.
	originals map[string][]original
	// held marks the modules that a repository keeps.
	held   map[string]*Snapshot
	places map[string]Place
}

type original struct {
	facts.Source
	in *Snapshot
	// file is its name in the result.
	file string
}

func newJoiner(all []*Snapshot) *joiner {
	j := &joiner{all: all, originals: map[string][]original{}, held: map[string]*Snapshot{}, places: map[string]Place{}}
	var scanned []string
	for _, s := range all {
		for _, r := range s.Repositories {
			for i := 0; i < len(r.Folders) && !r.Embedded && !s.Empty(); i++ {
				scanned = append(scanned, path.Join(r.folder, r.Folders[i]))
			}
		}
	}
	j.base = commonFolder(scanned)
	for _, s := range all {
		for _, m := range s.Facts.Modules {
			if r, inside := s.holder(m.At.File, true); r != nil && !r.Embedded && r.covers(inside) && j.held[m.Path] == nil {
				j.held[m.Path] = s
			}
		}
		for _, source := range s.Facts.Sources {
			if !source.Copy && source.Contracts && source.Module != "" && j.held[source.Module] == nil {
				j.held[source.Module] = s
			}
			if !source.Copy {
				j.originals[source.Package] = append(j.originals[source.Package], original{source, s, j.name(s, source.At.File)})
			}
		}
	}
	return j
}

// name gives a file's position in the result, and notes where it is kept.
func (j *joiner) name(s *Snapshot, file string) string {
	r, inside := s.holder(file, false)
	if r == nil { // such as ../contracts, through a replace directive
		return relative(j.base, path.Join(s.Repositories[0].folder, relative(s.Repositories[0].Root, file)))
	}
	name := relative(j.base, path.Join(r.folder, inside))
	if _, known := j.places[name]; !known {
		kept, inside := s.holder(file, true)
		j.places[name] = Place{kept, inside}
	}
	return name
}

// nameOfCopy leads to the original if that has the same lines. One that differs must not borrow its name.
func (j *joiner) nameOfCopy(s *Snapshot, copied facts.Source) string {
	originals := j.originals[copied.Package]
	same := slices.IndexFunc(originals, func(o original) bool {
		return o.Digest == copied.Digest && o.Digest != "" && path.Base(o.At.File) == path.Base(copied.At.File)
	})
	switch r, _ := s.holder(copied.At.File, false); {
	case same >= 0:
		return originals[same].file
	case copied.Cached:
		return copied.At.File
	case len(originals) > 0 && (r == nil || slices.ContainsFunc(originals, func(o original) bool { return o.file == j.name(s, copied.At.File) })):
		return copied.Package + "@" + copied.Digest + "/" + path.Base(copied.At.File)
	}
	return j.name(s, copied.At.File)
}

// relocate moves a snapshot's positions into the result.
func (j *joiner) relocate(s *Snapshot) {
	names := map[string]string{}
	for _, source := range s.Facts.Sources {
		if source.Copy {
			names[source.At.File] = j.nameOfCopy(s, source)
		}
	}
	s.move(func(at facts.Position) facts.Position {
		if names[at.File] == "" {
			names[at.File] = j.name(s, at.File)
		}
		at.File = names[at.File]
		return at
	})
}
