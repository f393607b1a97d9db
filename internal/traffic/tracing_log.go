package traffic

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/evcatalog/evcatalog/internal/model/recording"
)

// logLine is what is used of a line of the tracing plugin. It names no service: its user and its connection are left unread.
type logLine struct {
	Timestamp   string   `json:"timestamp"`
	Type        string   `json:"type"`
	Vhost       string   `json:"vhost"`
	Exchange    string   `json:"exchange"`
	Queue       string   `json:"queue"`
	RoutingKeys []string `json:"routing_keys"`
	// RoutedQueues is a list for a publish, and "none" for a delivery.
	RoutedQueues json.RawMessage `json:"routed_queues"`
}

func (r *reader) readLogLine(record []byte) error {
	var line logLine
	err := json.Unmarshal(record, &line)
	if _, isBroken := errors.AsType[*json.SyntaxError](err); isBroken {
		return errDamaged
	} else if err != nil || len(line.RoutingKeys) == 0 || line.Type != "published" && line.Type != "received" {
		return errOtherRecord
	}
	// Any further keys are those of the CC header.
	way := recording.Way{Vhost: line.Vhost, Exchange: line.Exchange, Key: line.RoutingKeys[0]}
	tally := recording.Tally{Count: 1, Last: logTime(line.Timestamp)}
	if line.Type == "received" {
		way.Step, way.Queue = recording.Received, line.Queue
		return r.count(way, tally)
	}
	var queues []string
	isListed := json.Unmarshal(line.RoutedQueues, &queues) == nil
	for _, queue := range queues {
		routed := way
		routed.Step, routed.Queue = recording.Routed, queue
		if err := r.count(routed, tally); err != nil {
			return err
		}
	}
	if isListed && len(queues) == 0 {
		tally.Unroutable = 1
	}
	return r.count(way, tally)
}

// logTime gives the zero time for a text that is none.
func logTime(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text)
	return at.UTC().Truncate(time.Second)
}
