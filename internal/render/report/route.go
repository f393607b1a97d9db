package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Route prints each queue that a message reaches, with the way there and the way on.
func (t *Terminal) Route(r *catalog.Route) error {
	subject := strconv.Quote(r.Key) + " on " + catalog.ExchangeTitle(r.Exchange)
	if r.Vhost != "/" {
		subject += " in vhost " + r.Vhost
	}
	switch {
	case r.Refused != "":
		t.line(0, t.paint(red, "%s is refused: %s", subject, r.Refused))
	case len(r.Arrivals)+len(r.Leaves) == 0:
		t.line(0, t.paint(red, "%s reaches no queue", subject))
	case len(r.MaybeQueues) > 0:
		t.line(0, t.paint(bold, "%s reaches %s, and may reach %d more", subject, prose.Count(len(r.Queues), "queue"), len(r.MaybeQueues)))
	default:
		t.line(0, t.paint(bold, "%s reaches %s", subject, prose.Count(len(r.Queues), "queue")))
	}
	for _, a := range r.Arrivals {
		t.arrival(a, r.Vhost)
	}
	for _, hop := range r.Leaves {
		t.line(0)
		t.note(0, catalog.Note{At: hop.At, Message: hop.Describe() + ", outside this broker"})
	}
	for _, end := range r.DeadEnds {
		t.deadEnd(end)
	}
	if len(r.Caveats) > 0 {
		t.line(0)
	}
	for _, n := range r.Caveats {
		t.line(0, t.place(faint, n.At), t.paint(yellow, "note:"), t.paint(plain, " %s", n.Message))
	}
	return t.err
}

func (t *Terminal) arrival(a catalog.Arrival, vhost string) {
	var marks []string
	if a.Vhost != vhost {
		marks = append(marks, "in vhost "+a.Vhost)
	}
	if a.Role != "" {
		marks = append(marks, string(a.Role)+" queue")
	}
	if a.Conditional {
		marks = append(marks, "conditional")
	}
	if a.State != "" {
		marks = append(marks, string(a.State))
	}
	t.line(0)
	t.line(0, t.paint(bold, "%s", a.Queue), t.paint(plain, "%s", inParentheses(marks)))
	for _, hop := range a.Via {
		described := hop.Describe()
		if hop.Binding != nil && len(hop.Binding.Arguments) > 0 {
			described += " and " + strings.TrimPrefix(fmt.Sprint(map[string]any(hop.Binding.Arguments)), "map")
		}
		t.note(1, catalog.Note{At: hop.At, Message: described})
	}
	for _, v := range a.Verdicts {
		d := catalog.Delivery{Service: v.Service, Verdict: facts.Verdict(v.Verdict), Reason: v.Reason, Presumed: v.Presumed}
		t.line(1, t.place(faint, v.At), t.paint(verdictStyles[d.Verdict], "%s", d.Describe()))
	}
	for _, sentence := range a.Recovery {
		t.line(1, t.paint(plain, "if it fails: %s", sentence))
	}
	if len(a.OnRejection) == 0 && a.Role != catalog.Parking && !a.Kept {
		t.line(1, t.paint(plain, "if rejected: dropped; no source gives the queue a dead-letter exchange"))
	}
	for i, step := range a.OnRejection {
		when := "if rejected"
		if i > 0 {
			when = "then from " + step.From
		} else if a.Role == catalog.Delay || a.Role == catalog.Retry {
			when = "on expiry"
		}
		t.line(1, t.paint(plain, "%s: %s", when, describeDeadLettering(step)))
	}
}

var verdictStyles = map[facts.Verdict]style{facts.Handled: green, facts.Unhandled: red, facts.Unknown: yellow}

func inParentheses(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

func describeDeadLettering(step catalog.DeadLettering) string {
	target := strings.Join(step.Queues, ", ")
	if target == "" {
		target = "no queue, so it is lost"
	}
	var details []string
	for _, s := range step.Settings {
		switch number, isNumber := s.Value.(float64); {
		case isNumber:
			details = append(details, s.Name+" "+strconv.FormatFloat(number, 'f', -1, 64))
		case s.Policy != "" && s.Name == "dead-letter-exchange":
			details = append(details, "by policy "+s.Policy)
		}
	}
	return fmt.Sprintf("%q on %s reaches %s%s", step.Key, catalog.ExchangeTitle(step.Exchange), target, inParentheses(details))
}

func (t *Terminal) deadEnd(end catalog.DeadEnd) {
	t.line(0)
	switch {
	case end.Exchange == "":
		t.line(0, t.paint(plain, "no queue is named %q", end.Key))
	case len(end.Nearest) == 0:
		t.line(0, t.paint(plain, "%s has no bindings", end.Exchange))
	default:
		t.line(0, t.paint(plain, "no binding of %s matches; the nearest:", end.Exchange))
	}
	for _, miss := range end.Nearest {
		t.note(1, catalog.Note{At: miss.At, Message: fmt.Sprintf("%s is bound with %q: %s", miss.Destination, miss.Key, miss.Difference)})
	}
}
