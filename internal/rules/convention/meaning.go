package convention

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Context is what the placeholders with a meaning are compared with. What is empty is not compared.
type Context struct {
	// Services publish the key or consume the queue.
	Services []string
	// Type is the exchange's.
	Type string
	// Exchange holds the words of the name of a key's exchange.
	Exchange []Word
}

// Judge says why a name fits none of the templates, or gives "" and its words.
func Judge(templates []Template, name facts.Name, c Context) (words []Word, breach string) {
	var shapes []string
	for _, t := range templates {
		words, matches := t.Match(name)
		if shapes = append(shapes, t.Text); !matches {
			continue
		}
		wrong := c.wrongWord(words)
		if wrong == "" {
			return words, ""
		} else if breach == "" {
			breach = wrong
		}
	}
	// A run-time part that is a whole word may hold several.
	if breach == "" && len(shapes) > 0 && !slices.Contains(strings.Split(name.Shape(), "."), facts.Hole) {
		breach = "does not have the form " + strings.Join(shapes, " or ")
	}
	return nil, breach
}

func (c Context) wrongWord(words []Word) string {
	for _, w := range words {
		switch w.Placeholder {
		case "service", "context", "consumer", "publisher":
			if others := slices.DeleteFunc(slices.Clone(c.Services), func(s string) bool { return namesService(w.Text, s) }); len(others) > 0 {
				return fmt.Sprintf("has %q as its <%s>, but is used by %s", w.Text, w.Placeholder, prose.List(others))
			}
		case "past-tense fact":
			if !slices.ContainsFunc(split(w.Text), pastTense) {
				return fmt.Sprintf("has %q where a fact in the past tense belongs", w.Text)
			}
		case "type":
			if c.Type != "" && !strings.EqualFold(w.Text, c.Type) && (c.Type != "headers" || w.Text != "header") {
				return fmt.Sprintf("has %q as its <type>, but is a %s exchange", w.Text, c.Type)
			}
		case "N":
		default:
			i := slices.IndexFunc(c.Exchange, func(e Word) bool { return e.Placeholder == w.Placeholder })
			if i >= 0 && !strings.EqualFold(c.Exchange[i].Text, w.Text) {
				return fmt.Sprintf("has %q where its exchange's <%s>, %q, belongs", w.Text, w.Placeholder, c.Exchange[i].Text)
			}
		}
	}
	return ""
}

func split(word string) []string {
	return strings.FieldsFunc(strings.ToLower(word), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// namesService lets "order" stand for orders, order-service and order/worker.
func namesService(word, service string) bool {
	plain := func(name string) string {
		words := slices.DeleteFunc(split(name), func(w string) bool {
			return slices.Contains([]string{"service", "svc", "srv", "api", "app", "server", "worker", "consumer"}, w)
		})
		return strings.TrimSuffix(strings.TrimSuffix(strings.Join(words, ""), "service"), "s")
	}
	return plain(word) == plain(service) || plain(word) == plain(path.Base(service))
}

var irregularPast = strings.Fields(`
	begun began bought bound broken brought built caught chosen cut dealt done drawn fed forbidden forgotten found
	frozen given gone held hidden hit kept known left lent lost made met overdrawn overridden overwritten paid put quit
	read rebuilt repaid resent reset run ran seen sent set shown shut sold spent split stolen stuck taken thrown told
	undone unfrozen unset withdrawn withheld won written`)

func pastTense(word string) bool {
	present := []string{"embed", "exceed", "feed", "need", "proceed", "seed", "shed", "speed", "succeed", "red"}
	return strings.HasSuffix(word, "ed") && !slices.Contains(present, word) || slices.Contains(irregularPast, word)
}

// Command reports whether a key calls itself one.
func Command(key string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(key), "."), func(w string) bool { return w == "cmd" || w == "command" || w == "commands" })
}
