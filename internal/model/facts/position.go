package facts

import (
	"cmp"
	"fmt"
)

// Position is a place in a file. File is a slash path relative to the scan
// root; Line and Column are one-based, and zero when unknown.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// IsZero reports whether p names no file.
func (p Position) IsZero() bool { return p.File == "" }

// String gives as much of "file:line:column" as is known.
func (p Position) String() string {
	if p.Column == 0 {
		return p.FileLine()
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// FileLine gives the position without its column.
func (p Position) FileLine() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Compare orders positions by file, line and column.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Step is one stop on the way that a value took through the code.
type Step struct {
	At   Position `json:"at"`
	What string   `json:"what"`
}
