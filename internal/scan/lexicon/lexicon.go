// Package lexicon holds every list of words that can change a result, for all languages.
//
// Where the scanner has no source for a call, or must tell an envelope's type from its
// other fields, only names are left to go by. A name is split into words first, so that
// "issueRefund" does not start with "is", and "SetNX", "set_nx" and "set-nx" are one phrase.
//
// A list says where in a name each of its phrases may stand:
//
//	var Reading = list("looks something up", starts("get find set-nx"))
//
// Phrases are parted by spaces, and the words of one by hyphens. A star stands for the
// rest of a word, as in "valid*", for names that people run together or inflect, and "#" for a digit.
package lexicon

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// List is the phrases that give a name one meaning. It is safe for concurrent use.
type List struct {
	meaning             string
	phrases, exceptions []phrase
	// answers spares the splitting: a scan asks about the same few thousand names millions of times.
	answers map[string]Match
	mu      sync.RWMutex
}

// Match is the phrase that gave a name its meaning. The zero value is no match.
type Match struct {
	// Word is the phrase as the name has it, in lower case: "set nx".
	Word string
	// Meaning completes a sentence about the word: "looks something up".
	Meaning string
}

// Found reports whether there was a match.
func (m Match) Found() bool { return m.Word != "" }

// Has reports whether a name has the list's meaning.
func (l *List) Has(name string) bool { return l.Find(name).Found() }

// Find gives the first phrase of the list that a name holds, unless it holds an exception.
func (l *List) Find(name string) Match {
	l.mu.RLock()
	match, asked := l.answers[name]
	l.mu.RUnlock()
	if asked {
		return match
	}
	if words := Words(name); findAny(l.exceptions, words) == "" {
		if found := findAny(l.phrases, words); found != "" {
			match = Match{found, l.meaning}
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.answers[name] = match
	return match
}

// FindIn gives the match of the first of several names that has one.
func (l *List) FindIn(names ...string) Match {
	for _, name := range names {
		if match := l.Find(name); match.Found() {
			return match
		}
	}
	return Match{}
}

// phrase is a run of words, and the ends of a name that it must touch.
type phrase struct {
	words          []string
	atStart, atEnd bool
	// first, if set, is a word that the name must begin with, before the run.
	first string
}

func list(meaning string, phrases ...[]phrase) *List {
	return &List{meaning: meaning, phrases: slices.Concat(phrases...), answers: map[string]Match{}}
}

// except takes the meaning from every name that holds one of the phrases.
func (l *List) except(phrases ...[]phrase) *List {
	l.exceptions = slices.Concat(phrases...)
	return l
}

// is, starts, ends and has give phrases that are the whole name, begin it, end it, or stand anywhere in it.
func is(phrases string) []phrase     { return placed(phrases, true, true) }
func starts(phrases string) []phrase { return placed(phrases, true, false) }
func ends(phrases string) []phrase   { return placed(phrases, false, true) }
func has(phrases string) []phrase    { return placed(phrases, false, false) }

func placed(phrases string, atStart, atEnd bool) (all []phrase) {
	for p := range strings.FieldsSeq(phrases) {
		all = append(all, phrase{words: strings.Split(strings.ReplaceAll(p, "#", "[0123456789]"), "-"), atStart: atStart, atEnd: atEnd})
	}
	return all
}

// around gives the names that begin with a word and end in one of the phrases: around("new", "error") holds NewValidationError.
func around(first, phrases string) []phrase {
	all := ends(phrases)
	for i := range all {
		all[i].first = first
	}
	return all
}

// joined gives each head with each tail: joined("info warn", "f -ctx") is "infof info-ctx warnf warn-ctx".
func joined(heads, tails string) string {
	var all []string
	for head := range strings.FieldsSeq(heads) {
		for tail := range strings.FieldsSeq(tails) {
			all = append(all, head+tail)
		}
	}
	return strings.Join(all, " ")
}

func findAny(phrases []phrase, words []string) string {
	for _, p := range phrases {
		if p.first != "" && (len(words) == 0 || words[0] != p.first) {
			continue
		}
		for start := 0; start+len(p.words) <= len(words) && (start == 0 || !p.atStart); start++ {
			run := words[start : start+len(p.words)]
			if (!p.atEnd || start+len(run) == len(words)) && slices.EqualFunc(p.words, run, fits) {
				return strings.Join(run, " ")
			}
		}
	}
	return ""
}

func fits(pattern, word string) bool {
	if !strings.ContainsAny(pattern, "*[") {
		return pattern == word
	}
	matched, _ := path.Match(pattern, word) // the lists hold no malformed pattern
	return matched
}
