//go:build cgo

package python

import (
	binding "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

var grammar = syntax.NewGrammar(binding.Language, syntax.Options{KeepsTokens: []string{"slice"}})
