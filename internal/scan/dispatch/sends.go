package dispatch

import (
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// Sends is what a piece of code publishes: one publish, a call, or the saving of a row in an outbox.
//
// A scanner follows a costly call once for all its callers, and an outbox's row only after the consumer
// that saved it. So a consumer refers to the Sends of such code, which may be filled in later.
type Sends struct {
	// id is that of a facts.Publish, or empty.
	id    string
	parts []*Sends
}

// SendsOf gives those of one publish. Setting aside a message that has failed is not what a handler is for, and gives nil.
func SendsOf(p facts.Publish) *Sends {
	if p.Failed {
		return nil
	}
	return &Sends{id: p.ID}
}

// Add makes part one of them. Either may be nil.
func (s *Sends) Add(part *Sends) {
	if s != nil && part != nil {
		s.parts = append(s.parts, part)
	}
}

// collect visits each part once, as calls can be recursive.
func (s *Sends) collect(ids map[string]bool, visited map[*Sends]bool) {
	if visited[s] {
		return
	}
	if visited[s] = true; s.id != "" {
		ids[s.id] = true
	}
	for _, part := range s.parts {
		part.collect(ids, visited)
	}
}

// sending holds a consumer's Sends by the messages that reach them, in the order in which those were first met.
type sending struct {
	conditions []*logic.Cond
	under      map[*logic.Cond]*Sends
}

// Send records that the messages in path reach code that publishes. sends may be nil.
func (r *Recorder) Send(path *logic.Cond, sends *Sends) {
	reach := r.space.Project(path)
	if sends == nil || reach == logic.False {
		return
	}
	if r.sending.under[reach] == nil {
		r.sending.conditions, r.sending.under[reach] = append(r.sending.conditions, reach), &Sends{}
	}
	r.sending.under[reach].Add(sends)
}

// Sends gives the consumer's publishes. It is for when the whole program has run.
func (r *Recorder) Sends() (all []facts.Send) {
	for _, when := range r.sending.conditions {
		ids := map[string]bool{}
		if r.sending.under[when].collect(ids, map[*Sends]bool{}); len(ids) > 0 && when.Size() <= maxUseComparisons {
			all = append(all, facts.Send{When: when.Export(), Publishes: slices.Sorted(maps.Keys(ids))})
		}
	}
	return all
}
