// Package snapshot stores what a scan found in a repository, and joins such snapshots into
// the facts that one scan of all the repositories, checked out side by side, would give.
//
// A snapshot holds names, positions and doc comments, and no other text of the source.
package snapshot

import (
	"path"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/forge"
)

// Version is the newest format that this release reads and the one that it writes. A field
// may be added without a new version only if an older release does no harm by passing over it.
const Version = 1

// Snapshot is one scan. Its positions start at the folder that holds its repositories, of which there is usually one.
type Snapshot struct {
	Format       string        `json:"format"`
	Version      int           `json:"version"`
	Repositories []*Repository `json:"repositories"`
	// Programs has an entry for each of the services in Facts, by name.
	Programs map[string]Program `json:"programs"`
	Facts    facts.Facts        `json:"facts"`

	// file is where it was read. It is empty for source that was scanned just now.
	file string
}

// Repository is a git work tree, or a folder that stands in for one.
type Repository struct {
	// Name is the remote's path, such as acme/shop, else a folder's name.
	Name string `json:"name"`
	// Named is set where the user gave the name.
	Named bool `json:"named,omitempty"`
	// Site and Remote are as in forge.Remote.
	Site   string `json:"site,omitempty"`
	Remote string `json:"remote,omitempty"`
	Commit string `json:"commit,omitempty"`
	// FirstCommit and Modules, the outermost ones, tell repositories apart where no remote does.
	FirstCommit string   `json:"firstCommit,omitempty"`
	Modules     []string `json:"modules,omitempty"`
	SourceURL   string   `json:"sourceUrl,omitempty"`
	// Root is where it lies among the positions, and Folders are what was scanned, from there.
	Root    string   `json:"root"`
	Folders []string `json:"folders"`
	// Embedded is set for a submodule that only serves the services around it.
	Embedded bool `json:"embedded,omitempty"`

	// onDisk is the root of one that was scanned just now, and folder its place in a join.
	onDisk, folder string
}

// Program is what is known of a service besides what its code does.
type Program struct {
	// Owners are those in CODEOWNERS.
	Owners []string `json:"owners,omitempty"`
	Readme *Readme  `json:"readme,omitempty"`
	// Configured is what the configuration said of it when it was scanned.
	Configured Correction `json:"configured,omitzero"`
}

// Readme is a service's README. Its text is not stored.
type Readme struct {
	At       facts.Position `json:"at"`
	Title    string         `json:"title,omitempty"`
	Markdown string         `json:"-"`
}

// Correction is the outcome of the entries under services: in a configuration.
type Correction struct {
	Rename  string   `json:"rename,omitempty"`
	Exclude bool     `json:"exclude,omitempty"`
	Owners  []string `json:"owners,omitempty"`
}

// Forge gives where the repository is hosted.
func (r *Repository) Forge() forge.Remote { return forge.Remote{Site: r.Site, Path: r.Remote} }

// Describe gives the name and the commit.
func (r *Repository) Describe() string {
	if r.Commit == "" {
		return r.Name
	}
	return r.Name + " at " + r.Commit[:min(len(r.Commit), 12)]
}

func (s *Snapshot) isLive() bool { return s.file == "" }

// Empty reports whether the scan found nothing that a catalogue is made from.
func (s *Snapshot) Empty() bool {
	f := s.Facts
	return len(f.Services)+len(f.Constants)+len(f.ExchangeConstants)+len(f.Candidates.All) == 0
}

// holder gives the innermost of the repositories that holds a file, and the path from its root.
func (s *Snapshot) holder(file string, withEmbedded bool) (found *Repository, inside string) {
	for _, r := range s.Repositories {
		if rest, ok := below(r.Root, file); ok && (withEmbedded || !r.Embedded) && (found == nil || len(rest) < len(inside) || rest == ".") {
			found, inside = r, rest
		}
	}
	return found, inside
}

// below gives a slash path from a folder, if it lies there.
func below(folder, file string) (string, bool) {
	switch {
	case file == folder:
		return ".", true
	case folder == ".":
		return file, file != "" && file != ".." && !strings.HasPrefix(file, "../") && !path.IsAbs(file)
	}
	return strings.CutPrefix(file, folder+"/")
}
