package eval

import (
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// addPublishes takes from a later run the publishes at places that this one did not reach.
func (r *Result) addPublishes(later Result) {
	s, reached := &r.Service, map[facts.Position]bool{}
	for _, p := range s.Publishes {
		reached[p.At] = true
	}
	for _, u := range s.Unresolved {
		reached[u.At] = true
	}
	for _, p := range later.Service.Publishes {
		if !reached[p.At] {
			s.Publishes = append(s.Publishes, p)
		}
	}
	for _, u := range later.Service.Unresolved {
		if u.Kind == "publish" && !reached[u.At] {
			s.Unresolved = append(s.Unresolved, u)
		}
	}
	for _, e := range later.Service.Exchanges {
		if !e.Name.Template && !slices.ContainsFunc(s.Exchanges, func(known facts.Exchange) bool { return known.Name == e.Name }) {
			s.Exchanges = append(s.Exchanges, e)
		}
	}
	for _, q := range later.Service.Queues {
		if !q.Name.Template && !slices.ContainsFunc(s.Queues, func(known facts.Queue) bool { return known.Name == q.Name }) {
			s.Queues = append(s.Queues, q)
		}
	}
	r.addUses(later)
}

func (r *Result) addUses(later Result) {
	for constant, role := range later.Roles {
		r.Roles[constant] |= role
	}
	maps.Copy(r.Payloads, later.Payloads)
	maps.Copy(r.Entered, later.Entered)
	maps.Copy(r.Called, later.Called)
	maps.Copy(r.Subscribers, later.Subscribers)
}

// Absorb adds what the program does when it is started in another way.
func (r *Result) Absorb(other Result) {
	r.Service.Absorb(other.Service)
	r.Service.DropRepeats()
	for _, p := range other.Problems {
		if !slices.Contains(r.Problems, p) {
			r.Problems = append(r.Problems, p)
		}
	}
	r.addUses(other)
}
