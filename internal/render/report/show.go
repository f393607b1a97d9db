package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/render/answer"
)

// Show prints each answer, in the order of its page.
func (t *Terminal) Show(found *answer.Answers) error {
	for i, a := range found.Answers {
		if i > 0 {
			t.line(0)
		}
		t.introduce(a)
		if a.Event != nil {
			t.showEvent(a)
		}
		section(t, "Bindings", a.Bindings, t.binding)
		section(t, "Receives", a.Receives, func(r answer.Received) { t.delivery(r.Event.Title(), r.Delivery, a.Service == nil) })
		section(t, "Publishes", a.Publishes, func(p answer.Published) { t.publisher(p.Event.Title(), p.Publisher, a.Service == nil) })
		section(t, "If it is down", a.Stops, t.stoppage)
		section(t, "When a message fails", a.Queues, t.failure)
		if a.Queue != nil {
			section(t, "What can land here", a.Queue.DeadLetters, func(d catalog.DeadLetterOf) { t.text(1, catalog.At{}, d.Event.Title()+", from "+d.Queue) })
			section(t, "When a message fails", []*catalog.Queue{a.Queue}, t.failure)
		}
		section(t, "Payload", a.Payloads, t.payload)
		section(t, "Decoded by", a.Usages, t.usage)
		if len(a.Findings) > 0 {
			t.line(0)
			t.Findings(a.Findings)
		}
	}
	return t.err
}

// section prints a heading and its items, if there are any.
func section[T any](t *Terminal, heading string, items []T, write func(T)) {
	if len(items) > 0 {
		t.line(0)
		t.line(0, t.paint(bold, "%s", heading))
	}
	for _, item := range items {
		write(item)
	}
}

// text prints a line, and after it the place that shows it.
func (t *Terminal) text(indent int, at catalog.At, text string) {
	t.line(indent, t.paint(plain, "%s", text), t.trailing(at))
}

func (t *Terminal) trailing(at catalog.At) string {
	if at.IsZero() {
		return ""
	}
	return t.paint(faint, "  %s", at.FileLine())
}

func (t *Terminal) introduce(a answer.Answer) {
	var details []string
	inVhost := func(vhost string) {
		if vhost != "/" {
			details = append(details, "in vhost "+vhost)
		}
	}
	switch e := a.Event; {
	case e != nil && e.Type != "":
		details = append(details, "under "+e.Whole().Quoted())
	case e != nil && !e.Unplaced:
		details = append(details, "on "+catalog.ExchangeTitle(e.Exchange))
		inVhost(e.Vhost)
	case a.Service != nil:
		details = append(append(details, a.Service.Language, a.Service.Dir), a.Service.Owners...)
	case a.Queue != nil:
		details = append(details, a.Queue.Type, string(a.Queue.Role), "consumed by "+cmp.Or(prose.List(a.Queue.ConsumerNames()), "no service in sight"))
		inVhost(a.Queue.Vhost)
	case a.Exchange != nil:
		details = append(details, a.Exchange.Type)
		inVhost(a.Exchange.Vhost)
	}
	details = slices.DeleteFunc(append(details, a.FoundBy), func(detail string) bool { return detail == "" })
	t.line(0, t.paint(bold, "%s %s", a.Kind, a.Name), t.paint(plain, "%s", inParentheses(details)))
}

func (t *Terminal) showEvent(a answer.Answer) {
	e := a.Event
	for line := range strings.Lines(e.Doc) {
		t.text(1, catalog.At{}, strings.TrimRight(line, "\r\n"))
	}
	if e.Retired != "" {
		t.line(1, t.paint(yellow, "retired: %s", e.Retired))
	}
	for _, c := range e.Constants() {
		t.text(1, c.At, "constant "+c.Name)
	}
	section(t, "Types, by the "+e.TypedBy, e.Types, func(m catalog.MessageType) { t.text(1, catalog.At{}, m.Name) })
	section(t, "Published by", e.Publishers, func(p catalog.Publisher) { t.publisher(p.Service, p, false) })
	section(t, "Received by", catalog.WorstFirst(e.Receipts()), func(r catalog.Receipt) {
		t.delivery(cmp.Or(r.Service, "no service in sight")+", from "+r.Queue, r.Delivery, false)
	})
	if !e.Published() || len(e.Deliveries) == 0 {
		t.line(0)
	}
	if !e.Published() {
		t.line(0, t.paint(yellow, "No publisher is in the scanned code."))
	}
	if len(e.Deliveries) == 0 {
		t.line(0, t.paint(yellow, "It reaches no known receiver."))
	}
	section(t, "What causes it", a.Causes, func(s *catalog.Step) { t.text(1, s.At, s.Service+" gets "+s.On.Title()+inParentheses(marksOf(s))) })
	section(t, "What happens next", a.Chain, func(s *catalog.Step) { t.step(1, s) })
}

func marksOf(s *catalog.Step) (marks []string) {
	if s.Maybe {
		marks = append(marks, "maybe")
	}
	if s.Loops {
		marks = append(marks, "back to the start")
	} else if s.Repeats {
		marks = append(marks, "goes on as at its other place")
	}
	return marks
}

func (t *Terminal) step(depth int, s *catalog.Step) {
	t.text(depth, s.At, s.Service+" publishes "+s.Publishes.Title()+inParentheses(marksOf(s)))
	for _, next := range s.Next {
		t.step(depth+1, next)
	}
}

func (t *Terminal) publisher(title string, p catalog.Publisher, withService bool) {
	if withService {
		title += ", by " + p.Service
	}
	t.text(1, p.At, title)
	for _, at := range p.AlsoAt {
		t.text(2, at, "also")
	}
	if !p.Through.IsZero() {
		t.text(2, p.Through, "through")
	}
}

func (t *Terminal) delivery(title string, d *catalog.Delivery, withService bool) {
	var details []string
	if withService && !d.Presumed {
		title += ", in " + d.Service
	}
	if d.Conditional {
		details = append(details, "conditional")
	}
	if d.Reason != "" {
		details = append(details, d.Reason)
	}
	t.line(1, t.paint(plain, "%s: ", title), t.paint(verdictStyles[d.Verdict], "%s", d.Verdict), t.paint(plain, "%s", inParentheses(details)), t.trailing(d.At))
	for _, at := range d.AlsoAt {
		t.text(2, at, "also")
	}
}

func (t *Terminal) binding(b *catalog.Binding) {
	hop := catalog.Hop{Kind: catalog.ByBinding, From: b.Exchange, To: b.Destination, Key: b.Key}
	t.text(1, b.Origins.Place(), hop.Describe())
}

func (t *Terminal) stoppage(s catalog.Stoppage) {
	text := s.Title() + " stops"
	if s.Elsewhere {
		text += " in part"
	}
	if s.After != nil {
		text += ", as " + s.After.Service + " publishes it after " + s.After.On.Title()
	}
	t.text(1, catalog.At{}, text+"; missed by "+prose.List(s.Receivers))
}

func (t *Terminal) failure(q *catalog.Queue) {
	outcomes, kept := q.Recovery()
	switch {
	case kept:
	case q.AutoAcked():
		outcomes = append(outcomes, "it is acknowledged on receipt, so it is lost")
	case len(q.DeadLettersTo) > 0:
		outcomes = append(outcomes, "once rejected, it can go to "+prose.List(q.DeadLettersTo))
	default:
		outcomes = append(outcomes, "no dead-letter queue is in sight, so once rejected it is dropped")
	}
	t.text(1, catalog.At{}, q.Name+": "+strings.Join(outcomes, "; "))
	for _, c := range q.Consumers {
		if !c.Requeues.IsZero() {
			t.text(2, c.Requeues, c.Service+" puts it back on the queue")
		}
	}
	if facts.IsRelayed(q.Name) {
		t.text(2, catalog.At{}, facts.RelayedQueue.Text+" stands for a queue that another process consumes for the service")
	}
}

func (t *Terminal) payload(p catalog.Type) {
	t.text(1, p.At, p.Name)
	for _, f := range p.Fields {
		var marks []string
		if f.Optional {
			marks = append(marks, "optional")
		}
		t.text(2, catalog.At{}, cmp.Or(f.JSON, f.Name)+": "+cmp.Or(f.Type, f.Kind)+inParentheses(marks))
	}
}

func (t *Terminal) usage(u catalog.Usage) {
	var fields []string
	for _, r := range u.Reads {
		fields = append(fields, r.Field)
	}
	if t.text(1, u.Type.At, u.Service+", as "+u.Type.Name); fields != nil {
		t.text(2, catalog.At{}, "reads "+strings.Join(fields, ", "))
	}
}
