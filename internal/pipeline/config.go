package pipeline

import (
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// ReadConfig reads a configuration file, and holds it against what the phases accept.
func ReadConfig(path string) (config.Config, error) {
	return config.Read(path, config.Vocabulary{
		Rule:    findRule,
		Presets: convention.Presets(),
		CheckTemplate: func(text string) error {
			_, err := convention.Parse(text)
			return err
		},
		CheckLibrary: func(l config.Library) error { return clientRow(l).Check() },
	})
}

func findRule(id string) (config.Rule, error) {
	rule, err := rules.Find(id)
	if rule.Fixed {
		return config.Rule{ID: rule.ID, Always: rule.Severity}, err
	}
	return config.Rule{ID: rule.ID}, err
}

func clientRow(l config.Library) rows.Row {
	return rows.Row{
		Call: l.Call, Does: rows.Action(l.Does),
		Exchange: rows.Arg(l.Exchange), Key: rows.Arg(l.Key), Queue: rows.Arg(l.Queue), Handler: rows.Arg(l.Handler),
		Type: rows.Arg(l.Type), Body: rows.Arg(l.Body), Headers: rows.Arg(l.Headers), Arguments: rows.Arg(l.Arguments),
	}
}

func clientRows(libraries []config.Library) (rows []rows.Row) {
	for _, l := range libraries {
		rows = append(rows, clientRow(l))
	}
	return rows
}
