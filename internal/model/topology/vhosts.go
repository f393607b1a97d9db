package topology

import (
	"maps"
	"slices"
)

// VhostNames lists the vhosts that are declared or hold anything.
func (t Topology) VhostNames() []string {
	names := map[string]bool{}
	t.keep(func(vhost string) bool {
		names[vhost] = true
		return false
	})
	return slices.Sorted(maps.Keys(names))
}

// DefaultQueueTypes gives the first that a source sets for each vhost.
func (t Topology) DefaultQueueTypes() map[string]string {
	types := map[string]string{}
	for _, v := range t.Vhosts {
		if types[v.Name] == "" && v.DefaultQueueType != "undefined" {
			types[v.Name] = v.DefaultQueueType
		}
	}
	return types
}

// Only gives the part of the topology that is in one vhost.
func (t Topology) Only(name string) Topology {
	return t.keep(func(vhost string) bool { return vhost == name })
}

func (t Topology) keep(wanted func(vhost string) bool) Topology {
	t.Vhosts = filter(t.Vhosts, func(v Vhost) bool { return wanted(v.Name) })
	t.Exchanges = filter(t.Exchanges, func(e Exchange) bool { return wanted(e.Vhost) })
	t.Queues = filter(t.Queues, func(q Queue) bool { return wanted(q.Vhost) })
	t.Bindings = filter(t.Bindings, func(b Binding) bool { return wanted(b.Vhost) })
	t.Policies = filter(t.Policies, func(p Policy) bool { return wanted(p.Vhost) })
	t.Links = filter(t.Links, func(l Link) bool { return wanted(l.Vhost) })
	return t
}

func filter[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, item := range all {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
