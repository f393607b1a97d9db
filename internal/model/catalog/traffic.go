package catalog

import "time"

// Traffic says what was recorded of the running system.
type Traffic struct {
	// From and To are the times of the first message and the last. They are zero if none had a time.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// Unexplained holds the deliveries that were seen, and to which no known binding leads.
	Unexplained []SeenDelivery `json:"unexplained,omitempty"`
}

// Seen sums the messages of one kind in the traffic.
type Seen struct {
	Count  int64 `json:"count"`
	Errors int64 `json:"errors"`
	// Unroutable counts those that the broker's log shows to have reached no queue.
	Unroutable int64     `json:"unroutable,omitempty"`
	LastSeen   time.Time `json:"lastSeen,omitzero"`
}

// SeenDelivery is an event that was seen to reach a service or a queue.
type SeenDelivery struct {
	Event   EventRef `json:"event"`
	Service string   `json:"service,omitempty"`
	Queue   string   `json:"queue,omitempty"`
	Traffic Seen     `json:"traffic"`
}
