// Package spelling finds what a mistyped word was meant to be.
package spelling

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest gives the candidate with the fewest edits from word, and their number.
// Letter case is free. With no candidates the number is -1.
func Nearest(word string, candidates []string) (nearest string, edits int) {
	edits = -1
	for _, candidate := range candidates {
		if d := Distance(strings.ToLower(word), strings.ToLower(candidate)); edits < 0 || d < edits {
			nearest, edits = candidate, d
		}
	}
	return nearest, edits
}

// Distance counts the characters to insert, delete or replace to turn a into b.
// Its cost is the product of their lengths, so it reads no more of each than a routing key can hold.
func Distance(a, b string) int {
	const longest = 255
	return levenshtein.Distance(a[:min(len(a), longest)], b[:min(len(b), longest)], nil)
}
