package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// The rules under which a change is reported.
const (
	BrokenFlow          = "broken-flow"
	IncompatiblePayload = "incompatible-payload"
	RefusedDeclaration  = "refused-declaration"
	LostVerification    = "lost-verification"
)

// Break is something that worked in the base, and that the head keeps from working.
type Break struct {
	Rule    string     `json:"rule"`
	Message string     `json:"message"`
	At      catalog.At `json:"at,omitzero"`
	catalog.Subject
	// Keys is set where it covers several events.
	Keys     []string       `json:"keys,omitempty"`
	Involves []string       `json:"involves,omitempty"`
	Related  []catalog.Note `json:"related,omitempty"`
	Fix      string         `json:"fix"`
	// Doubtful is set where the cause may lie in the scan, and not in the change.
	Doubtful bool `json:"-"`
	// Symptoms are the parts of the head in which it also shows.
	Symptoms Symptoms `json:"-"`
}

// Symptoms may hold zero values.
type Symptoms struct {
	Handler    catalog.Case
	Binding    *catalog.Binding
	Event      *catalog.Event
	Deliveries []*catalog.Delivery
}

// Breaks is what a change does to what worked.
type Breaks struct {
	All []Break
	// Unbound holds the base's bindings that the head has dropped on purpose, and that the broker will keep.
	Unbound []*catalog.Binding
}

// Evidence is what more than the two catalogues shows. Its zero value knows of nothing.
type Evidence struct {
	// Retired reports whether the configuration says that an event is meant to go.
	Retired func(key facts.Name) bool
	// StillAt gives the places in the head of the line that the base has at a place.
	StillAt func(catalog.At) []catalog.At
}

type breakFinder struct {
	Breaks
	Evidence
	base, head *revision
	// explained marks the base's bindings whose loss is part of a break.
	explained map[*catalog.Binding]bool
	// unresolved is worked out on first use.
	unresolved []catalog.Unresolved
	// index finds the break that another event with the same cause joins.
	index map[sameCause]int
}

type sameCause struct {
	rule, service, cause string
}

// FindBreaks holds a head against its base.
func FindBreaks(base, head *catalog.Catalog, known Evidence) Breaks {
	base = withoutUnseen(base, head)
	f := &breakFinder{
		Evidence: known, base: newRevision(base), head: newRevision(head), explained: map[*catalog.Binding]bool{}, index: map[sameCause]int{},
	}
	for _, s := range base.Services {
		service := f.successorOf(s)
		for _, was := range f.base.flows[s.Name] {
			if was.Verdict != facts.Unhandled && was.Verdict != facts.Ignored && !f.base.Queue[was.QueueRef()].Replies && !f.retired(was.Event) {
				f.follow(was, service)
			}
		}
	}
	f.findSharedQueues()
	f.findRedeclarations()
	f.findUnbound()
	return f.Breaks
}

// successorOf gives a service's name in the head. One that was renamed is the new one that consumes a queue of the same name.
func (f *breakFinder) successorOf(s *catalog.Service) string {
	if f.head.services[s.Name] != nil {
		return s.Name
	}
	for _, other := range f.head.Services {
		shares := func(q *catalog.Queue) bool {
			_, consumes := consumerOf(f.head.Queue[catalog.Ref{Vhost: q.Vhost, Name: q.Name}], other.Name)
			return consumes
		}
		if f.base.services[other.Name] == nil && (other.Dir == s.Dir || slices.ContainsFunc(f.base.QueuesOf[s.Name], shares)) {
			return other.Name
		}
	}
	return s.Name
}

func (f *breakFinder) retired(e *catalog.Event) bool {
	if f.Retired != nil && (f.Retired(e.Name()) || e.Type != "" && f.Retired(facts.Literal(e.Type))) {
		return true
	}
	now := f.head.events[shapeOf(e).Whole()]
	return e.Retired != "" || now != nil && now.Retired != ""
}

// follow finds out what has become of one flow of the base.
func (f *breakFinder) follow(was flow, service string) {
	now := f.head.flowOf(service, was.Event, was.Queue)
	if now != nil && now.Verdict == facts.Unhandled && now.Doubt == "" {
		return // a gap, which is reported with or without a base
	}
	doubt, doubted := f.doubtAboutReceiver(service)
	loss, lost := f.lossOf(was, now, service)
	switch {
	case now == nil && doubted:
		f.explained[f.base.entrance(was.Receipt)] = true
		if was.Verdict == facts.Handled {
			f.unverified(was, service, doubt, nil)
		}
	case lost:
		f.explained[f.base.entrance(was.Receipt)] = true
		f.broken(was, service, loss)
	case now == nil:
	case was.Verdict == facts.Handled && now.supply >= was.supply && !verified(now.Delivery):
		f.unverified(was, service, catalog.Note{At: now.At, Message: "it is now " + now.Describe()}, now.Delivery)
	case was.Processes() && now.Processes():
		f.comparePayloads(was, *now)
	}
}

func verified(d *catalog.Delivery) bool {
	return d.Verdict == facts.Handled || d.Verdict == facts.Ignored && len(d.Filtered) == 0
}

// doubtAboutReceiver gives a reason, new in the head, why a service may get more than it is seen to.
func (f *breakFinder) doubtAboutReceiver(service string) (catalog.Note, bool) {
	if note, unread := f.newlyUnread(service); unread {
		return note, true
	}
	for _, u := range f.newlyUnresolved() {
		if u.Service == service && u.Kind != "publish" {
			return catalog.Note{At: u.At, Message: fmt.Sprintf("the %s of this %s is not known", u.Part, u.Kind)}, true
		}
	}
	return catalog.Note{}, false
}

// mayStillPublish reports whether one who published an event in the base may do so in a way that is no longer followed.
func (f *breakFinder) mayStillPublish(e *catalog.Event) bool {
	return slices.ContainsFunc(e.PublisherNames(), func(service string) bool {
		_, unread := f.newlyUnread(service)
		return unread
	}) || slices.ContainsFunc(f.newlyUnresolved(), func(u catalog.Unresolved) bool {
		return u.Kind == "publish" && !u.FromMessage && (u.Exchange == nil || *u.Exchange == e.Exchange)
	})
}

// newlyUnread gives the problem that keeps the head's scan from a service that the base's has read.
func (f *breakFinder) newlyUnread(service string) (catalog.Note, bool) {
	for _, p := range f.head.Problems {
		s := f.base.services[service]
		concerns := p.Unscanned == service || p.Broken || p.Stopped || p.Kind == catalog.InSource && s != nil && inProject(s.Dir, p.At.File)
		known := func(old catalog.Problem) bool {
			return old.At.File == p.At.File && old.Omits == p.Omits && old.Stopped == p.Stopped
		}
		if concerns && !p.Minor && !slices.ContainsFunc(f.base.Problems, known) {
			return p.Note, true
		}
	}
	return catalog.Note{}, false
}

// inProject reports whether a file is in a program's folder or, for a program under cmd, in the one around that.
func inProject(dir, file string) bool {
	dir, _, _ = strings.Cut("/"+dir+"/", "/cmd/")
	return dir == "/./" || strings.HasPrefix("/"+file+"/", strings.TrimSuffix(dir, "/")+"/")
}

func (f *breakFinder) newlyUnresolved() []catalog.Unresolved {
	if f.unresolved == nil {
		type kind struct{ service, kind, part string }
		known := map[kind]int{}
		for _, u := range f.base.Unresolved {
			known[kind{u.Service, u.Kind, u.Part}]++
		}
		f.unresolved = slices.DeleteFunc(append([]catalog.Unresolved{}, f.head.Unresolved...), func(u catalog.Unresolved) bool {
			known[kind{u.Service, u.Kind, u.Part}]--
			return known[kind{u.Service, u.Kind, u.Part}] >= 0
		})
	}
	return f.unresolved
}

func (f *breakFinder) unverified(was flow, service string, why catalog.Note, now *catalog.Delivery) {
	b := f.about(LostVerification, was, service, why.At.FileLine()+why.Message)
	b.At, b.Related = cmp.Or(why.At, was.At), []catalog.Note{why}
	b.Message = fmt.Sprintf("%s handled %s, and this change leaves that unverified", service, b.events(was))
	b.Fix = "make the code plain again, or say what it does with //evcatalog:handles KEY or //evcatalog:ignore KEY REASON"
	b.Symptoms.Deliveries = append(b.Symptoms.Deliveries, now)
	if now != nil && now.Verdict == facts.Unhandled {
		b.Message, b.Fix = fmt.Sprintf("%s no longer handles %s, and still gets that", service, b.events(was)), "handle it again, or remove the binding too"
	}
	// Nothing that the change's author can do keeps the scan from reaching its own limits.
	b.Doubtful = slices.ContainsFunc(f.head.Problems, func(p catalog.Problem) bool { return p.Stopped && p.Note == why })
}

// about gives the break with a cause, which may be one that other events have too. The pointer lasts until the next call.
func (f *breakFinder) about(rule string, was flow, service, cause string) *Break {
	id := sameCause{rule, service, cause}
	i, known := f.index[id]
	if !known {
		i, f.index[id] = len(f.All), len(f.All)
		f.All = append(f.All, Break{Rule: rule, Subject: catalog.Subject{
			Service: service, Vhost: was.QueueRef().Vhost, Exchange: was.Event.Exchange, Queue: was.Queue, Key: was.Event.Key, Detail: was.Event.Type,
		}})
	}
	b := &f.All[i]
	if name := was.Event.Title(); !slices.Contains(b.Keys, name) {
		b.Keys = append(b.Keys, name)
	}
	b.Involves = slices.Compact(slices.Sorted(slices.Values(append(b.Involves, was.Event.PublisherNames()...))))
	return b
}

// events names those that the break covers, of which that is the latest.
func (b *Break) events(latest flow) string {
	if len(b.Keys) == 1 {
		return latest.Event.Quoted()
	}
	return prose.QuotedList(b.Keys)
}

// findUnbound leaves out a binding that no message would take any more.
func (f *breakFinder) findUnbound() {
	for _, b := range f.base.Bindings {
		q, services := f.base.Queue[catalog.Ref{Vhost: b.Vhost, Name: b.Destination}], b.Origins.Services()
		if f.explained[b] || len(services) == 0 || q == nil || b.DestinationType != "queue" || q.Temporary || q.Template || b.FailurePath ||
			f.stillDeclared(b) {
			continue
		}
		_, doubted := f.doubtAboutReceiver(services[0])
		if !doubted && slices.ContainsFunc(b.LetsIn, func(ref catalog.EventRef) bool { return f.stillSent(ref, b.Template) }) {
			f.Unbound = append(f.Unbound, b)
		}
	}
}

func (f *breakFinder) stillDeclared(was *catalog.Binding) bool {
	return slices.ContainsFunc(f.head.BindingsToQueue[catalog.Ref{Vhost: was.Vhost, Name: was.Destination}], func(b *catalog.Binding) bool {
		return b.Exchange == was.Exchange && b.Name().Shape() == was.Name().Shape() && b.Origins.Has(catalog.FromCode)
	})
}

// stillSent takes an event whose publisher was never in sight for one that goes on.
func (f *breakFinder) stillSent(ref catalog.EventRef, template bool) bool {
	id := shapeOf(&catalog.Event{EventRef: ref, Template: template || facts.Written(ref.Key).Template})
	was, now := f.base.events[id], f.head.events[id]
	return now != nil && now.Known() || was != nil && !was.Known()
}
