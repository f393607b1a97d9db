//go:build unix

package routing_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// generator draws from few names, so that bindings, cycles and policies often meet.
type generator struct {
	*rand.Rand
	vhost             string
	exchanges, queues []string
	open              []string
}

type object = map[string]any

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) words(choices ...string) string {
	words := make([]string, pick(g, 0, 1, 1, 1, 2, 2, 2, 3, 4))
	for i := range words {
		words[i] = pick(g, choices...)
	}
	return strings.Join(words, ".")
}

func (g *generator) key() string {
	if g.oneIn(12) {
		return pick(g, g.queues...)
	}
	return g.words("a", "a", "a", "b", "b", "b", "", "é", "*")
}

func (g *generator) headers() object {
	headers := object{}
	for _, name := range []string{"h", "i", "x-j"} {
		if g.oneIn(2) {
			headers[name] = pick[any](g, "1", "1", 1.0, true)
		}
	}
	return headers
}

// target names an exchange for a setting: now and then one that is missing, or the default.
func (g *generator) target() string {
	return pick(g, append([]string{"missing", ""}, g.exchanges...)...)
}

func (g *generator) topology() topology.Topology {
	var t topology.Topology
	g.exchanges, g.open, g.queues = []string{"amq.topic"}, []string{"", "amq.topic"}, nil
	for i := range 7 {
		g.exchanges, g.queues = append(g.exchanges, fmt.Sprint("n", i)), append(g.queues, fmt.Sprint("n", i+4)) // some share a name
	}
	for _, name := range g.exchanges[1:] {
		e := topology.Exchange{
			Ref: g.ref(name), Type: pick(g, "topic", "topic", "topic", "direct", "fanout", "headers", "headers"),
			Durable: new(true), Internal: g.oneIn(6), Origins: []topology.Origin{{}},
		}
		if g.oneIn(3) {
			e.Arguments = facts.Arguments{"alternate-exchange": g.target()}
		}
		if t.Exchanges = append(t.Exchanges, e); !e.Internal {
			g.open = append(g.open, name)
		}
	}
	for _, name := range g.queues {
		q := topology.Queue{Ref: g.ref(name), Durable: new(true), Arguments: facts.Arguments{}}
		if g.oneIn(2) {
			if q.Arguments["x-dead-letter-exchange"] = g.target(); g.oneIn(2) {
				q.Arguments["x-dead-letter-routing-key"] = g.key()
			}
		}
		t.Queues = append(t.Queues, q)
	}
	for range 12 + g.IntN(24) {
		t.Bindings = append(t.Bindings, g.binding())
	}
	for i := range g.IntN(5) {
		t.Policies = append(t.Policies, g.policy(i))
	}
	return t
}

func (g *generator) ref(name string) topology.Ref { return topology.Ref{Vhost: g.vhost, Name: name} }

func (g *generator) binding() topology.Binding {
	b := topology.Binding{
		Vhost: g.vhost, Exchange: pick(g, g.exchanges...), Destination: pick(g, g.queues...), To: topology.ToQueue,
		Key: facts.Literal(g.words("a", "a", "b", "b", "*", "*", "#", "#", "", "a*")), Arguments: g.headers(),
	}
	if g.oneIn(4) {
		b.Destination, b.To = pick(g, g.exchanges...), topology.ToExchange
	}
	if !g.oneIn(4) {
		b.Arguments["x-match"] = pick(g, "all", "any", "all-with-x", "any-with-x")
	}
	return b
}

// policy gives each its own priority, because brokers settle ties differently.
func (g *generator) policy(priority int) topology.Policy {
	p := topology.Policy{
		Ref: g.ref(fmt.Sprintf("p%d-%d", g.IntN(100), priority)), Priority: priority, ApplyTo: pick(g, "all", "queues", "exchanges"),
		Pattern: pick(g, ".*", "^n[0-4]$", "[5-9]", `^n\d++$`, "^(?!n5)", "topic"), Definition: facts.Arguments{"max-length": 100_000},
	}
	for _, name := range []string{routing.AlternateExchange, routing.DeadLetterExchange} {
		if !g.oneIn(3) {
			p.Definition[name] = pick(g, g.exchanges...)
		}
	}
	if g.oneIn(3) {
		p.Definition[routing.DeadLetterKey] = "a"
	}
	if g.oneIn(5) { // classic queues skip such a policy whole
		p.Definition[routing.DeliveryLimit] = 5
	}
	return p
}

func (g *generator) message() routing.Message {
	m := routing.Message{Exchange: g.ref(pick(g, g.open...)), Key: facts.Literal(g.key()), Headers: g.headers()}
	if g.oneIn(8) {
		m.Headers[pick(g, "CC", "BCC")] = []any{g.key(), g.key()}
	}
	return m
}
