// Accuracy compares the scanner with labelled repositories.
//
//	go run ./tools/accuracy LABELS CHECKOUTS
//
// LABELS holds an OWNER+NAME.json for each repository, and CHECKOUTS a folder
// OWNER+NAME at the labelled commit. docs/accuracy.md describes the measures.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: make accuracy LABELS=folder CHECKOUTS=folder")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(2)
	}
}

func run(labelsDir, checkouts string) error {
	paths, _ := filepath.Glob(filepath.Join(labelsDir, "*.json"))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "repository\tmeasure\trecall\tprecision")
	totals := map[string]score{}
	for _, path := range paths {
		l, err := readLabels(path)
		if err != nil {
			return err
		}
		dir := filepath.Join(checkouts, strings.TrimSuffix(filepath.Base(path), ".json"))
		scores, err := measure(l, dir)
		if err != nil {
			return fmt.Errorf("%s at %s: %w", l.Repo, l.Commit, err)
		}
		for _, name := range measures {
			fmt.Fprintf(table, "%s\t%s\t%s\n", l.Repo, name, scores[name])
			for _, mistake := range scores[name].mistakes {
				fmt.Printf("%s: %s: %s\n", l.Repo, name, mistake)
			}
			totals[name] = totals[name].plus(scores[name])
		}
	}
	if len(totals) == 0 {
		return errors.New(labelsDir + " holds no labels")
	}
	for _, name := range measures {
		fmt.Fprintf(table, "all\t%s\t%s\n", name, totals[name])
	}
	return table.Flush()
}

func readLabels(path string) (l labels, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return l, err
	}
	if err := json.Unmarshal(text, &l); err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

func scan(dir string) (*catalog.Catalog, error) {
	g, err := pipeline.Run(context.Background(), pipeline.Input{Dirs: []string{dir}, Download: true, Progress: func(string) {}})
	if err != nil {
		return nil, err
	}
	return g.Catalog, nil
}

var measures = []string{"publishes", "bindings", "handlers", "gaps", "removed handlers"}

func measure(l labels, dir string) (map[string]score, error) {
	c, err := scan(dir)
	if err != nil {
		return nil, err
	}
	removed, err := removeEachHandler(l, dir, gapsIn(l, c))
	return map[string]score{
		"publishes": compare(l.publishes(), publishesIn(l, c)), "bindings": compare(l.bindings(), bindingsIn(c)),
		"handlers": compare(l.selected(l.Handles), handlersIn(l, c)), "gaps": compare(l.selected(l.Gaps), gapsIn(l, c)), "removed handlers": removed,
	}, err
}
