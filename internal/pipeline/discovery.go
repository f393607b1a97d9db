package pipeline

import (
	"context"
	"path/filepath"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/scan"
)

// discovered reads the definitions that the scan has come across. Nobody named them, so one that is broken stops nothing.
func discovered(in Input, paths []string) (all topology.Topology) {
	root := scan.Root(in.Dirs)
	for _, path := range paths {
		t, err := broker.ReadFiles([]string{path}, broker.FileOptions{Vhost: in.Config.Vhost, Root: root, Bounds: in.Bounds()})
		if err == nil {
			all.Add(t)
			continue
		}
		shown, _ := filepath.Rel(root, path)
		all.Unseen = append(all.Unseen, facts.Problem{
			At: facts.Position{File: filepath.ToSlash(shown)}, Message: "these definitions cannot be read, so their bindings are missing",
			Fix: "pass the file with --definitions to see what is wrong with it, or pass --no-discover",
		})
	}
	if in.Config.Vhost != "" {
		return all.Only(in.Config.Vhost)
	}
	return all
}

// maxOtherProfiles bounds the scans of one run. Any further profile is named, and not compared.
const maxOtherProfiles = 4

// compareProfiles scans again for each profile that would give other names, unless the user has chosen one.
func compareProfiles(ctx context.Context, in Input, loaded topology.Topology, read *catalog.Catalog) error {
	if in.Config.Profile != "" {
		return nil
	}
	for _, profile := range read.Profiles.Others[:min(len(read.Profiles.Others), maxOtherProfiles)] {
		in.Config.Profile, in.WithContext = profile, false
		other, err := join(ctx, in, loaded)
		if err != nil {
			return err
		}
		rules.CompareProfiles(read, other.Catalog, profile)
	}
	return nil
}
