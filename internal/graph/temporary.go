package graph

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// groupTransientQueues makes one queue of the exclusive and server-named queues
// that have the same bindings: each is one connection of the same subscriber.
func groupTransientQueues(t topology.Topology, services []facts.Service) (topology.Topology, queueGroups) {
	named := map[string]bool{} // a queue that the code names keeps its name
	for _, s := range services {
		for _, name := range queueNames(s) {
			named[name] = true
		}
	}
	bindingsOf := map[topology.Ref][]string{}
	for _, q := range t.Queues {
		if q.Exclusive && !named[q.Name] || serverNamed(q.Name) {
			bindingsOf[q.Ref] = []string{}
		}
	}
	for _, b := range t.Bindings {
		if b.To != topology.ToExchange && b.Exchange != "" && (bindingsOf[b.Target()] != nil || serverNamed(b.Destination)) {
			bindingsOf[b.Target()] = append(bindingsOf[b.Target()], b.Exchange+" "+generatedName.ReplaceAllString(b.Key.Text, "{id}"))
		}
	}
	groupOf := queueGroups{}
	for ref, bindings := range bindingsOf {
		slices.Sort(bindings)
		const shown = 3
		if bindings = slices.Compact(bindings); len(bindings) > shown {
			rest := crc32.ChecksumIEEE([]byte(strings.Join(bindings[shown:], "\n"))) // keeps apart groups that begin alike
			bindings = append(bindings[:shown:shown], fmt.Sprintf("and %d more, %08x", len(bindings)-shown, rest))
		}
		groupOf[ref] = transientPrefix + strings.TrimSpace(cmp.Or(strings.Join(bindings, ", "), "unbound")) + ")"
	}
	t.Queues, t.Bindings = slices.Clone(t.Queues), slices.Clone(t.Bindings)
	for i, q := range t.Queues {
		if group, ok := groupOf[q.Ref]; ok {
			t.Queues[i] = topology.Queue{Ref: topology.Ref{Vhost: q.Vhost, Name: group}, Exclusive: true, Origins: q.Origins}
		}
	}
	for i, b := range t.Bindings {
		if group, ok := groupOf[b.Target()]; ok && b.To != topology.ToExchange {
			key := generatedName.ReplaceAllString(b.Key.Text, "{id}")
			t.Bindings[i].Destination, t.Bindings[i].Key = group, facts.Name{Text: key, Template: key != b.Key.Text}
		}
	}
	return t, groupOf
}

const transientPrefix = "(temporary: "

func isTransientGroup(queue string) bool { return strings.HasPrefix(queue, transientPrefix) }

var generatedName = regexp.MustCompile(`amq\.gen-[\w-]+|[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}`)

func serverNamed(name string) bool { return strings.HasPrefix(name, "amq.gen-") }
