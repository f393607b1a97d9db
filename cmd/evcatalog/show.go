package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/render/answer"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/rules"
)

var answerKinds = []answer.Kind{answer.Event, answer.Type, answer.Payload, answer.Service, answer.Queue, answer.Exchange}

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show NAME [DIR... | catalog.json]",
		Short: "Show what the catalogue knows of an event, a type, a service or a queue",
		Long: `Print what the site's page would: who publishes and handles an event, what causes it and what follows.
NAME can be a key with real IDs in it, or a constant. Given a catalog.json, or - for one on standard input, nothing is scanned.`,
		Example: `  evcatalog show order.paid
  evcatalog show contracts.OrderPaid --format json
  evcatalog show billing _site/catalog.json`,
	}
	from, format := addSourcesWithContext(cmd), addFormat(cmd, "text", "json")
	kind := cmd.Flags().String("kind", "", "look only for this `KIND`: event, type, payload, service, queue or exchange")
	stored := cmd.Flags().String("catalog", "", "read this catalog.json `FILE`, and scan nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		wanted := answer.Kind(strings.ToLower(*kind))
		if len(args) == 0 || strings.TrimSpace(args[0]) == "" {
			return errors.New("show needs a name, as in: evcatalog show order.paid")
		} else if wanted != "" && !slices.Contains(answerKinds, wanted) {
			return fmt.Errorf("there is no kind %q: use one of %q", *kind, answerKinds)
		}
		c, err := catalogToShow(cmd, from, *stored, args[1:])
		if err != nil {
			return err
		}
		found, err := answer.Find(c, strings.TrimSpace(args[0]), wanted)
		if err != nil {
			return err
		} else if *format == "json" {
			return report.JSON(cmd.OutOrStdout(), found)
		}
		return newTerminal(cmd.OutOrStdout()).Show(found)
	}
	return cmd
}

func catalogToShow(cmd *cobra.Command, from *sources, stored string, dirs []string) (*catalog.Catalog, error) {
	if len(dirs) == 1 && stored == "" && (dirs[0] == "-" || strings.EqualFold(filepath.Ext(dirs[0]), ".json")) {
		stored, dirs = dirs[0], nil
	}
	if stored != "" && len(dirs) > 0 {
		return nil, errors.New("show reads a catalog.json or scans folders, not both")
	} else if stored != "" {
		return diff.Read(stored, cmd.InOrStdin())
	}
	g, _, err := from.load(cmd, dirs)
	if err != nil {
		return nil, err
	}
	return g.Catalog, rules.NotEmpty(g.Catalog)
}
