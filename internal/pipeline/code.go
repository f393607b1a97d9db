package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/pipeline/about"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/scan"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/snapshot"
)

// code is what the source says, before any service is renamed or excluded.
type code struct {
	facts.Facts
	// config also holds what the repositories' own configurations say of their services.
	config config.Config
	// joined is set where stored facts are part of it.
	joined *snapshot.System
}

// Snapshot scans one repository, for later runs to read in its place.
func Snapshot(ctx context.Context, in Input) (*snapshot.Snapshot, error) {
	in.Config.Facts = nil
	s, err := take(ctx, in)
	if err == nil && s.Empty() {
		if slices.ContainsFunc(s.Facts.Problems, func(p facts.Problem) bool { return p.NoParser }) {
			return nil, fmt.Errorf("there is nothing to record: %s", rules.NoParser)
		}
		return nil, fmt.Errorf("there is nothing to record: %s. If the repository holds contracts, name their packages with --contracts", rules.NoService)
	}
	return s, err
}

func scanDirs(ctx context.Context, in Input, forOthers bool) (facts.Facts, error) {
	c := in.Config
	return scan.Scan(ctx, in.Dirs, scan.Options{
		Tags: c.Tags, Contracts: c.Contracts, Libraries: clientRows(c.Libraries), Values: c.ValuesFor, Progress: in.Progress,
		Download: in.Download, Deployment: deploy.Options{Profile: c.Profile, EnvFiles: c.EnvFiles, NoDiscover: c.NoDiscover},
		ContractsMayBeElsewhere: len(c.Facts) > 0, Confined: in.Confined, ForOthers: forOthers, Memo: in.memos.of(c.Profile),
	})
}

func take(ctx context.Context, in Input) (*snapshot.Snapshot, error) {
	found, err := scanDirs(ctx, in, true)
	if err != nil {
		return nil, err
	}
	if in.Config.Shown = in.shown(in.Config.Path); liesWithScanned(in.Config.Path, in.Dirs) {
		found = in.Config.Declare(found)
	}
	programs := about.Programs(in.Dirs, found.Services)
	for _, s := range found.Services {
		p := programs[s.Name]
		name, owners := in.Config.Outcome(s)
		if p.Configured = (snapshot.Correction{Exclude: name == "", Owners: owners}); name != s.Name {
			p.Configured.Rename = name
		}
		programs[s.Name] = p
	}
	return snapshot.Take(ctx, snapshot.Scanned{Dirs: in.Dirs, Facts: found, Programs: programs, Name: in.Config.Repository, SourceURL: in.Config.SourceURL})
}

func readCode(ctx context.Context, in Input) (code, error) {
	if len(in.Config.Facts) == 0 {
		found, err := scanDirs(ctx, in, false)
		return code{Facts: found, config: in.Config}, err
	}
	in.Progress("reading facts")
	stored, err := snapshot.Read(ctx, in.Config.Facts)
	var scanned *snapshot.Snapshot
	if err == nil && len(in.Dirs) > 0 {
		scanned, err = take(ctx, in)
	}
	if err != nil {
		return code{}, err
	}
	settings := in.Config
	if scanned != nil && len(scanned.Facts.Services) > 0 && liesWithScanned(settings.Path, in.Dirs) {
		settings = settings.ForOthers(scanned.Facts.Services)
	}
	joined, err := snapshot.Join(scanned, stored)
	if err != nil {
		return code{}, err
	}
	if settings.Services = append(corrections(joined), settings.Services...); scanned != nil {
		joined.Facts.Profiles, joined.Facts.Definitions = scanned.Facts.Profiles, scanned.Facts.Definitions
	}
	c := code{joined.Facts, settings, joined}
	return c, errors.Join(joined.CheckContractsNamed(in.Config.Contracts), c.giveValues())
}

// liesWithScanned reports whether a file is in a scanned folder, or in the work tree around one.
func liesWithScanned(file string, dirs []string) bool {
	return file != "" && confine.Around(dirs...).Holds(file)
}

func corrections(joined *snapshot.System) (entries []config.Service) {
	for _, name := range slices.Sorted(maps.Keys(joined.Programs)) {
		if c := joined.Programs[name].Configured; c.Rename != "" || c.Exclude || c.Owners != nil {
			entries = append(entries, config.Service{Match: name, Exact: true, Rename: c.Rename, Exclude: c.Exclude, Owners: c.Owners})
		}
	}
	return entries
}

func (c code) giveValues() error {
	for i := range c.Services {
		s := &c.Services[i]
		values := c.config.ValuesFor(s.Name, s.Dir)
		if values == nil {
			values = c.config.Values
		}
		if name, _ := c.config.Outcome(*s); name == "" {
			continue
		}
		if err := snapshot.GiveValues(s, values); err != nil {
			return fmt.Errorf("%s gives values for %s, but %w, which only a scan can replace: "+
				"move the value to the %s of that service's repository, and scan it again", c.config.Path, s.Name, err, config.FileName)
		}
	}
	return nil
}
