// Package prose words counts and lists for messages.
package prose

import (
	"fmt"
	"strconv"
	"strings"
)

// Count gives "1 event" or "2 events".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey") && !strings.HasSuffix(noun, "ay"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List gives "a and b", or for a long list "a, b, c and 4 more".
func List(items []string) string {
	const named = 3
	switch last := len(items) - 1; {
	case last < 1:
		return strings.Join(items, "")
	case last < named:
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:named], ", "), len(items)-named)
}

// QuotedList is List with each item in quotes.
func QuotedList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return List(quoted)
}
