package facts

import (
	"regexp"
	"strings"
)

var (
	userInfo = regexp.MustCompile(`(\w://[^:/\s"]*):[^/\s"]+@`)
	literal  = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*(?:\"|$)|`[^`]*(?:`|$)")
)

// WithoutPasswords hides those in the URLs of a text.
func WithoutPasswords(text string) string {
	if !strings.Contains(text, "://") { // far quicker than the expression, and this is asked of every comment
		return text
	}
	return userInfo.ReplaceAllString(text, "$1:***@")
}

// WithoutLiterals takes the quoted source out of a parser's or a compiler's message, since a string may be a secret.
func WithoutLiterals(message string) string {
	return WithoutPasswords(literal.ReplaceAllString(message, `"…"`))
}
