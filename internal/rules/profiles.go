package rules

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// gapPlace is the same for one gap in two environments, although every name may differ between them.
type gapPlace struct {
	service string
	// source is where the key is declared or published, and key is set only where there is no such place.
	source catalog.At
	key    string
}

func placeOf(e *catalog.Event, d *catalog.Delivery) gapPlace {
	switch {
	case e.Constant != nil:
		return gapPlace{service: d.Service, source: e.Constant.At}
	case len(e.Publishers) > 0:
		return gapPlace{service: d.Service, source: e.Publishers[0].KeyAt()}
	}
	return gapPlace{service: d.Service, key: e.Key}
}

// placesOf gives those of the deliveries that have one of the verdicts.
func placesOf(c *catalog.Catalog, verdicts ...facts.Verdict) map[gapPlace]bool {
	places := map[gapPlace]bool{}
	for _, e := range c.Events {
		for _, d := range e.Deliveries {
			places[placeOf(e, d)] = places[placeOf(e, d)] || slices.Contains(verdicts, d.Verdict)
		}
	}
	return places
}

// CompareProfiles makes a warning of each gap that only one of two environments has. It must come before Check, and it spoils other.
func CompareProfiles(read, other *catalog.Catalog, profile string) {
	own, theirs := placesOf(read, facts.Unhandled), placesOf(other, facts.Unhandled, facts.Unknown)
	// Names that are unresolved there do not show that the gap is absent.
	inSight := len(other.Unresolved) <= len(read.Unresolved)
	for _, e := range read.Events {
		for _, d := range e.Deliveries {
			if d.Verdict == facts.Unhandled && d.Doubt == "" && inSight && !theirs[placeOf(e, d)] {
				d.Doubt = "the profile " + profile + " does not have this gap; pass --profile to check one environment alone"
			}
		}
	}
	for _, e := range other.Events {
		e.Deliveries = slices.DeleteFunc(e.Deliveries, func(d *catalog.Delivery) bool { return d.Verdict == facts.Unhandled && own[placeOf(e, d)] })
		for _, d := range e.Deliveries {
			d.Doubt = "this gap is in the profile " + profile + "; pass --profile " + profile + " to check that environment"
		}
	}
	for _, f := range unhandledEvent.check(newSystem(other, Settings{})) {
		if !slices.ContainsFunc(read.GapsElsewhere, func(known catalog.Finding) bool { return known.At == f.At && known.Message == f.Message }) {
			read.GapsElsewhere = append(read.GapsElsewhere, f.Finding)
		}
	}
}
