package terraform

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Resource is one instance of a resource block.
type Resource struct {
	Type, Address string
	At            facts.Position
	// Unknown lists the attributes that were asked for and turned out not to be known.
	Unknown []string

	value cty.Value
}

// attribute takes "name" or "block.name", and gives null for one that is not set.
func (r *Resource) attribute(path string) cty.Value {
	v := r.value
	for name := range strings.SplitSeq(path, ".") {
		if v.Type().IsTupleType() && v.IsKnown() && !v.IsNull() && v.LengthInt() == 1 {
			v = v.Index(cty.Zero)
		}
		if !v.IsKnown() {
			return v
		}
		if v.IsNull() || !v.Type().IsObjectType() || !v.Type().HasAttribute(name) {
			return cty.NullVal(cty.DynamicPseudoType)
		}
		v = v.GetAttr(name)
	}
	return v
}

func (r *Resource) text(v cty.Value, path string) *string {
	v, err := convert.Convert(v, cty.String)
	if err != nil || !v.IsKnown() {
		r.Unknown = append(r.Unknown, path)
		return nil
	}
	if v.IsNull() {
		return nil
	}
	return new(v.AsString())
}

// Text gives a string, number or Boolean as text, or nil if it is not set or not known.
func (r *Resource) Text(path string) *string { return r.text(r.attribute(path), path) }

// TextMap gives the known entries of a map of strings.
func (r *Resource) TextMap(path string) map[string]string {
	v := r.attribute(path)
	if v.IsNull() {
		return nil
	}
	if !v.IsKnown() || !v.Type().IsObjectType() && !v.Type().IsMapType() {
		r.Unknown = append(r.Unknown, path)
		return nil
	}
	texts, entries := map[string]string{}, v.AsValueMap()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if text := r.text(entries[name], path+"."+name); text != nil {
			texts[name] = *text
		}
	}
	return texts
}
