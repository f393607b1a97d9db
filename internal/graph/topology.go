package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

func origins(all []topology.Origin) (converted catalog.Origins) {
	for _, o := range all {
		converted = append(converted, catalog.Origin{Source: string(o.Source), Service: o.Service, Evidence: evidence(o.Evidence)})
	}
	return converted
}

func settings(all routing.Settings, declared []topology.Origin) (converted []catalog.Setting) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		s := catalog.Setting{Name: name, Value: all[name].Value, Source: "argument", At: firstPlace(declared)}
		if p := all[name].Policy; p != nil {
			if s.Source, s.Policy, s.At = "policy", p.Name, firstPlace(p.Origins); p.Operator {
				s.Source = "operator policy"
			}
		}
		converted = append(converted, s)
	}
	return converted
}

func (g *Graph) describeBindings() {
	managed := map[topology.Ref]bool{}
	for _, q := range g.network.Queues {
		managed[q.Ref] = g.live && g.declaresBindings(q)
	}
	for _, b := range g.network.Bindings {
		described := &catalog.Binding{
			Vhost: b.Vhost, Exchange: b.Exchange, Destination: b.Destination, DestinationType: string(b.To), Key: b.Key.Text, Template: b.Key.Template,
			Wildcard: b.Key.IsPattern() && g.network.Exchange(b.Source()).Kind() == "topic", Arguments: b.Arguments,
			FailurePath: g.failure.bindings[b], Origins: origins(b.Origins),
		}
		elsewhere := hasSource(b.Origins, topology.FromCode) || hasSource(b.Origins, topology.FromFile)
		switch {
		case !g.live:
		case !hasSource(b.Origins, topology.FromBroker):
			described.State = catalog.Pending
		case !elsewhere && b.To == topology.ToQueue && managed[b.Target()]:
			described.State = catalog.Stale
		default:
			described.State = catalog.Live
		}
		g.bindings = append(g.bindings, described)
	}
}

// declaresBindings reports whether a queue's consumer declares its bindings, all
// of them known, so that any other on the broker is one that the code has dropped.
func (g *Graph) declaresBindings(q *routing.Queue) (declares bool) {
	for _, b := range q.Bindings {
		for _, o := range b.Origins {
			if e := g.network.Exchange(b.Source()); o.Source == topology.FromCode && (b.Key.Template || e.Type == "" && len(e.Origins) == 0) {
				return false
			}
			declares = declares || slices.ContainsFunc(g.consumers[q.Ref], func(c consumer) bool { return c.service == o.Service })
		}
	}
	return declares
}

func (g *Graph) describeTopology() {
	c := g.Catalog
	c.Exchanges, c.Queues, c.Bindings = []*catalog.Exchange{}, []*catalog.Queue{}, append([]*catalog.Binding{}, g.bindings...)
	used := map[topology.Ref]bool{}
	for _, e := range c.Events {
		if ref := (topology.Ref{Vhost: e.Vhost, Name: e.Exchange}); !e.Unplaced {
			if used[ref] = true; g.network.Exchange(ref) == nil {
				g.network.Mention(ref)
			}
		}
	}
	for _, b := range g.network.Bindings {
		used[b.Source()], used[b.Target()] = true, used[b.Target()] || b.To == topology.ToExchange
	}
	for _, e := range g.network.Exchanges {
		if used[e.Ref] || !routing.Predeclared(e.Name) {
			c.Exchanges = append(c.Exchanges, &catalog.Exchange{
				Vhost: e.Vhost, Name: e.Name, Template: g.templates[e.Name], AllArguments: e.Whole,
				Type: e.Type, RoutesAs: e.Kind(), Durable: e.Durable, Internal: e.Internal,
				AutoDelete: e.AutoDelete, Arguments: routing.Compared(e.Arguments),
				DeadLetter: g.failure.exchanges[e.Ref], Settings: settings(e.Settings, e.Origins), Origins: origins(e.Origins),
			})
		}
	}
	for _, q := range g.network.Queues {
		c.Queues = append(c.Queues, g.describeQueue(q))
	}
	for _, l := range g.network.Links {
		c.Links = append(c.Links, catalog.Link{
			Vhost: l.Vhost, Name: l.Name, Kind: l.Kind, From: catalog.End(l.From), To: catalog.End(l.To), At: firstPlace(l.Origins),
		})
	}
	g.describePolicies()
	slices.SortFunc(c.Exchanges, func(a, b *catalog.Exchange) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(c.Queues, func(a, b *catalog.Queue) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Name, b.Name))
	})
	slices.SortStableFunc(c.Links, func(a, b catalog.Link) int { return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Name, b.Name)) })
	slices.SortStableFunc(c.Bindings, func(a, b *catalog.Binding) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Exchange, b.Exchange), cmp.Compare(a.Destination, b.Destination), cmp.Compare(a.Key, b.Key))
	})
	for _, b := range c.Bindings {
		slices.SortFunc(b.LetsIn, compareEvents)
	}
}

func (g *Graph) describePolicies() {
	c := g.Catalog
	for _, p := range g.network.Policies {
		described := catalog.Policy{
			Vhost: p.Vhost, Name: p.Name, Operator: p.Operator, Pattern: p.Pattern,
			ApplyTo: cmp.Or(p.ApplyTo, "all"), Priority: p.Priority, Definition: p.Definition,
			Matches: p.Matches, Applies: p.Applies, OutrankedBy: p.OutrankedBy, Origins: origins(p.Origins),
		}
		for _, skip := range p.Skipped {
			described.Skipped = append(described.Skipped, catalog.Skip(skip))
		}
		slices.SortFunc(described.Skipped, func(a, b catalog.Skip) int { return cmp.Compare(a.Queue, b.Queue) })
		c.Policies = append(c.Policies, described)
	}
	slices.SortStableFunc(c.Policies, func(a, b catalog.Policy) int {
		return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Name, b.Name))
	})
}

func (g *Graph) describeQueue(q *routing.Queue) *catalog.Queue {
	described := &catalog.Queue{
		Vhost: q.Vhost, Name: q.Name, Type: q.Type, Durable: q.Durable, Role: g.failure.roles[q], Instances: g.instances[q.Ref],
		Template: g.templates[q.Name] || q.Member != "", AllArguments: q.Whole, Arguments: routing.Compared(q.Arguments),
		DeadLettersLost: g.lostDeadLetters(q),
		Settings:        settings(q.Settings, q.Origins), Origins: origins(q.Origins),
	}
	unnamed := q.Name == "amq.rabbitmq.reply-to" || strings.Contains(q.Name, "/{"+facts.ServerNamed)
	described.Replies, described.Temporary = unnamed && len(q.Bindings) == 0, unnamed || q.Exclusive || q.AutoDelete
	for _, c := range g.consumers[q.Ref] {
		described.Consumers = append(described.Consumers, catalog.Consumer{
			Service: c.service, Evidence: evidence(c.Evidence), Cases: casesOf(c.Dispatch),
			Decodes: c.dispatch.decodes(message{key: facts.Literal(unnamedKey)}),
			AutoAck: c.AutoAck, Prefetch: c.Prefetch, Requeues: catalog.At(c.Requeues), RequeuesByDefault: c.RequeuesByDefault,
			Nacks: c.Nacks, Unbound: c.Unbound, TakesAll: c.dispatch.judge(message{key: facts.Literal(unnamedKey)}).Verdict == facts.CatchAll,
			CountsAttempts: c.CountsAttempts, Retries: c.Retries, FailsTo: c.FailsTo,
		})
	}
	if described.Consumers == nil && described.Role == "" {
		described.PresumedOwner = presumedOwner(q.Name)
	}
	for _, a := range g.failure.next[q] {
		described.DeadLettersTo = append(described.DeadLettersTo, a.Queue.Name)
	}
	slices.Sort(described.DeadLettersTo)
	described.DeadLettersTo = slices.Compact(described.DeadLettersTo)
	return described
}

// casesOf lists the values that a dispatch looks for, each at the first branch that names it.
func casesOf(d facts.Dispatch) (cases []catalog.Case) {
	seen := map[catalog.Case]bool{}
	var visit func(c facts.Condition, outcome facts.Outcome)
	visit = func(c facts.Condition, outcome facts.Outcome) {
		if c.Op == facts.OpNot || c.Op == facts.OpOpaque || c.Op == facts.OpAtLeast {
			return
		}
		for _, operand := range c.Of {
			visit(operand, outcome)
		}
		on := describeSubject(c.Subject)
		if len(c.Subject.Edits) > 0 {
			on = "part of " + on
		}
		for _, v := range c.Values {
			if found := (catalog.Case{On: on, Op: c.Op, Value: v.Text, Template: v.Template}); !seen[found] {
				seen[found] = true
				found.At, found.Ignored = catalog.At(outcome.At), outcome.Verdict == facts.Ignored
				cases = append(cases, found)
			}
		}
	}
	for _, b := range d.Branches {
		if b.Verdict == facts.Handled || b.Verdict == facts.Ignored {
			visit(b.When, b.Outcome)
		}
	}
	slices.SortStableFunc(cases, func(a, b catalog.Case) int { return a.At.Compare(b.At) })
	return cases
}
