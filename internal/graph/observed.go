package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/ids"
	"github.com/evcatalog/evcatalog/internal/model/recording"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// Traffic only adds: an event, a publisher, a consumer, or the bindings of a queue that has none in sight.
// It may be older than the code, so it never overrules what a source declares.

// Names gives what the code and the topology call things.
func Names(found facts.Facts, loaded topology.Topology) *recording.Names {
	var names recording.Names
	always := func(string) bool { return true }
	loaded, _ = groupQueues(loaded, found.Services)
	// The first name of a shape counts. Bindings come first, since a template that is bound as it stands is the event, whatever fills it.
	for _, s := range found.Services {
		for _, b := range s.Bindings {
			names.Exchanges.Add(b.Exchange, always)
			names.Queues.Add(b.Destination, always)
			names.Keys.Add(b.Key, always)
		}
	}
	for _, s := range found.Services {
		for _, p := range s.Publishes {
			names.Exchanges.Add(p.Exchange, always)
			names.Keys.Add(p.Key, lexicon.Identity.Has)
		}
		for _, e := range s.Exchanges {
			names.Exchanges.Add(e.Name, always)
		}
		for _, queue := range queuesNamedBy(s) {
			names.Queues.Add(queue, always)
		}
		for _, c := range s.Consumers {
			for _, found := range casesOf(c.Dispatch) {
				names.Keys.Add(facts.Name{Text: found.Value, Template: found.Template}, lexicon.Identity.Has)
			}
		}
	}
	for _, c := range found.Constants {
		names.Keys.Add(facts.Literal(c.Value), always)
	}
	for _, d := range found.Directives {
		names.Keys.Add(d.Key, lexicon.Identity.Has)
	}
	for _, e := range loaded.Exchanges {
		names.Exchanges.Add(facts.Literal(e.Name), always)
	}
	for _, q := range loaded.Queues {
		names.Queues.Add(facts.Name{Text: q.Name, Template: q.Member != ""}, always)
	}
	for _, b := range loaded.Bindings {
		names.Exchanges.Add(facts.Literal(b.Exchange), always)
		names.Keys.Add(b.Key, always)
	}
	return &names
}

// sighting is one in the catalogue's terms.
type sighting struct {
	recording.Sighting
	exchange topology.Ref
	// queue is empty where it is not known, and event is nil where that is not.
	queue string
	event *event
}

// unrecordedQueue is that of a consumer whose spans do not name it.
var unrecordedQueue = facts.Written("{queue}")

// observedQueue gives the queue from which a service that has no source was seen to receive.
func observedQueue(s recording.Sighting) facts.Name {
	if name := ids.Name(s.Queue); s.Queue != "" && !name.Unresolved() {
		return name
	}
	return unrecordedQueue
}

// withObservedConsumers gives each service that only traffic shows a consumer for every queue that it took messages from.
func withObservedConsumers(services []facts.Service, traffic *recording.Recording) []facts.Service {
	if traffic == nil {
		return services
	}
	services, observed := slices.Clone(services), map[string]*facts.Service{}
	for i, s := range services {
		if s.Observed {
			observed[s.Name] = &services[i]
		}
	}
	for _, seen := range traffic.Sightings {
		s, queue := observed[seen.Service], observedQueue(seen)
		if s != nil && seen.Step == recording.Received && (!seen.Keyless || seen.Queue != "") &&
			!slices.ContainsFunc(s.Consumers, func(c facts.Consumer) bool { return c.Queue == queue }) {
			s.Consumers = append(s.Consumers, facts.Consumer{
				Queue: queue, Dispatch: facts.Dispatch{Default: facts.Outcome{Verdict: facts.Unknown, Reason: "only traffic shows this service"}},
			})
		}
	}
	return services
}

// placeSightings says which exchange and queue each is of. The topology has what the code declares, and knowsVhosts is set if it had more.
func (g *Graph) placeSightings(t topology.Topology, knowsVhosts bool) {
	holders := map[string][]string{}
	for _, e := range t.Exchanges {
		holders[e.Name] = union(holders[e.Name], []string{e.Vhost})
	}
	for _, b := range t.Bindings {
		holders[b.Exchange] = union(holders[b.Exchange], []string{b.Vhost})
	}
	for _, q := range t.Queues {
		if q.Member != "" {
			g.names.shared(facts.Written(q.Name))
		}
	}
	for _, seen := range g.opts.Traffic.Sightings {
		s := &sighting{Sighting: seen, exchange: topology.Ref{Vhost: seen.Vhost, Name: g.names.shared(ids.Name(seen.Exchange))}}
		// Code alone does not say in which vhost it is deployed.
		if seen.Vhost == "" || !knowsVhosts && !slices.Contains(holders[s.exchange.Name], seen.Vhost) {
			home := cmp.Or(g.vhostOf[seen.Service], g.opts.Vhost, topology.DefaultVhost)
			s.exchange.Vhost = cmp.Or(mostNamed([]string{s.exchange.Name}, holders, home), home)
		}
		if queue := observedQueue(seen); seen.Step != recording.Published && (queue != unrecordedQueue || g.observed[seen.Service]) {
			s.queue = g.names.queue(seen.Service, queue)
		}
		g.sightings = append(g.sightings, s)
	}
}

// observedBindings gives a queue that has none in sight one for each key that was seen to reach it.
func (g *Graph) observedBindings(t topology.Topology) (added []topology.Binding) {
	bound, onBroker := map[topology.Ref]bool{}, map[topology.Ref]bool{}
	for _, b := range t.Bindings {
		bound[b.Target()] = bound[b.Target()] || b.Exchange != ""
	}
	for _, q := range t.Queues {
		onBroker[q.Ref] = onBroker[q.Ref] || hasSource(q.Origins, topology.FromBroker)
	}
	for _, s := range g.sightings {
		queue := topology.Ref{Vhost: s.exchange.Vhost, Name: s.queue}
		// A scanned service may have this queue under a name that the scan could not resolve.
		isStranger := s.Service != "" && !g.observed[s.Service] && len(g.consumers[queue]) == 0
		isPrivate := g.observed[s.Service] && s.Queue == ""
		if s.queue == "" || s.Keyless || s.Exchange == "" || bound[queue] || isStranger || g.live && !isPrivate && !onBroker[queue] {
			continue
		}
		added = append(added, topology.Binding{
			Vhost: queue.Vhost, Exchange: s.exchange.Name, Destination: queue.Name, To: topology.ToQueue, Key: ids.Name(s.Key),
			Origins: []topology.Origin{{Source: topology.FromTraffic, Evidence: facts.Evidence{Inferred: "seen in traffic"}}},
		})
	}
	return added
}

// addObservedEvents gives each sighting its event. It gives back the publishes whose exchange is still not known.
func (g *Graph) addObservedEvents(unplaced []publish) []publish {
	known := map[topology.Ref][]*event{}
	for _, e := range g.sortedEvents() {
		ref := topology.Ref{Vhost: e.Vhost, Name: e.Exchange}
		known[ref] = append(known[ref], e)
	}
	for _, s := range g.sightings {
		if s.event = g.eventOfSighting(s, known[s.exchange]); s.event == nil {
			continue
		}
		if s.event.Traffic = cmp.Or(s.event.Traffic, &catalog.Seen{}); s.Step != recording.Published || s.Service == "" {
			continue
		}
		unplaced = slices.DeleteFunc(unplaced, func(p publish) bool {
			isSeen := p.service == s.Service && p.Key.Shape() == s.Key
			if isSeen {
				s.event.add(p)
			}
			return isSeen
		})
		if !slices.Contains(s.event.PublisherNames(), s.Service) {
			g.addObservedPublisher(s, known[s.exchange])
		}
	}
	return unplaced
}

// eventOfSighting gives nil for a message whose key is not known and matters, and for a dead letter. Known holds the events that code publishes there.
func (g *Graph) eventOfSighting(s *sighting, known []*event) *event {
	anyKey := catalog.EventRef{Vhost: s.exchange.Vhost, Exchange: s.exchange.Name, AnyKey: true}
	key := ids.Name(s.Key)
	existing := g.events[catalog.EventRef{Vhost: s.exchange.Vhost, Exchange: s.exchange.Name, Key: g.names.shared(key)}]
	switch fansOut := ignoresKeys(g.network.Exchange(s.exchange)); {
	case existing != nil && !s.Keyless:
		return existing
	case g.failure.exchanges[s.exchange] && s.Step != recording.Published:
		return nil
	case fansOut && (g.events[anyKey] != nil || len(known) == 0 && (s.Keyless || key.Unresolved())):
		return g.event(anyKey, facts.Name{})
	case fansOut && s.Keyless && len(known) == 1:
		return known[0]
	case s.Keyless, key.Unresolved():
		return nil
	}
	return g.eventOn(s.exchange, key)
}

// addObservedPublisher cites the code where that can be told: a template that covers the key, or the one publish whose key is not known.
func (g *Graph) addObservedPublisher(s *sighting, known []*event) {
	e, seen := s.event, publish{service: s.Service}
	seen.Failed = g.failure.exchanges[s.exchange]
	sites := fillingOf(known, s)
	if sites == nil {
		if open := g.unresolvedPublishes(s); len(open) == 1 {
			seen.At = open[0]
		}
		// Traffic shows no type or header, so beside the code's it is no kind of message of its own.
		if sites = []publish{seen}; len(e.variants) > 0 {
			sites, e.Publishers = nil, withPublisher(e.Publishers, seen)
		}
	}
	for _, p := range sites {
		e.add(p)
	}
	for i, p := range e.Publishers {
		e.Publishers[i].Observed = p.Observed || p.Service == s.Service
	}
}

// fillingOf gives the service's publishes of a template that the key fills.
func fillingOf(known []*event, s *sighting) (sites []publish) {
	for _, template := range known {
		if !template.Template || !template.key.Covers(s.Key) {
			continue
		}
		for _, v := range template.variants {
			for _, p := range v.sent {
				if p.service == s.Service {
					sites = append(sites, p)
				}
			}
		}
	}
	return sites
}

func (g *Graph) unresolvedPublishes(seen *sighting) (places []facts.Position) {
	for _, s := range g.facts.Services {
		for i := 0; s.Name == seen.Service && i < len(s.Publishes); i++ {
			if p := s.Publishes[i]; p.Key.Unresolved() && (p.Exchange.Unresolved() || p.Exchange.Shape() == seen.Exchange) {
				places = union(places, []facts.Position{p.At})
			}
		}
	}
	return places
}

// LooseName is the same for the spellings of a service's name, such as "Billing.Api", "billing-service" and "billing".
func LooseName(name string) string {
	words := lexicon.Words(name)
	telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "service" || word == "svc" || word == "api" })
	return cmp.Or(strings.Join(telling, ""), strings.Join(words, ""), name)
}
