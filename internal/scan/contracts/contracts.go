// Package contracts says, for any language, which code holds the contracts and what a constant's name says of it.
package contracts

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Match reports whether a pattern names, or lies above, a file or folder or one of the slash paths that it goes by.
// With no pattern, one of those paths must say "contracts".
func Match(patterns []string, location string, places ...string) bool {
	if len(patterns) == 0 {
		return slices.ContainsFunc(places, lexicon.Contracts.Has)
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if absolute, err := filepath.Abs(pattern); err == nil && location != "" && strings.HasPrefix(location+"/", absolute+"/") {
			return true
		}
		pattern = path.Clean(strings.TrimSuffix(strings.ReplaceAll(pattern, `\`, "/"), "/..."))
		return slices.ContainsFunc(places, func(place string) bool { return containsPath(place, pattern) })
	})
}

// containsPath reports whether consecutive elements of a path match a pattern.
func containsPath(place, pattern string) bool {
	elements, n := strings.Split(place, "/"), strings.Count(pattern, "/")+1
	for i := 0; i+n <= len(elements); i++ {
		if matched, _ := path.Match(pattern, strings.Join(elements[i:i+n], "/")); matched {
			return true
		}
	}
	return false
}

// notAKey matches the values that have no key's form: a sentence, a format, a path, a header, a fragment or an exchange's type.
var notAKey = regexp.MustCompile(`^$|[\s%/{]|^x-|^\PL|[._:-]$|^(topic|direct|fanout|headers|v\d+)$`)

// NamesNoEvent reports whether a constant's value, or its name or that of its type, shows it to be neither a key nor an exchange.
func NamesNoEvent(value string, names []string) bool {
	return notAKey.MatchString(value) || namedAs(lexicon.NoEventName, names) || len(names) > 0 && (facts.HoldsSecret(names[0], value) || isMember(names, value))
}

// isMember recognises one value of an enumeration that has no type of its own: SearchTypeUser = "user", STATUS_PAID = "paid".
func isMember(names []string, value string) bool {
	words, spelled := lexicon.Words(names[0]), strings.NewReplacer("_", "", "-", "").Replace(value)
	for i, word := range words {
		if lexicon.Enumeration.Has(word) && strings.EqualFold(strings.Join(words[i+1:], ""), spelled) {
			return !slices.ContainsFunc(words[:i], lexicon.KeyName.Has) && !slices.ContainsFunc(names[1:], lexicon.KeyName.Has)
		}
	}
	return false
}

// NamesExchange reports whether a constant or its type is named as an exchange.
func NamesExchange(names []string) bool { return namedAs(lexicon.ExchangeName, names) }

func namedAs(list *lexicon.List, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return list.Has(name) && !lexicon.EventEnding.Has(name)
	})
}

// Digest changes whenever one of the definitions does.
func Digest(definitions []string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(definitions)), "\n")))
	return hex.EncodeToString(sum[:6])
}
