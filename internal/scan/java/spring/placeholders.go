package spring

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/engine/application"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// maxLookups ends placeholders that refer to each other.
const maxLookups = 200

// property gives a property with its placeholders filled, or nil if nothing sets it.
func (s *scanner) property(name string) value {
	lookups := maxLookups
	return s.lookup(name, &lookups)
}

func (s *scanner) lookup(name string, lookups *int) value {
	if configured := s.Configured(name); configured != nil {
		return configured
	}
	if deployed, set := s.Deployed.Lookup(application.SettingNamed(name)); set && deployed.Trust != deploy.Suggested {
		return s.fromDeployment(name, deployed)
	}
	found, set := s.settings[relaxed(name)]
	if *lookups--; !set || *lookups < 0 {
		return nil
	}
	return s.FromSetting(s.fill(found.value, found.at, lookups), name, found.at, false)
}

func (s *scanner) fromDeployment(name string, v deploy.Value) value {
	return s.FromSetting(interpret.Literal(v.Text), name, v.At, v.Trust != deploy.Deployed)
}

// unset gives a setting that has neither a value nor a default.
func (s *scanner) unset(name string, at facts.Position) value {
	if suggested, set := s.Deployed.Lookup(application.SettingNamed(name)); set {
		return s.fromDeployment(name, suggested)
	}
	return &interpret.Unknown{Name: name, Setting: true, Lost: facts.Step{At: at, What: "no file of settings that was read gives " + name + " one value"}}
}

// cutDefault splits "name:default" at the first colon that is in no inner placeholder.
func cutDefault(placeholder string) (name, fallback string, found bool) {
	depth := 0
	for i, c := range placeholder {
		if depth += strings.Count("{", string(c)) - strings.Count("}", string(c)); c == ':' && depth == 0 {
			return placeholder[:i], placeholder[i+1:], true
		}
	}
	return placeholder, "", false
}

// list gives a property that is a list or has commas, or nil.
func (s *scanner) list(name string) value {
	if whole := s.property(name); whole != nil {
		return s.splitCommas(whole)
	}
	l := &interpret.List{}
	for i := 0; s.property(fmt.Sprintf("%s[%d]", name, i)) != nil; i++ {
		l.Entries = append(l.Entries, interpret.Entry{Value: s.property(fmt.Sprintf("%s[%d]", name, i))})
	}
	if l.Entries == nil {
		return nil
	}
	return l
}

func (s *scanner) splitCommas(v value) value {
	return s.Each(v, func(v value) value {
		whole, fixed := interpret.Fixed(v)
		if !fixed {
			return v
		}
		l := &interpret.List{}
		for item := range strings.FieldsFuncSeq(whole, func(r rune) bool { return r == ',' }) {
			one := *s.Text(v)
			one.Pieces = []interpret.Piece{{Text: strings.TrimSpace(item)}}
			l.Entries = append(l.Entries, interpret.Entry{Value: &one})
		}
		return l
	})
}

// closing gives the place of the brace that closes the one at the start of a text, or -1.
func closing(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// fill replaces each "${name:default}".
func (s *scanner) fill(source string, at facts.Position, lookups *int) value {
	parts := []value{&interpret.Text{Pieces: []interpret.Piece{{}}, Setting: true}}
	for {
		before, rest, _ := strings.Cut(source, "${")
		end := closing("{" + rest)
		if end < 0 || before == source {
			break
		}
		name, fallback, hasFallback := cutDefault(rest[:end-1])
		if *lookups--; strings.Contains(name, "${") && *lookups > 0 { // ${queues.${region}}
			name = cmp.Or(text(s.fill(name, at, lookups)), "placeholder")
		}
		v := s.lookup(name, lookups)
		if v == nil && hasFallback && *lookups > 0 && !s.unreadSettings && !lexicon.StandIn.Has(fallback) {
			v = s.FromSetting(s.fill(fallback, at, lookups), name, facts.Position{}, true)
		} else if v == nil {
			v = s.unset(name, at)
		}
		parts, source = append(parts, interpret.Literal(before), v), rest[end:]
	}
	if strings.Contains(source, "#{") && *lookups > 0 && closing(source[strings.Index(source, "#{")+1:]) > 0 {
		parts, source = append(parts, s.expand(interpret.Literal(source), at)), ""
	} else if unclosed := strings.Contains(source, "${") && closing(source[strings.Index(source, "${")+1:]) < 0; !unclosed && !deploy.IsName("", source) {
		parts, source = append(parts, &interpret.Unknown{Name: "value", Lost: facts.Step{At: at, What: "this only stands in for a value"}}), ""
	}
	return s.Every(append(parts, interpret.Literal(source)), func(parts []value) value { return s.Join(parts...) })
}

// expand evaluates a string of an annotation: its placeholders, and then its expression.
func (s *scanner) expand(v value, at facts.Position) value {
	source, fixed := interpret.Fixed(v)
	lookups := maxLookups
	switch start := strings.Index(source, "#{"); {
	case !fixed || start < 0 && !strings.Contains(source, "${"):
		return v
	case start < 0:
		return s.fill(source, at, &lookups)
	default:
		end := start + 1 + closing(source[start+1:])
		if end <= start {
			return v
		}
		result := s.expression(strings.TrimSpace(source[start+2:end]), at)
		if start == 0 && end == len(source)-1 {
			return result
		}
		return s.Every([]value{s.fill(source[:start], at, &lookups), result, s.expand(interpret.Literal(source[end+1:]), at)}, func(parts []value) value {
			return s.Join(parts...)
		})
	}
}

var (
	expressionStart = regexp.MustCompile(`^(?:'([^']*)'|T\(([\w.$]+)\)|@?(\w+))`)
	expressionStep  = regexp.MustCompile(`^\s*(?:\.(\w+)(\((?:'([^']*)')?\))?|\['([^']*)'\])`)
)

// expression evaluates the useful part of SpEL: a string, a class or a bean, and then properties, keys and calls.
func (s *scanner) expression(source string, at facts.Position) value {
	unknown := &interpret.Unknown{Name: "expression", Lost: facts.Step{At: at, What: "this expression is not evaluated"}}
	start := expressionStart.FindStringSubmatch(source)
	if start == nil {
		return unknown
	}
	v := s.expand(interpret.Literal(start[1]), at)
	if start[2] != "" {
		v = &interpret.Static{Type: ir.Type{Name: strings.ReplaceAll(start[2], "$", ".")}}
	} else if start[3] != "" {
		v, unknown.Name = s.beanNamed(start[3]), start[3]
	}
	for rest := source[len(start[0]):]; rest != "" && v != nil; {
		step := expressionStep.FindStringSubmatch(rest)
		_, static := v.(*interpret.Static)
		switch {
		case step == nil:
			return unknown
		case step[1] == "":
			v = s.Index(v, interpret.Literal(step[4]))
		case step[1] == "split" && step[3] == ",":
			v = s.splitCommas(v)
		case step[2] == "()":
			v = s.Send(v, step[1])
		case step[2] != "":
			v = s.Send(v, step[1], interpret.Literal(step[3]))
		case static || s.hasPublicField(v, step[1]):
			v = s.Member(v, step[1])
		default:
			v = s.Send(v, "get"+strings.ToUpper(step[1][:1])+step[1][1:])
		}
		rest = rest[len(step[0]):]
	}
	if v == nil {
		return unknown
	}
	return v
}

func (s *scanner) hasPublicField(bean value, name string) bool {
	f := s.Field(s.ClassOf(interpret.TypeOf(bean)), name)
	return f != nil && f.Public
}
