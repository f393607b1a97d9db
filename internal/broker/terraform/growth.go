package terraform

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
)

var hugeWidth = regexp.MustCompile(`%[^a-zA-Z%]*\d{4}`)

// growth gives, for the functions whose result can be far larger than their arguments, about how large it can be.
var growth = map[string]func(args []cty.Value) float64{
	"setproduct": func(args []cty.Value) float64 {
		product := float64(len(args))
		for _, arg := range args {
			product *= lengthOf(arg)
		}
		return product
	},
	"join":       func(args []cty.Value) float64 { return lengthOf(args[0]) * lengthOf(args[len(args)-1]) / bytesPerUnit },
	"replace":    func(args []cty.Value) float64 { return lengthOf(args[0]) * lengthOf(args[len(args)-1]) / bytesPerUnit },
	"split":      func(args []cty.Value) float64 { return lengthOf(args[len(args)-1]) / 4 },
	"yamldecode": decoded,
	"jsondecode": decoded,
	"format":     formatted,
	"formatlist": formatted,
}

func formatted(args []cty.Value) float64 {
	if hugeWidth.MatchString(textOf(args[0])) {
		return maxValueSize + 1
	}
	return lengthOf(args[0]) * float64(sizeOf(cty.TupleVal(args[1:]), maxValueSize)) / bytesPerUnit
}

// decoded follows YAML's aliases. Text that does not parse is the function's to refuse, unless it may nest too deep for it.
func decoded(args []cty.Value) float64 {
	text := []byte(textOf(args[0]))
	if json.Valid(text) {
		return float64(bytes.Count(text, []byte(",")))
	}
	documents, err := yamlfile.Parse("", text)
	if err != nil || len(documents) == 0 {
		return float64(len(text)) * maxValueSize / (1 << 16)
	}
	return expanded(documents[0], map[*yaml.Node]float64{})
}

func expanded(n *yaml.Node, known map[*yaml.Node]float64) float64 {
	n = yamlfile.Resolve(n)
	if _, seen := known[n]; !seen {
		known[n] = maxValueSize // what a node within itself counts as
		size := 1.0
		for _, child := range n.Content {
			size += expanded(child, known)
		}
		known[n] = size
	}
	return known[n]
}

func textOf(v cty.Value) string {
	if !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
		return ""
	}
	return v.AsString()
}

func lengthOf(v cty.Value) float64 {
	switch {
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		return float64(len(v.AsString()))
	case v.CanIterateElements():
		return float64(v.LengthInt())
	}
	return 1
}

// bounded refuses a call before it makes too much.
func (e *evaluator) bounded(name string, f function.Function) function.Function {
	if growth[name] == nil {
		return f
	}
	return variadic(func(args []cty.Value) (cty.Value, error) {
		if len(args) > 0 && growth[name](args) > maxValueSize {
			e.tooLarge(e.calling)
			return cty.DynamicVal, nil
		}
		return f.Call(args)
	})
}
