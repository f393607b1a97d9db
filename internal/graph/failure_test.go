package graph

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// topoOf reads lines such as these, where a key of "-" is empty:
//
//	vhost shop
//	exchange events topic alternate-exchange=unrouted
//	queue mail x-dead-letter-exchange=dlx
//	bind events mail order.*
//	policy ^mail dead-letter-exchange=dlx
//	shovel queue vhost exchange
func topoOf(source topology.Source, text string) (t topology.Topology) {
	vhost := "/"
	for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
		words, arguments := strings.Fields(line), facts.Arguments{}
		for _, word := range words {
			if name, value, ok := strings.Cut(word, "="); ok {
				arguments[name] = value
				if number, err := strconv.ParseFloat(value, 64); err == nil {
					arguments[name] = number
				}
			}
		}
		origins := []topology.Origin{{Source: source, Evidence: facts.Evidence{At: facts.Position{File: "t", Line: i + 1}}}}
		switch ref := (topology.Ref{Vhost: vhost, Name: words[1]}); words[0] {
		case "vhost":
			vhost = words[1]
		case "exchange":
			t.Exchanges = append(t.Exchanges, topology.Exchange{Ref: ref, Type: words[2], Arguments: arguments, Origins: origins})
		case "queue":
			t.Queues = append(t.Queues, topology.Queue{Ref: ref, Exclusive: slices.Contains(words, "exclusive"), Arguments: arguments, Origins: origins})
		case "bind":
			t.Bindings = append(t.Bindings, topology.Binding{
				Vhost: vhost, Exchange: words[1], Destination: words[2], Key: facts.Literal(strings.TrimPrefix(words[3], "-")), Origins: origins,
			})
		case "policy":
			t.Policies = append(t.Policies, topology.Policy{Ref: ref, Pattern: words[1], Definition: arguments, Origins: origins})
		case "shovel":
			t.Links = append(t.Links, topology.Link{
				Ref: ref, Kind: "shovel", From: topology.End{Vhost: vhost, Queue: words[1]}, To: topology.End{Vhost: words[2], Exchange: words[3]},
			})
		}
	}
	return t
}

// topoConsumer handles everything on its queues.
func topoConsumer(queues ...string) facts.Service {
	s := facts.Service{Name: "s"}
	for _, queue := range queues {
		s.Consumers = append(s.Consumers, facts.Consumer{
			Queue: facts.Literal(queue), Dispatch: facts.Dispatch{Default: facts.Outcome{Verdict: facts.CatchAll}},
		})
	}
	return s
}

// topoPublisher publishes to the exchange x.
func topoPublisher(keys ...string) facts.Service {
	s := facts.Service{Name: "publisher"}
	for _, key := range keys {
		s.Publishes = append(s.Publishes, facts.Publish{Exchange: facts.Literal("x"), Key: facts.Literal(key)})
	}
	return s
}

func topoBuild(t topology.Topology, services ...facts.Service) *Graph {
	return Build(facts.Facts{Services: services}, t, Options{})
}

// topoExpect compares each event with its queues, then each queue that has a role.
func topoExpect(t *testing.T, g *Graph, want string) {
	t.Helper()
	var parts []string
	for _, e := range g.Catalog.Events {
		var queues []string
		for _, d := range e.Deliveries {
			queues = append(queues, strings.TrimSpace(strings.Join([]string{d.Vhost, d.Queue, string(d.State)}, " ")))
		}
		parts = append(parts, fmt.Sprint(strings.TrimPrefix(e.Vhost+":", "/:"), e.Exchange, "/", e.Key, queues))
	}
	for _, q := range g.Catalog.Queues {
		if q.Role != "" {
			parts = append(parts, q.Name+"="+string(q.Role))
		}
	}
	if got := strings.Join(parts, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheFailurePathIsKnownByItsPlace(t *testing.T) {
	const base = "exchange x topic\nbind x work paid\n"
	for _, c := range []struct{ name, topology, consumed, want string }{
		{"parking", `queue work x-dead-letter-exchange=d x-dead-letter-routing-key=failed
			exchange d direct
			bind d p failed`, "work", "x/paid[work] p=parking"},
		{"by policy", `policy ^work$ dead-letter-exchange=d
			exchange d fanout
			bind d p -`, "work", "x/paid[work] p=parking"},
		{"consumed", `queue work x-dead-letter-exchange=d
			exchange d topic
			bind d p #`, "work p", "x/paid[work] p=dead-letter"},
		{"through the default exchange", `queue work x-dead-letter-exchange= x-dead-letter-routing-key=p
			queue p`, "work", "x/paid[work] p=parking"},
		{"a policy that also covers the parking queue", `policy .* dead-letter-exchange=d
			exchange d topic
			bind d p #`, "work", "x/paid[work] p=parking"},
		{"retry loop", `queue work x-dead-letter-exchange=d
			exchange d topic
			queue r x-message-ttl=5000 x-dead-letter-exchange=x
			bind d r #`, "work", "x/paid[work] r=retry"},
		{"retry loop with no consumer in sight", `queue work x-dead-letter-exchange=d
			exchange d topic
			queue r x-message-ttl=5000 x-dead-letter-exchange=x
			bind d r #`, "", "x/paid[work] r=retry"},
		{"retry loop with a key of its own", `queue work x-dead-letter-exchange=x x-dead-letter-routing-key=again
			queue r x-message-ttl=5000 x-dead-letter-exchange=x x-dead-letter-routing-key=back
			bind x r again
			bind x work back`, "work", "x/paid[work] r=retry"},
		{"retry that returns under the event's key", `queue work x-dead-letter-exchange=d
			exchange d direct
			queue r x-message-ttl=5000 x-dead-letter-exchange=x x-dead-letter-routing-key=paid
			bind x work placed
			bind d r paid`, "work", "x/paid[work] x/placed[work] r=retry"},
		{"retry through a fanout", `queue work x-dead-letter-exchange=d
			exchange d fanout
			queue r x-message-ttl=5000 x-dead-letter-exchange=x
			bind d r -`, "work", "x/paid[work] r=retry"},
		{"delay", `queue later x-message-ttl=5000 x-dead-letter-exchange=x x-dead-letter-routing-key=paid`, "work", "x/paid[work] later=delay"},
		{"shared exchange", `queue work x-dead-letter-exchange=x x-dead-letter-routing-key=failed
			bind x p failed
			bind x other placed`, "work", "x/paid[work] x/placed[other] p=parking"},
		{"alternate exchange", `exchange x topic alternate-exchange=u
			exchange u fanout
			bind u p -`, "work", "x/paid[work] p=parking"},
		{"a name proves nothing", `bind x dead.letters placed`, "work", "x/paid[work] x/placed[dead.letters]"},
		{"a TTL on an ordinary queue", `queue work x-message-ttl=5000 x-dead-letter-exchange=d
			exchange d fanout
			bind d p -`, "", "x/paid[work] p=parking"},
		{"a TTL on an ordinary queue whose dead letters are consumed", `queue work x-message-ttl=5000 x-dead-letter-exchange=d
			exchange d fanout
			bind d p -`, "work p", "x/paid[work] p=dead-letter"},
		{"a TTL on both queues of a retry loop", `queue work x-message-ttl=60000 x-dead-letter-exchange=d
			exchange d topic
			queue r x-message-ttl=5000 x-dead-letter-exchange=x
			bind d r #`, "work", "x/paid[work] r=retry"},
		{"an ordinary queue with a name like a delay's", `queue waitlist x-dead-letter-exchange=d
			bind x waitlist joined
			exchange d fanout
			bind d p -`, "work", "x/joined[waitlist] x/paid[work] p=parking"},
		{"a TTL on both queues and no consumer in sight", `queue work x-message-ttl=60000 x-dead-letter-exchange=d
			queue r x-message-ttl=5000 x-dead-letter-exchange=x
			bind d r #`, "", "x/paid[work] r=retry"},
		{"a TTL by policy on a queue whose consumer is elsewhere", `policy ^(work|other)$ message-ttl=5000 dead-letter-exchange=d
			bind x other placed
			bind d p #`, "work p", "x/paid[work] x/placed[other] p=dead-letter"},
		{"messages that carry their own expiry", `queue workRetry x-dead-letter-exchange=x`, "work", "x/paid[work] workRetry=delay"},
		{"an alternate exchange that routes by key", `exchange old topic alternate-exchange=x`, "", "x/paid[work]"},
		{"a consumer behind an alternate exchange", `exchange x topic alternate-exchange=u
			bind u rest #`, "work rest", "x/paid[work]"},
		{"an ordinary queue that also gets dead letters", `queue work x-dead-letter-exchange=d
			exchange d topic
			bind d audit #
			bind x audit #`, "work audit", "x/paid[audit work]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			topoExpect(t, topoBuild(topoOf(topology.FromFile, base+c.topology), topoConsumer(strings.Fields(c.consumed)...)), c.want)
		})
	}
}

func TestARejectedMessageIsFollowedRoundARetryLoop(t *testing.T) {
	g := topoBuild(topoOf(topology.FromFile, `exchange x topic
		bind x work paid
		policy ^work$ dead-letter-exchange=d
		queue r x-message-ttl=5000 x-dead-letter-exchange= x-dead-letter-routing-key=work
		bind d r #`))
	route, err := g.Explain("x", "paid", nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, step := range route.Arrivals[0].OnRejection {
		got = append(got, fmt.Sprintf("%s %q %s %v by %s", step.From, step.Exchange, step.Key, step.Queues, step.Settings[0].Source))
	}
	if want := []string{`work "d" paid [r] by policy`, `r "" work [work] by argument`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExchangeThatTheCodePublishesToIsNotSetAside(t *testing.T) {
	loaded := topoOf(topology.FromFile, "queue scheduled x-dead-letter-exchange=x\nbind x work #")
	topoExpect(t, topoBuild(loaded, topoConsumer("work"), topoPublisher("paid")), "x/paid[work]")
}
