package snapshot

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const sample = "../../../test/formats/testdata/v1/facts/shipping.json"

// manyRepositories gives copies of one service's facts, which share their contracts, their name and the start of their history.
func manyRepositories(t testing.TB, n int) (all []*Snapshot) {
	text, err := os.ReadFile(sample)
	for i := 0; i < n && err == nil; i++ {
		var s *Snapshot
		if s, err = Parse(fmt.Sprint(i, ".json"), []byte(strings.ReplaceAll(string(text), "acme/shipping", fmt.Sprint("acme/team", i)))); err == nil {
			s.Repositories[0].Commit, s.Repositories[0].Modules = fmt.Sprintf("%040d", i), []string{fmt.Sprint("example.com/team", i)}
			all = append(all, s)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// Allocations stand in for time, which a test cannot measure fairly.
func TestJoinGrowsLinearly(t *testing.T) {
	cost := func(n int) float64 {
		return testing.AllocsPerRun(1, func() {
			if system, err := Join(nil, manyRepositories(t, n)); err != nil || len(system.Programs) != n {
				t.Fatalf("%d repositories: %v", n, err)
			}
		})
	}
	if small, large := cost(100), cost(1000); large > 11*small {
		t.Errorf("100 repositories take %.0f allocations, and 1,000 take %.0f", small, large)
	}
}
