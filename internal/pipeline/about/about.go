// Package about gathers what people need around the facts: commits, links, owners and READMEs.
// None of it is essential, so whatever cannot be read is left out.
package about

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan"
	"github.com/evcatalog/evcatalog/internal/scan/naming"
	"github.com/evcatalog/evcatalog/internal/scan/snapshot"
)

// Input is what a catalogue was made from.
type Input struct {
	Dirs   []string
	Config config.Config
	// Services are as scanned, before any was renamed or merged.
	Services []facts.Service
	// Joined is set where stored facts are among them.
	Joined *snapshot.System
	// Broker is the live broker's address, without credentials.
	Broker string
}

// SourceLinks gives the URL of a position at the scanned commit, or "" if there is none. It is safe for concurrent use.
type SourceLinks func(catalog.At) string

// Fill sets the catalogue's Context, and its services' owners and READMEs. It gives the links to its source.
func Fill(ctx context.Context, c *catalog.Catalog, in Input) SourceLinks {
	root := scan.Root(in.Dirs)
	repos := findRepositories(ctx, c, root, in)
	c.Environment, c.Repositories = in.Config.Environment, repos.list()
	c.ManagementURL, _, _ = strings.Cut(cmp.Or(in.Config.ManagementURL, in.Broker), "#")
	c.ManagementURL = strings.TrimRight(c.ManagementURL, "/")
	describeServices(c.Services, in, repos.link)
	return repos.link
}

// Programs gives the owners and the README of each scanned service, by name.
func Programs(dirs []string, services []facts.Service) map[string]snapshot.Program {
	root, programs, files := scan.Root(dirs), map[string]snapshot.Program{}, ownerFiles{}
	var roots []string
	for _, dir := range dirs {
		roots = append(roots, scan.Root([]string{dir}))
	}
	for _, s := range services {
		p := snapshot.Program{Owners: files.owners(filepath.Join(root, s.Dir), roots)}
		if d := findReadme(root, s.Dir, naming.Home(s.Name, s.Dir), roots); d != nil {
			p.Readme = &snapshot.Readme{At: facts.Position{File: d.File}, Title: d.Title, Markdown: d.Markdown}
		}
		programs[s.Name] = p
	}
	return programs
}

func describeServices(services []*catalog.Service, in Input, link SourceLinks) {
	var programs map[string]snapshot.Program
	if in.Joined != nil {
		programs = in.Joined.Programs
	} else {
		programs = Programs(in.Dirs, in.Services)
	}
	byName, configured := map[string]*catalog.Service{}, map[string][]string{}
	for _, s := range services {
		byName[s.Name] = s
	}
	for _, scanned := range in.Services {
		name, given := in.Config.Outcome(scanned)
		s, program := byName[name], programs[scanned.Name]
		if s == nil {
			continue
		}
		if configured[name] = union(configured[name], given); configured[name] != nil {
			s.Owners = configured[name]
		} else {
			s.Owners = union(s.Owners, program.Owners)
		}
		if r := program.Readme; s.Readme == nil && r != nil {
			s.Readme = &catalog.Document{File: r.At.File, Title: r.Title, Markdown: cmp.Or(r.Markdown, keptElsewhere(link(catalog.At(r.At))))}
		}
	}
}

func union(all, more []string) []string {
	for _, item := range more {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
