//go:build !cgo

package php

import "github.com/evcatalog/evcatalog/internal/scan/engine/syntax"

var grammar syntax.Grammar
