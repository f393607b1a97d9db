package markdown

import (
	"html/template"
	"strings"
)

// JSON is Code for what encoding/json has written, at a fraction of the cost: every event's page has some.
func JSON(source string) template.HTML {
	var html strings.Builder
	for source != "" {
		end, class := strings.IndexAny(source, `"-0123456789tfn`), ""
		switch {
		case end < 0:
			end = len(source)
		case end > 0:
		case source[0] == '"':
			if end, class = stringLength(source), "s"; strings.HasPrefix(source[end:], ":") {
				class = "n"
			}
		default:
			if end = strings.IndexAny(source, ",]} \n"); end < 0 {
				end = len(source)
			}
			if class = "m"; source[0] > '9' {
				class = "k"
			}
		}
		writeToken(&html, class, source[:end])
		source = source[end:]
	}
	return block(html.String())
}

// stringLength measures the quoted string that source starts with.
func stringLength(source string) int {
	for i := 1; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(source)
}
