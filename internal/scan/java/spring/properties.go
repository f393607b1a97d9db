package spring

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var (
	propertyLine = regexp.MustCompile(`^((?:[^\s=:\\]|\\.)+)\s*[=:]?\s*(.*?)\s*$`)
	escape       = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|.)`)
)

// parseProperties reads a .properties file, in which "#---" starts another document.
func parseProperties(source, file string) []settings {
	documents := []settings{{}}
	lines := strings.Split(source, "\n")
	for i := 0; i < len(lines); i++ {
		at, line := facts.Position{File: file, Line: i + 1}, strings.TrimLeft(lines[i], " \t\f")
		if trimmed := strings.TrimSpace(line); trimmed == "#---" || trimmed == "!---" {
			documents = append(documents, settings{})
		}
		if line == "" || line[0] == '#' || line[0] == '!' {
			continue
		}
		var whole strings.Builder
		for ; continues(line) && i+1 < len(lines); i++ {
			whole.WriteString(line[:len(line)-1])
			line = strings.TrimLeft(lines[i+1], " \t\f")
		}
		if match := propertyLine.FindStringSubmatch(whole.String() + line); match != nil {
			documents[len(documents)-1].set(unescape(match[1]), unescape(match[2]), at)
		}
	}
	return documents
}

func continues(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(escaped string) string {
		if plain, err := strconv.Unquote(`"` + escaped + `"`); err == nil && strings.ContainsAny(escaped[1:2], "utnrf") {
			return plain
		}
		return escaped[1:]
	})
}
