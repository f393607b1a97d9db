package symfony

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// A URL's "%2f" is no placeholder, although a second one may follow it.
var placeholder = regexp.MustCompile(`%%|%(env\([\w:.\\-]+\)|[A-Za-z_][\w.-]*)%`)

// maxNesting ends parameters that refer to each other.
const maxNesting = 8

// expand puts parameters and environment variables in a value, and in all within it.
func (s *scanner) expand(v interpret.Value, at facts.Position) interpret.Value {
	budget := 10_000
	return (&expansion{s, at, &budget}).value(v, 0)
}

type expansion struct {
	*scanner
	at     facts.Position
	budget *int
}

func (x *expansion) value(v interpret.Value, depth int) interpret.Value {
	if *x.budget--; *x.budget < 0 {
		return x.unset("parameter", "the parameters expand too far")
	}
	if several, ok := v.(*interpret.Choice); ok { // code has set it in one of several ways, which seldom differ in a name
		v = several.Alternatives[len(several.Alternatives)-1].Value
	}
	if l := interpret.AsList(v); l != nil {
		expanded := &interpret.List{Open: l.Open, Entries: slices.Clone(l.Entries)}
		for i, e := range l.Entries {
			inner := *x
			if !e.At.IsZero() {
				inner.at = e.At
			}
			expanded.Entries[i].Key, expanded.Entries[i].Value = inner.value(e.Key, depth), inner.value(e.Value, depth)
		}
		return expanded
	}
	if whole := text(v); placeholder.MatchString(whole) {
		return x.text(whole, depth, func(string) bool { return true })
	}
	return v
}

func (x *expansion) text(whole string, depth int, expands func(name string) bool) interpret.Value {
	var parts []interpret.Value
	end := 0
	for _, match := range placeholder.FindAllStringSubmatchIndex(whole, -1) {
		var part interpret.Value = interpret.Literal("%")
		if match[2] >= 0 && !expands(whole[match[2]:match[3]]) {
			continue
		} else if match[2] >= 0 {
			part = x.parameter(whole[match[2]:match[3]], depth+1)
		}
		if _, isText := part.(*interpret.Text); match[0] == 0 && match[1] == len(whole) && !isText {
			return part
		}
		parts, end = append(parts, interpret.Literal(whole[end:match[0]]), part), match[1]
	}
	return x.Every(append(parts, interpret.Literal(whole[end:])), func(parts []interpret.Value) interpret.Value {
		joined := x.Join(parts...)
		joined.Setting = true
		return joined
	})
}

func (x *expansion) unset(name, why string) interpret.Value {
	return &interpret.Unknown{Name: name, Lost: facts.Step{At: x.at, What: why}}
}

func (x *expansion) parameter(name string, depth int) interpret.Value {
	inner, isVariable := strings.CutPrefix(name, "env(")
	switch *x.budget--; {
	case depth > maxNesting || *x.budget < 0:
		return x.unset("parameter", "the parameters refer to each other")
	case isVariable:
		return x.variable(strings.Split(strings.TrimSuffix(inner, ")"), ":"), depth)
	case x.Configured(name) != nil:
		return x.Configured(name)
	case name == "kernel.environment":
		return interpret.Literal("prod")
	case x.parameters.Entry(name).Value != nil:
		return x.value(x.parameters.Entry(name).Value, depth)
	}
	return x.unset(name, "no configuration file sets the parameter "+name)
}

// variable evaluates the processors of "%env(string:default:fallback:NAME)%", of which the last word is the name.
func (x *expansion) variable(words []string, depth int) interpret.Value {
	name := words[len(words)-1]
	if len(words) == 1 {
		if configured := x.Configured(name); configured != nil {
			return configured
		}
		v := x.parameters.Entry("env(" + name + ")").Value
		from, set := x.environment[name]
		if set {
			v = x.text(from.Text, depth, func(name string) bool { return strings.HasPrefix(name, "env(") })
		}
		if interpret.Absent(v) || lexicon.StandIn.Has(text(v)) && !strings.Contains(text(v), "://") {
			return &interpret.Unknown{Name: name, Setting: true, Lost: facts.Step{At: x.at, What: "no .env or Compose file sets " + name}}
		}
		return x.FromSetting(v, name, from.At, !set || from.Trust != deploy.Deployed)
	}
	switch rest := words[1:]; words[0] {
	case "string", "trim", "int", "bool", "float":
		return x.variable(rest, depth)
	case "resolve":
		return x.value(x.variable(rest, depth), depth)
	case "default":
		v := x.variable(words[min(2, len(words)-1):], depth)
		if _, unset := v.(*interpret.Unknown); unset && len(words) > 2 && words[1] != "" {
			return x.parameter(words[1], depth+1)
		}
		return v
	case "json":
		var listed []string
		if json.Unmarshal([]byte(text(x.variable(rest, depth))), &listed) == nil {
			return x.list(listed)
		}
	case "csv":
		if whole, fixed := interpret.Fixed(x.variable(rest, depth)); fixed {
			return x.list(strings.Split(whole, ","))
		}
	}
	return x.unset(name, "the processor "+words[0]+" is not evaluated, or "+name+" is not set")
}

func (x *expansion) list(items []string) *interpret.List {
	l := &interpret.List{}
	for _, item := range items {
		value := interpret.Literal(item)
		value.Setting, l.Entries = true, append(l.Entries, interpret.Entry{Value: value, At: x.at})
	}
	return l
}
