package pipeline

import (
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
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

func clientRow(l config.Library) clients.Row {
	return clients.Row{
		Call: l.Call, Does: clients.Action(l.Does),
		Exchange: clients.Arg(l.Exchange), Key: clients.Arg(l.Key), Queue: clients.Arg(l.Queue), Handler: clients.Arg(l.Handler),
		Type: clients.Arg(l.Type), Body: clients.Arg(l.Body), Headers: clients.Arg(l.Headers), Arguments: clients.Arg(l.Arguments),
	}
}

func clientRows(libraries []config.Library) (rows []clients.Row) {
	for _, l := range libraries {
		rows = append(rows, clientRow(l))
	}
	return rows
}
