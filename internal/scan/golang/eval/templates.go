package eval

import (
	"slices"
	"strings"
)

// holeSpelling writes each run-time part as one private character, the same for the same value,
// so that package strings can find one template in another:
//
//	strings.TrimSuffix("order.#_"+service, "_"+service)
type holeSpelling struct{ holes []*unknown }

const firstHoleRune = '\U000F0000'

func (h *holeSpelling) spell(t *text) string {
	var spelled strings.Builder
	for _, p := range t.parts {
		if p.hole == nil {
			spelled.WriteString(p.text)
			continue
		}
		if !slices.Contains(h.holes, p.hole) {
			h.holes = append(h.holes, p.hole)
		}
		spelled.WriteRune(firstHoleRune + rune(slices.Index(h.holes, p.hole)))
	}
	return spelled.String()
}

// read gives the text for a changed spelling of another.
func (h *holeSpelling) read(spelled string, was *text) *text {
	t := &text{origin: was.origin, defaults: was.defaults}
	for _, r := range spelled {
		if i := int(r - firstHoleRune); i >= 0 && i < len(h.holes) {
			t.add(part{hole: h.holes[i]})
		} else {
			t.add(part{text: string(r)})
		}
	}
	return t
}

// sureToHold reports whether a test of package strings holds of two templates, whatever their parts are.
func sureToHold(test func(s, operand string) bool, subject, operand value) bool {
	whole, isText := subject.(*text)
	sought, alsoText := operand.(*text)
	var h holeSpelling
	return isText && alsoText && sought.firstHole() != nil && test(h.spell(whole), h.spell(sought))
}

// withoutTemplate takes one template out of another that is sure to have it, or gives nil.
func withoutTemplate(function string, c *call) value {
	if !sureToHold(strings.Contains, c.arg(0), c.arg(1)) {
		return nil
	}
	var h holeSpelling
	subject := c.arg(0).(*text)
	whole, sought := h.spell(subject), h.spell(c.arg(1).(*text))
	switch with, fixed := literal(c.arg(2)); {
	case function == "TrimPrefix" && strings.HasPrefix(whole, sought):
		return h.read(whole[len(sought):], subject)
	case function == "TrimSuffix" && strings.HasSuffix(whole, sought):
		return h.read(whole[:len(whole)-len(sought)], subject)
	case function == "ReplaceAll" && fixed:
		return h.read(strings.ReplaceAll(whole, sought, with), subject)
	}
	return nil
}
