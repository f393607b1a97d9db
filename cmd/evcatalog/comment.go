package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/repo/comment"
)

func commentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "comment FILE",
		Short: "Keep a check's result as one comment on the pull request that CI runs for",
		Long: `Post FILE on the GitHub pull request or the GitLab merge request, or update the comment of an earlier run.
The token comes from ` + comment.TokenVariable + `. A result that has nothing to say starts no comment.
Where it cannot comment, it says why and exits 0: the check has decided the build.`,
		Example: `  evcatalog check --against origin/main --comment result.md
  evcatalog comment result.md`,
		Args: cobra.ExactArgs(1),
	}
	name := cmd.Flags().String("name", ".", "tell this check's comment from those of others by a `NAME`")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		text, err := textfile.Read(files[0])
		if err != nil {
			return err
		}
		thread, err := comment.Find()
		kept := false
		if err == nil {
			kept, err = thread.Keep(cmd.Context(), *name, string(text), report.SaysNothing(string(text)))
		}
		switch {
		case errors.Is(err, comment.ErrNotAllowed):
			fmt.Fprintf(cmd.ErrOrStderr(), "No comment was written: %v. That is usual for a fork; "+
				"otherwise let it write pull requests, or give it the api scope.\n", err)
		case err != nil:
			printError(cmd.ErrOrStderr(), fmt.Errorf("no comment was written: %w", err))
		case kept:
			fmt.Fprintln(cmd.ErrOrStderr(), "The comment is up to date.")
		}
		return nil
	}
	return cmd
}
