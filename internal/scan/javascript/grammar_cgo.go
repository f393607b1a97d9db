//go:build cgo

package javascript

import (
	binding "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

var options = syntax.Options{KeepsTokens: []string{
	"method_definition", "public_field_definition", "property_signature", "export_statement", "required_parameter", "optional_parameter", "import_statement",
}}

// The grammar with markup also reads JavaScript. It cannot read TypeScript's older casts.
var (
	typed      = syntax.NewGrammar(binding.LanguageTypescript, options)
	withMarkup = syntax.NewGrammar(binding.LanguageTSX, options)
)
