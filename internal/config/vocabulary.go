package config

import "github.com/evcatalog/evcatalog/internal/model/catalog"

// Vocabulary is what the phases accept. Read asks it as it goes, so that each mistake gets its line.
type Vocabulary struct {
	// Rule finds a rule by its ID, in any letter case.
	Rule func(id string) (Rule, error)
	// Presets names the sets of conventions.
	Presets       []string
	CheckTemplate func(text string) error
	CheckLibrary  func(Library) error
}

// Rule is what a configuration must know of a rule.
type Rule struct {
	ID string
	// Always is the severity of a rule that can have no other, and empty for the rest.
	Always catalog.Severity
}
