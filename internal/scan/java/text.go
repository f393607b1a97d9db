package java

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

var messageArgument = regexp.MustCompile(`\{(\d)\}`)

// textStatic models the static methods that make and test text, in the JDK and the usual utility classes. It gives nil for any other.
func (m *runtime) textStatic(c *interpret.Call) interpret.Value {
	switch c.Class() + "." + c.Name {
	case "StringBuilder." + ir.Constructor, "StringBuffer." + ir.Constructor:
		text := c.At(0)
		if _, isCapacity := text.(interpret.Number); isCapacity || interpret.Absent(text) {
			text = m.UsedHere(interpret.Literal(""))
		}
		return m.NewObject("StringBuilder", map[string]interpret.Value{"text": text})
	case "Pattern.compile":
		if len(c.Args) == 1 {
			return m.NewObject("Pattern", map[string]interpret.Value{"pattern": c.Args[0]})
		}
	case "Pattern.matches":
		return m.Send(c.At(1), "matches", c.At(0))
	case "MessageFormat.format":
		if pattern, fixed := interpret.Fixed(c.At(0)); fixed && !strings.ContainsAny(messageArgument.ReplaceAllString(pattern, ""), "%'{") {
			positional := messageArgument.ReplaceAllStringFunc(pattern, func(argument string) string { return fmt.Sprintf("%%%d$s", argument[1]-'0'+1) })
			return m.Every(c.Args[1:], func(v []interpret.Value) interpret.Value { return m.Format(m.WithText(c.Args[0], positional), v) })
		}
	case "StringUtils.isBlank", "StringUtils.isEmpty", "Strings.isNullOrEmpty":
		return interpret.Bool{When: m.Conditions().Not(m.Truth(c.At(0)))}
	case "StringUtils.equalsIgnoreCase", "StringUtils.startsWith", "StringUtils.endsWith", "StringUtils.contains":
		return m.Send(c.At(0), c.Name, c.At(1))
	case "StringUtils.substringAfter", "StringUtils.substringAfterLast":
		return m.After(c.At(0), c.At(1), strings.HasSuffix(c.Name, "Last"))
	case "StringUtils.substringBefore", "StringUtils.substringBeforeLast":
		return m.Before(c.At(0), c.At(1), strings.HasSuffix(c.Name, "Last"))
	case "StringUtils.equalsAny":
		hit := logic.False
		for _, candidate := range c.Args[min(1, len(c.Args)):] {
			if interpret.AsList(candidate) == nil {
				candidate = interpret.ListOf(candidate)
			}
			hit = m.Conditions().Or(hit, m.Contains(candidate, c.Args[0], false).When)
		}
		return interpret.Bool{When: hit}
	}
	return nil
}

// textObject calls a method of what textStatic makes. It gives nil for any other.
func (m *runtime) textObject(o *interpret.Object, c *interpret.Call) interpret.Value {
	switch o.Type.Name + "." + c.Name {
	case "StringBuilder.append":
		m.Store(o, "text", m.Every([]interpret.Value{m.Narrow(o.Fields["text"]), c.At(0)}, func(v []interpret.Value) interpret.Value { return m.Join(v...) }))
		return o
	case "StringBuilder.toString":
		return m.Narrow(o.Fields["text"])
	case "Pattern.matcher":
		return m.NewObject("Matcher", map[string]interpret.Value{"pattern": o.Fields["pattern"], "text": c.At(0)})
	case "Matcher.matches":
		return m.Send(o.Fields["text"], "matches", o.Fields["pattern"])
	}
	if o.Type.Name == "StringBuilder" && mayChange(c.Name) {
		m.Store(o, "text", m.Derived("value", "it is changed by "+c.Name, o))
	}
	return nil
}

var comparisons = map[string]facts.Op{"startsWith": facts.OpPrefix, "endsWith": facts.OpSuffix, "contains": facts.OpContains, "matches": facts.OpRegexp}

// textMethod calls a method of Java's String on plain values. It gives nil for one that it does not know.
func (m *runtime) textMethod(text interpret.Value, name string, args []interpret.Value) interpret.Value {
	c := &interpret.Call{Args: args}
	first, firstFixed := interpret.Fixed(c.At(0))

	_, fixed := interpret.Fixed(text)
	switch name {
	case "toString", "trim", "strip", "intern", "getBytes", "asText", "textValue", "getAsString":
		return text
	case "equalsIgnoreCase":
		return interpret.Bool{When: m.Equal(m.Edit(text, facts.Edit{Op: facts.EditLower}), m.Edit(c.At(0), facts.Edit{Op: facts.EditLower}))}
	case "startsWith", "endsWith", "contains":
		return interpret.Bool{When: m.Compare(comparisons[name], text, c.At(0))}
	case "matches":
		if _, err := regexp.Compile(first); firstFixed && err == nil {
			return interpret.Bool{When: m.Compare(facts.OpRegexp, text, interpret.Literal("^(?:"+first+")$"))}
		}
	case "isEmpty", "isBlank":
		return interpret.Bool{When: m.Conditions().Not(m.Truth(text))}
	case "toLowerCase":
		return m.Edit(text, facts.Edit{Op: facts.EditLower})
	case "toUpperCase":
		return m.Edit(text, facts.Edit{Op: facts.EditUpper})
	case "replace":
		return m.Replace(text, c.At(0), c.At(1))
	case "substring":
		return m.Cut(text, c.At(0), c.At(1))
	case "indexOf", "lastIndexOf":
		if len(args) == 1 {
			return m.Find(text, args[0], name == "lastIndexOf")
		}
	case "split":
		if separator := strings.NewReplacer(`\`, "", "[", "", "]", "").Replace(first); firstFixed && len(args) == 1 && len(separator) == 1 {
			return m.Split(text, separator)
		}
	case "concat":
		return m.Join(text, c.At(0))
	case "formatted":
		return m.Format(text, args)
	case "length":
		if whole, ok := interpret.Fixed(text); ok {
			return interpret.Number(len(whole))
		}
	case "getName", "getCanonicalName", "getTypeName": // of a class, which is kept as its name
		if fixed {
			return text
		}
	case "getSimpleName":
		if whole, ok := interpret.Fixed(text); ok {
			return m.WithText(text, ir.ShortName(whole))
		}
	}
	return nil
}
