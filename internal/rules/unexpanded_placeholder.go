package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// placeholder matches the start of one as Spring, shells, Symfony, templates and printf write it.
var placeholder = regexp.MustCompile(`[$#]\{\w|%env\(|\{\{ ?\.?\w|%[sdv]\b|%!`)

var unexpandedPlaceholder = Rule{
	ID: "unexpanded-placeholder", Severity: catalog.Warning,
	Summary: "The code uses a name in which a placeholder was never filled in.",
	Explanation: "A brace is missing, or the text is in a place where nothing expands it. The broker takes it literally, " +
		"so the other end, which has the real name, is never met. With `--against`, a new one is an error.",
	Fix: "Correct the placeholder, or expand it before the name is used.",
	check: func(s *system) (findings []finding) {
		seen := map[string]bool{}
		judge := func(what string, name facts.Name, f finding) {
			unexpanded := slices.ContainsFunc(name.Parts(), func(p facts.Part) bool { return !p.Hole && placeholder.MatchString(p.Text) })
			if unexpanded && f.Service != "" && !seen[name.Text] {
				f.Message, f.Fix = fmt.Sprintf("%s uses the %s %q, whose placeholder is never filled in", f.Service, what, name.Text),
					"correct it, or expand it first"
				f.FailsWhenNew, seen[name.Text] = true, true
				findings = append(findings, f)
			}
		}
		declaredBy := func(origins catalog.Origins, f finding) finding {
			f.At, f.Service = origins.Place(), cmp.Or(origins.Services()...)
			return f
		}
		for _, e := range s.Exchanges {
			f := declaredBy(e.Origins, finding{Finding: catalog.Finding{Subject: catalog.Subject{Vhost: e.Vhost, Exchange: e.Name}}})
			judge("exchange", facts.Name{Text: e.Name, Template: e.Template}, f)
		}
		for _, q := range s.Queues {
			judge("queue", facts.Name{Text: q.Name, Template: q.Template}, about(q))
		}
		for _, b := range s.Bindings {
			if placeholder.MatchString(b.Key + " " + b.Exchange) {
				f := declaredBy(b.Origins, s.aboutBinding(b))
				f.causes = []cause{{binding: b}}
				judge("binding key", b.Name(), f)
				judge("exchange", facts.Name{Text: b.Exchange, Template: s.Exchange[sourceOf(b)].Template}, f)
			}
		}
		for _, e := range s.Events {
			if placeholder.MatchString(e.Key + " " + e.Exchange) {
				f := aboutEvent(e)
				f.causes = []cause{{event: e}}
				judge("key", e.Name(), f)
				judge("exchange", facts.Name{Text: e.Exchange, Template: !e.Unplaced && s.Exchange[exchangeOf(e)].Template}, f)
			}
		}
		return findings
	},
}
