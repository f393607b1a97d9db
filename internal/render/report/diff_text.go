package report

import (
	"math"

	"github.com/evcatalog/evcatalog/internal/diff"
)

var (
	diffSigns  = map[diff.Change]string{diff.Added: "+", diff.Removed: "-", diff.Changed: "~", "": " "}
	diffStyles = map[diff.Change]style{diff.Added: green, diff.Removed: yellow}
)

// Diff prints every change, the most urgent first, then how many there are.
func (t *Terminal) Diff(d *diff.Diff) error {
	asIs := func(s string) string { return s }
	w := diffWording{Diff: d, listed: math.MaxInt, name: asIs, sentence: asIs, key: func(s string) string { return `"` + s + `"` }}
	for s := range w.statements {
		if s.gap {
			t.line(0, t.paint(red, "! %s", s.text))
		} else {
			t.line(0, t.paint(bold, "%s %s", diffSigns[s.change], s.text))
		}
		for _, detail := range s.details {
			if detail.gap {
				t.line(1, t.paint(red, "! %s", detail.text))
			} else {
				t.line(1, t.paint(diffStyles[detail.change], "%s %s", diffSigns[detail.change], detail.text))
			}
		}
		t.line(0)
	}
	t.line(0, t.paint(bold, "%s", w.summary()))
	return t.err
}
