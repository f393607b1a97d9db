package topic

import (
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
)

// This file says when one name was probably meant to be another.

var separators = strings.NewReplacer("_", ".", "-", ".", ":", ".")

// NearlyMatches reports whether a pattern would let a key in but for one slip.
func NearlyMatches(pattern, key string) bool {
	return Misspells(pattern, key) || StopsShort(pattern, key)
}

// StopsShort reports whether a pattern lacks a key's last word, or has * where # was meant.
func StopsShort(pattern, key string) bool {
	pattern, key = strings.ToLower(pattern), strings.ToLower(key)
	return pattern != "" && (Match(pattern+".*", key) || strings.Contains(pattern, "*") && Match(strings.ReplaceAll(pattern, "*", "*.#"), key))
}

// Misspells reports whether a pattern differs from a key in one misspelt word, in letter case or in its separators.
func Misspells(pattern, key string) bool {
	if pattern, key = strings.ToLower(pattern), strings.ToLower(key); pattern == "" || key == "" {
		return false
	}
	patternWords, keyWords := Words(pattern), Words(key)
	slips := 0
	fits := func(p, word string) bool {
		if p == "*" || p == word {
			return true
		} else if slips > 0 || !misspelt(p, word) {
			return false
		}
		slips++
		return true
	}
	return MatchFunc(patternWords, keyWords, fits) ||
		len(pattern) == len(key) && separators.Replace(pattern) == separators.Replace(key)
}

// misspelt does not count a difference in digits: v1 and v2 are both meant.
func misspelt(a, b string) bool {
	const maxEdits = 2
	if len(a)-len(b) > maxEdits || len(b)-len(a) > maxEdits || derives(a, b) || derives(b, a) {
		return false
	}
	edits := spelling.Distance(a, b)
	return edits <= maxEdits && 2*edits < max(len(a), len(b)) && WithoutDigits(a) != WithoutDigits(b)
}

// derives reports whether a word is another with a prefix that changes its meaning, as in unblocked or user_reopened.
func derives(word, base string) bool {
	for _, prefix := range []string{"un", "de", "re", "in"} {
		for i := range len(base) {
			if (i == 0 || base[i-1] == '_' || base[i-1] == '-') && word == base[:i]+prefix+base[i:] {
				return true
			}
		}
	}
	return false
}

func WithoutDigits(word string) string {
	return strings.Join(strings.FieldsFunc(word, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}

// word also parts orderPaid and order_paid. A run-time part and a wildcard are words too.
var word = regexp.MustCompile(`\p{Lu}+[\p{Ll}\d]*|[\p{Ll}\p{Lo}\d]+|[*#\x00]`)

func wordsOf(name string) []string {
	words := word.FindAllString(name, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

// Difference is how two names differ in their words, the likeliest slip first.
type Difference int

// The differences.
const (
	// Reordered names have the same words, in another order or with other separators.
	Reordered Difference = iota
	// InflectedWord is one word in two forms, such as invite and invitation.
	InflectedWord
	ExtraWord
	OtherWord
	Unrelated
)

// Differ compares two names. Those that differ in a number, as v1 and v2 do, are both meant.
func Differ(a, b string) Difference {
	x, y := wordsOf(a), wordsOf(b)
	if len(x) > len(y) {
		x, y = y, x
	}
	if len(x) == 0 || len(y)-len(x) > 1 {
		return Unrelated
	} else if slices.Equal(slices.Sorted(slices.Values(x)), slices.Sorted(slices.Values(y))) {
		return Reordered
	}
	first := 0
	for first < len(x) && (x[first] == y[first] || x[first] == "*" || y[first] == "*") {
		first++
	}
	switch {
	case len(y) > len(x) && len(x) > 1 && slices.Equal(x[first:], y[first+1:]) && len(WithoutDigits(y[first])) > 1:
		return ExtraWord
	case len(y) > len(x) || first == len(x) || !slices.Equal(x[first+1:], y[first+1:]) || WithoutDigits(x[first]) == WithoutDigits(y[first]):
		return Unrelated
	case shareStem(x[first], y[first]):
		return InflectedWord
	case len(x) > 1:
		return OtherWord
	}
	return Unrelated
}

func shareStem(a, b string) bool {
	const shortestStem = 4
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	return common >= shortestStem && common >= min(len(a), len(b))-2 || misspelt(a, b)
}

// Resembles reports whether two names differ by a slip that needs no other evidence.
func Resembles(a, b string) bool {
	return NearlyMatches(a, b) || NearlyMatches(b, a) || Differ(a, b) <= ExtraWord
}
