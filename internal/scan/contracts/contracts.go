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
)

var saysContracts = regexp.MustCompile(`(?i)(^|[/_.-])contracts($|[/_.-])`)

// Match reports whether a pattern names, or lies above, a file or folder or one of the slash paths that it goes by.
// With no pattern, one of those paths must say "contracts".
func Match(patterns []string, location string, places ...string) bool {
	if len(patterns) == 0 {
		return slices.ContainsFunc(places, saysContracts.MatchString)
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

var (
	// A word counts at either end of a name: "ExchangeRateUpdated" is an event all the same.
	exchangeWord = regexp.MustCompile(`^(Exchange|EXCHANGE)([A-Z_]|$)|(Exchange|EXCHANGE)(_?(Name|NAME))?$`)
	otherWord    = regexp.MustCompile(`(?i:^(queue|header|content_?type|prefix|suffix|mime|dlq|dlx|vhost|env|err))([A-Z_]|$)` +
		`|(?i:(queue|queue_?name|header|content_?type|encoding|prefix|suffix|pattern|separator|format|layout|version|dlq|dlx|vhost|url|kind|exchange_?type|consumer_?tag))$`)
	eventEnding = regexp.MustCompile(`(?i:(ed|sent|paid|built|done|set)_?(v\d+|event|key)?)$|ed(To|From|In|Into|On)(Queue|Exchange)$`)
	// In LoggedInQueue the "In" belongs to the verb, so it names a queue.
	phrasalVerb = regexp.MustCompile(`(Logged|Signed|Checked|Opted|Clocked|Turned|Switched)(In|On)(Queue|Exchange)$`)
	// member is a name such as SearchTypeUser or STATUS_PAID, with what comes before and after its enumeration's word.
	member      = regexp.MustCompile(`(?i)^(.*)(?:type|status|state|kind|role|mode|level|priority|category)_?(.+)$`)
	speaksOfKey = regexp.MustCompile(`(?i)key|event|topic|rout|subject|command|message`)
	notAKey     = regexp.MustCompile(`^$|[\s%/{]|^x-|^\PL|[._:-]$|^(topic|direct|fanout|headers|v\d+)$`)
)

// NamesNoEvent reports whether a constant's value, or its name or that of its type, shows it to be neither a key nor an exchange.
func NamesNoEvent(value string, names []string) bool {
	return notAKey.MatchString(value) || namedAs(otherWord, names) || len(names) > 0 && (facts.HoldsSecret(names[0], value) || isMember(names, value))
}

// isMember recognises one value of an enumeration that has no type of its own.
func isMember(names []string, value string) bool {
	parts := member.FindStringSubmatch(names[0])
	joined := strings.NewReplacer("_", "", "-", "").Replace
	return parts != nil && !speaksOfKey.MatchString(parts[1]) && !slices.ContainsFunc(names[1:], speaksOfKey.MatchString) && strings.EqualFold(joined(parts[2]), joined(value))
}

// NamesExchange reports whether a constant or its type is named as an exchange.
func NamesExchange(names []string) bool { return namedAs(exchangeWord, names) }

func namedAs(word *regexp.Regexp, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return word.MatchString(name) && (!eventEnding.MatchString(name) || phrasalVerb.MatchString(name))
	})
}

// Digest changes whenever one of the definitions does.
func Digest(definitions []string) string {
	sum := sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(definitions)), "\n")))
	return hex.EncodeToString(sum[:6])
}
