package running_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	rabbithole "github.com/michaelklishin/rabbit-hole/v2"
	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/rules/baseline"
)

func shown[N int64 | float64](n *N) string {
	if n == nil {
		return "-"
	}
	return fmt.Sprint(*n)
}

func queueNamed(c *catalog.Catalog, name string) *catalog.Queue {
	return c.Queues[slices.IndexFunc(c.Queues, func(q *catalog.Queue) bool { return q.Name == name })]
}

func numbersOf(c *catalog.Catalog) (all []string) {
	for _, q := range c.Queues {
		if q.Live != nil {
			all = append(all, fmt.Sprint(q.Name, " ", shown(q.Live.Ready), " ", shown(q.Live.Unacked), " ", shown(q.Live.Consumers)))
		}
	}
	for _, e := range c.Exchanges {
		if e.Live != nil && e.Name == "shop" {
			all = append(all, "shop dropped "+shown(e.Live.Dropped))
		}
	}
	for _, v := range c.LiveVhosts {
		all = append(all, "dropped "+shown(v.Live.Dropped))
	}
	return all
}

func TestNumbersAgreeWithTheBroker(t *testing.T) {
	t.Parallel()
	node, vhost, ch := connect(t)
	must(node.Admin.PutUser("onlooker", rabbithole.UserSettings{Password: "onlooker", Tags: rabbithole.UserTags{"management"}})).Body.Close()
	must(node.Admin.UpdatePermissionsIn(vhost, "onlooker", rabbithole.Permissions{Configure: "^$", Write: "^$", Read: "^$"})).Body.Close()
	input := func(now time.Time) pipeline.Input {
		return pipeline.Input{Dirs: []string{"testdata/mailer"}, Config: config.Config{Vhost: vhost}, Progress: func(string) {}, Broker: broker.Connection{
			URL: node.API, User: "onlooker", Password: "onlooker", Vhost: vhost, Timeout: time.Minute, Now: now,
		}}
	}
	quiet := run(t, input(time.Now())).Catalog

	check(t, ch.Qos(2, 0, false))
	deliveries := must(ch.Consume("mail", "", false, false, false, false, nil))
	publish(t, ch, "order.paid", 1200, amqp.Publishing{})
	publish(t, ch, "invoice.sent", 7, amqp.Publishing{})
	for range 3 {
		check(t, (<-deliveries).Reject(false))
	}
	result := run(t, input(time.Now()))
	agree := func(want ...string) {
		await(t, func() string {
			check(t, pipeline.Refresh(t.Context(), input(time.Now()), result))
			if got := numbersOf(result.Catalog); !slices.Equal(got, want) {
				return fmt.Sprintf("got %q, want %q", got, want)
			}
			return ""
		})
	}
	agree("abandoned 0 0 0", "billing 1200 0 0", "mail 1195 2 1", "mail.dead 3 0 0", "shop dropped 7", "dropped 7")
	files := render(t, result)
	files.says(t, "index.html", "billing holds 1,200 messages with no consumer", "mail.dead holds 3 dead letters", "They can be order.paid",
		"has dropped 7 unroutable messages")
	files.says(t, "queues/billing.html", "Ready 1,200 Unacked 0 Consumers 0", "Read "+result.Catalog.BrokerReadAt.Format(time.DateTime))
	files.says(t, "queues/mail.dead.html", "What can land here Event From the queue Of order.paid mail mailer")
	files.says(t, "exchanges/shop.html", "Dropped as unroutable 7")
	if !strings.Contains(strings.Join(strings.Fields(files["catalog.json"]), ""), `"live":{"ready":1195,"unacked":2,"consumers":1,`) {
		t.Error("catalog.json lacks the numbers")
	}

	// None of this is a change, or a part of a baseline.
	if before, after := must(json.Marshal(diff.Compare(quiet, quiet))),
		must(json.Marshal(diff.Compare(quiet, result.Catalog))); string(before) != string(after) {
		t.Errorf("the numbers make a difference: %s", after)
	}
	if stored := string(must(json.Marshal(baseline.Of(result.Catalog)))); strings.Contains(stored, "1,200") || strings.Contains(stored, "1200") {
		t.Errorf("the baseline has numbers: %s", stored)
	}

	// Three days on, by the clock of the reading, only the queue that nothing has touched may go.
	await(t, func() string {
		publish(t, ch, "order.paid", 20, amqp.Publishing{})
		check(t, pipeline.Refresh(t.Context(), input(time.Now().Add(73*time.Hour)), result))
		advice := map[string]string{}
		for _, f := range result.Catalog.Findings {
			advice[f.Queue] += f.Fix
		}
		growing := slices.ContainsFunc(result.Catalog.Alerts, func(a catalog.Alert) bool { return a.Kind == catalog.Growing && a.Queue == "mail" })
		if !growing || !topology.Positive(queueNamed(result.Catalog, "mail").Live.PublishRate) ||
			!strings.Contains(advice["abandoned"], "delete it: it is empty, and has been idle for 3 days") ||
			!strings.Contains(advice["billing"], "Keep the queue: messages are arriving") {
			return fmt.Sprintf("the advice is %q, and the alerts are %v", advice, result.Catalog.Alerts)
		}
		return ""
	})
}

func TestQueuesPastOnePageAreOneFamily(t *testing.T) {
	t.Parallel()
	node, vhost, ch := connect(t)
	const users = 520
	for i := range users {
		name := fmt.Sprint("inbox.", i)
		must(ch.QueueDeclare(name, false, false, false, false, nil))
		check(t, ch.QueueBind(name, fmt.Sprintf("user.%d.#", i), "shop", false, nil))
	}
	publish(t, ch, "user.7.greeted", 2, amqp.Publishing{})
	publish(t, ch, "user.519.greeted", 3, amqp.Publishing{})
	await(t, func() string {
		c := run(t, pipeline.Input{Broker: broker.Connection{URL: node.AdminURL(), Vhost: vhost, Timeout: time.Minute, Now: time.Now()}}).Catalog
		if q := queueNamed(c, "inbox.{id}"); len(c.Queues) != 5 || q.Instances != users || q.Live == nil || shown(q.Live.Ready) != "5" {
			return fmt.Sprintf("%d queues, of which one stands for %d: %q", len(c.Queues), q.Instances, numbersOf(c))
		}
		return ""
	})
}
