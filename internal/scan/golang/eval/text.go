package eval

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// text is a string, perhaps with holes.
type text struct {
	// parts never has two fixed parts in a row, nor an empty one.
	parts  []part
	typ    types.Type
	origin *origin
	// defaults are the settings whose default values went into the text.
	defaults []*unknown
	// whole is the unknown that the text stands for, if it is nothing else.
	whole *unknown
	// unset marks the zero value of something that was never assigned.
	unset bool
}

type part struct {
	text string
	hole *unknown
}

// origin is where a text was written, or joined from others.
type origin struct {
	pos      token.Pos
	constant *types.Const
	frame    *frame
	from     []*origin
	// declared is where the text was put in the table that pos picks it from.
	declared token.Pos
	// index is the constant that picks it.
	index *types.Const
}

// A name on the wire is at most 255 bytes; SQL and templates are longer.
const (
	maxTextLength = 1 << 14
	maxTextParts  = 64
)

// unsetText is a string that was not seen to be set, and neverSetText one that no code can have set.
var unsetText, neverSetText = &text{unset: true}, &text{unset: true}

func isUnset(v value) bool { return v == value(unsetText) || v == value(neverSetText) }

func plainText(s string) *text {
	if s == "" {
		return &text{}
	}
	return &text{parts: []part{{text: s}}}
}

func holeText(u *unknown) *text { return &text{parts: []part{{hole: u}}, whole: u} }

// written gives a text that the code spells out at pos.
func (m *machine) written(s string, pos token.Pos) *text {
	t := plainText(s)
	t.origin = &origin{pos: pos, frame: m.frame}
	return t
}

// literal gives the string that v is, if it has no holes.
func literal(v value) (string, bool) {
	t, ok := v.(*text)
	switch {
	case !ok || len(t.parts) > 1:
		return "", false
	case len(t.parts) == 0:
		return "", true
	}
	return t.parts[0].text, t.parts[0].hole == nil
}

// rewritten gives t with each fixed part passed through change.
func (t *text) rewritten(change func(string) string) *text {
	changed := &text{origin: t.origin, defaults: t.defaults}
	for _, p := range t.parts {
		if p.hole == nil {
			p.text = change(p.text)
			p.text = p.text[:min(len(p.text), maxTextLength)]
		}
		changed.add(p)
	}
	return changed
}

// become gives a text that derives from t but reads s.
func (t *text) become(s string) *text {
	return &text{parts: plainText(s).parts, origin: t.origin, defaults: t.defaults}
}

func (t *text) add(p part) {
	last := len(t.parts) - 1
	switch {
	case p.hole == nil && p.text == "":
	case p.hole == nil && last >= 0 && t.parts[last].hole == nil:
		t.parts[last].text += p.text
	default:
		t.parts = append(t.parts, p)
	}
}

func (t *text) name() facts.Name {
	parts := make([]facts.Part, len(t.parts))
	for i, p := range t.parts {
		if parts[i].Text = p.text; p.hole != nil {
			parts[i] = facts.Part{Text: p.hole.label(), Hole: true}
		}
	}
	return facts.NameOf(parts...)
}

// fixedWords gives what is known of a text, with a space for each hole.
func (t *text) fixedWords() string {
	words := make([]string, len(t.parts))
	for i, p := range t.parts {
		words[i] = p.text
	}
	return strings.Join(words, " ")
}

func (t *text) firstHole() *unknown {
	for _, p := range t.parts {
		if p.hole != nil {
			return p.hole
		}
	}
	return nil
}

// asText gives v, which is no choice, as fmt's %v would print it.
func (m *machine) asText(v value, pos token.Pos) *text {
	switch v := v.(type) {
	case *text:
		return v
	case *unknown:
		return holeText(v)
	case number:
		return plainText(strconv.FormatInt(v.n, 10))
	}
	u := m.lost(pos, "it is not a string that the code spells out", nil)
	u.carries = m.carried(v)
	return holeText(u)
}

// maxCombinations bounds how many ways the operands of one expression can be
// chosen together.
const maxCombinations = 4096

// concat joins values, once for each way of choosing them.
func (m *machine) concat(pos token.Pos, pieces ...value) value {
	return m.combine(pos, pieces, func(chosen []value) value {
		texts := make([]*text, len(chosen))
		for i, v := range chosen {
			texts[i] = m.asText(v, pos)
		}
		return m.join(pos, texts)
	})
}

func (m *machine) join(pos token.Pos, texts []*text) value {
	joined := &text{origin: &origin{pos: pos, frame: m.frame}}
	size := 0
	for _, t := range texts {
		for _, p := range t.parts {
			joined.add(p)
			size += len(p.text)
		}
		if t.origin != nil && len(t.parts) > 0 {
			joined.origin.from = append(joined.origin.from, t.origin)
		}
		for _, setting := range t.defaults {
			if !slices.Contains(joined.defaults, setting) {
				joined.defaults = append(joined.defaults, setting)
			}
		}
		if joined.typ == nil {
			joined.typ = t.typ
		}
	}
	if size > maxTextLength || len(joined.parts) > maxTextParts {
		return m.lost(pos, "the string grows too long to follow", nil)
	}
	if len(joined.parts) == 1 && joined.parts[0].hole != nil {
		return joined.parts[0].hole
	}
	if from := joined.origin.from; len(from) == 1 && slices.ContainsFunc(texts, func(t *text) bool { return slices.Equal(t.parts, joined.parts) }) {
		joined.origin = from[0]
	}
	return joined
}
