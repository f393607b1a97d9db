package eval

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// maxGuard bounds what a guard says of anything but the message. Past it the
// alternatives stay, but no longer follow from the branches that chose them.
const maxGuard = 64

// maxAlternatives bounds one choice; it is above any real table of keys.
const maxAlternatives = 20_000

// maxPhrases bounds a choice among joined strings that are no names, such as
// SQL, whose number doubles with every optional clause.
const maxPhrases = 16

func isPhrase(v value) bool {
	t, ok := v.(*text)
	return ok && t.origin != nil && t.origin.from != nil && slices.ContainsFunc(t.parts, func(p part) bool { return strings.ContainsAny(p.text, " \n=&,") })
}

// each calls f for every alternative of v that is possible here.
func (m *machine) each(v value, f func(value) value) value {
	c, ok := v.(*choice)
	if !ok {
		return f(v)
	}
	entry, alive := m.path, false
	var results []alt
	for _, a := range c.alts {
		if m.path = m.space.And(entry, a.when); m.path == logic.False || m.exhausted() {
			continue
		}
		if r := f(a.value); m.path != logic.False {
			alive = true
			results = append(results, alt{a.when, r})
		}
	}
	if m.path = entry; !alive && len(results) == 0 && m.anyPossible(c) && !m.exhausted() {
		m.path = logic.False
	}
	return m.choose(results)
}

func (m *machine) anyPossible(c *choice) bool {
	return slices.ContainsFunc(c.alts, func(a alt) bool { return m.space.Overlap(m.path, a.when) })
}

// combine calls f for every way of choosing the values together.
func (m *machine) combine(pos token.Pos, values []value, f func([]value) value) value {
	i := slices.IndexFunc(values, func(v value) bool { _, ok := v.(*choice); return ok })
	if i < 0 {
		return f(values)
	}
	ways, widest := 1, 1
	for _, v := range values {
		if c, ok := v.(*choice); ok {
			ways, widest = min(ways*len(c.alts), maxAlternatives*maxCombinations), max(widest, len(c.alts))
		}
	}
	if ways > max(maxCombinations, widest) {
		u := m.lost(pos, "it has more than "+strconv.Itoa(maxCombinations)+" possible values", nil)
		u.carries = m.carried(values...)
		return u
	}
	return m.each(values[i], func(v value) value {
		chosen := slices.Clone(values)
		chosen[i] = v
		return m.combine(pos, chosen, f)
	})
}

// narrow drops the alternatives that cannot be chosen here.
func (m *machine) narrow(v value) value {
	c, ok := v.(*choice)
	if !ok || m.path == logic.True {
		return v
	}
	m.steps += len(c.alts) / 8
	impossible := func(a alt) bool { return !m.space.Overlap(m.path, a.when) }
	if !slices.ContainsFunc(c.alts, impossible) {
		return v
	}
	switch possible := slices.DeleteFunc(slices.Clone(c.alts), impossible); len(possible) {
	case 0:
		return v
	case 1:
		return possible[0].value
	default:
		return &choice{possible}
	}
}

// choose gives the value that is each alternative's when its guard holds.
func (m *machine) choose(alts []alt) value {
	if len(alts) == 1 && alts[0].value != nil {
		return alts[0].value
	}
	flat := m.flatten(alts)
	switch {
	case len(flat) == 0:
		return &unknown{why: "no path gives it a value"}
	case len(flat) == 1:
		return flat[0].value
	case len(flat) > maxAlternatives, len(flat) > maxPhrases && isPhrase(flat[len(flat)-1].value):
		return m.lost(m.frame.site, "it has too many possible values to follow", nil)
	}
	if v := m.chooseAlike(flat); v != nil {
		return v
	}
	if slices.ContainsFunc(flat, func(a alt) bool { return m.space.Tangled(a.when, m.effort.detail(maxGuard)) }) {
		m.untangle(flat)
	}
	return &choice{flat}
}

// untangle leaves the choice to a new variable, among the alternatives that the same messages have.
func (m *machine) untangle(alts []alt) {
	groups := map[*logic.Cond][]int{}
	for i, a := range alts {
		alts[i].when = m.space.Project(a.when)
		groups[alts[i].when] = append(groups[alts[i].when], i)
	}
	for i := range alts {
		group := groups[alts[i].when]
		delete(groups, alts[i].when)
		for j, when := range m.alternatives(len(group)) {
			alts[group[j]].when = m.space.And(alts[group[j]].when, when)
		}
	}
}

// anyOf is Or over conditions that are values, and so can do without detail.
func (m *machine) anyOf(conds []*logic.Cond) *logic.Cond {
	if len(conds) < 2 {
		return m.space.Blur(m.space.AnyOf(conds), m.effort.detail(maxGuard))
	}
	return m.space.Blur(m.space.Or(m.anyOf(conds[:len(conds)/2]), m.anyOf(conds[len(conds)/2:])), m.effort.detail(maxGuard))
}

// alternatives gives n conditions of which exactly one holds.
func (m *machine) alternatives(n int) []*logic.Cond {
	if n == 1 {
		return []*logic.Cond{logic.True}
	}
	selector := m.space.NewVar(nil)
	conds := make([]*logic.Cond, n)
	for i := range conds {
		conds[i] = m.space.Is(selector, strconv.Itoa(i))
	}
	if n > 0 {
		conds[n-1] = m.space.Not(m.space.AnyOf(conds[:n-1]))
	}
	return conds
}

// oneOf gives any of the values.
func (m *machine) oneOf(values []value) value {
	alts := make([]alt, len(values))
	for i, when := range m.alternatives(len(values)) {
		alts[i] = alt{when, values[i]}
	}
	return m.choose(alts)
}

// identity is equal for alternatives that need not be told apart.
type identity struct {
	value    value
	spelling string
	origin   token.Pos
}

func identityOf(v value) identity {
	switch v := v.(type) {
	case *text:
		if s, ok := literal(v); ok && v.origin != nil && len(v.defaults) == 0 {
			return identity{spelling: s, origin: v.origin.pos}
		}
	case *unknown:
		// A method of an object that holds something, as reflect.New(t).Interface is, depends on which object that is.
		if owner, _ := v.of.(*unknown); v.subject == nil && v.variable == nil && (v.kind == 0 || v.kind == result) && (owner == nil || owner.holds == nil) {
			return identity{spelling: v.pkg, origin: -1 - token.Pos(v.carries)}
		}
	}
	return identity{value: v}
}

// identities numbers them in the order in which they first come. Most choices have too few to be worth a map.
type identities struct {
	first [8]identity
	count int
	rest  map[identity]int
}

func (all *identities) number(id identity) int {
	if i := slices.Index(all.first[:min(all.count, len(all.first))], id); i >= 0 {
		return i
	}
	if all.count < len(all.first) {
		all.first[all.count] = id
	} else if i, seen := all.rest[id]; seen {
		return i
	} else if all.rest == nil {
		all.rest = map[identity]int{id: all.count}
	} else {
		all.rest[id] = all.count
	}
	all.count++
	return all.count - 1
}

func (m *machine) flatten(alts []alt) []alt {
	flat := make([]alt, 0, len(alts))
	// Joining the keys that share a handler one by one takes time quadratic in their number.
	const maxJoinedInTurn = 256
	var index identities
	repeats := map[int][]*logic.Cond{}
	add := func(a alt) {
		if a.when == logic.False || a.value == nil {
			return
		}
		a.when = m.space.Blur(a.when, m.effort.detail(maxPath))
		i := index.number(identityOf(a.value))
		if i == len(flat) {
			flat = append(flat, a)
			return
		}
		if len(alts) > maxJoinedInTurn {
			repeats[i] = append(repeats[i], a.when)
		} else {
			flat[i].when = m.space.Blur(m.space.Or(flat[i].when, a.when), m.effort.detail(maxGuard))
		}
		if u, ok := flat[i].value.(*unknown); ok && u != a.value {
			either := *u // what is learnt of one of them need not hold for the other
			either.children = nil
			flat[i].value = &either
		}
	}
	for _, a := range alts {
		c, nested := a.value.(*choice)
		if !nested {
			add(a)
			continue
		}
		m.steps += len(c.alts) / 4
		for _, inner := range c.alts {
			add(alt{m.space.And(a.when, inner.when), inner.value})
		}
	}
	for i := 0; i < len(flat) && len(repeats) > 0; i++ {
		if repeats[i] != nil {
			flat[i].when = m.anyOf(append(repeats[i], flat[i].when))
		}
	}
	return flat
}

// chooseAlike joins alternatives that are better kept as one value, or gives nil.
func (m *machine) chooseAlike(alts []alt) value {
	for _, a := range alts {
		switch v := a.value.(type) {
		case boolean:
			if slices.ContainsFunc(alts, func(a alt) bool { _, ok := a.value.(*text); return ok }) {
				return nil
			}
			return boolean{m.truth(&choice{alts})}
		case *tuple:
			joined := make(tuple, len(*v))
			for i := range joined {
				components := make([]alt, len(alts))
				for j, a := range alts {
					components[j] = alt{a.when, m.component(a.value, i)}
				}
				joined[i] = m.choose(components)
			}
			return &joined
		}
	}
	if key := keyOrOverride(alts); key != nil {
		return key
	}
	return m.settings.settingOrDefault(alts)
}

// keyOrOverride recognises "the original key from a header, else the key", as
// retries use it. Either way it is the key that the event was published with.
func keyOrOverride(alts []alt) value {
	if len(alts) != 2 {
		return nil
	}
	for i, a := range alts {
		key, _ := a.value.(*unknown)
		header, _ := alts[1-i].value.(*unknown)
		if key != nil && header != nil && key.subject != nil && key.subject.Field == facts.FieldKey && header.subject != nil &&
			header.subject.Field == facts.FieldHeader {
			return key
		}
	}
	return nil
}

// component gives one of the results of a call.
func (m *machine) component(v value, i int) value {
	switch v := v.(type) {
	case *tuple:
		if i < len(*v) {
			return (*v)[i]
		}
	case *choice:
		return m.each(v, func(v value) value { return m.component(v, i) })
	}
	if i == 0 {
		return v
	}
	if u, ok := v.(*unknown); ok {
		d := u.derived(u.name, nil)
		d.kind = result
		return d
	}
	return &unknown{kind: result}
}

// merge gives a where when holds, and b elsewhere.
func (m *machine) merge(when *logic.Cond, a, b value) value {
	if a == b || when == logic.True || b == nil {
		return a
	}
	switch a := a.(type) {
	case *record:
		if b, ok := b.(*record); ok && a.typ == b.typ && a.rest == b.rest {
			return m.mergeRecords(when, a, b)
		}
	case *list:
		if b, ok := b.(*list); ok {
			return m.mergeLists(when, a, b)
		}
		if b == (null{}) {
			return m.mergeLists(when, a, &list{})
		}
	}
	return m.choose([]alt{{m.space.Not(when), b}, {when, a}})
}

func (m *machine) mergeRecords(when *logic.Cond, a, b *record) value {
	merged := &record{typ: a.typ, rest: a.rest, fields: slices.Clone(a.fields)}
	for i, f := range a.fields {
		if i >= len(b.fields) || b.fields[i] != f {
			merged.fields[i].value = m.merge(when, f.value, m.ownField(b, f.name))
		}
	}
	for i, f := range b.fields {
		if i < len(a.fields) && a.fields[i].name == f.name {
			continue
		}
		if _, inA := a.lookup(f.name); !inA {
			merged.fields = append(merged.fields, field{f.name, m.merge(when, m.ownField(a, f.name), f.value)})
		}
	}
	return merged
}

func (m *machine) mergeLists(when *logic.Cond, a, b *list) value {
	shared := min(len(a.items.all), len(b.items.all))
	if a.items.longest != b.items.longest {
		for shared = 0; shared < min(len(a.items.all), len(b.items.all)) && a.items.all[shared] == b.items.all[shared]; {
			shared++
		}
	}
	merged := &list{typ: a.typ, items: sequence[alt]{all: a.items.all[:shared]}, more: a.more}
	if merged.more == nil {
		merged.more = b.more
	}
	m.steps += shared / 16
	for _, side := range []alt{{m.space.Not(when), b}, {when, a}} {
		for _, item := range side.value.(*list).items.all[shared:] {
			if guard := m.space.Blur(m.space.And(side.when, item.when), m.effort.detail(maxGuard)); guard != logic.False {
				merged.items = merged.items.push(alt{guard, item.value})
			}
		}
	}
	return merged
}
