// Package convention holds naming templates, and the presets made of them.
package convention

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Template is the shape of a name, as in <vendor>.<system>[.<subsystem>].v<N>.<rest...>.
type Template struct {
	Text    string
	pattern *regexp.Regexp
	// names holds the placeholder of each group of the pattern.
	names []string
}

// Word is what a name has in the place of a placeholder.
type Word struct{ Placeholder, Text string }

var token = regexp.MustCompile(`<[^<>\[\]]+>|[^<>\[\]]+|.`)

// Parse reads a template.
func Parse(text string) (Template, error) {
	const longest = 255 // as for a name
	if text == "" || len(text) > longest {
		return Template{}, fmt.Errorf("a template has 1 to %d bytes, as in <service>.events", longest)
	}
	t, pattern, depth := Template{Text: text}, "", 0
	for _, part := range token.FindAllString(text, -1) {
		name, many := strings.CutSuffix(strings.Trim(part, "<>"), "...")
		switch {
		case part == "[":
			pattern, depth = pattern+"(?:", depth+1
		case part == "]" && depth > 0:
			pattern, depth = pattern+")?", depth-1
		case part == "]" || part == "<" || part == ">":
			return t, fmt.Errorf("the %s in %q has no partner: write placeholders as <name> and optional parts as [.<name>]", part, text)
		case part[0] != '<':
			pattern += regexp.QuoteMeta(part)
		case many:
			pattern, t.names = pattern+"(.+)", append(t.names, name)
		case name == "N":
			pattern, t.names = pattern+`([0-9\x00]+)`, append(t.names, name)
		default:
			pattern, t.names = pattern+"([^.]+)", append(t.names, name)
		}
	}
	if depth > 0 {
		return t, errors.New("a [ in the template is not closed: add the ]")
	}
	// Letter case is judged apart, so that it is one finding.
	var err error
	t.pattern, err = regexp.Compile("(?is)^" + pattern + "$")
	return t, err
}

// Match gives the words of a name that has this shape. Those with a run-time part are left out.
func (t Template) Match(name facts.Name) (words []Word, matches bool) {
	groups := t.pattern.FindStringSubmatch(name.Shape())
	for i := 1; i < len(groups); i++ {
		if groups[i] != "" && !strings.Contains(groups[i], facts.Hole) {
			words = append(words, Word{t.names[i-1], groups[i]})
		}
	}
	return words, groups != nil
}
