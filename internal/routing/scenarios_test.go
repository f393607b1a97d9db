package routing_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/evcatalog/evcatalog/internal/broker"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// scenario is a topology, with the queues that messages reached on real brokers.
type scenario struct {
	Name        string
	Definitions json.RawMessage
	Publishes   []recorded
	DeadLetters []recorded        `json:"dead_letters"`
	QueueTypes  map[string]string `json:"queue_types"`
}

type recorded struct {
	Vhost, Exchange, Queue, Key string
	Headers                     map[string]any
	Queues                      []string
	DeliveredKey                *string `json:"delivered_key"`
}

func networkOf(t *testing.T, definitions []byte) *routing.Network {
	t.Helper()
	loaded, err := broker.ReadFiles([]string{"-"}, broker.FileOptions{Stdin: bytes.NewReader(definitions)})
	if err != nil {
		t.Fatal(err)
	}
	return routing.New(loaded)
}

func TestRecordedScenarios(t *testing.T) {
	var scenarios []scenario
	if text, err := os.ReadFile("testdata/scenarios.json"); err != nil || json.Unmarshal(text, &scenarios) != nil || len(scenarios) == 0 {
		t.Fatal("cannot read the scenarios: ", err)
	}
	for _, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			n := networkOf(t, s.Definitions)
			for _, p := range s.Publishes {
				m := routing.Message{Exchange: topology.Ref{Vhost: p.Vhost, Name: p.Exchange}, Key: facts.Literal(p.Key), Headers: p.Headers}
				if got := queuesOf(n.Publish(m)); !slices.Equal(got, p.Queues) {
					t.Errorf("%+v reached %q", p, got)
				}
			}
			for _, d := range s.DeadLetters {
				var got []string
				m, ok := n.Queue(topology.Ref{Vhost: d.Vhost, Name: d.Queue}).DeadLetter(routing.Message{Key: facts.Literal(d.Key)})
				if ok {
					got = queuesOf(n.Route(m))
				}
				if !slices.Equal(got, d.Queues) || d.DeliveredKey != nil && *d.DeliveredKey != m.Key.Text {
					t.Errorf("%+v reached %q with key %q", d, got, m.Key)
				}
			}
			for _, q := range n.Queues {
				if want := s.QueueTypes[q.Name]; want != "" && q.Type != want {
					t.Errorf("%s is %s, want %s", q.Name, q.Type, want)
				}
			}
		})
	}
}
