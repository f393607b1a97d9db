package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

const declaredReason = "declared in the configuration"

// declaration reads the keys by which an entry says what a service does. Positions have lines, and no file yet.
func (r *reader) declaration(into *facts.Service) fields {
	each := func(read func(item *yaml.Node, at facts.Evidence)) func(*yaml.Node) {
		return func(n *yaml.Node) {
			into.Declared = true
			for _, item := range items(n) {
				read(item, facts.Evidence{At: facts.Position{Line: item.Line}})
			}
		}
	}
	return fields{
		"publishes": each(func(item *yaml.Node, at facts.Evidence) {
			exchange, queue, keys := r.route(item)
			if (exchange == "") == (queue == "") || queue != "" && keys != nil {
				r.fail(item, "give the exchange and the keys that it publishes, or only the queue that it sends to by name")
			}
			for _, key := range orEmptyKey(keys, queue) {
				into.Publishes = append(into.Publishes, facts.Publish{Evidence: at, Exchange: facts.Literal(exchange), Key: key})
			}
		}),
		"binds": each(func(item *yaml.Node, at facts.Evidence) {
			exchange, queue, keys := r.route(item)
			if exchange == "" || queue == "" {
				r.fail(item, "a binding needs an exchange and a queue")
			}
			for _, key := range orEmptyKey(keys, "") {
				into.Bindings = append(into.Bindings,
					facts.Binding{Evidence: at, Exchange: facts.Literal(exchange), Destination: facts.Literal(queue), Key: key})
			}
		}),
		"consumes": each(func(item *yaml.Node, at facts.Evidence) {
			into.Consumers = append(into.Consumers, r.consumer(item, at))
		}),
	}
}

func (r *reader) route(n *yaml.Node) (exchange, queue string, keys []facts.Name) {
	readKeys := func(n *yaml.Node) {
		for _, key := range r.list(n) {
			keys = append(keys, facts.Written(key))
		}
	}
	r.fields(n, fields{"exchange": r.into(&exchange), "queue": r.into(&queue), "keys": readKeys, "key": readKeys})
	return exchange, queue, keys
}

func orEmptyKey(keys []facts.Name, otherwise string) []facts.Name {
	if keys == nil {
		return []facts.Name{facts.Literal(otherwise)}
	}
	return keys
}

// consumer takes a queue's name alone for a consumer of which nothing more is known.
func (r *reader) consumer(n *yaml.Node, at facts.Evidence) facts.Consumer {
	c := facts.Consumer{Evidence: at}
	c.Dispatch.Default = facts.Outcome{Verdict: facts.Unknown, At: at.At, Reason: "the configuration does not say what it handles"}
	branches := func(verdict facts.Verdict) func(*yaml.Node) {
		return func(n *yaml.Node) {
			c.Dispatch.Default.Verdict, c.Dispatch.Default.Reason = facts.Unhandled, ""
			for _, item := range items(n) {
				when := facts.Condition{Op: facts.OpEquals, Subject: facts.Subject{Field: facts.FieldKey}, Values: []facts.Name{facts.Written(r.text(item))}}
				if when.Values[0].IsPattern() {
					when.Op = facts.OpTopic
				}
				outcome := facts.Outcome{Verdict: verdict, At: facts.Position{Line: item.Line}, Reason: declaredReason}
				c.Dispatch.Branches = append(c.Dispatch.Branches, facts.Branch{When: when, Outcome: outcome})
			}
		}
	}
	if n.Kind == yaml.ScalarNode {
		c.Queue.Text = r.text(n)
	} else {
		r.fields(n, fields{"queue": r.into(&c.Queue.Text), "handles": branches(facts.Handled), "ignores": branches(facts.Ignored)})
	}
	if c.Queue.Text == "" {
		r.fail(n, "a consumer needs a queue")
	}
	return c
}

// Declare adds the services that the configuration describes. They no longer count as unread.
func (c Config) Declare(found facts.Facts) facts.Facts {
	for _, entry := range c.Services {
		if !entry.Declares.Declared {
			continue
		}
		s := entry.declaredAt(c.Shown)
		s.Name, s.Dir = path.Base(entry.Match), path.Dir(c.Shown)
		found.Problems = slices.DeleteFunc(slices.Clone(found.Problems), func(p facts.Problem) bool {
			described := p.Program.Name != "" && entry.matches(p.Program.Name, p.Program.Dir.File)
			if described {
				s.Name, s.Dir, s.Language = p.Program.Name, p.Program.Dir.File, cmp.Or(s.Language, p.Program.Language)
			}
			return described
		})
		found.Services = slices.Clone(found.Services)
		if i := slices.IndexFunc(found.Services, func(read facts.Service) bool { return entry.matches(read.Name, read.Dir) }); i < 0 {
			found.Services = append(found.Services, s)
		} else if !found.Services[i].Declared { // or else its own repository's facts have brought the same
			found.Services[i].Absorb(s)
		}
	}
	return found
}

// declaredAt gives a copy of the declaration whose positions are in a file.
func (s Service) declaredAt(file string) facts.Service {
	d := s.Declares
	d.Publishes, d.Bindings, d.Consumers = slices.Clone(d.Publishes), slices.Clone(d.Bindings), slices.Clone(d.Consumers)
	for i := range d.Publishes {
		d.Publishes[i].At.File = file
	}
	for i := range d.Bindings {
		d.Bindings[i].At.File = file
	}
	for i := range d.Consumers {
		c := &d.Consumers[i]
		c.At.File, c.Dispatch.Default.At.File, c.Dispatch.Branches = file, file, slices.Clone(c.Dispatch.Branches)
		for j := range c.Dispatch.Branches {
			c.Dispatch.Branches[j].At.File = file
		}
	}
	return d
}

func isPattern(match string) bool { return strings.ContainsAny(match, "*?[") }
