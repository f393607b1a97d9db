package codeowners

import (
	"regexp"
	"strings"
)

var globToken = regexp.MustCompile(`\*\*/|\*\*$|\\.|.`)

// compile follows gitignore, except that "docs/*" does not reach into the folders of docs. It gives nil for a bad pattern.
func compile(glob string, gitLab bool) *regexp.Regexp {
	start, end := `^(.*/)?`, `(/.*)?$`
	name, isFolder := strings.CutSuffix(glob, "/")
	if strings.HasPrefix(name, "/") || strings.Contains(name, "/") && !gitLab {
		start = `^`
	}
	switch {
	case glob == "/":
		end = ``
	case isFolder:
		end = `/`
	case strings.HasSuffix(name, "/*"):
		end = `$`
	}
	body := globToken.ReplaceAllStringFunc(strings.TrimPrefix(name, "/"), func(token string) string {
		switch token {
		case "**/":
			return `(.*/)?`
		case "**":
			return `.*`
		case "*":
			return `[^/]*`
		case "?":
			return `[^/]`
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	})
	pattern, _ := regexp.Compile(start + body + end)
	return pattern
}
