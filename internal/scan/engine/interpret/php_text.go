package interpret

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// fixedTextFunctions are those with which code makes a key of a class's name. They are
// evaluated only on fixed arguments, and give nil for a form that they do not know.
var fixedTextFunctions = map[string]func(args []string) Value{
	"lcfirst":  withArgs(1, func(a []string) Value { return Literal(changeFirst(a[0], strings.ToLower)) }),
	"ucfirst":  withArgs(1, func(a []string) Value { return Literal(changeFirst(a[0], strings.ToUpper)) }),
	"basename": withArgs(1, func(a []string) Value { return Literal(path.Base(a[0])) }),
	"ltrim":    withArgs(2, func(a []string) Value { return Literal(strings.TrimLeft(a[0], a[1])) }),
	"rtrim":    withArgs(2, func(a []string) Value { return Literal(strings.TrimRight(a[0], a[1])) }),
	"strrchr": withArgs(2, func(a []string) Value {
		if i := strings.LastIndex(a[0], a[1]); i >= 0 && len(a[1]) == 1 {
			return Literal(a[0][i:])
		}
		return nil
	}),
	"strrpos": withArgs(2, func(a []string) Value {
		if i := strings.LastIndex(a[0], a[1]); i >= 0 {
			return Number(i)
		}
		return nil
	}),
	"substr":       substr,
	"preg_replace": withArgs(3, pregReplace),
}

func withArgs(count int, f func([]string) Value) func([]string) Value {
	return func(args []string) Value {
		if len(args) != count {
			return nil
		}
		return f(args)
	}
}

// fixedTextFunction gives nil where the result is not known.
func (m *Machine) fixedTextFunction(name string, given []Value) Value {
	args := make([]string, len(given))
	for i, v := range given {
		var fixed bool
		if args[i], fixed = Fixed(v); !fixed {
			return nil
		}
	}
	if fixedTextFunctions[name] == nil {
		return nil
	}
	result := fixedTextFunctions[name](args)
	if result == Value(tooSlow) {
		m.steps += entrySteps
		return nil
	} else if text, ok := result.(*Text); ok {
		return m.Join(m.withText(m.Join(given...), ""), text)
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

func substr(args []string) Value {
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
	return Literal(text)
}

var (
	delimited     = regexp.MustCompile(`^[/#~](.*)[/#~]u?(i?)u?$`)
	backReference = regexp.MustCompile(`[\\$](\d)`)
)

// tooSlow is the result of a pattern that backtracks without end.
var tooSlow = &Unknown{}

func pregReplace(args []string) Value {
	match := delimited.FindStringSubmatch(args[0])
	if match == nil || strings.Contains(match[1], "[:") || len(args[1])*len(args[2]) > maxTextLength {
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
	return Literal(replaced)
}
