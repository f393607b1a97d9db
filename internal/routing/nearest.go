package routing

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

// NearMiss is a binding that a message does not take, and the first reason.
type NearMiss struct {
	Binding    *Binding
	Difference string
}

// Nearest gives up to limit of the bindings of an exchange at which none matches, the closest first.
func (e *Exchange) Nearest(m Message, limit int) []NearMiss {
	type miss struct {
		*Binding
		difference
	}
	all, key := make([]miss, len(e.Bindings)), topic.Words(m.Key.Text)
	for i, b := range e.Bindings {
		var d difference
		if e.Kind() == "headers" {
			d = compareHeaders(b, m)
		} else if d = compareWords(topic.Words(b.Key.Text), key, e.Kind() == "topic"); e.Kind() == "direct" && topic.Match(b.Key.Text, m.Key.Text) {
			d = difference{first: "a direct exchange takes * and # literally"}
		}
		all[i] = miss{b, d}
	}
	slices.SortStableFunc(all, func(a, b miss) int {
		if a.cost != b.cost {
			return cmp.Compare(a.cost, b.cost)
		}
		return cmp.Or(cmp.Compare(a.Key.Text, b.Key.Text), cmp.Compare(a.Destination, b.Destination))
	})
	var misses []NearMiss
	for _, near := range all[:min(limit, len(all))] {
		misses = append(misses, NearMiss{near.Binding, near.describe(key)})
	}
	return misses
}

// difference is how far a message is from a binding. Most are never shown, so
// one between words is put into a sentence only on demand.
type difference struct {
	cost  int
	first string
	// edit, at and word say what differs at key[at], and the pattern's word there.
	edit wordEdit
	at   int
	word string
}

type wordEdit int

const (
	extraWord wordEdit = iota + 1
	missingWord
	otherWord
)

func (d difference) describe(key []string) string {
	switch d.edit {
	case extraWord:
		return fmt.Sprintf("word %d, %q, is one too many", d.at+1, key[d.at])
	case missingWord:
		return fmt.Sprintf("the key lacks word %d, %q", d.at+1, d.word)
	case otherWord:
		return fmt.Sprintf("word %d is %q, not %q", d.at+1, key[d.at], d.word)
	}
	return d.first
}

// wordCost makes the number of words that differ count for more than their spelling.
const wordCost = 1000

// compareWords aligns a pattern with a key at the least cost, from their ends back.
func compareWords(pattern, key []string, wildcards bool) difference {
	cheaper := func(a, b difference) difference {
		if b.cost < a.cost {
			return b
		}
		return a
	}
	extra := func(j int, rest difference) difference {
		return difference{cost: rest.cost + wordCost + len(key[j]), edit: extraWord, at: j}
	}
	// rest[j] compares the pattern from the next word on with key[j:].
	rest, row := make([]difference, len(key)+1), make([]difference, len(key)+1)
	for j := len(key) - 1; j >= 0; j-- {
		rest[j] = extra(j, rest[j+1])
	}
	for _, word := range slices.Backward(pattern) {
		many := wildcards && word == "#"
		for j := len(key); j >= 0; j-- {
			row[j] = difference{cost: rest[j].cost + wordCost + len(word), edit: missingWord, at: j, word: word}
			switch {
			case many && j == len(key):
				row[j] = rest[j]
			case many:
				row[j] = cheaper(rest[j], row[j+1])
			case j == len(key):
			case word == key[j] || wildcards && word == "*":
				row[j] = cheaper(rest[j+1], cheaper(row[j], extra(j, row[j+1])))
			default:
				replaced := difference{cost: rest[j+1].cost + wordCost + spelling.Distance(word, key[j]), edit: otherWord, at: j, word: word}
				row[j] = cheaper(replaced, cheaper(row[j], extra(j, row[j+1])))
			}
		}
		rest, row = row, rest
	}
	return rest[0]
}

func compareHeaders(b *Binding, m Message) (d difference) {
	mode, _ := b.Arguments.Text("x-match")
	for _, name := range sortedKeys(b.Arguments) {
		actual, present := m.Headers[name]
		switch wanted := b.Arguments[name]; {
		case !countsInMatch(name, mode), present && (wanted == nil || reflect.DeepEqual(actual, wanted)):
		case present:
			d = difference{cost: d.cost + 1, first: cmp.Or(d.first, fmt.Sprintf("header %s is %s, not %s", name, asJSON(actual), asJSON(wanted)))}
		default:
			d = difference{cost: d.cost + 2, first: cmp.Or(d.first, fmt.Sprintf("the message lacks the header %s=%s", name, asJSON(wanted)))}
		}
	}
	d.first = cmp.Or(d.first, "x-match is any, and it names no header")
	return d
}

func countsInMatch(header, mode string) bool {
	return header != "x-match" && (!strings.HasPrefix(header, "x-") || strings.HasSuffix(mode, "-with-x"))
}

// asJSON shows a value with its type: 1 is not "1".
func asJSON(value any) string {
	text, _ := json.Marshal(value) // it came from JSON or its like
	return string(text)
}
