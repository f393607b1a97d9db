package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// target is a figure and the most that it must be, and should be.
type target struct {
	name, unit        string
	figure, must, aim float64
}

func (c cost) mebibytes() float64 { return float64(c.memory) / (1 << 20) }

func (c cost) times(other cost) float64 { return c.cpu.Seconds() / other.cpu.Seconds() }

func targets(results []result) (all []target) {
	for _, r := range results {
		all = append(all, target{fmt.Sprintf("check to gofmt -l, %d events", r.events), "×", r.check.times(r.gofmt), 3, 1.5})
		all = append(all, target{fmt.Sprintf("check --against to check, %d events", r.events), "×", r.against.times(r.check), 1.3, 1.3})
		for _, smaller := range results {
			if 10*smaller.events == r.events {
				growth := fmt.Sprintf(", %d events to %d", r.events, smaller.events)
				all = append(all, target{"check" + growth, "×", r.check.times(smaller.check), 12, 10}, target{
					"build" + growth, "×", r.build.times(smaller.build), 12, 10,
				})
			}
		}
		if r.events == 200 {
			all = append(all, target{"build, 200 events", " CPU-s", r.build.cpu.Seconds(), 5, 2.7})
		}
		if limit := map[int]float64{2_000: 400, 10_000: 1024}[r.events]; limit > 0 && r.build.memory > 0 {
			all = append(all, target{fmt.Sprintf("build, %d events", r.events), " MiB", r.build.mebibytes(), limit, limit})
		}
	}
	return all
}

func (t target) verdict() string {
	switch {
	case t.figure > t.must:
		return "MISSED"
	case t.figure > t.aim:
		return "met, short of the aim"
	}
	return "met"
}

func report(out io.Writer, results []result) error {
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(w, "Events\tCommand\tCPU-s\tWall s\tPeak MiB")
	for _, r := range results {
		row := func(name string, c cost) {
			fmt.Fprintf(w, "%d\t%s\t%.2f\t%.2f\t%.0f\n", r.events, name, c.cpu.Seconds(), c.wall.Seconds(), c.mebibytes())
		}
		row("gofmt -l", r.gofmt)
		row("check", r.check)
		row("check --against", r.against)
		row("build", r.build)
	}
	fmt.Fprintln(w, "\nTarget\tMeasured\tMust\tAim\tResult")
	for _, t := range targets(results) {
		fmt.Fprintf(w, "%s\t%.1f%s\t%g\t%g\t%s\n", t.name, t.figure, t.unit, t.must, t.aim, t.verdict())
	}
	return w.Flush()
}
