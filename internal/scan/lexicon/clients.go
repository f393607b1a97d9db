package lexicon

import "strings"

// clientElement holds the elements of an import path that name a RabbitMQ client.
// "rabbit" counts only at the end, since rabbit-hole is a client of the management API.
var clientElement = list("names a RabbitMQ client", has("*rabbitmq* *rabbit-mq* *amqp*"), ends("*rabbit wabbit"))

// ClientPath judges an import path that nothing else describes. Its letter case parts no words: AMQPlib holds amqp.
func ClientPath(importPath string) Match {
	return clientElement.FindIn(strings.Split(strings.ToLower(importPath), "/")...)
}

// NoServiceTag holds the Go build tags that bring in no part of a running service.
var NoServiceTag = list("marks code that no service runs",
	has("ignore* tool* test* e2e integration* *test generate* gen example* wireinject mage bench* fuzz* gofuzz never exclude debug dev windows darwin js wasm"))

// WrapperPath holds the import paths that may wrap a client, where their module is seen to need one.
var WrapperPath = list("may wrap a client", has("mq *mq messaging messagebus message-bus msgbus eventbus event-bus bus broker queue queues")).
	except(OtherProtocolPackage.phrases, has("firebase* azure* aws google* zmq* activemq rocketmq k8s dbus"))
