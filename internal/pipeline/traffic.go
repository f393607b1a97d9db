package pipeline

import (
	"context"
	"slices"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/graph"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/recording"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/scan"
	"github.com/evcatalog/evcatalog/internal/traffic"
)

// Recorded keeps the traffic that a run has read, for those that follow: a base, another profile or a rebuild.
type Recorded struct {
	paths []string
	kept  *recording.Recording
}

// read gives nil if no traffic is named.
func (r *Recorded) read(ctx context.Context, in Input, found facts.Facts, loaded topology.Topology) (*recording.Recording, error) {
	if len(in.Config.Traffic) == 0 {
		return nil, nil
	}
	if !slices.Equal(r.paths, in.Config.Traffic) {
		in.Progress("reading traffic")
		read, err := traffic.Read(ctx, in.Config.Traffic, traffic.Options{
			Names: graph.Names(found, loaded), Root: scan.Root(in.Dirs), Stdin: in.Stdin, Vhost: in.Config.Vhost,
		})
		if err != nil {
			return nil, err
		}
		r.paths, r.kept = in.Config.Traffic, &read
	}
	return r.kept, nil
}

// withObservedServices adds the services that only traffic shows, and gives the traffic the names that the configuration will give them all.
func withObservedServices(services []facts.Service, recorded *recording.Recording, c config.Config) ([]facts.Service, *recording.Recording) {
	if recorded == nil {
		return services, nil
	}
	named, scanned, finalName := *recorded, len(services), map[string]string{}
	named.Sightings = nil
	for _, s := range recorded.Sightings {
		name, known := finalName[s.Service]
		if !known && s.Service != "" {
			service, found := serviceCalled(s.Service, services[:scanned], c)
			if !found {
				services = append(slices.Clip(services), service)
			}
			name, _ = c.Outcome(service)
			finalName[s.Service] = name
		}
		if isExcluded := s.Service != "" && name == ""; !isExcluded {
			s.Service = name
			named.Sightings = append(named.Sightings, s)
		}
	}
	return services, &named
}

// serviceCalled finds the service of that name, or else the only one with a like name. If there is none, it gives a new one.
func serviceCalled(name string, services []facts.Service, c config.Config) (service facts.Service, found bool) {
	var alike []facts.Service
	for _, s := range services {
		final, _ := c.Outcome(s)
		if s.Name == name || final == name {
			return s, true
		} else if graph.LooseName(s.Name) == graph.LooseName(name) {
			alike = append(alike, s)
		}
	}
	observed := facts.Service{Name: name, Observed: true}
	if renamed, _ := c.Outcome(observed); len(alike) == 1 && renamed == name {
		return alike[0], true
	}
	return observed, false
}
