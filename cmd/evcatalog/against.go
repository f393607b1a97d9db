package main

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/repo/revision"
)

// loadAgainst is load for a change.
func (s *sources) loadAgainst(cmd *cobra.Command, dirs []string, base string) (*pipeline.Result, config.Config, error) {
	in, done, err := s.prepare(cmd, dirs, currentFolder)
	defer done()
	if err != nil {
		return nil, in.Config, err
	}
	result, err := pipeline.RunAgainst(cmd.Context(), in, pipeline.Base{
		Name: base, Settle: func(copied *revision.Copy) (pipeline.Input, error) { return s.inputOfBase(in, copied) },
	})
	return result, in.Config, err
}

// inputOfBase settles the same flags in the copy of a revision, whose configuration is read and distrusted as the head's is.
func (s *sources) inputOfBase(head pipeline.Input, copied *revision.Copy) (pipeline.Input, error) {
	// What the revision lacks is no part of the change, as a topology that CI has just downloaded is not.
	inBase := func(path string) string {
		if theirs, inside := copied.Of(path); inside && path != "" && path != "-" {
			if _, err := os.Lstat(theirs); err == nil {
				return theirs
			}
		}
		return path
	}
	all := func(paths []string) []string {
		paths = slices.Clone(paths)
		for i := range paths {
			paths[i] = inBase(paths[i])
		}
		return paths
	}
	dirs := slices.DeleteFunc(all(head.Dirs), func(dir string) bool {
		_, onlyInHead := copied.Of(dir)
		return onlyInHead
	})
	if len(dirs) == 0 {
		return pipeline.Input{}, errors.New("it has none of the folders that are scanned")
	}
	base := *s
	base.workingDir, _ = copied.Of(".")
	base.configPath, base.withoutBaseline = inBase(s.configPath), true
	given := &base.given
	given.Definitions, given.Docs, given.Facts, given.EnvFiles = all(given.Definitions), all(given.Docs), all(given.Facts), all(given.EnvFiles)
	in, err := base.input(dirs)
	// Its configuration may name such a file too.
	for _, paths := range [][]string{in.Config.Definitions, in.Config.Facts, in.Config.EnvFiles} {
		for i, path := range paths {
			if _, missing := os.Lstat(path); missing != nil {
				if own := slices.IndexFunc(pathsIn(head.Config), func(named string) bool {
					theirs, _ := copied.Of(named)
					return theirs == path
				}); own >= 0 {
					paths[i] = pathsIn(head.Config)[own]
				}
			}
		}
	}
	in.Config.ExpectedServices, in.WithContext = nil, false
	return in, err
}
