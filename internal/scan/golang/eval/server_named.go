package eval

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// mergeServerNamed makes one of the server-named queues that one line declares with the same bindings and handlers.
// They are a subscription made again after a reconnection, or the reply queues of one helper for requests.
func mergeServerNamed(s *facts.Service) {
	likeness := map[facts.Name][]string{}
	describe := func(queue facts.Name, what ...any) {
		if queue.IsFresh() {
			likeness[queue] = append(likeness[queue], fmt.Sprint(what...))
		}
	}
	for _, q := range s.Queues {
		describe(q.Name, q.Trace[len(q.Trace)-1].At)
	}
	for _, b := range s.Bindings {
		describe(b.Destination, b.Exchange, b.Key, b.Arguments)
	}
	bound := map[facts.Name]bool{}
	for _, b := range s.Bindings {
		bound[b.Destination] = true
	}
	for _, c := range s.Consumers {
		c.Dispatch.Reads = nil                                       // a costly call is followed only the first time
		if dispatch, _ := json.Marshal(c.Dispatch); bound[c.Queue] { // what is done with a reply makes no other queue
			describe(c.Queue, string(dispatch))
		}
	}
	newName, first := map[facts.Name]facts.Name{}, map[string]facts.Name{}
	var repeats []facts.Name
	for _, q := range s.Queues {
		if _, named := newName[q.Name]; named || !q.Name.IsFresh() {
			continue
		}
		like := strings.Join(slices.Compact(slices.Sorted(slices.Values(likeness[q.Name]))), "\n")
		like += q.Name.Shape()
		if _, seen := first[like]; seen {
			repeats = append(repeats, q.Name)
		} else {
			first[like] = renumbered(q.Name, len(first))
		}
		newName[q.Name] = first[like]
	}
	renameQueues(s, newName, repeats)
}

func renumbered(name facts.Name, n int) facts.Name {
	parts := name.Parts()
	for i, p := range parts {
		if p.Hole && strings.HasPrefix(p.Text, facts.ServerNamed) {
			parts[i] = serverName(n).Parts()[0]
		}
	}
	return facts.NameOf(parts...)
}

// serverName gives the name of a program's nth server-named queue, counted from 0.
func serverName(n int) facts.Name {
	name := facts.ServerNamed
	if n > 0 {
		name += " " + strconv.Itoa(n+1)
	}
	return facts.NameOf(facts.Part{Text: name, Hole: true})
}

func renameQueues(s *facts.Service, newName map[facts.Name]facts.Name, repeats []facts.Name) {
	dropped := map[facts.Name]bool{}
	for _, name := range repeats {
		dropped[name] = true
	}
	rename := func(name *facts.Name) {
		if renamed, ok := newName[*name]; ok {
			*name = renamed
		}
	}
	s.Queues = slices.DeleteFunc(s.Queues, func(q facts.Queue) bool { return dropped[q.Name] })
	s.Bindings = slices.DeleteFunc(s.Bindings, func(b facts.Binding) bool { return dropped[b.Destination] })
	s.Consumers = slices.DeleteFunc(s.Consumers, func(c facts.Consumer) bool { return dropped[c.Queue] })
	for i := range s.Queues {
		rename(&s.Queues[i].Name)
	}
	for i := range s.Bindings {
		rename(&s.Bindings[i].Destination)
		rename(&s.Bindings[i].Key)
	}
	for i := range s.Consumers {
		rename(&s.Consumers[i].Queue)
	}
	for i := range s.Publishes {
		rename(&s.Publishes[i].Key)
	}
}
