// Package starter writes a first configuration from what a scan found.
package starter

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

// starter writes every name in double quotes, so that none can end a comment or a value.
type starter struct{ strings.Builder }

func (s *starter) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// Text gives the text of a first configuration for a file in dir. It changes no
// result: it holds the settings that were given, and the rest is commented out.
func Text(c *catalog.Catalog, given config.Config, dir string) string {
	var s starter
	var names []string
	for _, service := range c.Services {
		names = append(names, service.Name)
	}
	s.line("# Every key is optional. The scan found %s and %s.", prose.Count(len(c.Services), "service"), prose.Count(len(c.Events), "event"))
	s.line("version: %s", config.Version)
	s.sources(c, given, dir)
	if hasServices := s.values(c); !hasServices && len(names) > 0 {
		s.line("\n# To rename, merge or exclude %s:\n# services:\n#   %q: {rename: NAME}", prose.QuotedList(names), names[0])
	}
	s.findings(c)
	s.conventions(c)
	return s.String()
}

func quoted(items []string) string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(all, ", ") + "]"
}

// sources leaves out the broker: its URL may hold a password, and every job would then read it.
func (s *starter) sources(c *catalog.Catalog, given config.Config, dir string) {
	var files []string
	for _, path := range given.Definitions {
		if path != "-" {
			files = append(files, relativeTo(dir, path))
		}
	}
	if files != nil {
		s.line("\ndefinitions: %s", quoted(files))
	} else {
		s.line("\n# Bindings and policies that are kept outside the code:\n# definitions: [rabbitmq/definitions.json]")
	}
	if len(given.Facts) > 0 {
		s.line("facts: %s", quoted(allRelativeTo(dir, given.Facts)))
	}
	if len(given.ExpectedServices) > 0 {
		s.line("expected-services: %s", quoted(given.ExpectedServices))
	}
	if given.Repository != "" {
		s.line("repository: %q", given.Repository)
	}
	if given.Contracts != nil {
		s.line("contracts: %s", quoted(given.Contracts))
	} else if len(c.Contracts) == 0 {
		s.line("\n# No package is named contracts. If one holds the routing keys, name it:\n# contracts: [pkg/events]")
	}
	if len(given.Tags) > 0 {
		s.line("tags: %s", quoted(given.Tags))
	}
	if given.Profile != "" {
		s.line("profile: %q", given.Profile)
	} else if len(c.Profiles.Others) > 0 {
		s.line("\n# Names differ between environments. To read one of %s:\n# profile: %q", quoted(c.Profiles.Others), c.Profiles.Others[0])
	}
	if len(given.EnvFiles) > 0 {
		s.line("env-file: %s", quoted(allRelativeTo(dir, given.EnvFiles)))
	}
	if given.NoDiscover {
		s.line("no-discover: true")
	}
	if given.Vhost != "" {
		s.line("vhost: %q", given.Vhost)
	}
	if given.Exchange != "" {
		s.line("exchange: %q", given.Exchange)
	}
}

func allRelativeTo(dir string, paths []string) (relative []string) {
	for _, path := range paths {
		relative = append(relative, relativeTo(dir, path))
	}
	return relative
}

func relativeTo(dir, path string) string {
	dir, _ = filepath.Abs(dir)
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (s *starter) findings(c *catalog.Catalog) {
	groups := catalog.ByRule(c.Findings)
	if len(groups) == 0 {
		return
	}
	s.line("\n# To pass today's findings and fail on new ones, run evcatalog check --write-baseline evcatalog-baseline.json")
	s.line("# baseline: evcatalog-baseline.json\n\n# error, warning, note or off; evcatalog rules explains them.\n# rules:")
	seen := map[string]bool{}
	for _, group := range groups {
		if f := group[0]; !seen[f.Rule] {
			seen[f.Rule] = true
			s.line("#   %s: %s  # %s", f.Rule, f.Severity, prose.Count(len(group), "finding"))
		}
	}
	s.line("\n# ignore:\n#   - rule: %s", c.Findings[0].Rule)
	for _, part := range [][2]string{{"service", c.Findings[0].Service}, {"key", c.Findings[0].Key}} {
		if part[1] != "" {
			s.line("#     %s: %q", part[0], part[1])
		}
	}
	s.line("#     reason: why this is acceptable")
}

// conventions suggests the preset that adds the fewest findings.
func (s *starter) conventions(c *catalog.Catalog) {
	best, fewest := "", 0
	for _, name := range convention.Presets() {
		trial := *c
		rules.Check(&trial, rules.Settings{Conventions: convention.Preset(name)})
		breaches := len(slices.DeleteFunc(trial.Findings, func(f catalog.Finding) bool { return !rules.IsConvention(f.Rule) }))
		if best == "" || breaches < fewest {
			best, fewest = name, breaches
		}
	}
	s.line("\n# Of the presets %s,\n# this one fits best, with %s:", strings.Join(convention.Presets(), ", "), prose.Count(fewest, "finding"))
	s.line("# conventions: %s", best)
}
