// Package ids finds the IDs in the names of a running system, so that "user.17.login" and "user.42.login" are one.
//
// It works on shapes, as facts.Name.Shape gives them: a name with facts.Hole for each part that varies.
package ids

import (
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Name gives a shape with "{id}" for each hole.
func Name(shape string) facts.Name {
	var parts []facts.Part
	for i, fixed := range strings.Split(shape, facts.Hole) {
		if i > 0 {
			parts = append(parts, facts.Part{Text: "id", Hole: true})
		}
		parts = append(parts, facts.Part{Text: fixed})
	}
	return facts.NameOf(parts...)
}

// span is a part of a name, by its bytes.
type span struct{ from, to int }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isInToken holds for letters and digits, in any script.
func isInToken(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80 }

func isInTokenOrHole(c byte) bool { return isInToken(c) || c == facts.Hole[0] }

func isInWord(c byte) bool { return c != '.' && c != ':' && c != '/' }

// runs gives the longest parts whose bytes all pass a test.
func runs(name string, within func(byte) bool) (all []span) {
	for i := 0; i < len(name); i++ {
		from := i
		for i < len(name) && within(name[i]) {
			i++
		}
		if i > from {
			all = append(all, span{from, i})
		}
	}
	return all
}

// generated matches the IDs that hold separators: a name that a broker or Spring chose, a UUID, a mail address and a MAC address.
var generated = regexp.MustCompile(`(?:amq|spring)\.gen-[\w-]+|[[:xdigit:]]{8}(?:[-_]?[[:xdigit:]]{4}){3}[-_]?[[:xdigit:]]{12}|` +
	`[\w+-]+@[\w-]+(?:\.[a-z]{2,3}\b)?|\b[[:xdigit:]]{2}(?:[:-][[:xdigit:]]{2}){5}\b`)

var neighbours = regexp.MustCompile(facts.Hole + `(?:[-_]?` + facts.Hole + `)+`)

// withoutPlainIDs replaces what can only be an ID, unless keep wants the token.
func withoutPlainIDs(name string, keep func(token span, in string) bool) string {
	if !strings.ContainsAny(name, "0123456789@-:") {
		return name
	}
	name = generated.ReplaceAllLiteralString(name, facts.Hole)
	var shape strings.Builder
	done := 0
	for _, token := range runs(name, isInToken) {
		if id, found := idIn(name[token.from:token.to]); found && !keep(token, name) {
			shape.WriteString(name[done:token.from+id.from] + facts.Hole)
			done = token.from + id.to
		}
	}
	if shape.WriteString(name[done:]); strings.Count(shape.String(), facts.Hole) < 2 {
		return shape.String()
	}
	return neighbours.ReplaceAllLiteralString(shape.String(), facts.Hole)
}

// idIn leaves alone the digits that words have, as in "v2", "s3" and "sha256".
func idIn(token string) (id span, found bool) {
	numbers, whole := runs(token, isDigit), span{0, len(token)}
	switch {
	case len(numbers) == 0:
		return id, false
	case numbers[0] == whole:
		return whole, len(token) > 1
	case len(token) >= 8 && strings.Trim(strings.ToLower(token), "0123456789abcdef") == "":
		return whole, true
	case len(token) >= 12 && len(numbers) >= 3, len(token) >= 20 && len(numbers) >= 2 && (token == strings.ToUpper(token) || token == strings.ToLower(token)):
		return whole, true
	}
	last := numbers[len(numbers)-1]
	return last, last.to-last.from >= 4
}

// In gives what a name has in the place of each of its shape's holes.
func In(name, shape string) (found []string) {
	fixed := strings.Split(shape, facts.Hole)
	rest := strings.TrimSuffix(strings.TrimPrefix(name, fixed[0]), fixed[len(fixed)-1])
	for i := 1; i < len(fixed)-1; i++ {
		var id string
		id, rest, _ = strings.Cut(rest, fixed[i])
		found = append(found, id)
	}
	return append(found, rest)
}

// Without gives the shape of a name in which some IDs may stand, as they do in the keys that a user's own queue is bound with.
func Without(name string, known []string) string {
	for _, id := range known {
		for from := 0; id != ""; {
			at := strings.Index(name[from:], id)
			if at < 0 {
				break
			}
			start, end := from+at, from+at+len(id)
			before := name[:start]
			isWhole := (end == len(name) || !isInToken(name[end])) && (start == 0 || !isInToken(name[start-1]) || isDigit(id[0]) && !isDigit(name[start-1]))
			if from = end; isWhole && !isVersion(before, len(before)) {
				name, from = before+facts.Hole+name[end:], start+1
			}
		}
	}
	return name
}

// isVersion reports whether what starts at an offset follows a lone "v".
func isVersion(name string, at int) bool {
	return at > 0 && name[at-1]|0x20 == 'v' && (at == 1 || !isInToken(name[at-2]) || name[at-1] == 'V')
}
