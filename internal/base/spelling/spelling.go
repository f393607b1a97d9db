// Package spelling finds what a mistyped word was meant to be.
package spelling

import "strings"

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

// Distance counts the bytes to insert, delete or replace to turn a into b.
func Distance(a, b string) int {
	const longest = 255 // of a routing key
	a, b = a[:min(len(a), longest)], b[:min(len(b), longest)]
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j+1]+1, row[j]+1)
		}
	}
	return row[len(b)]
}
