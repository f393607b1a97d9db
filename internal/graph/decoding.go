package graph

import (
	"fmt"
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var formatNames = map[facts.BodyFormat]string{
	facts.Portable: "JSON or the like", facts.PHPObjects: "a serialized PHP object", facts.JavaObjects: "a serialized Java object",
}

// undecodable gives the publishes whose messages none of a service's consumers on a queue gets as far as a handler.
func (g *Graph) undecodable(consumers []consumer, sent []publish) (all []catalog.Undecodable) {
	for _, p := range sent {
		var failure catalog.Undecodable
		for _, c := range consumers {
			if failure = g.decode(c.Decoder, p); failure.Why == "" {
				break
			}
		}
		if failure.Why != "" {
			failure.Publisher, failure.At = p.service, catalog.At(p.At)
			all = union(all, []catalog.Undecodable{failure})
		}
	}
	return all
}

// decode gives zero unless the message is known to fail.
func (g *Graph) decode(d *facts.Decoder, p publish) catalog.Undecodable {
	switch {
	case d == nil || p.Failed:
	case p.Format != "" && p.Format != d.Format:
		return catalog.Undecodable{Why: fmt.Sprintf("it is sent as %s, which %s cannot read", formatNames[p.Format], d.Name), Fix: d.Remedy}
	case d.Header != "" && p.Headers.Lacks(d.Header):
		return catalog.Undecodable{
			Why: fmt.Sprintf("it is sent without the header %s, from which %s takes the class", d.Header, d.Name),
			Fix: fmt.Sprintf("set the header %s to the class's full name, or %s", d.Header, d.Remedy),
		}
	case d.Field != "" && g.lacksField(p, d.Field):
		return catalog.Undecodable{
			Why: fmt.Sprintf("its body has no field %q, by which %s chooses the handler", d.Field, d.Name),
			Fix: fmt.Sprintf(`send it as {%q: KEY, "data": PAYLOAD}, or %s`, d.Field, d.Remedy),
		}
	case d.Trust != nil:
		for _, c := range p.Carries {
			trusts := func(pattern string) bool {
				matched, err := path.Match(pattern, c.Value)
				return matched || err != nil
			}
			if (c.Field == facts.FieldClass || c.Field == facts.FieldHeader && c.Path == d.Header) && !slices.ContainsFunc(d.Trust.Classes, trusts) {
				return catalog.Undecodable{Why: fmt.Sprintf("%s does not trust the class %s", d.Name, c.Value), Unless: d.Trust.Unless, Fix: d.Trust.Remedy}
			}
		}
	}
	return catalog.Undecodable{}
}

// lacksField reports whether a body is sure not to have a field.
func (g *Graph) lacksField(p publish, name string) bool {
	if len(p.Payloads) == 0 || slices.ContainsFunc(p.Carries, func(c facts.Carried) bool { return c.Field == facts.FieldBody && c.Path == name }) {
		return false
	}
	i := slices.IndexFunc(g.facts.Types, func(t facts.Type) bool { return t.ID == p.Payloads[0] })
	return i >= 0 && !g.facts.Types[i].Open && !slices.ContainsFunc(g.facts.Types[i].Fields, func(f facts.TypeField) bool { return f.JSON == name })
}

// allFail reports whether each of the publishes is sure to be among the failures.
func allFail(sent []publish, failures []catalog.Undecodable) bool {
	return len(sent) > 0 && !slices.ContainsFunc(sent, func(p publish) bool {
		return !slices.ContainsFunc(failures, func(f catalog.Undecodable) bool { return f.At == catalog.At(p.At) && f.Unless == "" })
	})
}

// unwritable gives the publishes that throw before anything is sent.
func (g *Graph) unwritable() (problems []catalog.Problem) {
	for _, s := range g.facts.Services {
		for _, p := range s.Publishes {
			if why := p.Unwritable; why != nil {
				problems = append(problems, catalog.Problem{
					Kind: catalog.Unwritable, Subject: catalog.Subject{Vhost: g.vhostOf[s.Name], Service: s.Name, Exchange: p.Exchange.Text,
						Key: p.Key.Text, Detail: "send"},
					Note: catalog.Note{At: catalog.At(p.At),
						Message: fmt.Sprintf("%s cannot write the message for %q, so the call throws", s.Name, p.Key.Text)},
					Related: []catalog.Note{{At: catalog.At(why.At), Message: why.Message}}, Fix: why.Fix,
				})
			}
		}
	}
	return problems
}
