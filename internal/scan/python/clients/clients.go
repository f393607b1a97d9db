// Package clients models the RabbitMQ clients of Python, and the libraries from which programs take their settings.
package clients

import (
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/python"
)

type value = interpret.Value

// The libraries, by the names under which they are imported.
const (
	pikaModule       = "pika"
	aioPikaModule    = "aio_pika"
	kombuModule      = "kombu"
	fastStreamModule = "faststream"
)

// Dialect is Python with these clients.
var Dialect = &script.Dialect{
	Language: python.Language, Title: "Python", Runtime: []string{"python", "uv"},
	IsSource: python.IsSource, IsManifest: python.IsManifest, IsEntry: python.IsEntry, Imports: python.Imports, Open: python.NewResolver,
	Signs: []string{pikaModule, kombuModule, rabbitModule},
	Sinks: interpret.Sinks{
		Names:    []string{"basic_publish", "basic_consume", "queue_bind"},
		Packages: []string{pikaModule, aioPikaModule, kombuModule, fastStreamModule},
		Anywhere: []string{
			"basic_publish", "basic_consume", "basic_get", "queue_bind", "queue_declare", "exchange_declare", "exchange_bind", "publish", "consume",
			"declare_exchange", "declare_queue", "get_exchange", "get_queue", "Consumer", "Producer", "SimpleQueue", "subscriber", "publisher",
		},
	},
	Clients: func(p *script.Program) []script.Client {
		return []script.Client{&fastStream{Program: p}, &kombu{Program: p}, &aioPika{Program: p}, pika{p}, &settings{Program: p}}
	},
}

// arg gives an argument by its place or its name, or else its default. One that the call may take from a map out of sight is unknown.
func arg(p *script.Program, c *interpret.Call, place int, name string, otherwise value) value {
	if v := c.Arg(place, name); v != nil {
		return script.Or(p.Present(v), otherwise)
	} else if others := c.OtherKeywords(); others != nil {
		return p.Index(others, interpret.Literal(name))
	}
	return otherwise
}

func flag(p *script.Program, c *interpret.Call, place int, name string, otherwise bool) *bool {
	return interpret.Flag(arg(p, c, place, name, interpret.BoolOf(otherwise)))
}

// isPassive holds for a declaration that only asks whether the thing exists.
func isPassive(p *script.Program, c *interpret.Call, place int) bool {
	return facts.IsTrue(flag(p, c, place, "passive", false))
}

var (
	empty  value = interpret.Literal("")
	direct value = interpret.Literal("direct")
	unseen       = func() value { return &interpret.List{Open: true} }
)

// constant gives the members of the enums that all the clients have, or nil.
func constant(holder, name string) value {
	switch kind := strings.ToLower(name); {
	case !script.IsFrom(holder, pikaModule, aioPikaModule, kombuModule, fastStreamModule):
	case ir.ShortName(holder) == "ExchangeType":
		return interpret.Literal(strings.ReplaceAll(kind, "_", "-"))
	case ir.ShortName(holder) == "QueueType":
		return interpret.Literal(kind)
	case ir.ShortName(holder) == "DeliveryMode" || strings.HasSuffix(kind, "_delivery_mode"):
		return map[bool]interpret.Number{true: 2, false: 1}[strings.HasPrefix(kind, "persistent")]
	}
	return nil
}

// nameOf gives the name of an exchange or a queue that is given as an object, or by that name.
func nameOf(p *script.Program, v value) value {
	return p.Each(p.Present(script.Or(v, empty)), func(v value) value {
		if o, ok := v.(*interpret.Object); ok && o.Class == nil {
			return script.Or(o.Fields["name"], empty)
		}
		return v
	})
}
