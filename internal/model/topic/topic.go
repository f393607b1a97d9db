// Package topic matches routing keys against binding patterns as a RabbitMQ
// topic exchange does.
package topic

import "strings"

// Words splits a key or a pattern. The empty string has no words; anything else
// keeps its empty ones.
func Words(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(s, ".")
}

// Match reports whether a pattern lets a key in.
func Match(pattern, key string) bool {
	return MatchFunc(Words(pattern), Words(key), func(pattern, word string) bool { return pattern == "*" || pattern == word })
}

// MatchFunc is Match on words, with the test of one word left to fits. It only
// ever backs up to the last "#", so it takes at most len(pattern)×len(key) steps.
func MatchFunc(pattern, key []string, fits func(pattern, word string) bool) bool {
	p, k := 0, 0
	hash, resume := -1, 0
	for k < len(key) {
		switch {
		case p < len(pattern) && pattern[p] == "#":
			hash, resume = p, k
			p++
		case p < len(pattern) && fits(pattern[p], key[k]):
			p, k = p+1, k+1
		case hash >= 0:
			resume++
			p, k = hash+1, resume
		default:
			return false
		}
	}
	for p < len(pattern) && pattern[p] == "#" {
		p++
	}
	return p == len(pattern)
}
