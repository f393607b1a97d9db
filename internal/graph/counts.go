package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/recording"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// witness is a point at which all messages of a kind may have been counted.
type witness struct {
	step           recording.Step
	inSpans        bool
	service, queue string
}

// testimony holds the counts of one event or delivery. Several witnesses may have seen the same message, so the highest count stands.
type testimony map[witness]recording.Tally

func (t testimony) with(s *sighting) testimony {
	if t == nil {
		t = testimony{}
	}
	w := witness{step: s.Step, inSpans: s.Vhost == ""}
	if s.Step != recording.Published {
		w.service, w.queue = s.Service, s.queue
	}
	sum := t[w]
	sum.Add(s.Tally)
	t[w] = sum
	return t
}

// seen counts the errors of one step only.
func (t testimony) seen(failingAt recording.Step) *catalog.Seen {
	var seen catalog.Seen
	for w, tally := range t {
		seen.Count, seen.Unroutable = max(seen.Count, tally.Count), max(seen.Unroutable, tally.Unroutable)
		if w.step == failingAt {
			seen.Errors += tally.Errors
		}
		if tally.Last.After(seen.LastSeen) {
			seen.LastSeen = tally.Last
		}
	}
	return &seen
}

// countTraffic says how often each event and delivery was seen. Every event has been routed.
func (g *Graph) countTraffic() {
	traffic := &catalog.Traffic{From: g.opts.Traffic.From, To: g.opts.Traffic.To}
	events, deliveries, unexplained := map[*event]testimony{}, map[*catalog.Delivery]testimony{}, map[catalog.SeenDelivery]testimony{}
	templates, keyless := g.publishedTemplates(), map[string]int64{}
	for _, s := range g.sightings {
		if s.event == nil {
			if s.Keyless && s.Step == recording.Published {
				keyless[s.Service] += s.Count
			}
			continue
		}
		filled := slices.DeleteFunc(slices.Clone(templates[s.exchange]), func(t *event) bool { return t == s.event || !t.key.Covers(s.Key) })
		for _, e := range append(filled, s.event) {
			events[e] = events[e].with(s)
		}
		if s.Step == recording.Published || s.queue+s.Service == "" || slices.Contains(s.event.FailurePath, s.queue) {
			continue
		}
		reached := deliveriesOf(s)
		for _, d := range reached {
			deliveries[d] = deliveries[d].with(s)
		}
		if way := (catalog.SeenDelivery{Event: s.event.EventRef, Service: s.Service, Queue: s.queue}); reached == nil {
			unexplained[way] = unexplained[way].with(s)
		}
	}
	for e, t := range events {
		e.Traffic = t.seen(recording.Published)
		e.Observed = !e.Contract && !e.publishedInCode()
	}
	for d, t := range deliveries {
		d.Traffic = t.seen(recording.Received)
	}
	for way, t := range unexplained {
		way.Traffic = *t.seen(recording.Received)
		traffic.Unexplained = append(traffic.Unexplained, way)
	}
	slices.SortFunc(traffic.Unexplained, func(a, b catalog.SeenDelivery) int {
		return cmp.Or(compareEvents(a.Event, b.Event), cmp.Compare(a.Service, b.Service), cmp.Compare(a.Queue, b.Queue))
	})
	g.Catalog.Traffic = traffic
	g.judgeObservedConsumers()
	g.describeRecording(keyless)
}

func (e *event) publishedInCode() bool {
	return slices.ContainsFunc(e.Publishers, func(p catalog.Publisher) bool { return !p.Observed })
}

func (g *Graph) publishedTemplates() map[topology.Ref][]*event {
	templates := map[topology.Ref][]*event{}
	for _, e := range g.sortedEvents() {
		if ref := (topology.Ref{Vhost: e.Vhost, Name: e.Exchange}); e.Template && e.publishedInCode() {
			templates[ref] = append(templates[ref], e)
		}
	}
	return templates
}

// deliveriesOf goes by the queue, or else by the service, whose code may not show the queue's name.
func deliveriesOf(s *sighting) (reached []*catalog.Delivery) {
	for _, matches := range []func(*catalog.Delivery) bool{
		func(d *catalog.Delivery) bool {
			return d.Queue == s.queue && (s.Service == "" || d.Service == s.Service || d.Presumed)
		},
		func(d *catalog.Delivery) bool { return s.Service != "" && d.Service == s.Service },
	} {
		for _, d := range s.event.Deliveries {
			if matches(d) {
				reached = append(reached, d)
			}
		}
		if reached != nil {
			break
		}
	}
	return reached
}

// judgeObservedConsumers suspects a gap where a service without source fails on every message of one event, and works on another.
func (g *Graph) judgeObservedConsumers() {
	works, failing := map[string]bool{}, []*catalog.Delivery(nil)
	for _, e := range g.sortedEvents() {
		for _, d := range e.Deliveries {
			if !g.observed[d.Service] || d.Presumed || d.Traffic == nil {
				continue
			}
			if works[d.Service] = works[d.Service] || d.Traffic.Errors == 0; d.Traffic.Errors >= d.Traffic.Count && d.Verdict == facts.Unknown {
				failing = append(failing, d)
			}
		}
	}
	for _, d := range failing {
		if works[d.Service] {
			d.Verdict, d.Reason, d.Doubt = facts.Unhandled, "", "its source was not read, but it failed on every such message in the traffic, and not on others"
		}
	}
}

// describeRecording takes the number of each service's publishes that no event could be found for.
func (g *Graph) describeRecording(keyless map[string]int64) {
	problems := slices.Clone(g.opts.Traffic.Problems)
	for _, service := range slices.Sorted(maps.Keys(keyless)) {
		problems = append(problems, facts.Problem{
			Minor: true, Fix: "add the attribute messaging.rabbitmq.destination.routing_key in a hook of its instrumentation, or use the tracing plugin",
			Message: fmt.Sprintf("%s of %s had no routing key, so no event counts it", prose.Amount(keyless[service], "span"), cmp.Or(service, "a service")),
		})
	}
	g.addProblems(catalog.InTraffic, problems)
}
