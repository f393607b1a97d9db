package spring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// maxNesting ends a class of settings that holds itself.
const maxNesting = 6

// bindField gives a field of a @ConfigurationProperties class its property, else its default.
func (s *scanner) bindField(prefix string, f *ir.Field, depth int) value {
	name := strings.TrimPrefix(prefix+"."+f.Name, ".")
	if v := s.bind(name, f.Type, depth); v != nil {
		return v
	}
	// A nested object that no file mentions has the defaults of its own fields.
	if class := s.ClassOf(f.Type); class != nil && class.Kind != ir.Enum && depth < maxNesting &&
		(f.Value != nil && f.Value.Op == ir.New && len(f.Value.Kids) == 1 || f.Annotation("DefaultValue") != nil) {
		return s.bindObject(name, class, depth)
	}
	if fallback := cmp.Or(f.Annotation("DefaultValue").Arg(0, "value"), f.Value); fallback != nil && !s.unreadSettings {
		return s.Each(s.Evaluate(f.Class, fallback), func(v value) value {
			if _, isText := v.(*interpret.Text); !isText {
				return v
			}
			if lexicon.StandIn.Has(text(v)) {
				return s.unset(name, f.At)
			}
			return s.FromSetting(v, name, facts.Position{}, true)
		})
	}
	v := s.unset(name, f.At)
	if u, unknown := v.(*interpret.Unknown); unknown {
		u.Type = f.Type
	}
	return v
}

// bind gives the properties under a name as a value of a type, or nil if there are none.
func (s *scanner) bind(name string, t ir.Type, depth int) value {
	class, words := s.ClassOf(t), s.wordsUnder(name, t.Element())
	l := &interpret.List{}
	switch {
	case depth > maxNesting:
		return nil
	case class != nil && class.Kind != ir.Enum:
		if len(words) == 0 {
			return nil
		}
		return s.bindObject(name, class, depth)
	case len(t.Args) == 2:
		for _, word := range words {
			l.Entries = append(l.Entries, interpret.Entry{
				Key: interpret.Literal(strings.Trim(word, "[]")), Value: cmp.Or[value](s.bind(name+"."+word, t.Element(), depth+1), interpret.Null{}),
			})
		}
	case len(t.Args) == 1 && s.ClassOf(t.Element()) == nil:
		return s.list(name)
	case len(t.Args) == 1:
		for i := 0; len(s.wordsUnder(fmt.Sprintf("%s[%d]", name, i), ir.Type{})) > 0; i++ {
			l.Entries = append(l.Entries, interpret.Entry{Value: cmp.Or[value](s.bind(fmt.Sprintf("%s[%d]", name, i), t.Element(), depth+1), interpret.Null{})})
		}
	default:
		return s.convert(s.property(name), t)
	}
	if l.Entries == nil {
		return nil
	}
	return l
}

func (s *scanner) bindObject(name string, class *ir.Class, depth int) *interpret.Object {
	o := s.NewObject(class.Name, nil)
	o.Class = class
	s.Adopt(o)
	for _, f := range s.InstanceFields(class) {
		o.Fields[f.Name] = s.bindField(name, f, depth+1)
	}
	return o
}

// wordsUnder gives the keys of the map that the properties under a name form. For a map of plain values, a key may have dots.
func (s *scanner) wordsUnder(name string, element ir.Type) (words []string) {
	prefix := relaxed(name) + "."
	for _, key := range slices.Sorted(maps.Keys(s.settings)) {
		if !strings.HasPrefix(key, prefix) {
			continue
		}
		rest := strings.Split(s.settings[key].name, ".")[strings.Count(prefix, "."):]
		word := strings.Join(rest, ".")
		if s.ClassOf(element) != nil || len(element.Args) > 0 {
			word, _, _ = strings.Cut(rest[0], "[")
		}
		words = append(words, word)
	}
	return slices.Compact(words)
}

// convert gives a setting the type of the field that it goes in.
func (s *scanner) convert(v value, t ir.Type) value {
	switch name := strings.ToLower(t.Short()); {
	case v == nil:
	case name == "boolean" && interpret.Flag(v) != nil:
		return interpret.BoolOf(*interpret.Flag(v))
	case name == "int" || name == "integer" || name == "long":
		if number, err := strconv.Atoi(text(v)); err == nil {
			return interpret.Number(number)
		}
	case len(t.Args) == 1:
		return s.splitCommas(v)
	}
	return v
}
