package catalog

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Consequence is an event that a handler can publish.
type Consequence struct {
	EventRef
	// At is the publish.
	At At `json:"at"`
	// Maybe is set where that takes a branch of the consumer, and nothing shows whether the handled event goes there.
	Maybe bool `json:"maybe,omitempty"`
	// OnlyFrom holds the publishes of the handled event whose messages lead here. It is empty if all do.
	OnlyFrom []At `json:"onlyFrom,omitempty"`
}

// Step is a service that gets one event and publishes another.
type Step struct {
	On      EventRef `json:"on"`
	Service string   `json:"service"`
	Handler At       `json:"handler,omitzero"`
	// Publishes is the other event, and At its publish.
	Publishes EventRef `json:"publishes"`
	At        At       `json:"at"`
	Maybe     bool     `json:"maybe,omitempty"`
	// Loops is set where the chain has come back to its start, and Repeats where what follows is listed at another step.
	Loops   bool    `json:"loops,omitempty"`
	Repeats bool    `json:"repeats,omitempty"`
	Next    []*Step `json:"next,omitempty"`
}

// Chain is the steps that follow an event, as a tree.
type Chain []*Step

// Steps gives all of them, the nearest first.
func (c Chain) Steps() []*Step {
	all := slices.Clone(c)
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].Next...)
	}
	return all
}

// Loops reports whether the chain comes back to its start.
func (c Chain) Loops() bool {
	return slices.ContainsFunc(c.Steps(), func(s *Step) bool { return s.Loops })
}

func stepOf(r Receipt, c Consequence) *Step {
	return &Step{On: r.Event.EventRef, Service: r.Service, Handler: r.At, Publishes: c.EventRef, At: c.At, Maybe: c.Maybe}
}

// stepKey is what tells steps apart. Another line that publishes the same event makes no other step.
type stepKey struct {
	on, publishes EventRef
	service       string
}

func (s *Step) key() stepKey { return stepKey{s.On, s.Publishes, s.Service} }

// indexCauses files the steps from an event under what they publish. The step of a type stands for that of its whole event.
func (x *Index) indexCauses(e *Event) {
	filed := map[stepKey]bool{}
	for _, part := range append(e.TypesAsEvents(), e) {
		x.Event[part.EventRef] = part
		for _, r := range part.Receipts() {
			for _, c := range r.Publishes {
				step := stepOf(r, c)
				if filed[step.key()] {
					continue
				}
				filed[step.key()], filed[stepKey{e.EventRef, c.EventRef, r.Service}] = true, true
				if file(x.Causes, c.EventRef, step); c.Type != "" {
					file(x.Causes, c.Whole(), step)
				}
			}
		}
	}
}

// ChainFrom follows an event from handler to handler, the nearest steps first, until it has most of them. cut is set if there are more.
//
// Past the start it knows which publish has sent each message, and takes only the steps that this message is known to
// lead to. Otherwise one request to a service would seem to cause all that any request does.
func (x *Index) ChainFrom(start EventRef, most int) (chain Chain, cut bool) {
	origin := &Step{Publishes: start}
	cut = x.follow([]*Step{origin}, most)
	for _, s := range Chain(origin.Next).Steps() {
		s.Loops = s.Publishes == start || start.Type == "" && s.Publishes.Whole() == start
		s.Repeats = s.Repeats && !s.Loops
	}
	return origin.Next, cut
}

// follow fills in what comes after some steps. One with no place stands for every message of its event.
func (x *Index) follow(work []*Step, most int) (cut bool) {
	taken := map[stepKey]bool{}
	for i := 0; i < len(work); i++ {
		from := work[i]
		for _, next := range x.stepsAfter(from) {
			if taken[next.key()] {
				from.Repeats = len(from.Next) == 0
				continue
			} else if len(taken) == most {
				return true
			}
			taken[next.key()], from.Next, from.Repeats, work = true, append(from.Next, next), false, append(work, next)
		}
	}
	return false
}

func (x *Index) stepsAfter(from *Step) (steps []*Step) {
	e := x.Event[from.Publishes]
	if e == nil {
		return nil
	}
	var guesses []*Step
	for _, r := range e.Receipts() {
		for _, c := range r.Publishes {
			known := !c.Maybe && (len(c.OnlyFrom) == 0 || slices.Contains(c.OnlyFrom, from.At))
			if c.Maybe && from.At.IsZero() {
				guesses = append(guesses, stepOf(r, c))
			} else if known || from.At.IsZero() {
				steps = append(steps, stepOf(r, c))
			}
		}
	}
	return append(steps, guesses...)
}

// Stoppage is an event that is no longer published, or less often, while a service is down.
type Stoppage struct {
	EventRef
	// After is the step by which it follows from one of the service's own events, or nil if it is one of those.
	After *Step `json:"after,omitempty"`
	// Elsewhere is set where a publish that is in no such chain sends it too, or what it follows from.
	Elsewhere bool `json:"elsewhere,omitempty"`
	// Receivers names the other services that may work on it, or their queues where none is in sight.
	Receivers []string `json:"receivers,omitempty"`
}

// Stoppages gives the events that a service publishes, and those that follow from them in others.
// It leaves out those that no other service gets, and has first those that stop altogether.
func (x *Index) Stoppages(service string) (all []Stoppage) {
	var own []*Step
	for _, p := range x.PublicationsOf[service] {
		for _, e := range append(p.Event.TypesAsEvents(), p.Event) {
			for _, by := range e.Publishers {
				if by.Service == service && by.KeyAt() == p.KeyAt() && !by.Failed && !e.IsSumOfTypes() {
					for _, at := range append([]At{by.At}, by.AlsoAt...) {
						own = append(own, &Step{Service: service, Publishes: e.EventRef, At: at})
					}
				}
			}
		}
	}
	x.follow(own, -1)
	steps, stopped := Chain(own).Steps(), map[EventRef][]At{}
	for _, s := range steps {
		if stopped[s.Publishes] == nil {
			all = append(all, Stoppage{EventRef: s.Publishes})
			if s.On != (EventRef{}) {
				all[len(all)-1].After = s
			}
		}
		file(stopped, s.Publishes, s.At)
	}
	partial := map[EventRef]bool{}
	for i, s := range all {
		e := x.Event[s.EventRef]
		all[i].Elsewhere = slices.ContainsFunc(e.Publishers, func(p Publisher) bool {
			return p.Service != service && (len(p.AlsoAt) > 0 || !slices.Contains(stopped[s.EventRef], p.At))
		})
		// The steps come nearest first, so a cause is settled before what follows from it.
		all[i].Elsewhere = all[i].Elsewhere || s.After != nil && partial[s.After.On]
		partial[s.EventRef] = all[i].Elsewhere
		for _, d := range e.Deliveries {
			receiver := cmp.Or(d.Service, d.Queue)
			if d.Verdict != facts.Unhandled && d.Verdict != facts.Ignored && receiver != service && !slices.Contains(all[i].Receivers, receiver) {
				all[i].Receivers = append(all[i].Receivers, receiver)
			}
		}
	}
	unheard := func(s Stoppage) bool { return s.Receivers == nil }
	all = slices.DeleteFunc(all, unheard)
	whole := slices.DeleteFunc(slices.Clone(all), func(s Stoppage) bool { return s.Elsewhere })
	return append(whole, slices.DeleteFunc(all, func(s Stoppage) bool { return !s.Elsewhere })...)
}
