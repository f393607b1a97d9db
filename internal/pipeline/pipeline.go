// Package pipeline runs the phases in order: scan and broker, graph, rules.
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/document"
	"github.com/evcatalog/evcatalog/internal/graph"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/pipeline/about"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
	"github.com/evcatalog/evcatalog/internal/scan"
)

// Input is everything that a catalogue is made from.
type Input struct {
	Dirs []string
	// Config has flags and the environment already applied to it.
	Config config.Config
	// Broker is read if it has a URL.
	Broker broker.Connection
	// Readings, if set, spares the broker when runs follow each other.
	Readings *broker.Cache
	// Recorded, if set, does the same for the traffic.
	Recorded *Recorded
	// Stdin is read for definitions or traffic named "-".
	Stdin    io.Reader
	Progress func(status string)
	// Confined keeps the scan from following a replace directive out of the checkout.
	Confined bool
	// Download lets the scan fetch the Go modules that lead to a client.
	Download bool
	// WithContext asks for what only people need: commits, links, owners and READMEs.
	WithContext bool

	memos memos
}

// Bounds gives what a pull request's author may have written.
func (in Input) Bounds() confine.Bounds {
	if len(in.Dirs) == 0 {
		return confine.Around(".")
	}
	return confine.Around(in.Dirs...)
}

// shown gives the path of a file that the user named as positions have it.
func (in Input) shown(path string) string {
	if path == "" {
		return ""
	}
	return textfile.Namer(path, scan.Root(in.Dirs))(path)
}

// ReadsCode reports whether there is source to scan, or facts that stand for it.
func (in Input) ReadsCode() bool { return len(in.Dirs)+len(in.Config.Facts) > 0 }

// Run makes the catalogue, with its findings.
func Run(ctx context.Context, in Input) (*Result, error) {
	chosen, err := settings(in)
	if err != nil {
		return nil, err
	}
	g, err := catalogue(ctx, in)
	if err == nil {
		g.settings = chosen
		rules.Check(g.Catalog, chosen)
	}
	return g, err
}

// Refresh reads the broker's numbers again, and nothing else, for a result of Run.
func Refresh(ctx context.Context, in Input, result *Result) error {
	in.Readings, in.Config.Definitions = nil, nil
	reading, err := Topology(ctx, in)
	if err == nil {
		result.Refresh(reading)
		rules.Check(result.Catalog, result.settings)
	}
	return err
}

// catalogue is Run without the findings.
func catalogue(ctx context.Context, in Input) (*Result, error) {
	in.Recorded = cmp.Or(in.Recorded, &Recorded{})
	loaded, err := Topology(ctx, in)
	if err != nil {
		return nil, err
	}
	g, err := join(ctx, in, loaded)
	if err == nil {
		err = compareProfiles(ctx, in, loaded, g.Catalog)
	}
	return g, err
}

// Definitions gives the topology alone, with what the code in in.Dirs declares.
func Definitions(ctx context.Context, in Input) (topology.Topology, error) {
	loaded, err := Topology(ctx, in)
	if err != nil || !in.ReadsCode() {
		return loaded, err
	}
	in.Config.Traffic = nil
	g, err := join(ctx, in, loaded)
	if err != nil {
		return loaded, err
	}
	loaded.Add(g.Declared())
	return loaded, rules.NotEmpty(g.Catalog)
}

func join(ctx context.Context, in Input, loaded topology.Topology) (*Result, error) {
	in.Config.Shown = in.shown(in.Config.Path)
	read, err := readCode(ctx, in)
	if err != nil {
		return nil, err
	}
	read.Facts = read.config.Declare(read.Facts)
	c, found := read.config, read.Facts
	if in.Broker.URL == "" && len(c.Definitions) == 0 {
		loaded = discovered(in, found.Definitions)
	}
	recorded, err := in.Recorded.read(ctx, in, found, loaded)
	if err != nil {
		return nil, err
	}
	found.Services, recorded = withObservedServices(found.Services, recorded, c)
	if in.ReadsCode() || recorded != nil { // otherwise no entry under services: could match
		if found, err = c.Apply(found); err == nil {
			err = c.CheckExpected(slices.DeleteFunc(slices.Clone(found.Services), func(s facts.Service) bool { return s.Observed }))
		}
		if err != nil {
			return nil, err
		}
	}
	in.Progress("routing events")
	g := graph.Build(found, loaded, graph.Options{Vhost: c.Vhost, Exchange: c.Exchange, Retired: c.Retired, Traffic: recorded})
	result := &Result{Graph: g, joined: read.joined}
	if read.joined != nil {
		g.Catalog.Replaced = read.joined.Replaced
	}
	if g.Catalog.Documents, err = document.Read(DocFolders(in), scan.Root(in.Dirs)); err != nil {
		return nil, err
	}
	if in.WithContext {
		result.links = about.Fill(ctx, g.Catalog, about.Input{
			Dirs: in.Dirs, Config: c, Services: read.Services, Joined: read.joined, Broker: in.Broker.Endpoint(),
		})
	}
	return result, ctx.Err()
}

// DocFolders gives the folders of Markdown: those that are named, else the usual one in each folder that is scanned.
func DocFolders(in Input) (folders []string) {
	if len(in.Config.Docs) > 0 {
		return in.Config.Docs
	}
	for _, dir := range in.Dirs {
		// A link could lead out of the checkout.
		folder := filepath.Join(dir, document.DefaultFolder)
		if scan.Root([]string{folder}) == filepath.Join(scan.Root([]string{dir}), document.DefaultFolder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// settings reads the baseline, and makes the positions in it and in the configuration like all others.
func settings(in Input) (s rules.Settings, err error) {
	c := in.Config
	s = rules.Settings{Severities: c.Rules, Ignores: slices.Clone(c.Ignores)}
	if s.Conventions, err = convention.Chosen(c.Conventions); err != nil {
		return s, err
	}
	for i := range s.Ignores {
		s.Ignores[i].At.File = in.shown(s.Ignores[i].At.File)
	}
	if c.Baseline == "" {
		return s, nil
	}
	if s.Baseline, err = baseline.Read(c.Baseline); err != nil {
		return s, err
	}
	s.Baseline.File = in.shown(c.Baseline)
	for _, entry := range s.Baseline.Findings {
		if _, err := rules.Find(entry.Rule); err != nil {
			return s, fmt.Errorf("%s: %w. If a newer evcatalog wrote the baseline, upgrade", c.Baseline, err)
		}
	}
	return s, nil
}

// Topology reads the broker, then the files.
func Topology(ctx context.Context, in Input) (t topology.Topology, err error) {
	if in.Broker.URL != "" {
		in.Progress("reading the broker")
		if t, err = in.Readings.Read(ctx, in.Broker); err != nil {
			return t, err
		}
	}
	files, err := broker.ReadFiles(in.Config.Definitions, broker.FileOptions{
		Vhost: in.Config.Vhost, Root: scan.Root(in.Dirs), Stdin: in.Stdin, Bounds: in.Bounds(),
	})
	if err != nil {
		return t, err
	}
	t.Add(files)
	vhost, all := in.Config.Vhost, t.VhostNames()
	if vhost == "" {
		return t, nil
	}
	if len(all) > 0 && !slices.Contains(all, vhost) {
		return t, fmt.Errorf("the topology has no vhost %q: pass --vhost one of %q", vhost, all)
	}
	return t.Only(vhost), nil
}
