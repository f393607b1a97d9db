package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var undecodableMessage = Rule{
	ID: "undecodable-message", Severity: catalog.Error,
	Summary: "A consumer's framework cannot read what a publisher sends, or the publisher's cannot write it.",
	Explanation: "The two ends use different serializers or converters, a header that names the class is missing, or the class is not trusted. " +
		"The message fails before any handler sees it, so no `handles` directive helps. It is a warning where a deployment could make it work, " +
		"or the message may not arrive. Serializers and converters of a project's own are left out.",
	Fix: "Use one format at both ends, send the header, or trust the package.",
	check: func(s *system) []finding {
		findings := problemsOf("", catalog.Unwritable)(s)
		// One setting is wrong for all that one service sends to another.
		type mismatch struct {
			subscription
			publisher, fix, unless string
			sure                   bool
		}
		var failing grouped[mismatch, catalog.Receipt]
		first := map[mismatch]catalog.Undecodable{}
		for _, e := range s.Events {
			for _, r := range e.Receipts() {
				for _, u := range r.Undecodable {
					m := mismatch{subscription{r.QueueRef(), r.Service}, u.Publisher, u.Fix, u.Unless, !r.Conditional && r.Doubt == "" && !e.Assumed}
					if known := failing.values[m]; len(known) == 0 {
						first[m] = u
					} else if known[len(known)-1] == r {
						continue
					}
					failing.add(m, r)
				}
			}
		}
		for m, receipts := range failing.all {
			f := describeUndecodable(first[m], receipts)
			if !m.sure || m.unless != "" {
				f.Severity = catalog.Warning
			}
			findings = append(findings, f)
		}
		return findings
	},
}

func describeUndecodable(u catalog.Undecodable, receipts []catalog.Receipt) finding {
	f := aboutDelivery(receipts[0])
	var events []string
	for _, r := range receipts {
		f.Keys, events, f.causes = append(f.Keys, r.Event.Key), append(events, r.Event.Quoted()), append(f.causes, cause{delivery: r.Delivery})
	}
	f.Key, f.Detail, f.Fix = "", u.Publisher, u.Fix
	f.Message = fmt.Sprintf("%s cannot decode %s from %s", f.Service, prose.List(events), u.Publisher)
	if f.note(u.At, u.Why); u.Unless != "" {
		f.Message += ", unless " + u.Unless
	}
	return f
}

// neverDecoded reports whether a gap is wholly that no message gets as far as a handler.
func neverDecoded(d *catalog.Delivery) bool {
	return d.Verdict == facts.Unhandled && len(d.Undecodable) > 0 && !slices.ContainsFunc(d.Missed, func(miss catalog.Miss) bool {
		return !slices.ContainsFunc(d.Undecodable, func(u catalog.Undecodable) bool { return u.Why == miss.Reason })
	})
}
