//go:build !cgo

package javascript

import "github.com/evcatalog/evcatalog/internal/scan/engine/syntax"

var typed, withMarkup syntax.Grammar
