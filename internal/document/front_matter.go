package document

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(\s*[\w#].*?\n)?---[ \t]*(?:\n|\z)`)

// readFrontMatter takes the title and what the document is about. Other keys are for other tools.
func readFrontMatter(d *catalog.Document) error {
	match := frontMatter.FindStringSubmatchIndex(d.Markdown)
	if match == nil {
		return nil
	}
	blank := func(end int) string { return strings.Repeat("\n", strings.Count(d.Markdown[:end], "\n")) } // keeps the line numbers
	var parsed []*yaml.Node
	if match[2] >= 0 {
		var err error
		if parsed, err = yamlfile.Parse(d.File, []byte(blank(match[2])+d.Markdown[match[2]:match[3]])); err != nil {
			return err
		}
	}
	for _, mapping := range parsed {
		if mapping.Kind != yaml.MappingNode { // prose between two rules
			return nil
		}
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if err := readKey(d, mapping.Content[i].Value, yamlfile.Resolve(mapping.Content[i+1])); err != nil {
				return err
			}
		}
	}
	d.Markdown = blank(match[1]) + d.Markdown[match[1]:]
	return nil
}

func readKey(d *catalog.Document, key string, value *yaml.Node) error {
	if strings.EqualFold(key, "title") {
		d.Title = value.Value
	}
	kind, ok := kindOf(key)
	if !ok {
		return nil
	}
	names := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		names = value.Content
	}
	for _, name := range names {
		if name.Kind != yaml.ScalarNode || yamlfile.IsNull(name) {
			return fmt.Errorf("%s:%d: %s takes a name or a list of names; put one in quotes if it has { or *", d.File, name.Line, key)
		}
		d.About = append(d.About, catalog.Reference{Kind: kind, Name: name.Value, Line: name.Line})
	}
	return nil
}
