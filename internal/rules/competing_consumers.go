package rules

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/wire"
)

var competingConsumers = Rule{
	ID:       "competing-consumers",
	Severity: catalog.Warning,
	Summary:  "Different services, or handlers for different payloads, consume one queue.",
	Explanation: "A queue gives each message to one consumer, whatever its key or type, so each gets only part of them. " +
		"Streams and the failure path are left out.",
	Fix: "Give each a queue of its own. If the programs are one service, merge them with `rename` in `evcatalog.yaml`.",
	check: func(s *system) (findings []finding) {
		for _, q := range s.Queues {
			if q.Role != "" || q.Replies || q.Template || q.Type == "stream" {
				continue
			}
			services := consumersOf(q)
			if len(services) < 2 {
				findings = append(findings, s.rivalHandlers(q)...)
				continue
			}
			f := about(q)
			f.At, f.Message = q.Consumers[0].At, fmt.Sprintf("%s consume %s, so each gets only part of its messages", prose.List(services), q.Name)
			f.Parts = services
			for _, c := range q.Consumers {
				if c.Service != q.Consumers[0].Service {
					f.note(c.At, c.Service+" consumes it here")
				}
			}
			f.Fix = "give each service a queue of its own, with its own bindings"
			findings = append(findings, f)
		}
		return findings
	},
}

// rivalHandlers finds a service that subscribes to one queue for each payload, as if the queue sorted them.
func (s *system) rivalHandlers(q *catalog.Queue) []finding {
	// One that decodes only an envelope, or a copy of another's type, is no rival of it.
	own := func(c, other catalog.Consumer) (catalog.Type, bool) {
		for _, t := range wire.Structs(s.Type, c.Decodes) {
			if !slices.ContainsFunc(wire.Structs(s.Type, other.Decodes), func(shared catalog.Type) bool { return wire.Likeness(t, shared) >= 1 }) {
				return t, true
			}
		}
		return catalog.Type{}, false
	}
	if len(q.Consumers) < 2 || len(s.ReceiptsAt[queueRef(q)]) < 2 {
		return nil
	}
	f, first := about(q), q.Consumers[0]
	for _, c := range q.Consumers[1:] {
		firsts, differs := own(first, c)
		if theirs, alsoDiffers := own(c, first); differs && alsoDiffers {
			if len(f.Related) == 0 {
				f.note(first.At, "this one decodes "+firsts.Name)
			}
			f.note(c.At, "this one decodes "+theirs.Name)
		}
	}
	if len(f.Related) == 0 {
		f.Related = handlersByKey(q)
	}
	if len(f.Related) == 0 {
		return nil
	}
	f.At, f.Detail = first.At, "handlers"
	f.Message = fmt.Sprintf("%s consumes %s with %d handlers for different payloads, and any of them may get each message",
		first.Service, q.Name, len(f.Related))
	f.Fix = "give each handler a queue of its own, or consume once and select by key or type"
	return []finding{f}
}

// handlersByKey finds a service that binds a key and starts a handler that takes everything, and does so again for another key.
func handlersByKey(q *catalog.Queue) (handlers []catalog.Note) {
	for _, c := range q.Consumers {
		if !c.TakesAll || len(c.Cases) == 0 || !namesKey(c.Cases[0]) {
			return nil
		}
		note := catalog.Note{At: c.Cases[0].At, Message: fmt.Sprintf("this one is meant for %q, and takes any message", c.Cases[0].Value)}
		if !slices.ContainsFunc(handlers, func(known catalog.Note) bool { return known.At == note.At || known.Message == note.Message }) {
			handlers = append(handlers, note)
		}
	}
	if len(handlers) < 2 {
		return nil
	}
	return handlers
}
