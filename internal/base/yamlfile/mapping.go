package yamlfile

import "go.yaml.in/yaml/v4"

// MaxNodes bounds what aliases can expand one file to.
const MaxNodes = 100_000

// Pairs visits a mapping's keys and values, those that "<<" merges in first. Any other node has none.
func Pairs(n *yaml.Node, visit func(key, value *yaml.Node)) {
	budget := MaxNodes / 100
	pairs(n, visit, &budget)
}

func pairs(n *yaml.Node, visit func(key, value *yaml.Node), merges *int) {
	if n == nil || Resolve(n).Kind != yaml.MappingNode {
		return
	}
	content := Resolve(n).Content
	for i := 0; i+1 < len(content); i += 2 {
		if content[i].Value != "<<" {
			continue
		}
		merged := []*yaml.Node{content[i+1]}
		if content[i+1].Kind == yaml.SequenceNode {
			merged = content[i+1].Content
		}
		for _, source := range merged {
			if *merges--; *merges > 0 {
				pairs(source, visit, merges)
			}
		}
	}
	for i := 0; i+1 < len(content); i += 2 {
		if content[i].Value != "<<" {
			visit(Resolve(content[i]), Resolve(content[i+1]))
		}
	}
}

// Child gives the value of a key in a mapping, or an empty node.
func Child(n *yaml.Node, name string) *yaml.Node {
	child := &yaml.Node{}
	Pairs(n, func(key, value *yaml.Node) {
		if key.Value == name {
			child = value
		}
	})
	return child
}
