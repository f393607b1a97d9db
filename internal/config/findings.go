package config

import (
	"cmp"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/graph"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

func (r *reader) rule(n *yaml.Node) rules.Rule {
	rule, err := rules.Find(r.text(n))
	if err != nil {
		r.fail(n, "%v", err)
	}
	return rule
}

func (r *reader) rules(n *yaml.Node) map[string]catalog.Severity {
	severities := map[string]catalog.Severity{}
	r.entries(n, func(key, value *yaml.Node) {
		rule := r.rule(key)
		severities[rule.ID] = catalog.Severity(r.oneOf(value, "error", "warning", "note", "off"))
		if rule.Fixed && severities[rule.ID] != rule.Severity {
			r.fail(value, "%s is always an %s: remove this line", rule.ID, rule.Severity)
		}
	})
	return severities
}

func (r *reader) ignore(n *yaml.Node) rules.Ignore {
	i, before := rules.Ignore{At: catalog.At{File: r.path, Line: n.Line}}, len(r.errs)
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
func (r *reader) retired(n *yaml.Node) (all []graph.Retirement) {
	const unexplained = "it is listed in the configuration"
	if n.Kind == yaml.MappingNode {
		r.entries(n, func(key, reason *yaml.Node) {
			all = append(all, graph.Retirement{Key: key.Value, Reason: cmp.Or(r.text(reason), unexplained)})
		})
		return all
	}
	for _, key := range r.list(n) {
		all = append(all, graph.Retirement{Key: key, Reason: unexplained})
	}
	return all
}

// conventions reads a preset's name, or a mapping whose templates replace the preset's.
func (r *reader) conventions(n *yaml.Node) (c convention.Conventions) {
	preset := func(n *yaml.Node) { c = convention.Preset(r.oneOf(n, convention.Presets()...)) }
	if n.Kind == yaml.ScalarNode && !yamlfile.IsNull(n) {
		preset(n)
		return c
	}
	own := map[*[]convention.Template]*yaml.Node{}
	templates := func(target *[]convention.Template) func(*yaml.Node) { return func(n *yaml.Node) { own[target] = n } }
	r.fields(n, fields{"preset": preset, "exchanges": templates(&c.Exchanges), "keys": templates(&c.Keys), "queues": templates(&c.Queues)})
	for _, target := range []*[]convention.Template{&c.Exchanges, &c.Keys, &c.Queues} {
		if own[target] != nil {
			*target = r.templates(own[target])
		}
	}
	return c
}

func (r *reader) templates(n *yaml.Node) (all []convention.Template) {
	for _, item := range items(n) {
		t, err := convention.Parse(r.text(item))
		if err != nil {
			r.fail(item, "%v", err)
		}
		all = append(all, t)
	}
	return all
}
