package catalog

import "github.com/evcatalog/evcatalog/internal/model/topology"

// Vhost is one for which a live broker gave numbers.
type Vhost struct {
	Name string                 `json:"name"`
	Live *topology.VhostNumbers `json:"live"`
}

// AlertKind says what is wrong.
type AlertKind string

// The kinds of alert.
const (
	NoConsumer      AlertKind = "no-consumer"
	Growing         AlertKind = "growing"
	DeadLettersWait AlertKind = "dead-letters"
	Unroutable      AlertKind = "unroutable"
)

// AlertKinds has the most urgent first.
var AlertKinds = []AlertKind{NoConsumer, Growing, DeadLettersWait, Unroutable}

// Alert is what was wrong on the broker when it was read. It is no finding: it says nothing of the code, and may be gone in a minute.
type Alert struct {
	Kind    AlertKind `json:"kind"`
	Message string    `json:"message"`
	Vhost   string    `json:"vhost"`
	Queue   string    `json:"queue,omitempty"`
	// Count is that of the messages.
	Count int64 `json:"count"`
	// Events holds those that the messages can be.
	Events []EventRef `json:"events,omitempty"`
}
