//go:build cgo

package java

import (
	binding "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

var grammar = syntax.NewGrammar(binding.Language, syntax.Options{KeepsTokens: []string{"modifiers"}})
