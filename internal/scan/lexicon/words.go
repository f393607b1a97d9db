package lexicon

import (
	"strings"
	"unicode"
)

// Words splits an identifier, a header's name or an import path into words, in lower case.
// A digit stays with the letters before it: "parseHTTPHeaderV2" is parse, http, header, v2.
func Words(name string) (words []string) {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters, start := []rune(part), 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || beginsWord(letters, i) {
				words, start = append(words, strings.ToLower(string(letters[start:i]))), i
			}
		}
	}
	return words
}

func beginsWord(letters []rune, i int) bool {
	if !unicode.IsUpper(letters[i]) {
		return false
	}
	if !unicode.IsUpper(letters[i-1]) {
		return true
	}
	// The last capital of an abbreviation begins the next word, as in "HTTPHeader", but not a plural, as in "IDs".
	lower := func(i int) bool { return i < len(letters) && unicode.IsLower(letters[i]) }
	return lower(i+1) && (letters[i+1] != 's' || lower(i+2))
}
