package snapshot

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan"
)

// Scanned is the result of a scan, as Take needs it.
type Scanned struct {
	Dirs     []string
	Facts    facts.Facts
	Programs map[string]Program
	// Name, if set, is the repository's. SourceURL is the template for its links.
	Name, SourceURL string
}

// Take makes a snapshot.
func Take(ctx context.Context, in Scanned) (*Snapshot, error) {
	s := &Snapshot{Format: facts.Format, Version: Version, Programs: in.Programs}
	// Going through JSON makes scanned facts exactly what stored ones would be.
	text, err := json.Marshal(in.Facts)
	if err == nil {
		err = json.Unmarshal(text, &s.Facts)
	}
	if err != nil {
		return nil, fmt.Errorf("recording the facts: %w", err)
	}
	root, cached := scan.Root(in.Dirs), map[string]bool{}
	s.Repositories = findRepositories(ctx, root, in)
	var roots []string
	for _, r := range s.Repositories {
		roots = append(roots, r.onDisk)
	}
	base := scan.Root(roots)
	for _, r := range s.Repositories {
		r.Root = relative(base, r.onDisk)
	}
	for i, source := range in.Facts.Sources {
		s.Facts.Sources[i].Digest, cached[source.At.File] = digest(source.OnDisk), source.Cached
	}
	from := relative(base, root)
	s.move(func(at facts.Position) facts.Position {
		if !cached[at.File] {
			at.File = path.Join(from, at.File)
		}
		return at
	})
	for i, source := range s.Facts.Sources {
		if r, _ := s.holder(source.At.File, true); r == nil || r.Embedded {
			s.Facts.Sources[i].Copy = true
		}
	}
	s.withhold()
	return s, s.checkContractsRead()
}

// digest is the same whatever line ends a checkout has.
func digest(file string) string {
	content, err := os.ReadFile(filepath.Clean(file))
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
	return hex.EncodeToString(sum[:8])
}

// withhold drops what no catalogue would show: the value of a constant that names no event, and an excluded service's facts.
func (s *Snapshot) withhold() {
	for i, c := range s.Facts.Candidates.All {
		if c.Looks == facts.MeansOther && !c.Uses.AsKey && !c.Uses.AsExchange {
			s.Facts.Candidates.All[i].Value, s.Facts.Candidates.All[i].Doc = "", ""
		}
	}
	for i, service := range s.Facts.Services {
		if s.Programs[service.Name].Configured.Exclude { // its name still has a say in those of others
			s.Facts.Services[i] = facts.Service{Name: service.Name, Dir: service.Dir, Language: service.Language}
		}
	}
}

// checkContractsRead refuses facts in which every key from the contracts is a blank.
func (s *Snapshot) checkContractsRead() error {
	i := slices.IndexFunc(s.Facts.Unread, func(u facts.Unread) bool { return u.Contracts && (u.Needed || s.Empty()) })
	if i < 0 {
		return nil
	}
	u := s.Facts.Unread[i]
	return fmt.Errorf("%s: the contracts package %s is not on this machine, so the keys that come from it are not known: "+
		"%s. If it holds no keys, name the packages that do with --contracts", u.At.File, u.Package, howToGet(u))
}
