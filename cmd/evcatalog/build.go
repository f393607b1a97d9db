package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/render/pages"
	"github.com/evcatalog/evcatalog/internal/render/publish"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
)

func buildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [DIR...]",
		Short: "Write the catalogue as a static site",
		Long: `Write the site, with catalog.json and every graph as .dot and .svg. Findings do not fail it.
An earlier site is replaced whole; a folder that holds anything else is refused.`,
		Example: `  evcatalog build
  evcatalog build services contracts -o public --broker https://rabbit.example.com`,
	}
	from := addSourcesWithContext(cmd)
	output := cmd.Flags().StringP("output", "o", "_site", "write the site to this `FOLDER`")
	_ = cmd.MarkFlagDirname("output")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if err := publish.Check(*output); err != nil {
			return err
		}
		g, _, err := from.load(cmd, dirs)
		if err != nil {
			return err
		}
		c := g.Catalog
		if empty := rules.NotEmpty(c); empty != nil {
			if _, err := os.Stat(filepath.Join(*output, "events")); err == nil {
				return fmt.Errorf("%w. The site in %s is kept; remove it to have an empty one", empty, *output)
			}
			printError(cmd.ErrOrStderr(), fmt.Errorf("warning: %w", empty))
		}
		progress := newProgress(cmd.ErrOrStderr())
		err = publish.Replace(cmd.Context(), *output, func(write publish.WriteFunc) error {
			return pages.Write(cmd.Context(), c, g, write, progress.show)
		})
		if progress.clear(); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: %s, %s, %s\n", report.Printable(filepath.Join(*output, "index.html")),
			prose.Count(len(c.Services), "service"), prose.Count(len(c.Events), "event"), prose.Count(len(c.Findings), "finding"))
		return err
	}
	return cmd
}
