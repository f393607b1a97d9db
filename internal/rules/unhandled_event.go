package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

var unhandledEvent = Rule{
	ID:       "unhandled-event",
	Severity: catalog.Error,
	Summary:  "An event reaches a service that has no handler for it.",
	Explanation: "A binding lets the event into a queue, the consumer chooses among the messages that it gets, and nothing in it chooses this one. " +
		"The event is dropped, rejected or redelivered for ever. It is at most a warning where the event's exchange is assumed, " +
		"the binding is inferred, or only some of the repository's environments have the gap.",
	Fix: "Handle the event, narrow the binding, or say that it is dropped on purpose with `//evcatalog:ignore KEY REASON`.",
	check: func(s *system) (findings []finding) {
		g := gapFinder{system: s, search: new(searchBudget), handled: map[serviceBinding]int{}, idleCases: map[subscription][]catalog.Case{}}
		var gaps []catalog.Receipt
		for _, e := range s.Events {
			for _, d := range e.Deliveries {
				// The shards of one exchange have one handler between them.
				last := gaps[max(0, len(gaps)-1):]
				anotherShard := d.Conditional && len(last) > 0 && last[0].Event == e && last[0].Service == d.Service && last[0].At == d.At
				if d.Verdict == facts.Unhandled && !neverDecoded(d) && !anotherShard {
					gaps = append(gaps, catalog.Receipt{Event: e, Delivery: d})
				}
				for i := 0; d.Verdict == facts.Handled && i < len(d.Via); i++ {
					g.handled[serviceBinding{d.Via[i].Binding, d.Service}]++
				}
			}
		}
		for _, gap := range gaps {
			findings = append(findings, g.describe(gap))
		}
		for _, f := range s.GapsElsewhere {
			findings = append(findings, finding{Finding: f})
		}
		return findings
	},
}

type subscription struct {
	queue   catalog.Ref
	service string
}

type serviceBinding struct {
	binding *catalog.Binding
	service string
}

type gapFinder struct {
	*system
	// handled counts the events that a service handles of those that a binding lets in.
	handled map[serviceBinding]int
	// idleCases holds a consumer's cases for keys that never reach it.
	idleCases map[subscription][]catalog.Case
	search    *searchBudget
}

func (g gapFinder) describe(gap catalog.Receipt) finding {
	e, f := gap.Event, aboutDelivery(gap)
	f.Message = fmt.Sprintf("%s receives %s but has no handler for it", gap.Service, e.Quoted())
	var miss catalog.Miss
	// Each type is a part of its own, so that a baseline hides no new one.
	for _, miss = range slices.Backward(gap.Missed) {
		f.Parts = append(f.Parts, miss.Reason)
	}
	if len(f.Parts) == 1 {
		f.Detail, f.Parts = miss.Reason, nil
	}
	if f.Types = missedTypes(gap); len(f.Types) > 0 {
		f.Message = fmt.Sprintf("%s receives %s but has no handler for %s", gap.Service, e.Quoted(), describeTypes(f.Types))
	}
	f.Fix = g.orRemove("handle it here", "stop publishing it to "+gap.Queue, consumers, "")
	var entrance *catalog.Binding
	for _, hop := range gap.Via {
		if f.note(hop.At, hop.Describe()); hop.Binding != nil && hop.To == gap.Queue {
			entrance, f.Fix = hop.Binding, g.fix(hop.Binding, gap.Service, len(gap.Missed) > 0)
		}
	}
	if gap.Stub {
		f.Message = fmt.Sprintf("%s receives %s, but its branch for it always fails or does nothing yet", gap.Service, e.Quoted())
		f.note(gap.Decider.At, gap.Decider.Message)
		f.Fix = "finish the handler, or say that the event is dropped on purpose with //evcatalog:ignore KEY REASON"
	}
	if g.isObserved(gap.Service) {
		f.Fix = "look in its log for why it fails; to have it checked, scan it or describe it in evcatalog.yaml"
	}
	if e.Constant != nil {
		f.note(e.Constant.At, "declared as "+e.Constant.Name)
	} else if len(e.Publishers) > 0 {
		p := senderOf(e, miss)
		f.note(p.At, "published by "+p.Service)
	}
	if e.Traffic != nil {
		f.note(catalog.At{}, "the traffic has "+prose.Amount(e.Traffic.Count, "such message"))
	}
	if defaults := defaultsOf(gap); len(defaults) > 0 {
		f.note(catalog.At{}, "this rests on the default of "+strings.Join(defaults, " and "))
	}
	if entrance != nil && (entrance.State == catalog.Stale || !e.Known()) {
		f.causes = append(f.causes, cause{binding: entrance})
	}
	if near, ok := g.nearMiss(gap); ok && facts.Written(near.Value).IsPattern() {
		f.note(near.At, fmt.Sprintf("it has a handler for %q, but compares the key with that as plain text", near.Value))
		f.Fix, f.causes = wildcardAsText, append(f.causes, cause{handler: near})
	} else if ok {
		f.note(near.At, fmt.Sprintf("it handles %q, which nothing lets in", near.Value))
		f.Fix, f.causes = "spell the key the same way in the binding and the handler", append(f.causes, cause{handler: near})
		if len(f.Types) > 0 {
			f.Fix = "spell the type the same way in the publisher and the handler"
		}
	} else if meant := g.meant[entrance]; len(meant) > 0 {
		f.note(aboutEvent(meant[0]).At, "nothing publishes that key; the nearest event is "+meant[0].Quoted())
	}
	if why := cmp.Or(gap.Doubt, miss.Reason); why != "" && (gap.Doubt != "" || len(f.Types) == 0) {
		f.note(catalog.At{}, why)
	}
	if gap.Doubt != "" {
		f.Severity = catalog.Warning
	}
	return f
}

// missedTypes names the types of an event that a delivery has no handler for.
func missedTypes(gap catalog.Receipt) (names []string) {
	for _, t := range gap.Event.Types {
		if slices.ContainsFunc(t.Deliveries, func(d *catalog.Delivery) bool {
			return d.Verdict == facts.Unhandled && d.Queue == gap.Queue && d.Service == gap.Service
		}) {
			names = append(names, t.Name)
		}
	}
	return names
}

func describeTypes(names []string) string {
	if len(names) == 1 {
		return "its type " + prose.QuotedList(names)
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return "its types " + strings.Join(quoted, ", ")
}

// senderOf gives the first publisher of the type of message that is missed, else the first of all.
func senderOf(e *catalog.Event, miss catalog.Miss) catalog.Publisher {
	for _, p := range e.Publishers {
		if !slices.ContainsFunc(miss.Carries, func(c facts.Carried) bool { return !slices.Contains(p.Carries, c) }) {
			return p
		}
	}
	return e.Publishers[0]
}

// fix says how to close a gap. byType is set where the consumer misses a type of message, and not the key.
func (g gapFinder) fix(b *catalog.Binding, service string, byType bool) string {
	switch handled := g.handled[serviceBinding{b, service}]; {
	case b.State == catalog.Stale:
		return "the code no longer declares this binding, but the broker still has it: keep a handler until you have run " + unbindCommand(b)
	case byType:
		const typed = "add a handler for it, narrow the binding, or name its key or class in //evcatalog:ignore VALUE REASON"
		return g.adviceFor(service, advice{plain: "handle that value here, or name it in //evcatalog:ignore VALUE REASON", php: typed, java: typed})
	case !b.Wildcard || handled == 0:
		return g.orRemove("handle it here", "remove the binding", consumers, "")
	default:
		return fmt.Sprintf("handle it here, or narrow the binding to the %s that %s handles", prose.Count(handled, "key"), service)
	}
}

// nearMiss finds a case that looks like a misspelling of the key.
func (g gapFinder) nearMiss(gap catalog.Receipt) (catalog.Case, bool) {
	sub := subscription{gap.QueueRef(), gap.Service}
	idle, found := g.idleCases[sub]
	if !found {
		idle = g.findIdleCases(sub)
		g.idleCases[sub] = idle
	}
	if !g.search.allows(len(idle)) {
		return catalog.Case{}, false
	}
	names := append(missedTypes(gap), gap.Event.Name().Shape())
	for _, c := range idle {
		if slices.ContainsFunc(names, func(name string) bool { return topic.Resembles(keyOf(c).Shape(), name) }) {
			return c, true
		}
	}
	return catalog.Case{}, false
}

func (g gapFinder) findIdleCases(sub subscription) (idle []catalog.Case) {
	arrives := map[string]bool{}
	for _, r := range g.ReceiptsAt[sub.queue] {
		arrives[r.Event.Name().Shape()] = true
		for _, t := range r.Event.Types {
			arrives[t.Name] = true
		}
	}
	for _, consumer := range g.Queue[sub.queue].Consumers {
		for _, c := range consumer.Cases {
			if consumer.Service == sub.service && c.Op == facts.OpEquals && !strings.HasPrefix(c.On, "part of") && !arrives[keyOf(c).Shape()] {
				idle = append(idle, c)
			}
		}
	}
	return idle
}

func namesKey(c catalog.Case) bool {
	return c.On == "key" && c.Op == facts.OpEquals && !keyOf(c).Unresolved()
}

func keyOf(c catalog.Case) facts.Name { return facts.Name{Text: c.Value, Template: c.Template} }

func defaultsOf(r catalog.Receipt) (names []string) {
	for _, p := range r.Event.Publishers {
		names = append(names, p.Defaults...)
	}
	for _, hop := range r.Via {
		for i := 0; hop.Binding != nil && i < len(hop.Binding.Origins); i++ {
			names = append(names, hop.Binding.Origins[i].Defaults...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
