package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/pipeline/starter"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [DIR...]",
		Short: "Write a short, commented " + config.FileName,
		Long: `Scan, and write a configuration that holds the flags given here, with suggestions in comments.
It goes into DIR or, with several, the current folder. An existing file is never replaced.`,
		Example: `  evcatalog init
  evcatalog init --definitions rabbitmq/definitions.json -o -`,
	}
	from := addSources(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write to this `FILE`, or - for standard output")
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		path := *output
		if path == "" && len(dirs) == 1 {
			path = filepath.Join(dirs[0], config.FileName)
		} else if path == "" {
			path = config.FileName
		}
		g, given, err := from.load(cmd, dirs)
		if err == nil {
			err = rules.NotEmpty(g.Catalog)
		}
		if err != nil {
			return err
		}
		text := starter.Text(g.Catalog, given, filepath.Dir(path))
		if path == "-" {
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		}
		if *output == "" && given.Path != "" && filepath.Dir(given.Path) == filepath.Dir(path) {
			path = given.Path // it may be evcatalog.yml, which a new file would hide
		}
		if err := create(path, text); err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), "Wrote", report.Printable(path))
		return err
	}
	return cmd
}

func create(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already: edit it, or pass -o - to see what would be written", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
