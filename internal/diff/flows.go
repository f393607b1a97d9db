package diff

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

// loss is a handler of the head that no longer gets what it got in the base.
type loss struct {
	// at is the handler, and why what has cut it off.
	at  catalog.At
	why catalog.Note
	fix string
	Symptoms
}

// lossOf reports false if the handler still gets its event, or has gone with its subscription. Now may be nil.
func (f *breakFinder) lossOf(was flow, now *flow, service string) (loss, bool) {
	own, gone := f.head.handlers[service], false
	for _, old := range was.cases {
		h := own[selectionOf(old.Case)]
		gone = gone || h == nil
		// Code that several services share stays for as long as one of them needs it.
		if h != nil && !supplied(max(h.supply, f.head.supplies[h.Case]), was.supply) {
			return f.explain(was, now, service, loss{at: h.At, Symptoms: Symptoms{Handler: h.Case}})
		}
	}
	switch {
	case len(was.cases) > 0 && !gone:
		return loss{}, false
	case now != nil && !gone && !supplied(now.supply, was.supply) && !f.getsOthersThatWay(*now):
		return f.explain(was, now, service, loss{at: now.At})
	case now != nil:
		return loss{}, false
	}
	if l, renamed := f.renamedAtOneEnd(was, service); renamed {
		return l, true
	}
	consumer, queue := f.successorOfConsumer(was, service)
	if queue == nil {
		return f.unstarted(was, service)
	}
	if gone || len(queue.Consumers) > 0 && slices.ContainsFunc(f.head.flows[service], func(other flow) bool {
		return other.Queue == queue.Name && supplied(other.supply, was.supply)
	}) {
		return loss{}, false
	}
	return f.explain(was, now, service, loss{at: consumer.At})
}

// supplied reports whether a handler is as sure of its event as it was. That a constant has left the contracts changes no message.
func supplied(now, was supply) bool { return now == published || now > starved && was < published }

// getsOthersThatWay reports whether a flow's binding still lets something published in.
func (f *breakFinder) getsOthersThatWay(now flow) bool {
	entrance := f.head.entrance(now.Receipt)
	return slices.ContainsFunc(f.head.flows[now.Service], func(other flow) bool {
		return other.supply == published && other.Queue == now.Queue && f.head.entrance(other.Receipt) == entrance
	})
}

// explain says which end has let go. It reports false if that is the publisher's, and the scan may merely have lost sight of it.
func (f *breakFinder) explain(was flow, now *flow, service string, l loss) (loss, bool) {
	sent := f.stillPublished(was.Event)
	if now != nil {
		l.Binding, l.Deliveries = f.head.entrance(now.Receipt), []*catalog.Delivery{now.Delivery}
	}
	if sent == nil && was.supply == published {
		l.why = catalog.Note{Message: "it was published by " + prose.List(was.Event.PublisherNames()) + ", and nothing publishes it now"}
		l.fix = "publish it again, or remove the handler; if the handler is to stay for a while, list the key under retired: in evcatalog.yaml"
		if l.Event = f.publishedInstead(was.Event); l.Event != nil {
			p := l.Event.Publishers[0]
			l.why = catalog.Note{At: p.At, Message: fmt.Sprintf("%s now publishes %s on %s", p.Service, l.Event.Quoted(),
				catalog.ExchangeTitle(l.Event.Exchange))}
			l.fix = "change both ends, and publish under both names until the consumer is deployed"
		}
		// That a key with a run-time part might have been this one does not show that it ever was.
		return l, len(was.Event.Publishers) > 0 && !was.Conditional && (l.Event != nil || !f.mayStillPublish(was.Event))
	}
	l.Event, l.fix = sent, "bind the queue again, or remove the handler too"
	l.why = catalog.Note{Message: "the base has this way in, and the head does not: " + was.Via[len(was.Via)-1].Describe()}
	if successor := f.newAndUnfed(was, service); successor != nil {
		hop := successor.Via[len(successor.Via)-1]
		l.why, l.fix = catalog.Note{At: hop.At, Message: "now " + hop.Describe()}, "spell the key and the exchange as the publisher does"
		l.Binding, l.Deliveries = f.head.entrance(successor.Receipt), []*catalog.Delivery{successor.Delivery}
	}
	return l, true
}

// stillPublished gives the head's event for one of the base, if it has a publisher.
func (f *breakFinder) stillPublished(was *catalog.Event) *catalog.Event {
	e := f.head.events[shapeOf(was)]
	if whole := f.head.events[shapeOf(was).Whole()]; e == nil && whole != nil && (whole.SendsUnseenTypes || carries(whole, was.Type)) {
		e = whole
	}
	if e == nil || len(e.Publishers) == 0 {
		return nil
	}
	return e
}

// publishedInstead gives the new event that has taken another's place at its publisher, or nil.
func (f *breakFinder) publishedInstead(was *catalog.Event) (found *catalog.Event) {
	for _, e := range f.head.EventsAndTypes() {
		if old := f.base.events[shapeOf(e)]; len(e.Publishers) == 0 || len(e.Types) > 0 || old != nil && len(old.Publishers) > 0 {
			continue
		}
		sameFile := slices.ContainsFunc(was.Publishers, func(p catalog.Publisher) bool { return p.KeyAt().File == e.Publishers[0].KeyAt().File })
		if resembles(was, e) {
			return e
		} else if sameFile && found == nil && (e.Unrouted != nil || slices.Equal(was.Publishers[0].Payloads, e.Publishers[0].Payloads)) {
			found = e
		}
	}
	return found
}

func resembles(a, b *catalog.Event) bool {
	sameConstant := a.Type == "" && a.Constant != nil && b.Constant != nil && a.Constant.Name == b.Constant.Name
	return sameConstant || nameOf(a) == nameOf(b) && (a.Type == "" || a.Exchange != b.Exchange || a.Key != b.Key) || topic.Resembles(nameOf(a), nameOf(b))
}

// newAndUnfed gives the service's new flow that has taken the place of another and that nothing feeds, or nil.
func (f *breakFinder) newAndUnfed(was flow, service string) *flow {
	for i, now := range f.head.flows[service] {
		if now.supply >= was.supply || f.base.flowOf(was.Service, now.Event, now.Queue) != nil {
			continue
		}
		hop, old := now.Via[len(now.Via)-1], was.Via[len(was.Via)-1]
		samePlace := now.At.FileLine() == was.At.FileLine() && hop.At.FileLine() == old.At.FileLine()
		if samePlace || resembles(was.Event, now.Event) {
			return &f.head.flows[service][i]
		}
	}
	return nil
}

// renamedAtOneEnd finds a handler that now waits for another name, which nothing sends.
func (f *breakFinder) renamedAtOneEnd(was flow, service string) (loss, bool) {
	l := loss{Symptoms: Symptoms{Event: f.stillPublished(was.Event)}, fix: "change both ends, and handle both names until the publisher is deployed"}
	waits := ""
	if now := f.newAndUnfed(was, service); now != nil {
		l.at, l.Binding, l.Deliveries = now.At, f.head.entrance(now.Receipt), []*catalog.Delivery{now.Delivery}
		l.why.At, waits = now.Via[len(now.Via)-1].At, now.Event.Quoted()+" on "+catalog.ExchangeTitle(now.Event.Exchange)
	}
	for id, h := range f.head.handlers[service] {
		isNew := f.base.handlers[was.Service][id] == nil && h.supply == starved && h.Op == facts.OpEquals && topic.Resembles(id.value, nameOf(was.Event))
		if isNew && (waits == "" || l.Handler.Value > h.Value) {
			l.at, l.Handler, l.why.At, waits = h.At, h.Case, h.At, strconv.Quote(h.Value)
		}
	}
	l.why.Message = "it now waits for " + waits + ", which nothing publishes"
	return l, waits != "" && (l.Event != nil || !f.mayStillPublish(was.Event))
}

// successorOfConsumer gives the head's consumer for one of the base: that of the same queue, or of a new one in the same file. The queue may be nil.
func (f *breakFinder) successorOfConsumer(was flow, service string) (catalog.Consumer, *catalog.Queue) {
	if c, found := consumerOf(f.head.Queue[was.QueueRef()], service); found {
		return c, f.head.Queue[was.QueueRef()]
	}
	old, _ := consumerOf(f.base.Queue[was.QueueRef()], was.Service)
	for _, q := range f.head.QueuesOf[service] {
		_, consumedBefore := consumerOf(f.base.Queue[catalog.Ref{Vhost: q.Vhost, Name: q.Name}], was.Service)
		if c, _ := consumerOf(q, service); !consumedBefore && c.At.File == old.At.File {
			return c, q
		}
	}
	return catalog.Consumer{}, nil
}

// unstarted finds the handler of a consumer that is gone, if its code has stayed and nothing runs it.
func (f *breakFinder) unstarted(was flow, service string) (loss, bool) {
	if f.head.flowOf(service, was.Event, "") != nil || f.movedToAnother(was) {
		return loss{}, false
	}
	l := loss{why: catalog.Note{Message: "nothing starts its consumer of " + was.Queue + " any more"}, fix: "start the consumer again, or remove its code"}
	consumer, _ := consumerOf(f.base.Queue[was.QueueRef()], was.Service)
	idle, before := slices.Clone(f.head.Unreached), slices.Clone(f.base.Unreached)
	if s := f.head.services[service]; s != nil {
		idle, before = append(idle, s.Unstarted...), append(before, f.base.services[was.Service].Unstarted...)
	}
	for _, call := range idle {
		near := call.At.File == consumer.At.File || path.Dir(call.At.File) == path.Dir(was.At.File)
		if near && !slices.ContainsFunc(before, func(old catalog.Note) bool { return old.At.File == call.At.File && old.Message == call.Message }) &&
			f.handlerMayRemain(was) {
			l.at, l.Handler = call.At, catalog.Case{At: call.At}
			return l, true
		}
	}
	if places := f.placesOfHandler(was); len(places) > 0 && len(was.cases) > 0 {
		l.at = places[0]
		return l, true
	}
	return loss{}, false
}

// movedToAnother reports whether a service that did not get the event now gets it, in the same file as before.
func (f *breakFinder) movedToAnother(was flow) bool {
	for _, s := range f.head.Services {
		if now := f.head.flowOf(s.Name, was.Event, ""); now != nil && now.At.File == was.At.File {
			return true
		}
	}
	return false
}

func (f *breakFinder) handlerMayRemain(was flow) bool {
	return f.StillAt == nil || len(f.placesOfHandler(was)) > 0
}

// placesOfHandler gives where the head still has a handler's line, if no flow leads to any such place.
func (f *breakFinder) placesOfHandler(was flow) []catalog.At {
	if f.StillAt == nil {
		return nil
	}
	places := f.StillAt(was.At)
	for _, flows := range f.head.flows {
		for _, now := range flows {
			if slices.ContainsFunc(places, func(at catalog.At) bool { return at.File == now.At.File && at.Line == now.At.Line }) {
				return nil
			}
		}
	}
	return places
}

func (f *breakFinder) broken(was flow, service string, l loss) {
	cause := l.why.At.FileLine() + l.why.Message
	if l.Handler.Value != "" {
		cause += l.Handler.Value
	}
	b := f.about(BrokenFlow, was, service, cause)
	if b.Message == "" {
		b.At, b.Related, b.Fix, b.Symptoms = cmp.Or(l.at, was.At), []catalog.Note{l.why}, l.fix, l.Symptoms
	}
	b.Message = fmt.Sprintf("%s no longer gets %s, and still has a handler for it", service, b.events(was))
}

// findSharedQueues finds a queue whose one consumer now has a rival with other code, and so gets only part of its events.
func (f *breakFinder) findSharedQueues() {
	for _, old := range f.base.Queues {
		ref := catalog.Ref{Vhost: old.Vhost, Name: old.Name}
		q := f.head.Queue[ref]
		if q == nil || len(old.Consumers) == 0 || q.Role != "" || q.Replies || q.Template || q.Type == "stream" {
			continue
		}
		owner, stays := consumerOf(q, old.Consumers[0].Service)
		for _, rival := range q.Consumers {
			// A new program on a work queue is as likely to be one more worker.
			_, before := consumerOf(old, rival.Service)
			if stays && !before && f.base.services[rival.Service] != nil && rival.At.File != owner.At.File && len(f.base.ReceiptsAt[ref]) > 0 {
				f.All = append(f.All, Break{
					Rule: BrokenFlow, At: rival.At, Subject: catalog.Subject{Service: owner.Service, Vhost: q.Vhost, Queue: q.Name, Detail: rival.Service},
					Message:  fmt.Sprintf("%s now gets only part of what reaches %s, as %s consumes that too", owner.Service, q.Name, rival.Service),
					Involves: []string{rival.Service}, Related: []catalog.Note{{At: owner.At, Message: owner.Service + " consumes it here"}},
					Fix: "give each service a queue of its own, with its own bindings",
				})
			}
		}
	}
}
