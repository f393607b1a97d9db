package eval

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// callHelper makes a call of samber/lo, or of the libraries that copy its names, or gives nil.
func (lib *standardLibrary) callHelper(t target, c *call) value {
	switch name := strings.TrimSuffix(t.name, "Values"); name {
	case "ToPtr", "EmptyableToPtr":
		return pointer{cell: lib.newCell(c.arg(0), lib.typeOf(c.arg(0)))}
	case "FromPtr":
		return lib.deref(lib.nonNil(c.arg(0)))
	case "Must", "Must1":
		return c.arg(0)
	case "Ternary":
		holds := lib.truth(c.arg(0))
		return lib.choose([]alt{{holds, c.arg(1)}, {lib.space.Not(holds), c.arg(2)}})
	case "CoalesceOrEmpty":
		return lib.callCollections(target{name: "Or"}, c)
	case "Flatten", "Union":
		if lists, known := lib.knownItems(c.arg(0)); known && name == "Flatten" {
			c = &call{pos: c.pos, args: lists}
		}
		return lib.callCollections(target{name: "Concat"}, c)
	case "ForEach", "Map", "Filter", "Reject", "FilterMap", "FlatMap", "MapToSlice", "SliceToMap", "Associate", "KeyBy":
		if len(c.args) == 2 {
			return lib.each(lib.deref(c.args[0]), func(over value) value { return lib.applyToEach(t.name, over, c) })
		}
	}
	return nil
}

// applyToEach calls a helper's function with each item of a collection, and gathers the results as the helper does.
func (lib *standardLibrary) applyToEach(name string, over value, c *call) value {
	var turns []entry
	switch over := over.(type) {
	case *list:
		if turns = lib.itemsOf(over, lib.lost(c.pos, "it counts the items", nil)); over.more != nil {
			turns = append(turns, entry{when: lib.space.Maybe(), key: number{}, value: over.more})
		}
	case table:
		turns = lib.liveEntries(over)
	case *unknown:
		turns = []entry{{when: lib.space.Maybe(), key: number{}, value: lib.elementOf(over, nil)}}
	}
	gathered, keyed, start, turn := &list{}, &entries{}, lib.path, lib.frame.turn
	defer func() { lib.path, lib.frame.turn = start, turn }()
	for i, e := range turns {
		if lib.path, lib.frame.turn = lib.space.And(start, e.when), turn*maxUnrolled+i+1; lib.path == logic.False || lib.exhausted() {
			continue
		}
		args := []value{e.value, e.key}
		if name == "MapToSlice" {
			args = []value{e.key, e.value}
		}
		result := lib.apply(c.args[1], &call{pos: c.pos, args: args})
		switch name {
		case "Filter":
			e.when = lib.space.And(e.when, lib.truth(result))
		case "Reject":
			e.when = lib.space.Without(e.when, lib.truth(result))
		case "FilterMap":
			e.value, e.when = lib.component(result, 0), lib.space.And(e.when, lib.truth(lib.component(result, 1)))
		case "KeyBy":
			e.key = result
		case "SliceToMap", "Associate":
			e.key, e.value = lib.component(result, 0), lib.component(result, 1)
		case "FlatMap":
			gathered = lib.joinLists(nil, gathered, alternativesOf(result)[0].value).(*list)
			continue
		default:
			e.value = result
		}
		e.at = c.pos
		gathered.items, keyed.items = gathered.items.push(alt{e.when, e.value}), keyed.items.push(e)
	}
	if name == "KeyBy" || name == "SliceToMap" || name == "Associate" || name == "MapValues" {
		return table{cell: lib.newCell(keyed, nil)}
	}
	return gathered
}
