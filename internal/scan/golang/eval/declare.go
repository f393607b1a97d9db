package eval

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

func (m *machine) declareExchange(c clientCall) {
	m.spellAll([]value{m.argument(c, c.row.Exchange), m.argument(c, c.row.Type)}, c.pos, func(names []*text) {
		kind, _ := literal(names[1])
		if len(names[0].parts) == 0 {
			return
		}
		m.noteRole(names[0], AsExchange)
		declared := facts.Exchange{
			Evidence: m.evidence(c.pos, names[0], nil, "declares the exchange"), Name: names[0].name(), Type: kind,
			Arguments: m.arguments(m.argument(c, c.row.Arguments), c.pos),
		}
		e, first := findOrAdd(m, &m.result.Service.Exchanges, declared, passive(c))
		agree(&e.Durable, m.flag(m.argument(c, c.row.Durable)), first)
		agree(&e.AutoDelete, m.flag(m.argument(c, c.row.AutoDelete)), first)
		agree(&e.Internal, m.flag(m.argument(c, c.row.Internal)), first)
		e.AllArguments = (first || e.AllArguments) && !passive(c) && m.allArguments(m.argument(c, c.row.Arguments))
	})
}

func (m *machine) declareQueue(c clientCall) value {
	name := m.each(m.argument(c, c.row.Queue), func(name value) value {
		if s, ok := literal(name); ok && s == "" && (name != unsetText || !isChoice(m.argument(c, c.row.Queue))) {
			return m.serverNamedQueue(c.pos)
		}
		return name
	})
	m.lastQueue = name
	m.spell(name, c.pos, func(t *text) {
		if m.noteRole(t, AsOther); m.fallsBack(t.name()) {
			return
		}
		declared := facts.Queue{
			Evidence: m.evidence(c.pos, t, nil, "declares the queue"), Name: t.name(),
			Arguments: m.arguments(m.argument(c, c.row.Arguments), c.pos),
		}
		q, first := findOrAdd(m, &m.result.Service.Queues, declared, passive(c))
		agree(&q.Durable, m.flag(m.argument(c, c.row.Durable)), first)
		agree(&q.AutoDelete, m.flag(m.argument(c, c.row.AutoDelete)), first)
		agree(&q.Exclusive, m.flag(m.argument(c, c.row.Exclusive)), first)
		q.AllArguments = (first || q.AllArguments) && !passive(c) && m.allArguments(m.argument(c, c.row.Arguments))
	})
	return name
}

// fallsBack reports whether a queue is declared again, in another way, only because the first way failed.
func (m *machine) fallsBack(queue facts.Name) bool {
	return m.failing.atAll > 0 && slices.ContainsFunc(m.result.Service.Queues, func(q facts.Queue) bool { return q.Name == queue && q.Durable != nil })
}

// passive reports whether a declaration says nothing of what it declares. It is a
// fact of its own, so that it takes nothing from a full one at the same place.
func passive(c clientCall) bool { return c.row.Durable == "" }

func isChoice(v value) bool {
	_, ok := v.(*choice)
	return ok
}

func (m *machine) serverNamedQueue(pos token.Pos) *unknown {
	id := m.callChain(pos)
	if m.anonymous[id] == nil {
		name := facts.ServerNamed
		if n := len(m.anonymous); n > 0 {
			name += " " + strconv.Itoa(n+1)
		}
		m.anonymous[id] = &unknown{kind: serverNamed, name: name, pos: pos, typ: types.Typ[types.String]}
	}
	return m.anonymous[id]
}
