package interpret

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Text gives a plain value as the language would turn it into a string.
func (m *Machine) Text(v Value) *Text {
	hole, _ := v.(*Unknown)
	switch v := v.(type) {
	case *Text:
		return v
	case *Unknown:
		if v.Suggested != nil {
			return v.Suggested
		}
	case *Static:
		if m.Language.Dynamic {
			hole = m.Unknown(v.Type.Short(), strings.TrimPrefix(v.Type.Name, ir.Builtins+".")+" is declared in code that was not read")
		}
	case Number:
		text, _ := Fixed(v)
		return Literal(text)
	case *Object:
		if v.Case != nil || m.Method(v.Class, m.traits.TextMethod) != nil {
			if text, ok := m.Send(v, m.traits.TextMethod).(*Text); ok {
				return text
			}
		}
	case *Received:
		if value, only := m.onlyValue(v); only {
			return Literal(value)
		}
		hole = m.derived(v.name(), "it comes with the message being consumed", v)
		hole.part = v
	}
	if hole == nil {
		hole = m.derived("value", "it is not text that can be followed", v)
	}
	return &Text{Pieces: []Piece{{Hole: hole}}}
}

// Join concatenates plain values.
func (m *Machine) Join(values ...Value) *Text {
	joined, length := &Text{}, 0
	for _, v := range values {
		text := m.Text(v)
		for _, p := range text.Pieces {
			if last := len(joined.Pieces) - 1; p.Hole == nil && last >= 0 && joined.Pieces[last].Hole == nil {
				joined.Pieces[last].Text += p.Text
			} else if p != (Piece{}) {
				joined.Pieces = append(joined.Pieces, p)
			}
			length += len(p.Text) + 1
		}
		if length > MaxTextLength {
			return m.Text(m.derived("value", "the text is too long to follow", values...))
		}
		joined.Defaults = slices.Compact(slices.Sorted(slices.Values(append(joined.Defaults, text.Defaults...))))
		joined.Setting = joined.Setting || text.Setting
		for _, source := range text.Sources {
			if !slices.Contains(joined.Sources, source) {
				joined.Sources = append(joined.Sources, source)
			}
		}
		// The part that is written furthest out is the one that fixes the whole.
		if from := text.origin; from.frame != nil && (joined.origin.frame == nil || from.frame.depth < joined.origin.frame.depth) || joined.origin.at.IsZero() {
			joined.origin = from
		}
	}
	if joined.Pieces == nil {
		joined.Pieces = []Piece{{}}
	}
	return joined
}

var formatVerb = regexp.MustCompile(`%(?:(\d+)\$)?([-+ 0#]*[\d.]*)([a-zA-Z%])`)

// format fills a pattern with verbs such as %s.
func (m *Machine) format(pattern Value, args []Value) Value {
	text, fixed := Fixed(pattern)
	if !fixed {
		return m.derived("value", "its format is known only at run time", append(args, pattern)...)
	}
	parts, next, end := []Value{m.withText(pattern, "")}, 0, 0
	for _, match := range formatVerb.FindAllStringSubmatchIndex(text, -1) {
		parts, end = append(parts, Literal(text[end:match[0]])), match[1]
		if text[match[6]] == '%' {
			parts = append(parts, Literal("%"))
			continue
		}
		place := next
		if match[2] >= 0 {
			place, _ = strconv.Atoi(text[match[2]:match[3]])
			place--
		} else {
			next++
		}
		if place < 0 || place >= len(args) || match[4] != match[5] {
			parts = append(parts, m.derived("value", "it is formatted at run time", args...))
		} else {
			parts = append(parts, args[place])
		}
	}
	return m.Join(append(parts, Literal(text[end:]))...)
}

// withText gives other text with the same background.
func (m *Machine) withText(v Value, text string) *Text {
	old := m.Text(v)
	return &Text{Pieces: []Piece{{Text: text}}, Defaults: old.Defaults, Sources: old.Sources, Setting: old.Setting, origin: old.origin}
}

func (m *Machine) edit(v Value, edit facts.Edit) Value {
	if r, ok := v.(*Received); ok {
		edited := &Received{Subject: r.Subject}
		edited.Subject.Edits = append(slices.Clone(r.Subject.Edits), edit)
		return edited
	}
	parts := []Value{m.withText(v, "")}
	for _, p := range m.Text(v).Pieces {
		if p.Hole != nil {
			parts = append(parts, p.Hole)
		} else {
			parts = append(parts, Literal(edit.Apply(p.Text)))
		}
	}
	return m.Join(parts...)
}

func (m *Machine) split(v Value, separator string) Value {
	if r, ok := v.(*Received); ok {
		return &Received{Subject: r.Subject, separator: separator}
	}
	whole, fixed := Fixed(v)
	if !fixed {
		return nil
	}
	words := &List{}
	for word := range strings.SplitSeq(whole, separator) {
		words.Entries = append(words.Entries, Entry{Value: m.withText(v, word)})
	}
	return words
}

// joinWith joins words, or the entries of one list, with a separator. It gives nil where they are not all known.
func (m *Machine) joinWith(separator Value, words []Value) Value {
	if l := AsList((&Call{Args: words}).At(0)); len(words) == 1 {
		if words = nil; l == nil || l.Open {
			return nil
		}
		for _, e := range l.Entries {
			if e.When != nil && m.space.Without(m.path, e.When) != logic.False {
				return nil
			}
			words = append(words, e.Value)
		}
	}
	var parts []Value
	for _, word := range words {
		parts = append(parts, separator, word)
	}
	return m.Every(parts[min(1, len(parts)):], func(parts []Value) Value { return m.Join(parts...) })
}

// FromSetting marks a value as that of a setting. Assumed is set for a default, and at may be zero.
func (m *Machine) FromSetting(v Value, name string, at facts.Position, assumed bool) Value {
	return m.Each(v, func(v Value) Value {
		text := m.Join(v)
		if text.Setting = true; assumed {
			text.Defaults = append(text.Defaults, name)
		}
		text.Sources = append(text.Sources, Source{name, at})
		return text
	})
}

// OrDefault gives a setting that nothing sets its default, if that is a name and does not merely stand in for one.
func (m *Machine) OrDefault(setting, fallback Value) Value {
	u, unset := setting.(*Unknown)
	if name, fixed := Fixed(fallback); unset && fixed && name != "" && !lexicon.StandIn.Has(name) {
		return m.FromSetting(fallback, u.Name, facts.Position{}, true)
	} else if text, isText := fallback.(*Text); m.Language.Dynamic && unset && !fixed && (AsList(fallback) != nil || isText && len(text.Pieces) > 1) {
		return fallback
	} else if other, _ := fallback.(*Unknown); other != nil && other.Suggested != nil && unset && u.Suggested == nil {
		return other
	}
	return setting
}
