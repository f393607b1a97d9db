// Package recording holds what traffic shows, summed by the way that messages took. It holds nothing of any one message.
package recording

import (
	"time"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/ids"
)

// Recording is all the traffic that was read.
type Recording struct {
	From, To time.Time
	// Sightings is sorted, with the publishes first.
	Sightings []Sighting
	Problems  []facts.Problem
}

// Step is the point at which a message was seen.
type Step int

// The steps.
const (
	Published Step = iota
	// Routed is the broker putting it in a queue.
	Routed
	Received
)

// Way is what messages that count as one have in common. Exchange, Key and Queue are shapes, with a hole for each ID.
// Service, Vhost and Queue are empty where they were not recorded.
type Way struct {
	Step           Step
	Service, Vhost string
	Exchange, Key  string
	// Keyless is set where the key was not recorded.
	Keyless bool
	Queue   string
}

// Sighting sums the messages that took one way.
type Sighting struct {
	Way
	Tally
}

// Tally counts messages.
type Tally struct {
	Count, Errors, Unroutable int64
	Last                      time.Time
}

// Add counts other messages too.
func (t *Tally) Add(other Tally) {
	t.Count, t.Errors, t.Unroutable = t.Count+other.Count, t.Errors+other.Errors, t.Unroutable+other.Unroutable
	if other.Last.After(t.Last) {
		t.Last = other.Last
	}
}

// Names holds what the code and the topology call things, by which traffic is understood.
type Names struct{ Exchanges, Queues, Keys ids.Vocabulary }
