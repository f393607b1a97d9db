package eval

import (
	"go/types"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// matchers remembers what kind of pattern each of the project's own matchers turned out to take.
type matchers struct {
	*machine
	probed map[matcherKey]facts.Op
}

type matcherKey struct {
	body    *body
	pattern string
}

// callMatcher recognises a project's own wildcard matcher: func(pattern, key) bool.
// Its loops cannot be followed for an unknown key, so it is tried on sample keys
// and, if it agrees with a known kind of pattern on all of them, taken for that.
func (ms *matchers) callMatcher(f *function, c *call) (value, bool) {
	results := f.body.signature.Results()
	if len(c.args) != 2 || results.Len() != 1 || !isBasic(results.At(0).Type(), types.IsBoolean) {
		return nil, false
	}
	at := slices.IndexFunc(c.args, func(v value) bool { u, ok := v.(*unknown); return ok && ms.selectsOn(u) })
	if at < 0 {
		return nil, false
	}
	subject := c.args[at].(*unknown)
	pattern, ok := literal(c.args[1-at])
	if subject.separator != "" {
		pattern, ok = literal(ms.std.joinStrings(c.args[1-at], plainText(subject.separator), c))
	}
	if !ok {
		return nil, false
	}
	key := matcherKey{f.body, pattern}
	op, tried := ms.probed[key]
	if !tried {
		op = ms.probe(f, c, at, pattern)
		ms.probed[key] = op
	}
	if t, ok := c.args[1-at].(*text); ok {
		ms.noteNamed(t)
	}
	switch op {
	case "":
		return nil, false
	case facts.OpEquals:
		return boolean{ms.unknownIs(subject, pattern)}, true
	default:
		return boolean{ms.matches(subject, op, facts.Literal(pattern))}, true
	}
}

func (ms *matchers) probe(f *function, c *call, at int, pattern string) facts.Op {
	defer ms.restore(ms.save())
	ms.probing = true
	defer func() { ms.probing = false }()
	candidates := []facts.Op{facts.OpEquals, facts.OpTopic, facts.OpGlob}
	for _, sample := range sampleKeys(pattern) {
		args := slices.Clone(c.args)
		if args[at] = plainText(sample); c.args[at].(*unknown).separator != "" {
			args[at] = ms.std.splitString("Split", args[at], c.args[at].(*unknown).separator, nil)
		}
		ms.path, ms.loops = logic.True, nil
		answer := ms.truth(ms.invoke(f, &call{pos: c.pos, args: args}))
		candidates = slices.DeleteFunc(candidates, func(op facts.Op) bool { return answer != truthOf(facts.Holds(op, sample, pattern)) })
		if len(candidates) == 0 {
			return ""
		}
	}
	return candidates[0]
}

// sampleKeys gives keys near a pattern: each wildcard as no, one and two words,
// and each of those with a word changed, lengthened, added or dropped.
func sampleKeys(pattern string) []string {
	var samples []string
	for _, filling := range []string{"x", "x.y", ""} {
		words := strings.FieldsFunc(strings.NewReplacer("*", filling, "#", filling).Replace(pattern), isDot)
		key := strings.Join(words, ".")
		samples = append(samples, key, key+".z", "z."+key, key+"z", strings.ToUpper(key))
		for i := range words {
			samples = append(samples, strings.Join(slices.Replace(slices.Clone(words), i, i+1, "z"), "."), strings.Join(words[:i], "."))
		}
	}
	slices.Sort(samples)
	// Matchers differ on empty words, which real keys do not have.
	return slices.DeleteFunc(slices.Compact(samples), func(key string) bool { return slices.Contains(strings.Split(key, "."), "") })
}
