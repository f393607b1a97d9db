package symfony

import (
	"slices"
)

// use is how an application consumes a transport.
type use struct {
	// queues is nil for all of them.
	queues []string
	// doubt is set where it may well not be consumed at all.
	doubt string
}

// consumption says which transports the application consumes. Declaring a queue does not show that, as publishers do it too.
func (s *scanner) consumption(amqp []*transport, workers []worker) map[*transport]use {
	used, decided, sole := map[*transport]use{}, false, s.soleTransport()
	for _, w := range workers {
		for _, t := range s.transports {
			if slices.Contains(w.excluded, t.name) {
				decided = decided || !w.documented
				continue
			} else if !w.consumes(t, sole) {
				continue
			}
			// Retrying failed messages by hand says nothing of which workers run.
			decided = decided || !w.documented && !s.isFailureTransport(t)
			if old, seen := used[t]; w.queues == nil || w.documented || seen && old.queues == nil {
				used[t] = use{}
			} else {
				used[t] = use{queues: append(old.queues, w.queues...)}
			}
		}
	}
	if decided || len(s.handlers) == 0 && s.unreadConfig.IsZero() {
		return used
	}
	for _, t := range amqp {
		if _, named := used[t]; !named && !s.isFailureTransport(t) && (!s.isRouted(t) || s.handlesWhatGoesTo(t)) {
			used[t] = use{}
		}
	}
	if slices.ContainsFunc(amqp, func(t *transport) bool { _, consumed := used[t]; return consumed && !s.isFailureTransport(t) }) || !s.awaitsOthers() {
		return used
	}
	// It handles something that it never sends, which can come only through a transport that it also publishes to.
	for _, t := range amqp {
		if !s.isFailureTransport(t) {
			used[t] = use{doubt: "it has no handler, but no messenger:consume command shows that the application consumes " + t.name}
		}
	}
	return used
}

func (s *scanner) handlesWhatGoesTo(t *transport) bool {
	own, _ := s.serializer(t)
	return slices.ContainsFunc(s.handlers, func(h handler) bool {
		return h.transport == t.name || h.takes(t) && (slices.Contains(s.routes(h.handles), t.name) && (own != nil || !s.onlyByWildcard(h.handles)) ||
			slices.ContainsFunc(t.published, func(class string) bool { return slices.Contains(s.handlersOf(class, t), h) }))
	})
}

func (s *scanner) onlyByWildcard(class string) bool {
	exact, _ := s.typesOf(class)
	return s.routing["*"] != nil && !slices.ContainsFunc(exact, func(name string) bool { return s.routing[s.Fold(name)] != nil })
}

// awaitsOthers reports whether there is a handler for a class that the application does not send itself.
func (s *scanner) awaitsOthers() bool {
	return slices.ContainsFunc(s.handlers, func(h handler) bool {
		return !slices.Contains(s.dispatchedHere, h.method) && !slices.ContainsFunc(s.routes(h.handles), func(name string) bool {
			return s.transport(name) == nil || s.transport(name).options == nil
		})
	})
}
