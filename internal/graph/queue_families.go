package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/ids"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// queueGroups gives, for each queue that is shown only as one of many, the name of the one that stands for them.
type queueGroups map[topology.Ref]string

// groupQueues makes one queue of each kind that a broker has for every connection, user or device.
func groupQueues(t topology.Topology, services []facts.Service) (topology.Topology, queueGroups) {
	t, groups := groupTransientQueues(t, services)
	t, families := groupFamilies(t, services)
	maps.Copy(groups, families)
	return t, groups
}

// sizes counts the members of each group.
func (groups queueGroups) sizes() map[topology.Ref]int {
	sizes := map[topology.Ref]int{}
	for member, name := range groups {
		sizes[topology.Ref{Vhost: member.Vhost, Name: name}]++
	}
	return sizes
}

// member is a queue that may belong to a family.
type member struct {
	topology.Ref
	// queue is nil where only a binding names it. It and the bindings are those of the topology, which they change.
	queue    *topology.Queue
	bindings []*topology.Binding
	ids      []string
}

// How many queues must be alike but for their IDs. With short IDs, a few are more likely to be shards or stages that someone has named.
const (
	leastWithLongIDs  = 2
	leastWithShortIDs = 10
	longID            = 6
)

// groupFamilies joins the queues whose names differ only by an ID. The family has the settings that most of them have, and the bindings of all.
func groupFamilies(t topology.Topology, services []facts.Service) (topology.Topology, queueGroups) {
	if len(t.Queues)+len(t.Bindings) == 0 {
		return t, nil
	}
	var known ids.Vocabulary
	spelling := map[string]facts.Name{}
	for _, s := range services {
		for _, name := range queuesNamedBy(s) {
			known.Add(name, lexicon.Identity.Has)
			spelling[name.Shape()] = cmp.Or(spelling[name.Shape()], name)
		}
	}
	t.Queues, t.Bindings = slices.Clone(t.Queues), slices.Clone(t.Bindings)
	groups := queueGroups{}
	for ref, members := range byShape(membersOf(t), &known) {
		name, inCode := spelling[ref.Name]
		model, alike := commonest(members)
		least := leastWithShortIDs
		if len(slices.MaxFunc(model.ids, func(a, b string) int { return len(a) - len(b) })) >= longID {
			least = leastWithLongIDs
		}
		if inCode = inCode && !name.Unresolved() && !name.IsFresh(); alike < least && (!inCode || alike < len(members)) {
			continue
		} else if !inCode {
			name = ids.Name(ref.Name)
		}
		// Among the queues of users called ann and bob, one called "dead" shows by being of another kind.
		usual := model.kind(false)
		members = slices.DeleteFunc(members, func(m *member) bool {
			return !strings.ContainsAny(strings.Join(m.ids, ""), "0123456789") && m.kind(false) != usual
		})
		for _, m := range members {
			groups[m.Ref] = name.Text
			m.join(name.Text, model)
		}
	}
	t.Queues = slices.DeleteFunc(t.Queues, func(q topology.Queue) bool { return groups[q.Ref] != "" })
	return t, groups
}

func queuesNamedBy(s facts.Service) (names []facts.Name) {
	for _, c := range s.Consumers {
		names = append(names, c.Queue)
	}
	for _, q := range s.Queues {
		names = append(names, q.Name)
	}
	for _, p := range s.Publishes {
		if p.Exchange.Text == "" {
			names = append(names, p.Key)
		}
	}
	return names
}

func membersOf(t topology.Topology) map[topology.Ref]*member {
	members, isExchange := map[topology.Ref]*member{}, map[topology.Ref]bool{}
	for _, e := range t.Exchanges {
		isExchange[e.Ref] = true
	}
	for _, b := range t.Bindings {
		isExchange[b.Source()] = true
	}
	for i, q := range t.Queues {
		if members[q.Ref] == nil && !isTransientGroup(q.Name) {
			members[q.Ref] = &member{Ref: q.Ref, queue: &t.Queues[i]}
		}
	}
	for i, b := range t.Bindings {
		if b.To == topology.ToExchange || b.To == topology.ToEither && isExchange[b.Target()] || isTransientGroup(b.Destination) {
			continue
		}
		m := cmp.Or(members[b.Target()], &member{Ref: b.Target()})
		members[m.Ref], m.bindings = m, append(m.bindings, &t.Bindings[i])
	}
	return members
}

// byShape gives the queues whose names have an ID, by vhost and shape, in the order of their names.
func byShape(members map[topology.Ref]*member, known *ids.Vocabulary) map[topology.Ref][]*member {
	shapeOf := map[string]string{}
	for ref := range members {
		shapeOf[ref.Name] = known.Shape(ref.Name)
	}
	familyOf := known.Families(slices.Compact(slices.Sorted(maps.Values(shapeOf))))
	families := map[topology.Ref][]*member{}
	for ref, m := range members {
		if shape := cmp.Or(familyOf[shapeOf[ref.Name]], shapeOf[ref.Name]); shape != ref.Name {
			family := topology.Ref{Vhost: ref.Vhost, Name: shape}
			m.ids, families[family] = ids.In(ref.Name, shape), append(families[family], m)
		}
	}
	for _, family := range families {
		slices.SortFunc(family, func(a, b *member) int { return cmp.Compare(a.Name, b.Name) })
	}
	return families
}

// commonest gives a member of the kind that there are most of, and how many those are.
func commonest(members []*member) (model *member, alike int) {
	counts := map[string]int{}
	for _, m := range members {
		kind := m.kind(true)
		if counts[kind]++; counts[kind] > alike {
			model, alike = m, counts[kind]
		}
	}
	return model, alike
}

// kind is the same for members that are declared alike, and bound to the same exchanges or even with the same keys.
func (m *member) kind(byKeys bool) string {
	var traits []string
	for _, b := range m.bindings {
		if traits = append(traits, b.Exchange); byKeys {
			traits[len(traits)-1] += " " + ids.Without(b.Key.Shape(), m.ids)
		}
	}
	if traits = slices.Compact(slices.Sorted(slices.Values(traits))); m.queue != nil {
		traits = append(traits, fmt.Sprint(m.queue.Type, facts.IsTrue(m.queue.Durable), m.withoutIDs(m.queue.Arguments)))
	}
	return strings.Join(traits, "\n")
}

func (m *member) withoutIDs(arguments facts.Arguments) facts.Arguments {
	arguments = maps.Clone(arguments)
	for name, value := range arguments {
		if text, isText := value.(string); isText {
			arguments[name] = ids.Name(ids.Without(text, m.ids)).Text
		}
	}
	return arguments
}

// join gives the member's bindings to its family and, if it is the model, its declaration too.
func (m *member) join(family string, model *member) {
	for _, b := range m.bindings {
		b.Destination, b.Key, b.Arguments = family, ids.Name(ids.Without(b.Key.Shape(), m.ids)), m.withoutIDs(b.Arguments)
		if m != model && model.bindings != nil {
			b.Origins = model.bindings[0].Origins // one place stands for the thousands that a file may have
		}
	}
	if m == model && m.queue != nil {
		m.queue.Name, m.queue.Member, m.queue.Arguments = family, m.Name, m.withoutIDs(m.queue.Arguments)
	}
}
