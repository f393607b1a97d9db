package ids

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Vocabulary holds the names that a system is known to use. They tell a number that means something, as in "retry.5000", from an ID.
// The zero value knows none.
type Vocabulary struct {
	names map[string]bool
	// phrases holds each token with the one before it.
	phrases   map[string]bool
	templates []template
}

// template is a name with holes. Of each hole, isID says whether what fills it is dropped.
type template struct {
	fixed   []string
	isID    []bool
	pattern *regexp.Regexp
	length  int
}

// Add takes a name. IsID says by its name whether a run-time part only tells one user or device from another.
func (v *Vocabulary) Add(name facts.Name, isID func(part string) bool) {
	shape := name.Shape()
	if v.names == nil {
		v.names, v.phrases = map[string]bool{}, map[string]bool{}
	}
	if name.Unresolved() || v.names[shape] {
		return
	}
	v.names[shape] = true
	for _, token := range runs(shape, isInToken) {
		v.phrases[phrase(shape, token)] = true
	}
	t := template{fixed: strings.Split(shape, facts.Hole), length: len(shape)}
	for _, part := range name.Parts() {
		if part.Hole {
			t.isID = append(t.isID, isID(part.Text))
		}
	}
	pattern, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(shape), facts.Hole, `([^.]+)`) + "$")
	if t.pattern = pattern; err == nil && slices.Contains(t.isID, true) {
		at, _ := slices.BinarySearchFunc(v.templates, t, func(a, b template) int { return cmp.Compare(b.length, a.length) })
		v.templates = slices.Insert(v.templates, at, t)
	}
}

// phrase gives a token with the one before it.
func phrase(name string, token span) string {
	from := max(token.from-1, 0)
	for from > 0 && isInToken(name[from-1]) {
		from--
	}
	return name[from:token.to]
}

// Has reports whether a name of that shape is known.
func (v *Vocabulary) Has(shape string) bool { return v.names[shape] }

func (v *Vocabulary) speaksOf(token span, name string) bool { return v.phrases[phrase(name, token)] }

// Shape gives a name without the IDs that it shows by itself, or by the most exact template that covers it.
func (v *Vocabulary) Shape(name string) string {
	if v.names[name] {
		return name
	}
	shape := withoutPlainIDs(name, v.speaksOf)
	if v.names[shape] {
		return shape
	}
	for _, t := range v.templates {
		if !strings.HasPrefix(shape, t.fixed[0]) || !strings.HasSuffix(shape, t.fixed[len(t.fixed)-1]) {
			continue
		}
		if parts := t.pattern.FindStringSubmatch(shape); parts != nil {
			parts[0] = t.fixed[0]
			for i, isID := range t.isID {
				if isID {
					parts[i+1] = facts.Hole
				}
				parts[i+1] += t.fixed[i+1]
			}
			return strings.Join(parts, "")
		}
	}
	return shape
}

// How many shapes must differ in one place before that is taken for an ID: in a small number, or in any word.
// A system has dozens of events that differ in their last word, so the second is high.
const (
	manyNumbers = 3
	manyWords   = 100
)

// Families finds the IDs that only their number shows, such as users' names. For each shape that has one, it gives that of its family.
// The shapes must be distinct.
func (v *Vocabulary) Families(shapes []string) map[string]string {
	type family struct {
		shape string
		least int
	}
	candidates := func(shape string) (all []family) {
		add := func(part span, least int) {
			if f := (family{shape[:part.from] + facts.Hole + shape[part.to:], least}); !slices.Contains(all, f) && !Name(f.shape).Unresolved() {
				all = append(all, f)
			}
		}
		if v.names[shape] {
			return nil
		}
		for _, token := range runs(shape, isInTokenOrHole) {
			if v.speaksOf(token, shape) || shape[token.from:token.to] == facts.Hole {
				continue
			}
			for _, number := range runs(shape[token.from:token.to], isDigit) {
				if !isVersion(shape, token.from+number.from) {
					add(span{token.from + number.from, token.from + number.to}, manyNumbers)
				}
			}
			add(token, manyWords)
		}
		for _, word := range runs(shape, isInWord) {
			if !v.speaksOf(word, shape) {
				add(word, manyWords)
			}
		}
		return all
	}
	// A family that plain IDs have shown needs no more members.
	members, shown := map[family]int{}, map[string]bool{}
	for _, shape := range shapes {
		shown[shape] = strings.Contains(shape, facts.Hole)
		for _, f := range candidates(shape) {
			members[f]++
		}
	}
	familyOf := map[string]string{}
	for _, shape := range shapes {
		most := 0
		for _, f := range candidates(shape) {
			if n := members[f]; n > most && (n >= f.least || shown[f.shape] && f.least == manyNumbers) {
				most, familyOf[shape] = n, f.shape
			}
		}
	}
	return familyOf
}
