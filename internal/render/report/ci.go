package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Locator gives the path from the repository's root of a file that a catalogue
// names, or "" if the repository does not hold it.
type Locator func(file string) string

// noFile stands in for a path, because GitHub code scanning and GitLab refuse a finding without one.
const noFile = "no-file-in-repository"

// place gives a position from the repository's root, or none.
func (locate Locator) place(at catalog.At) catalog.At {
	if !at.IsZero() {
		at.File = locate(at.File)
	}
	return at
}

// anchor gives a position that is never empty.
func (locate Locator) anchor(at catalog.At) (path string, line int) {
	if at = locate.place(at); at.IsZero() {
		return noFile, 1
	}
	return at.File, max(at.Line, 1)
}

// headline gives a finding's message, with its position if nothing can link to that.
func (locate Locator) headline(f catalog.Finding) string {
	if !f.At.IsZero() && locate.place(f.At).IsZero() {
		return inert(f.At.FileLine() + ": " + f.Message)
	}
	return inert(f.Message)
}

func (locate Locator) note(n catalog.Note) string {
	if n.At.IsZero() {
		return inert(n.Message)
	}
	if at := locate.place(n.At); !at.IsZero() {
		n.At = at
	}
	return inert(n.At.FileLine() + ": " + n.Message)
}

// lines gives all that a finding says.
func (locate Locator) lines(f catalog.Finding) []string {
	lines := []string{locate.headline(f)}
	for _, n := range f.Related {
		lines = append(lines, locate.note(n))
	}
	if f.Fix != "" {
		lines = append(lines, "fix: "+inert(f.Fix))
	}
	return lines
}

// inert makes text safe for a terminal and for the middle of a CI log's line.
func inert(text string) string { return workflowCommand.Replace(Printable(text)) }

// fingerprints gives each finding its own, since both hosts show only one of those that share one.
func fingerprints(findings []catalog.Finding) []string {
	unique, seen := make([]string, len(findings)), map[string]int{}
	for i, f := range findings {
		id := cmp.Or(f.Fingerprint, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q", f.Rule, f.Subject))))
		if seen[id]++; seen[id] > 1 {
			id = fmt.Sprint(id, ":", seen[id])
		}
		unique[i] = id
	}
	return unique
}
