package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/routing"
)

// declared is an exchange or a queue.
type declared struct {
	routing.Declaration
	subject  catalog.Subject
	settings catalog.Settings
	origins  catalog.Origins
	// passing is set for one that goes away when nothing uses it, or whose name differs from run to run.
	passing bool
}

func (d *declared) kind() string {
	if d.Exchange {
		return "exchange"
	}
	return "queue"
}

func declaredIn(c *catalog.Catalog) map[catalog.Subject]*declared {
	all := map[catalog.Subject]*declared{}
	for _, e := range c.Exchanges {
		if id := (catalog.Subject{Vhost: e.Vhost, Exchange: e.Name}); !routing.Predeclared(e.Name) {
			all[id] = &declared{routing.Declaration{
				Name: e.Name, Exchange: true, Type: e.Type, Durable: e.Durable, AutoDelete: e.AutoDelete, Internal: e.Internal, Whole: e.AllArguments,
				Arguments: e.Arguments,
			}, id, e.Settings, e.Origins, e.AutoDelete}
		}
	}
	for _, q := range c.Queues {
		id, d := catalog.Subject{Vhost: q.Vhost, Queue: q.Name},
			routing.Declaration{Name: q.Name, Durable: q.Durable, AutoDelete: q.Temporary, Whole: q.AllArguments, Arguments: q.Arguments}
		if q.AllArguments || q.Type != "classic" { // otherwise the type is a guess
			d.Type = q.Type
		}
		if name := facts.Written(q.Name); !q.Replies && q.Instances == 0 && !name.IsFresh() {
			all[id] = &declared{d, id, q.Settings, q.Origins, q.Temporary}
		}
	}
	return all
}

func compareSubjects(a, b catalog.Subject) int {
	return cmp.Or(cmp.Compare(a.Vhost, b.Vhost), cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Exchange, b.Exchange))
}

// findRedeclarations takes whatever the base declares durable to be on the broker.
func (f *breakFinder) findRedeclarations() {
	for id, s := range joined(declaredIn(f.base.Catalog), declaredIn(f.head.Catalog), compareSubjects) {
		if s.change() != Changed || !facts.IsTrue(s.old.Durable) || s.old.passing || s.new.origins.Has(catalog.FromBroker) {
			continue
		}
		own, other, differs := s.new.Differs(s.old.Declaration)
		// A change that makes two declarations agree has to leave one of them behind.
		disputed := func(p catalog.Problem) bool {
			return p.Kind == catalog.Refusal && p.Queue == id.Queue && p.Exchange == id.Exchange
		}
		if !differs || slices.ContainsFunc(f.base.Problems, disputed) || slices.ContainsFunc(f.head.Problems, disputed) {
			continue
		}
		b := Break{Rule: RefusedDeclaration, At: s.new.origins.Place(), Subject: id, Involves: s.new.origins.Services()}
		if b.Detail = own.Name; len(b.Involves) > 0 {
			b.Service = b.Involves[0]
		}
		b.Message = fmt.Sprintf("%s %s is now declared with %s, and the broker has it with %s, so the deploy would fail", s.new.kind(), s.new.Name, own, other)
		b.Fix = "set it by a policy, or move to a new name; if you will delete the old one first, ignore this finding with that reason"
		f.All = append(f.All, b)
	}
}

// compareTopology gives the exchanges and queues that came, went or changed.
func compareTopology(before, after *catalog.Catalog) (changed []Declared) {
	for id, s := range joined(declaredIn(before), declaredIn(after), compareSubjects) {
		d := Declared{Change: s.change(), Kind: s.latest().kind(), Vhost: id.Vhost, Name: s.latest().Name}
		if d.Change == Changed {
			for name, p := range joined(s.old.properties(), s.new.properties(), cmp.Compare) {
				// A flag that one side does not show is no change, but a setting that it lacks is.
				_, isSetting := s.latest().settings.Get(name)
				_, wasSetting := s.old.settings.Get(name)
				if old, now := *cmp.Or(p.old, new("")), *cmp.Or(p.new, new("")); old != now && (p.change() == Changed || isSetting || wasSetting) {
					d.Properties = append(d.Properties, Property{name, old, now})
				}
			}
		}
		if d.Change != Changed || d.Properties != nil {
			changed = append(changed, d)
		}
	}
	return changed
}

// properties gives the flags and the settings in force, as text.
func (d *declared) properties() map[string]*string {
	all, flags := map[string]*string{}, d.Declaration
	flags.Arguments = nil
	add := func(p routing.Property) {
		if p.Value != nil {
			all[p.Name] = new(strings.TrimPrefix(p.String(), p.Name+" "))
		}
	}
	for _, p := range flags.Properties() {
		add(p)
	}
	for _, s := range d.settings {
		add(routing.Property{Name: s.Name, Value: s.Value})
	}
	return all
}
