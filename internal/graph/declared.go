package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// placeServices puts each service in the vhost that holds its queues or, failing
// that, its exchanges.
func (g *Graph) placeServices(loaded topology.Topology) {
	queues, exchanges := map[string][]string{}, map[string][]string{}
	hold := func(holders map[string][]string, ref topology.Ref) {
		if !slices.Contains(holders[ref.Name], ref.Vhost) && !routing.Predeclared(ref.Name) {
			holders[ref.Name] = append(holders[ref.Name], ref.Vhost)
		}
	}
	for _, q := range loaded.Queues {
		hold(queues, q.Ref)
	}
	for _, e := range loaded.Exchanges {
		hold(exchanges, e.Ref)
	}
	feeders := map[topology.Ref][]string{}
	for _, b := range loaded.Bindings {
		feeders[b.Target()] = append(feeders[b.Target()], b.Exchange)
		hold(queues, b.Target())
		hold(exchanges, b.Source())
	}
	g.vhostOf = map[string]string{}
	named := g.namedVhosts(loaded)
	preferred := func(s facts.Service) string { return cmp.Or(g.opts.Vhost, named[s.Name], topology.DefaultVhost) }
	// A publisher follows the consumers of an exchange that several vhosts have.
	consumed := map[string][]string{}
	for _, s := range g.facts.Services {
		vhost := mostNamed(queueNames(s), queues, preferred(s))
		if s.VhostIsSet && g.opts.Vhost == "" {
			vhost = cmp.Or(named[s.Name], vhost)
		}
		if vhost != "" {
			g.vhostOf[s.Name] = vhost
			names := exchangeNames(s)
			for _, c := range s.Consumers {
				names = append(names, feeders[topology.Ref{Vhost: vhost, Name: c.Queue.Text}]...)
			}
			for _, name := range names {
				hold(consumed, topology.Ref{Vhost: vhost, Name: name})
			}
		}
	}
	for _, s := range g.facts.Services {
		names, fallback := exchangeNames(s), preferred(s)
		g.vhostOf[s.Name] = cmp.Or(g.vhostOf[s.Name], mostNamed(names, consumed, fallback), mostNamed(names, exchanges, fallback), fallback)
	}
}

// namedVhosts gives the vhost that each service's settings name, where that can be trusted: the topology has it, or
// there is none and the services lie apart. Otherwise a stale default would hide a service's deliveries.
func (g *Graph) namedVhosts(loaded topology.Topology) map[string]string {
	if len(loaded.Queues)+len(loaded.Exchanges) == 0 {
		return separateVhosts(g.facts.Services)
	}
	named := map[string]string{}
	for _, s := range g.facts.Services {
		if s.Vhost != "" && slices.ContainsFunc(loaded.Exchanges, func(e topology.Exchange) bool { return e.Vhost == s.Vhost }) {
			named[s.Name] = s.Vhost
		}
	}
	return named
}

// separateVhosts gives each service's vhost if the code alone settles them all, or else nil. A service must set its vhost outright,
// or default to one that has both a publisher and a consumer. One that names none goes where its names are, if that is one place.
func separateVhosts(services []facts.Service) map[string]string {
	publishes, consumes, users := map[string]bool{}, map[string]bool{}, map[string][]string{}
	names := func(s facts.Service) []string {
		return slices.DeleteFunc(append(queueNames(s), exchangeNames(s)...), func(n string) bool { return n == "" })
	}
	for _, s := range services {
		if s.Vhost == "" {
			continue
		}
		publishes[s.Vhost], consumes[s.Vhost] = publishes[s.Vhost] || len(s.Publishes) > 0, consumes[s.Vhost] || len(s.Consumers) > 0
		for _, name := range names(s) {
			users[name] = append(users[name], s.Vhost)
		}
	}
	if len(publishes) < 2 {
		return nil
	}
	named := map[string]string{}
	for _, s := range services {
		if s.Vhost != "" {
			if named[s.Name] = s.Vhost; !s.VhostIsSet && (!publishes[s.Vhost] || !consumes[s.Vhost]) {
				return nil
			}
			continue
		}
		for _, name := range names(s) {
			for _, vhost := range users[name] {
				if named[s.Name] = cmp.Or(named[s.Name], vhost); named[s.Name] != vhost {
					return nil
				}
			}
		}
	}
	return named
}

func queueNames(s facts.Service) (names []string) {
	for _, name := range queuesNamedBy(s) {
		names = append(names, name.Text)
	}
	return names
}

func exchangeNames(s facts.Service) (names []string) {
	for _, p := range s.Publishes {
		names = append(names, p.Exchange.Text)
	}
	for _, b := range s.Bindings {
		names = append(names, b.Exchange.Text)
	}
	return names
}

// mostNamed gives the vhost that holds most of the names, or "".
func mostNamed(names []string, holders map[string][]string, preferred string) string {
	count := map[string]int{}
	for _, name := range names {
		for _, vhost := range holders[name] {
			count[vhost]++
		}
	}
	best := ""
	for _, vhost := range slices.Sorted(maps.Keys(count)) {
		if count[vhost] > count[best] || count[vhost] == count[best] && vhost == preferred {
			best = vhost
		}
	}
	return best
}

// declared gives the topology that the code declares or uses.
func (g *Graph) declared() (t topology.Topology) {
	g.names, g.templates, g.unknownExchanges = newNamer(g.facts.Services), map[string]bool{}, map[string]bool{}
	for _, s := range g.facts.Services {
		vhost := g.vhostOf[s.Name]
		origin := func(e facts.Evidence) []topology.Origin {
			return []topology.Origin{{Source: topology.FromCode, Service: s.Name, Evidence: e}}
		}
		ref := func(name facts.Name, text string) topology.Ref {
			g.templates[text] = name.Template
			return topology.Ref{Vhost: vhost, Name: text}
		}
		queue := func(name facts.Name) topology.Ref {
			return ref(name, g.names.queue(s.Name, name))
		}
		exchange := func(name facts.Name) topology.Ref {
			g.unknownExchanges[g.names.exchange(s.Name, name)] = name.Unresolved()
			return ref(name, g.names.exchange(s.Name, name))
		}
		for _, e := range s.Exchanges {
			t.Exchanges = append(t.Exchanges, topology.Exchange{
				Ref: exchange(e.Name), Type: e.Type, Durable: e.Durable, AutoDelete: facts.IsTrue(e.AutoDelete),
				Internal: facts.IsTrue(e.Internal), Arguments: e.Arguments,
				Whole: e.AllArguments && e.AutoDelete != nil && e.Internal != nil, Origins: origin(e.Evidence),
			})
		}
		for _, q := range s.Queues {
			t.Queues = append(t.Queues, topology.Queue{
				Ref: queue(q.Name), Durable: q.Durable, AutoDelete: facts.IsTrue(q.AutoDelete), Exclusive: facts.IsTrue(q.Exclusive), Arguments: q.Arguments,
				Whole: q.AllArguments && q.AutoDelete != nil, Origins: origin(q.Evidence),
			})
		}
		for _, p := range s.Publishes {
			if !p.Exchange.Unresolved() {
				t.Exchanges = append(t.Exchanges, topology.Exchange{Ref: exchange(p.Exchange)})
			}
		}
		for _, b := range s.Bindings {
			if b.Exchange.Text == "" { // the broker refuses it
				continue
			}
			added := topology.Binding{
				Vhost: vhost, Exchange: exchange(b.Exchange).Name, Destination: queue(b.Destination).Name, To: topology.ToQueue,
				Key: b.Key, Arguments: b.Arguments, Origins: origin(b.Evidence),
			}
			if b.ToExchange {
				added.Destination, added.To = exchange(b.Destination).Name, topology.ToExchange
			}
			t.Bindings = append(t.Bindings, added)
		}
		for _, c := range s.Consumers {
			consumed := queue(c.Queue)
			t.Queues = append(t.Queues, topology.Queue{Ref: consumed})
			g.consumers[consumed] = append(g.consumers[consumed], consumer{s.Name, c, indexDispatch(c.Dispatch)})
		}
	}
	return t
}

// Declared gives what the code declares, except what has a run-time part in a name or a key.
func (g *Graph) Declared() (t topology.Topology) {
	for _, e := range g.network.Exchanges {
		if hasSource(e.Origins, topology.FromCode) && !g.templates[e.Name] {
			t.Exchanges = append(t.Exchanges, e.Exchange)
		}
	}
	for _, q := range g.network.Queues {
		if hasSource(q.Origins, topology.FromCode) && !g.templates[q.Name] {
			t.Queues = append(t.Queues, q.Queue)
		}
	}
	for _, b := range g.network.Bindings {
		if hasSource(b.Origins, topology.FromCode) && !b.Key.Template && !g.templates[b.Exchange] && !g.templates[b.Destination] {
			t.Bindings = append(t.Bindings, b.Binding)
		}
	}
	return t
}
