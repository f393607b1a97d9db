package interpret

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

var messageArgument = regexp.MustCompile(`\{(\d)\}`)

// javaTextStatic models the static methods that make and test text, in the JDK and the usual utility classes. It gives nil for any other.
func (m *Machine) javaTextStatic(c *Call) Value {
	switch c.Class() + "." + c.Name {
	case "StringBuilder." + ir.Constructor, "StringBuffer." + ir.Constructor:
		text := c.arg(0)
		if _, isCapacity := text.(Number); isCapacity || Absent(text) {
			text = &Text{Pieces: []Piece{{}}, origin: m.here()}
		}
		return m.NewObject("StringBuilder", map[string]Value{"text": text})
	case "Pattern.compile":
		if len(c.Args) == 1 {
			return m.NewObject("Pattern", map[string]Value{"pattern": c.Args[0]})
		}
	case "Pattern.matches":
		return m.Send(c.arg(1), "matches", c.arg(0))
	case "MessageFormat.format":
		if pattern, fixed := Fixed(c.arg(0)); fixed && !strings.ContainsAny(messageArgument.ReplaceAllString(pattern, ""), "%'{") {
			positional := messageArgument.ReplaceAllStringFunc(pattern, func(argument string) string { return fmt.Sprintf("%%%d$s", argument[1]-'0'+1) })
			return m.Every(c.Args[1:], func(v []Value) Value { return m.format(m.withText(c.Args[0], positional), v) })
		}
	case "StringUtils.isBlank", "StringUtils.isEmpty", "Strings.isNullOrEmpty":
		return Bool{m.space.Not(m.Truth(c.arg(0)))}
	case "StringUtils.equalsIgnoreCase", "StringUtils.startsWith", "StringUtils.endsWith", "StringUtils.contains":
		return m.Send(c.arg(0), c.Name, c.arg(1))
	case "StringUtils.equalsAny":
		hit := logic.False
		for _, candidate := range c.Args[min(1, len(c.Args)):] {
			if AsList(candidate) == nil {
				candidate = ListOf(candidate)
			}
			hit = m.space.Or(hit, m.contains(candidate, c.Args[0], false).When)
		}
		return Bool{hit}
	}
	return nil
}

// javaTextObject calls a method of what javaTextStatic makes. It gives nil for any other.
func (m *Machine) javaTextObject(o *Object, c *Call) Value {
	switch o.Type.Name + "." + c.Name {
	case "StringBuilder.append":
		m.Store(o, "text", m.Every([]Value{m.Narrow(o.Fields["text"]), c.arg(0)}, func(v []Value) Value { return m.Join(v...) }))
		return o
	case "StringBuilder.toString":
		return m.Narrow(o.Fields["text"])
	case "Pattern.matcher":
		return m.NewObject("Matcher", map[string]Value{"pattern": o.Fields["pattern"], "text": c.arg(0)})
	case "Matcher.matches":
		return m.Send(o.Fields["text"], "matches", o.Fields["pattern"])
	}
	if o.Type.Name == "StringBuilder" && !readingName.MatchString(c.Name) {
		m.Store(o, "text", m.derived("value", "it is changed by "+c.Name, o))
	}
	return nil
}
