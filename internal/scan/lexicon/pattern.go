package lexicon

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression that remembers its answers: a scan asks about
// the same few thousand names millions of times. It is safe for concurrent use.
type Pattern struct {
	expression *regexp.Regexp
	answers    sync.Map
}

// Compile compiles a pattern, and panics if it is malformed.
func Compile(expression string) *Pattern { return &Pattern{expression: regexp.MustCompile(expression)} }

// MatchString reports whether the name holds a match.
func (p *Pattern) MatchString(name string) bool {
	if answer, asked := p.answers.Load(name); asked {
		return answer.(bool)
	}
	answer := p.expression.MatchString(name)
	p.answers.Store(name, answer)
	return answer
}
