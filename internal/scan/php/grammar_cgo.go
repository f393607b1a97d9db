//go:build cgo

package php

import (
	binding "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// Variables are a third of a file, and their text says all.
var grammar = syntax.NewGrammar(binding.LanguagePHP, syntax.Options{Leaf: "variable_name"})
