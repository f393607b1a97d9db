package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Focus keeps the findings that concern one service: its own, and those that its events cause in
// others. The summary then counts the deliveries to it and from it.
func Focus(c *catalog.Catalog, name string) error {
	service, err := findService(c, name)
	if err != nil {
		return err
	}
	concerns := func(f catalog.Finding) bool {
		if f.Service != "" || f.Rule != incompleteInput.ID && f.Rule != staleDirective.ID {
			return f.Service == service.Name || slices.Contains(f.Involves, service.Name)
		}
		// Shared code may be part of it.
		return within(service, f.At) || !slices.ContainsFunc(c.Services, func(other *catalog.Service) bool { return other.Dir != "." && within(other, f.At) })
	}
	c.Findings = slices.DeleteFunc(c.Findings, func(f catalog.Finding) bool { return !concerns(f) })
	c.Suppressed = slices.DeleteFunc(c.Suppressed, func(f catalog.Suppressed) bool { return !concerns(f.Finding) })
	c.Unresolved = slices.DeleteFunc(c.Unresolved, func(u catalog.Unresolved) bool { return u.Service != service.Name })
	c.Unreached = slices.DeleteFunc(c.Unreached, func(call catalog.Note) bool { return !within(service, call.At) })
	c.Focus, c.Summary = service.Name, catalog.Summary{}
	for _, e := range c.Events {
		publishes := slices.Contains(e.PublisherNames(), service.Name)
		for _, d := range e.Deliveries {
			if publishes || d.Service == service.Name {
				c.Summary.Count(e, d)
			}
		}
	}
	return nil
}

func findService(c *catalog.Catalog, name string) (*catalog.Service, error) {
	var names []string
	var alike *catalog.Service
	for _, s := range c.Services {
		if names = append(names, s.Name); s.Name == name {
			return s, nil
		} else if strings.EqualFold(s.Name, name) {
			alike = s
		}
	}
	if alike != nil {
		return alike, nil
	} else if names == nil {
		return nil, fmt.Errorf("there is no service %q: %s", name, NoService)
	}
	nearest, _ := spelling.Nearest(name, names)
	return nil, fmt.Errorf("there is no service %q: the nearest is %q; the scan found %s", name, nearest, prose.List(names))
}
