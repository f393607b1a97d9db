package routing_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

var declarations = flag.Int("declarations", 250, "how many pairs of random declarations to compare with the broker")

// argumentValues holds two valid values for each argument, then those that are not.
var argumentValues = []struct {
	name   string
	values []any
}{
	{"x-expires", []any{600000.0, 700000.0, 0.0, "600000"}},
	{"x-message-ttl", []any{0.0, 5000.0, -1.0, "5000", 1.5}},
	{"x-dead-letter-exchange", []any{"dead", "", 1.0}},
	{"x-dead-letter-routing-key", []any{"parked", "other", true}},
	{"x-dead-letter-strategy", []any{"at-most-once", "at-least-once", "twice"}},
	{"x-max-length", []any{0.0, 10.0, -1.0, "10"}},
	{"x-max-length-bytes", []any{1e6, 2e6, -1.0}},
	{"x-max-priority", []any{5.0, 10.0, 256.0, "5"}},
	{"x-overflow", []any{"drop-head", "reject-publish", "drop-tail"}},
	{"x-queue-mode", []any{"lazy", "default", "eager"}},
	{"x-queue-version", []any{2.0, 2.0, 3.0}},
	{"x-single-active-consumer", []any{true, false, "true"}},
	{"x-quorum-initial-group-size", []any{1.0, 3.0, 0.0}},
	{"x-delivery-limit", []any{5.0, 10.0}},
	{"x-max-age", []any{"7D", "1h", "7d", 7.0}},
	{"x-stream-max-segment-size-bytes", []any{1e6, 2e6, "big"}},
	{"x-initial-cluster-size", []any{1.0, 3.0, 0.0}},
	{"alternate-exchange", []any{"spare", "other"}},
	{"x-owner", []any{"billing", "shipping"}},
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// changed gives a declaration that differs from d in one way, or by chance in none.
func changed(r *rand.Rand, d routing.Declaration) routing.Declaration {
	d.Arguments = maps.Clone(d.Arguments)
	switch a := oneOf(r, argumentValues...); r.IntN(12) {
	case 0:
		d.Durable = new(!*d.Durable)
	case 1:
		d.AutoDelete = !d.AutoDelete
	case 2:
		if d.Internal = d.Exchange && !d.Internal; !d.Exchange {
			d.Arguments["x-queue-type"] = oneOf(r, "classic", "quorum", "stream", "Quorum")
		}
	case 3:
		if d.Exchange {
			d.Type = oneOf(r, "topic", "fanout", "topics")
		}
	case 4, 5:
		d.Arguments[a.name] = oneOf(r, a.values...)
	default:
		d.Arguments[a.name] = oneOf(r, a.values[:2]...)
	}
	return d
}

func declare(url string, d routing.Declaration) error {
	connection := must(amqp.Dial(url))
	defer connection.Close()
	table := amqp.Table{}
	for name, value := range d.Arguments {
		if table[name] = value; value != 1.5 {
			if number, ok := value.(float64); ok {
				table[name] = int64(number)
			}
		}
	}
	channel := must(connection.Channel())
	if d.Exchange {
		return channel.ExchangeDeclare(d.Name, d.Type, *d.Durable, d.AutoDelete, d.Internal, false, table)
	}
	_, err := channel.QueueDeclare(d.Name, *d.Durable, d.AutoDelete, false, false, table)
	return err
}

// TestRefusesWhatARealBrokerRefuses declares a random exchange or queue, and then declares it again with one change.
func TestRefusesWhatARealBrokerRefuses(t *testing.T) {
	node := rabbittest.Shared(t)
	url, version := node.AMQP(node.Vhost(t)), node.Version(t)
	release, refused := routing.ReleaseOf(version), 0
	for i := range uint64(*declarations) {
		r := rand.New(rand.NewPCG(*firstSeed+i, 1))
		first := routing.Declaration{
			Name: fmt.Sprint(oneOf(r, "amq.", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"), i), Type: "classic",
			Durable: new(true), Whole: true, Arguments: facts.Arguments{},
		}
		if first.Exchange = r.IntN(5) == 0; first.Exchange {
			first.Type = "topic"
		} else if kind := oneOf(r, "", "", "classic", "quorum", "quorum", "stream"); kind != "" {
			first.Arguments["x-queue-type"] = kind
		}
		first = changed(r, first)
		second := changed(r, first)
		if r.IntN(2) == 0 {
			first, second = second, first
		}
		fault, want := first.Fault(release, false)
		err := declare(url, first)
		if err == nil && !want {
			_, _, differs := second.Differs(first)
			fault, want = second.Fault(release, true)
			want, err = want || differs, declare(url, second)
		}
		if err != nil {
			refused++
		}
		if want != (err != nil) {
			t.Errorf("seed %d: %s %v, then %s %v: the broker says %v, and we say %v %s", *firstSeed+i, first.Type, first.Arguments, second.Type,
				second.Arguments, err, want, fault.Why)
		}
	}
	if t.Logf("RabbitMQ %s refused %d of %d", version, refused, *declarations); refused == 0 || refused == *declarations {
		t.Error("the declarations are all alike")
	}
}
