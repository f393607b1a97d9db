package script

import (
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// textMethod takes the methods under the names of any language. It gives nil for one that is not followed.
func (m Runtime) textMethod(c *interpret.Call) value {
	text := c.Receiver
	if u, unknown := text.(*interpret.Unknown); unknown && u.Suggested != nil && c.Name == "split" {
		text = u.Suggested
	}
	switch name := strings.ToLower(c.Name); name {
	case "tostring", "valueof", "decode", "encode", "normalize", "get_secret_value":
		return text
	case "trim", "strip":
		if whole, fixed := interpret.Fixed(text); fixed && whole != strings.TrimSpace(whole) && len(c.Args) == 0 {
			return m.WithText(text, strings.TrimSpace(whole))
		} else if len(c.Args) == 0 {
			return text
		}
	case "startswith":
		return m.test(facts.OpPrefix, text, c.At(0))
	case "endswith":
		return m.test(facts.OpSuffix, text, c.At(0))
	case "includes":
		return m.test(facts.OpContains, text, c.At(0))
	case "get":
		if interpret.IsReceived(text) {
			return m.Get(text, c.At(0), c.Arg(1, "default"))
		}
	case "pop":
		if interpret.IsReceived(text) && len(c.Args) == 0 {
			return m.Index(text, interpret.Number(-1))
		} else if interpret.IsReceived(text) {
			return m.Get(text, c.At(0), c.Arg(1, "default"))
		}
	case "at":
		return m.Index(text, c.At(0))
	case "match":
		return m.MatchPattern(c.At(0), text)
	}
	if _, unknown := text.(*interpret.Unknown); unknown {
		return nil
	}
	return m.Every(c.Args, func(args []value) value { return m.editText(text, &interpret.Call{Name: c.Name, Args: args}) })
}

// test also takes several operands, of which one must pass.
func (m Runtime) test(op facts.Op, text, operands value) value {
	var tests []*logic.Cond
	items := interpret.AsList(operands)
	if items == nil {
		items = interpret.ListOf(operands)
	}
	for _, e := range items.Entries {
		tests = append(tests, m.Condition(e.Value, func(operand value) *logic.Cond { return m.Compare(op, text, operand) }))
	}
	return interpret.Bool{When: m.Conditions().AnyOf(tests)}
}

func (m Runtime) editText(text value, c *interpret.Call) (edited value) {
	switch strings.ToLower(c.Name) {
	case "tolowercase", "lower", "casefold":
		edited = m.Edit(text, facts.Edit{Op: facts.EditLower})
	case "touppercase", "upper":
		edited = m.Edit(text, facts.Edit{Op: facts.EditUpper})
	case "removeprefix":
		edited = m.trim(text, facts.EditTrimPrefix, c.At(0))
	case "removesuffix":
		edited = m.trim(text, facts.EditTrimSuffix, c.At(0))
	case "replace", "replaceall":
		edited = m.ReplacePattern(text, c.At(0), c.At(1), c.Name == "replaceAll" || !m.Traits().EntriesAreMembers)
	case "split", "rsplit":
		edited = m.split(text, c)
	case "partition", "rpartition":
		if last := c.Name[0] == 'r'; m.Before(text, c.At(0), last) != nil {
			edited = interpret.ListOf(m.Before(text, c.At(0), last), c.At(0), m.After(text, c.At(0), last))
		}
	case "indexof", "find", "index", "lastindexof", "rfind", "rindex":
		edited = m.Find(text, c.At(0), strings.HasPrefix(c.Name, "last") || c.Name[0] == 'r')
	case "slice", "substring":
		edited = m.Slice(text, c.At(0), c.At(1))
	case "concat":
		edited = m.Join(append([]value{text}, c.Args...)...)
	case "join":
		if interpret.AsList(c.At(0)) != nil {
			edited = m.JoinWith(text, c.Args)
		}
	}
	if edited == nil {
		return m.Derived("value", "it is the result of "+c.Name+", which is not followed", append([]value{text}, c.Args...)...)
	}
	return edited
}

func (m Runtime) trim(text value, op facts.EditOp, part value) value {
	if Fixed(part) == "" {
		return nil
	}
	return m.Edit(text, facts.Edit{Op: op, Text: Fixed(part)})
}

func (m Runtime) split(text value, c *interpret.Call) value {
	separator, last := c.At(0), c.Name == "rsplit"
	switch {
	case Fixed(separator) == "":
		return nil
	case c.At(1) == interpret.Number(1) && !m.Traits().EntriesAreMembers && m.Before(text, separator, last) != nil:
		return interpret.ListOf(m.Before(text, separator, last), m.After(text, separator, last))
	}
	return m.Split(text, Fixed(separator))
}

// Slice gives a part of a text or a list, or nil where that is not followed. Either place may be null.
func (m Runtime) Slice(v, from, to value) value {
	from = Or(from, interpret.Number(0))
	l := interpret.AsList(v)
	whole, fixed := interpret.Fixed(v)
	length := len(whole) + len(l.All())
	place := func(given value, otherwise int) (int, bool) {
		n, known := given.(interpret.Number)
		if interpret.Absent(given) {
			return otherwise, true
		} else if n < 0 {
			n += interpret.Number(length)
		}
		return min(max(int(n), 0), length), known
	}
	start, startKnown := place(from, 0)
	end, endKnown := place(to, length)
	switch {
	case l != nil && startKnown && endKnown && !l.Open:
		return &interpret.List{Entries: l.Entries[start:max(start, end):max(start, end)]}
	case l != nil:
		return m.Merged(l)
	case fixed && startKnown && endKnown:
		return m.WithText(v, whole[start:max(start, end)])
	}
	return m.Cut(v, from, orNull(to))
}

// patternType is that of a regular expression.
const patternType = "pattern"

// Pattern makes a regular expression. Its flags are letters.
func (m Runtime) Pattern(source, flags value) *interpret.Object {
	o := m.NewObject(patternType, map[string]value{"source": source, "flags": flags})
	o.Model = func(c *interpret.Call) value {
		switch c.Name {
		case "test", "exec", "search":
			return m.MatchPattern(o, c.At(0))
		case "match":
			return m.MatchPattern(m.Pattern(m.Join(interpret.Literal("^(?:"), source, interpret.Literal(")")), flags), c.At(0))
		case "fullmatch":
			return m.MatchPattern(m.Pattern(m.Join(interpret.Literal("^(?:"), source, interpret.Literal(")$")), flags), c.At(0))
		case "sub":
			return Or(m.ReplacePattern(c.At(1), o, c.At(0), true), m.Derived("value", "it is edited at run time", c.Args...))
		}
		return m.Derived("value", "it is matched at run time", c.Args...)
	}
	return o
}

// compiled gives nil unless a value is a regular expression that is known, and that Go can read.
func (m Runtime) compiled(v value) *regexp.Regexp {
	o := ObjectOf(v, patternType)
	if o == nil {
		return nil
	}
	source, fixed := interpret.Fixed(m.Narrow(o.Fields["source"]))
	if strings.Contains(Fixed(o.Fields["flags"]), "i") {
		source = "(?i)" + source
	}
	if pattern, err := regexp.Compile(source); fixed && err == nil {
		return pattern
	}
	return nil
}

// MatchPattern tests a text. What a pattern's groups capture is not followed.
func (m Runtime) MatchPattern(pattern, text value) value {
	return m.Every([]value{pattern, text}, func(v []value) value {
		compiled := m.compiled(v[0])
		if compiled == nil {
			return m.Derived("match", "its pattern is known only at run time", v...)
		}
		holds := interpret.Bool{When: m.Compare(facts.OpRegexp, v[1], interpret.Literal(compiled.String()))}
		if compiled.NumSubexp() == 0 {
			return holds
		}
		return m.Either(holds.When, &interpret.List{Entries: []interpret.Entry{{Value: v[1]}}, Open: true, Selecting: true}, interpret.Null{})
	})
}

// ReplacePattern replaces a text or a regular expression. It gives nil where that is not followed.
func (m Runtime) ReplacePattern(text, old, with value, all bool) value {
	whole, fixed := interpret.Fixed(text)
	replacement, known := interpret.Fixed(with)
	compiled := m.compiled(old)
	if compiled != nil {
		all = all || strings.Contains(Fixed(ObjectOf(old, patternType).Fields["flags"]), "g")
	}
	switch {
	case !known:
	case compiled != nil && fixed && (all || len(compiled.FindAllStringIndex(whole, 2)) < 2):
		return m.WithText(text, compiled.ReplaceAllString(whole, strings.ReplaceAll(replacement, "$&", "${0}")))
	case compiled != nil:
		if literal, complete := compiled.LiteralPrefix(); complete && all {
			return m.Replace(text, interpret.Literal(literal), with)
		}
	case fixed && !all && Fixed(old) != "":
		return m.WithText(text, strings.Replace(whole, Fixed(old), replacement, 1))
	case all || len(Fixed(old)) > 1: // a word is seldom there twice, unlike a separator
		return m.Replace(text, old, with)
	}
	return nil
}
