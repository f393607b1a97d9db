package pipeline

import (
	"github.com/evcatalog/evcatalog/internal/graph"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline/about"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/scan/snapshot"
)

// Result is a catalogue, which is a plain record, with the answers that are worked out only when someone asks.
type Result struct {
	*graph.Graph
	// Base is set by RunAgainst.
	Base *rules.Base
	// links is nil without Input.WithContext, and joined without stored facts.
	links  about.SourceLinks
	joined *snapshot.System
	// settings are those that Run judged by.
	settings rules.Settings
}

// SourceLink gives the URL of a position at the scanned commit, or "" if there is none.
func (r *Result) SourceLink(at catalog.At) string {
	if r.links == nil {
		return ""
	}
	return r.links(at)
}

// OnDisk gives the path of a file that joined facts name, or "" for one of another repository.
// It reports false for any other file.
func (r *Result) OnDisk(file string) (path string, known bool) {
	if r.joined == nil {
		return "", false
	}
	return r.joined.OnDisk(file)
}
