package convention

import (
	"errors"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/config"
)

// Conventions are what a system's names and topology must be like. The zero value asks nothing.
type Conventions struct {
	// A name must fit one of its templates, if there are any.
	Exchanges, Keys, Queues []Template
	LowerCase               bool

	// OneExchange wants all events on one exchange, and OneOwner one publisher for each.
	OneExchange, OneOwner bool
	TopicExchanges        bool
	// SharedConstants wants keys taken from the contracts, and NoCommands none that gives an order.
	SharedConstants, NoCommands bool
	// DeclaredByConsumer forbids a publisher to declare another service's queue.
	DeclaredByConsumer bool
	// OwnDeadLetters wants a dead-letter exchange and a parking queue for each queue.
	OwnDeadLetters bool
	// SettingsByPolicy forbids arguments for limits and expiry.
	SettingsByPolicy bool
	// Quorum wants quorum queues with a delivery limit.
	Quorum bool
}

var presets = map[string]func() Conventions{
	"single-exchange": func() Conventions {
		return Conventions{
			Keys: templates("<context>.<entity>.<past-tense fact>.v<N>"), Queues: templates("<service>.events[<split...>]"),
			OneExchange: true, TopicExchanges: true, SharedConstants: true, NoCommands: true,
		}
	},
	"domain-exchanges": func() Conventions {
		return Conventions{
			Keys: templates("<entity>.<event>.<region>"), Queues: templates("<consumer>.<purpose>"),
			OneOwner: true, DeclaredByConsumer: true, OwnDeadLetters: true, SettingsByPolicy: true,
		}
	},
	"hierarchical": func() Conventions {
		return Conventions{Keys: templates("<entity>.<region>.<event>"), TopicExchanges: true, Quorum: true}
	},
	"vendor": func() Conventions {
		return Conventions{
			Exchanges: templates("<vendor>.<system>[.<subsystem>].v<N>.<model>.<type>"),
			Keys:      templates("<vendor>[.<rest...>]", "<system>[.<rest...>]"), Queues: templates("<word>.<rest...>"),
		}
	},
}

// Presets lists their names.
func Presets() []string { return slices.Sorted(maps.Keys(presets)) }

// Preset gives the conventions with a name, or none.
func Preset(name string) (c Conventions) {
	if preset := presets[name]; preset != nil {
		c = preset()
		c.LowerCase = true
	}
	return c
}

// Chosen gives a configuration's preset, with its own templates in the place of the preset's.
func Chosen(chosen config.Conventions) (Conventions, error) {
	c := Preset(chosen.Preset)
	replace := func(target *[]Template, own []string) (err error) {
		if own != nil {
			*target, err = parseAll(own)
		}
		return err
	}
	err := errors.Join(replace(&c.Exchanges, chosen.Exchanges), replace(&c.Keys, chosen.Keys), replace(&c.Queues, chosen.Queues))
	return c, err
}

func parseAll(texts []string) (parsed []Template, err error) {
	for _, text := range texts {
		t, err := Parse(text)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, t)
	}
	return parsed, nil
}

func templates(texts ...string) []Template {
	parsed, err := parseAll(texts)
	if err != nil {
		panic(err) // the presets are tested
	}
	return parsed
}
