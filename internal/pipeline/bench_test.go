package pipeline

import (
	"fmt"
	"testing"
	"time"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
	"github.com/evcatalog/evcatalog/test/synthetic"
)

// BenchmarkRules gives the time that all rules, with a preset, add to the rest of a check.
func BenchmarkRules(b *testing.B) {
	for _, events := range []int{200, 2000} {
		b.Run(fmt.Sprint(events, "events"), func(b *testing.B) {
			in := Input{
				Dirs: []string{b.TempDir()}, Config: config.Config{Conventions: config.Conventions{Preset: "single-exchange"}}, Progress: func(string) {},
			}
			if err := synthetic.Write(in.Dirs[0], events); err != nil {
				b.Fatal(err)
			}
			var whole, ofRules time.Duration
			for b.Loop() {
				start := time.Now()
				g, err := Run(b.Context(), in)
				if err != nil || g.Catalog.Summary.Unhandled != events/200 {
					b.Fatalf("%v, %+v", err, g.Catalog.Summary)
				}
				whole, start = whole+time.Since(start), time.Now()
				rules.Check(g.Catalog, rules.Settings{Conventions: convention.Preset(in.Config.Conventions.Preset)})
				ofRules += time.Since(start)
			}
			b.ReportMetric(100*ofRules.Seconds()/(whole-ofRules).Seconds(), "%added")
		})
	}
}
