package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// evidence says how much of the system is in sight. That something is missing
// means nothing where it could be in another repository or on a broker that was not read.
type evidence struct {
	// live and filed mark the vhosts that a broker gave, and those whose files hold bindings.
	live, filed map[string]bool
	// hidden marks what may be more than the catalogue shows.
	hidden map[unseen]bool
	// bindsUnseen marks the services that have an unresolved binding, and "" any other reason why bindings may be missing.
	bindsUnseen map[string]bool
	// unread names the services and the files that were left out.
	unread []string
	// scanned counts the services whose code or description was read.
	scanned int
}

// unseen is a kind of unresolved fact, on one exchange or anywhere.
type unseen struct {
	kind, exchange string
	anywhere       bool
}

const (
	publishes = "publish"
	bindings  = "binding"
	consumers = "consumer"
)

func (s *system) weighEvidence() {
	s.live, s.filed, s.hidden = map[string]bool{}, map[string]bool{}, map[unseen]bool{}
	s.bindsUnseen, s.scanned = map[string]bool{}, scannedServices(s.Catalog)
	for _, service := range s.Services {
		s.bindsUnseen[service.Name] = service.Observed
	}
	filesBind := false
	for _, e := range s.Exchanges {
		s.live[e.Vhost] = s.live[e.Vhost] || e.Origins.Has(catalog.FromBroker)
	}
	for _, q := range s.Queues {
		s.live[q.Vhost] = s.live[q.Vhost] || q.Origins.Has(catalog.FromBroker)
	}
	for _, b := range s.Bindings {
		s.filed[b.Vhost] = s.filed[b.Vhost] || b.Origins.Has(catalog.FromFile)
		filesBind = filesBind || s.filed[b.Vhost]
	}
	for _, e := range s.Exchanges { // a file that lists bindings also shows that a vhost of its own has none
		s.filed[e.Vhost] = s.filed[e.Vhost] || filesBind && e.Origins.Has(catalog.FromFile)
	}
	for _, u := range s.Unresolved {
		if u.Exchange != nil {
			s.hidden[unseen{kind: u.Kind, exchange: *u.Exchange}] = true
		} else if !u.FromMessage { // a reply goes to a queue by name
			s.hidden[unseen{kind: u.Kind, anywhere: true}] = true
		}
		s.bindsUnseen[u.Service] = s.bindsUnseen[u.Service] || u.Kind == bindings || u.Part == "library"
		if u.Part == "library" { // the call that consumes may also bind
			s.hidden[unseen{kind: bindings, anywhere: true}] = true
		}
	}
	for _, p := range s.Problems {
		if p.Omits != "" && !p.Minor || p.Stopped {
			s.unread = append(s.unread, cmp.Or(p.Unscanned, p.At.File))
		}
		for _, kind := range []string{publishes, bindings, consumers} {
			if p.Stopped || kind == bindings && p.Kind == catalog.InTopology && !p.Minor {
				s.hidden[unseen{kind: kind, anywhere: true}], s.bindsUnseen[""] = true, true
			}
		}
	}
	for _, l := range s.Links {
		s.hidden[unseen{kind: publishes, exchange: l.To.Exchange, anywhere: l.Kind == "federation" && l.To.Exchange == ""}] = true
	}
}

// mayHaveMore reports whether unresolved facts of a kind may concern an exchange.
func (s *system) mayHaveMore(kind, exchange string) bool {
	return s.hidden[unseen{kind: kind, anywhere: true}] || s.hidden[unseen{kind: kind, exchange: exchange}]
}

// mayHaveMoreBindings reports whether a queue may have some that are not known. Another service's
// unresolved binding is for a queue of its own, unless that service is seen to use this one.
func (s *system) mayHaveMoreBindings(q *catalog.Queue) bool {
	users := slices.Concat([]string{""}, consumersOf(q), q.Origins.Services())
	for _, b := range s.BindingsToQueue[queueRef(q)] {
		users = append(users, b.Origins.Services()...)
	}
	return slices.ContainsFunc(users, func(service string) bool { return s.bindsUnseen[service] })
}

// orRemove completes advice with the removal of something, unless code that was not read could be using it.
// Kind is the use that it would make of it, on an exchange or on "" for any.
func (s *system) orRemove(advice, removal, kind, exchange string) string {
	switch {
	case len(s.unread) > 0:
		return advice + ". Remove nothing yet: " + prose.List(slices.Compact(slices.Clone(s.unread))) + ", which the scan did not read, may be using it"
	case s.mayHaveMore(kind, exchange):
		return advice + ". Remove nothing yet: an unresolved " + kind + " may be using it"
	}
	return advice + ", or " + removal
}

// longIdle is longer than the pause of a nightly job.
const longIdle = 25 * time.Hour

// orDelete completes advice about a queue that nothing consumes. Only one that the broker shows to be idle may go.
func (s *system) orDelete(advice string, q *catalog.Queue) string {
	switch live, idle := q.Live, prose.Duration(q.Live.Idle()); {
	case live == nil && len(s.unread) > 0:
		return s.orRemove(advice, "", consumers, "")
	case live == nil && s.live[q.Vhost]:
		return advice + ". The broker does not say whether it is in use"
	case live == nil:
		return advice + ". To see whether it is in use, pass --broker"
	case topology.Positive(live.Consumers):
		return advice + ". Keep the queue: something consumes it"
	case topology.Positive(live.PublishRate):
		return advice + ". Keep the queue: messages are arriving"
	case live.IdleSeconds == nil:
		return advice + ". Keep the queue: the broker does not show it to be idle"
	case live.Idle() < longIdle:
		return advice + ". Keep the queue for now: it has been idle for only " + idle
	case topology.Positive(live.Ready):
		return s.orRemove(advice, "look at its messages and then delete it: it has been idle for "+idle, consumers, "")
	default:
		return s.orRemove(advice, "delete it: it is empty, and has been idle for "+idle, consumers, "")
	}
}

// topologyKnown reports whether a vhost's bindings and policies were read from where they are kept.
func (s *system) topologyKnown(vhost string) bool { return s.live[vhost] || s.filed[vhost] }

// severalServices reports whether the scan covers more than one service's repository would.
func (s *system) severalServices() bool { return s.scanned > 1 }

// isObserved reports whether only traffic shows a service.
func (s *system) isObserved(name string) bool {
	return slices.ContainsFunc(s.Services, func(service *catalog.Service) bool { return service.Name == name && service.Observed })
}

// scannedServices leaves out those that only traffic shows, as that never proves that something is missing.
func scannedServices(c *catalog.Catalog) int {
	return len(slices.DeleteFunc(slices.Clone(c.Services), func(s *catalog.Service) bool { return s.Observed }))
}

// working reports whether a queue gets ordinary work and keeps it: not replies,
// dead letters or a stream, and not for one connection only.
func working(q *catalog.Queue) bool {
	return q.Role == "" && !q.Replies && !q.Temporary && q.Type != "stream"
}

// consumed takes a queue for consumed if the scan shows it or, with no code scanned, nothing speaks against it.
func (s *system) consumed(q *catalog.Queue) bool {
	return len(q.Consumers) > 0 || s.scanned == 0 && q.Role == "" && (q.Attended == nil || *q.Attended)
}

// inferred reports whether no source states an item outright.
func inferred(origins catalog.Origins) bool {
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o catalog.Origin) bool { return o.Inferred == "" })
}
