package application

import (
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var (
	// Build tools put values in place of @name@ before the file is read, so it need not be valid YAML.
	buildToken       = regexp.MustCompile(`(?m)(:[ \t]+)(@[\w.-]+@)[ \t]*$`)
	speaksOfMessages = regexp.MustCompile(`(?i)transports|amqp|rabbit|exchange|queue`)
	errorLine        = regexp.MustCompile(`^:(\d+): (not valid YAML: [^.'"]*)`)
)

// YAML gives the documents of a file. It reports false for one that exists and cannot be read.
func (l *Loader) YAML(path string) ([]*yaml.Node, bool) {
	text, _ := l.Text(path)
	documents, err := yamlfile.Parse("", []byte(buildToken.ReplaceAllString(text, `$1"$2"`)))
	if err != nil {
		// What the parser quotes of the file is left out: it may be a password.
		problem := facts.BrokenFile(l.At(path, 0), "not valid YAML", "check the indentation, which must be spaces, and the quotes")
		// Most of an application's settings say nothing of its messages.
		problem.Broken = speaksOfMessages.MatchString(text)
		if match := errorLine.FindStringSubmatch(err.Error()); match != nil {
			problem.At.Line, _ = strconv.Atoi(match[1])
			problem.Message = match[2]
		}
		problem.Message += "; none of the file was read"
		l.Report(problem)
	}
	return documents, err == nil
}

// MaxYAMLNodes bounds what aliases can expand one file to.
const MaxYAMLNodes = 100_000

// Pairs visits a mapping's keys and values, those that "<<" merges in first. Any other node has none.
func Pairs(n *yaml.Node, visit func(key, value *yaml.Node)) {
	budget := MaxYAMLNodes / 100
	pairs(n, visit, &budget)
}

func pairs(n *yaml.Node, visit func(key, value *yaml.Node), merges *int) {
	if n == nil || yamlfile.Resolve(n).Kind != yaml.MappingNode {
		return
	}
	content := yamlfile.Resolve(n).Content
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
			visit(yamlfile.Resolve(content[i]), yamlfile.Resolve(content[i+1]))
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
