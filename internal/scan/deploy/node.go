package deploy

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
	"gopkg.in/ini.v1"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
)

// Node is a file of settings, or a part of one, in whatever format.
type Node struct {
	// Name is its key, or its index in a list.
	Name string
	Value
	children []*Node
}

// Children gives the entries of a map or the items of a list. The node may be nil.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.children
}

// Key is the way to a value in a file of settings. A name on it may hold dots, as a routing key does.
type Key string

const keySeparator = "\x1f"

// KeyOf reads "broker.queue".
func KeyOf(dotted string) Key { return Key(strings.ReplaceAll(dotted, ".", keySeparator)) }

// Child gives the key of an entry or an item.
func (k Key) Child(name string) Key {
	return Key(strings.TrimPrefix(string(k)+keySeparator+name, keySeparator))
}

func (k Key) String() string { return strings.ReplaceAll(string(k), keySeparator, ".") }

// find takes names in any spelling, as the libraries differ on that. It also takes a file's "broker.queue" for two names.
func (n *Node) find(key Key) *Node {
	if key == "" {
		return n
	}
	first, rest, _ := strings.Cut(string(key), keySeparator)
	for _, same := range []func(string) bool{
		func(name string) bool { return name == first },
		func(name string) bool { return relaxed(name) == relaxed(first) },
	} {
		for _, child := range slices.Backward(n.Children()) {
			if same(child.Name) {
				return child.find(Key(rest))
			} else if rest != "" && strings.EqualFold(child.Name, key.String()) {
				return child
			}
		}
	}
	return nil
}

func (f *file) parse() *Node {
	switch f.format {
	case dotenvFormat:
		return f.parseDotenv()
	case yamlFormat, jsonFormat:
		if documents := f.documents(); len(documents) > 0 {
			budget := yamlfile.MaxNodes
			return f.fromYAML("", documents[0], &budget)
		}
	case tomlFormat:
		return f.parseTOML()
	case iniFormat:
		return f.parseINI()
	default:
	}
	return nil
}

var errorLine = regexp.MustCompile(`^:(\d+):`)

// documents reads JSON too, which is YAML once it is indented with spaces.
func (f *file) documents() []*yaml.Node {
	text, name := f.text(), "YAML"
	if f.format == jsonFormat {
		text, name = strings.ReplaceAll(text, "\t", " "), "JSON"
	}
	documents, err := yamlfile.Parse("", []byte(text))
	if line := 0; err != nil || f.format == jsonFormat && text != "" && !json.Valid([]byte(text)) {
		if match := errorLine.FindStringSubmatch(fmt.Sprint(err)); match != nil {
			line, _ = strconv.Atoi(match[1])
		}
		f.passOver(line, name)
		return nil
	}
	return documents
}

func (f *file) fromYAML(name string, n *yaml.Node, budget *int) *Node {
	const aliasCost = 100 // it also ends an alias that holds itself before the stack does
	if *budget--; n.Kind == yaml.AliasNode {
		*budget -= aliasCost
	}
	n = yamlfile.Resolve(n)
	node := &Node{Name: name, Value: f.value("", n.Line)}
	switch {
	case *budget < 0:
	case n.Kind == yaml.MappingNode:
		yamlfile.Pairs(n, func(key, value *yaml.Node) {
			node.children = append(node.children, f.fromYAML(key.Value, value, budget))
		})
	case n.Kind == yaml.SequenceNode:
		for i, item := range n.Content {
			node.addItem(f.fromYAML(strconv.Itoa(i), item, budget))
		}
	case !yamlfile.IsNull(n):
		node.Text = n.Value
	}
	return node
}

func (n *Node) addItem(item *Node) {
	if n.children = append(n.children, item); item.children == nil {
		n.Items = append(n.Items, item.Text)
	}
}

func (f *file) parseTOML() *Node {
	var document map[string]any
	if err := toml.Unmarshal([]byte(f.text()), &document); err != nil {
		line := 0
		if failure, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = failure.Position()
		}
		f.passOver(line, "TOML")
		return nil
	}
	return f.fromPlain("", document, keyLinesOf(f.text()), 0)
}

func (f *file) parseINI() *Node {
	document, err := ini.Load([]byte(f.text()))
	if err != nil {
		f.passOver(0, "INI")
		return nil
	}
	sections := map[string]any{}
	for _, section := range document.Sections() {
		keys := sections
		if section.Name() != ini.DefaultSection {
			keys = map[string]any{}
			sections[section.Name()] = keys
		}
		for _, key := range section.Keys() {
			keys[key.Name()] = key.Value()
		}
	}
	return f.fromPlain("", sections, keyLinesOf(f.text()), 0)
}

// keyLines holds the lines on which each word stands before an "=" or in a heading. The parsers of TOML and INI keep no lines.
type keyLines map[string][]int

var keyOrHeading = regexp.MustCompile(`([\w-]+)["']?\s*[=:.\]]`)

func keyLinesOf(text string) keyLines {
	lines := keyLines{}
	for i, line := range strings.Split(text, "\n") {
		if trimmed := strings.TrimSpace(line); !strings.HasPrefix(trimmed, "#") && !strings.HasPrefix(trimmed, ";") {
			for _, match := range keyOrHeading.FindAllStringSubmatch(line, -1) {
				lines[match[1]] = append(lines[match[1]], i+1)
			}
		}
	}
	return lines
}

// first gives the first line of a key from a line on, or else that line.
func (lines keyLines) first(key string, from int) int {
	if i, _ := slices.BinarySearch(lines[key], from); i < len(lines[key]) {
		return lines[key][i]
	}
	return from
}

func (f *file) fromPlain(name string, v any, lines keyLines, line int) *Node {
	node := &Node{Name: name, Value: f.value("", line)}
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			node.children = append(node.children, f.fromPlain(key, v[key], lines, lines.first(key, line)))
		}
	case []any:
		for i, item := range v {
			node.addItem(f.fromPlain(strconv.Itoa(i), item, lines, line))
			if _, isTable := item.(map[string]any); isTable { // each has the heading again
				line = lines.first(name, line+1)
			}
		}
	default:
		node.Text = fmt.Sprint(v)
	}
	return node
}
