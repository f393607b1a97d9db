package clients

import (
	"fmt"
	"regexp"

	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// AMQP is the import path under which amqp091-go and streadway/amqp are known.
const AMQP = "github.com/rabbitmq/amqp091-go"

const channel = AMQP + ".Channel."

var builtIn = []rows.Row{
	publishing(channel+"Publish", 0),
	publishing(channel+"PublishWithDeferredConfirm", 0),
	publishing(channel+"PublishWithContext", 1),
	publishing(channel+"PublishWithDeferredConfirmWithContext", 1),
	{
		Call: channel + "ExchangeDeclare", Does: rows.DeclareExchange, Exchange: "$1",
		Type: "$2", Durable: "$3", AutoDelete: "$4", Internal: "$5", Arguments: "$7", Arity: 7,
	},
	{Call: channel + "ExchangeDeclarePassive", Does: rows.DeclareExchange, Exchange: "$1", Arity: 7},
	{Call: channel + "QueueDeclare", Does: rows.DeclareQueue, Queue: "$1", Durable: "$2", AutoDelete: "$3", Exclusive: "$4", Arguments: "$6", Arity: 6},
	{Call: channel + "QueueDeclarePassive", Does: rows.DeclareQueue, Queue: "$1", Arity: 6},
	{Call: channel + "QueueInspect", Does: rows.DeclareQueue, Queue: "$1"},
	{Call: channel + "QueueBind", Does: rows.Bind, Queue: "$1", Key: "$2", Exchange: "$3", Arguments: "$5", Arity: 5},
	{Call: channel + "ExchangeBind", Does: rows.BindExchange, Queue: "$1", Key: "$2", Exchange: "$3", Arguments: "$5", Arity: 5},
	{Call: channel + "Consume", Does: rows.Consume, Queue: "$1", AutoAck: "$3", Arity: 7},
	{Call: channel + "ConsumeWithContext", Does: rows.Consume, Queue: "$2", AutoAck: "$4", Arity: 8},
	{Call: channel + "Get", Does: rows.Get, Queue: "$1", AutoAck: "$2"},
	{Call: channel + "Confirm", Does: rows.Confirm, Arity: 1},
	{Call: channel + "Tx", Does: rows.Confirm},
	{Call: channel + "Qos", Does: rows.Limit, Prefetch: "$1", Arity: 3},

	// What the models call, since their libraries set up a channel of their own.
	{
		Call: AMQP + ".Publish", Does: rows.Publish, Exchange: "$1", Key: "$2", Mandatory: "$3", Confirmed: "$4",
		Body: "$5.Body", Type: "$5.Type", Headers: "$5.Headers", DeliveryMode: "$5.DeliveryMode",
	},
	{Call: AMQP + ".Consume", Does: rows.Consume, Queue: "$1", AutoAck: "$2", Prefetch: "$3"},
}

// publishing describes a call that takes Channel.Publish's arguments after some others.
func publishing(call string, others int) rows.Row {
	arg := func(number int, field string) rows.Arg { return rows.Arg(fmt.Sprintf("$%d%s", others+number, field)) }
	return rows.Row{
		Call: call, Does: rows.Publish, Exchange: arg(1, ""), Key: arg(2, ""), Mandatory: arg(3, ""), Arity: others + 5,
		Body: arg(5, ".Body"), Type: arg(5, ".Type"), Headers: arg(5, ".Headers"), DeliveryMode: arg(5, ".DeliveryMode"),
	}
}

type model struct {
	paths           *regexp.Regexp
	canonical, file string
	// version is appended to the file, where major versions behave differently.
	version string
	// anyBroker marks a package whose import says nothing about RabbitMQ.
	anyBroker bool
}

const (
	wagslane  = "github.com/wagslane/go-rabbitmq"
	watermill = "github.com/ThreeDotsLabs/watermill"
	amqp10    = "github.com/rabbitmq/rabbitmq-amqp-go-client/pkg/rabbitmqamqp"
)

var models = []model{
	{paths: regexp.MustCompile(`^github\.com/(rabbitmq/amqp091-go|streadway/amqp)$`), canonical: AMQP, file: "amqp091.go.txt"},
	{paths: regexp.MustCompile(`^github\.com/wagslane/go-rabbitmq$`), canonical: wagslane, file: "wagslane.go.txt"},
	{
		paths: regexp.MustCompile(`^` + watermill + `-amqp(/v2)?/pkg/amqp$`), canonical: watermill + "-amqp/v2/pkg/amqp",
		file: "watermill_amqp.go.txt", version: "const bindsByTopic = false",
	},
	{
		paths: regexp.MustCompile(`^` + watermill + `-amqp/v\d+/pkg/amqp$`), canonical: watermill + "-amqp/v3/pkg/amqp",
		file: "watermill_amqp.go.txt", version: "const bindsByTopic = true",
	},
	{paths: regexp.MustCompile(`^` + watermill + `/message$`), canonical: watermill + "/message", file: "watermill_message.go.txt", anyBroker: true},
	{
		paths:     regexp.MustCompile(`^github\.com/rabbitmq/rabbitmq-amqp-go-client/pkg/rabbitmq_?amqp$`),
		canonical: amqp10, file: "amqp10.go.txt",
	},
}
