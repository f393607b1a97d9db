package eval

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

func (m *machine) publish(c clientCall) {
	exchange := m.argument(c, c.row.Exchange)
	record := func() {
		m.eachKey(c, []value{exchange}, func(key *text, names []*text) { m.recordPublish(c, key, names[0]) })
	}
	if hole := m.storedHole(exchange, m.argument(c, c.row.Key)); hole != nil {
		m.forEachRow(hole, record)
	} else {
		record()
	}
}

func (m *machine) recordPublish(c clientCall, key, exchange *text) {
	m.noteRole(key, AsKey)
	m.noteRole(exchange, AsExchange)
	entry := m.path
	m.each(m.narrow(m.fromRow(m.argument(c, c.row.Body))), func(body value) value {
		p := facts.Publish{Exchange: exchange.name(), Key: key.name(), Constant: m.constantOf(key), Payloads: m.payloadsOf(body)}
		p.Failed = m.failing.atAll > 0 && m.carried(body)&carriesContent != 0 && !isEncoded(body)
		if r := m.outbox.current; r != nil {
			p.Evidence = m.evidenceOfRow(r, c.pos, key, exchange)
		} else {
			p.Evidence = m.evidence(c.pos, key, body, "publishes it", exchange)
		}
		m.noteUnresolved("publish", p.At, map[string]*text{"key": key, "exchange": exchange})
		subjects, values := m.travelling(c, body)
		m.spellAll(values, c.pos, func(texts []*text) {
			p.Carries = nil
			for i, t := range texts {
				if s, ok := literal(t); ok && s != "" {
					p.Carries = append(p.Carries, facts.Carried{Field: subjects[i].Field, Path: subjects[i].Path, Value: s})
					m.noteRole(t, AsOther)
				}
			}
			added, first := findOrAdd(m, &m.result.Service.Publishes, p, false)
			m.noteSending(&added.Sending, c, first)
		})
		return null{}
	})
	m.path = entry
}

func isEncoded(v value) bool {
	_, ok := v.(*encoded)
	return ok
}

func (m *machine) evidenceOfRow(r *row, publishedAt token.Pos, key, exchange *text) facts.Evidence {
	published := m.step(publishedAt, "reads the row back and publishes it")
	defer m.restore(m.save())
	m.frame = r.frame
	e := m.evidence(r.call.pos, key, nil, "saves it in a table", exchange)
	e.Trace = append(e.Trace, published)
	return e
}

// travelling gives what a consumer might dispatch on, besides the key.
func (m *machine) travelling(c clientCall, body value) (subjects []facts.Subject, values []value) {
	add := func(field facts.Field, path string, v value) {
		if _, isNumber := alternativesOf(v)[0].value.(number); (isString(v) || isNumber) && (path == "" || lexicon.Discriminator.Has(path) || field == facts.FieldHeader && !isChoice(v)) {
			subjects, values = append(subjects, facts.Subject{Field: field, Path: path}), append(values, v)
		}
	}
	add(facts.FieldType, "", m.fromRow(m.argument(c, c.row.Type)))
	m.eachEntry(m.argument(c, c.row.Headers), func(name string, v value) { add(facts.FieldHeader, name, v) })
	var visit func(v value, prefix string, depth int)
	visit = func(v value, prefix string, depth int) {
		m.eachEntry(v, func(name string, v value) { add(facts.FieldBody, prefix+name, v) })
		r, ok := m.deref(v).(*record)
		for i := 0; ok && depth < 3 && i < len(r.fields); i++ {
			name, inner := r.fields[i].name, m.narrow(r.fields[i].value)
			if s, at := fieldIndex(r.typ, name); s != nil && s.Field(at).Embedded() && wireName(s, at) == name {
				visit(inner, prefix, depth+1)
				continue
			} else if s != nil {
				name = wireName(s, at)
			}
			add(facts.FieldBody, prefix+name, inner)
			visit(inner, prefix+name+".", depth+1)
		}
	}
	if e, ok := body.(*encoded); ok {
		visit(e.payload, "", 0)
	}
	return subjects, values
}

// payloadsOf gives the marshalled type, and those that an envelope wraps.
func (m *machine) payloadsOf(body value) (ids []string) {
	add := func(typ types.Type) {
		if id := m.payloadID(typ); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	m.walk(body, reach, func(v value) bool {
		switch v := v.(type) {
		case *encoded:
			add(v.typ)
		case *record:
			for _, f := range v.fields {
				if isInterface(fieldType(v.typ, f.name)) {
					add(m.typeOf(m.narrow(f.value)))
				}
			}
		}
		return true
	})
	return ids
}
