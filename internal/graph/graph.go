// Package graph joins the facts from source code with a topology: it finds the
// events, routes each, and asks every consumer's dispatch for a verdict. It does
// no I/O.
package graph

import (
	"cmp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/recording"
	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// Options are the user's answers to what the sources leave open.
type Options struct {
	// Vhost is where code goes whose queues are in no vhost.
	Vhost string
	// Exchange is that of the contracts' events that nothing publishes or binds.
	Exchange string
	// Retired holds the events that should be gone.
	Retired []config.Retirement
	// Traffic is nil where none was read. It names services as the facts do, which have one for each.
	Traffic *recording.Recording
}

// Graph is a catalogue, with what is needed to route further messages through it.
type Graph struct {
	Catalog *catalog.Catalog

	opts          Options
	facts         facts.Facts
	live          bool
	network       *routing.Network
	vhostOf       map[string]string
	links         links
	names         namer
	tested        map[messagePart]bool
	sharedFolders map[string]bool
	// templates marks the names of queues and exchanges that have run-time parts.
	templates map[string]bool
	// unknownExchanges marks those of which nothing at all is known.
	unknownExchanges map[string]bool
	// compared counts the bindings that were compared with unrouted events.
	compared  int
	consumers map[topology.Ref][]consumer
	instances map[topology.Ref]int
	failure   failurePath
	bindings  []*catalog.Binding // by index in the network
	events    map[catalog.EventRef]*event
	// listed holds the same events, and is sorted on demand.
	listed       []*event
	unsorted     bool
	retired      retirements
	directives   []*directive
	directivesOf map[string][]*directive
	sightings    []*sighting
	// observed marks the services that only traffic shows.
	observed map[string]bool
	// onlyExchange and codeVhosts are worked out on first use.
	onlyExchange *string
	codeVhosts   map[string]bool
}

type consumer struct {
	service string
	facts.Consumer
	dispatch *dispatchIndex
}

// Build makes the catalogue, without findings.
func Build(found facts.Facts, loaded topology.Topology, opts Options) *Graph {
	found.Services, loaded = joinRelayed(withoutLoneValues(found.Services), loaded)
	found.Services = withObservedConsumers(found.Services, opts.Traffic)
	g := &Graph{
		Catalog: &catalog.Catalog{Version: catalog.Version, BrokerVersion: loaded.Version, Findings: []catalog.Finding{}},
		opts:    opts, facts: found, live: !loaded.ReadAt.IsZero(),
		consumers: map[topology.Ref][]consumer{}, events: map[catalog.EventRef]*event{}, observed: map[string]bool{},
	}
	for _, s := range found.Services {
		g.observed[s.Name] = s.Observed
	}
	loaded, groups := groupQueues(loaded, found.Services)
	g.instances = groups.sizes()
	g.placeServices(loaded)
	knowsVhosts := len(loaded.Exchanges)+len(loaded.Bindings) > 0
	if loaded.Add(g.declared()); opts.Traffic != nil {
		g.placeSightings(loaded, knowsVhosts)
		loaded.Bindings = append(loaded.Bindings, g.observedBindings(loaded)...)
	}
	g.Catalog.Problems = slices.Concat(g.refusals(loaded), g.refusedBindings(loaded), g.unwritable())
	g.network = routing.New(loaded)
	g.failure = g.findFailurePath()
	g.describeBindings()
	g.readDirectives()
	g.findEvents()
	g.describeTopology()
	g.describeDeadLetters()
	g.describeCode(loaded.Unseen)
	g.describeNumbers(loaded, groups)
	return g
}

func (g *Graph) consumed(q *routing.Queue) bool {
	return len(g.consumers[q.Ref]) > 0 || len(q.Shovels) > 0
}

func (g *Graph) describeCode(unseen []facts.Problem) {
	c := g.Catalog
	c.Contracts, c.Unreached, c.Profiles = g.facts.Contracts, notes(g.facts.Unreached), g.facts.Profiles
	slices.SortStableFunc(c.Unreached, func(a, b catalog.Note) int { return a.At.Compare(b.At) })
	c.Services, c.Types, c.Unresolved = []*catalog.Service{}, []catalog.Type{}, []catalog.Unresolved{}
	for _, s := range g.facts.Services {
		c.Services = append(c.Services, &catalog.Service{
			Name: s.Name, Dir: s.Dir, Language: s.Language, Declared: s.Declared, Observed: s.Observed, Unstarted: notes(s.Unstarted),
		})
		for _, u := range s.Unresolved {
			if !g.settled(s, u) {
				c.Unresolved = append(c.Unresolved, catalog.Unresolved{
					Service: s.Name, Kind: u.Kind, Part: u.Part, At: catalog.At(u.At), Lost: note(u.Lost),
					Exchange: exchangeOf(s, u), Value: u.Value, FromMessage: u.FromMessage,
				})
			}
		}
	}
	slices.SortFunc(c.Services, func(a, b *catalog.Service) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortStableFunc(c.Unresolved, func(a, b catalog.Unresolved) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Service, b.Service), cmp.Compare(a.Part, b.Part))
	})
	// One line is lost once, however many ways lead to it.
	c.Unresolved = slices.CompactFunc(c.Unresolved, func(a, b catalog.Unresolved) bool { return a.At == b.At && a.Service == b.Service && a.Part == b.Part })
	for _, t := range g.facts.Types {
		c.Types = append(c.Types, catalog.Type{ID: t.ID, Name: t.Name, Doc: t.Doc, At: catalog.At(t.At), Fields: t.Fields, Open: t.Open})
	}
	for _, d := range g.directives {
		c.Directives = append(c.Directives, catalog.Directive{Kind: d.Kind, Key: d.Key.Text, At: catalog.At(d.At), Stale: d.staleness()})
	}
	slices.SortStableFunc(c.Directives, func(a, b catalog.Directive) int { return a.At.Compare(b.At) })
	g.addProblems(catalog.InSource, g.facts.Problems)
	g.addProblems(catalog.InTopology, unseen)
	for _, conflict := range g.network.Conflicts {
		p := catalog.Problem{Kind: catalog.Conflict, Note: catalog.Note{Message: conflict.Message}, Related: notes(conflict.Places)}
		for _, place := range p.Related {
			p.At = cmp.Or(p.At, place.At)
		}
		c.Problems = append(c.Problems, p)
	}
	slices.SortStableFunc(c.Problems, func(a, b catalog.Problem) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Message, b.Message)) })
	c.Problems = slices.CompactFunc(c.Problems, func(a, b catalog.Problem) bool { return a.Note == b.Note && a.Subject == b.Subject })
}

func (g *Graph) addProblems(kind catalog.ProblemKind, problems []facts.Problem) {
	for _, p := range problems {
		g.Catalog.Problems = append(g.Catalog.Problems, catalog.Problem{
			Kind: kind, Note: catalog.Note{At: catalog.At(p.At), Message: p.Message}, Fix: p.Fix,
			Unscanned: p.Program.Name, Omits: p.Omits, Broken: p.Broken, Minor: p.Minor, Stopped: p.Stopped, NoParser: p.NoParser,
		})
	}
}

// exchangeOf gives the one exchange of an unresolved publish or binding, if that is known.
func exchangeOf(s facts.Service, u facts.Unresolved) *string {
	var names []facts.Name
	for _, p := range s.Publishes {
		if p.At == u.At {
			names = union(names, []facts.Name{p.Exchange})
		}
	}
	for _, b := range s.Bindings {
		if b.At == u.At {
			names = union(names, []facts.Name{b.Exchange})
		}
	}
	if len(names) != 1 || names[0].Template {
		return nil
	}
	return &names[0].Text
}

func note(s facts.Step) catalog.Note { return catalog.Note{At: catalog.At(s.At), Message: s.What} }

func notes(steps []facts.Step) (converted []catalog.Note) {
	for _, s := range steps {
		converted = append(converted, note(s))
	}
	return converted
}

func evidence(e facts.Evidence) catalog.Evidence {
	return catalog.Evidence{At: catalog.At(e.At), Defaults: e.Defaults, Inferred: e.Inferred, Trace: notes(e.Trace)}
}
