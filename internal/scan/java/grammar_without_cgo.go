//go:build !cgo

package java

import "github.com/evcatalog/evcatalog/internal/scan/engine/syntax"

var grammar syntax.Grammar
