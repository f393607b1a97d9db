// Package node models the RabbitMQ clients of Node, and as much of Nest as they need.
package node

import (
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/script"
	"github.com/evcatalog/evcatalog/internal/scan/javascript"
)

type value = interpret.Value

// The libraries, by the names under which they are imported.
const (
	amqplibModule       = "amqplib"
	managerModule       = "amqp-connection-manager"
	golevelupModule     = "@golevelup/nestjs-rabbitmq"
	microservicesModule = "@nestjs/microservices"
)

// Dialect is TypeScript and JavaScript with these clients.
var Dialect = &script.Dialect{
	Language: javascript.Language, Title: "Node", Runtime: []string{"node", "bun", "deno"},
	IsSource: javascript.IsSource, IsManifest: javascript.IsManifest, IsEntry: javascript.IsEntry, Imports: javascript.Imports, Open: javascript.NewResolver,
	Signs: []string{amqplibModule, managerModule, golevelupModule, "Transport.RMQ", "rabbitmq'", `rabbitmq"`},
	Sinks: interpret.Sinks{
		Names:    []string{"sendToQueue", "bindQueue", "bindExchange", "consume", "emit", "send"},
		Packages: []string{amqplibModule, amqplibModule + "/callback_api", managerModule, golevelupModule, microservicesModule},
		Anywhere: []string{
			"publish", "sendToQueue", "assertExchange", "assertQueue", "bindQueue", "bindExchange", "consume", "createChannel", "createConfirmChannel",
			"createSubscriber", "createRpc", "createMicroservice", "connectMicroservice", "NestFactory", "ClientProxyFactory", "amqpConnection",
		},
	},
	Clients: func(p *script.Program) []script.Client {
		n := newNest(p)
		return []script.Client{n, &golevelup{nest: n}, &transport{nest: n}, &amqplib{Program: p}, environment{p}, &configuration{Program: p}}
	},
}
