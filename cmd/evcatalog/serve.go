package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/pages"
	"github.com/evcatalog/evcatalog/internal/render/preview"
	"github.com/evcatalog/evcatalog/internal/render/publish"
	"github.com/evcatalog/evcatalog/internal/render/report"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [DIR...]",
		Short: "Show the site on this machine, and rebuild it on every change",
		Long: `Serve the site from memory, on loopback only. Open pages reload when the code, the configuration,
a topology file or the docs change. If a build fails, the last good site stays, with the error on it.
With --broker, its numbers are read again every ten seconds.`,
		Example: `  evcatalog serve
  evcatalog serve services contracts --docs docs/events --port 0`,
	}
	from := addSourcesWithContext(cmd)
	port := cmd.Flags().Uint16("port", 8672, "listen on this `PORT`, or with 0 on any that is free")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
		if err != nil {
			return fmt.Errorf("%w: choose another port with --port, or any with --port 0", err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Serving http://%s/\n", listener.Addr())
		if len(dirs) == 0 {
			dirs = []string{"."}
		}
		r := &rebuilder{cmd: cmd, from: from, dirs: dirs}
		r.stdin = sync.OnceValues(func() ([]byte, error) { return textfile.ReadFrom(cmd.InOrStdin(), "standard input") })
		return preview.Serve(cmd.Context(), listener, preview.Source{
			Watched: r.watched, Build: r.build, Refresh: r.refresh, RefreshEvery: refreshEvery, Report: r.report,
		})
	}
	return cmd
}

// refreshEvery is twice the time in which a broker updates its numbers.
var refreshEvery = 10 * time.Second

// rebuilder holds what one build of serve leaves to the next.
type rebuilder struct {
	cmd      *cobra.Command
	from     *sources
	dirs     []string
	readings broker.Cache
	recorded pipeline.Recorded
	stdin    func() ([]byte, error)
	// live is the last build's result, if that read a broker, and input what it was made from.
	live  *pipeline.Result
	input pipeline.Input
}

func (r *rebuilder) watched() preview.Watched {
	in, _ := r.from.input(r.dirs) // the build reports a fault in the configuration
	in.Dirs = r.dirs
	c := in.Config
	return preview.Watched{
		Code: r.dirs, Topology: slices.Concat(c.Definitions, c.Facts, c.EnvFiles), Docs: pipeline.DocFolders(in),
		Files: []string{r.from.configPath, config.FileName, "evcatalog.yml", c.Baseline, c.BrokerCA, c.BrokerCert, c.BrokerKey},
	}
}

func (r *rebuilder) build(ctx context.Context, write publish.WriteFunc) error {
	r.live = nil
	return forReaders(r.writeSite(ctx, write))
}

func (r *rebuilder) refresh(ctx context.Context, write publish.WriteFunc) (hasNumbers bool, err error) {
	if r.live == nil {
		return false, nil
	}
	r.input.Progress = func(string) {}
	r.input.Broker.Now, _ = clock() // the build has read it
	if err = pipeline.Refresh(ctx, r.input, r.live); err == nil {
		err = writePreview(ctx, r.live, write, r.input.Progress)
	}
	return true, forReaders(err)
}

// writePreview writes the site, and then fails if some code has a syntax error, which the pages alone would hide.
func writePreview(ctx context.Context, g *pipeline.Result, write publish.WriteFunc, progress func(string)) error {
	if err := pages.Write(ctx, g.Catalog, g, write, progress); err != nil {
		return err
	}
	var reasons []string
	for _, p := range g.Catalog.Problems {
		if p.Broken {
			reasons = append(reasons, report.Printable(p.At.String()+": "+p.Message))
		}
	}
	if reasons == nil {
		return nil
	}
	return preview.UnreadableError{Reasons: strings.Join(reasons, "\n")}
}

func forReaders(err error) error {
	if err == nil || errors.As(err, &preview.UnreadableError{}) {
		return err
	}
	return errors.New(strings.Join(errorLines(err), "\n"))
}

func (r *rebuilder) writeSite(ctx context.Context, write publish.WriteFunc) error {
	in, done, err := r.from.prepare(r.cmd, r.dirs, currentFolder)
	defer done()
	if err != nil {
		return err
	}
	if in.Readings, in.Recorded = &r.readings, &r.recorded; slices.Contains(in.Config.Definitions, "-") {
		text, err := r.stdin()
		if err != nil {
			return err
		}
		in.Stdin = bytes.NewReader(text)
	}
	g, err := pipeline.Run(ctx, in)
	if err != nil {
		return err
	}
	if in.Broker.URL != "" {
		r.live, r.input = g, in
	}
	return writePreview(ctx, g, write, in.Progress)
}

func (r *rebuilder) report(err error) {
	if err != nil {
		printError(r.cmd.ErrOrStderr(), err)
		return
	}
	fmt.Fprintln(r.cmd.ErrOrStderr(), "Built the site")
}
