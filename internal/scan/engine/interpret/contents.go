package interpret

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// carried is a header or a field of the body, before its value is known to be fixed.
type carried struct {
	facts.Carried
	value Value
}

// withContents runs a function for each combination of headers, discriminating fields and types that a message can have.
// It is also given the other fields whose values are fixed.
func (m *Machine) withContents(message Message, key *Text, f func(contents)) {
	m.unwrap(message.Body, 0, func(body Value) {
		var candidates []carried
		for _, e := range AsList(m.Narrow(message.Headers)).All() {
			if name, ok := Fixed(e.Key); ok && !lexicon.Secret.Has(name) && (e.When == nil || m.space.Overlap(m.path, e.When)) {
				field := m.framework.Header(name).Subject
				candidates = slices.DeleteFunc(candidates, func(c carried) bool { return c.Field == field.Field && c.Path == field.Path })
				candidates = append(candidates, carried{facts.Carried{Field: field.Field, Path: field.Path}, m.Index(message.Headers, e.Key)})
			}
		}
		if class := m.ClassOf(TypeOf(body)); class != nil && class.Instantiable() && (isObject(body) || len(m.Subtypes(class.Name)) == 1) {
			if field, tag := m.language.TypeTag(class); field != "" {
				candidates = append(candidates, carried{facts.Carried{Field: facts.FieldBody, Path: field}, Literal(tag)})
			}
		}
		var others []carried
		for _, field := range m.fieldsOf(body, "") {
			text, _ := Fixed(field.value)
			if sentWith, _ := Fixed(key); lexicon.Discriminator.Has(ir.ShortName(field.Path)) || text != "" && text == sentWith {
				candidates = append(candidates, field)
			} else if len(others) < dispatch.MaxFields {
				others = append(others, field)
			}
		}
		values := make([]Value, len(candidates))
		for i, c := range candidates {
			if _, several := c.value.(*Choice); !several || lexicon.Discriminator.Has(ir.ShortName(c.Path)) {
				values[i] = c.value
			}
		}
		m.Every(values, func(values []Value) Value {
			carries := slices.Clone(message.Carries)
			var aliases []facts.Constant
			for i, c := range candidates {
				v := m.wire(values[i])
				if text, ok := Fixed(v); ok && !m.Text(v).Setting && (!m.Language.Dynamic || !strings.Contains(text, " ")) {
					c.Value = text
					carries = append(carries, c.Carried)
					if held := m.Text(v).Constant; held != nil {
						aliases = append(aliases, facts.Constant{Name: ConstantName(held), Value: text, At: held.At})
					}
				}
			}
			payloads := m.payloadTypes(body, 0)
			if l := AsList(body); l != nil && m.Language.Dynamic {
				payloads = m.literalTypes(l, m.Site(key).At, 0)
			} else if payloads == nil {
				payloads = m.payloadTypes(message.Payload, 0)
			}
			for i := 0; message.Rewritten && i < len(payloads); i++ {
				t := m.Types[payloads[i]]
				t.Open = true
				m.Types[t.ID] = t
			}
			f(contents{carries, m.fixedValues(others), payloads, aliases})
			return nil
		})
	})
}

// unwrap gives each value that a body can be before it is encoded.
func (m *Machine) unwrap(v Value, depth int, f func(Value)) {
	m.Each(v, func(v Value) Value {
		if encoded, ok := v.(*Encoded); ok && depth < 4 {
			m.unwrap(encoded.Value, depth+1, f)
		} else {
			f(v)
		}
		return nil
	})
}

// fixedValues gives each value that a field may have, if the code fixes them all.
func (m *Machine) fixedValues(fields []carried) (all []facts.Carried) {
	for _, field := range fields {
		var values []facts.Carried
		fixed := true
		m.Each(field.value, func(v Value) Value {
			text, isText := m.wire(v).(*Text)
			field.Value, _ = Fixed(m.wire(v))
			fixed, values = fixed && isText && !text.Setting && dispatch.MaySelect(field.Path, field.Value), append(values, field.Carried)
			return nil
		})
		if fixed {
			all = append(all, values...)
		}
	}
	return all
}

// fieldsOf gives the fields of a body, and those of a map or an object within it, such as "meta".
func (m *Machine) fieldsOf(body Value, prefix string) (found []carried) {
	add := func(name string, v Value) {
		if o, isObject := v.(*Object); AsList(v) == nil && (!isObject || o.Case != nil) && v != nil {
			found = append(found, carried{facts.Carried{Field: facts.FieldBody, Path: prefix + name}, v})
		} else if prefix == "" && name != "" {
			found = append(found, m.fieldsOf(v, name+".")...)
		}
	}
	if text, ok := body.(*Text); ok && !text.Setting {
		for _, field := range dispatch.FieldsOfJSON(m.nameOf(text)) {
			add(field.Path, Literal(field.Value))
		}
	}
	if o, ok := body.(*Object); ok && o.Class != nil && !m.language.EncodesItself(o.Class) {
		for _, f := range m.InstanceFields(o.Class) {
			add(m.language.WireName(f), o.Fields[f.Name])
		}
	}
	for _, e := range m.current(AsList(body)) {
		name, _ := Fixed(e.Key)
		add(name, e.Value)
	}
	return found
}

// payloadTypes describes the class of a body, and those of the objects that it wraps in a field of no particular type.
func (m *Machine) payloadTypes(body Value, depth int) (ids []string) {
	if encoded, ok := body.(*Encoded); ok {
		body = encoded.Value
	}
	class := m.ClassOf(TypeOf(body))
	if l := AsList(body); l != nil && depth > 0 && l.Entries != nil && m.Language.Dynamic {
		return m.literalTypes(l, l.Entries[0].At, depth)
	} else if class == nil || class.Kind == ir.Enum && m.Language.Dynamic || !class.Instantiable() || depth > 2 {
		return nil
	}
	ids = []string{m.schemas.describe(class)}
	if o, ok := body.(*Object); ok {
		for _, f := range m.InstanceFields(class) {
			if declared := m.ClassOf(f.Type); declared == nil || !declared.Instantiable() {
				ids = append(ids, m.payloadTypes(m.Narrow(o.Fields[f.Name]), depth+1)...)
			}
		}
	}
	return ids
}

// contents is what one message holds, as in facts.Publish.
type contents struct {
	carries, fields []facts.Carried
	payloads        []string
	aliases         []facts.Constant
}
