package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/evcatalog/evcatalog/test/synthetic"
)

// measureRunning gives the smallest system much traffic, and then a large broker.
func (b bench) measureRunning() error {
	dir, traces, definitions := filepath.Join(b.scratch, "system"), filepath.Join(b.scratch, "traces.jsonl"), filepath.Join(b.scratch, "definitions.json")
	if err := cmp.Or(b.shape.Write(dir, synthetic.Fewest), synthetic.WriteTraces(traces, 1e9), synthetic.WriteUserQueues(definitions, 50_000)); err != nil {
		return err
	}
	for _, c := range []struct {
		what  string
		exit  int
		words []string
	}{
		{"check with 1 GB of traces (target: 30 CPU-s, 200 MiB)", 1, []string{b.binary, "check", dir, "--traffic", traces}},
		{"build with 50,000 queues, one for each user (target: 10 CPU-s)", 0, []string{b.binary, "build", dir, "--definitions", definitions, "-o", "site"}},
	} {
		costs := make([]cost, b.runs)
		for i := range costs {
			var err error
			if costs[i], err = measure(filepath.Join(b.scratch, "home"), c.exit, c.words); err != nil {
				return err
			}
		}
		fmt.Printf("%s: %v of CPU, %d MiB\n", c.what, median(costs).cpu.Round(100*time.Millisecond), median(costs).memory>>20)
	}
	return nil
}
