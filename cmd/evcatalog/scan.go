package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/report"
)

func scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [DIR...] -o FILE",
		Short: "Record one repository's facts, for --facts elsewhere",
		Long: `Write what the source says, with its commit, links and owners, and none of its code.
The other commands read such files with --facts, as if the repositories were checked out side by side.
DIR defaults to the current folder.`,
		Example: `  evcatalog scan -o facts/shipping.json
  evcatalog check --facts facts    in the contracts repository: does this change cause a gap anywhere?`,
	}
	from := addSourcesToScan(cmd)
	output := cmd.Flags().StringP("output", "o", "-", "write to this `FILE`, or - for standard output")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if *output == "" {
			return errors.New("--output is empty: give it a value, or leave it out")
		}
		from.writes = []string{*output}
		in, done, err := from.prepare(cmd, dirs, currentFolder)
		defer done()
		if err != nil {
			return err
		}
		s, err := pipeline.Snapshot(cmd.Context(), in)
		if done(); err != nil {
			return err
		}
		if *output == "-" {
			return s.Write(cmd.OutOrStdout())
		}
		var text bytes.Buffer
		if err := s.Write(&text); err != nil {
			return err
		}
		if err := cmp.Or(os.MkdirAll(filepath.Dir(*output), 0o777), textfile.Replace(*output, text.Bytes())); err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), report.Printable(fmt.Sprintf("Wrote %s: %s, %s, %s", *output, s.Repositories[0].Describe(),
			prose.Count(len(s.Facts.Services), "service"), prose.Count(len(s.Facts.Constants), "event constant"))))
		return err
	}
	return cmd
}
