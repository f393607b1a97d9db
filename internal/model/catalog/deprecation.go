package catalog

import (
	"cmp"
	"regexp"
	"strings"
)

var deprecatedParagraph = regexp.MustCompile(`(?ims)^[ \t]*(?:Deprecated:|@deprecated\b)(.*?)(?:\n[ \t]*\n|\z)`)

// Deprecation gives what a doc comment says after "Deprecated:", or "" if it has no such line.
func Deprecation(doc string) string {
	match := deprecatedParagraph.FindStringSubmatch(doc)
	if match == nil {
		return ""
	}
	return cmp.Or(strings.Join(strings.Fields(match[1]), " "), "no reason is given")
}

// Description gives the event's comment without the notice that Deprecated holds.
func (e *Event) Description() string {
	notice := deprecatedParagraph.FindStringIndex(e.Doc)
	if notice == nil || e.Deprecated == "" {
		return e.Doc
	}
	return e.Doc[:notice[0]] + e.Doc[notice[1]:]
}
