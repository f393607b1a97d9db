package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// wireType is a type with its fields by their names in JSON.
type wireType struct {
	catalog.Type
	fields map[string]*facts.TypeField
	// shape is equal for types whose own fields are.
	shape string
}

func wireTypes(types []catalog.Type) map[string]*wireType {
	byID := map[string]*wireType{}
	for _, t := range types {
		w := &wireType{Type: t, fields: map[string]*facts.TypeField{}}
		var shape []string
		for _, f := range t.Fields {
			w.fields[cmp.Or(f.JSON, f.Name)] = &f
			shape = append(shape, fmt.Sprintf("%q %+v", cmp.Or(f.JSON, f.Name), onWire(&f)))
		}
		slices.Sort(shape)
		w.Name, w.shape = cmp.Or(t.Name, t.ID), strings.Join(shape, ",")
		byID[t.ID] = w
	}
	return byID
}

func fieldType(f *facts.TypeField) *FieldType {
	if f == nil {
		return nil
	}
	return &FieldType{f.Type, f.Kind, f.Optional}
}

// containers matches the "[]" of "[]Item" and the "map[string]" of "map[string]Item".
var containers = regexp.MustCompile(`^(\*|\[\d*\]|map\[[^\]]*\])*`)

var sameSpelling = strings.NewReplacer("*", "", "interface{}", "any")

// onWire drops what of a type's spelling no message shows. A number's stays,
// since it tells the range.
func onWire(f *facts.TypeField) FieldType {
	t := *fieldType(f)
	switch {
	case f.Kind == "string", f.Kind == "boolean":
		t.Type = ""
	case f.Ref != "":
		t.Type = containers.FindString(f.Type)
	}
	t.Type = sameSpelling.Replace(t.Type)
	return t
}
