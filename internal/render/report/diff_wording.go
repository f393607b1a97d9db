package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// diffWording puts a diff into sentences, the same for every format. All text
// from a catalogue passes through name or key, but for the verdicts, which are checked on reading.
type diffWording struct {
	*diff.Diff
	name, key func(string) string
	// sentence is for one that was put together elsewhere, with names in it.
	sentence func(string) string
	// listed is the most names that one sentence lists.
	listed int
}

// statement is a sentence, with those that it heads.
type statement struct {
	change  diff.Change
	text    string
	gap     bool
	details []statement
}

const nothingChanged = "No event, publisher, receiver, verdict or payload field changed"

func (w diffWording) summary() string {
	if w.Empty() {
		return nothingChanged
	}
	var parts []string
	for _, p := range []struct {
		count int
		noun  string
	}{
		{len(w.Breaking), "breaking change"}, {w.Summary.NewlyUnhandled, "newly unhandled delivery"}, {w.Summary.Added, "new event"},
		{w.Summary.Removed, "removed event"},
		{w.Summary.Changed, "changed event"}, {len(w.Payloads), "changed payload type"}, {len(w.Services), "new or removed service"},
		{len(w.Topology), "topology change"},
	} {
		if p.count > 0 {
			parts = append(parts, prose.Count(p.count, p.noun))
		}
	}
	return strings.Join(parts, ", ")
}

// statements gives the breaks, the events, the payloads, the services and the topology, in that order.
func (w diffWording) statements(yield func(statement) bool) {
	for _, b := range w.Breaking {
		s := statement{gap: true, text: "breaking: " + w.sentence(b.Message)}
		for _, n := range b.Related {
			s.details = append(s.details, statement{text: w.sentence(n.Message)})
		}
		if !yield(s) {
			return
		}
	}
	for _, e := range w.Events {
		if !yield(w.event(e)) {
			return
		}
	}
	for _, p := range w.Payloads {
		if !yield(w.payload(p)) {
			return
		}
	}
	for _, s := range w.Services {
		if !yield(statement{change: s.Change, text: adjectives[s.Change] + "service " + w.name(s.Name)}) {
			return
		}
	}
	for _, d := range w.Topology {
		if !yield(w.declared(d)) {
			return
		}
	}
}

func (w diffWording) declared(d diff.Declared) statement {
	s := statement{change: d.Change, text: adjectives[d.Change] + d.Kind + " " + w.name(d.Name)}
	if w.SeveralVhosts {
		s.text += " in vhost " + w.name(d.Vhost)
	}
	for _, p := range d.Properties {
		detail := statement{change: diff.Changed, text: w.name(p.Name) + ": " + w.name(p.New) + ", was " + w.name(p.Old)}
		if p.Old == "" {
			detail = statement{change: diff.Added, text: w.name(p.Name) + ": " + w.name(p.New)}
		} else if p.New == "" {
			detail = statement{change: diff.Removed, text: "no " + w.name(p.Name) + ", was " + w.name(p.Old)}
		}
		s.details = append(s.details, detail)
	}
	return s
}

var (
	adjectives = map[diff.Change]string{diff.Added: "new ", diff.Removed: "removed "}
	tenses     = map[diff.Change]string{diff.Added: "will", diff.Removed: "will no longer"}
)

func (w diffWording) event(e diff.Event) statement {
	s := statement{change: e.Change, text: adjectives[e.Change] + "event " + w.eventName(e.EventRef)}
	if e.Type != "" {
		s.text = adjectives[e.Change] + "type " + w.key(e.Type) + " of the event " + w.eventName(e.EventRef)
	}
	add := func(change diff.Change, text string) {
		s.details = append(s.details, statement{change: change, text: text})
	}
	for _, d := range e.Deliveries {
		s.details = append(s.details, statement{change: d.Change, text: w.delivery(d), gap: d.NewlyUnhandled()})
	}
	if e.Unreceived {
		add("", "will reach no known queue")
	}
	for _, p := range e.Publishers {
		add(p.Change, tenses[p.Change]+" be published by "+w.name(p.Name))
	}
	if e.Unpublished {
		add("", "has no known publisher")
	}
	for _, p := range e.Payloads {
		add(p.Change, tenses[p.Change]+" carry "+w.name(p.Name))
	}
	return s
}

func (w diffWording) eventName(e catalog.EventRef) string {
	name := w.key(e.Key)
	if e.AnyKey {
		name = "with any key"
	}
	switch {
	case e.Unplaced:
		name += " on no known exchange"
	case e.Exchange == "":
		name += " on the default exchange"
	default:
		name += " on " + w.name(e.Exchange)
	}
	if w.SeveralVhosts {
		name += " in vhost " + w.name(e.Vhost)
	}
	return name
}

func (w diffWording) delivery(d diff.Delivery) string {
	latest := cmp.Or(d.New, d.Old)
	receiver, queue := w.name(d.Service), "queue "+w.name(d.Queue)
	if d.Vhost != "" {
		queue += " in vhost " + w.name(d.Vhost)
	}
	aside := " (" + queue + ")"
	if latest.Presumed || d.Service == "" { // the service is only a guess
		receiver, aside = queue, ""
	}
	arrival := receiver + w.route(latest) + aside
	verb := "reaches "
	switch {
	case d.Change == diff.Removed:
		return "will no longer reach " + arrival + ": was " + string(d.Old.Verdict)
	case d.New.Conditional:
		verb = "may reach "
	case d.Change == diff.Added:
		verb = "will reach "
	}
	text := verb + arrival + ": " + string(d.New.Verdict)
	if d.Old != nil && d.Old.Verdict != d.New.Verdict {
		text += ", was " + string(d.Old.Verdict)
	}
	switch {
	case d.Rerouted() && d.Old.Conditional:
		text += "; before, it could come" + w.route(d.Old)
	case d.Rerouted():
		text += "; before, it came" + w.route(d.Old)
	}
	return text
}

func (w diffWording) route(r *diff.Receipt) string {
	if len(r.Via) == 0 {
		return ""
	}
	return " through " + listOf(r.Via, w.listed, func(h diff.Hop) string {
		switch {
		case h.Kind == catalog.ByName:
			return "the queue's name"
		case h.Kind == catalog.ByAlternate:
			return "the alternate exchange " + w.name(h.To)
		case h.Kind == catalog.ByShovel:
			return "shovel " + w.name(h.Key)
		case h.Key == "":
			return "a binding on " + w.name(h.From)
		case h.From != r.Via[0].From || h.To != r.Via[0].To:
			return w.key(h.Key) + " on " + w.name(h.From)
		}
		return w.key(h.Key)
	})
}

func (w diffWording) payload(p diff.Payload) statement {
	s := statement{change: diff.Changed, text: "payload " + w.name(p.Name)}
	if p.Was != "" {
		s.text += " (was " + w.name(p.Was) + ")"
	}
	if len(p.Events) > 0 {
		s.text += " of " + listOf(p.Events, w.listed, func(e catalog.EventRef) string {
			if e.Type != "" {
				return w.key(e.Type)
			} else if e.AnyKey || e.Key == "" {
				return "the event " + w.eventName(e)
			}
			return w.key(e.Key)
		})
	}
	if len(p.Readers) > 0 {
		s.text += ", read by " + listOf(p.Readers, w.listed, w.name)
	}
	for _, f := range p.Fields {
		s.details = append(s.details, statement{change: f.Change, text: w.field(f)})
	}
	return s
}

func (w diffWording) field(f diff.Field) string {
	var parts []string
	if latest := cmp.Or(f.New, f.Old); latest != nil {
		parts = append(parts, w.fieldType(latest))
	}
	if f.Old != nil && f.New != nil {
		parts = append(parts, "was "+w.fieldType(f.Old))
	}
	if f.Within != "" {
		parts = append(parts, "changed within "+w.name(f.Within))
	}
	return adjectives[f.Change] + "field " + w.name(f.Name) + ": " + strings.Join(parts, ", ")
}

func (w diffWording) fieldType(t *diff.FieldType) string {
	text := w.name(cmp.Or(t.Type, t.Kind))
	if t.Kind == "string" && t.Type != "" && strings.TrimPrefix(t.Type, "*") != "string" { // a tag can quote a number
		text += " as a string"
	}
	if t.Optional {
		return "optional " + text
	}
	return text
}

// listOf gives "a, b and c", or "a, b and 7 more".
func listOf[T any](items []T, most int, name func(T) string) string {
	var names []string
	for _, item := range items[:min(most, len(items))] {
		names = append(names, name(item))
	}
	if len(items) > most {
		names = append(names, fmt.Sprint(len(items)-most, " more"))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}
