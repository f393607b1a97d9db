package graph

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

type directive struct {
	facts.Directive
	// matched is set once it names something, and applied once it changes something.
	matched, applied bool
}

func (d *directive) staleness() string {
	switch {
	case d.applied:
		return ""
	case len(d.Services) == 0:
		return "no service runs the code that it stands on"
	case d.Kind == facts.DirectivePublishes:
		return "the publish is now found in the code"
	case d.matched:
		return "the event is handled without it"
	}
	return "no such event reaches the service"
}

func (d *directive) covers(at facts.Position) bool {
	return at.File == d.At.File && d.At.Line <= at.Line && at.Line <= d.LastLine
}

// names also takes a message's type for its key, as several types may share one.
func (d *directive) names(m message) bool {
	return m.compareWith(facts.Subject{Field: facts.FieldKey}, facts.OpTopic, m.key, d.Key) == routing.Yes ||
		slices.ContainsFunc(m.carries, func(c facts.Carried) bool { return routing.MatchTopic(d.Key, facts.Literal(c.Value)) == routing.Yes })
}

func (g *Graph) readDirectives() {
	g.directivesOf = map[string][]*directive{}
	for _, d := range g.facts.Directives {
		added := &directive{Directive: d}
		g.directives = append(g.directives, added)
		for _, service := range d.Services {
			g.directivesOf[service] = append(g.directivesOf[service], added)
		}
	}
}

// declaredPublishes gives what a service's directives add to its publishes.
func (g *Graph) declaredPublishes(s facts.Service) (publishes []facts.Publish) {
	for _, d := range g.directivesOf[s.Name] {
		if d.Kind != facts.DirectivePublishes {
			continue
		}
		p := facts.Publish{Key: d.Key, Exchange: facts.NameOf(facts.Part{Text: "exchange", Hole: true})}
		if i := slices.IndexFunc(s.Publishes, func(p facts.Publish) bool { return d.covers(p.At) }); i >= 0 {
			p.ID, p.Exchange, p.Payloads = s.Publishes[i].ID, s.Publishes[i].Exchange, s.Publishes[i].Payloads
		}
		if p.At, p.Inferred = d.At, "declared by a directive"; d.Exchange != "" {
			p.Exchange = facts.Literal(d.Exchange)
		}
		found := func(seen facts.Publish) bool {
			return seen.Key.Shape() == p.Key.Shape() && (d.Exchange == "" || seen.Exchange == p.Exchange)
		}
		if !slices.ContainsFunc(s.Publishes, found) {
			d.applied, publishes = true, append(publishes, p)
		}
	}
	return publishes
}

// settled reports whether an unresolved part has been declared, or does not matter.
func (g *Graph) settled(s facts.Service, u facts.Unresolved) bool {
	ignoresKey := func(exchange facts.Name) bool {
		return u.Part == "key" && ignoresKeys(g.network.Exchange(topology.Ref{Vhost: g.vhostOf[s.Name], Name: g.names.exchange(s.Name, exchange)}))
	}
	switch u.Kind {
	case "publish":
		return slices.ContainsFunc(g.directivesOf[s.Name], func(d *directive) bool { return d.Kind == facts.DirectivePublishes && d.covers(u.At) }) ||
			slices.ContainsFunc(s.Publishes, func(p facts.Publish) bool { return p.At == u.At && p.Key.Unresolved() && ignoresKey(p.Exchange) })
	case "binding":
		return slices.ContainsFunc(s.Bindings, func(b facts.Binding) bool { return b.At == u.At && b.Key.Unresolved() && ignoresKey(b.Exchange) })
	}
	return false
}

// corrected applies a service's handles and ignore directives to an outcome.
func (g *Graph) corrected(outcome facts.Outcome, service, queue string, m message) facts.Outcome {
	for _, d := range g.directivesOf[service] {
		if d.Kind == facts.DirectivePublishes || d.Queue != "" && d.Queue != queue || !d.names(m) {
			continue
		}
		if d.matched = true; outcome.Verdict == facts.Handled || outcome.Verdict == facts.Ignored && outcome.Reason != filterReason {
			continue
		}
		d.applied = true
		if outcome = (facts.Outcome{Verdict: facts.Ignored, At: d.At, Reason: d.Reason}); d.Kind == facts.DirectiveHandles {
			outcome.Verdict, outcome.Reason = facts.Handled, "declared by a directive"
		}
	}
	return outcome
}
