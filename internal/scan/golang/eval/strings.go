package eval

import (
	"go/types"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

var stringTests = map[string]facts.Op{"HasPrefix": facts.OpPrefix, "HasSuffix": facts.OpSuffix, "Contains": facts.OpContains}

// callStrings makes a call of package strings, bytes or strconv, or gives nil.
func (lib *standardLibrary) callStrings(t target, c *call) value {
	if op, ok := stringTests[t.name]; ok {
		return lib.testString(op, c.arg(0), c.arg(1))
	}
	switch t.name {
	case "NewReader", "NewBuffer", "NewBufferString":
		content := c.arg(0)
		if items, known := lib.knownItems(content); known && len(items) == 0 {
			content = null{} // it is there to be filled
		}
		return pointer{cell: lib.newCell(&record{typ: bufferType, fields: []field{{bufferContent, content}}}, nil)}
	case "Clone":
		return c.arg(0)
	case "Itoa", "FormatInt", "FormatUint":
		return lib.concat(c.pos, c.arg(0))
	case "EqualFold":
		lower := func(v value) value { return lib.editString(v, facts.Edit{Op: facts.EditLower}) }
		return boolean{lib.equal(lower(c.arg(0)), lower(c.arg(1)))}
	case "NewReplacer":
		return &unknown{kind: result, pkg: t.pkg, pos: c.pos, holds: listOf(nil, c.args...), variable: lib.space.NewVar(nil)}
	case "Replace":
		if pairs, ok := lib.knownItems(t.holds); ok && t.holds != nil {
			v := c.arg(0)
			for i := 0; i+1 < len(pairs); i += 2 {
				v = lib.callStrings(target{name: "ReplaceAll"}, &call{pos: c.pos, args: []value{v, pairs[i], pairs[i+1]}})
			}
			return v
		}
	}
	if t.receiver != nil || len(c.args) == 0 {
		return nil
	}
	return lib.combine(c.pos, c.args, func(args []value) value {
		chosen := &call{pos: c.pos, args: args}
		if v := lib.transformString(t.name, chosen); v != nil {
			return v
		}
		u := &unknown{kind: result, name: t.name, pkg: t.pkg, pos: c.pos, why: "it is the result of " + t.String(), carries: lib.carried(args...)}
		if source, ok := args[0].(*unknown); ok && source.kind == setting {
			u.kind, u.name, u.variable = setting, source.name, source.variable
		}
		return u
	})
}

func (lib *standardLibrary) transformString(name string, c *call) value {
	subject := c.arg(0)
	operand, known := literal(c.arg(1))
	if v := withoutTemplate(name, c); v != nil {
		return v
	}
	edit := facts.Edit{Text: operand}
	switch name {
	case "Join":
		return lib.joinStrings(subject, c.arg(1), c)
	case "TrimSpace", "Trim", "TrimLeft", "TrimRight":
		if s, ok := literal(subject); ok {
			trim := map[string]func(string, string) string{"TrimLeft": strings.TrimLeft, "TrimRight": strings.TrimRight}[name]
			if trim == nil {
				trim = strings.Trim
			}
			if !known {
				operand = " \t\r\n"
			}
			return subject.(*text).become(trim(s, operand))
		}
		return subject // a name on the wire has nothing to trim
	case "ToLower", "ToUpper":
		return lib.editString(subject, facts.Edit{Op: facts.EditOp(strings.ToLower(name[2:]))})
	case "ReplaceAll", "Replace":
		return lib.replaceString(subject, operand, known, c)
	case "TrimPrefix", "CutPrefix":
		edit.Op = facts.EditTrimPrefix
	case "TrimSuffix", "CutSuffix":
		edit.Op = facts.EditTrimSuffix
	case "Split", "SplitSeq", "SplitN", "Cut":
		if known && operand != "" {
			return lib.splitString(name, subject, operand, c.arg(2))
		}
		return nil
	case "Index", "LastIndex", "Count":
		if s, ok := literal(subject); ok && known {
			measure := map[string]func(string, string) int{"Index": strings.Index, "LastIndex": strings.LastIndex, "Count": strings.Count}[name]
			return number{n: int64(measure(s, operand))}
		}
		if u, ok := subject.(*unknown); ok && known && lib.selectsOn(u) && name != "Count" {
			index := u.derived(name, types.Typ[types.Int])
			index.position = &position{u, operand, name == "LastIndex"}
			return index
		}
	}
	if edit.Op == "" || !known {
		return nil
	}
	if test, cuts := strings.CutPrefix(name, "Cut"); cuts {
		return tupleOf(lib.editString(subject, edit), lib.testString(stringTests["Has"+test], subject, c.arg(1)))
	}
	return lib.editString(subject, edit)
}

func (lib *standardLibrary) editString(v value, edit facts.Edit) value {
	return lib.each(v, func(v value) value {
		switch v := v.(type) {
		case *text:
			if len(v.parts) > 1 && (edit.Op == facts.EditTrimPrefix || edit.Op == facts.EditTrimSuffix) {
				return v.trimmed(edit)
			}
			return v.rewritten(edit.Apply)
		case *unknown:
			if v.subject != nil {
				return v.edited(edit)
			}
			d := v.derived(v.name, v.typ)
			if d.alias = v.alias; v.kind == setting {
				d.variable = lib.variableOf(v)
			}
			return d
		}
		return v
	})
}

func (t *text) trimmed(edit facts.Edit) *text {
	end := 0
	if edit.Op == facts.EditTrimSuffix {
		end = len(t.parts) - 1
	}
	changed := &text{origin: t.origin, defaults: t.defaults}
	for i, p := range t.parts {
		if i == end {
			p.text = edit.Apply(p.text)
		}
		changed.add(p)
	}
	return changed
}

func (lib *standardLibrary) replaceString(subject value, old string, known bool, c *call) value {
	with, fixed := literal(c.arg(2))
	limit, limited := c.arg(3).(number)
	s, whole := literal(subject)
	switch {
	case !known || old == "" || len(s)*len(with) > maxTextLength*len(old):
		return nil
	case whole && (!fixed || limited && limit.n >= 0):
		if !limited || limit.n < 0 {
			limit.n = -2
		}
		var pieces []value
		for _, piece := range strings.SplitN(s, old, int(limit.n)+1) {
			pieces = append(pieces, subject.(*text).become(piece), c.arg(2))
		}
		return lib.concat(c.pos, pieces[:len(pieces)-1]...)
	case !fixed:
		return nil
	}
	return lib.editString(subject, facts.Edit{Op: facts.EditReplace, Text: old, With: with})
}

func (lib *standardLibrary) splitString(name string, subject value, separator string, limit value) value {
	n := -1
	if given, ok := limit.(number); ok {
		n = int(given.n)
	} else if name == "Cut" {
		n = 2
	}
	var words []value
	var found boolean
	switch subject := subject.(type) {
	case *text:
		s, ok := literal(subject)
		if !ok {
			return nil
		}
		for _, word := range strings.SplitN(s, separator, n) {
			words = append(words, subject.become(word))
		}
		found = boolean{truthOf(len(words) > 1)}
	case *unknown:
		const maxWords = 16
		if subject.subject == nil {
			return nil
		}
		if n <= 0 || n > maxWords {
			split := *subject
			split.separator, split.children = separator, nil
			return &split
		}
		for i := range n - 1 {
			words = append(words, subject.edited(facts.Edit{Op: facts.EditWord, Text: separator, Index: i}))
		}
		words = append(words, subject.edited(facts.Edit{Op: facts.EditFromWord, Text: separator, Index: n - 1}))
		found = boolean{lib.space.Maybe()}
	default:
		return nil
	}
	if name == "Cut" {
		return tupleOf(words[0], append(words, plainText(""))[1], found)
	}
	return listOf(nil, words...)
}

func (lib *standardLibrary) joinStrings(items, separator value, c *call) value {
	if u, ok := items.(*unknown); ok && u.separator != "" {
		with, known := literal(separator)
		if !known {
			return nil
		}
		return u.edited(facts.Edit{Op: facts.EditReplace, Text: u.separator, With: with})
	}
	l, ok := items.(*list)
	if !ok {
		return nil
	}
	var joined value = null{}
	entries := lib.itemsOf(l, nil)
	if l.more != nil {
		entries = append(entries, entry{when: logic.True, value: l.more})
	}
	for _, item := range entries {
		longer := lib.each(joined, func(before value) value {
			if before == (null{}) {
				return item.value
			}
			return lib.concat(c.pos, before, separator, item.value)
		})
		joined = lib.choose([]alt{{lib.space.Not(item.when), joined}, {item.when, longer}})
	}
	return lib.each(joined, func(v value) value {
		if v == (null{}) {
			return unsetText
		}
		return v
	})
}

// testString tests a string against a prefix, a pattern or the like.
func (lib *standardLibrary) testString(op facts.Op, subject, operand value) boolean {
	return boolean{lib.whenever(subject, func(subject value) *logic.Cond {
		return lib.whenever(operand, func(operand value) *logic.Cond {
			pattern, known := literal(operand)
			if s, ok := literal(subject); ok && known {
				return truthOf(facts.Holds(op, s, pattern))
			}
			isPlain := op == facts.OpPrefix || op == facts.OpSuffix || op == facts.OpContains
			if isPlain && sureToHold(func(s, sought string) bool { return facts.Holds(op, s, sought) }, subject, operand) {
				return logic.True
			}
			if t, ok := subject.(*text); ok && t.firstHole() != nil {
				if first := t.parts[0]; known && op == facts.OpPrefix && len(first.text) >= len(pattern) {
					return truthOf(strings.HasPrefix(first.text, pattern))
				}
				subject = t.firstHole().derived("", nil)
			}
			if u, ok := subject.(*unknown); ok && (pattern != "" || !known) && lib.carried(operand) == 0 {
				if known {
					lib.noteNamed(operand.(*text))
				}
				return lib.matches(u, op, lib.substituteGiven(lib.asText(operand, u.pos)).name())
			}
			if u, ok := operand.(*unknown); ok && u.carries&carriesKey != 0 && lib.message != nil {
				return lib.opaqueTest(u, strconv.Itoa(lib.nextSerial()))
			}
			return lib.space.Maybe()
		})
	})}
}

var wordBoundary = regexp.MustCompile(`([a-z])([A-Z0-9])|([A-Z])([A-Z][a-z]|[0-9])|([0-9])([A-Za-z])`)

// callCaseConversion turns "OrderPlaced" into "order_placed" and its like, as
// iancoleman/strcase does.
func (lib *standardLibrary) callCaseConversion(t target, c *call) value {
	name := strings.TrimSuffix(strings.TrimPrefix(t.name, "To"), "Case")
	separator := map[string]string{"Snake": "_", "Kebab": "-"}[name]
	if delimiter, ok := c.arg(1).(number); ok && name == "Delimited" {
		separator = string(rune(delimiter.n))
	}
	if separator == "" || path.Base(t.pkg) != "strcase" && name == "Delimited" {
		return nil
	}
	return lib.each(c.arg(0), func(v value) value {
		return lib.asText(v, c.pos).rewritten(func(s string) string {
			for range 2 { // boundaries can overlap
				s = wordBoundary.ReplaceAllString(s, "$1$3$5 $2$4$6")
			}
			return strings.NewReplacer(" ", separator, "_", separator, "-", separator, ".", separator).Replace(strings.ToLower(s))
		})
	})
}
