package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/render/report"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD.json NEW.json",
		Short: "Show which events, receivers, payloads and queues changed, and what that breaks",
		Long: `Compare two catalogues that export or build wrote. One of them may be - for standard input.
What breaks comes first. Changes do not fail it, unless --fail-on says so.`,
		Example: `  evcatalog export | evcatalog diff released.json -
  evcatalog diff base.json head.json --format markdown >> "$GITHUB_STEP_SUMMARY"`,
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) != 2 {
				return fmt.Errorf("diff takes two catalogues and got %d: write each with 'evcatalog export > FILE', "+
					"then run 'evcatalog diff OLD.json NEW.json'", len(files))
			}
			if files[0] == "-" && files[1] == "-" {
				return errors.New("only one catalogue can come from standard input: name a file for the other")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt),
	}
	format := addFormat(cmd, "text", "markdown", "json")
	failOn := cmd.Flags().String("fail-on", "", "exit 1 on changes of this `KIND`: breaking")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if cmd.Flags().Changed("fail-on") && !strings.EqualFold(*failOn, "breaking") {
			return fmt.Errorf("diff cannot fail on %q: use --fail-on breaking", *failOn)
		}
		before, errBefore := diff.Read(files[0], cmd.InOrStdin())
		after, errAfter := diff.Read(files[1], cmd.InOrStdin())
		if err := errors.Join(errBefore, errAfter); err != nil {
			return err
		}
		d := diff.Compare(before, after)
		if err := printDiff(cmd.OutOrStdout(), *format, d); err != nil || *failOn == "" || !d.Breaks() {
			return err
		}
		return errFindings
	}
	return cmd
}

func printDiff(w io.Writer, format string, d *diff.Diff) error {
	switch format {
	case "markdown":
		return report.DiffMarkdown(w, d)
	case "json":
		return report.JSON(w, d)
	}
	return newTerminal(w).Diff(d)
}
