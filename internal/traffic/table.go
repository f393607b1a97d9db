package traffic

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/ids"
	"github.com/evcatalog/evcatalog/internal/model/recording"
)

const (
	// maxWays bounds the memory. A large system has a few thousand.
	maxWays = 50_000
	// foldEvery is how many ways are added before families are looked for again.
	foldEvery = 10_000
)

var errTooManyWays = fmt.Errorf("the traffic has more than %s different keys, exchanges and queues, the most that is read. If they hold IDs, "+
	"name the template in a directive, as in //evcatalog:publishes order.{id}.paid; or record fewer exchanges", prose.Number(maxWays))

// table sums messages by their way, without IDs.
type table struct {
	names   *recording.Names
	tallies map[recording.Way]recording.Tally
	// foldAt is the size at which families are next looked for.
	foldAt int
}

func newTable(names *recording.Names) *table {
	return &table{names: names, tallies: map[recording.Way]recording.Tally{}, foldAt: foldEvery}
}

func (t *table) add(way recording.Way, tally recording.Tally) error {
	// No broker takes a longer name, and its own exchanges and replies carry no event.
	if max(len(way.Service), len(way.Vhost), len(way.Exchange), len(way.Key), len(way.Queue)) > facts.MaxKeyLength ||
		strings.HasPrefix(way.Exchange, "amq.rabbitmq.") || way.Exchange == "" && strings.HasPrefix(way.Key, "amq.") {
		return nil
	}
	way.Exchange, way.Key, way.Queue = t.names.Exchanges.Shape(way.Exchange), t.names.Keys.Shape(way.Key), t.names.Queues.Shape(way.Queue)
	if way.Exchange == "" && !way.Keyless {
		way.Key = t.names.Queues.Shape(way.Key)
	}
	if t.sum(way, tally); len(t.tallies) < t.foldAt {
		return nil
	}
	if t.fold(); len(t.tallies) > maxWays {
		return errTooManyWays
	}
	t.foldAt = min(len(t.tallies)+foldEvery, maxWays+foldEvery/10)
	return nil
}

func (t *table) sum(way recording.Way, tally recording.Tally) {
	sum := t.tallies[way]
	sum.Add(tally)
	t.tallies[way] = sum
}

// fold joins the ways that differ by an ID which only their number shows, and has later messages join them at once.
func (t *table) fold() {
	t.foldBy(&t.names.Keys, func(w *recording.Way) *string { return &w.Key })
	t.foldBy(&t.names.Queues, func(w *recording.Way) *string { return &w.Queue })
	t.foldBy(&t.names.Exchanges, func(w *recording.Way) *string { return &w.Exchange })
}

func (t *table) foldBy(known *ids.Vocabulary, part func(*recording.Way) *string) {
	shapes := map[string]bool{}
	for way := range t.tallies {
		shapes[*part(&way)] = true
	}
	familyOf, sizes := known.Families(slices.Collect(maps.Keys(shapes))), map[string]int{}
	for _, family := range familyOf {
		sizes[family]++
	}
	for _, family := range slices.Sorted(maps.Keys(sizes)) {
		// A small family is cheap to find again, and as a template it might take in names that have nothing to do with it.
		if sizes[family] >= foldEvery/100 {
			known.Add(ids.Name(family), func(string) bool { return true })
		}
	}
	for _, way := range slices.Collect(maps.Keys(t.tallies)) {
		if family, found := familyOf[*part(&way)]; found {
			tally := t.tallies[way]
			delete(t.tallies, way)
			*part(&way) = family
			t.sum(way, tally)
		}
	}
}

func (t *table) sightings() (all []recording.Sighting) {
	t.fold()
	for way, tally := range t.tallies {
		all = append(all, recording.Sighting{Way: way, Tally: tally})
	}
	slices.SortFunc(all, func(a, b recording.Sighting) int {
		return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(a.Exchange, b.Exchange), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Service, b.Service),
			cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(fmt.Sprint(a.Keyless), fmt.Sprint(b.Keyless)))
	})
	return all
}
