package php

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
)

// textFunction is one that can also be followed on text with holes, or on a part of the message. It gives nil where it cannot.
type textFunction struct {
	arguments int
	call      func(m *runtime, args []interpret.Value) interpret.Value
}

var textFunctions = map[string]textFunction{
	"strtolower": editing(facts.EditLower), "mb_strtolower": editing(facts.EditLower),
	"strtoupper": editing(facts.EditUpper), "mb_strtoupper": editing(facts.EditUpper),
	"str_starts_with": comparing(facts.OpPrefix), "str_ends_with": comparing(facts.OpSuffix), "str_contains": comparing(facts.OpContains),
	"str_replace": {3, func(m *runtime, a []interpret.Value) interpret.Value { return m.Replace(a[2], a[0], a[1]) }},
	"substr":      {2, func(m *runtime, a []interpret.Value) interpret.Value { return m.Cut(a[0], a[1], nil) }},
	"strpos":      {2, func(m *runtime, a []interpret.Value) interpret.Value { return m.findReceived(a, false) }},
	"strrpos":     {2, func(m *runtime, a []interpret.Value) interpret.Value { return m.findReceived(a, true) }},
	"trim":        {1, func(_ *runtime, a []interpret.Value) interpret.Value { return a[0] }},
	"strval":      {1, func(_ *runtime, a []interpret.Value) interpret.Value { return a[0] }},
	"explode": {2, func(m *runtime, a []interpret.Value) interpret.Value {
		if separator, _ := interpret.Fixed(a[0]); separator != "" {
			return m.Split(a[1], separator)
		}
		return nil
	}},
	"strlen": {1, func(_ *runtime, a []interpret.Value) interpret.Value {
		if whole, fixed := interpret.Fixed(a[0]); fixed {
			return interpret.Number(len(whole))
		}
		return nil
	}},
}

// findReceived leaves a fixed text to fixedTextFunctions, as PHP gives false where other languages give -1.
func (m *runtime) findReceived(args []interpret.Value, last bool) interpret.Value {
	if !interpret.IsReceived(args[0]) {
		return nil
	}
	return m.Find(args[0], args[1], last)
}

func editing(op facts.EditOp) textFunction {
	return textFunction{1, func(m *runtime, a []interpret.Value) interpret.Value { return m.Edit(a[0], facts.Edit{Op: op}) }}
}

func comparing(op facts.Op) textFunction {
	return textFunction{2, func(m *runtime, a []interpret.Value) interpret.Value {
		return interpret.Bool{When: m.Compare(op, a[0], a[1])}
	}}
}

// fixedTextFunctions are those with which code makes a key of a class's name. They are
// evaluated only on fixed arguments, and give nil for a form that they do not know.
var fixedTextFunctions = map[string]func(args []string) interpret.Value{
	"lcfirst":  withArgs(1, func(a []string) interpret.Value { return interpret.Literal(changeFirst(a[0], strings.ToLower)) }),
	"ucfirst":  withArgs(1, func(a []string) interpret.Value { return interpret.Literal(changeFirst(a[0], strings.ToUpper)) }),
	"basename": withArgs(1, func(a []string) interpret.Value { return interpret.Literal(path.Base(a[0])) }),
	"ltrim":    withArgs(2, func(a []string) interpret.Value { return interpret.Literal(strings.TrimLeft(a[0], a[1])) }),
	"rtrim":    withArgs(2, func(a []string) interpret.Value { return interpret.Literal(strings.TrimRight(a[0], a[1])) }),
	"strrchr": withArgs(2, func(a []string) interpret.Value {
		if i := strings.LastIndex(a[0], a[1]); i >= 0 && len(a[1]) == 1 {
			return interpret.Literal(a[0][i:])
		}
		return nil
	}),
	"strrpos": withArgs(2, func(a []string) interpret.Value {
		if i := strings.LastIndex(a[0], a[1]); i >= 0 {
			return interpret.Number(i)
		}
		return nil
	}),
	"substr":       substr,
	"preg_replace": withArgs(3, pregReplace),
}

func withArgs(count int, f func([]string) interpret.Value) func([]string) interpret.Value {
	return func(args []string) interpret.Value {
		if len(args) != count {
			return nil
		}
		return f(args)
	}
}

// fixedTextFunction gives nil where the result is not known.
func (m *runtime) fixedTextFunction(name string, given []interpret.Value) interpret.Value {
	args := make([]string, len(given))
	for i, v := range given {
		var fixed bool
		if args[i], fixed = interpret.Fixed(v); !fixed {
			return nil
		}
	}
	if fixedTextFunctions[name] == nil {
		return nil
	}
	result := fixedTextFunctions[name](args)
	if result == interpret.Value(tooSlow) {
		m.GiveUp()
		return nil
	} else if text, ok := result.(*interpret.Text); ok {
		return m.Join(m.WithText(m.Join(given...), ""), text)
	}
	return result
}

func changeFirst(text string, change func(string) string) string {
	first := min(1, len(text))
	if text[:first] > "z" {
		return text
	}
	return change(text[:first]) + text[first:]
}

func substr(args []string) interpret.Value {
	if len(args) < 2 {
		return nil
	}
	text := args[0]
	for i, arg := range args[1:] {
		n, err := strconv.Atoi(arg)
		if err != nil {
			return nil
		} else if n < 0 {
			n = max(0, len(text)+n)
		}
		if n = min(n, len(text)); i == 0 {
			text = text[n:]
		} else {
			text = text[:n]
		}
	}
	return interpret.Literal(text)
}

var (
	delimited     = regexp.MustCompile(`^[/#~](.*)[/#~]u?(i?)u?$`)
	backReference = regexp.MustCompile(`[\\$](\d)`)
)

// tooSlow is the result of a pattern that backtracks without end.
var tooSlow = &interpret.Unknown{}

func pregReplace(args []string) interpret.Value {
	match := delimited.FindStringSubmatch(args[0])
	if match == nil || strings.Contains(match[1], "[:") || len(args[1])*len(args[2]) > interpret.MaxTextLength {
		return nil
	}
	options := regexp2.None
	if match[2] != "" {
		options = regexp2.IgnoreCase
	}
	pattern, err := regexp2.Compile(match[1], options)
	if err != nil {
		return nil
	}
	pattern.MatchTimeout = time.Second
	replaced, err := pattern.Replace(args[2], backReference.ReplaceAllString(args[1], "$${$1}"), -1, -1)
	if err != nil {
		return tooSlow
	}
	return interpret.Literal(replaced)
}
