package interpret

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// This file follows a text that is cut at a separator:
//
//	key.substring(key.lastIndexOf('.') + 1)

// offset is where a separator first or last occurs in a part of the message, plus a number.
// In a part that has been split, it is the number of words.
type offset struct {
	within    *Received
	separator string
	last      bool
	by        int
}

func (u *Unknown) shifted(operator string, by int) *Unknown {
	moved, at := *u, *u.offset
	if operator == "-" {
		by = -by
	}
	at.by += by
	moved.offset = &at
	return &moved
}

// Find gives the first or last place of a separator in a text, which is -1 if it has none. It gives nil where that is not followed.
func (m Core) Find(text, separator Value, last bool) Value {
	sought, _ := Fixed(separator)
	if whole, fixed := Fixed(text); fixed && sought != "" && last {
		return Number(strings.LastIndex(whole, sought))
	} else if fixed && sought != "" {
		return Number(strings.Index(whole, sought))
	}
	r, received := text.(*Received)
	if !received || sought == "" {
		return nil
	}
	u := m.derived("index", "it is a place in the message's "+r.name(), r)
	u.offset = &offset{within: r, separator: sought, last: last}
	return u
}

// Cut gives the part of a text between two places, of which the second may be null. It gives nil where that is not followed.
func (m Core) Cut(text, from, to Value) Value {
	first, fromFixed := from.(Number)
	last, toFixed := to.(Number)
	whole, fixed := Fixed(text)
	switch start, end := offsetIn(text, from), offsetIn(text, to); {
	case fixed && fromFixed && toFixed && 0 <= first && first <= last && int(last) <= len(whole):
		return m.withText(text, whole[int(first):int(last)])
	case fromFixed && first >= 0 && Absent(to) && (fixed || IsReceived(text)):
		return m.edit(text, facts.Edit{Op: facts.EditSkip, Index: int(first)})
	case start != nil && start.by == len(start.separator) && Absent(to):
		return m.After(text, Literal(start.separator), start.last)
	case end != nil && end.by == 0 && from == Number(0):
		return m.Before(text, Literal(end.separator), end.last)
	}
	return nil
}

func offsetIn(text, place Value) *offset {
	r, _ := text.(*Received)
	if u, ok := place.(*Unknown); ok && u.offset != nil && r != nil && sameSubject(u.offset.within.Subject, r.Subject) {
		return u.offset
	}
	return nil
}

func sameSubject(a, b facts.Subject) bool {
	return a.Field == b.Field && a.Path == b.Path && slices.Equal(a.Edits, b.Edits)
}

// After gives what follows the first or the last separator, or nil where that is not followed.
func (m Core) After(text, separator Value, last bool) Value {
	if last {
		return m.words(text, separator, facts.Edit{Op: facts.EditWord, Index: -1})
	}
	return m.words(text, separator, facts.Edit{Op: facts.EditFromWord, Index: 1})
}

// Before gives what precedes the first or the last separator, or nil where that is not followed.
func (m Core) Before(text, separator Value, last bool) Value {
	if last {
		return m.words(text, separator, facts.Edit{Op: facts.EditToWord, Index: -1})
	}
	return m.words(text, separator, facts.Edit{Op: facts.EditWord})
}

func (m Core) words(text, separator Value, edit facts.Edit) Value {
	_, fixed := Fixed(text)
	if edit.Text, _ = Fixed(separator); edit.Text == "" || !fixed && !IsReceived(text) {
		return nil
	}
	return m.edit(text, edit)
}
