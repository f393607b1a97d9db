package facts

import (
	"regexp"
	"strings"
)

var (
	userInfo = regexp.MustCompile(`(\w://[^:/\s"]*):[^/\s"]+@`)
	// queryToken matches a parameter whose name ends as a credential's does: ?access_token=…, &X-Amz-Signature=…
	queryToken = regexp.MustCompile(`(?i)([?&;#][\w.-]*(?:token|secret|password|passwd|pwd|pass|credentials?|signature|sig|auth|jwt|code)=` +
		`|[?&;#](?:[\w.-]*(?:api|access|secret|private|subscription)[_-]?)?key=)[^&#\s"']+`)
	literal = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*(?:\"|$)|`[^`]*(?:`|$)")
)

// WithoutPasswords hides the passwords and the tokens in the URLs of a text.
func WithoutPasswords(text string) string {
	if !strings.Contains(text, "://") { // far quicker than the expression, and this is asked of every comment
		return text
	}
	return queryToken.ReplaceAllString(userInfo.ReplaceAllString(text, "$1:***@"), "$1***")
}

// WithoutLiterals takes the quoted source out of a parser's or a compiler's message, since a string may be a secret.
func WithoutLiterals(message string) string {
	return WithoutPasswords(literal.ReplaceAllString(message, `"…"`))
}
