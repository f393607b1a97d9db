package routing

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

// Answer is yes, no, or that it depends on what is known only at run time.
type Answer uint8

// The answers, in the order that makes min "and" and max "or".
const (
	No Answer = iota
	Maybe
	Yes
)

// AnswerOf gives Yes or No.
func AnswerOf(b bool) Answer {
	if b {
		return Yes
	}
	return No
}

// Kind gives the type by which an exchange routes.
func (e *Exchange) Kind() string {
	switch delayed, ok := e.Arguments.Text("x-delayed-type"); {
	case e.Type == "x-delayed-message" && ok:
		return delayed
	case e.Type == "":
		return cmp.Or(e.likelyType, "topic")
	}
	return e.Type
}

// likelyType falls back on topic, which also does what a direct exchange would.
func likelyType(bindings []*Binding) string {
	switch {
	case slices.ContainsFunc(bindings, func(b *Binding) bool { return b.Arguments["x-match"] != nil }):
		return "headers"
	case len(bindings) > 0 && !slices.ContainsFunc(bindings, func(b *Binding) bool { return b.Key.Text != "" }):
		return "fanout"
	}
	return "topic"
}

type match struct {
	binding *Binding
	answer  Answer
}

// matches gives the bindings that a message may take, in their order in the network.
func (e *Exchange) matches(m Message) (found []match) {
	kind := e.Kind()
	candidates := e.Bindings
	if byKey := (kind == "topic" || kind == "direct") && !m.AnyKey; byKey && m.Key.Template {
		candidates = e.sharingStem(m.Key)
	} else if byKey {
		index := e.indexed()
		candidates = index.templates
		for _, key := range m.keys() {
			for _, b := range slices.Concat(index.exact[key], index.patterns.collect(topic.Words(key))) {
				found = append(found, match{b, Yes})
			}
		}
	}
	for _, b := range candidates {
		if answer := e.admits(b, m); answer != No {
			found = append(found, match{b, answer})
		}
	}
	slices.SortFunc(found, func(a, b match) int { return a.binding.Index - b.binding.Index })
	return slices.Compact(found)
}

func (e *Exchange) admits(b *Binding, m Message) Answer {
	switch kind := e.Kind(); {
	case e.likelyType == "fanout" && (m.Key.Text != "" || m.AnyKey):
		return Maybe // it may yet be a direct exchange
	case kind == "fanout":
		return Yes
	case kind == "headers":
		return matchHeaders(b.Arguments, m)
	case kind == "topic" && b.Key.Text == "#":
		return Yes
	case kind != "topic" && kind != "direct", m.AnyKey:
		return Maybe // a plugin's exchange, such as x-consistent-hash
	case b.Key.Unresolved():
		return No // it is listed as unresolved; letting in every event would only be noise
	case kind == "direct":
		return SameName(b.Key, m.Key)
	}
	return MatchTopic(b.Key, m.Key)
}

// SameName compares two names, either of which may have run-time parts.
func SameName(a, b facts.Name) Answer { return sameShape(a.Shape(), b.Shape()) }

func sameShape(a, b string) Answer {
	if a == b {
		return Yes
	}
	if !strings.Contains(a, facts.Hole) {
		a, b = b, a
	}
	pieces := strings.Split(a, facts.Hole)
	first, last := pieces[0], pieces[len(pieces)-1]
	if len(pieces) == 1 {
		return No
	}
	if others := strings.Split(b, facts.Hole); len(others) > 1 {
		otherFirst, otherLast := others[0], others[len(others)-1]
		starts := strings.HasPrefix(first, otherFirst) || strings.HasPrefix(otherFirst, first)
		return min(Maybe, AnswerOf(starts && (strings.HasSuffix(last, otherLast) || strings.HasSuffix(otherLast, last))))
	}
	rest, ok := strings.CutPrefix(b, first)
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return min(Maybe, AnswerOf(ok && strings.HasSuffix(rest, last)))
}

// MatchTopic matches a pattern and a key, either of which may have run-time
// parts. It says Yes if they match when each such part stays within its word.
func MatchTopic(pattern, key facts.Name) Answer {
	patternWords, keyWords := topic.Words(pattern.Shape()), topic.Words(key.Shape())
	if topic.MatchFunc(patternWords, keyWords, func(p, word string) bool { return p == "*" || p == word }) {
		return Yes
	}
	if !pattern.Template && !key.Template {
		return No
	}
	// fits[j] says whether the pattern so far can match the first j words of the key.
	fits := make([]bool, len(keyWords)+1)
	fits[0] = true
	for _, p := range patternWords {
		next := make([]bool, len(fits))
		next[0] = fits[0] && p == "#"
		for j, word := range keyWords {
			one := fits[j] && (p == "*" || sameShape(p, word) != No)
			many := p == "#" && (next[j] || fits[j+1])
			spans := word == facts.Hole && fits[j+1] && j == len(keyWords)-1 // a last part may hold dots
			next[j+1] = one || many || spans
		}
		fits = next
	}
	return min(Maybe, AnswerOf(fits[len(keyWords)]))
}

// Untyped is a header's value as text, where it may really be a number or a boolean.
type Untyped string

// RunTimeValue is the value of a header of which only the name is known.
type RunTimeValue struct{}

// Shards reports whether an exchange gives each message to exactly one of its bindings.
func (e *Exchange) Shards() bool { return Shards(e.Kind()) }

// Shards reports whether the exchanges of a type do.
func Shards(kind string) bool {
	return slices.Contains([]string{"x-consistent-hash", "x-modulus-hash", "x-random"}, kind)
}

func matchHeaders(arguments facts.Arguments, m Message) Answer {
	mode, _ := arguments.Text("x-match")
	anyOne := strings.HasPrefix(mode, "any")
	answer := AnswerOf(!anyOne)
	for name, wanted := range arguments {
		if !countsInMatch(name, mode) {
			continue
		}
		actual, present := m.Headers[name]
		holds := AnswerOf(present && (wanted == nil || reflect.DeepEqual(actual, wanted)))
		switch text, untyped := actual.(Untyped); {
		case m.PartialHeaders && !present, actual == RunTimeValue{} && wanted != nil:
			holds = Maybe
		case untyped:
			holds = AnswerOf(wanted == nil || string(text) == fmt.Sprint(wanted))
		}
		if anyOne {
			answer = max(answer, holds)
		} else {
			answer = min(answer, holds)
		}
	}
	return answer
}

// Admitting gives the bindings that certainly let a key in.
func (e *Exchange) Admitting(key facts.Name) (bindings []*Binding) {
	for _, found := range e.matches(Message{Key: key, PartialHeaders: true}) {
		if found.answer == Yes {
			bindings = append(bindings, found.binding)
		}
	}
	return bindings
}

// AdmitsWithoutHeaders reports whether a binding of a headers exchange lets in a message that has none.
func AdmitsWithoutHeaders(arguments facts.Arguments) Answer {
	return matchHeaders(arguments, Message{})
}
