package lexicon_test

import (
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

func TestNamesOfQueuesAndClients(t *testing.T) {
	for _, c := range []struct {
		has     func(string) bool
		in, out string
	}{
		{lexicon.WaitingQueue.Has, "orders.retry ordersRetry ORDERS_DELAY orders.retry5s orders-wait-30 orders.10ttl", "waitlist kuwait bottle delays"},
		{lexicon.RetryQueue.Has, "orders.retry ordersretries orders.BackOff", "orders.delay"},
		{lexicon.NamesDeadLetters, "dlx orders.DLQ ordersDlq2 dead_letters DeadLetter parking-lot orders.parking", "parking CarParking parking.spots middlq"},
		{
			func(path string) bool { return lexicon.ClientPath(path).Found() },
			"a.io/go-rabbitmq/v2 a.io/RabbitMQ a.io/rabbit-mq a.io/gorabbit/bus a.io/rabbit a.io/AMQPlib a.io/amqp091",
			"a.io/rabbit-hole/v2 a.io/rabbits a.io/kafka",
		},
	} {
		for name := range strings.FieldsSeq(c.in) {
			if !c.has(name) {
				t.Errorf("%s is not in its list", name)
			}
		}
		for name := range strings.FieldsSeq(c.out) {
			if c.has(name) {
				t.Errorf("%s is in a list", name)
			}
		}
	}
}
