package terraform

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
)

// pure holds the functions that depend only on their arguments.
var pure = map[string]function.Function{
	"abs": stdlib.AbsoluteFunc, "can": tryfunc.CanFunc, "ceil": stdlib.CeilFunc, "chomp": stdlib.ChompFunc, "chunklist": stdlib.ChunklistFunc,
	"coalesce": coalesce, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
	"contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
	"endswith": stringTest(strings.HasSuffix), "flatten": stdlib.FlattenFunc, "floor": stdlib.FloorFunc, "format": stdlib.FormatFunc,
	"formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
	"keys": stdlib.KeysFunc, "length": length, "lookup": lookup, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc,
	"min": stdlib.MinFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "replace": replace,
	"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
	"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
	"split": stdlib.SplitFunc, "startswith": stringTest(strings.HasPrefix), "strcontains": stringTest(strings.Contains), "substr": stdlib.SubstrFunc,
	"title": stdlib.TitleFunc, "tobool": stdlib.MakeToFunc(cty.Bool), "tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)), "tonumber": stdlib.MakeToFunc(cty.Number),
	"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String), "trim": stdlib.TrimFunc,
	"trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "try": tryfunc.TryFunc,
	"upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc, "yamldecode": ctyyaml.YAMLDecodeFunc, "zipmap": stdlib.ZipmapFunc,
}

// functionsCalled makes a function that it lacks give unknown rather than fail,
// or try() would wrongly take its fallback.
func (m *module) functionsCalled() map[string]function.Function {
	library := map[string]function.Function{}
	for name := range m.functions {
		library[name] = variadic(func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })
		if f, ok := pure[name]; ok {
			library[name] = m.bounded(name, f)
		}
	}
	library["file"] = ofStrings(1, func(args []string) (cty.Value, error) {
		if !m.mayInclude(m.resolve(args[0])) {
			return cty.DynamicVal, nil
		}
		text, err := textfile.Read(m.resolve(args[0]))
		return cty.StringVal(string(text)), err
	})
	library["fileset"] = ofStrings(2, func(args []string) (cty.Value, error) {
		if strings.Contains(args[1], "**") || strings.Contains(args[1], "{") || !m.mayInclude(m.resolve(args[0])) { // the first two are beyond fs.Glob
			return cty.DynamicVal, nil
		}
		names, err := fs.Glob(os.DirFS(m.resolve(args[0])), args[1])
		set := cty.NewValueSet(cty.String)
		for _, name := range names {
			if !m.mayInclude(filepath.Join(m.resolve(args[0]), name)) {
				return cty.DynamicVal, nil
			}
			set.Add(cty.StringVal(name))
		}
		return cty.SetValFromValueSet(set), err
	})
	return library
}

func (m *module) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(m.rootDir, path)
}

var errArguments = errors.New("wrong arguments")

// variadic gives unknown if an argument is unknown.
func variadic(call func([]cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args) },
	})
}

func ofStrings(count int, call func([]string) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.String},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if len(args) != count {
				return cty.NilVal, errArguments
			}
			var texts []string
			for _, arg := range args {
				texts = append(texts, arg.AsString())
			}
			return call(texts)
		},
	})
}

func stringTest(test func(s, part string) bool) function.Function {
	return ofStrings(2, func(args []string) (cty.Value, error) { return cty.BoolVal(test(args[0], args[1])), nil })
}

// Terraform's own versions of these four differ from cty's.
var (
	replace = ofStrings(3, func(args []string) (cty.Value, error) {
		text, old, replacement := cty.StringVal(args[0]), args[1], cty.StringVal(args[2])
		if len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
			return stdlib.RegexReplace(text, cty.StringVal(old[1:len(old)-1]), replacement)
		}
		return stdlib.Replace(text, cty.StringVal(old), replacement)
	})
	coalesce = variadic(func(args []cty.Value) (cty.Value, error) {
		for _, arg := range args {
			if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
				return arg, nil
			}
		}
		return cty.NilVal, errArguments
	})
	length = variadic(func(args []cty.Value) (cty.Value, error) {
		switch {
		case len(args) != 1 || args[0].IsNull():
		case args[0].Type() == cty.String:
			return stdlib.Strlen(args[0])
		case args[0].Type().IsObjectType():
			return cty.NumberIntVal(int64(args[0].LengthInt())), nil
		case args[0].CanIterateElements():
			return args[0].Length(), nil
		}
		return cty.NilVal, errArguments
	})
	lookup = variadic(func(args []cty.Value) (cty.Value, error) {
		if len(args) < 2 || args[0].IsNull() {
			return cty.NilVal, errArguments
		}
		v, diagnostics := hcl.Index(args[0], args[1], nil)
		if !diagnostics.HasErrors() {
			return v, nil
		} else if len(args) == 3 {
			return args[2], nil
		}
		return cty.NilVal, diagnostics
	})
)
