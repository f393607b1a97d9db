package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

func (s Service) matches(name, dir string) bool {
	if s.Exact {
		return s.Match == name
	}
	byName, _ := path.Match(s.Match, name)
	// A pattern for folders also covers what lies below them. A plain name does not: "billing" is not its cmd/migrate.
	for folder := dir; ; folder = path.Dir(folder) {
		byDir, _ := path.Match(path.Clean(s.Match), folder)
		if byName || byDir || s.Match == name {
			return true
		} else if !strings.Contains(s.Match, "/") || path.Dir(folder) == folder {
			return false
		}
	}
}

func (c Config) renamed(name, dir string) string {
	renamed := name
	for _, s := range c.Services {
		if s.matches(name, dir) {
			renamed = cmp.Or(s.Rename, renamed)
		}
	}
	return renamed
}

// Outcome gives the name that a scanned service ends up with, or "" if it is excluded, and the owners that it is given.
func (c Config) Outcome(s facts.Service) (name string, owners []string) {
	name = c.renamed(s.Name, s.Dir)
	for _, entry := range c.Services {
		matches := entry.matches(s.Name, s.Dir)
		if matches && entry.Exclude {
			return "", nil
		}
		if len(entry.Owners) > 0 && (matches || !entry.Exact && entry.Match == name) {
			owners = entry.Owners
		}
	}
	return name, owners
}

// ForOthers gives what a repository's own configuration says of other repositories, once it has been
// applied to its own services: its QUEUE_NAME and its "worker" are not theirs.
func (c Config) ForOthers(own []facts.Service) Config {
	whole := c
	c.Values, c.Services = nil, slices.DeleteFunc(slices.Clone(c.Services), func(entry Service) bool {
		return slices.ContainsFunc(own, func(s facts.Service) bool {
			return entry.matches(s.Name, s.Dir) || entry.Match == whole.renamed(s.Name, s.Dir)
		})
	})
	return c
}

// Apply excludes and renames services, and merges those that end up with one name.
func (c Config) Apply(found facts.Facts) (facts.Facts, error) {
	all := slices.Clone(found.Services)
	for _, p := range found.Problems {
		if p.Program.Name != "" {
			all = append(all, facts.Service{Name: p.Program.Name, Dir: p.Program.Dir.File})
		}
	}
	unmatched, err := c.checkMatches(all)
	if err != nil {
		return found, err
	}
	found.Problems = append(slices.DeleteFunc(slices.Clone(found.Problems), func(p facts.Problem) bool {
		return c.excludes(p.Program.Name, p.At, all)
	}), unmatched...)
	found.Unreached = slices.DeleteFunc(slices.Clone(found.Unreached), func(call facts.Step) bool { return c.excludes("", call.At, all) })
	newName, index := map[string]string{}, map[string]int{}
	var services []facts.Service
	for _, s := range found.Services {
		name, _ := c.Outcome(s)
		if name == "" {
			continue
		}
		newName[s.Name], s.Name = name, name
		if i, merged := index[s.Name]; merged {
			services[i].Absorb(s)
		} else {
			index[s.Name], services = len(services), append(services, s)
		}
	}
	found.Services = services
	found.RenameMentions(newName)
	return found, nil
}

// excludes reports whether a place is that of an excluded service: the one that is named, or else the nearest around it.
func (c Config) excludes(name string, at facts.Position, services []facts.Service) bool {
	var owner facts.Service
	for _, s := range services {
		if s.Name == name || name == "" && strings.HasPrefix(at.File+"/", s.Dir+"/") && len(s.Dir) > len(owner.Dir) {
			owner = s
		}
	}
	kept, _ := c.Outcome(owner)
	return owner.Name != "" && kept == ""
}

// checkMatches refuses a misspelt name. An entry far from every name is only reported, as one file may serve scans of different folders.
func (c Config) checkMatches(services []facts.Service) (unmatched []facts.Problem, _ error) {
	var names []string
	for _, s := range services {
		names = append(names, s.Name, c.renamed(s.Name, s.Dir))
	}
	var errs []error
	for _, entry := range c.Services {
		if entry.Exact || slices.Contains(names, entry.Match) ||
			slices.ContainsFunc(services, func(s facts.Service) bool { return entry.matches(s.Name, s.Dir) }) {
			continue
		}
		if nearest, edits := spelling.Nearest(entry.Match, names); edits == 0 || edits > 0 && edits <= 2 && len(entry.Match) > 2*edits {
			errs = append(errs, fmt.Errorf("%s: there is no service %q: the nearest is %q", entry.Where, entry.Match, nearest))
		} else {
			unmatched = append(unmatched, facts.Problem{
				At: facts.Position{File: c.Shown, Line: entry.Where.Line}, Minor: true,
				Message: fmt.Sprintf("the entry %q under services: matches no service", entry.Match), Fix: "correct it or remove it",
			})
		}
	}
	return unmatched, errors.Join(errs...)
}
