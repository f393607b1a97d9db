package document

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(\s*[\w#].*?\n)?---[ \t]*(?:\n|\z)`)

// readFrontMatter takes the title and what the document is about. Other keys are for other tools.
// A fault in it is noted, and stops nothing: prose must not fail a build.
func readFrontMatter(d *catalog.Document) {
	match := frontMatter.FindStringSubmatchIndex(d.Markdown)
	if match == nil {
		return
	}
	lines := func(end int) int { return strings.Count(d.Markdown[:end], "\n") }
	if match[2] >= 0 {
		text, before := d.Markdown[match[2]:match[3]], lines(match[2])
		if parsed, err := parseAt(d, text, before); err != nil {
			readKeyByKey(d, text, before)
		} else if !readMappings(d, parsed) { // prose between two rules
			return
		}
	}
	d.Markdown = strings.Repeat("\n", lines(match[1])) + d.Markdown[match[1]:] // keeps the line numbers
}

func parseAt(d *catalog.Document, text string, linesBefore int) ([]*yaml.Node, error) {
	return yamlfile.Parse(d.File, []byte(strings.Repeat("\n", linesBefore)+text))
}

// topLevelKey matches a key with its value, which may go on in indented lines or a list.
var topLevelKey = regexp.MustCompile(`(?m)^([\w-]+):(.*)\n(?:[ \t-].*\n|\n)*`)

// maxKeys bounds the keys that are tried one by one.
const maxKeys = 200

// readKeyByKey saves what it can of front matter that is no YAML, as "title: Refunds: how they work" is not.
func readKeyByKey(d *catalog.Document, text string, before int) {
	for _, match := range topLevelKey.FindAllStringSubmatchIndex(text, maxKeys) {
		line := before + strings.Count(text[:match[0]], "\n")
		if parsed, err := parseAt(d, text[match[0]:match[1]], line); err == nil {
			readMappings(d, parsed)
			continue
		}
		key := text[match[2]:match[3]]
		if noteFault(d, line+1, "the value of "+key+" is not valid YAML"); strings.EqualFold(key, "title") {
			d.Title = strings.TrimSpace(text[match[4]:match[5]])
		}
	}
	if len(d.Faults) == 0 {
		noteFault(d, before+1, "the front matter is not valid YAML")
	}
}

func noteFault(d *catalog.Document, line int, message string) {
	d.Faults = append(d.Faults, catalog.Note{At: catalog.At{File: d.File, Line: line}, Message: message})
}

func readMappings(d *catalog.Document, parsed []*yaml.Node) (all bool) {
	for _, mapping := range parsed {
		if mapping.Kind != yaml.MappingNode {
			return false
		}
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			readKey(d, mapping.Content[i].Value, yamlfile.Resolve(mapping.Content[i+1]))
		}
	}
	return true
}

func readKey(d *catalog.Document, key string, value *yaml.Node) {
	if strings.EqualFold(key, "title") {
		d.Title = value.Value
	}
	kind, ok := kindOf(key)
	if !ok {
		return
	}
	names := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		names = value.Content
	}
	for _, name := range names {
		if name.Kind != yaml.ScalarNode || yamlfile.IsNull(name) {
			noteFault(d, name.Line, key+" takes a name or a list of names")
		} else {
			d.About = append(d.About, catalog.Reference{Kind: kind, Name: name.Value, Line: name.Line})
		}
	}
}
