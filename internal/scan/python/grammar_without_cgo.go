//go:build !cgo

package python

import "github.com/evcatalog/evcatalog/internal/scan/engine/syntax"

var grammar syntax.Grammar
