package pages

import (
	"html/template"
	"slices"
	"time"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// reading is one of the broker's numbers, as a page shows it.
type reading struct{ Label, Value string }

// readings leaves out a number that is not known.
type readings []reading

func (all readings) count(label string, n *int64) readings {
	if n == nil {
		return all
	}
	return append(all, reading{label, prose.Number(*n)})
}

func (all readings) rate(label string, perSecond *float64) readings {
	if perSecond == nil {
		return all
	}
	return append(all, reading{label, prose.Rate(*perSecond)})
}

func (all readings) unroutable(u topology.Unroutable) readings {
	return all.count("Dropped as unroutable", u.Dropped).rate("Dropping", u.DroppedRate).count("Returned as unroutable", u.Returned)
}

func queueReadings(n *topology.QueueNumbers) (all readings) {
	if n == nil {
		return nil
	}
	all = all.count("Ready", n.Ready).count("Unacked", n.Unacked).count("Consumers", n.Consumers).rate("Growing by", n.GrowthRate).
		rate("Published", n.PublishRate).rate("Acked", n.AckRate).rate("Redelivered", n.RedeliverRate)
	if n.IdleSeconds != nil {
		all = append(all, reading{"Idle for", prose.Duration(n.Idle())})
	}
	return all
}

func exchangeReadings(n *topology.ExchangeNumbers) (all readings) {
	if n == nil {
		return nil
	}
	return all.rate("Published to it", n.PublishInRate).rate("Routed to queues", n.PublishOutRate).unroutable(n.Unroutable)
}

func vhostReadings(n *topology.VhostNumbers) (all readings) {
	return all.rate("Published", n.PublishRate).rate("Acked", n.AckRate).unroutable(n.Unroutable)
}

func moment(at time.Time) template.HTML {
	return template.HTML(at.UTC().Format(`<time datetime="2006-01-02T15:04:05Z">2006-01-02 15:04:05 UTC</time>`))
}

// trafficView holds the differences between the traffic and the code.
type trafficView struct {
	frame
	Services                 []*catalog.Service
	Undeclared, Seen, Unseen []*catalog.Event
	// Undelivered holds the deliveries that were not seen although their event was, to a service whose other deliveries were.
	Undelivered []catalog.Receipt
}

func (l *linker) traffic() view {
	v, isRecorded := &trafficView{}, map[string]bool{}
	for _, s := range l.Services {
		if s.Observed {
			v.Services = append(v.Services, s)
		}
		isRecorded[s.Name] = slices.ContainsFunc(l.ReceiptsOf[s.Name], func(r catalog.Receipt) bool { return r.Traffic != nil })
	}
	for _, e := range l.Events {
		switch {
		case e.Traffic == nil:
			v.Unseen = append(v.Unseen, e)
			continue
		case e.Observed:
			v.Undeclared = append(v.Undeclared, e)
		default:
			v.Seen = append(v.Seen, e)
		}
		for _, r := range e.Receipts() {
			if r.Traffic == nil && isRecorded[r.Service] {
				v.Undelivered = append(v.Undelivered, r)
			}
		}
	}
	return v
}
