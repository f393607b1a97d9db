package dispatch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Share is how much of the message a call is given.
type Share uint8

// The shares, from least to most.
const (
	Nothing Share = iota
	// Labels are the message's own ID, key, type and time.
	Labels
	// Identifiers say what it is about, such as an order's ID.
	Identifiers
	Fields
	// Whole is the body, or an object that was decoded from it.
	Whole
)

// ShareOf gives the share of a body's field, by its dotted path. structured is set where it has fields of its own.
func ShareOf(path string, structured bool) Share {
	switch {
	case path == "" || lexicon.Payload.Has(path):
		return Whole
	case lexicon.MessageLabel.Has(path):
		return Labels
	case structured:
		return Whole
	case lexicon.Identifier.Has(path):
		return Identifiers
	}
	return Fields
}

// InText gives the share of what is joined to a text's fixed words. In a name such as "lock:" + seat, it only identifies.
func (s Share) InText(words string) Share {
	if name := strings.TrimSpace(words); strings.HasSuffix(name, ":") || strings.Contains(name, ":") && !strings.ContainsAny(name, `{"=`) &&
		!strings.Contains(name, ": ") {
		return min(s, Identifiers)
	}
	return s
}

// Unseen is a call without source, a publish or a store, with all that hints at what it is for.
type Unseen struct {
	// Names holds its own name first, then its receiver's, and those of the project's functions that exist to make it.
	Names []string
	// Texts holds the strings that it is given: a log line, SQL, a cache's key, a queue's name.
	Texts []string
	Takes Share
	// Loaded is set where it is given something that was looked up for this message.
	Loaded bool
}

// maxJudgedText is enough for a statement's verb, table and ending, and spares the lexicon whole templates.
const maxJudgedText = 400

func (u Unseen) name() string { return cmp.Or(u.Names...) }

func (u Unseen) find(list *lexicon.List) lexicon.Match {
	return cmp.Or(list.FindIn(u.Names...), u.says(list))
}

func (u Unseen) says(list *lexicon.List) lexicon.Match {
	for _, text := range u.Texts {
		if match := list.Find(text[:min(len(text), maxJudgedText)]); match.Found() {
			return match
		}
	}
	return lexicon.Match{}
}

// Purpose corrects what a call's name suggests by the SQL that it runs: QueryRow may insert, and Exec may only lock.
func (u Unseen) Purpose(byName lexicon.Purpose) lexicon.Purpose {
	switch {
	case byName == lexicon.Read && u.says(lexicon.ChangingSQL).Found():
		return lexicon.Work
	case byName == lexicon.Work && u.says(lexicon.ReadingSQL).Found():
		return lexicon.Read
	}
	return byName
}

// Weigh gives the deed of a call that the lexicon takes for work, and the word that made it less.
// Book-keeping is a Change: it counts in a branch of its own, and not around a dispatch.
func (u Unseen) Weigh() (Deed, lexicon.Match) {
	if word := u.parking(); word.Found() {
		return Deed{Act: Work, Exceptional: true, Parks: true}, word
	}
	word := u.find(lexicon.Bookkeeping)
	if u.Takes <= Identifiers {
		word = cmp.Or(word, u.find(lexicon.Remembering))
	}
	switch {
	case u.Takes == Whole:
	case u.Takes <= Labels && lexicon.Counting.Has(u.name()):
		return u.WeighCount(), lexicon.Counting.Find(u.name())
	case word.Found() && u.Takes <= Labels:
		return Deed{Act: Call}, word
	case word.Found():
		return Deed{Act: Change}, word
	case u.find(lexicon.Cache).Found():
	case (u.Loaded && u.Takes <= Identifiers || u.Takes == Nothing) && u.find(lexicon.SavingBack).Found():
		return Deed{Act: Change}, u.find(lexicon.SavingBack)
	case u.Takes == Labels && !u.Loaded:
		return Deed{Act: Change}, lexicon.Match{Word: "its arguments", Meaning: "hold none of the message's content"}
	case u.Takes == Nothing && !u.Loaded:
		return Deed{Act: Prepare}, lexicon.Match{}
	}
	return Deed{Act: Work}, lexicon.Match{}
}

// WeighRead gives the deed of a look-up. It may be all that a handler is seen to do, unless it is book-keeping.
func (u Unseen) WeighRead() Deed {
	if u.find(lexicon.Bookkeeping).Found() || u.Takes == Labels {
		return Deed{Act: Call}
	}
	return Deed{Act: Prepare}
}

// WeighStore gives the deed of a change to the service's memory. keyed is set where a map or an entity keeps the value for good.
func (u Unseen) WeighStore(keyed bool) Deed {
	deed, word := u.Weigh()
	switch {
	case lexicon.Statistic.FindIn(u.Names...).Found() && u.Takes <= Labels:
		deed.Act = Call
	case u.Takes < Fields && !u.find(lexicon.Cache).Found():
		deed.Act = min(deed.Act, Change)
	case !keyed && !word.Found() && u.Takes >= Fields:
		deed.Act = Prepare
	}
	return deed
}

// WeighCount gives the deed of adding to a number in memory. That is a statistic, unless the message says by how much or for what.
func (u Unseen) WeighCount() Deed {
	if u.Takes >= Identifiers || u.Loaded || lexicon.Generation.FindIn(u.Names...).Found() {
		return Deed{Act: Change}
	}
	return Deed{Act: Call}
}

// Parks reports whether a call or a publish sets the message aside.
func (u Unseen) Parks() bool { return u.parking().Found() }

// parking lets an everyday word count only for the whole message, as a service may well deal in parked cars.
func (u Unseen) parking() lexicon.Match {
	if word := u.find(lexicon.Parking); word.Found() || u.Takes < Whole {
		return word
	}
	return u.find(lexicon.MaybeParking)
}

// TroubleIn says whether a test with these words holds for a bad, old or redelivered message, or fails for one.
func TroubleIn(words []string) (whenTrue, whenFalse bool) {
	if lexicon.Trouble.FindIn(words...).Found() {
		return true, false
	}
	return false, lexicon.Health.FindIn(words...).Found()
}

// Complains gives the kind of complaint that a call makes, or 0, and the word that shows it. logs is set for a logger's call.
func (u Unseen) Complains(logs bool) (ComplaintKind, lexicon.Match) {
	// One word alone is a value, as in save("unknown", body).
	sentences := Unseen{Texts: slices.DeleteFunc(slices.Clone(u.Texts), func(text string) bool { return !strings.ContainsAny(text, " _.") && !logs })}
	if logs && lexicon.Debugging.FindIn(u.Names...).Found() || u.find(lexicon.FallingBack).Found() {
		return 0, lexicon.Match{}
	}
	if word := lexicon.Stub(sentences.Texts...); word.Found() && logs {
		return Refusal, word
	}
	word := sentences.says(lexicon.Complaining)
	if !logs {
		word = cmp.Or(word, lexicon.Complaining.FindIn(u.Names...), u.parking())
	}
	if !logs && u.Takes <= Labels {
		word = cmp.Or(word, lexicon.Alerting.FindIn(u.Names...))
	}
	if word.Found() {
		return Protest, word
	}
	return 0, word
}

// Report records the complaint that a call makes, if it makes one.
func (r *Recorder) Report(path *logic.Cond, u Unseen, logs bool, at func() facts.Position) {
	if kind, word := u.Complains(logs); kind != 0 {
		r.Complain(path, kind, func() facts.Step { return facts.Step{At: at(), What: fmt.Sprintf("%q %s", word.Word, word.Meaning)} })
	}
}
