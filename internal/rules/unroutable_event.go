package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var unroutableEvent = Rule{
	ID:       "unroutable-event",
	Severity: catalog.Warning,
	Summary:  "A published event reaches no queue, or only an alternate exchange.",
	Explanation: "The broker drops it without a word. An event may simply have no subscriber yet, so this is an error only where a broker or a file " +
		"gives the bindings and one of them, which matches nothing, was clearly meant for it. " +
		"With code alone it needs another scanned service that binds to the exchange, or that waits for nearly that name. " +
		"A publish to an internal exchange counts too, and so does an exchange's name in the place of the key; " +
		"with `--against`, a new one of those is an error.",
	Fix: "Correct the key or the binding, bind a queue, or stop publishing the event.",
	check: func(s *system) (findings []finding) {
		// The events that one mistyped binding misses are one finding.
		var lost grouped[cause, *catalog.Event]
		binders, meant := s.bindersByExchange(), s.meantQueues()
		for _, e := range s.Events {
			if meant[e] == nil && (e.Unrouted == nil || !e.Unrouted.Internal && !s.namesExchange(e) && !s.seesBindingsFor(e, binders)) {
				continue
			}
			if missing := s.missing[e]; len(missing) > 0 {
				lost.add(cause{binding: missing[0]}, e)
			} else {
				lost.add(cause{event: e}, e)
			}
		}
		for why, events := range lost.all {
			f := s.describeUnroutable(events, why)
			if q := meant[events[0]]; q != nil {
				f.note(q.Consumers[0].At, fmt.Sprintf("%s consumes %q, to which nothing sends", q.Consumers[0].Service, q.Name))
				f.Involves, f.Fix = append(f.Involves, consumersOf(q)...), "give the queue one name at both ends"
				f.causes = append(f.causes, cause{queue: s.Queue[catalog.Ref{Vhost: q.Vhost, Name: events[0].Key}], aspect: "consumer"})
			}
			findings = append(findings, f)
		}
		return append(findings, s.exchangesGivenAsKeys()...)
	},
}

// namesExchange reports whether an event is sent to a queue that does not exist, under the name of an exchange that does.
func (s *system) namesExchange(e *catalog.Event) bool {
	return e.Exchange == "" && e.Key != "" && s.Exchange[catalog.Ref{Vhost: e.Vhost, Name: e.Key}] != nil
}

var exchangeVariable = regexp.MustCompile(`(?i)exchange(_?name)?(\(\))?$`)

// exchangesGivenAsKeys finds the same slip where the name is known only at run time, by what the code calls it.
func (s *system) exchangesGivenAsKeys() (findings []finding) {
	for _, u := range s.Unresolved {
		if u.Kind == publishes && u.Part == "key" && u.Exchange != nil && *u.Exchange == "" && exchangeVariable.MatchString(u.Value) {
			findings = append(findings, finding{Finding: catalog.Finding{
				At: u.At, Subject: unresolvedSubject(u), Fix: exchangeComesFirst, FailsWhenNew: true,
				Message: fmt.Sprintf("%s gives %s as the key on the default exchange, which takes it for a queue's name", u.Service, u.Value),
			}})
		}
	}
	return findings
}

const exchangeComesFirst = "pass it as the exchange, with a key after it"

// bindersByExchange names the services that declare each exchange's bindings.
func (s *system) bindersByExchange() map[catalog.Ref][]string {
	binders := map[catalog.Ref][]string{}
	for _, b := range s.Bindings {
		if known := binders[sourceOf(b)]; len(known) < 8 && !inferred(b.Origins) { // any that is no publisher will do
			known = append(known, b.Origins.Services()...)
			slices.Sort(known)
			binders[sourceOf(b)] = slices.Compact(known)
		}
	}
	return binders
}

func (s *system) seesBindingsFor(e *catalog.Event, binders map[catalog.Ref][]string) bool {
	end := catalog.Ref{Vhost: e.Vhost, Name: e.Unrouted.Exchange}
	if slices.ContainsFunc(s.missing[e], func(b *catalog.Binding) bool { return len(consumersOf(s.target(b))) > 0 }) && !e.Assumed {
		return true // both ends are in sight, whatever else is not
	}
	if e.Traffic != nil && e.Traffic.Unroutable >= e.Traffic.Count {
		return true
	} else if e.Observed { // traffic also shows exchanges of which the code knows nothing
		return s.topologyKnown(e.Vhost) && !e.Template
	}
	guessed := e.Assumed || s.Exchange[exchangeOf(e)].Template || !slices.ContainsFunc(e.Publishers, func(p catalog.Publisher) bool { return p.Inferred == "" })
	if guessed || s.mayHaveMore(bindings, end.Name) || e.Template && e.Exchange == "" || e.Exchange == "" && s.mayHaveMore(consumers, "") {
		return false
	}
	outsideCode := func(x *catalog.Exchange) bool {
		return x != nil && (x.Name == "" || x.Origins.Has(catalog.FromFile) || len(s.BindingsFrom[end]) > 0)
	}
	publishers := e.PublisherNames()
	return s.live[e.Vhost] || s.filed[e.Vhost] && outsideCode(s.Exchange[end]) || len(s.missing[e]) > 0 ||
		slices.ContainsFunc(binders[end], func(name string) bool { return !slices.Contains(publishers, name) })
}

func (s *system) describeUnroutable(events []*catalog.Event, why cause) finding {
	e := events[0]
	f, end := aboutEvent(e), cmp.Or(e.Unrouted, &catalog.Unrouted{})
	var keys []string
	for _, e := range events {
		keys, f.Involves, f.causes = append(keys, e.Quoted()), append(f.Involves, e.PublisherNames()...), append(f.causes, cause{event: e})
		if len(events) > 1 {
			f.Keys = append(f.Keys, e.Key)
		}
	}
	f.Message = fmt.Sprintf("no queue is bound to %s on exchange %q", prose.List(keys), e.Exchange)
	f.Fix = s.orRemove("bind a queue to it", "stop publishing it", bindings, e.Exchange)
	switch {
	case end.Internal:
		f.Message = fmt.Sprintf("%s publishes %s to the internal exchange %q, which the broker refuses", f.Service, e.Quoted(), e.Exchange)
		f.Fix, f.FailsWhenNew = "publish to an exchange that is bound to it, or declare it without internal", true
		return f
	case e.Unrouted == nil:
		f.Message = fmt.Sprintf("%s sends to the queue %q, which nothing consumes", f.Service, e.Key)
	case s.namesExchange(e):
		f.Message = fmt.Sprintf("%s gives the exchange %q as the key on the default exchange, and no queue has that name", f.Service, e.Key)
		f.Fix, f.FailsWhenNew = exchangeComesFirst, true
	case e.Exchange == "":
		f.Message, f.Fix = fmt.Sprintf("%s sends to the queue %q, and there is none", f.Service, e.Key), "declare the queue, or correct its name"
	case e.AnyKey || e.Key == "":
		f.Message = fmt.Sprintf("what %s publishes to exchange %q reaches no queue", f.Service, e.Exchange)
	}
	if end.Exchange != e.Exchange {
		f.note(catalog.At{}, "it gets as far as the exchange "+end.Exchange)
	}
	if end.Alternate != "" {
		f.note(catalog.At{}, "only the alternate exchange "+end.Alternate+" takes it")
	}
	if b := why.binding; b != nil {
		f.note(b.Origins.Place(), fmt.Sprintf("closest binding is %q, of %s to %s, which matches no known event", b.Key, b.Destination, b.Exchange))
		f.Fix, f.Involves = "make the publisher and the binding agree", append(f.Involves, consumersOf(s.target(b))...)
		for _, b := range s.missing[e] {
			f.causes = append(f.causes, cause{binding: b})
		}
		// A released severity stays, and only a misspelling has had this one.
		if s.topologyKnown(e.Vhost) && !s.loose[b] && !b.Template && !inferred(b.Origins) && end.Alternate == "" && b.Exchange == e.Exchange &&
			!s.mayHaveMore(publishes, b.Exchange) {
			f.usually = catalog.Error
		}
	} else if len(end.Nearest) > 0 {
		near := end.Nearest[0]
		f.note(near.At, fmt.Sprintf("closest binding is %q, of %s: %s", near.Key, near.Destination, near.Difference))
	}
	return f
}
