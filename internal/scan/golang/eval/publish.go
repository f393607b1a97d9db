package eval

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

func (cl *client) publish(c clientCall) {
	exchange := cl.argument(c, c.row.Exchange)
	record := func() {
		// No queue has the empty name, so where that is one of several keys it is what a guard gave for a missing value.
		oneOfSeveral := isChoice(cl.argument(c, c.row.Key))
		cl.eachKey(c, []value{exchange}, func(key *text, names []*text) {
			switch toEmptyQueue := len(key.parts) == 0 && len(names[0].parts) == 0; {
			case toEmptyQueue && oneOfSeveral:
				return
			case toEmptyQueue && key.unset:
				key = cl.asText(cl.lost(c.pos, "the queue's name was not seen to be set", nil), c.pos)
			}
			cl.recordPublish(c, key, names[0])
		})
	}
	if hole := cl.outbox.storedHole(exchange, cl.argument(c, c.row.Key)); hole != nil {
		cl.outbox.forEachRow(hole, record)
	} else {
		record()
	}
}

func (cl *client) recordPublish(c clientCall, key, exchange *text) {
	cl.noteRole(key, AsKey)
	cl.noteRole(exchange, AsExchange)
	entry := cl.path
	cl.each(cl.narrow(cl.outbox.fromRow(cl.argument(c, c.row.Body))), func(body value) value {
		p := facts.Publish{Exchange: exchange.name(), Key: key.name(), Constant: cl.constantOf(key), Payloads: cl.payloadsOf(body)}
		p.Failed = (cl.failing.atAll > 0 || c.parks) && cl.carried(body)&carriesContent != 0 && !isEncoded(body)
		if r := cl.outbox.current; r != nil {
			p.Evidence, p.From = cl.evidenceOfRow(r, c.pos, key, exchange)
		} else {
			p.Evidence, p.From = cl.publishEvidence(c.pos, key, body, "publishes it", exchange)
		}
		cl.noteUnresolved("publish", p.At, map[string]*text{"key": key, "exchange": exchange})
		subjects, values, others := cl.travelling(c, body)
		if p.Fields, p.Headers = others, cl.headersOf(c); isEncoded(body) {
			p.Format = facts.Portable
		}
		ofKey := p.Aliases
		cl.spellAll(values, c.pos, func(texts []*text) {
			p.Carries, p.Aliases = nil, slices.Clip(ofKey)
			for i, t := range texts {
				if s, ok := literal(t); ok && s != "" && (!t.fromFiles() || subjects[i].Path == "" || lexicon.Discriminator.Has(subjects[i].Path)) {
					p.Carries = append(p.Carries, facts.Carried{Field: subjects[i].Field, Path: subjects[i].Path, Value: s})
					p.Aliases = append(p.Aliases, cl.aliasesOf(t)...)
					cl.noteRole(t, AsOther)
				}
			}
			if p.Identify(); cl.outbox.current != nil {
				cl.outbox.current.sends.Add(dispatch.SendsOf(p))
			} else {
				cl.noteSends(dispatch.SendsOf(p))
			}
			added, first := findOrAdd(cl.machine, &cl.result.Service.Publishes, p, false)
			cl.noteSending(&added.Sending, c, first)
		})
		return null{}
	})
	cl.path = entry
}

func isEncoded(v value) bool {
	_, ok := v.(*encoded)
	return ok
}

func (cl *client) evidenceOfRow(r *row, publishedAt token.Pos, key, exchange *text) (facts.Evidence, facts.Position) {
	published := cl.step(publishedAt, "reads the row back and publishes it")
	defer cl.restore(cl.save())
	cl.frame, cl.message = r.frame, r.message
	e, from := cl.publishEvidence(r.call.pos, key, nil, "saves it in a table", exchange)
	e.Trace = append(e.Trace, published)
	return e, from
}

// travelling gives what a consumer is likely to dispatch on besides the key, and the other fields whose values are fixed.
func (cl *client) travelling(c clientCall, body value) (subjects []facts.Subject, values []value, others []facts.Carried) {
	add := func(field facts.Field, path string, v value) {
		kind := cl.each(v, func(v value) value { return cmp.Or[value](oneofText(cl.typeOf(v)), v) })
		_, isNumber := alternativesOf(kind)[0].value.(number)
		switch {
		case !isString(kind) && !isNumber:
		case path == "" || lexicon.Discriminator.Has(path) || field == facts.FieldHeader && !isChoice(v) || !isString(v) && !isNumber:
			subjects, values = append(subjects, facts.Subject{Field: field, Path: path}), append(values, kind)
		case len(others) < dispatch.MaxFields:
			others = append(others, fixedValues(field, path, v)...)
		}
	}
	add(facts.FieldType, "", cl.outbox.fromRow(cl.argument(c, c.row.Type)))
	cl.eachEntry(cl.argument(c, c.row.Headers), func(name string, v value) { add(facts.FieldHeader, name, v) })
	var visit func(v value, prefix string, depth int)
	visit = func(v value, prefix string, depth int) {
		cl.eachEntry(v, func(name string, v value) {
			if add(facts.FieldBody, prefix+name, v); depth < 3 {
				visit(v, prefix+name+".", depth+1)
			}
		})
		r, ok := cl.deref(v).(*record)
		for i := 0; ok && depth < 3 && i < len(r.fields); i++ {
			name, inner := r.fields[i].name, cl.narrow(r.fields[i].value)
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
	} else if spelled, ok := body.(*text); ok && len(spelled.defaults) == 0 {
		for _, f := range dispatch.FieldsOfJSON(spelled.name()) {
			add(f.Field, f.Path, plainText(f.Value))
		}
	}
	return subjects, values, others
}

func oneofText(t types.Type) value {
	if name := oneofCase(t); name != "" {
		return plainText(name)
	}
	return nil
}

// fixedValues gives each value that a field may have, if the code fixes them all. A plain number is data, but one of a named type is an enum's.
func fixedValues(field facts.Field, path string, v value) (values []facts.Carried) {
	for _, a := range alternativesOf(v) {
		s, _ := literal(a.value)
		if n, ok := a.value.(number); ok && typeName(n.typ) != "" {
			s = strconv.FormatInt(n.n, 10)
		} else if !isFixed(a.value) {
			return nil
		}
		if !dispatch.MaySelect(path, s) {
			return nil
		}
		values = append(values, facts.Carried{Field: field, Path: path, Value: s})
	}
	return values
}

// payloadsOf gives the marshalled type, and those that an envelope wraps.
func (cl *client) payloadsOf(body value) (ids []string) {
	add := func(typ types.Type) {
		if id := cl.payloadID(typ); id != "" && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	cl.walk(body, reach, func(v value) bool {
		switch v := v.(type) {
		case *encoded:
			add(v.typ)
		case *record:
			for _, f := range v.fields {
				if token.IsExported(f.name) && isInterface(fieldType(v.typ, f.name)) && oneofCase(cl.typeOf(cl.narrow(f.value))) == "" {
					add(cl.typeOf(cl.narrow(f.value)))
				}
			}
		}
		return true
	})
	return ids
}

// headersOf gives nil where the library's row does not show them.
func (cl *client) headersOf(c clientCall) *facts.Headers {
	if c.row.Headers == "" {
		return nil
	}
	given := cl.narrow(cl.argument(c, c.row.Headers))
	h := &facts.Headers{All: given == null{}}
	if t, ok := given.(table); ok {
		h.All = t.entries().more == nil && !cl.lentTables[t.cell] && !slices.ContainsFunc(cl.liveEntries(t), func(e entry) bool { return !isFixed(e.key) })
	}
	cl.eachEntry(given, func(name string, v value) {
		n, isNumber := v.(number)
		switch flag := cl.flag(v); {
		case facts.AddsKeys(name):
			var keys []string
			cl.walk(v, 2, func(v value) bool {
				if key, ok := literal(v); ok {
					keys = append(keys, key)
				}
				return true
			})
			h.Set(name, keys)
		case isNumber:
			h.Set(name, float64(n.n))
		case flag != nil:
			h.Set(name, *flag)
		default:
			h.Set(name, nil)
		}
	})
	return h
}
