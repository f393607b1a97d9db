//go:build unix

package rules_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/graph"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

type liveVhost struct {
	*testing.T
	node *rabbittest.Node
	name string
	conn *amqp.Connection
}

func newVhost(t *testing.T) liveVhost {
	v := liveVhost{T: t, node: rabbittest.Shared(t)}
	v.name = v.node.Vhost(t)
	var err error
	v.conn, err = amqp.Dial(v.node.AMQP(v.name))
	v.must(err)
	t.Cleanup(func() { _ = v.conn.Close() })
	return v
}

func (v liveVhost) must(err error) {
	if v.Helper(); err != nil {
		v.Fatal(err)
	}
}

func (v liveVhost) channel() *amqp.Channel {
	ch, err := v.conn.Channel()
	v.must(err)
	return ch
}

func (v liveVhost) findings(rule string, s facts.Service) []catalog.Finding {
	loaded, err := broker.ReadLive(v.Context(), broker.Connection{URL: v.node.AdminURL(), Vhost: v.name, Timeout: time.Minute, Now: time.Now()})
	v.must(err)
	c := graph.Build(facts.Facts{Services: []facts.Service{s}}, loaded, graph.Options{Vhost: v.name}).Catalog
	rules.Check(c, rules.Settings{})
	return slices.DeleteFunc(c.Findings, func(f catalog.Finding) bool { return f.Rule != rule })
}

func TestTheCommandForAStaleBindingRemovesIt(t *testing.T) {
	v := newVhost(t)
	const exchange, queue = "my events/$HOME", `q "1" $(touch x)`
	ch, keys := v.channel(), []string{"order.*.#", "", "a b+c~d%2F/e", "`touch x`'\"\\", "заказ"}
	v.must(ch.ExchangeDeclare(exchange, "topic", true, false, false, false, nil))
	_, err := ch.QueueDeclare(queue, true, false, false, false, nil)
	v.must(err)
	for _, key := range append(keys, "kept") {
		v.must(ch.QueueBind(queue, key, exchange, false, nil))
	}
	s := facts.Service{
		Name: "s", Consumers: []facts.Consumer{{Queue: facts.Literal(queue), Dispatch: facts.Dispatch{Default: facts.Outcome{Verdict: facts.CatchAll}}}},
		Bindings: []facts.Binding{{Exchange: facts.Literal(exchange), Destination: facts.Literal(queue), Key: facts.Literal("kept")}},
	}
	stale := v.findings("stale-binding", s)
	if len(stale) != len(keys) {
		t.Fatalf("%d stale bindings, want %d", len(stale), len(keys))
	}
	for _, f := range stale {
		_, command, _ := strings.Cut(f.Fix, "only after that: ")
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "RABBITMQ_USER=guest:guest", "RABBITMQ_URL=" + v.node.API}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %s", f.Fix, err, output)
		}
	}
	left, err := v.node.Admin.ListQueueBindings(v.name, queue)
	if v.must(err); len(left) != 2 { // the default exchange's, and kept
		t.Errorf("bindings left: %v", left)
	}
}

func TestRefusalsAreTheBrokers(t *testing.T) {
	type declaration struct {
		autoDelete bool
		arguments  amqp.Table
	}
	declarations := []declaration{{}, {autoDelete: true}}
	for _, arguments := range []amqp.Table{
		{"x-message-ttl": 1000}, {"x-message-ttl": 2000}, {"x-dead-letter-exchange": "a"}, {"x-dead-letter-exchange": "a", "x-dead-letter-routing-key": "k"},
		{"x-expires": 600000}, {"x-max-length": 5}, {"x-max-length-bytes": 5}, {"x-max-priority": 5}, {"x-overflow": "reject-publish"},
		{"x-single-active-consumer": true}, {"x-team": "billing"},
	} {
		declarations = append(declarations, declaration{arguments: arguments})
	}
	v := newVhost(t)
	s, refused := facts.Service{Name: "s"}, map[string]bool{}
	for i, first := range declarations {
		for j, second := range declarations {
			if i > 0 && j > 0 && (i-j > 1 || j-i > 1) { // each meets the plain one and its neighbours
				continue
			}
			name, ch := fmt.Sprint(first, " then ", second), v.channel()
			_, err := ch.QueueDeclare(name, true, first.autoDelete, false, false, first.arguments)
			v.must(err)
			_, err = ch.QueueDeclare(name, true, second.autoDelete, false, false, second.arguments)
			refusal, closed := errors.AsType[*amqp.Error](err)
			refused[name] = closed && refusal.Code == amqp.PreconditionFailed
			q := facts.Queue{Name: facts.Literal(name), Durable: new(true), AutoDelete: &second.autoDelete, AllArguments: true}
			text, _ := json.Marshal(second.arguments)
			v.must(json.Unmarshal(text, &q.Arguments))
			q.At = facts.Position{File: "main.go"}
			s.Queues = append(s.Queues, q)
		}
	}
	reported := map[string]bool{}
	for _, f := range v.findings("refused-declaration", s) {
		reported[f.Queue] = true
	}
	for name, want := range refused {
		if reported[name] != want {
			t.Errorf("%s: the broker refuses: %v, reported: %v", name, want, reported[name])
		}
	}
}

func TestTheBrokerShowsWhichQueueHasNoConsumer(t *testing.T) {
	v := newVhost(t)
	ch := v.channel()
	for _, name := range []string{"idle", "attended"} {
		_, err := ch.QueueDeclare(name, true, false, false, false, nil)
		v.must(err)
	}
	_, err := ch.Consume("attended", "", true, false, false, false, nil)
	v.must(err)
	var found []catalog.Finding
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) { // its statistics lag
		if found = v.findings("unconsumed-queue", facts.Service{Name: "s"}); len(found) == 1 && found[0].Queue == "idle" {
			if q, err := v.node.Admin.GetQueue(v.name, "attended"); err == nil && q.Consumers == 1 {
				return
			}
		}
	}
	t.Errorf("want only idle, got %v", found)
}
