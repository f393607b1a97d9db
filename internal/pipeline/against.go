package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/repo/revision"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/scan"
)

// Base says what a change starts from.
type Base struct {
	// Name is a git revision or a catalog.json.
	Name string
	// Settle gives the input for a copy of the revision, as the head's was settled.
	Settle func(*revision.Copy) (Input, error)
}

// RunAgainst is Run for a change: what the base has too passes, and what the change breaks is reported.
// The result's Base is nil if the base could not be scanned.
func RunAgainst(ctx context.Context, in Input, base Base) (*Result, error) {
	chosen, err := settings(in)
	if err != nil {
		return nil, err
	}
	var head *Result
	if info, statErr := os.Stat(base.Name); statErr == nil && !info.IsDir() || strings.HasSuffix(base.Name, ".json") {
		head, err = againstCatalogue(ctx, in, base.Name)
	} else {
		head, err = againstRevision(ctx, in, base, chosen)
	}
	if err != nil {
		return nil, err
	}
	if chosen.Base = head.Base; head.Base != nil {
		head.Base.Retired = head.IsRetired
	}
	rules.Check(head.Catalog, chosen)
	return head, nil
}

func againstCatalogue(ctx context.Context, in Input, path string) (*Result, error) {
	stored, err := diff.Read(path, nil)
	if err != nil {
		return nil, err
	}
	head, err := catalogue(ctx, in)
	if err == nil {
		head.Base, head.Catalog.Against = &rules.Base{Catalog: stored}, path
	}
	return head, err
}

func againstRevision(ctx context.Context, in Input, base Base, chosen rules.Settings) (head *Result, err error) {
	found, err := revision.Resolve(ctx, in.Dirs[0], base.Name)
	if err != nil {
		return nil, err
	}
	in.Progress("reading " + base.Name)
	copied, err := found.Write(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, copied.Remove()) }()

	// Both sides get one topology, and one recording.
	var piped bytes.Buffer
	if in.Readings, in.Recorded, in.memos = (&broker.Cache{}), (&Recorded{}), (memos{}); slices.Contains(in.Config.Definitions, "-") {
		in.Stdin = io.TeeReader(in.Stdin, &piped)
	}
	if head, err = catalogue(ctx, in); err != nil {
		return nil, err
	}
	head.Catalog.Against = fmt.Sprintf("%s (%.12s)", base.Name, found.Commit)
	earlier, err := base.Settle(copied)
	var scanned *Result
	if err == nil {
		// The base's configuration has no say in where credentials go.
		earlier.Broker, earlier.Readings, earlier.Stdin, earlier.Progress = in.Broker, in.Readings, &piped, in.Progress
		earlier.Recorded, earlier.Config.Traffic = in.Recorded, in.Config.Traffic
		earlier.memos = in.memos.reuse(in, earlier, copied.Changed)
		scanned, err = catalogue(ctx, earlier)
	}
	if err != nil {
		head.Catalog.Unscannable = strings.ReplaceAll(strings.ReplaceAll(err.Error(), copied.Dir+string(filepath.Separator), ""), "\n", "; ")
		return head, ctx.Err()
	}
	// The same rules judge both, so that a change of severity is not taken for a fault of the change.
	rules.Check(scanned.Catalog, rules.Settings{Severities: chosen.Severities, Conventions: chosen.Conventions})
	head.Base = &rules.Base{Catalog: scanned.Catalog}
	head.Base.StillAt = remainingLines(scanned.Catalog, head.Catalog, scan.Root(earlier.Dirs), scan.Root(in.Dirs))
	return head, nil
}

// memos holds one for each profile that is scanned.
type memos map[string]*scan.Memo

// of gives nil where no second scan follows.
func (m memos) of(profile string) *scan.Memo {
	if m != nil && m[profile] == nil {
		m[profile] = &scan.Memo{}
	}
	return m[profile]
}

// reuse gives the memos for the base's scan, or nil if that starts from other folders.
func (m memos) reuse(head, base Input, changed []string) memos {
	// A configuration that has changed may name other libraries or build tags, which even the list of packages depends on.
	if len(head.Dirs) != len(base.Dirs) || !slices.Equal(head.Config.Tags, base.Config.Tags) || !slices.Equal(head.Config.Libraries, base.Config.Libraries) {
		return nil
	}
	for _, memo := range m {
		memo.Reuse(changed)
	}
	return m
}

// remainingLines finds the base's handlers in the head's files. It reads the base's now, as its copy will be removed.
func remainingLines(base, head *catalog.Catalog, baseRoot, headRoot string) func(catalog.At) []catalog.At {
	linesOf := func(root, file string) []string {
		text, _ := textfile.Read(filepath.Join(root, file)) // a file that is gone holds no handler
		return strings.Split(string(text), "\n")
	}
	consumed, files := map[[2]string]bool{}, map[string][]string{}
	for _, q := range head.Queues {
		for _, c := range q.Consumers {
			consumed[[2]string{q.Name, c.Service}] = true
		}
	}
	for _, e := range base.EventsAndTypes() {
		for _, d := range e.Deliveries {
			if !consumed[[2]string{d.Queue, d.Service}] && files[d.At.File] == nil {
				files[d.At.File] = linesOf(baseRoot, d.At.File)
			}
		}
	}
	return func(at catalog.At) (places []catalog.At) {
		if at.Line < 1 || at.Line > len(files[at.File]) {
			return nil
		}
		for i, line := range linesOf(headRoot, at.File) {
			if strings.TrimSpace(line) == strings.TrimSpace(files[at.File][at.Line-1]) {
				places = append(places, catalog.At{File: at.File, Line: i + 1})
			}
		}
		return places
	}
}
