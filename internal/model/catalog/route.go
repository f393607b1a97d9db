package catalog

import "github.com/evcatalog/evcatalog/internal/model/facts"

// Route says where one message goes and why. It is what "route --format json" prints.
type Route struct {
	Version  int            `json:"version"`
	Vhost    string         `json:"vhost"`
	Exchange string         `json:"exchange"`
	Key      string         `json:"key"`
	Headers  map[string]any `json:"headers,omitempty"`
	// Refused says why the broker would not take the message.
	Refused string `json:"refused,omitempty"`
	// Queues names the queues that it reaches, and MaybeQueues those that it may.
	Queues      []string  `json:"queues"`
	MaybeQueues []string  `json:"maybeQueues,omitempty"`
	Arrivals    []Arrival `json:"arrivals"`
	// Leaves holds the shovels that take it to another broker.
	Leaves   []Hop     `json:"leaves,omitempty"`
	DeadEnds []DeadEnd `json:"deadEnds,omitempty"`
	// Caveats says what the answer assumes, and what could not be read.
	Caveats []Note `json:"caveats,omitempty"`
}

// Arrival is the message reaching one queue.
type Arrival struct {
	Vhost       string `json:"vhost"`
	Queue       string `json:"queue"`
	Role        Role   `json:"role,omitempty"`
	Conditional bool   `json:"conditional,omitempty"`
	State       State  `json:"state,omitempty"`
	Via         []Hop  `json:"via"`
	// Verdicts has one for each service that consumes the queue.
	Verdicts []RouteVerdict `json:"verdicts,omitempty"`
	// Recovery and Kept are as Queue.Recovery gives them.
	Recovery []string `json:"recovery,omitempty"`
	Kept     bool     `json:"kept,omitempty"`
	// OnRejection follows the message from queue to queue. It is empty if the queue drops it.
	OnRejection []DeadLettering `json:"onRejection,omitempty"`
}

// RouteVerdict is what one service does with the message.
type RouteVerdict struct {
	Service string `json:"service"`
	Verdict string `json:"verdict"`
	At      At     `json:"at,omitzero"`
	Reason  string `json:"reason,omitempty"`
	// Presumed is set where no consumer is in sight.
	Presumed bool `json:"presumed,omitempty"`
}

// DeadLettering is a queue publishing a rejected or expired message anew.
type DeadLettering struct {
	From     string `json:"from"`
	Exchange string `json:"exchange"`
	Key      string `json:"key"`
	// Queues is empty if nothing takes the message, which is then lost.
	Queues []string `json:"queues"`
	// Settings holds the dead-letter exchange and key, the delivery limit and the TTL.
	Settings []Setting `json:"settings"`
}

// DeadEnd is an exchange at which no binding matches.
type DeadEnd struct {
	Exchange string `json:"exchange"`
	Key      string `json:"key"`
	// Nearest holds the bindings that come closest, each with what differs.
	Nearest []NearMiss `json:"nearest"`
}

// NearMiss is a binding that nearly matches.
type NearMiss struct {
	Destination string `json:"destination"`
	Key         string `json:"key"`
	At          At     `json:"at,omitzero"`
	Difference  string `json:"difference"`
}

// KeyVerdicts is what one service does with any key that reaches one of its queues, where nothing else is known of the message.
type KeyVerdicts struct {
	Service string `json:"service"`
	// Named holds the keys that its code compares with, and Other decides the rest.
	Named map[string]*Decision `json:"named,omitempty"`
	Other *Decision            `json:"other"`
}

// Decision is a verdict, or a test of the key or the exchange and what follows either way. A nil one had too many tests to list.
type Decision struct {
	Verdict facts.Verdict `json:"verdict,omitempty"`
	// Silent is as in facts.Outcome.
	Silent bool      `json:"silent,omitempty"`
	Test   *KeyTest  `json:"test,omitempty"`
	Yes    *Decision `json:"yes,omitempty"`
	No     *Decision `json:"no,omitempty"`
}

// KeyTest compares the key or the exchange with one name.
type KeyTest struct {
	facts.Subject
	Op facts.Op `json:"op"`
	// Pieces is the name, cut at its run-time parts. With any of those the test asks whether it can fit.
	Pieces []string `json:"pieces"`
}
