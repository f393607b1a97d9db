package graph

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// joinRelayed gives each relayed queue the name that the broker has for it, where its bindings show which that is.
// The broker's keys for such a queue become the service's templates, so that each event stays one. Neither input is changed in place.
func joinRelayed(services []facts.Service, t topology.Topology) ([]facts.Service, topology.Topology) {
	if !slices.ContainsFunc(services, func(s facts.Service) bool { return relayConsumer(s) >= 0 }) {
		return services, t
	}
	services, t.Bindings = slices.Clone(services), slices.Clone(t.Bindings)
	bindingsOf := map[string][]*topology.Binding{}
	for i, b := range t.Bindings {
		if b.To == topology.ToQueue && b.Exchange != "" {
			bindingsOf[b.Destination] = append(bindingsOf[b.Destination], &t.Bindings[i])
		}
	}
	for s, queue := range likeliestQueues(services, bindingsOf) {
		s.Consumers, s.Bindings = slices.Clone(s.Consumers), slices.Clone(s.Bindings)
		s.Consumers[relayConsumer(*s)].Queue = facts.Literal(queue)
		for i := range s.Bindings {
			if s.Bindings[i].Destination == facts.RelayedQueue {
				s.Bindings[i].Destination = facts.Literal(queue)
			}
		}
	}
	for _, s := range services {
		if at := relayConsumer(s); at >= 0 {
			for _, b := range bindingsOf[s.Consumers[at].Queue.Text] {
				if i := slices.IndexFunc(s.Bindings, asksFor(b)); i >= 0 {
					b.Key = s.Bindings[i].Key
				}
			}
		}
	}
	return services, t
}

// relayConsumer gives the index of the consumer that gets its messages from another process, or -1.
func relayConsumer(s facts.Service) int {
	return slices.IndexFunc(s.Consumers, func(c facts.Consumer) bool {
		return c.Inferred != "" && slices.ContainsFunc(s.Bindings, func(b facts.Binding) bool { return b.Inferred == c.Inferred && b.Destination == c.Queue })
	})
}

func asksFor(b *topology.Binding) func(facts.Binding) bool {
	return func(asked facts.Binding) bool {
		return asked.Inferred != "" && (asked.Exchange.Unresolved() || asked.Exchange.Text == b.Exchange) && asked.Key.Covers(b.Key.Text)
	}
}

// likeliestQueues pairs a service and a queue where each fits the other better than any third does. A tie pairs nothing.
func likeliestQueues(services []facts.Service, bindingsOf map[string][]*topology.Binding) map[*facts.Service]string {
	type pair struct {
		service *facts.Service
		queue   string
		fit     float64
	}
	var named []string
	for _, s := range services {
		named = append(named, queueNames(s)...)
	}
	var pairs []pair
	for i, s := range services {
		if at := relayConsumer(s); at < 0 || s.Consumers[at].Queue != facts.RelayedQueue {
			continue
		}
		for queue, bindings := range bindingsOf {
			if fit := fitOf(s, queue, bindings); fit > 0 && !slices.Contains(named, queue) {
				pairs = append(pairs, pair{&services[i], queue, fit})
			}
		}
	}
	queueOf := map[*facts.Service]string{}
	for _, p := range pairs {
		rivals := func(q pair) bool { return q != p && (q.service == p.service || q.queue == p.queue) && q.fit >= p.fit }
		if !slices.ContainsFunc(pairs, rivals) {
			queueOf[p.service] = p.queue
		}
	}
	return queueOf
}

// fitOf gives the share of all their bindings that a service and a queue have in common, or 0 if that is half or less.
// A queue that is named after the service beats any that is not, and needs only one binding in common.
func fitOf(s facts.Service, queue string, bindings []*topology.Binding) float64 {
	var asked, common []facts.Name
	for _, b := range s.Bindings {
		if b.Destination == facts.RelayedQueue {
			asked = union(asked, []facts.Name{b.Key})
		}
	}
	for _, b := range bindings {
		if i := slices.IndexFunc(s.Bindings, asksFor(b)); i >= 0 {
			common = union(common, []facts.Name{s.Bindings[i].Key})
		}
	}
	share := float64(len(common)) / float64(len(asked)+len(bindings)-len(common))
	words := strings.NewReplacer("_", ".", "-", ".", ":", ".", "/", ".")
	switch {
	case share > 0 && strings.Contains(words.Replace("."+queue+"."), words.Replace("."+s.Name+".")):
		return 1 + share
	case share > 0.5:
		return share
	}
	return 0
}
