package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// labels is one repository's answers. In a key, * is a run-time part, *dynamic*
// a wholly run-time key, and *all* any key that reaches the queue.
type labels struct {
	Repo, Commit, Language             string
	Services                           []struct{ Name, Dir string }
	Publishes, Bindings, Handles, Gaps []label
}

type label struct {
	Service, Exchange, Queue, Key, At, Message string
	// QueueByLibrary is the real name, where a wrapper makes it from what the code gives.
	QueueByLibrary string `json:"queue_by_library"`
}

func (l label) queue() string { return cmp.Or(l.QueueByLibrary, l.Queue) }

func row(words ...string) string { return strings.Join(words, " | ") }

func (l labels) publishes() (rows []string) {
	for _, p := range l.Publishes {
		if p.Key == "*dynamic*" {
			p.Exchange = ""
		}
		rows = append(rows, row(p.Service, p.Exchange, p.Key))
	}
	return rows
}

func (l labels) bindings() (rows []string) {
	for _, b := range l.Bindings {
		rows = append(rows, row(b.Exchange, b.queue(), b.Key))
	}
	return rows
}

func (l labels) selected(all []label) (rows []string) {
	for _, h := range all {
		for _, b := range l.Bindings {
			if b.Queue == h.Queue {
				h.QueueByLibrary = cmp.Or(h.QueueByLibrary, b.QueueByLibrary)
			}
		}
		if h.Service != "" { // a queue that nothing consumes is no service's gap
			rows = append(rows, row(h.Service, h.queue(), h.Key))
		}
	}
	return rows
}

// name gives the labels' name for a service, which they identify by its folder.
// Where they divide one application into several, the place of the result decides.
func (l labels) name(c *catalog.Catalog, service string, at catalog.At) string {
	for _, found := range c.Services {
		for _, labelled := range l.Services {
			if found.Name == service && found.Dir == labelled.Dir {
				return labelled.Name
			}
		}
	}
	for _, labelled := range l.Services {
		if strings.HasPrefix(at.File, labelled.Dir+"/") {
			return labelled.Name
		}
	}
	return service
}

var hole = regexp.MustCompile(`\{[^}]*\}`)

func starred(name string) string { return hole.ReplaceAllString(name, "*") }

// isPlumbing reports whether an exchange is the way back to one queue that a wrapper makes for its retries. Labels leave those out.
func isPlumbing(c *catalog.Catalog, exchange string) bool {
	return slices.ContainsFunc(c.Bindings, func(b *catalog.Binding) bool { return b.Exchange == exchange && b.Destination == exchange }) &&
		slices.ContainsFunc(c.Bindings, func(b *catalog.Binding) bool { return b.Exchange != exchange && b.Destination == exchange })
}

// publishesIn counts the sending on of a failed message only where it is labelled, as some labels leave out the failure path.
func publishesIn(l labels, c *catalog.Catalog) (rows []string) {
	labelled, listed := l.publishes(), map[catalog.At]bool{}
	for _, e := range c.Events {
		for _, p := range e.Publishers {
			found := row(l.name(c, p.Service, p.At), starred(e.Exchange), starred(e.Key))
			if listed[p.At] = true; !p.Failed && !isPlumbing(c, e.Exchange) || slices.Contains(labelled, found) {
				rows = append(rows, found)
			}
		}
	}
	for _, u := range c.Unresolved {
		if u.Kind == "publish" && u.Part == "key" {
			rows = append(rows, row(l.name(c, u.Service, u.At), "", "*dynamic*"))
		} else if u.Kind == "publish" && u.Part == "exchange" && !listed[u.At] { // its key is empty, which makes no event
			rows = append(rows, row(l.name(c, u.Service, u.At), "*", ""))
		}
	}
	return rows
}

func bindingsIn(c *catalog.Catalog) (rows []string) {
	for _, b := range c.Bindings {
		if !isPlumbing(c, b.Exchange) {
			rows = append(rows, row(starred(b.Exchange), starred(b.Destination), starred(b.Key)))
		}
	}
	return rows
}

// handlersIn takes *all* to be met by any verdict that passes, since a consumer
// that ignores the key may still be seen to select on something else.
func handlersIn(l labels, c *catalog.Catalog) (rows []string) {
	labelled := l.selected(l.Handles)
	for _, e := range c.Events {
		for _, d := range e.Deliveries {
			all := row(l.name(c, d.Service, d.At), starred(d.Queue), "*all*")
			if d.Verdict == facts.CatchAll || d.Verdict == facts.Handled && slices.Contains(labelled, all) {
				rows = append(rows, all)
			} else if d.Verdict == facts.Handled {
				rows = append(rows, row(l.name(c, d.Service, d.At), starred(d.Queue), starred(e.Key)))
			}
		}
	}
	return rows
}

func gapsIn(l labels, c *catalog.Catalog) (rows []string) {
	for _, f := range c.Findings {
		if f.Rule == "unhandled-event" {
			rows = append(rows, row(l.name(c, f.Service, f.At), f.Queue, starred(f.Key)))
		}
	}
	return rows
}

type score struct {
	labelled, found, both int
	mistakes              []string
}

func compare(labelled, found []string) (s score) {
	labelled, found = slices.Compact(slices.Sorted(slices.Values(labelled))), slices.Compact(slices.Sorted(slices.Values(found)))
	s.labelled, s.found = len(labelled), len(found)
	for _, r := range labelled {
		if slices.Contains(found, r) {
			s.both++
		} else {
			s.mistakes = append(s.mistakes, "missed "+r)
		}
	}
	for _, r := range found {
		if !slices.Contains(labelled, r) {
			s.mistakes = append(s.mistakes, "not labelled "+r)
		}
	}
	return s
}

func (s score) plus(t score) score {
	return score{s.labelled + t.labelled, s.found + t.found, s.both + t.both, slices.Concat(s.mistakes, t.mistakes)}
}

func (s score) String() string { return ratio(s.both, s.labelled) + "\t" + ratio(s.both, s.found) }

func ratio(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d %.0f%%", part, whole, 100*float64(part)/float64(whole))
}
