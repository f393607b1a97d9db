package java

import (
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

// Stand-ins that the grammar takes as part of a name. Each is as long as what it replaces, so that positions hold.
const (
	patternDot     = "$"
	unnamedPattern = "$_"
)

func blanked(text string) string { return strings.Repeat(" ", len(text)) }

// repairs rewrites valid Java that the grammar rejects. Each changes the first group of its pattern.
var repairs = []struct {
	pattern *regexp.Regexp
	rewrite func(string) string
}{
	{regexp.MustCompile(`(?m)^[ \t]*(import module [\w.]+;)`), blanked},
	{regexp.MustCompile(`\b(?:case|instanceof)\s+(final)\s`), blanked},
	{regexp.MustCompile(`(@\w+)\s*\.\.\.`), blanked},
	{regexp.MustCompile(`\b(?:case|instanceof)\s+((?:\w+\.)+[A-Z]\w*)\s*\(`), func(name string) string { return strings.ReplaceAll(name, ".", patternDot) }},
	{regexp.MustCompile(`\bcase\s+((?:[\w.]+ _\s*,\s*)+[\w.]+ _)\s*(?:->|:|when\b)`), func(all string) string {
		return strings.ReplaceAll(all, " _", unnamedPattern)
	}},
}

func parse(text string) syntax.Tree {
	tree := syntax.Parse(grammar, text)
	if len(tree.Rejections) == 0 {
		return tree
	}
	repaired := []byte(text)
	for _, r := range repairs {
		for _, match := range r.pattern.FindAllSubmatchIndex(repaired, -1) {
			copy(repaired[match[2]:], r.rewrite(string(repaired[match[2]:match[3]])))
		}
	}
	if string(repaired) == text {
		return tree
	}
	return syntax.Parse(grammar, string(repaired))
}
