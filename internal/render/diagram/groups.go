package diagram

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Group is a domain: services, or queues with no consumer in sight, that belong together.
type Group struct {
	Name    string
	Members []Node
}

// group tries each way of telling a service's domain, and takes the first that fits a map,
// else the one that comes nearest. No source says what a domain is.
func (m *Map) group() {
	services := map[string]*catalog.Service{}
	for _, s := range m.index.Services {
		services[s.Name] = s
	}
	ways := []func(*catalog.Service) string{folderOf, ownerOf, m.keyPrefixOf, m.exchangeOf, func(s *catalog.Service) string { return firstWord(s.Name) }}
	var best map[string][]Node
	size := func(groups map[string][]Node) (largest int) { // of the overview, or of the largest page below it
		for _, members := range groups {
			largest = max(largest, len(members))
		}
		return max(len(groups), largest)
	}
	for _, way := range ways {
		groups := map[string][]Node{}
		for _, party := range m.parties {
			name := firstWord(party.Name)
			if party.Kind == Service {
				name = cmp.Or(way(services[party.Name]), party.Name)
			}
			groups[name] = append(groups[name], party)
		}
		if best == nil || size(best) > onMap.perKind && size(groups) < size(best) {
			best = groups
		}
	}
	for _, name := range slices.Sorted(maps.Keys(best)) {
		if g := (&Group{name, best[name]}); len(g.Members) > 1 && len(best) > 1 {
			m.Groups = append(m.Groups, g)
			for _, member := range g.Members {
				m.GroupOf[member] = g
			}
		}
	}
}

var genericFolders = strings.Fields(". .. app apps backend cmd go internal microservices pkg service services src svc systems")

// folderOf gives billing for systems/billing/invoice.
func folderOf(s *catalog.Service) string {
	folders := slices.DeleteFunc(strings.Split(s.Dir, "/"), func(name string) bool { return slices.Contains(genericFolders, name) })
	if len(folders) < 2 {
		return ""
	}
	return folders[0]
}

func ownerOf(s *catalog.Service) string {
	if len(s.Owners) == 0 {
		return ""
	}
	return s.Owners[0]
}

func (m *Map) keyPrefixOf(s *catalog.Service) string {
	if published := m.index.PublicationsOf[s.Name]; len(published) > 0 {
		prefix, _, _ := strings.Cut(published[0].Event.Key, ".")
		return prefix
	}
	return ""
}

func (m *Map) exchangeOf(s *catalog.Service) string {
	if published := m.index.PublicationsOf[s.Name]; len(published) > 0 {
		return published[0].Event.Exchange
	}
	return ""
}

// firstWord gives billing for billing-api, billing.events and billing2.
func firstWord(name string) string {
	if words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }); len(words) > 0 {
		return words[0]
	}
	return name
}
