package terraform

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// scope holds "each" or "count" for one instance.
type scope map[string]cty.Value

// repetition is the instances that count or for_each makes of a block.
type repetition struct {
	scopes []scope
	// keys is not nil for for_each.
	keys             []string
	counted, unknown bool
}

func (m *module) repeat(block *hclsyntax.Block) (r repetition) {
	if attribute := block.Body.Attributes["for_each"]; attribute != nil {
		r = forEach(m.evaluate(attribute.Expr, nil))
	} else if attribute := block.Body.Attributes["count"]; attribute != nil {
		r = count(m.evaluate(attribute.Expr, nil))
	} else {
		r.scopes = []scope{nil}
	}
	if m.instances += len(r.scopes); m.instances > maxInstances {
		m.fail(fmt.Errorf("%s: the configuration makes more than %d instances, the most that are read: export the broker's definitions instead",
			position(block), maxInstances))
		return repetition{unknown: true}
	}
	return r
}

func forEach(collection cty.Value) repetition {
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return repetition{unknown: true}
	}
	r := repetition{keys: []string{}}
	for key, value := range collection.Elements() {
		if !key.IsKnown() || key.IsNull() || key.Type() != cty.String {
			return repetition{unknown: true}
		}
		r.keys = append(r.keys, key.AsString())
		r.scopes = append(r.scopes, scope{"each": cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})})
	}
	return r
}

func count(v cty.Value) repetition {
	v, err := convert.Convert(v, cty.Number)
	if err != nil || !v.IsKnown() || v.IsNull() {
		return repetition{unknown: true}
	}
	r := repetition{counted: true}
	n, _ := v.AsBigFloat().Int64()
	for i := range min(n, maxInstances+1) {
		r.scopes = append(r.scopes, scope{"count": cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})})
	}
	return r
}

// gather gives the instances as a reference sees them: by key, by index, or the only one.
func (r repetition) gather(instances []cty.Value) cty.Value {
	switch {
	case r.unknown:
		return cty.DynamicVal
	case r.counted:
		return cty.TupleVal(instances)
	case r.keys == nil:
		return instances[0]
	}
	byKey := map[string]cty.Value{}
	for i, key := range r.keys {
		byKey[key] = instances[i]
	}
	return cty.ObjectVal(byKey)
}
