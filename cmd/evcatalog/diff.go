package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/render/report"
)

func diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD.json NEW.json",
		Short: "Show which events, receivers, verdicts and payload fields changed",
		Long: `Compare two catalogues that export or build wrote. One of them may be - for standard input.
Deliveries that are newly unhandled come first. Changes do not fail it.`,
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
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		before, errBefore := diff.Read(files[0], cmd.InOrStdin())
		after, errAfter := diff.Read(files[1], cmd.InOrStdin())
		if err := errors.Join(errBefore, errAfter); err != nil {
			return err
		}
		switch d := diff.Compare(before, after); *format {
		case "markdown":
			return report.DiffMarkdown(cmd.OutOrStdout(), d)
		case "json":
			return report.JSON(cmd.OutOrStdout(), d)
		default:
			return newTerminal(cmd.OutOrStdout()).Diff(d)
		}
	}
	return cmd
}
