package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
)

// reader walks a YAML document and collects every mistake in it, each with its line.
type reader struct {
	path  string
	known Vocabulary
	errs  []error
}

// fields says how to read each key of a mapping.
type fields map[string]func(*yaml.Node)

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	r.errs = append(r.errs, fmt.Errorf("%s:%d: %s", r.path, n.Line, fmt.Sprintf(format, args...)))
}

func (r *reader) check(n *yaml.Node, err error) {
	if err != nil {
		r.fail(n, "%v", err)
	}
}

func (r *reader) entries(n *yaml.Node, visit func(key, value *yaml.Node)) {
	if n.Kind != yaml.MappingNode {
		if !yamlfile.IsNull(n) {
			r.fail(n, "expected keys with values here, such as name: value")
		}
		return
	}
	firstLine := map[string]int{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		if line, repeated := firstLine[key.Value]; repeated {
			r.fail(key, "%q is already given on line %d: keep one of the two", key.Value, line)
		}
		firstLine[key.Value] = key.Line
		visit(key, yamlfile.Resolve(n.Content[i+1]))
	}
}

func (r *reader) fields(n *yaml.Node, known fields) {
	r.entries(n, func(key, value *yaml.Node) {
		if read := known[strings.ToLower(key.Value)]; read != nil {
			read(value)
			return
		}
		nearest, _ := spelling.Nearest(key.Value, slices.Sorted(maps.Keys(known)))
		r.fail(key, "unknown key %q: the nearest valid key is %q", key.Value, nearest)
	})
}

func (r *reader) text(n *yaml.Node) string {
	if n.Kind != yaml.ScalarNode {
		r.fail(n, "expected one value here; put it in quotes if it starts with {, [ or *")
	}
	if yamlfile.IsNull(n) {
		return ""
	}
	return n.Value
}

func (r *reader) into(target *string) func(*yaml.Node) {
	return func(n *yaml.Node) { *target = r.text(n) }
}

func (r *reader) checked(target *string, check func(string) error) func(*yaml.Node) {
	return func(n *yaml.Node) {
		*target = r.text(n)
		r.check(n, check(*target))
	}
}

func (r *reader) oneOf(n *yaml.Node, allowed ...string) string {
	word := strings.ToLower(r.text(n))
	if !slices.Contains(allowed, word) {
		r.fail(n, "%q is not allowed here: write one of %s", n.Value, strings.Join(allowed, ", "))
	}
	return word
}

func (r *reader) flag(n *yaml.Node) bool {
	return slices.Contains([]string{"true", "yes"}, r.oneOf(n, "true", "false", "yes", "no"))
}

// items takes one value for a list of one.
func items(n *yaml.Node) (all []*yaml.Node) {
	if yamlfile.IsNull(n) {
		return nil
	} else if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	for _, item := range n.Content {
		all = append(all, yamlfile.Resolve(item))
	}
	return all
}

func (r *reader) list(n *yaml.Node) (values []string) {
	for _, item := range items(n) {
		values = append(values, r.text(item))
	}
	return values
}
