// Package yamlfile parses YAML into nodes, which keep their lines.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v4"
)

// maxSize is lower than for other files, as the nodes take a hundred times the memory of their text.
const maxSize = 16 << 20

// Parse gives the top node of each document that has content.
func Parse(path string, text []byte) ([]*yaml.Node, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB, the most that a YAML file may be: split it", path, maxSize>>20)
	}
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, describe(path, err)
		}
		if len(document.Content) > 0 && !IsNull(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
}

func describe(path string, err error) error {
	if failure, ok := errors.AsType[*yaml.LoadError](err); ok {
		return fmt.Errorf("%s:%d: not valid YAML: %s. Check the indentation, which must be spaces, and the quotes",
			path, max(failure.Mark.Line, 1), failure.Message)
	}
	return fmt.Errorf("%s: not valid YAML: %w", path, err)
}

// Resolve follows an alias.
func Resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// IsNull reports whether a value was left out or written as null.
func IsNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }
