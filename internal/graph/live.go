package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// Refresh replaces the catalogue's numbers by those of a later reading. Its topology stays.
func (g *Graph) Refresh(reading topology.Topology) {
	_, groups := groupQueues(reading, g.facts.Services)
	g.describeNumbers(reading, groups)
}

func (g *Graph) describeNumbers(reading topology.Topology, groups queueGroups) {
	c, numbers := g.Catalog, reading.Numbers
	c.BrokerReadAt, c.LiveVhosts, c.Alerts = reading.ReadAt, nil, nil
	summed := map[topology.Ref]*topology.QueueNumbers{}
	// In order, as a sum of rates depends on it.
	for _, ref := range slices.SortedFunc(maps.Keys(numbers.Queues), func(a, b topology.Ref) int { return cmp.Compare(a.Name, b.Name) }) {
		if group := (topology.Ref{Vhost: ref.Vhost, Name: cmp.Or(groups[ref], ref.Name)}); numbers.Queues[ref] != nil {
			summed[group] = summed[group].With(numbers.Queues[ref])
		}
	}
	for _, q := range c.Queues {
		if q.Live, q.Attended = summed[topology.Ref{Vhost: q.Vhost, Name: q.Name}], nil; q.Live != nil && q.Live.Consumers != nil {
			q.Attended = new(*q.Live.Consumers > 0)
		}
		if alert, wrong := g.alertAbout(q); wrong {
			c.Alerts = append(c.Alerts, alert)
		}
	}
	for _, e := range c.Exchanges {
		e.Live = numbers.Exchanges[topology.Ref{Vhost: e.Vhost, Name: e.Name}]
	}
	for _, name := range slices.Sorted(maps.Keys(numbers.Vhosts)) {
		if live := numbers.Vhosts[name]; live != nil {
			if c.LiveVhosts = append(c.LiveVhosts, catalog.Vhost{Name: name, Live: live}); topology.Positive(live.Dropped) {
				c.Alerts = append(c.Alerts, g.alertAboutDropped(name, live.Unroutable))
			}
		}
	}
	slices.SortStableFunc(c.Alerts, func(a, b catalog.Alert) int {
		return cmp.Or(slices.Index(catalog.AlertKinds, a.Kind)-slices.Index(catalog.AlertKinds, b.Kind), cmp.Compare(b.Count, a.Count))
	})
}

// leastGrowing is the depth below which a queue that has consumers is only between two deliveries.
const leastGrowing = 10

func (g *Graph) alertAbout(q *catalog.Queue) (alert catalog.Alert, wrong bool) {
	// A stream keeps what it has delivered, and the other two hold messages on purpose.
	if q.Live == nil || !topology.Positive(q.Live.Ready) || q.Type == "stream" || q.Role == catalog.Retry || q.Role == catalog.Delay {
		return alert, false
	}
	alert = catalog.Alert{Vhost: q.Vhost, Queue: q.Name, Count: *q.Live.Ready}
	holds, grows := q.Name+" holds "+prose.Amount(alert.Count, "message"), ""
	if topology.Positive(q.Live.GrowthRate) {
		grows = ", and grows by " + prose.Rate(*q.Live.GrowthRate)
	}
	switch {
	case q.Role != "":
		alert.Kind, alert.Message = catalog.DeadLettersWait, q.Name+" holds "+prose.Amount(alert.Count, "dead letter")+grows
		for _, letter := range q.DeadLetters {
			alert.Events = append(alert.Events, letter.Event)
		}
		alert.Events = slices.Compact(alert.Events)
	case q.Attended != nil && !*q.Attended:
		alert.Kind, alert.Message = catalog.NoConsumer, holds+" with no consumer"+grows
	case grows != "" && alert.Count >= leastGrowing:
		alert.Kind, alert.Message = catalog.Growing, holds+grows
	}
	return alert, alert.Kind != ""
}

func (g *Graph) alertAboutDropped(vhost string, counts topology.Unroutable) catalog.Alert {
	alert := catalog.Alert{Kind: catalog.Unroutable, Vhost: vhost, Count: *counts.Dropped}
	alert.Message = fmt.Sprintf("vhost %s has dropped %s since the broker started", vhost, prose.Amount(alert.Count, "unroutable message"))
	if topology.Positive(counts.DroppedRate) {
		alert.Message += ", and now drops " + prose.Rate(*counts.DroppedRate)
	}
	for _, e := range g.Catalog.Events {
		if e.Vhost == vhost && e.Unrouted != nil && e.Unrouted.Alternate == "" && !e.Unrouted.Internal {
			alert.Events = append(alert.Events, e.EventRef)
		}
	}
	return alert
}
