package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

func (s Service) matches(name, dir string) bool {
	if s.Exact {
		return s.Match == name
	}
	byName, _ := path.Match(s.Match, name)
	byDir, _ := path.Match(path.Clean(s.Match), dir)
	return byName || byDir || s.Match == name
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
	if err := c.checkMatches(found.Services); err != nil {
		return found, err
	}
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

// checkMatches catches a misspelt name. An entry far from every name is left
// alone, as one file may serve scans of different folders.
func (c Config) checkMatches(services []facts.Service) error {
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
		}
	}
	return errors.Join(errs...)
}
