package config

import (
	"cmp"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Ignore lets the findings pass that fit all of its parts that are set.
type Ignore struct {
	Rules []string
	// Service, Queue and Exchange may hold * and ?, and Key may be a topic pattern.
	Service, Queue, Exchange, Key string
	Reason                        string
	At                            catalog.At
}

// Retirement names events that should be gone, by a key or a topic pattern.
type Retirement struct{ Key, Reason string }

// Conventions chooses the naming conventions. The zero value asks for none.
type Conventions struct {
	Preset string
	// A list of templates that is not nil replaces the preset's, even if it is empty.
	Exchanges, Keys, Queues []string
}

func (r *reader) rule(n *yaml.Node) Rule {
	rule, err := r.known.Rule(r.text(n))
	r.check(n, err)
	return rule
}

func (r *reader) rules(n *yaml.Node) map[string]catalog.Severity {
	severities := map[string]catalog.Severity{}
	r.entries(n, func(key, value *yaml.Node) {
		rule := r.rule(key)
		severities[rule.ID] = catalog.Severity(r.oneOf(value, "error", "warning", "note", "off"))
		if rule.Always != "" && severities[rule.ID] != rule.Always {
			r.fail(value, "%s is always an %s: remove this line", rule.ID, rule.Always)
		}
	})
	return severities
}

func (r *reader) ignore(n *yaml.Node) Ignore {
	i, before := Ignore{At: catalog.At{File: r.path, Line: n.Line}}, len(r.errs)
	glob := func(target *string) func(*yaml.Node) {
		return func(n *yaml.Node) {
			*target = r.text(n)
			if _, err := path.Match(*target, ""); err != nil {
				r.fail(n, `%q is not a valid pattern: put \ before a [ that is part of the name`, *target)
			}
		}
	}
	r.fields(n, fields{
		"rule": func(n *yaml.Node) {
			for _, item := range items(n) {
				i.Rules = append(i.Rules, r.rule(item).ID)
			}
		},
		"service": glob(&i.Service), "queue": glob(&i.Queue), "exchange": glob(&i.Exchange), "key": r.into(&i.Key), "reason": r.into(&i.Reason),
	})
	switch {
	case len(r.errs) > before:
	case strings.TrimSpace(i.Reason) == "":
		r.fail(n, "this ignore has no reason: add reason: and say why the finding is acceptable")
	case i.Rules == nil && i.Service+i.Queue+i.Exchange+i.Key == "":
		r.fail(n, "this ignore would hide everything: give it a rule, service, queue, exchange or key")
	}
	return i
}

// retired reads keys with their reasons, or a plain list of keys.
func (r *reader) retired(n *yaml.Node) (all []Retirement) {
	const unexplained = "it is listed in the configuration"
	if n.Kind == yaml.MappingNode {
		r.entries(n, func(key, reason *yaml.Node) {
			all = append(all, Retirement{Key: key.Value, Reason: cmp.Or(r.text(reason), unexplained)})
		})
		return all
	}
	for _, key := range r.list(n) {
		all = append(all, Retirement{Key: key, Reason: unexplained})
	}
	return all
}

// conventions reads a preset's name, or a mapping whose templates replace the preset's.
func (r *reader) conventions(n *yaml.Node) (c Conventions) {
	preset := func(n *yaml.Node) { c.Preset = r.oneOf(n, r.known.Presets...) }
	if n.Kind == yaml.ScalarNode && !yamlfile.IsNull(n) {
		preset(n)
		return c
	}
	r.fields(n, fields{
		"preset":    preset,
		"exchanges": func(n *yaml.Node) { c.Exchanges = r.templates(n) },
		"keys":      func(n *yaml.Node) { c.Keys = r.templates(n) },
		"queues":    func(n *yaml.Node) { c.Queues = r.templates(n) },
	})
	return c
}

func (r *reader) templates(n *yaml.Node) []string {
	all := []string{}
	for _, item := range items(n) {
		text := r.text(item)
		r.check(item, r.known.CheckTemplate(text))
		all = append(all, text)
	}
	return all
}
