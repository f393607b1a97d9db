package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// CheckExpected gives an error if an expected service is missing: its gaps would go unseen.
func (c Config) CheckExpected(services []facts.Service) error {
	found := map[string]bool{}
	for _, s := range services {
		found[strings.ToLower(s.Name)] = true
	}
	var others, missing []string
	for _, s := range services {
		if !slices.Contains(c.ExpectedServices, s.Name) {
			others = append(others, s.Name)
		}
	}
	for _, name := range c.ExpectedServices {
		if found[strings.ToLower(name)] {
			continue
		}
		described := fmt.Sprintf("%q", name)
		nearest, edits := spelling.Nearest(name, others)
		if i := slices.IndexFunc(others, func(other string) bool { return strings.HasSuffix(other, "-"+name) }); i >= 0 {
			described += fmt.Sprintf(" (there is %q)", others[i])
		} else if edits >= 0 && edits <= 2 && nearest != "" {
			described += fmt.Sprintf(" (there is %q)", nearest)
		}
		missing = append(missing, described)
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("expected services are missing: %s. Pass their facts with --facts, scan their folders, or take them out of expected-services",
		strings.Join(missing, ", "))
}
