package symfony

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

const taggedIterator = "!tagged_iterator"

// tagged gives the services that have a tag, in no known order. The list is open where code may tag more.
func (s *scanner) tagged(tag string) interpret.Value {
	found := &interpret.List{}
	for _, class := range s.Classes {
		if class.Instantiable() && s.hasTag(class, tag) && !s.leftOut(class) {
			found.Entries = append(found.Entries, interpret.Entry{Value: s.Instance(class), At: class.At})
		}
	}
	if len(found.Entries) == 0 {
		return nil
	}
	found.Open = s.Graph.Calls("addTag") || s.loadsMoreServices() || !s.unreadTags.IsZero()
	return found
}

func (s *scanner) hasTag(class *ir.Class, tag string) bool {
	for _, above := range s.Lineage(class) {
		for _, a := range above.Annotations {
			if a.Type.Short() == "AutoconfigureTag" && cmp.Or(text(s.Evaluate(above, a.Arg(0, "name"))), above.Name) == tag ||
				a.Type.Short() == "Autoconfigure" && tagsNamed(tag, interpret.AsList(s.Evaluate(above, a.Arg(0, "tags")))) != nil {
				return true
			}
		}
	}
	return slices.ContainsFunc(s.definitions(class), func(definition *interpret.List) bool { return tagsNamed(tag, child(definition, "tags")) != nil })
}
