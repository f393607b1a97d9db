package snapshot

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/evcatalog/evcatalog/internal/graph"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/rules"
)

func samples(t testing.TB) (shipping, contracts []byte) {
	contracts, err := os.ReadFile(filepath.Join(filepath.Dir(sample), "contracts.json"))
	if shipping, _ = os.ReadFile(sample); err != nil {
		t.Fatal(err)
	}
	return shipping, contracts
}

// refusedOrChecked crashes unless a text is refused, or joins with sound facts and is checked.
func refusedOrChecked(text, contracts []byte) (refused bool) {
	damaged, err := Parse("damaged.json", text)
	if err != nil {
		return true
	}
	sound, _ := Parse("contracts.json", contracts)
	system, err := Join(nil, []*Snapshot{damaged, sound})
	if err == nil {
		rules.Check(graph.Build(system.Facts, topology.Topology{}, graph.Options{}).Catalog, rules.Settings{})
	}
	return err != nil
}

func FuzzFacts(f *testing.F) {
	shipping, contracts := samples(f)
	f.Add(bytes.Join(bytes.Fields(shipping), nil))
	f.Add(bytes.Join(bytes.Fields(contracts), nil))
	f.Fuzz(func(_ *testing.T, text []byte) { refusedOrChecked(text, contracts) })
}

// A fuzzer seldom keeps the JSON valid, so this takes each value away in turn.
func TestAnyValueMayBeNull(t *testing.T) {
	shipping, contracts := samples(t)
	refusals := 0
	for decoder := json.NewDecoder(bytes.NewReader(shipping)); ; {
		if _, err := decoder.Token(); err != nil {
			break
		}
		start := len(shipping) - len(bytes.TrimLeft(shipping[decoder.InputOffset():], " \n,:"))
		var value json.RawMessage
		if json.NewDecoder(bytes.NewReader(shipping[start:])).Decode(&value) != nil {
			continue
		}
		if text := slices.Concat(shipping[:start], []byte("null"), shipping[start+len(value):]); json.Valid(text) && refusedOrChecked(text, contracts) {
			refusals++
		}
	}
	if refusals == 0 {
		t.Error("nothing was refused")
	}
}
