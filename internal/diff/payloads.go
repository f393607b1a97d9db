package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// typePairs compares each type with the one that takes its place. A pair is
// reported once, however many events and types hold it, so that recursive
// and widely shared types cost no more than others.
type typePairs struct {
	before, after map[string]*wireType
	byID          map[[2]string]*typePair
	all           []*typePair
}

type typePair struct {
	sides[wireType]
	Payload
	// inner holds the pair of each field that has a type of its own on both sides.
	inner   map[string]*typePair
	holders []*typePair
	differs bool
}

func newTypePairs(before, after []catalog.Type) *typePairs {
	return &typePairs{before: wireTypes(before), after: wireTypes(after), byID: map[[2]string]*typePair{}}
}

// match pairs the types that an event's body had and has, for its publishers or
// for one reader, and gives those that are left over.
func (p *typePairs) match(before, after []string, event catalog.EventRef, reader string) (unpaired []Named) {
	was, is := lookUp(before, p.before), lookUp(after, p.after)
	// An unnamed struct's ID is its position, which says nothing once lines have moved.
	named := func(t *wireType) (string, bool) { return t.ID, !strings.HasPrefix(t.ID, facts.AnonymousType) }
	shaped := func(t *wireType) (string, bool) { return t.shape, true }
	remaining := func(*wireType) (string, bool) { return "", true }
	for _, likeness := range []func(*wireType) (string, bool){named, shaped, remaining} {
		waiting := map[string][]int{}
		for i, t := range was {
			if key, ok := likeness(t); ok {
				waiting[key] = append(waiting[key], i)
			}
		}
		for j, t := range is {
			if key, ok := likeness(t); ok && len(waiting[key]) > 0 {
				i := waiting[key][0]
				p.pair(was[i], t).usedFor(event, reader)
				was[i], is[j], waiting[key] = nil, nil, waiting[key][1:]
			}
		}
		paired := func(t *wireType) bool { return t == nil }
		was, is = slices.DeleteFunc(was, paired), slices.DeleteFunc(is, paired)
	}
	for _, t := range was {
		unpaired = append(unpaired, Named{Removed, t.Name})
	}
	for _, t := range is {
		unpaired = append(unpaired, Named{Added, t.Name})
	}
	return unpaired
}

// lookUp gives each type once, in the order of the source, which moving lines keeps.
func lookUp(ids []string, types map[string]*wireType) (found []*wireType) {
	for _, id := range ids {
		if types[id] != nil {
			found = append(found, types[id])
		}
	}
	place := func(t *wireType) (at catalog.At) {
		_ = at.UnmarshalText([]byte(t.ID)) // any text is some position
		return at
	}
	slices.SortFunc(found, func(a, b *wireType) int { return place(a).Compare(place(b)) })
	return slices.Compact(found)
}

func (p *typePairs) pair(before, after *wireType) *typePair {
	id := [2]string{before.ID, after.ID}
	if p.byID[id] == nil {
		pair := &typePair{sides: sides[wireType]{before, after}, Payload: Payload{Name: after.Name}, inner: map[string]*typePair{}}
		if before.Name != after.Name {
			pair.Was = before.Name
		}
		p.byID[id], p.all = pair, append(p.all, pair)
	}
	return p.byID[id]
}

func (t *typePair) usedFor(event catalog.EventRef, reader string) {
	if t.Events = append(t.Events, event); reader != "" {
		t.Readers = append(t.Readers, reader)
	}
}

// changed gives the pairs that differ at any depth: the bodies first, then what they hold.
func (p *typePairs) changed() []Payload {
	var differing []*typePair
	for i := 0; i < len(p.all); i++ { // the list grows meanwhile
		if p.explore(p.all[i]); p.all[i].differs {
			differing = append(differing, p.all[i])
		}
	}
	for i := 0; i < len(differing); i++ {
		for _, holder := range differing[i].holders {
			if !holder.differs {
				holder.differs, differing = true, append(differing, holder)
			}
		}
	}
	payloads := []Payload{}
	for _, pair := range p.all {
		if pair.differs {
			slices.Sort(pair.Readers)
			pair.Events, pair.Readers, pair.Fields = slices.Compact(pair.Events), slices.Compact(pair.Readers), pair.changedFields()
			payloads = append(payloads, pair.Payload)
		}
	}
	return payloads
}

func (p *typePairs) explore(pair *typePair) {
	pair.differs = pair.old.shape != pair.new.shape
	for name, f := range joined(pair.old.fields, pair.new.fields, cmp.Compare) {
		if f.change() == Changed && p.before[f.old.Ref] != nil && p.after[f.new.Ref] != nil {
			inner := p.pair(p.before[f.old.Ref], p.after[f.new.Ref])
			pair.inner[name], inner.holders = inner, append(inner.holders, pair)
		}
	}
}

func (t *typePair) changedFields() (fields []Field) {
	for name, f := range joined(t.old.fields, t.new.fields, cmp.Compare) {
		field := Field{Change: f.change(), Name: name}
		if field.Change != Changed || onWire(f.old) != onWire(f.new) {
			field.Old, field.New = fieldType(f.old), fieldType(f.new)
		}
		if inner := t.inner[name]; inner != nil && inner != t && inner.differs {
			field.Within = inner.Name
		}
		if field.Old != nil || field.New != nil || field.Within != "" {
			fields = append(fields, field)
		}
	}
	// What may break a reader comes first.
	order := []Change{Removed, Changed, Added}
	slices.SortStableFunc(fields, func(a, b Field) int { return slices.Index(order, a.Change) - slices.Index(order, b.Change) })
	return fields
}
