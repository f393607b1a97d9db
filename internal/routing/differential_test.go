//go:build unix

package routing_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/routing"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

var (
	publishes = flag.Int("publishes", 400, "how many messages the differential test publishes")
	firstSeed = flag.Uint64("seed", 1, "the seed of the differential test's first topology")
)

const publishesPerTopology = 100

func TestMain(m *testing.M) {
	defer rabbittest.Stop()
	m.Run()
}

// TestAgreesWithARealBroker publishes into random topologies, rejects every copy
// once, and compares the queues that each message and each dead letter reached.
func TestAgreesWithARealBroker(t *testing.T) {
	node := rabbittest.Shared(t)
	var deliveries, deadLetters int
	for i := range uint64(max(1, *publishes/publishesPerTopology)) {
		t.Run(fmt.Sprint("seed", *firstSeed+i), func(t *testing.T) {
			g := &generator{Rand: rand.New(rand.NewPCG(*firstSeed+i, 0)), vhost: node.Vhost(t)}
			definitions := must(json.Marshal(broker.Export(g.topology())))
			node.Import(t, g.vhost, definitions)
			connection := must(amqp.Dial(node.AMQP(g.vhost)))
			defer connection.Close()
			r := round{t, g, networkOf(t, definitions), must(connection.Channel())}
			sent := r.publish()
			received := r.drain()
			r.comparePublishes(sent, received)
			deliveries, deadLetters = deliveries+len(received), deadLetters+r.compareRejections(sent, received)
			if t.Failed() {
				t.Logf("the topology: %s", definitions)
			}
		})
	}
	t.Logf("RabbitMQ %s: %d publishes, %d deliveries, each rejected, and %d dead letters",
		node.Version(t), *publishes, deliveries, deadLetters)
	if deliveries == 0 {
		t.Error("no message was delivered, so nothing was compared")
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type round struct {
	*testing.T
	*generator
	network *routing.Network
	channel *amqp.Channel
}

type copyOfMessage struct {
	amqp.Delivery
	queue string
}

func (r round) publish() (sent []routing.Message) {
	must(0, r.channel.Confirm(false))
	var confirmations []*amqp.DeferredConfirmation
	for i := range publishesPerTopology {
		m, headers := r.message(), amqp.Table{}
		for name, value := range m.Headers {
			if headers[name] = value; value == 1.0 {
				headers[name] = int64(1)
			}
		}
		sent = append(sent, m)
		confirmations = append(confirmations, must(r.channel.PublishWithDeferredConfirm(m.Exchange.Name, m.Key.Text, false, false, amqp.Publishing{
			MessageId: strconv.Itoa(i), Headers: headers,
		})))
	}
	for _, c := range confirmations {
		if !c.Wait() {
			r.Fatal("the broker refused a publish")
		}
	}
	return sent
}

// drain leaves the messages unacknowledged.
func (r round) drain() (received []copyOfMessage) {
	for _, queue := range slices.Sorted(slices.Values(r.queues)) {
		for {
			d, ok, err := r.channel.Get(queue, false)
			if must(0, err); !ok {
				break
			}
			received = append(received, copyOfMessage{d, queue})
		}
	}
	return received
}

func (r round) comparePublishes(sent []routing.Message, received []copyOfMessage) {
	reached := map[string][]string{}
	for _, c := range received {
		reached[c.MessageId] = append(reached[c.MessageId], c.queue)
	}
	for i, m := range sent {
		if ours, theirs := queuesOf(r.network.Publish(m)), reached[strconv.Itoa(i)]; !slices.Equal(ours, theirs) {
			r.Errorf("%+v: the broker delivered to %q, we say %q", m, theirs, ours)
		}
	}
}

func (r round) compareRejections(sent []routing.Message, received []copyOfMessage) (count int) {
	for _, c := range received {
		must(0, c.Reject(false))
	}
	type rejection struct{ id, queue string }
	reached := map[rejection][]string{}
	// A queue answers a get only after it has passed on what was rejected, so a second pass finds the rest.
	for _, c := range append(r.drain(), r.drain()...) {
		from := rejection{c.MessageId, c.Headers["x-first-death-queue"].(string)}
		reached[from], count = append(reached[from], c.queue), count+1
	}
	for _, c := range received {
		var ours []string
		original := sent[must(strconv.Atoi(c.MessageId))]
		if m, ok := r.network.Queue(r.ref(c.queue)).DeadLetter(original); ok {
			ours = queuesOf(r.network.Route(m))
		}
		if theirs := slices.Sorted(slices.Values(reached[rejection{c.MessageId, c.queue}])); !slices.Equal(ours, theirs) {
			r.Errorf("%+v rejected from %s: the broker delivered to %q, we say %q", original, c.queue, theirs, ours)
		}
	}
	return count
}
