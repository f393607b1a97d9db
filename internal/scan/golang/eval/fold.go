package eval

import (
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Counters and histories gain an item in every handler, under a condition that every later
// use must weigh. Yet items that go by one name and say nothing else give the same facts. So
// the newest stays exact, as the code may read it back, and the older ones become one.

// maxHistory spares a long collection, which is a table of names, a search at every store.
const maxHistory = 64

// likeness is equal for the run-time values that no fact can tell apart.
type likeness struct {
	label   string
	carries carried
}

// likenessOf reports false for what is or may become a name, such as a setting, the
// message's key, or a value that its condition narrows.
func likenessOf(a alt) (likeness, bool) {
	u, ok := a.value.(*unknown)
	if !ok || u.namesKind() || u.carries >= carriesKey || u.kind != 0 && u.kind != result ||
		u.holds != nil || u.native != nil || u.assigned != nil || u.typ != nil && !isBasic(u.typ, types.IsString|types.IsNumeric|types.IsBoolean) {
		return likeness{}, false
	}
	if u.variable != nil {
		if _, narrowed := a.when.Values(u.variable); narrowed {
			return likeness{}, false
		}
	}
	return likeness{u.label(), u.carries}, true
}

// folded makes one of the older items of each likeness. It takes the place of the oldest, so
// that no later item seems to have a certain index. It gives nil where there is nothing to fold.
func folded[T any](items []T, view func(T) alt, join func(into *T, other T)) []T {
	const fewest = 3
	if len(items) < fewest {
		return nil
	}
	newest, oldest := map[likeness]int{}, map[likeness]int{}
	for i, item := range items {
		if like, ok := likenessOf(view(item)); ok {
			newest[like] = i
		}
	}
	kept := make([]T, 0, len(items))
	for i, item := range items {
		like, ok := likenessOf(view(item))
		if at, seen := oldest[like]; ok && seen && i != newest[like] {
			join(&kept[at], item)
			continue
		} else if ok && !seen {
			oldest[like] = len(kept)
		}
		kept = append(kept, item)
	}
	if len(kept) == len(items) {
		return nil
	}
	return kept
}

// either stands for any number of values that are alike, under the same messages.
func (m *machine) either(a, b alt) alt {
	return alt{m.space.And(m.space.Or(m.space.Project(a.when), m.space.Project(b.when)), m.space.Maybe()), a.value.(*unknown).anonymous()}
}

// anonymous gives u without its identity: what is learnt of one value need not hold for another like it.
func (u *unknown) anonymous() *unknown {
	other := *u
	other.variable, other.children = nil, nil
	return &other
}

// atRunTime reports whether the code is past its set-up, and is not going through a known list.
func (m *machine) atRunTime() bool {
	return m.message != nil || m.frame.turn == 0 && m.tasks.phase != phaseMain
}

// accumulates reports whether what is stored in c now adds to what earlier requests left there.
func (m *machine) accumulates(c *cell) bool {
	return m.atRunTime() && !m.probing && (c.serial <= m.tasks.taskSince || m.message != nil && c.serial <= m.message.since)
}

// foldCounts folds the entries of a map of numbers or flags.
func (m *machine) foldCounts(items sequence[entry]) sequence[entry] {
	key := func(e entry) alt { return alt{e.when, e.key} }
	fewer := folded(items.all, key, func(into *entry, other entry) {
		joined := m.either(key(*into), key(other))
		*into = entry{when: joined.when, key: joined.value, value: m.oneOf([]value{into.value, other.value}), at: into.at}
	})
	if fewer == nil {
		return items
	}
	return sequence[entry]{all: fewer}
}

// foldHistory folds the items of a list. One that ends in any number of like items needs none of them spelled out.
func (m *machine) foldHistory(l *list) *list {
	changed := *l
	open, further := map[likeness]bool{}, alternativesOf(l.more)
	var kinds []value
	for _, a := range further {
		like, ok := likenessOf(a)
		if !ok {
			kinds = nil // a name among them keeps its condition
			break
		}
		if !open[like] {
			open[like], kinds = true, append(kinds, a.value.(*unknown).anonymous())
		}
	}
	if kinds != nil && len(kinds) < len(further) {
		changed.more = m.oneOf(kinds)
	}
	if storedTogether(l.items.all) {
		return &changed
	}
	if !slices.ContainsFunc(l.items.all, func(a alt) bool {
		like, ok := likenessOf(a)
		return !ok || !open[like] || a.when == logic.True
	}) {
		changed.items = sequence[alt]{}
	}
	if fewer := folded(changed.items.all, func(a alt) alt { return a }, func(into *alt, other alt) { *into = m.either(*into, other) }); fewer != nil {
		changed.items = sequence[alt]{all: fewer}
	}
	return &changed
}

// storedTogether reports whether neighbours come and go as one, like the words of a key.
func storedTogether(items []alt) bool {
	for i := 1; i < len(items); i++ {
		if items[i].when == items[i-1].when {
			return true
		}
	}
	return false
}
