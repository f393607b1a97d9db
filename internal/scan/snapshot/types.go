package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// joinTypes gives each payload type once. Where one ID stands for several shapes, as
// with two versions of the contracts, each gets an ID of its own, so that they are compared.
func (j *joiner) joinTypes() (all []facts.Type) {
	count := map[string]int{}
	for _, s := range j.all {
		for _, t := range s.Facts.Types {
			count[t.ID]++
		}
	}
	shapes, variants := make([]map[string]string, len(j.all)), map[string]map[string]bool{}
	for i, s := range j.all {
		types := typesByID(s.Facts.Types)
		shapes[i] = map[string]string{}
		for id := range types {
			if count[id] > 1 {
				shapes[i][id] = shapeOf(types, id)
				mark(variants, id, shapes[i][id])
			}
		}
	}
	byID := map[string]facts.Type{}
	for i, s := range j.all {
		eachTypeID(&s.Facts, func(id *string) {
			if len(variants[*id]) > 1 && shapes[i][*id] != "" {
				*id += "@" + shapes[i][*id]
			}
		})
		for _, t := range s.Facts.Types {
			if known, seen := byID[t.ID]; !seen || j.places[known.At.File].Repository == nil && j.places[t.At.File].Repository != nil {
				byID[t.ID] = t
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		all = append(all, byID[id])
	}
	return all
}

func typesByID(types []facts.Type) map[string]facts.Type {
	byID := map[string]facts.Type{}
	for _, t := range types {
		byID[t.ID] = t
	}
	return byID
}

// reach visits a type and those that its fields lead to, unless they have been seen.
func reach(types map[string]facts.Type, id string, seen map[string]bool, visit func(facts.Type)) {
	for next := []string{id}; len(next) > 0; next = next[1:] {
		if t, known := types[next[0]]; known && !seen[t.ID] {
			seen[t.ID] = true
			visit(t)
			for _, f := range t.Fields {
				next = append(next, f.Ref)
			}
		}
	}
}

// shapeOf is a digest of a type on the wire, at any depth.
func shapeOf(types map[string]facts.Type, id string) string {
	sum := sha256.New()
	reach(types, id, map[string]bool{}, func(t facts.Type) {
		t.Doc, t.At, t.Fields = "", facts.Position{}, slices.Clone(t.Fields)
		for i := range t.Fields {
			t.Fields[i].Doc = ""
		}
		_ = json.NewEncoder(sum).Encode(t) // it holds only text and flags
	})
	return hex.EncodeToString(sum.Sum(nil)[:4])
}
