package rules

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

// typos pairs each binding that lets in no known event with the events that it was
// probably meant for. One slip would otherwise be reported by four rules.
type typos struct {
	idle    []*catalog.Binding
	meant   map[*catalog.Binding][]*catalog.Event
	missing map[*catalog.Event][]*catalog.Binding
}

// searchBudget counts the keys that a search for near misses has compared.
type searchBudget int

// allows bounds a search that would otherwise cost one long list times another. Later findings get no suggestion.
func (e *searchBudget) allows(comparisons int) bool {
	const most = 200_000
	if *e >= most {
		return false
	}
	*e += searchBudget(comparisons)
	return true
}

func (s *system) findTypos() {
	s.meant, s.missing = map[*catalog.Binding][]*catalog.Event{}, map[*catalog.Event][]*catalog.Binding{}
	known, byKey := map[catalog.Ref][]*catalog.Event{}, map[string][]*catalog.Event{}
	for _, e := range s.Events {
		if e.Known() && !e.AnyKey && e.Exchange != "" {
			known[exchangeOf(e)], byKey[e.Key] = append(known[exchangeOf(e)], e), append(byKey[e.Key], e)
		}
	}
	var search searchBudget
	for _, b := range s.Bindings {
		if !s.isIdle(b) {
			continue
		}
		s.idle = append(s.idle, b)
		if !search.allows(len(byKey[b.Key]) + len(known[sourceOf(b)])) {
			continue
		}
		// The same key on another exchange, where nothing takes it.
		candidates := slices.DeleteFunc(slices.Clone(byKey[b.Key]), func(e *catalog.Event) bool { return e.Vhost != b.Vhost || e.Unrouted == nil })
		receivers := consumersOf(s.target(b))
		for _, e := range append(candidates, known[sourceOf(b)]...) {
			// A service that takes device.register and sends device.registered has made no slip.
			own := len(e.Publishers) > 0 && slices.Equal(e.PublisherNames(), receivers)
			arrives := func(d *catalog.Delivery) bool { return d.Queue == b.Destination }
			// With its consumer out of sight, a shorter pattern is likely for events that are too.
			near := misspells(b.Key, e.Key) || len(receivers) > 0 && stopsShort(b.Key, e.Key)
			if !own && near && !slices.ContainsFunc(e.Deliveries, arrives) {
				s.meant[b], s.missing[e] = append(s.meant[b], e), append(s.missing[e], b)
			}
		}
	}
}

func (s *system) isIdle(b *catalog.Binding) bool {
	e, q := s.Exchange[sourceOf(b)], s.target(b)
	if !routesByKey(e, b) || b.FailurePath || b.Template || e.DeadLetter || e.Template || q != nil && (q.Role != "" || q.Instances > 0) || inferred(b.Origins) {
		return false
	}
	return !slices.ContainsFunc(b.LetsIn, func(ref catalog.EventRef) bool { return s.event[ref].Known() || ref.AnyKey })
}

// meantQueues pairs what is sent to a queue that does not exist with a consumed one that gets nothing.
func (s *system) meantQueues() map[*catalog.Event]*catalog.Queue {
	starved := slices.DeleteFunc(slices.Clone(s.Queues), func(q *catalog.Queue) bool {
		return len(q.Consumers) == 0 || !working(q) || q.Template || len(s.BindingsToQueue[queueRef(q)])+len(s.ReceiptsAt[queueRef(q)]) > 0
	})
	meant, search := map[*catalog.Event]*catalog.Queue{}, searchBudget(0)
	for _, e := range s.Events {
		if e.Exchange != "" || e.Unrouted == nil || e.Template || s.mayHaveMore(consumers, "") || !search.allows(len(starved)) {
			continue
		}
		for _, q := range starved {
			if q.Vhost == e.Vhost && !slices.Equal(e.PublisherNames(), consumersOf(q)) && misspells(q.Name, e.Key) {
				meant[e] = q
			}
		}
	}
	return meant
}

var separators = strings.NewReplacer("_", ".", "-", ".", ":", ".")

// nearlyMatches reports whether a pattern would let a key in but for one slip.
func nearlyMatches(pattern, key string) bool {
	return misspells(pattern, key) || stopsShort(pattern, key)
}

// stopsShort reports whether a pattern lacks a key's last word, or has * where # was meant.
func stopsShort(pattern, key string) bool {
	pattern, key = strings.ToLower(pattern), strings.ToLower(key)
	return pattern != "" && (topic.Match(pattern+".*", key) || strings.Contains(pattern, "*") && topic.Match(strings.ReplaceAll(pattern, "*", "*.#"), key))
}

// misspells reports whether a pattern differs from a key in one misspelt word, in letter case or in its separators.
func misspells(pattern, key string) bool {
	if pattern, key = strings.ToLower(pattern), strings.ToLower(key); pattern == "" || key == "" {
		return false
	}
	patternWords, keyWords := topic.Words(pattern), topic.Words(key)
	slips := 0
	fits := func(p, word string) bool {
		if p == "*" || p == word {
			return true
		} else if slips > 0 || !misspelt(p, word) {
			return false
		}
		slips++
		return true
	}
	return topic.MatchFunc(patternWords, keyWords, fits) ||
		len(pattern) == len(key) && separators.Replace(pattern) == separators.Replace(key)
}

// misspelt does not count a difference in digits: v1 and v2 are both meant.
func misspelt(a, b string) bool {
	const maxEdits = 2
	if len(a)-len(b) > maxEdits || len(b)-len(a) > maxEdits || derives(a, b) || derives(b, a) {
		return false
	}
	edits := spelling.Distance(a, b)
	return edits <= maxEdits && 2*edits < max(len(a), len(b)) && withoutDigits(a) != withoutDigits(b)
}

// derives reports whether a word is another with a prefix that changes its meaning, as in unblocked or user_reopened.
func derives(word, base string) bool {
	for _, prefix := range []string{"un", "de", "re", "in"} {
		for i := range len(base) {
			if (i == 0 || base[i-1] == '_' || base[i-1] == '-') && word == base[:i]+prefix+base[i:] {
				return true
			}
		}
	}
	return false
}

func withoutDigits(word string) string {
	return strings.Join(strings.FieldsFunc(word, func(r rune) bool { return '0' <= r && r <= '9' }), "")
}
